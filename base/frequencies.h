/* How often each of very many texts was seen, in a fixed amount of memory. A count is never too
 * low, and is too high by about a five-thousandth of all that was added. The same texts give the
 * same counts in any order and in any process. The zero value is empty. */
#pragma once

#include "base/packing.h"

#define FREQUENCY_ROWS 2
#define FREQUENCY_COLUMNS (1 << 14)

typedef struct {
    uint32_t counts[FREQUENCY_ROWS][FREQUENCY_COLUMNS];
} frequencies_t;

/* Where a text is counted. Equal texts of different kinds are counted apart. */
typedef struct {
    uint16_t columns[FREQUENCY_ROWS];
} frequency_place_t;

frequency_place_t frequency_place(unsigned kind, text_t text);
void frequencies_add(frequencies_t *frequencies, frequency_place_t place);
uint32_t frequencies_get(const frequencies_t *frequencies, unsigned kind, text_t text);
void frequencies_merge(frequencies_t *frequencies, const frequencies_t *other);

void frequencies_pack(const frequencies_t *frequencies, buffer_t *out);
/* Replaces the counts. */
void frequencies_unpack(frequencies_t *frequencies, packed_t *in);
