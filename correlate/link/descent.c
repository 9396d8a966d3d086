/* process -> process: a call's processes are its shell's descendants. What a harness starts for no
 * call is its housekeeping, or else is unreported. */
#include "correlate/link/forest.h"

/* A process still counts as part of its call for this long after the call returns. */
#define RETURN_SLACK_US (250 * MILLISECOND_US)
/* How long a harness's housekeeping may go on starting processes that name an unlogged parent. */
#define HOUSEKEEPING_US (250 * MILLISECOND_US)
/* A parent silent for longer than this, after its call returned, may be a reused pid. */
#define SILENT_US MINUTE_US

typedef struct {
    linker_t *linker;
    moments_t by_start; /* calls, by the start of their windows */
    uint32_t opened;    /* how many of them have begun */
    indexes_t open;
    uint32_t open_typed;
    map_t housekeeping_us; /* from a user to the last time that it was seen */
    bool *wraps;           /* for each session: its harness wraps the commands of calls */
} descent_t;

static int64_t closing_time(const run_t *run) {
    return run->window.to_us + (run->backgrounds ? BACKGROUND_US : RETURN_SLACK_US);
}

/* Each log is walked from its start, so time may also go back. */
static void advance_to(descent_t *descent, int64_t at_us) {
    const run_t *runs = descent->linker->runs;
    if (descent->opened && descent->by_start.items[descent->opened - 1].at_us > at_us + SILENT_US) {
        descent->opened = descent->open.count = 0;
    }
    for (; descent->opened < descent->by_start.count &&
           descent->by_start.items[descent->opened].at_us <= at_us + RETURN_SLACK_US;
         descent->opened++) {
        LIST_PUSH(descent->linker->arena, &descent->open,
                  descent->by_start.items[descent->opened].index);
    }
    uint32_t kept = 0;
    descent->open_typed = 0;
    LIST_EACH (const uint32_t, call, descent->open) {
        if (closing_time(&runs[*call]) >= at_us) {
            descent->open.items[kept++] = *call;
            descent->open_typed += runs[*call].typed;
        }
    }
    descent->open.count = kept;
}

static bool is_wrapped(const linker_t *linker, const process_t *process) {
    return process_trace(linker, process, TRACE_HARNESS).size > 0;
}

static void inherit(linker_t *linker, process_t *process, const process_t *parent) {
    bool own_exec = process->parent_event != EVENT_NONE &&
                    linker->timeline->attributions[process->parent_event].call != EVENT_NONE;
    uint32_t via = own_exec ? process->parent_event : parent->linked;
    const run_t *run = &linker->runs[parent->call];
    confidence_t confidence = CONFIDENCE_CERTAIN;
    if (process->seen.from_us - later_us(run->window.to_us, timeline_start(linker->timeline, via)) >
            SILENT_US &&
        !run->backgrounds) {
        bool same_user = text_equal(process_trace(linker, process, TRACE_USER_ID),
                                    event_trace(linker_event(linker, via), TRACE_USER_ID));
        confidence = same_user ? CONFIDENCE_PROBABLE : CONFIDENCE_POSSIBLE;
    }
    process->call = parent->call;
    process->linked = process->events.items[0];
    link_set(linker, process->linked, via, process->call, confidence, REASON_BIT(REASON_PARENT));
}

/* A harness runs helpers of its own, but a tool's shell only when a call asks for one. */
static standing_t standing_under_harness(const descent_t *descent, const process_t *process,
                                         uint32_t session) {
    const linker_t *linker = descent->linker;
    if (is_wrapped(linker, process)) {
        return STANDING_UNREPORTED;
    }
    indexes_t calls = linker->analysis->sessions.items[session].calls;
    bool under_way = process->seen.from_us > linker->runs[calls.items[0]].window.to_us;
    bool is_shell = process_trace(linker, process, TRACE_SCRIPT).size > 0;
    return is_shell && under_way && !descent->wraps[session] ? STANDING_UNREPORTED
                                                             : STANDING_HOUSEKEEPING;
}

static int64_t *housekeeping_time(descent_t *descent, const process_t *process) {
    return map_obtain(descent->linker->arena, &descent->housekeeping_us,
                      process_trace(descent->linker, process, TRACE_USER_ID), sizeof(int64_t));
}

static void set_standing(descent_t *descent, process_t *process, const process_t *parent) {
    if (process->harness_of != INDEX_NONE) {
        process->standing = STANDING_HOUSEKEEPING;
        process->session = process->harness_of;
    } else if (parent && parent->harness_of != INDEX_NONE) {
        process->standing = standing_under_harness(descent, process, parent->harness_of);
        process->session = parent->harness_of;
    } else if (parent && parent->standing != STANDING_NONE) {
        process->standing = parent->standing;
        process->session = parent->session;
    } else if (is_wrapped(descent->linker, process) && descent->by_start.count) {
        process->standing = STANDING_UNREPORTED;
    }
    if (process->standing != STANDING_NONE && process->harness_of == INDEX_NONE) {
        *housekeeping_time(descent, process) = process->seen.from_us;
    }
}

static bool adopt(descent_t *descent, uint32_t index) {
    const process_t *process = linker_process(descent->linker, index);
    int64_t *housekeeping_us = housekeeping_time(descent, process);
    bool near = process->seen.from_us - *housekeeping_us < HOUSEKEEPING_US;
    return process_adopt(descent->linker, index, descent->open, near);
}

static void find_call(descent_t *descent, uint32_t index) {
    linker_t *linker = descent->linker;
    process_t *process = linker_process(linker, index);
    const process_t *parent =
        process->parent == INDEX_NONE ? NULL : linker_process(linker, process->parent);
    bool has_lineage = parent && parent->call != INDEX_NONE;
    advance_to(descent, process->seen.from_us);
    /* Keys typed into an open shell start children of the call that opened it. */
    if ((!has_lineage || descent->open_typed) && adopt(descent, index)) {
        return;
    }
    if (has_lineage) {
        inherit(linker, process, parent);
    } else {
        set_standing(descent, process, parent);
    }
}

/* A ruling on the event that starts a process holds for all that the process goes on to do. */
static void heed_rulings(linker_t *linker, process_t *process) {
    LIST_EACH (const uint32_t, event, process->events) {
        if (linker_event(linker, *event)->kind != KIND_PROCESS) {
            continue;
        }
        uint32_t confirmed = ruling_confirmed(linker, *event);
        if (confirmed != INDEX_NONE || !ruling_allows(linker, *event, process->call)) {
            process->call = confirmed;
            process->linked = process->events.items[0];
            process->standing = STANDING_NONE;
            link_set(linker, process->linked,
                     confirmed == INDEX_NONE ? EVENT_NONE : linker_call(linker, confirmed)->event,
                     confirmed, confirmed == INDEX_NONE ? CONFIDENCE_NONE : CONFIDENCE_CERTAIN,
                     REASON_BIT(REASON_ANALYST));
        }
    }
}

static void link_own_events(linker_t *linker, uint32_t index) {
    const process_t *process = linker_process(linker, index);
    uint32_t via = EVENT_NONE;
    LIST_EACH (const uint32_t, event, process->events) {
        linker->timeline->attributions[*event].standing = process->standing;
        if (via != EVENT_NONE && process->call != INDEX_NONE) {
            link_set(linker, *event, via, process->call, CONFIDENCE_CERTAIN,
                     REASON_BIT(REASON_SAME_PROCESS));
        }
        if (*event == process->linked ||
            (via != EVENT_NONE && event_is_exec(linker_event(linker, *event)))) {
            via = *event;
        }
    }
    if (process->call == INDEX_NONE) {
        return;
    }
    run_t *run = &linker->runs[process->call];
    LIST_PUSH(linker->arena, &run->processes, index);
    if (run->timed && process->seen.to_us > run->window.to_us + SECOND_US &&
        timeline_cause(linker->timeline, process->linked) != EVENT_NONE) {
        linker->analysis->calls.items[process->call].outlived = true;
    }
}

void descent_follow(linker_t *linker) {
    descent_t descent = {.linker = linker};
    descent.wraps =
        arena_alloc(linker->arena, linker->analysis->sessions.count, sizeof *descent.wraps);
    for (uint32_t call = 0; call < linker->analysis->calls.count; call++) {
        const run_t *run = &linker->runs[call];
        if (run->timed || run->placed) {
            LIST_PUSH(linker->arena, &descent.by_start, (moment_t){run->window.from_us, call});
        }
        if (run->root != INDEX_NONE && is_wrapped(linker, linker_process(linker, run->root))) {
            descent.wraps[linker_call(linker, call)->session] = true;
        }
    }
    moments_sort(&descent.by_start);
    for (uint32_t index = 0; index < linker->forest->processes.count; index++) {
        process_t *process = linker_process(linker, index);
        if (process->events.count == 0) {
            continue;
        }
        if (process->call == INDEX_NONE) {
            find_call(&descent, index);
        }
        heed_rulings(linker, process);
        link_own_events(linker, index);
    }
}
