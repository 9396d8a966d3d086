/* Following hand-offs until nothing is added: the processes that ran them, their descendants, and
 * the hand-offs that those make in turn. */
#include "correlate/link/handoffs/handoffs.h"

#define MOST_ROUNDS 8
/* How soon after a far process the child of one of its unlogged subshells starts. */
#define SUBSHELL_US (2 * SECOND_US)
#define BURST_US (30 * MILLISECOND_US)
#define BURST_PIDS 2
#define MOST_LOOKED_BACK 16
#define MOST_COMPARED 64

typedef struct {
    linker_t *linker;
    bool *done;          /* for each process */
    bool *is_opaque;     /* for each call: it runs something that its text does not show */
    uint32_t *continued; /* for each exec: the hand-off under which the next program runs */
} follower_t;

static text_t program_of(const event_t *exec) {
    text_t command = event_trace(exec, TRACE_COMMAND);
    return text_basename(text_word(&command));
}

/* The hand-off, among a call's from `first` on, that an exec of a launcher makes. One that has not
 * yet been seen to run is preferred, as a call may use the same launcher several times. */
static uint32_t find_made(const linker_t *linker, uint32_t call, uint32_t first,
                          const event_t *exec, uint32_t under) {
    indexes_t handoffs = linker->states[call].handoffs;
    uint32_t found = INDEX_NONE;
    for (uint32_t i = first; i < handoffs.count && i < first + MOST_COMPARED; i++) {
        const handoff_state_t *handed = linker_handoff(linker, handoffs.items[i]);
        if (!handoff_is_guessed(handed) && handed->outer == under &&
            text_equal(handed->carrier->program, program_of(exec)) &&
            (found == INDEX_NONE ||
             (linker_handoff(linker, found)->evidence.count && !handed->evidence.count))) {
            found = handoffs.items[i];
        }
    }
    return found;
}

/* The hand-off under which the programs that an exec starts will run. */
static uint32_t follow_exec(follower_t *follower, uint32_t call, uint32_t index, uint32_t under) {
    linker_t *linker = follower->linker;
    const event_t *exec = linker_event(linker, index);
    uint32_t made = find_made(linker, call, 0, exec, under);
    bool is_unread = follower->is_opaque[call] ||
                     (under != INDEX_NONE && handoff_is_guessed(linker_handoff(linker, under)));
    if (made == INDEX_NONE && is_unread && !event_trace(exec, TRACE_SCRIPT).size &&
        (map_get(&ruleset_programs(linker->analysis->rules)->launchers, program_of(exec)) ||
         text_contains(event_trace(exec, TRACE_COMMAND), TEXT("://")))) {
        uint32_t first = linker->states[call].handoffs.count;
        handoffs_add_process(linker, call, index, under);
        made = find_made(linker, call, first, exec, under);
    }
    return made != INDEX_NONE && linker_handoff(linker, made)->handoff->descends ? made : under;
}

static void note_run(linker_t *linker, uint32_t handoff, uint32_t event, uint32_t host) {
    handoff_state_t *handed = linker_handoff(linker, handoff);
    LIST_PUSH(linker->arena, &handed->evidence, event);
    handed->host = host;
}

/* Notes which hand-off each event of a call's process is part of. */
static void mark_events(follower_t *follower, const process_t *process, uint32_t under,
                        uint32_t next) {
    linker_t *linker = follower->linker;
    const process_state_t *state = state_of(linker, process);
    LIST_EACH (const uint32_t, event, process->events) {
        if (!linker_is_sure(linker, *event)) {
            continue;
        }
        if (analysis_is_exec(linker->analysis, *event)) {
            if (next != under) {
                note_run(linker, next, *event, process->host);
            }
            under = next;
            next = follower->continued[*event] = follow_exec(follower, state->call, *event, under);
        }
        linker->handoff_of_event[*event] = under;
    }
}

static bool is_far(const linker_t *linker, const process_t *process) {
    const process_state_t *state = process ? state_of(linker, process) : NULL;
    return state && state->handoff != INDEX_NONE && linker_is_sure(linker, state->linked);
}

static bool names_program(const linker_t *linker, uint32_t handoff, const process_t *process) {
    const handoff_state_t *handed = linker_handoff(linker, handoff);
    text_t command = process_trace(&linker->tree, process, TRACE_COMMAND);
    text_t program = text_basename(text_word(&command));
    LIST_EACH (const act_t, act,
               (handoff_is_guessed(handed) ? handed->acts : linker_call(linker, handed->call)->acts)
                   .list) {
        if (act->handoff && text_equal(act->program, program)) {
            return true;
        }
    }
    return program.size && text_contains(handed->handoff->script, program);
}

/* An unlogged parent is a subshell of the user's latest process, if its pid lies between theirs and
 * either the hand-off's text holds the program or the two came in one burst. */
static void link_subshell(linker_t *linker, const process_t *process) {
    const process_t *parent = parent_of(linker, process);
    text_t user = process_trace(&linker->tree, process, TRACE_USER_ID);
    const process_t *earliest = linker->tree.processes.items;
    for (const process_t *other = process - 1;
         other >= earliest && process - other <= MOST_LOOKED_BACK; other--) {
        if (other->pid > parent->pid || !other->events.count ||
            !text_equal(user, process_trace(&linker->tree, other, TRACE_USER_ID))) {
            continue;
        }
        const process_state_t *state = state_of(linker, other);
        bool in_burst = parent->pid - other->pid <= BURST_PIDS &&
                        process->seen.from_us - other->seen.from_us <= BURST_US &&
                        text_equal(process_trace(&linker->tree, process, TRACE_DIRECTORY),
                                   process_trace(&linker->tree, other, TRACE_DIRECTORY));
        if (is_far(linker, other) && other->host == process->host &&
            parent->pid - other->pid <= MOST_LOOKED_BACK &&
            process->seen.from_us - other->seen.from_us <= SUBSHELL_US &&
            (in_burst || names_program(linker, state->handoff, process))) {
            link_set(
                linker, process->events.items[0], state->linked, state->call, CONFIDENCE_PROBABLE,
                REASON_BIT(REASON_PID_ORDER) | REASON_BIT(REASON_USER) | REASON_BIT(REASON_TIME));
            far_process_begin(linker, process, state->handoff, process->events.items[0]);
            far_process_begin(linker, parent, state->handoff, process->events.items[0]);
        }
        return;
    }
}

/* The analyst may give a call a process on a host that nothing else leads to. */
static void explain_ruling(linker_t *linker, const process_t *process) {
    process_state_t *state = state_of(linker, process);
    uint32_t own = linker->analysis->sessions.items[linker_call(linker, state->call)->session].host;
    const organisation_t *owner = linker->analysis->hosts.items[process->host].owner;
    bool is_ruled =
        linker->timeline->attributions[state->linked].reasons & REASON_BIT(REASON_ANALYST);
    if (is_ruled && state->handoff == INDEX_NONE &&
        (own == INDEX_NONE ? owner && owner->role == ROLE_AFFECTED : own != process->host)) {
        state->handoff = handoffs_add_ruling(linker, state->call, (text_t){0},
                                             process_trace(&linker->tree, process, TRACE_COMMAND));
    }
}

static void follow_process(follower_t *follower, uint32_t index) {
    linker_t *linker = follower->linker;
    const process_t *process = linker_process(linker, index);
    const process_t *parent = parent_of(linker, process);
    process_state_t *state = state_of(linker, process);
    bool is_new = state->call == INDEX_NONE || state->handoff != INDEX_NONE;
    bool inherits = is_new && is_far(linker, parent);
    if (inherits) {
        process_inherit(linker, process);
        far_process_begin(linker, process, state_of(linker, parent)->handoff, state->linked);
    } else if (is_new && !is_far(linker, process) && parent && !parent->events.count &&
               parent->pid > INIT_PID) {
        link_subshell(linker, process);
        inherits = is_far(linker, parent);
    }
    if (state->call == INDEX_NONE) {
        return;
    }
    if (is_new) {
        process_link_events(linker, process);
    }
    follower->done[index] = true;
    if (state->call == INDEX_NONE) {
        return;
    }
    explain_ruling(linker, process);
    uint32_t via = linker->timeline->attributions[state->linked].via;
    bool has_parent = state->handoff == INDEX_NONE || inherits;
    uint32_t under =
        has_parent && via != EVENT_NONE ? linker->handoff_of_event[via] : state->handoff;
    if (!has_parent && is_far(linker, process)) {
        note_run(linker, under, state->linked, process->host);
    }
    bool continues = has_parent && via == process->parent_event && via != EVENT_NONE;
    mark_events(follower, process, under, continues ? follower->continued[via] : under);
}

static void follow_processes(follower_t *follower) {
    const linker_t *linker = follower->linker;
    for (uint32_t index = 0; index < linker->tree.processes.count; index++) {
        if (!follower->done[index] && linker_process(linker, index)->events.count) {
            follow_process(follower, index);
        }
    }
}

void handoffs_follow(linker_t *linker) {
    uint32_t call_count = linker->analysis->calls.count;
    follower_t follower = {
        .linker = linker,
        .done = arena_alloc(linker->arena, linker->tree.processes.count, sizeof(bool)),
        .is_opaque = arena_alloc(linker->arena, call_count, sizeof(bool)),
        .continued = analysis_no_indexes(linker->arena, linker->timeline->events.count),
    };
    linker->handoff_of_event = analysis_no_indexes(linker->arena, linker->timeline->events.count);
    for (uint32_t call = 0; call < call_count; call++) {
        handoffs_add_call(linker, call);
        LIST_EACH (const act_t, act, linker_call(linker, call)->acts.list) {
            follower.is_opaque[call] |=
                act->opaque != OPAQUE_NO || (act->starts && act->starts->script_unknown);
        }
    }
    follow_processes(&follower);
    for (uint32_t round = 0, first = 0; round < MOST_ROUNDS && first < linker->handoffs.count;
         round++) {
        uint32_t end = linker->handoffs.count;
        far_processes_link(linker, first);
        follow_processes(&follower);
        first = end;
    }
    far_servers_link(linker);
    follow_processes(&follower);
    far_files_link(linker);
    far_repositories_link(linker);
}

void handoff_note_event(linker_t *linker, uint32_t handoff, uint32_t event) {
    linker->handoff_of_event[event] = handoff;
    if (handoff != INDEX_NONE && !linker_handoff(linker, handoff)->evidence.count) {
        note_run(linker, handoff, event, linker_log(linker, event)->host);
    }
}
