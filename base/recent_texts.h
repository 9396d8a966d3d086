/* The texts that were lately met, in a fixed amount of memory, so that one which recurs need not be
 * kept twice. A new text takes the place of any older one in its slot. */
#pragma once

#include "base/arena.h"

typedef struct {
    text_t text;     /* a view, which the user keeps valid */
    uint32_t number; /* the user's own */
} recent_text_t;

typedef struct {
    recent_text_t *slots;
    size_t count; /* a power of two */
} recent_texts_t;

/* Empty, and large enough for a job that will meet about `expected` texts. */
recent_texts_t recent_texts_make(arena_t *arena, size_t expected);
/* Where `text` is, if it is there at all. */
recent_text_t *recent_texts_slot(const recent_texts_t *recent, text_t text);
/* As arena_copy, but it may give an earlier copy. */
text_t recent_texts_copy(recent_texts_t *recent, arena_t *arena, text_t text);
