#include "base/hash_set.h"

#include "base/memory.h"

#include <stdlib.h>

#define FIRST_SLOTS 4096

/* Open addressing, at most half full. 0 marks an empty slot. */
static uint64_t *find_slot(const hash_set_t *set, uint64_t hash) {
    size_t at = hash & (set->slot_count - 1);
    while (set->slots[at] && set->slots[at] != hash) {
        at = (at + 1) & (set->slot_count - 1);
    }
    return &set->slots[at];
}

static uint64_t hash_of(text_t text) {
    uint64_t hash = text_hash(text);
    return hash ? hash : 1;
}

static void grow(hash_set_t *set) {
    hash_set_t grown = {.slot_count = set->slots ? 4 * set->slot_count : FIRST_SLOTS,
                        .count = set->count};
    grown.slots = memory_alloc(grown.slot_count, sizeof *grown.slots);
    for (size_t i = 0; set->slots && i < set->slot_count; i++) {
        if (set->slots[i]) {
            *find_slot(&grown, set->slots[i]) = set->slots[i];
        }
    }
    free(set->slots);
    *set = grown;
}

void hash_set_add(hash_set_t *set, text_t text) {
    if (!set->slots || set->count >= set->slot_count / 2) {
        grow(set);
    }
    uint64_t hash = hash_of(text);
    uint64_t *slot = find_slot(set, hash);
    set->count += *slot == 0;
    *slot = hash;
}

bool hash_set_holds(const hash_set_t *set, text_t text) {
    return set->slots && *find_slot(set, hash_of(text)) != 0;
}

void hash_set_release(hash_set_t *set) {
    free(set->slots);
    *set = (hash_set_t){0};
}
