#include "base/map.h"

/* Open addressing, at most half full. A slot holds an entry's index plus one, or 0. */
static uint32_t *find_slot(const map_t *map, text_t key, uint64_t hash) {
    for (size_t at = hash;; at++) {
        uint32_t *slot = &map->slots[at & (map->slot_count - 1)];
        if (*slot == 0) {
            return slot;
        }
        const map_entry_t *entry = &map->entries.items[*slot - 1];
        if (entry->hash == hash && text_equal(entry->key, key)) {
            return slot;
        }
    }
}

static void grow_slots(arena_t *arena, map_t *map) {
    map->slot_count = map->slot_count ? map->slot_count * 2 : 16;
    map->slots = arena_alloc(arena, map->slot_count, sizeof *map->slots);
    for (uint32_t i = 0; i < map->entries.count; i++) {
        *find_slot(map, map->entries.items[i].key, map->entries.items[i].hash) = i + 1;
    }
}

static map_entry_t *obtain_entry(arena_t *arena, map_t *map, text_t key) {
    if (map->entries.count >= map->slot_count / 2) {
        grow_slots(arena, map);
    }
    uint64_t hash = text_hash(key);
    uint32_t *slot = find_slot(map, key, hash);
    if (*slot == 0) {
        LIST_PUSH(arena, &map->entries, (map_entry_t){arena_copy(arena, key), NULL, hash});
        *slot = map->entries.count;
    }
    return &map->entries.items[*slot - 1];
}

void *map_get(const map_t *map, text_t key) {
    uint32_t slot = map->entries.count ? *find_slot(map, key, text_hash(key)) : 0;
    return slot ? map->entries.items[slot - 1].value : NULL;
}

void map_put(arena_t *arena, map_t *map, text_t key, void *value) {
    obtain_entry(arena, map, key)->value = value;
}

void *map_obtain(arena_t *arena, map_t *map, text_t key, size_t size) {
    map_entry_t *entry = obtain_entry(arena, map, key);
    if (!entry->value) {
        entry->value = arena_alloc(arena, 1, size);
    }
    return entry->value;
}
