/* Packs: events of one source, encoded one after another. Numbers are LEB128 unless they are hashes
 * or times, which take eight bytes, low first; a text or a list is led by its length. The encoding
 * is part of the store's version. */
#pragma once

#include "base/buffer.h"
#include "model/event.h"

#include <endian.h>

void pack_add_event(buffer_t *pack, const event_t *event);
/* Takes an event from the front of `*pack`. Its texts are views of the pack, and its lists live in
 * `arena`. False when the bytes are no event. */
bool pack_take_event(text_t *pack, arena_t *arena, event_t *event);

static inline void pack_add_word(buffer_t *out, uint64_t word) {
    word = htole64(word);
    memcpy(buffer_reserve(out, sizeof word), &word, sizeof word);
    out->size += sizeof word;
}

/* 0 when too few bytes are left. */
static inline uint64_t pack_take_word(text_t *bytes) {
    uint64_t word = 0;
    if (bytes->size >= sizeof word) {
        memcpy(&word, bytes->data, sizeof word);
    }
    *bytes = text_skip(*bytes, sizeof word);
    return le64toh(word);
}
