/* The few events that are nearest by some measure, of any number that are offered. Ties go by the
 * events' ids, so the order of offering does not matter. */
#pragma once

#include "store/events.h"

typedef struct {
    int64_t distance;
    uint64_t id;
    uint32_t number;
} near_event_t;

/* The zero value is empty. Every call on one must give the same `most`. */
typedef struct {
    LIST(near_event_t) heap; /* the furthest first */
    bool left_some_out;
} nearest_t;

void nearest_offer(arena_t *arena, nearest_t *nearest, uint32_t most, const stored_event_t *stored,
                   int64_t distance);
void nearest_merge(arena_t *arena, nearest_t *nearest, uint32_t most, const nearest_t *other);
void nearest_add_to(const nearest_t *nearest, event_set_t *set);

/* The distance of the furthest. It must not be empty. */
static inline int64_t nearest_reach(const nearest_t *nearest) {
    return nearest->heap.items[0].distance;
}

/* As logged. An event with no time counts as the latest. */
static inline int64_t logged_time(const event_t *event) {
    return event_time(event) == TIME_NONE ? TIME_LIMIT_US : event_time(event);
}
