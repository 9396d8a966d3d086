/* Points in time, as microseconds since 1970 in UTC. Nothing here reads the wall clock. */
#pragma once

#include "base/arena.h"

#define TIME_NONE INT64_MIN
#define MILLISECOND_US INT64_C(1000)
#define SECOND_US INT64_C(1000000)
#define MINUTE_US (60 * SECOND_US)
#define HOUR_US (60 * MINUTE_US)
#define DAY_US (24 * HOUR_US)
/* The start of the year 10000. Parsed times lie in [0, TIME_LIMIT_US), so sums cannot overflow. */
#define TIME_LIMIT_US (INT64_C(253402300800) * SECOND_US)

typedef struct {
    int64_t us;           /* as if in UTC when `zoned` is false */
    int32_t precision_us; /* the unit of the last digit written, at most a second */
    bool zoned;           /* the text named its zone, or was a count since 1970 */
    bool yearless;        /* the text had no year, so `default_year` was used */
} stamp_t;

/* Reads a whole text in any of these spellings, in any letter case, each with an optional fraction
 * and zone (Z, UTC, GMT, +01, +0100, +01:00):
 *   2026-07-13T09:10:00   2026/07/13 09:10   2026-07-13   13/Jul/2026:09:10:00   13 July 2026 09:10
 *   Jul 13, 2026 9:10:00 AM   Mon Jul 13 09:10:00 2026   Jul 13 09:10:00   20260713091000
 *   1783933800.25 (a count since 1970, in s, ms, us or ns by its size)
 * 01/02/2026 is refused, as its order cannot be known; 13/02/2026 and 02/13/2026 are read. */
bool stamp_parse(text_t text, int default_year, stamp_t *stamp);

/* The earlier of two times, passing over TIME_NONE. */
static inline int64_t time_earliest(int64_t a_us, int64_t b_us) {
    return a_us == TIME_NONE || (b_us != TIME_NONE && b_us < a_us) ? b_us : a_us;
}

/* A time from a clock that runs `offset_us` ahead, put right. TIME_NONE stays as it is. */
static inline int64_t time_corrected(int64_t logged_us, int64_t offset_us) {
    return logged_us == TIME_NONE ? TIME_NONE : logged_us - offset_us;
}

/* RFC 3339 in UTC, with as many of 0, 3 or 6 decimals as the value needs. Empty for TIME_NONE. */
text_t stamp_format(arena_t *arena, int64_t us);
/* A length of time for people, rounded to its largest unit: "29 s", "11 h", "4 d". */
text_t duration_format(arena_t *arena, int64_t us);
