/* A case under examination: its store, and what is in memory of it. */
#pragma once

#include "pipeline/working_set.h"

/* The zero value is empty. It must not move once it is open. */
typedef struct {
    arena_t arena;
    store_t *store;
    case_t case_file;
    working_set_t working_set;
    arena_t timeline_arena;
    timeline_t timeline;
    arena_t analysis_arena;
    analysis_t analysis; /* empty once there are findings, unless the job keeps it */
    json_t *findings;    /* the analysis's, as written */
} inquiry_t;

/* Opens the store, and loads the case file at `case_path`, or with NULL the one in the store. */
MUST_CHECK bool inquiry_open(inquiry_t *inquiry, const char *store_path, store_mode_t mode,
                             const char *case_path, failure_t *failure);

/* The second stage: loads the working set, correlates it, and keeps the results in the store,
 * unless that was opened only for reading. */
MUST_CHECK bool inquiry_correlate(inquiry_t *inquiry, const correlation_job_t *job,
                                  failure_t *failure);
void inquiry_release(inquiry_t *inquiry);

/* Whether findings, or a disclosure, are of release 0.2 or before. Those knew no doubts, and so may
 * reassure falsely. */
bool findings_are_earlier(const json_t *findings);
