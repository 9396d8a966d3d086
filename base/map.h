/* A hash table from texts to pointers, in an arena. The zero value is empty. Keys are copied.
 * `entries` is in order of insertion, so that walking a map gives the same order on every run. */
#pragma once

#include "base/list.h"

typedef struct {
    text_t key;
    void *value;
    uint64_t hash;
} map_entry_t;

typedef struct {
    LIST(map_entry_t) entries;
    uint32_t *slots;
    size_t slot_count;
} map_t;

/* The bytes of a number or a padding-free struct, as a key. */
#define MAP_KEY(variable) ((text_t){(const char *)&(variable), sizeof(variable)})

/* NULL when absent. */
void *map_get(const map_t *map, text_t key);
void map_put(arena_t *arena, map_t *map, text_t key, void *value);
/* The value under `key`; when absent, `size` zeroed bytes are made and put there first. */
__attribute__((returns_nonnull)) void *map_obtain(arena_t *arena, map_t *map, text_t key,
                                                  size_t size);
