/* An arena hands out memory that never moves and is freed all at once. The zero value is ready for
 * use. One thread uses an arena at a time. */
#pragma once

#include "base/text.h"
#include <stdarg.h>

typedef struct {
    struct arena_page *pages;
    char *next;
    size_t left;
} arena_t;

/* Zeroed, aligned room for `count` items. */
__attribute__((returns_nonnull)) void *arena_alloc(arena_t *arena, size_t count, size_t item_size);
#define ARENA_NEW(arena, type) ((type *)arena_alloc(arena, 1, sizeof(type)))
/* Aligned room that is not zeroed. */
__attribute__((returns_nonnull)) void *arena_reserve(arena_t *arena, size_t size);
/* Gives back the end of the block that was reserved last, which does not move. */
void arena_shrink(arena_t *arena, void *block, size_t size, size_t smaller);
/* A larger block with the same contents. The earlier one must not be used again: if it is large, it
 * is freed. */
__attribute__((returns_nonnull)) void *arena_enlarge(arena_t *arena, void *block, size_t size,
                                                     size_t larger);
/* Takes over all that `other` has handed out, and leaves it empty. */
void arena_absorb(arena_t *arena, arena_t *other);

/* Texts made by these functions are followed by a NUL, so their `data` is also a C string. */
text_t arena_copy(arena_t *arena, text_t text);
text_t arena_lower(arena_t *arena, text_t text);
text_t arena_integer(arena_t *arena, int64_t number);
__attribute__((format(printf, 2, 3))) text_t arena_format(arena_t *arena, const char *format, ...);
__attribute__((format(printf, 2, 0))) text_t arena_vformat(arena_t *arena, const char *format,
                                                           va_list arguments);
/* "1 file", "2 files" */
const char *arena_count(arena_t *arena, uint64_t count, const char *noun);

/* Forgets all contents but keeps one page, so that a loop can reuse the arena cheaply. */
void arena_reset(arena_t *arena);
void arena_release(arena_t *arena);
