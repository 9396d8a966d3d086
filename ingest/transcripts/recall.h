/* A table that remembers at least its last LIMIT_RECALLED_KEYS keys, and at most twice as many. The
 * zero value is empty. */
#pragma once

#include "base/map.h"

typedef struct {
    struct {
        arena_t arena;
        map_t map;
    } recent, older;
} recall_t;

/* What is remembered of one key. Zero when the key is new. */
typedef struct {
    uint32_t count;
    void *pointer;
} memo_t;

/* The memo under a key of three parts. It is valid until the next call. */
memo_t *recall_memo(recall_t *recall, text_t scope, text_t name, text_t detail);
void recall_release(recall_t *recall);
