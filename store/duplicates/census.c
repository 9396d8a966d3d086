/* A table with open addressing. base/map.h would take five times the memory. */
#include "store/duplicates/census.h"

#include "base/memory.h"

#include <stdlib.h>

census_t census_create(size_t expected) {
    size_t size = 64;
    while (size < 2 * expected) {
        size *= 2;
    }
    return (census_t){memory_alloc(size, sizeof(uint64_t)), memory_alloc(size, sizeof(uint32_t)),
                      size, 0, false};
}

static size_t slot_of(const census_t *census, uint64_t hash) {
    size_t slot = (hash >> 32) & (census->size - 1);
    while (census->counts[slot] > 0 && census->hashes[slot] != hash) {
        slot = (slot + 1) & (census->size - 1);
    }
    return slot;
}

static void grow(census_t *census) {
    census_t larger = census_create(census->size);
    for (size_t i = 0; i < census->size; i++) {
        if (census->counts[i] > 0) {
            size_t slot = slot_of(&larger, census->hashes[i]);
            larger.hashes[slot] = census->hashes[i];
            larger.counts[slot] = census->counts[i];
        }
    }
    census_t smaller = *census;
    census->hashes = larger.hashes;
    census->counts = larger.counts;
    census->size = larger.size;
    census_release(&smaller);
}

uint32_t census_add(census_t *census, uint64_t hash) {
    if (census->used > census->size / 4 * 3) {
        grow(census);
    }
    size_t slot = slot_of(census, hash);
    census->used += census->counts[slot] == 0;
    census->repeated |= census->counts[slot] > 0;
    census->hashes[slot] = hash;
    return census->counts[slot]++;
}

uint32_t census_count(const census_t *census, uint64_t hash) {
    return census->counts[slot_of(census, hash)];
}

void census_release(census_t *census) {
    free(census->hashes);
    free(census->counts);
}
