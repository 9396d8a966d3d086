/* Telling by the two ends of a value that its key is none of a set, which spares making the key.
 * How a value becomes a key is in keys.c. */
#pragma once

#include "base/text.h"

/* The zero value stands for no keys. */
typedef struct {
    uint64_t ends[UINT8_MAX + 1][(UINT8_MAX + 1) / 64]; /* by first byte, a bit for each last */
    bool has_commands; /* a command has one of the keys, so it is sought in all of a record */
} key_filter_t;

void key_filter_add(key_filter_t *filter, text_t key, bool is_commands);
/* True for every value whose key was added, and for some others. `value` must not be empty. */
bool key_filter_passes(const key_filter_t *filter, text_t value);
