#include "correlate/link/linker.h"

/* A far host's clock may be found only from requests, whose logs' clocks may in turn wait for it.
 */
#define MOST_PASSES 3

typedef void (*step_t)(linker_t *);

static void take_steps(linker_t *linker, const char *stage, const step_t *steps, size_t count) {
    for (size_t i = 0; i < count; i++) {
        analysis_show_progress(linker->analysis, stage, i, count);
        steps[i](linker);
    }
}

/* Forgets all that an earlier pass found, except the clocks. */
static void begin_pass(linker_t *linker) {
    arena_release(linker->arena);
    *linker = (linker_t){.analysis = linker->analysis,
                         .timeline = linker->timeline,
                         .lasting = linker->lasting,
                         .arena = linker->arena,
                         .states = linker->states,
                         .rulings = linker->rulings,
                         .host_votes = linker->host_votes,
                         .host_names = linker->host_names,
                         .passes = linker->passes};
    for (uint32_t event = 0; event < linker->timeline->events.count; event++) {
        linker->timeline->attributions[event] =
            (attribution_t){.via = EVENT_NONE, .call = EVENT_NONE};
    }
    for (uint32_t call = 0; call < linker->analysis->calls.count; call++) {
        linker->states[call].shell = INDEX_NONE;
        linker->states[call].processes = linker->states[call].handoffs = (indexes_t){0};
        linker->analysis->calls.items[call].outlived = false;
    }
    LIST_EACH (session_t, session, linker->analysis->sessions) {
        session->host = INDEX_NONE;
    }
    LIST_EACH (host_t, host, linker->analysis->hosts) {
        host->runs_sandboxes = false;
    }
}

void attribution_find(analysis_t *analysis) {
    static const step_t first[] = {logs_gather,    hosts_gather, calls_gather,
                                   rulings_gather, years_supply, host_clocks_set};
    static const step_t pass[] = {begin_pass,     processes_gather, untimed_place,  shells_find,
                                  descent_follow, handoffs_follow,  requests_begin, hops_follow};
    static const step_t last[] = {reports_link,   flows_link,          rulings_enforce,
                                  effects_gather, corroboration_check, requests_gather,
                                  logs_describe,  links_describe,      addresses_gather};
    arena_t lasting = {0};
    arena_t arena = {0};
    linker_t linker = {
        .analysis = analysis, .timeline = analysis->timeline, .lasting = &lasting, .arena = &arena};
    uint32_t count = analysis->timeline->events.count;
    analysis->log_of_event = analysis_no_indexes(analysis->arena, count);
    analysis->parent_exec = analysis_no_indexes(analysis->arena, count);
    analysis->call_of_event = analysis_no_indexes(analysis->arena, count);
    analysis->request_of_event = analysis_no_indexes(analysis->arena, count);
    analysis->remote_run_of_event = analysis_no_indexes(analysis->arena, count);
    take_steps(&linker, "setting the clocks", first, COUNT_OF(first));
    do {
        take_steps(&linker, "following processes", pass, COUNT_OF(pass));
    } while (++linker.passes < MOST_PASSES && host_clocks_update(&linker));
    take_steps(&linker, "checking the links", last, COUNT_OF(last));
    arena_release(&arena);
    arena_release(&lasting);
}
