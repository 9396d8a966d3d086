/* The asking side of "was it us?": chooses what to share of the requests in its logs. */
#pragma once

#include "model/timeline.h"
#include "pipeline/share/indicators.h"

typedef struct {
    digest_t key;
    int64_t from_us; /* as logged; TIME_NONE for no bound */
    int64_t to_us;
} share_job_t;

/* The sightings are in order of time. */
indicators_t share_collect(arena_t *arena, const timeline_t *timeline, const share_job_t *job);
