/* Time zones, for logs that print local time without saying whose. */
#pragma once

#include "base/list.h"

typedef struct {
    int64_t from_local_us;
    int32_t offset_s;
} zone_period_t;

/* The zero value is UTC, with no name. */
typedef struct {
    text_t name;
    LIST(zone_period_t) periods;
} zone_t;

/* Reads "UTC", an offset such as "+05:30", or a name from the system's zone database such as
 * "Europe/Berlin". A name changes TZ for a moment, under a lock. */
bool zone_parse(arena_t *arena, text_t text, zone_t *zone);
/* A local time that occurs twice, as summer time ends, is taken as the later. */
int64_t zone_to_utc(const zone_t *zone, int64_t local_us);
