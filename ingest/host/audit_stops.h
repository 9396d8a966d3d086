/* Finding the bytes at which a name or a value of an audit record may end: '=', and all that sort
 * before '(', such as spaces and quotes. A record has one every few bytes, so they are found for a
 * stretch at a time and kept as bits. */
#pragma once

#include "base/lanes.h"

#define STRETCH_BYTES (4 * LANES)

typedef struct {
    const char *stretch;
    const char *end;
    uint64_t bits; /* the stops of the stretch that have not been given */
} stops_t;

static inline uint64_t stops_in(const char *stretch, const char *end) {
    char padded[STRETCH_BYTES];
    if ((size_t)(end - stretch) < STRETCH_BYTES) {
        memset(padded, 'x', sizeof padded);
        stretch = memcpy(padded, stretch, (size_t)(end - stretch));
    }
    uint64_t bits = 0;
#pragma GCC unroll 4
    for (size_t at = 0; at < STRETCH_BYTES; at += LANES) {
        lanes_t bytes = lanes_load(stretch + at);
        bits |= lanes_bits((bytes < '(') | (bytes == '=')) << at;
    }
    return bits;
}

static inline stops_t stops_from(const char *start, const char *end) {
    return (stops_t){start, end, stops_in(start, end)};
}

/* The next stop, or the end when there are no more. */
static inline const char *stops_next(stops_t *stops) {
    while (!stops->bits) {
        if ((size_t)(stops->end - stops->stretch) <= STRETCH_BYTES) {
            return stops->end;
        }
        stops->stretch += STRETCH_BYTES;
        stops->bits = stops_in(stops->stretch, stops->end);
    }
    const char *stop = stops->stretch + __builtin_ctzll(stops->bits);
    stops->bits &= stops->bits - 1;
    return stop;
}
