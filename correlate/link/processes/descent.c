/* process -> process: a call's processes are its shell's descendants. What a harness starts for no
 * call is its housekeeping, or else is unreported. */
#include "correlate/link/processes/open_calls.h"

/* How long a harness's housekeeping may go on starting processes that name an unlogged parent. */
#define HOUSEKEEPING_US (250 * MILLISECOND_US)
/* A parent silent for longer than this, after its call returned, may be a reused pid. */
#define SILENT_US MINUTE_US

typedef struct {
    linker_t *linker;
    open_calls_t open;
    arena_t scratch;
    map_t housekeeping_us; /* from a user to the last time that it was seen */
    bool *wraps;           /* for each session: its harness wraps the commands of calls */
    map_t unlinked;        /* the scripts of calls that were given no shell */
} descent_t;

static text_t trace_of(const linker_t *linker, const process_t *process, trace_type_t type) {
    return process_trace(&linker->tree, process, type);
}

static bool is_wrapped(const linker_t *linker, const process_t *process) {
    return trace_of(linker, process, TRACE_HARNESS).size > 0;
}

void process_inherit(linker_t *linker, const process_t *process) {
    const process_state_t *parent = &linker->process_states[process->parent];
    bool own_exec = process->parent_event != EVENT_NONE &&
                    linker->timeline->attributions[process->parent_event].call != EVENT_NONE;
    uint32_t via = own_exec ? process->parent_event : parent->linked;
    const call_state_t *call = &linker->states[parent->call];
    confidence_t confidence = CONFIDENCE_CERTAIN;
    if (process->seen.from_us -
                later_us(call->window.to_us, timeline_start(linker->timeline, via)) >
            SILENT_US &&
        !call->backgrounds) {
        bool same_user = text_equal(trace_of(linker, process, TRACE_USER_ID),
                                    event_trace(linker_event(linker, via), TRACE_USER_ID));
        confidence = same_user ? CONFIDENCE_PROBABLE : CONFIDENCE_POSSIBLE;
    }
    process_state_t *state = state_of(linker, process);
    state->call = parent->call;
    state->linked = process->events.items[0];
    link_set(linker, state->linked, via, state->call, confidence, REASON_BIT(REASON_PARENT));
}

/* A harness runs helpers of its own, but a tool's shell only when a call asks for one. If it does
 * not mark those, a shell after the last call may as well be its grader's. */
static standing_t standing_under_harness(const descent_t *descent, const process_t *process,
                                         uint32_t session) {
    const linker_t *linker = descent->linker;
    if (is_wrapped(linker, process)) {
        return STANDING_UNREPORTED;
    }
    indexes_t calls = linker->analysis->sessions.items[session].calls;
    const call_state_t *last = &linker->states[calls.items[calls.count - 1]];
    bool under_way = process->seen.from_us > linker->states[calls.items[0]].window.to_us;
    if (!trace_of(linker, process, TRACE_SCRIPT).size || !under_way || descent->wraps[session]) {
        return STANDING_HOUSEKEEPING;
    }
    int64_t ended_us = last->has_end ? last->window.to_us : last->window.from_us;
    return process->seen.from_us <= ended_us ? STANDING_UNREPORTED : STANDING_NONE;
}

static int64_t *housekeeping_time(descent_t *descent, const process_t *process) {
    return map_obtain(descent->linker->arena, &descent->housekeeping_us,
                      trace_of(descent->linker, process, TRACE_USER_ID), sizeof(int64_t));
}

static void set_standing(descent_t *descent, const process_t *process,
                         const process_state_t *parent) {
    const linker_t *linker = descent->linker;
    process_state_t *state = state_of(linker, process);
    if (state->harness_of != INDEX_NONE) {
        state->standing = STANDING_HOUSEKEEPING;
        state->session = state->harness_of;
        return;
    }
    if (parent && parent->harness_of != INDEX_NONE) {
        state->standing = standing_under_harness(descent, process, parent->harness_of);
        state->session = parent->harness_of;
    } else if (parent && parent->standing != STANDING_NONE) {
        state->standing = parent->standing;
        state->session = parent->session;
    } else if (is_wrapped(linker, process) && linker->analysis->calls.count) {
        state->standing = STANDING_UNREPORTED;
    }
    /* A transcript does report it, though a clock or a crowd kept the two from being linked. */
    if (state->standing == STANDING_UNREPORTED &&
        map_get(&descent->unlinked, text_trim(trace_of(linker, process, TRACE_SCRIPT)))) {
        state->standing = STANDING_NONE;
    }
    if (state->standing != STANDING_NONE) {
        *housekeeping_time(descent, process) = process->seen.from_us;
    }
}

static bool link_as_orphan(descent_t *descent, uint32_t index) {
    const process_t *process = linker_process(descent->linker, index);
    int64_t since_us = process->seen.from_us - *housekeeping_time(descent, process);
    arena_reset(&descent->scratch);
    return orphan_link(descent->linker, index,
                       open_calls_for(&descent->open, &descent->scratch, process),
                       window_holds((window_t){0, HOUSEKEEPING_US}, since_us));
}

static void find_call(descent_t *descent, uint32_t index) {
    linker_t *linker = descent->linker;
    const process_t *process = linker_process(linker, index);
    const process_state_t *parent =
        process->parent == PROCESS_NONE ? NULL : &linker->process_states[process->parent];
    bool has_lineage = parent && parent->call != INDEX_NONE;
    open_calls_advance(&descent->open, process);
    /* Keys typed into an open shell start children of the call that opened it. */
    bool may_be_typed = descent->open.typing_until_us >= process->seen.from_us;
    if ((!has_lineage || may_be_typed) && link_as_orphan(descent, index)) {
        return;
    }
    if (has_lineage) {
        process_inherit(linker, process);
    } else {
        set_standing(descent, process, parent);
    }
}

/* A ruling on the event that starts a process holds for all that the process goes on to do. */
static void heed_rulings(linker_t *linker, const process_t *process) {
    process_state_t *state = state_of(linker, process);
    LIST_EACH (const uint32_t, event, process->events) {
        if (timeline_kind(linker->timeline, *event) != KIND_PROCESS) {
            continue;
        }
        uint32_t confirmed = ruling_confirmed(linker, *event);
        if (confirmed != INDEX_NONE || !ruling_allows(linker, *event, state->call)) {
            state->call = confirmed;
            state->linked = process->events.items[0];
            state->standing = STANDING_NONE;
            link_set(linker, state->linked,
                     confirmed == INDEX_NONE ? EVENT_NONE : linker_call(linker, confirmed)->event,
                     confirmed, confirmed == INDEX_NONE ? CONFIDENCE_NONE : CONFIDENCE_CERTAIN,
                     REASON_BIT(REASON_ANALYST));
        }
    }
}

void process_link_events(linker_t *linker, const process_t *process) {
    heed_rulings(linker, process);
    const process_state_t *state = state_of(linker, process);
    uint32_t via = EVENT_NONE;
    LIST_EACH (const uint32_t, event, process->events) {
        linker->timeline->attributions[*event].standing = state->standing;
        if (via != EVENT_NONE && state->call != INDEX_NONE) {
            link_set(linker, *event, via, state->call, CONFIDENCE_CERTAIN,
                     REASON_BIT(REASON_SAME_PROCESS));
        }
        if (*event == state->linked ||
            (via != EVENT_NONE && analysis_is_exec(linker->analysis, *event))) {
            via = *event;
        }
    }
    if (state->call == INDEX_NONE) {
        return;
    }
    call_state_t *call = &linker->states[state->call];
    LIST_PUSH(linker->arena, &call->processes, (uint32_t)(process - linker->tree.processes.items));
    if (call->timed && state->handoff == INDEX_NONE &&
        process->seen.to_us > call->window.to_us + SECOND_US &&
        linker_is_sure(linker, state->linked)) {
        linker->analysis->calls.items[state->call].outlived = true;
    }
}

static void survey_calls(descent_t *descent) {
    linker_t *linker = descent->linker;
    descent->wraps =
        arena_alloc(linker->arena, linker->analysis->sessions.count, sizeof *descent->wraps);
    for (uint32_t index = 0; index < linker->analysis->calls.count; index++) {
        const call_t *call = linker_call(linker, index);
        const event_t *event = linker_event(linker, call->event);
        uint32_t shell = linker->states[index].shell;
        if (shell != INDEX_NONE && is_wrapped(linker, linker_process(linker, shell))) {
            descent->wraps[call->session] = true;
        } else if (shell == INDEX_NONE && event_trace(event, TRACE_SCRIPT).size &&
                   !call_did_not_run(event)) {
            map_put(linker->arena, &descent->unlinked, text_trim(event_trace(event, TRACE_SCRIPT)),
                    linker);
        }
    }
}

void descent_follow(linker_t *linker) {
    if (linker->tree.processes.count == 0) {
        return;
    }
    descent_t descent = {.linker = linker, .open = open_calls_begin(linker)};
    survey_calls(&descent);
    for (uint32_t index = 0; index < linker->tree.processes.count; index++) {
        const process_t *process = linker_process(linker, index);
        if (process->events.count == 0) {
            continue;
        }
        if (state_of(linker, process)->call == INDEX_NONE) {
            find_call(&descent, index);
        }
        process_link_events(linker, process);
    }
    arena_release(&descent.open.arena);
    arena_release(&descent.scratch);
}
