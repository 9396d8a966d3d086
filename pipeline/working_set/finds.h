/* What earlier searches found, so that a later one reads those events instead of the whole log. */
#pragma once

#include "base/packing.h"
#include "correlate/unloaded.h"

typedef struct {
    indexes_t events;  /* that fit one want in one log, in order */
    window_t complete; /* as logged: no other event that fits lies in it */
} find_t;

/* The zero value is empty. */
typedef struct {
    arena_t arena;
    map_t by_want; /* find_t */
    bool has_changed;
} finds_t;

/* What a want's find is kept under: all that decides which events fit it. Empty for a want whose
 * find is not kept. */
text_t finds_key(arena_t *arena, const case_t *case_file, const thinned_log_t *log,
                 const want_t *want);
/* NULL when there is none. */
const find_t *finds_get(const finds_t *finds, text_t key);
/* Replaces any under that key. The events may be in any order, and are copied. */
void finds_put(finds_t *finds, text_t key, find_t find);

void finds_pack(const finds_t *finds, buffer_t *out);
/* An event that is not below `limit` breaks `in`. */
void finds_unpack(finds_t *finds, packed_t *in, uint32_t limit);
