/* A table with open addressing. base/map.h would take five times the memory. */
#include "store/duplicates/census.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>

/* Packed, so that a look-up touches one cache line in as little memory as can be. */
struct __attribute__((packed)) census_slot {
    uint64_t hash;
    uint32_t count;
};

census_t census_create(size_t expected) {
    size_t size = 64;
    while (size < 2 * expected) {
        size *= 2;
    }
    struct census_slot *slots = memory_alloc_table(size, sizeof *slots);
    return (census_t){.slots = slots, .size = size, .scatter = text_hash(TEXT("census")) | 1};
}

static struct census_slot *slot_of(const census_t *census, uint64_t hash) {
    size_t at = (hash * census->scatter >> 32) & (census->size - 1);
    while (census->slots[at].count > 0 && census->slots[at].hash != hash) {
        at = (at + 1) & (census->size - 1);
    }
    return &census->slots[at];
}

static void grow(census_t *census) {
    census_t larger = census_create(census->size);
    for (size_t i = 0; i < census->size; i++) {
        if (census->slots[i].count > 0) {
            *slot_of(&larger, census->slots[i].hash) = census->slots[i];
        }
    }
    free(census->slots);
    census->slots = larger.slots;
    census->size = larger.size;
}

uint32_t census_add(census_t *census, uint64_t hash) {
    if (census->used > census->size / 4 * 3) {
        grow(census);
    }
    struct census_slot *slot = slot_of(census, hash);
    census->used += slot->count == 0;
    census->repeated |= slot->count > 0;
    slot->hash = hash;
    return slot->count++;
}

uint32_t census_count(const census_t *census, uint64_t hash) {
    return slot_of(census, hash)->count;
}

void census_release(census_t *census) {
    free(census->slots);
}
