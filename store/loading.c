/* Loading sources and events into a timeline. */
#include "store/packs/reader.h"
#include "store/results.h"

#define HOST_KINDS (1U << KIND_PROCESS | 1U << KIND_FILE | 1U << KIND_CONNECTION)

static void load_notes(store_t *store, arena_t *arena, sources_t sources) {
    query_t query = query_start(store, "SELECT source, kind, line, byte_offset, count, reason "
                                       "FROM stored_note ORDER BY rowid");
    while (query_row(&query)) {
        uint32_t source = catalog_index_of(catalog_of(store), (uint32_t)row_integer(&query));
        note_t note = {.kind = row_below(&query, NOTE_KIND_COUNT)};
        note.line = (uint32_t)row_integer(&query);
        note.offset = (uint64_t)row_integer(&query);
        note.count = (uint64_t)row_integer(&query);
        note.reason = arena_copy(arena, row_bytes(&query));
        if (source < sources.count) {
            LIST_PUSH(arena, &sources.items[source].notes, note);
        }
    }
}

static sources_t load_sources(store_t *store, arena_t *arena) {
    sources_t listed = store_sources(store)->sources;
    sources_t sources = {arena_reserve(arena, listed.count * sizeof(source_t)), 0, listed.count};
    LIST_EACH (const source_t, source, listed) {
        sources.items[sources.count++] = source_copy(arena, source);
    }
    load_notes(store, arena, sources);
    return sources;
}

/* Correlation itself reads no JSON, and no fields of what a host's programs did. */
static event_t bare(event_t event, const source_t *source) {
    bool is_hosts = source->family == FAMILY_HOST && HOST_KINDS >> event.kind & 1;
    event.json = (text_t){0};
    event.packed_fields = is_hosts ? (text_t){0} : event.packed_fields;
    return event;
}

static void load_events(store_t *store, arena_t *arena, loading_t loading, timeline_t *timeline) {
    const catalog_t *catalog = catalog_of(store);
    held_events_t *events = &timeline->events;
    events->capacity = event_set_count(loading.chosen, 0, catalog->event_limit);
    events->items = arena_reserve(arena, events->capacity * sizeof *events->items);
    arena_t scratch = {0};
    recent_texts_t recent = recent_texts_make(&scratch, events->capacity * (size_t)ROOM_TRACES);
    event_reader_t *reader = reader_create(store);
    LIST_EACH (const listed_pack_t, pack, catalog->packs) {
        uint32_t bare_kinds = loading.bare_kinds ? loading.bare_kinds[pack->source] : 0;
        if (loading.progress) {
            loading.progress("loading", events->count, events->capacity);
        }
        reader_prepare(reader, pack, loading.chosen);
        EVENT_SET_EACH (number, loading.chosen, pack->first_event, pack_end(pack)) {
            const stored_event_t *stored = reader_get(reader, number, READ_WHOLE);
            if (stored) {
                event_t event = bare_kinds >> stored->event.kind & 1
                                    ? bare(stored->event, &timeline->sources.items[pack->source])
                                    : stored->event;
                held_events_add(arena, events, &recent, &event);
            }
        }
    }
    reader_free(reader);
    arena_release(&scratch);
}

static event_set_t all_events(store_t *store) {
    event_set_t all = {0};
    LIST_EACH (const listed_pack_t, pack, catalog_of(store)->packs) {
        event_set_add_range(&all, pack->first_event, pack_end(pack));
    }
    return all;
}

bool store_load_events(store_t *store, arena_t *arena, loading_t loading, timeline_t *timeline,
                       failure_t *failure) {
    *timeline = (timeline_t){.sources = load_sources(store, arena)};
    event_set_t all = loading.chosen ? (event_set_t){0} : all_events(store);
    loading.chosen = loading.chosen ? loading.chosen : &all;
    load_events(store, arena, loading, timeline);
    event_set_release(&all);
    timeline_prepare(arena, timeline);
    if (loading.with_results) {
        results_load_clocks(store, arena, timeline);
        results_load_attributions(store, arena, timeline);
    }
    return database_check(store, failure);
}

bool store_load_timeline(store_t *store, arena_t *arena, bool with_results, timeline_t *timeline,
                         failure_t *failure) {
    return store_load_events(store, arena, (loading_t){.with_results = with_results}, timeline,
                             failure);
}

bool store_load_correlated(store_t *store, arena_t *arena, timeline_t *timeline,
                           failure_t *failure) {
    packed_t in = {0};
    if (!store_get_document(store, arena, WORKING_SET_DOCUMENT, &in.rest, failure)) {
        return false;
    }
    event_set_t chosen = {0};
    size_t size = store_sources(store)->sources.count * sizeof(uint32_t);
    loading_t loading = {.with_results = true,
                         .bare_kinds = memset(arena_reserve(arena, size), 0xff, size)};
    if (in.rest.size > 0) {
        event_set_unpack(&chosen, &in, store_event_limit(store));
        loading.chosen = &chosen;
    }
    if (in.broken) {
        database_damaged(store, "the list of the events that were correlated is unreadable");
    }
    bool loaded = store_load_events(store, arena, loading, timeline, failure);
    event_set_release(&chosen);
    return loaded;
}

bool store_load_sources(store_t *store, arena_t *arena, timeline_t *timeline, failure_t *failure) {
    return store_load_events(store, arena, (loading_t){&(event_set_t){0}, .with_results = true},
                             timeline, failure);
}

static void add_pack(event_set_t *found, const listed_pack_t *pack) {
    event_set_add_range(found, pack->first_event, pack_end(pack));
}

void store_find_kinds(store_t *store, uint32_t source, uint32_t kinds, event_set_t *found) {
    const catalog_t *catalog = catalog_of(store);
    const listed_source_t *listed = &catalog->sources.items[source];
    for (uint32_t i = 0; i < listed->pack_count; i++) {
        const listed_pack_t *pack = &catalog->packs.items[listed->first_pack + i];
        if (pack->summary.kinds & kinds) {
            add_pack(found, pack);
        }
    }
}

void store_find_logged(store_t *store, uint32_t source, window_t period, event_set_t *found) {
    const catalog_t *catalog = catalog_of(store);
    const listed_source_t *listed = &catalog->sources.items[source];
    for (uint32_t i = 0; i < listed->pack_count; i++) {
        const listed_pack_t *pack = &catalog->packs.items[listed->first_pack + i];
        if (period.to_us >= TIME_LIMIT_US || windows_meet(pack->summary.logged, period)) {
            add_pack(found, pack);
        }
    }
}

void store_find_line(store_t *store, uint32_t source, uint32_t line, event_set_t *found) {
    const catalog_t *catalog = catalog_of(store);
    const listed_source_t *own = &catalog->sources.items[source];
    const listed_pack_t *before = NULL; /* its last record may run on to the line */
    LIST_EACH (const listed_pack_t, pack, catalog->packs) {
        const listed_source_t *holder = &catalog->sources.items[pack->source];
        const pack_summary_t *summary = &pack->summary;
        if (holder != own) {
            if (holder->first_of_stream == own->first_of_stream && holder->id < own->id &&
                holder->first_of_stream + summary->reach >= own->id) {
                add_pack(found, pack);
            }
        } else if (summary->last_line < line) {
            before = before && before->summary.last_line > summary->last_line ? before : pack;
        } else if (summary->first_line <= line) {
            add_pack(found, pack);
        }
    }
    if (before) {
        add_pack(found, before);
    }
}

typedef struct {
    const event_t *event;
    uint32_t before; /* of the others that begin on its line */
    uint32_t others;
} place_search_t;

static void count_on_line(void *context, unsigned worker, const stored_event_t *stored) {
    (void)worker;
    place_search_t *search = context;
    const span_t *own = search->event->spans.items;
    const span_t *span = stored->event.spans.items;
    if (span->source == own->source && span->line == own->line &&
        stored->event.part != search->event->part) {
        search->others++;
        search->before += span->offset != own->offset ? span->offset < own->offset
                                                      : stored->event.part < search->event->part;
    }
}

uint32_t store_place_of(store_t *store, const event_t *event) {
    event_set_t likely = {0};
    place_search_t search = {.event = event};
    store_find_line(store, event_source(event), event->spans.items[0].line, &likely);
    store_scan(store, &(selection_t){.events = &likely}, count_on_line, &search);
    event_set_release(&likely);
    return search.others ? search.before + 1 : 0;
}
