#include "correlate/link/requests/key_filter.h"

#define ESCAPE_BYTES (sizeof "%41" - 1)

static uint8_t lower(char byte) {
    return (uint8_t)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
}

void key_filter_add(key_filter_t *filter, text_t key, bool is_commands) {
    filter->has_commands |= is_commands;
    if (key.size) {
        uint8_t last = (uint8_t)key.data[key.size - 1];
        filter->ends[(uint8_t)key.data[0]][last / 64] |= UINT64_C(1) << last % 64;
    }
}

/* A key has no hyphens, and its escapes are decoded. */
static bool keeps_its_ends(text_t value) {
    return value.data[0] != '-' && value.data[0] != '%' && value.data[value.size - 1] != '-' &&
           (value.size < ESCAPE_BYTES || value.data[value.size - ESCAPE_BYTES] != '%');
}

bool key_filter_passes(const key_filter_t *filter, text_t value) {
    uint8_t last = lower(value.data[value.size - 1]);
    return filter->ends[lower(value.data[0])][last / 64] >> last % 64 & 1 || !keeps_its_ends(value);
}
