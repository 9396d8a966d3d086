#include "correlate/link/processes/processes.h"

const log_t *process_log(const linker_t *linker, const process_t *process) {
    return linker_log(linker, process->latest_exec != EVENT_NONE ? process->latest_exec
                                                                 : process->events.items[0]);
}

moments_t execs_of_script(const linker_t *linker, text_t script) {
    const moments_t *execs = map_get(&linker->scripts, text_trim(script));
    return execs ? *execs : (moments_t){0};
}

uint64_t starter_of(const linker_t *linker, uint32_t exec) {
    const process_t *process = process_of(linker, exec);
    return (uint64_t)process->host << 32 | (uint32_t)process->parent_pid;
}

static text_t script_of(const linker_t *linker, uint32_t exec) {
    return exec == EVENT_NONE ? (text_t){0} : event_trace(linker_event(linker, exec), TRACE_SCRIPT);
}

/* A launcher, a wrapper and the shell itself may all be given one script, in one process or in a
 * parent and its child. */
static void index_scripts(linker_t *linker, const process_t *process) {
    text_t given = script_of(linker, process->parent_event);
    LIST_EACH (const uint32_t, event, process->events) {
        if (!analysis_is_exec(linker->analysis, *event)) {
            continue;
        }
        text_t script = script_of(linker, *event);
        if (script.size && !text_equal(script, given)) {
            moments_t *execs =
                map_obtain(linker->arena, &linker->scripts, text_trim(script), sizeof *execs);
            LIST_PUSH(linker->arena, execs,
                      (moment_t){timeline_start(linker->timeline, *event), *event});
            given = script;
        }
    }
}

static void add_host(linker_t *linker, uint32_t host) {
    arena_t scratch = {0};
    moments_t events = {0};
    LIST_EACH (const uint32_t, index, linker->analysis->hosts.items[host].logs) {
        const log_t *log = &linker->analysis->logs.items[*index];
        LIST_EACH (const moment_t, moment, log->events) {
            /* A coarse stamp comes after the exact ones of its second, which show parents. */
            int32_t precision_us = linker_event(linker, moment->index)->precision_us;
            int64_t late_us = precision_us >= SECOND_US ? precision_us - 1 : 0;
            LIST_PUSH_LONG(
                &scratch, &events,
                (moment_t){clock_correct(log->clock, moment->at_us) + late_us, moment->index});
        }
    }
    moments_sort(&events);
    process_tree_add_host(linker->arena, &linker->tree, host, events);
    arena_release(&scratch);
}

void processes_gather(linker_t *linker) {
    linker->tree = process_tree_begin(linker->arena, linker->timeline);
    for (uint32_t host = 0; host < linker->analysis->hosts.count; host++) {
        add_host(linker, host);
    }
    linker->process_states =
        arena_alloc(linker->arena, linker->tree.processes.count, sizeof(process_state_t));
    LIST_EACH (const process_t, process, linker->tree.processes) {
        *state_of(linker, process) = (process_state_t){.call = INDEX_NONE,
                                                       .linked = EVENT_NONE,
                                                       .handoff = INDEX_NONE,
                                                       .harness_of = INDEX_NONE,
                                                       .session = INDEX_NONE};
        index_scripts(linker, process);
        LIST_EACH (const uint32_t, event, process->events) {
            linker->analysis->parent_exec[*event] = process->parent_event;
        }
    }
    LIST_EACH (const map_entry_t, entry, linker->scripts.entries) {
        moments_sort(entry->value);
    }
}
