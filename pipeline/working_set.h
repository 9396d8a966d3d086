/* The working set: the events of a store that correlation holds in memory. Transcripts, hosts' logs
 * and small logs are held whole. Of a large log of traffic, it is what the sweep keeps and what the
 * passes want (correlate/unloaded.h). It only grows, so repeating the correlation comes to an end.
 *
 * Before a sweep there may be a trial: a correlation with only the start of each large log. Its
 * wants are sought during the sweep, which mostly spares reading those logs twice. Nothing else of
 * it is kept, so it changes no finding. */
#pragma once

#include "pipeline/working_set/sweep.h"

typedef struct {
    const knowledge_t *knowledge;
    int64_t as_of_us;          /* TIME_NONE for the last event or milestone */
    unsigned threads;          /* 0 for one per processor */
    progress_t progress;       /* optional */
    bool links_only;           /* stop after attribution, with no findings */
    bool keeps_analysis;       /* besides the timeline and the findings */
    bool loads_all;            /* thin no log */
    uint32_t small_log_events; /* 0 for SMALL_LOG_EVENTS; any other thins even a small case */
} correlation_job_t;

/* The zero value is empty. It must not move once it is open. */
typedef struct {
    arena_t arena;
    sweep_job_t job;
    unloaded_t unloaded; /* has no logs when every event is loaded */
    uint32_t small_log_events;
    sweep_t sweep; /* is not made until after the trial */
    event_set_t chosen;
    uint32_t *bare_kinds; /* as in loading_t */
} working_set_t;

/* Also infers the case's operator. */
MUST_CHECK bool working_set_open(working_set_t *set, store_t *store, case_t *case_file,
                                 const correlation_job_t *job, failure_t *failure);
/* Loads the timeline of `analysis` into `arena`, and tells it of the rest. */
MUST_CHECK bool working_set_load(working_set_t *set, arena_t *arena, analysis_t *analysis,
                                 failure_t *failure);
/* Adds what `analysis` has wanted so far. True when it must be loaded and correlated again. */
bool working_set_grow(working_set_t *set, const analysis_t *analysis);
/* After it has stopped growing. Keeps the sweep and its finds for the next run, if the store is
 * open for writing, and fails if reading the store has. */
MUST_CHECK bool working_set_finish(working_set_t *set, failure_t *failure);
void working_set_release(working_set_t *set);

/* Visits the events that are not in it, and then each rule's match on one of those. */
typedef void (*left_match_t)(void *context, const event_t *event, const rule_t *rule,
                             outcome_t outcome);
void working_set_visit_rest(const working_set_t *set, visit_t visit, void *context);
void working_set_visit_matches(const working_set_t *set, left_match_t visit, void *context);
