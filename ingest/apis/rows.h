/* The documents about APIs, once compiled. */
#pragma once

#include "ingest/apis/apis.h"
#include "ingest/declared/assignments.h"
#include "model/effects.h"

/* One item of `calls:`. */
typedef struct {
    texts_t services; /* none for any */
    const expression_t *when;
    const expression_t *unless;
    effects_t effects;
    const expression_t *target;
    assignments_t traces;
} row_t;

typedef struct {
    text_t glob; /* in lower case */
    const row_t *row;
} row_name_t;

typedef LIST(row_name_t) row_names_t;

#define INITIALS 32

/* One document. A name is filed under its initial, or under all when it begins with '*'. */
typedef struct {
    row_names_t by_initial[INITIALS];
} call_table_t;

static inline size_t initial_of(text_t name) {
    return (unsigned char)name.data[0] % INITIALS;
}

struct apis {
    arena_t *arena;
    LIST(call_table_t *) tables[API_COUNT];
    LIST(format_t *) formats;
    patterns_t patterns;
};
