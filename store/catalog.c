#include "store/catalog.h"

#include "base/memory.h"
#include "store/packs/reader.h"
#include "store/results.h"

#include <stdlib.h>

static source_t row_source(query_t *query, arena_t *arena) {
    source_t source = {.path = arena_copy(arena, row_bytes(query))};
    source.stream = arena_copy(arena, row_bytes(query));
    source.format = arena_copy(arena, row_bytes(query));
    source.family = row_below(query, FAMILY_COUNT);
    source.organisation = arena_copy(arena, row_bytes(query));
    source.saved_digest = row_digest(query);
    source.saved_size = (uint64_t)row_integer(query);
    source.unpacked_digest = row_digest(query);
    source.unpacked_size = (uint64_t)row_integer(query);
    source.records = (uint64_t)row_integer(query);
    source.skipped = (uint64_t)row_integer(query);
    source.damaged = (uint64_t)row_integer(query);
    source.events = (uint64_t)row_integer(query);
    source.first_us = row_time(query);
    source.last_us = row_time(query);
    source.outdated = row_integer(query);
    return source;
}

static void load_sources(store_t *store, catalog_t *catalog) {
    arena_t *arena = &catalog->arena;
    sources_t *sources = &catalog->timeline.sources;
    sources->capacity = (uint32_t)database_ask(store, "SELECT count(*) FROM stored_source", 0);
    sources->items = arena_reserve(arena, sources->capacity * sizeof(source_t));
    query_t query = query_start(
        store, "SELECT id, first_of_stream, settings, copies_history, path, stream, format, family,"
               " organisation, saved_sha256, saved_size, sha256, size, records, skipped, damaged,"
               " events - duplicates, first_us, last_us, outdated FROM stored_source"
               " ORDER BY path, id");
    while (query_row(&query)) {
        listed_source_t listed = {.id = (uint32_t)row_integer(&query)};
        listed.first_of_stream = (uint32_t)row_integer(&query);
        listed.settings = row_digest(&query);
        listed.copies_history = row_integer(&query);
        *(uint32_t *)map_obtain(arena, &catalog->indexes_by_id, MAP_KEY(listed.id),
                                sizeof(uint32_t)) = sources->count;
        LIST_PUSH(arena, &catalog->sources, listed);
        source_t source = row_source(&query, arena);
        LIST_PUSH(arena, sources, source);
    }
    timeline_prepare(arena, &catalog->timeline);
}

static listed_pack_t row_pack(query_t *query, const catalog_t *catalog) {
    listed_pack_t pack = {.first_event = row_below(query, EVENT_NONE - PACK_EVENTS)};
    pack.source = catalog_index_of(catalog, (uint32_t)row_integer(query));
    pack_summary_t *summary = &pack.summary;
    summary->first_part = (uint32_t)row_integer(query);
    summary->count = row_below(query, PACK_EVENTS + 1);
    summary->shape_count = row_below(query, PACK_EVENTS + 1);
    summary->kinds = (uint32_t)row_integer(query);
    summary->exact_count = (uint32_t)row_integer(query);
    summary->reach = (uint32_t)row_integer(query);
    summary->first_line = (uint32_t)row_integer(query);
    summary->last_line = (uint32_t)row_integer(query);
    summary->logged.from_us = row_integer(query) % (2 * TIME_LIMIT_US);
    summary->logged.to_us = row_integer(query) % (2 * TIME_LIMIT_US);
    pack.checksum = (uint64_t)row_integer(query);
    return pack;
}

static int compare_parts(const void *first, const void *second) {
    const listed_pack_t *a = first;
    const listed_pack_t *b = second;
    int order = COMPARE(a->source, b->source);
    return order ? order : COMPARE(a->summary.first_part, b->summary.first_part);
}

static int compare_numbers(const void *a, const void *b, void *packs) {
    const listed_pack_t *all = packs;
    return COMPARE(all[*(const uint32_t *)a].first_event, all[*(const uint32_t *)b].first_event);
}

static void load_packs(store_t *store, catalog_t *catalog) {
    arena_t *arena = &catalog->arena;
    query_t query = query_start(
        store, "SELECT first_event, source, first_part, count, shapes, kinds, exact, reach,"
               " first_line, last_line, first_us, last_us, checksum FROM stored_pack ORDER BY 1");
    while (query_row(&query)) {
        listed_pack_t pack = row_pack(&query, catalog);
        if (pack.source == UINT32_MAX || pack.first_event < catalog->event_limit ||
            pack.summary.count == 0) {
            database_damaged(store, "a pack of events is out of place");
        } else {
            catalog->event_limit = pack_end(&pack);
            LIST_PUSH(arena, &catalog->packs_by_number, catalog->packs.count);
            LIST_PUSH(arena, &catalog->packs, pack);
        }
    }
    if (catalog->packs.count == 0) {
        return;
    }
    LIST_SORT(&catalog->packs, compare_parts);
    qsort_r(catalog->packs_by_number.items, catalog->packs.count, sizeof(uint32_t), compare_numbers,
            catalog->packs.items);
    for (uint32_t i = catalog->packs.count; i-- > 0;) {
        listed_source_t *source = &catalog->sources.items[catalog->packs.items[i].source];
        source->first_pack = i;
        source->pack_count++;
    }
}

const catalog_t *catalog_of(store_t *store) {
    if (!store->catalog) {
        store->catalog = memory_alloc(1, sizeof *store->catalog);
        load_sources(store, store->catalog);
        load_packs(store, store->catalog);
        results_load_clocks(store, &store->catalog->arena, &store->catalog->timeline);
        store->catalog->is_whole = !store->failed;
    } else if (!store->catalog->is_whole) {
        database_damaged(store, "its sources or packs cannot be listed");
    }
    return store->catalog;
}

void catalog_forget(store_t *store) {
    reader_free(store->reader);
    store->reader = NULL;
    store->evidence.block.size = 0;
    if (store->catalog) {
        arena_release(&store->catalog->arena);
        free(store->catalog);
        store->catalog = NULL;
    }
}

uint32_t catalog_index_of(const catalog_t *catalog, uint32_t source_id) {
    const uint32_t *index = map_get(&catalog->indexes_by_id, MAP_KEY(source_id));
    return index ? *index : UINT32_MAX;
}

const listed_pack_t *catalog_pack_of(const catalog_t *catalog, uint32_t number) {
    for (uint32_t low = 0, high = catalog->packs.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        const listed_pack_t *pack = &catalog->packs.items[catalog->packs_by_number.items[middle]];
        if (number < pack->first_event) {
            high = middle;
        } else if (number >= pack_end(pack)) {
            low = middle + 1;
        } else {
            return pack;
        }
    }
    return NULL;
}

uint32_t catalog_number_of(const catalog_t *catalog, uint32_t source, uint32_t part) {
    const listed_source_t *listed = &catalog->sources.items[source];
    for (uint32_t low = listed->first_pack, high = low + listed->pack_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        const listed_pack_t *pack = &catalog->packs.items[middle];
        if (part < pack->summary.first_part) {
            high = middle;
        } else if (part - pack->summary.first_part >= pack->summary.count) {
            low = middle + 1;
        } else {
            return pack->first_event + (part - pack->summary.first_part);
        }
    }
    return EVENT_NONE;
}

const timeline_t *store_sources(store_t *store) {
    return &catalog_of(store)->timeline;
}

uint32_t store_event_limit(store_t *store) {
    return catalog_of(store)->event_limit;
}

uint32_t store_number_of(store_t *store, const event_t *event) {
    return catalog_number_of(catalog_of(store), event_source(event), event->part);
}

uint32_t store_number_of_held(store_t *store, const held_event_t *event) {
    return catalog_number_of(catalog_of(store), event->source, event->part);
}
