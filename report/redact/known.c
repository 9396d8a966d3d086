/* The index of known values. */
#include "report/redact/known.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "detect/spelling.h"

#include <stdlib.h>

/* This much of a random word is as telling as a whole window of any other. */
#define RANDOM_WINDOW_BYTES 8

/* The same for either case of a letter. */
static size_t filter_slot(const char *bytes) {
    /* Two whole words that overlap: copying six bytes into one stalls the processor. */
    uint32_t first = 0;
    uint32_t last = 0;
    memcpy(&first, bytes, sizeof first);
    memcpy(&last, bytes + KNOWN_SHORTEST_BYTES - sizeof last, sizeof last);
    uint64_t start = (uint64_t)first << 32 | last | UINT64_C(0x2020202020202020);
    return (size_t)(start * UINT64_C(0x9e3779b97f4a7c15) >> (64 - KNOWN_FILTER_BITS));
}

static text_t lower_window(char *room, text_t text, size_t at, size_t length) {
    text_t window = text_slice(text, at, at + length);
    text_put_lower(room, window);
    return (text_t){room, window.size};
}

/* `value` is in lower case. */
static void add_windows(known_t *known, text_t value, size_t length) {
    known->has_length[length] = true;
    for (size_t at = 0; at + length <= value.size; at++) {
        size_t slot = filter_slot(value.data + at);
        known->filter[slot / 8] |= (uint8_t)(1U << slot % 8);
        hash_set_add(&known->windows, (text_t){value.data + at, length});
    }
}

static char rot13(char byte) {
    int lower = byte | 0x20;
    return (char)(lower < 'a' || lower > 'z' ? byte : byte + (lower <= 'm' ? 13 : -13));
}

/* Reversal and ROT13 leave no run to decode, so their results are indexed too. */
void known_add(known_t *known, text_t value) {
    if (value.size < KNOWN_SHORTEST_BYTES) {
        return;
    }
    size_t length = value.size < KNOWN_WINDOW_BYTES ? value.size : KNOWN_WINDOW_BYTES;
    char *forms = memory_alloc(3, value.size);
    text_t lower = {forms, value.size};
    char *disguised = text_put_lower(forms, value);
    for (size_t i = 0; i < value.size; i++) {
        disguised[i] = lower.data[value.size - 1 - i];
        disguised[value.size + i] = rot13(lower.data[i]);
    }
    add_windows(known, lower, length);
    add_windows(known, (text_t){disguised, value.size}, length);
    add_windows(known, (text_t){disguised + value.size, value.size}, length);
    for (text_t word, rest = value; (word = spelling_next_word(&rest)).size;) {
        if (spelling_is_random(word) && !text_made_of(word, "0123456789abcdefABCDEF")) {
            size_t start = (size_t)(word.data - value.data);
            size_t lead = start < RANDOM_WINDOW_BYTES / 2 ? start : RANDOM_WINDOW_BYTES / 2;
            add_windows(known, text_slice(lower, start - lead, start + word.size),
                        RANDOM_WINDOW_BYTES);
        }
    }
    free(forms);
}

void known_spare(known_t *known, text_t text) {
    char room[KNOWN_WINDOW_BYTES];
    for (size_t length = KNOWN_SHORTEST_BYTES; length <= KNOWN_WINDOW_BYTES; length++) {
        for (size_t at = 0; at + length <= text.size; at++) {
            hash_set_add(&known->spared, lower_window(room, text, at, length));
        }
    }
}

void known_release(known_t *known) {
    hash_set_release(&known->windows);
    hash_set_release(&known->spared);
}

static bool mark_windows_at(const known_t *known, text_t text, size_t at, bool *hidden) {
    char room[KNOWN_WINDOW_BYTES];
    text_t longest = lower_window(room, text, at, KNOWN_WINDOW_BYTES);
    for (size_t length = longest.size; length >= KNOWN_SHORTEST_BYTES; length--) {
        text_t window = {room, length};
        if (known->has_length[length] && hash_set_holds(&known->windows, window) &&
            !hash_set_holds(&known->spared, window)) {
            memset(hidden + at, true, length);
            return true;
        }
    }
    return false;
}

bool known_mark_clear(const known_t *known, text_t text, bool *hidden) {
    bool found = false;
    for (size_t at = 0; at + KNOWN_SHORTEST_BYTES <= text.size; at++) {
        size_t slot = filter_slot(text.data + at);
        if (known->filter[slot / 8] >> slot % 8 & 1) {
            found |= mark_windows_at(known, text, at, hidden);
        }
    }
    return found;
}

text_t hidden_replace(arena_t *arena, text_t text, const bool *hidden, const char *mark) {
    buffer_t out = {0};
    for (size_t i = 0; i < text.size; i++) {
        if (!hidden[i]) {
            buffer_add_byte(&out, text.data[i]);
        } else if (i == 0 || !hidden[i - 1]) {
            buffer_add_string(&out, mark);
        }
    }
    return buffer_finish(&out, arena);
}
