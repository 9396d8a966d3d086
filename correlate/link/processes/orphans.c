/* Processes whose parent tells nothing: the child of a subshell that was never logged, a daemon
 * that was re-parented before its first record, or a command typed into an open shell. */
#include "correlate/link/processes/processes.h"

#include "detect/shell_words.h"

#include <math.h>

#define SAME_COMMAND_BITS 7.0
#define SAME_PROGRAM_BITS 4.0
/* Against a call whose text lacks a command that another open call's text holds. */
#define UNMENTIONED_BITS (-3.0)
#define DIRECTORY_BITS 1.0
#define OTHER_DIRECTORY_BITS (-3.0)
#define OTHER_USER_BITS (-5.0)
/* The unlogged parent's pid lies between the call's shell's and this process's. */
#define PID_ORDER_BITS 2.0
/* The parent is one that the call's shell descends from, as a reaper of orphans would be. */
#define REAPER_BITS 4.0
/* A shell forks in bursts, so the pid before a subshell's is mostly of the same call. */
#define PID_NEIGHBOUR_BITS 2.0
#define MOST_NEIGHBOURS 32
/* For a call that has just started another process, while its rivals may only be waiting. */
#define BURST_BITS 2.5
#define BURST_US (30 * MILLISECOND_US)
#define AFTER_RETURN_BITS (-3.0)
#define HOUSEKEEPING_BITS (-3.0)

typedef struct {
    linker_t *linker;
    uint32_t index;
    const process_t *process;
    const process_t *parent; /* NULL when there is none */
    texts_t words;           /* of its first exec */
} orphan_t;

static bool has_wildcard(text_t word) {
    return text_contains(word, TEXT("*")) || text_contains(word, TEXT("?")) ||
           text_contains(word, TEXT("$"));
}

/* Prefixes such as nohup each exec the rest, so any tail of the act's words may be the command. */
static double command_bits(const act_t *act, texts_t words) {
    for (uint32_t start = 0; start < act->words.count; start++) {
        if (!text_equal(text_basename(act->words.items[start]), text_basename(words.items[0]))) {
            continue;
        }
        uint32_t same = 1;
        while (same < words.count && start + same < act->words.count &&
               text_equal(words.items[same], act->words.items[start + same])) {
            same++;
        }
        if (start + same == act->words.count) {
            return same == words.count ? SAME_COMMAND_BITS : 0;
        }
        return has_wildcard(act->words.items[start + same]) ? SAME_PROGRAM_BITS : 0;
    }
    return 0;
}

/* An alias or function may run another program, with options of its own before those given. */
static bool ends_with_arguments(const act_t *act, texts_t words) {
    bool ends = act->words.count > 2 && words.count >= act->words.count;
    for (uint32_t back = 1; ends && back < act->words.count; back++) {
        ends =
            text_equal(act->words.items[act->words.count - back], words.items[words.count - back]);
    }
    return ends;
}

/* What is handed to another process to run is sought later, with the hand-offs. */
static bool runs_under_call(const act_t *act) {
    const handoff_t *handoff = act->handoff;
    while (handoff && handoff->descends) {
        handoff = handoff->outer;
    }
    return !handoff;
}

static double text_bits(const orphan_t *orphan, uint32_t call, bool background_only) {
    double best = 0;
    LIST_EACH (const act_t, act, linker_call(orphan->linker, call)->acts.list) {
        if (act->kind == ACT_RUN && !act->builtin && runs_under_call(act) && orphan->words.count &&
            (act->background || !background_only)) {
            best = fmax(best, command_bits(act, orphan->words));
            best = fmax(best, ends_with_arguments(act, orphan->words) ? SAME_PROGRAM_BITS : 0);
        }
    }
    return best;
}

static bool parent_is_subshell_of(const orphan_t *orphan, const process_t *shell) {
    return orphan->parent && orphan->parent->events.count == 0 &&
           state_of(orphan->linker, orphan->parent)->harness_of == INDEX_NONE &&
           shell->pid < orphan->parent->pid && orphan->parent->pid < orphan->process->pid;
}

static bool follows_pid_of(const orphan_t *orphan, const call_state_t *state) {
    for (uint32_t back = 1; back <= state->processes.count && back <= MOST_NEIGHBOURS; back++) {
        const process_t *other =
            linker_process(orphan->linker, state->processes.items[state->processes.count - back]);
        if (other->pid + 1 == orphan->parent->pid &&
            timeline_cause(orphan->linker->timeline, state_of(orphan->linker, other)->linked) !=
                EVENT_NONE) {
            return true;
        }
    }
    return false;
}

static bool is_in_burst(const orphan_t *orphan, const call_state_t *state) {
    const process_t *latest =
        state->processes.count
            ? linker_process(orphan->linker, state->processes.items[state->processes.count - 1])
            : NULL;
    return latest && orphan->process->seen.from_us - latest->seen.from_us <= BURST_US &&
           linker_is_sure(orphan->linker, state_of(orphan->linker, latest)->linked);
}

static void weigh_circumstances(const orphan_t *orphan, const process_t *shell,
                                candidate_t *candidate) {
    const linker_t *linker = orphan->linker;
    if (text_equal(process_trace(&linker->tree, orphan->process, TRACE_USER_ID),
                   process_trace(&linker->tree, shell, TRACE_USER_ID))) {
        candidate->reasons |= REASON_BIT(REASON_USER);
        candidate->bits += !text_is(process_trace(&linker->tree, shell, TRACE_USER_ID), "0");
    } else {
        candidate->bits += OTHER_USER_BITS;
    }
    text_t directory = process_trace(&linker->tree, orphan->process, TRACE_DIRECTORY);
    if (directory.size &&
        text_equal(directory, process_trace(&linker->tree, shell, TRACE_DIRECTORY))) {
        candidate->reasons |= REASON_BIT(REASON_DIRECTORY);
        candidate->bits += DIRECTORY_BITS;
    } else if (directory.size) {
        candidate->bits += OTHER_DIRECTORY_BITS;
    }
}

/* Where a runtime starts each shell, the container's first process is an older child of the same
 * runtime, and takes in the orphans. */
static bool is_first_of_container(const orphan_t *orphan, uint32_t shell) {
    const process_t *parent = orphan->parent;
    return parent && parent->parent != PROCESS_NONE && orphan->process->parent < shell &&
           parent->parent == linker_process(orphan->linker, shell)->parent;
}

static bool weigh_under_shell(const orphan_t *orphan, uint32_t call, candidate_t *candidate) {
    const call_state_t *state = &orphan->linker->states[call];
    const process_t *shell = linker_process(orphan->linker, state->shell);
    bool returned = orphan->process->seen.from_us > state->window.to_us;
    if (state->shell > orphan->index || shell->host != orphan->process->host ||
        state_of(orphan->linker, shell)->linked == EVENT_NONE ||
        (orphan->parent && state_of(orphan->linker, orphan->parent)->call != INDEX_NONE)) {
        return false;
    }
    bool is_subshell = parent_is_subshell_of(orphan, shell);
    bool is_reaper =
        process_descends_from(&orphan->linker->tree, state->shell, orphan->process->parent) ||
        is_first_of_container(orphan, state->shell);
    bool is_harness = orphan->process->parent == shell->parent;
    double bits = text_bits(
        orphan, call,
        is_harness ||
            (returned &&
             !event_trace(linker_event(orphan->linker, candidate->via), TRACE_BACKGROUND).size));
    if (!(is_subshell && (bits > 0 || !returned)) &&
        !((is_reaper || orphan->process->parent_pid == INIT_PID) && bits > 0)) {
        return false;
    }
    candidate->via = state_of(orphan->linker, shell)->linked;
    candidate->reasons |= bits > 0 ? REASON_BIT(REASON_COMMAND) : 0;
    candidate->reasons |= is_subshell ? REASON_BIT(REASON_PID_ORDER) : 0;
    candidate->bits += bits + (is_subshell ? PID_ORDER_BITS : 0) + (is_reaper ? REAPER_BITS : 0) +
                       (returned ? AFTER_RETURN_BITS : 0);
    if (is_subshell && follows_pid_of(orphan, state)) {
        candidate->bits += PID_NEIGHBOUR_BITS + (is_in_burst(orphan, state) ? BURST_BITS : 0);
    }
    weigh_circumstances(orphan, shell, candidate);
    return true;
}

/* With no shell of its own in the log, a call can claim only a command that it spells out, and only
 * if it ran: a person may run by hand what the harness refused. */
static bool weigh_without_shell(const orphan_t *orphan, uint32_t call, candidate_t *candidate) {
    const linker_t *linker = orphan->linker;
    const process_t *parent = orphan->parent;
    uint32_t session = linker_call(linker, call)->session;
    bool taken = parent && state_of(orphan->linker, parent)->call != INDEX_NONE &&
                 !(linker->states[call].typed &&
                   linker_call(linker, state_of(orphan->linker, parent)->call)->session == session);
    bool unreported = parent &&
                      (state_of(orphan->linker, parent)->standing == STANDING_UNREPORTED ||
                       state_of(orphan->linker, parent)->harness_of != INDEX_NONE) &&
                      !linker->states[call].typed;
    bool ran = !call_did_not_run(linker_event(linker, candidate->via));
    const organisation_t *owner = linker->analysis->hosts.items[orphan->process->host].owner;
    /* A shell that could not be linked leaves its children in the same doubt. */
    text_t script =
        parent ? text_trim(process_trace(&linker->tree, parent, TRACE_SCRIPT)) : (text_t){0};
    bool is_undecided =
        script.size &&
        text_equal(script,
                   text_trim(event_trace(linker_event(linker, candidate->via), TRACE_SCRIPT))) &&
        !linker->states[call].typed;
    if (!ran || is_undecided || taken || unreported || (owner && owner->role == ROLE_AFFECTED) ||
        (linker->shells_seen[session] && !linker->states[call].typed) ||
        !window_holds(linker->states[call].window, orphan->process->seen.from_us) ||
        text_bits(orphan, call, false) < SAME_COMMAND_BITS) {
        return false;
    }
    text_t directory = event_trace(linker_event(linker, candidate->via), TRACE_DIRECTORY);
    bool same_directory =
        text_equal(directory, process_trace(&linker->tree, orphan->process, TRACE_DIRECTORY));
    candidate->reasons |= REASON_BIT(REASON_COMMAND) |
                          (directory.size && same_directory ? REASON_BIT(REASON_DIRECTORY) : 0);
    candidate->bits +=
        SAME_COMMAND_BITS + (directory.size && !same_directory ? OTHER_DIRECTORY_BITS - 1 : 0);
    return true;
}

/* A ruling against a process holds for its descendants too. */
static bool is_ruled_out(const orphan_t *orphan, uint32_t call) {
    const linker_t *linker = orphan->linker;
    uint32_t index = linker->rulings.entries.count ? orphan->index : INDEX_NONE;
    for (int step = 0; step <= MOST_ANCESTORS && index != INDEX_NONE; step++) {
        LIST_EACH (const uint32_t, event, linker_process(linker, index)->events) {
            if (timeline_kind(linker->timeline, *event) == KIND_PROCESS &&
                !ruling_allows(linker, *event, call)) {
                return true;
            }
        }
        index = linker_process(linker, index)->parent;
    }
    return false;
}

static candidates_t find_candidates(arena_t *arena, const orphan_t *orphan, indexes_t open,
                                    bool housekeeping_near) {
    candidates_t candidates = {0};
    bool any_spelled_out = false;
    LIST_EACH (const uint32_t, call, open) {
        candidate_t candidate = {.cause = candidates.count,
                                 .party = *call,
                                 .via = linker_call(orphan->linker, *call)->event,
                                 .reasons = REASON_BIT(REASON_TIME),
                                 .bits = housekeeping_near ? HOUSEKEEPING_BITS : 0};
        bool has_shell = orphan->linker->states[*call].shell != INDEX_NONE;
        if ((has_shell ? weigh_under_shell : weigh_without_shell)(orphan, *call, &candidate) &&
            candidate.bits > 0 && !is_ruled_out(orphan, *call)) {
            LIST_PUSH(arena, &candidates, candidate);
            any_spelled_out |= (candidate.reasons & REASON_BIT(REASON_COMMAND)) != 0;
        }
    }
    LIST_EACH (candidate_t, candidate, candidates) {
        bool spelled_out = candidate->reasons & REASON_BIT(REASON_COMMAND);
        candidate->bits += any_spelled_out && !spelled_out ? UNMENTIONED_BITS : 0;
    }
    return candidates;
}

static void give_call(const orphan_t *orphan, const candidate_t *linked) {
    linker_t *linker = orphan->linker;
    state_of(orphan->linker, orphan->process)->call = linked->party;
    state_of(orphan->linker, orphan->process)->linked = orphan->process->events.items[0];
    /* The subshell's other children then follow by descent. */
    if ((linked->reasons & REASON_BIT(REASON_PID_ORDER)) &&
        timeline_cause(linker->timeline, state_of(orphan->linker, orphan->process)->linked) !=
            EVENT_NONE) {
        const process_t *subshell = linker_process(linker, orphan->process->parent);
        state_of(orphan->linker, subshell)->call = linked->party;
        state_of(orphan->linker, subshell)->linked =
            state_of(orphan->linker, orphan->process)->linked;
    }
}

/* Whether a candidate has something that the calls which were not offered cannot have too. */
static bool has_own_sign(const orphan_t *orphan, const candidate_t *candidate,
                         offered_calls_t open) {
    if (candidate->reasons & REASON_BIT(REASON_PID_ORDER) &&
        follows_pid_of(orphan, &orphan->linker->states[candidate->party])) {
        return true;
    }
    return open.has_all_with_command && candidate->reasons & REASON_BIT(REASON_COMMAND);
}

bool orphan_link(linker_t *linker, uint32_t index, offered_calls_t open, bool housekeeping_near) {
    if (open.calls.count == 0) {
        return false;
    }
    arena_t arena = {0};
    const process_t *process = linker_process(linker, index);
    orphan_t orphan = {linker, index, process, parent_of(linker, process),
                       shell_split(&arena, process_trace(&linker->tree, process, TRACE_COMMAND))};
    candidates_t candidates = find_candidates(&arena, &orphan, open.calls, housekeeping_near);
    const candidate_t *linked = NULL;
    if (candidates.count) {
        const decision_t *decision = assignment_solve(&arena, &candidates, 1, candidates.count);
        const candidate_t *chosen =
            &candidates.items[decision->chosen == CANDIDATE_NONE ? 0 : decision->chosen];
        linked =
            link_decide(linker, process->events.items[0], candidates, decision,
                        open.is_all || has_own_sign(&orphan, chosen, open) ? CONFIDENCE_PROBABLE
                                                                           : CONFIDENCE_POSSIBLE);
    }
    if (linked) {
        give_call(&orphan, linked);
    }
    arena_release(&arena);
    return linked != NULL;
}
