/* A count-min sketch: each row counts a text in one column, and the least count is the best. */
#include "base/frequencies.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

_Static_assert(FREQUENCY_COLUMNS - 1 <= UINT16_MAX, "a place has 16 bits for a column");

frequency_place_t frequency_place(unsigned kind, text_t text) {
    uint64_t hash = XXH3_64bits_withSeed(text.data, text.size, kind);
    frequency_place_t place;
    for (size_t row = 0; row < FREQUENCY_ROWS; row++) {
        place.columns[row] = (hash >> (32 * row)) % FREQUENCY_COLUMNS;
    }
    return place;
}

void frequencies_add(frequencies_t *frequencies, frequency_place_t place) {
    for (size_t row = 0; row < FREQUENCY_ROWS; row++) {
        uint32_t *count = &frequencies->counts[row][place.columns[row]];
        *count += *count < UINT32_MAX;
    }
}

uint32_t frequencies_get(const frequencies_t *frequencies, unsigned kind, text_t text) {
    frequency_place_t place = frequency_place(kind, text);
    uint32_t least = UINT32_MAX;
    for (size_t row = 0; row < FREQUENCY_ROWS; row++) {
        uint32_t count = frequencies->counts[row][place.columns[row]];
        least = count < least ? count : least;
    }
    return least;
}

void frequencies_merge(frequencies_t *frequencies, const frequencies_t *other) {
    for (size_t row = 0; row < FREQUENCY_ROWS; row++) {
        for (size_t column = 0; column < FREQUENCY_COLUMNS; column++) {
            uint32_t *count = &frequencies->counts[row][column];
            uint32_t more = other->counts[row][column];
            *count = more > UINT32_MAX - *count ? UINT32_MAX : *count + more;
        }
    }
}

void frequencies_pack(const frequencies_t *frequencies, buffer_t *out) {
    for (size_t row = 0; row < FREQUENCY_ROWS; row++) {
        for (size_t column = 0; column < FREQUENCY_COLUMNS; column++) {
            pack_add_number(out, frequencies->counts[row][column]);
        }
    }
}

void frequencies_unpack(frequencies_t *frequencies, packed_t *in) {
    for (size_t row = 0; row < FREQUENCY_ROWS; row++) {
        for (size_t column = 0; column < FREQUENCY_COLUMNS; column++) {
            frequencies->counts[row][column] = packed_below(in, UINT32_MAX + UINT64_C(1));
        }
    }
}
