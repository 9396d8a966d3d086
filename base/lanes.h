/* Looking at sixteen bytes at once, for the few loops that every byte of a log passes through.
 * These are the compiler's portable vectors: comparing one with a number compares each byte. */
#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define LANES ((size_t)16)

typedef uint8_t lanes_t __attribute__((vector_size(LANES)));
/* What a comparison gives: -1 in each lane where it holds, and otherwise 0. */
typedef int8_t lane_truths_t __attribute__((vector_size(LANES)));

static inline lanes_t lanes_load(const char *bytes) {
    lanes_t lanes;
    memcpy(&lanes, bytes, sizeof lanes);
    return lanes;
}

static inline lane_truths_t lanes_between(lanes_t bytes, uint8_t first, uint8_t last) {
    return (lanes_t)(bytes - first) <= (uint8_t)(last - first);
}

static inline bool lanes_any(lane_truths_t truths) {
    uint64_t halves[2];
    memcpy(halves, &truths, sizeof halves);
    return halves[0] | halves[1];
}

static inline size_t lanes_count(lane_truths_t truths) {
    const uint64_t ones = UINT64_MAX / 255;
    uint64_t halves[2];
    memcpy(halves, &truths, sizeof halves);
    return ((halves[0] & ones) + (halves[1] & ones)) * ones >> 56;
}

/* Bit N is set when lane N holds. */
static inline uint64_t lanes_bits(lane_truths_t truths) {
#ifdef __SSE2__
    return (uint64_t)_mm_movemask_epi8((__m128i)truths);
#else
    /* Each lane keeps the bit of its own number, and the product sums them in its top byte. */
    const uint64_t own_bits = UINT64_C(0x8040201008040201);
    const uint64_t ones = UINT64_MAX / 255;
    uint64_t halves[2];
    memcpy(halves, &truths, sizeof halves);
    uint64_t low = (le64toh(halves[0]) & own_bits) * ones >> 56;
    uint64_t high = (le64toh(halves[1]) & own_bits) * ones >> 56;
    return low | high << 8;
#endif
}
