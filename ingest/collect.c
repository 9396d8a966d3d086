/* A sink that keeps everything in a collection. */
#include "ingest/collect.h"

#include "base/map.h"

typedef struct {
    arena_t *arena;
    collection_t collection;
    arena_t scratch;
    map_t occurrences;
} collector_t;

static void keep_event(void *context, const event_t *event) {
    collector_t *collector = context;
    event_t copy = event_copy(collector->arena, event);
    LIST_EACH (span_t, span, copy.spans) {
        span->source += collector->collection.sources.count;
    }
    uint32_t *earlier =
        map_obtain(&collector->scratch, &collector->occurrences, MAP_KEY(copy.id), sizeof *earlier);
    copy.id += (*earlier)++;
    LIST_PUSH(collector->arena, &collector->collection.events, copy);
}

static void keep_account(void *context, const stream_t *stream, sources_t sources) {
    (void)stream;
    collector_t *collector = context;
    arena_t *arena = collector->arena;
    LIST_EACH (const source_t, source, sources) {
        source_t copy = source_copy(arena, source);
        LIST_PUSH(arena, &collector->collection.sources, copy);
    }
}

static int compare_paths(const void *a, const void *b) {
    return text_compare((*(const source_t *const *)a)->path, (*(const source_t *const *)b)->path);
}

static void sort_sources(collector_t *collector) {
    sources_t *sources = &collector->collection.sources;
    const source_t **order = arena_alloc(&collector->scratch, sources->count + 1, sizeof *order);
    uint32_t *places = arena_alloc(&collector->scratch, sources->count + 1, sizeof *places);
    for (uint32_t i = 0; i < sources->count; i++) {
        order[i] = &sources->items[i];
    }
    list_sort(order, sources->count, sizeof *order, compare_paths);
    sources_t sorted = {0};
    for (uint32_t i = 0; i < sources->count; i++) {
        places[order[i] - sources->items] = i;
        LIST_PUSH(collector->arena, &sorted, *order[i]);
    }
    *sources = sorted;
    LIST_EACH (event_t, event, collector->collection.events) {
        LIST_EACH (span_t, span, event->spans) {
            span->source = places[span->source];
        }
    }
}

static int compare_positions(const void *left, const void *right) {
    const event_t *a = left;
    const event_t *b = right;
    int order = COMPARE(event_source(a), event_source(b));
    order = order ? order : COMPARE(a->spans.items[0].offset, b->spans.items[0].offset);
    return order ? order : COMPARE(a->part, b->part);
}

/* `case_file` may be NULL. */
static collection_t collect_bundles(arena_t *arena, const bundle_t *bundles, size_t count,
                                    const case_t *case_file) {
    collector_t collector = {.arena = arena};
    sink_t sink = {.context = &collector, .event = keep_event, .account = keep_account};
    for (size_t i = 0; i < count; i++) {
        read_bundle(&bundles[i], case_file, &sink);
    }
    sort_sources(&collector);
    arena_release(&collector.scratch);
    LIST_SORT(&collector.collection.events, compare_positions);
    return collector.collection;
}

bool collect_files(arena_t *arena, evidence_files_t files, const plan_options_t *options,
                   collection_t *collection, failure_t *failure) {
    bundles_t bundles = {0};
    if (!plan_make(arena, files, options, &bundles, failure)) {
        return false;
    }
    *collection = collect_bundles(arena, bundles.items, bundles.count, options->case_file);
    return true;
}

collection_t collect_text(arena_t *arena, text_t name, text_t contents, formats_t formats,
                          const format_t *format) {
    evidence_file_t file = files_from_memory(name, contents);
    plan_options_t options = {.formats = formats, .format = format, .threads = 1};
    collection_t collection = {0};
    failure_t failure; /* only a case file can make planning fail */
    return collect_files(arena, (evidence_files_t){&file, 1, 1}, &options, &collection, &failure)
               ? collection
               : (collection_t){0};
}
