/* Loading sources and events. */
#include "store/database.h"

#include "base/limits.h"
#include "store/evidence.h"
#include "store/pack.h"
#include "store/results.h"

/* Far above what the largest record can make. */
#define MOST_PACK_BYTES (16 * LIMIT_RECORD_BYTES)

typedef struct {
    uint32_t id;
    uint32_t first_of_stream;
    uint32_t index; /* in the timeline */
} source_place_t;

typedef struct {
    store_t *store;
    arena_t *arena;
    timeline_t *timeline;
    void (*visit)(void *context, const event_t *event);
    void *context;
    arena_t *texts; /* for packs and records: `arena`, or else `per_pack` */
    arena_t scratch;
    arena_t per_pack;
    arena_t per_event;
    map_t places; /* by id, in the order of paths */
} loader_t;

static void load_notes(store_t *store, arena_t *arena, uint32_t id, source_t *source) {
    query_t query = query_start(store, "SELECT kind, line, byte_offset, count, reason "
                                       "FROM stored_note WHERE source = ? ORDER BY rowid");
    query_integer(&query, id);
    while (query_row(&query)) {
        note_t note = {.kind = row_below(&query, NOTE_KIND_COUNT)};
        note.line = (uint32_t)row_integer(&query);
        note.offset = (uint64_t)row_integer(&query);
        note.count = (uint64_t)row_integer(&query);
        note.reason = arena_copy(arena, row_bytes(&query));
        LIST_PUSH(arena, &source->notes, note);
    }
}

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

static void load_sources(loader_t *loader) {
    sources_t *sources = &loader->timeline->sources;
    sources->capacity =
        (uint32_t)database_ask(loader->store, "SELECT count(*) FROM stored_source", 0);
    sources->items = arena_reserve(loader->arena, sources->capacity * sizeof(source_t));
    query_t query = query_start(
        loader->store, "SELECT id, first_of_stream, path, stream, format, family, organisation,"
                       " saved_sha256, saved_size, sha256, size, records, skipped, damaged,"
                       " events - duplicates, first_us, last_us, outdated FROM stored_source"
                       " ORDER BY path, id");
    while (query_row(&query)) {
        uint32_t id = (uint32_t)row_integer(&query);
        source_place_t *place =
            map_obtain(&loader->scratch, &loader->places, MAP_KEY(id), sizeof *place);
        *place = (source_place_t){id, (uint32_t)row_integer(&query), sources->count};
        source_t source = row_source(&query, loader->arena);
        load_notes(loader->store, loader->arena, id, &source);
        LIST_PUSH(loader->arena, sources, source);
    }
}

/* In a pack, a span counts sources from the start of its stream. */
static bool place_spans(const loader_t *loader, const source_place_t *own, event_t *event) {
    LIST_EACH (span_t, span, event->spans) {
        uint32_t id = own->first_of_stream + span->source;
        const source_place_t *cited = id == own->id ? own : map_get(&loader->places, MAP_KEY(id));
        if (!cited) {
            return false;
        }
        span->source = cited->index;
    }
    return true;
}

static bool same_traces(traces_t a, traces_t b) {
    bool same = a.count == b.count;
    for (uint32_t i = 0; same && i < a.count; i++) {
        same = a.items[i].type == b.items[i].type && text_equal(a.items[i].value, b.items[i].value);
    }
    return same;
}

static void *copy_items(arena_t *arena, const void *items, size_t size) {
    return size ? memcpy(arena_reserve(arena, size), items, size) : NULL;
}

/* Moves an event's lists out of the scratch arena. A flood of like records shares its traces. */
static void keep_event(void *context, const event_t *lent) {
    loader_t *loader = context;
    event_t event = *lent;
    timeline_t *timeline = loader->timeline;
    const event_t *last =
        timeline->events.count ? &timeline->events.items[timeline->events.count - 1] : NULL;
    event.spans.items =
        copy_items(loader->arena, event.spans.items, event.spans.count * sizeof(span_t));
    event.traces.items =
        last && same_traces(last->traces, event.traces)
            ? last->traces.items
            : copy_items(loader->arena, event.traces.items, event.traces.count * sizeof(trace_t));
    LIST_PUSH(loader->arena, &timeline->events, event);
}

static void load_pack(loader_t *loader, const source_place_t *place, int64_t first_event,
                      packed_t pack) {
    query_t repeats = query_start(loader->store, "SELECT event, ifnull(occurrence, -1) "
                                                 "FROM stored_repeat WHERE event >= ? ORDER BY 1");
    query_integer(&repeats, first_event);
    int64_t next_repeat = query_row(&repeats) ? row_integer(&repeats) : -1;
    for (int64_t number = first_event; pack.rest.size > 0; number++) {
        event_t event;
        if (!pack_take_event(&pack, &loader->per_event, &event) ||
            !place_spans(loader, place, &event)) {
            database_damaged(loader->store, "an event cannot be decoded");
            break;
        }
        int64_t occurrence = 0;
        if (number == next_repeat) {
            occurrence = row_integer(&repeats);
            next_repeat = query_row(&repeats) ? row_integer(&repeats) : -1;
        }
        if (occurrence >= 0 && event.json_is_record) {
            event.json =
                evidence_read(loader->store, loader->texts, place->id, event.spans.items[0]);
        }
        if (occurrence >= 0) {
            event.id += (uint64_t)occurrence;
            loader->visit(loader->context, &event);
        }
        arena_reset(&loader->per_event);
    }
    query_stop(&repeats);
}

/* A pack stays in memory for its events' sake, so one of nothing but duplicates is passed over. */
static void load_packs(loader_t *loader, const source_place_t *place) {
    query_t query = query_start(
        loader->store,
        "SELECT first_event, size, frame FROM stored_pack WHERE source = ? AND count > ("
        "  SELECT count(*) FROM stored_repeat"
        "  WHERE event >= first_event AND event < first_event + count AND occurrence IS NULL"
        ") ORDER BY first_part");
    query_integer(&query, place->id);
    while (query_row(&query)) {
        int64_t first_event = row_below(&query, UINT32_MAX);
        size_t size = row_below(&query, MOST_PACK_BYTES);
        char *pack = arena_reserve(loader->texts, size);
        if (database_unpack(loader->store, row_bytes(&query), pack, size)) {
            load_pack(loader, place, first_event, (packed_t){.rest = {pack, size}});
        } else {
            database_damaged(loader->store, "a pack of events is unreadable");
        }
        arena_reset(&loader->per_pack);
    }
}

static void visit_events(loader_t *loader) {
    LIST_EACH (const map_entry_t, entry, loader->places.entries) {
        load_packs(loader, entry->value);
    }
}

static bool finish(loader_t *loader, failure_t *failure) {
    arena_release(&loader->scratch);
    arena_release(&loader->per_pack);
    arena_release(&loader->per_event);
    return database_commit(loader->store, failure);
}

static void load_events(loader_t *loader) {
    /* Room for all at once: a list that grew would leave its earlier copies in the arena. */
    uint64_t count = 0;
    LIST_EACH (const source_t, source, loader->timeline->sources) {
        count += source->events;
    }
    if (count > (uint64_t)database_ask(loader->store, "SELECT max(number) FROM stored_event", 0)) {
        database_damaged(loader->store, "it counts more events than it holds");
        return;
    }
    loader->timeline->events.items = arena_reserve(loader->arena, count * sizeof(event_t));
    loader->timeline->events.capacity = (uint32_t)count;
    loader->visit = keep_event;
    loader->context = loader;
    loader->texts = loader->arena;
    visit_events(loader);
}

static bool load(store_t *store, arena_t *arena, bool with_events, bool with_results,
                 timeline_t *timeline, failure_t *failure) {
    *timeline = (timeline_t){0};
    loader_t loader = {.store = store, .arena = arena, .timeline = timeline};
    database_run(store, "BEGIN");
    load_sources(&loader);
    if (with_events) {
        load_events(&loader);
    }
    timeline_prepare(arena, timeline);
    if (with_results) {
        results_load(store, arena, timeline);
    }
    return finish(&loader, failure);
}

bool store_load_timeline(store_t *store, arena_t *arena, bool with_results, timeline_t *timeline,
                         failure_t *failure) {
    return load(store, arena, true, with_results, timeline, failure);
}

bool store_load_sources(store_t *store, arena_t *arena, timeline_t *timeline, failure_t *failure) {
    return load(store, arena, false, true, timeline, failure);
}

bool store_visit_events(store_t *store, arena_t *arena, sources_t *sources,
                        void (*visit)(void *context, const event_t *event), void *context,
                        failure_t *failure) {
    timeline_t timeline = {0};
    loader_t loader = {
        .store = store, .arena = arena, .timeline = &timeline, .visit = visit, .context = context};
    loader.texts = &loader.per_pack;
    database_run(store, "BEGIN");
    load_sources(&loader);
    *sources = timeline.sources;
    visit_events(&loader);
    return finish(&loader, failure);
}
