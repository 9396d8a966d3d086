/* The sweep: one pass over all the traffic in a store, which runs the rules and takes the census.
 * It depends on little of the case file, so the store keeps it for the next correlation. */
#pragma once

#include "correlate/actors/census.h"
#include "correlate/unloaded.h"
#include "pipeline/knowledge.h"
#include "pipeline/working_set/finds.h"
#include "store/events.h"

/* A rule's match on an event that no call is behind. */
typedef struct {
    uint32_t event; /* for a correlation rule, the last */
    uint32_t rule;  /* its index in the ruleset */
    outcome_t outcome;
    uint32_t members_from; /* a correlation's events are these of the sweep's `members` */
    uint32_t members_to;
} swept_match_t;

/* As in thinned_log_t. */
typedef struct {
    frequencies_t frequencies;
    uint64_t records;
} log_counts_t;

typedef struct {
    bool is_made;
    bool is_kept; /* it came from the store */
    arena_t arena;
    census_t census;
    /* What every correlation needs of a thinned log: its first and last events, those around its
     * gaps, revocations, the matches that a pass reads, and the first few of each other rule. */
    event_set_t kept;
    event_set_t removals;        /* see event_is_removal */
    LIST(swept_match_t) matches; /* by event, then rule */
    indexes_t members;
    log_counts_t *counts; /* for each thinned log */
    finds_t finds;        /* are added later, and kept with it since they last as long */
} sweep_t;

typedef struct {
    store_t *store;
    const case_t *case_file;
    const knowledge_t *knowledge;
    const unloaded_t *unloaded;
    sources_t sources;
    uint32_t first_events; /* to keep of each log */
    unsigned workers;
    progress_t progress; /* optional */
} sweep_job_t;

/* sweep_keeping.c */
/* Takes the store's, if that is of the same rules and facts. Else it leaves `sweep` empty. */
MUST_CHECK bool sweep_take_kept(const sweep_job_t *job, sweep_t *sweep, failure_t *failure);
/* In a store that is open for writing, unless that has it already. It fails on any earlier error
 * of the store, too. */
MUST_CHECK bool sweep_keep(const sweep_job_t *job, const sweep_t *sweep, failure_t *failure);

/* sweep.c */
/* Also shows `visit` each event, on the job's workers. */
void sweep_run(const sweep_job_t *job, sweep_t *sweep, visit_t visit, void *context);
void sweep_release(sweep_t *sweep);
/* gaps.c: adds the events that tell when each gap in a source begins and ends. */
void gaps_find_edges(store_t *store, uint32_t index, const source_t *source, event_set_t *found);
