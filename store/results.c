/* Saving and loading what the correlator concluded. The store names events by number, and a
 * timeline by index. */
#include "store/results.h"

#include "base/memory.h"
#include "base/packing.h"
#include "store/catalog.h"
#include "store/checksums.h"
#include "store/views.h"

#include <stdlib.h>

/* A clock that drifts further would run backwards. */
#define MOST_DRIFT_PPB 1000000000

typedef struct {
    uint32_t number;
    uint32_t index;
} numbered_t;

/* A timeline's events, in the order of their numbers. */
typedef struct {
    numbered_t *events;
    uint32_t count;
} number_order_t;

static int compare_numbers(const void *a, const void *b) {
    return COMPARE(((const numbered_t *)a)->number, ((const numbered_t *)b)->number);
}

static uint32_t number_of(store_t *store, const timeline_t *timeline, uint32_t event) {
    return event == EVENT_NONE ? EVENT_NONE
                               : store_number_of_held(store, &timeline->events.items[event]);
}

static number_order_t order_by_number(store_t *store, const timeline_t *timeline) {
    number_order_t order = {.count = timeline->events.count};
    order.events = memory_alloc(order.count + 1, sizeof *order.events);
    for (uint32_t i = 0; i < order.count; i++) {
        order.events[i] = (numbered_t){number_of(store, timeline, i), i};
    }
    list_sort(order.events, order.count, sizeof *order.events, compare_numbers);
    return order;
}

static uint32_t index_of(number_order_t order, uint32_t number) {
    numbered_t wanted = {.number = number};
    const numbered_t *found =
        bsearch(&wanted, order.events, order.count, sizeof wanted, compare_numbers);
    return found ? found->index : EVENT_NONE;
}

/* Binds its number and its id, or NULL twice. */
static void query_event(query_t *query, const timeline_t *timeline, uint32_t event) {
    bool none = event == EVENT_NONE;
    query_time(query, none ? TIME_NONE : number_of(query->store, timeline, event));
    query_time(query, none ? TIME_NONE : (int64_t)timeline->events.items[event].id);
}

static void save_attribution(store_t *store, const timeline_t *timeline, uint32_t event,
                             buffer_t *rivals) {
    const attribution_t *attribution = &timeline->attributions[event];
    uint32_t call = attribution->call;
    if (attribution->via == EVENT_NONE && call == EVENT_NONE && !attribution->standing &&
        !attribution->reasons && !attribution->rivals.count) {
        return;
    }
    rivals->size = 0;
    LIST_EACH (const rival_t, rival, attribution->rivals) {
        pack_word(rivals, number_of(store, timeline, rival->event));
        pack_word(rivals, number_of(store, timeline, rival->call));
        pack_word(rivals, (uint64_t)(int64_t)rival->margin);
    }
    query_t query =
        query_start(store, "INSERT OR FAIL INTO stored_cause VALUES (?,?,?,?,?,?,?,?,?,?,?,?)");
    query_event(&query, timeline, event);
    query_event(&query, timeline, attribution->via);
    query_event(&query, timeline, call);
    query_text(&query,
               call == EVENT_NONE ? (text_t){0} : timeline_event(timeline, call)->native_id);
    query_integer(&query, attribution->link_confidence);
    query_integer(&query, attribution->confidence);
    query_integer(&query, (int64_t)attribution->reasons);
    query_integer(&query, attribution->standing);
    query_blob(&query, buffer_text(rivals));
    query_row(&query);
}

static void save_clock(store_t *store, uint32_t source_id, uint32_t number, text_t scope,
                       const log_clock_t *clock) {
    for (uint32_t i = 0; i == 0 || i < clock->segments.count; i++) {
        clock_segment_t segment =
            clock->segments.count ? clock->segments.items[i] : (clock_segment_t){0};
        query_t query = query_start(store, "INSERT INTO stored_clock VALUES (?,?,?,?,?,?,?,?)");
        query_integer(&query, source_id);
        query_integer(&query, number);
        query_integer(&query, i);
        query_text(&query, scope);
        query_integer(&query, segment.from_us);
        query_integer(&query, segment.offset_us);
        query_integer(&query, segment.drift_ppb);
        query_integer(&query, clock->error_us);
        query_row(&query);
    }
}

static void save_sources(store_t *store, const timeline_t *timeline) {
    const catalog_t *catalog = catalog_of(store);
    checksum_open(store, PART_SOURCES);
    for (uint32_t i = 0; i < timeline->sources.count && i < catalog->sources.count; i++) {
        uint32_t id = catalog->sources.items[i].id;
        query_t query = query_start(
            store, "UPDATE stored_source SET offset_us = ?, organisation = ? WHERE id = ?");
        query_integer(&query, timeline_source_offset(timeline, i));
        query_text(&query, timeline->sources.items[i].organisation);
        query_integer(&query, id);
        query_row(&query);
        for (uint32_t number = 0; number < timeline->clocks[i].entries.count; number++) {
            const map_entry_t *entry = &timeline->clocks[i].entries.items[number];
            save_clock(store, id, number, entry->key, entry->value);
        }
    }
}

static void save_runs(store_t *store, const timeline_t *timeline, const json_t *findings) {
    arena_t arena = {0};
    run_parts_t runs = citation_find_runs(&arena, timeline, findings);
    LIST_EACH (const run_part_t, run, runs) {
        query_t query = query_start(store, "INSERT INTO stored_run VALUES (?, ?, ?)");
        query_integer(&query, catalog_of(store)->sources.items[run->source].id);
        query_text(&query, run->scope);
        query_text(&query, run->agent);
        query_row(&query);
    }
    arena_release(&arena);
}

static void save_working_set(store_t *store, number_order_t order) {
    event_set_t held = {0};
    for (uint32_t i = 0; i < order.count; i++) {
        event_set_add(&held, order.events[i].number);
    }
    buffer_t packed = {0};
    event_set_pack(&held, &packed);
    query_t query =
        query_start(store, "INSERT INTO stored_document VALUES ('" WORKING_SET_DOCUMENT "', ?)");
    query_blob(&query, buffer_text(&packed));
    query_row(&query);
    buffer_release(&packed);
    event_set_release(&held);
}

void results_drop(store_t *store) {
    checksum_open(store, PART_SOURCES);
    checksum_open(store, PART_DOCUMENTS);
    checksum_reset(store, PART_CAUSES);
    checksum_reset(store, PART_CLOCKS);
    checksum_reset(store, PART_RUNS);
    database_run(store,
                 "DELETE FROM stored_cause; DELETE FROM stored_clock; DELETE FROM stored_run;"
                 "DELETE FROM stored_document WHERE name = '" FINDINGS_DOCUMENT "';"
                 "DELETE FROM stored_document WHERE name = '" WORKING_SET_DOCUMENT "';"
                 "UPDATE stored_source SET offset_us = 0 WHERE offset_us != 0");
}

bool store_save_results(store_t *store, const timeline_t *timeline, const json_t *findings,
                        failure_t *failure) {
    results_drop(store);
    views_write(store);
    save_sources(store, timeline);
    save_runs(store, timeline, findings);
    buffer_t buffer = {0};
    number_order_t order = order_by_number(store, timeline);
    for (uint32_t i = 0; i < order.count; i++) {
        save_attribution(store, timeline, order.events[i].index, &buffer);
    }
    if (timeline_count_all(timeline) > order.count) {
        save_working_set(store, order);
    }
    free(order.events);
    catalog_forget(store);
    buffer.size = 0;
    json_write(&buffer, findings, 0);
    bool saved = store_put_document(store, FINDINGS_DOCUMENT, buffer_text(&buffer), failure);
    buffer_release(&buffer);
    return saved;
}

static uint32_t row_number(query_t *query) {
    int64_t number = row_time(query);
    return number == TIME_NONE ? EVENT_NONE : (uint32_t)number;
}

const stored_cause_t *results_row_cause(query_t *query, arena_t *arena) {
    stored_cause_t *cause = ARENA_NEW(arena, stored_cause_t);
    attribution_t *attribution = &cause->attribution;
    attribution->via = row_number(query);
    attribution->call = row_number(query);
    cause->via_id = (uint64_t)row_integer(query);
    cause->call_id = (uint64_t)row_integer(query);
    cause->call_name = arena_copy(arena, row_bytes(query));
    attribution->link_confidence = (uint8_t)row_below(query, CONFIDENCE_COUNT);
    attribution->confidence = (uint8_t)row_below(query, CONFIDENCE_COUNT);
    attribution->reasons = (__typeof__(attribution->reasons))row_integer(query);
    attribution->standing = (uint8_t)row_below(query, STANDING_COUNT);
    for (packed_t rivals = {.rest = row_bytes(query)}; rivals.rest.size > 0 && !rivals.broken;) {
        rival_t rival = {.event = (uint32_t)packed_word(&rivals)};
        rival.call = (uint32_t)packed_word(&rivals);
        rival.margin = (int32_t)packed_word(&rivals);
        LIST_PUSH(arena, &attribution->rivals, rival);
    }
    return cause;
}

const stored_cause_t *results_copy_cause(arena_t *arena, const stored_cause_t *cause) {
    stored_cause_t *copy = ARENA_NEW(arena, stored_cause_t);
    *copy = *cause;
    copy->call_name = arena_copy(arena, cause->call_name);
    memset(&copy->attribution.rivals, 0, sizeof copy->attribution.rivals);
    LIST_EACH (const rival_t, rival, cause->attribution.rivals) {
        LIST_PUSH(arena, &copy->attribution.rivals, *rival);
    }
    return copy;
}

void results_load_clocks(store_t *store, arena_t *arena, timeline_t *timeline) {
    query_t query =
        query_start(store, "SELECT source, segment, scope, from_us, offset_us, drift_ppb,"
                           " error_us FROM stored_clock ORDER BY source, clock, segment");
    for (log_clock_t *clock = NULL; query_row(&query);) {
        uint32_t source = catalog_index_of(store->catalog, (uint32_t)row_integer(&query));
        bool is_first = row_integer(&query) == 0 || !clock;
        text_t scope = row_bytes(&query);
        clock = is_first ? ARENA_NEW(arena, log_clock_t) : clock;
        if (is_first && source < timeline->sources.count) {
            timeline_set_clock(arena, timeline, source, scope, clock);
        }
        clock_segment_t segment = {.from_us = row_integer(&query) % TIME_LIMIT_US};
        segment.offset_us = row_integer(&query) % TIME_LIMIT_US;
        segment.drift_ppb = row_integer(&query) % MOST_DRIFT_PPB;
        clock->error_us = row_integer(&query) % TIME_LIMIT_US;
        LIST_PUSH(arena, &clock->segments, segment);
    }
}

static attribution_t attribution_by_index(arena_t *arena, number_order_t order,
                                          const attribution_t *stored) {
    attribution_t attribution = *stored;
    attribution.via = index_of(order, stored->via);
    attribution.call = index_of(order, stored->call);
    memset(&attribution.rivals, 0, sizeof attribution.rivals);
    LIST_EACH (const rival_t, rival, stored->rivals) {
        LIST_PUSH(
            arena, &attribution.rivals,
            (rival_t){index_of(order, rival->event), index_of(order, rival->call), rival->margin});
    }
    return attribution;
}

/* One query for each run of consecutive numbers. */
void results_load_attributions(store_t *store, arena_t *arena, timeline_t *timeline) {
    number_order_t order = order_by_number(store, timeline);
    arena_t scratch = {0};
    for (uint32_t start = 0, end = 1; start < order.count; start = end++) {
        while (end < order.count && order.events[end].number == order.events[end - 1].number + 1) {
            end++;
        }
        query_t query = query_start(store, CAUSES_IN_RANGE);
        query_integer(&query, order.events[start].number);
        query_integer(&query, (int64_t)order.events[end - 1].number + 1);
        for (; query_row(&query); arena_reset(&scratch)) {
            uint32_t event = order.events[start + row_below(&query, end - start)].index;
            timeline->attributions[event] = attribution_by_index(
                arena, order, &results_row_cause(&query, &scratch)->attribution);
        }
    }
    arena_release(&scratch);
    free(order.events);
}

void store_find_caused(store_t *store, uint32_t call, event_set_t *found) {
    query_t query = query_start(
        store, call == EVENT_NONE ? "SELECT event FROM stored_cause WHERE ?1"
                                  : "SELECT event FROM stored_cause WHERE call_event = ?1");
    query_integer(&query, call);
    while (query_row(&query)) {
        event_set_add(found, row_below(&query, EVENT_NONE));
    }
}

run_parts_t store_runs(store_t *store, arena_t *arena) {
    const catalog_t *catalog = catalog_of(store);
    run_parts_t runs = {0};
    query_t query = query_start(store, "SELECT source, scope, agent FROM stored_run");
    while (query_row(&query)) {
        run_part_t run = {.source = catalog_index_of(catalog, (uint32_t)row_integer(&query))};
        run.scope = arena_copy(arena, row_bytes(&query));
        run.agent = arena_copy(arena, row_bytes(&query));
        if (run.source != UINT32_MAX) {
            LIST_PUSH(arena, &runs, run);
        }
    }
    return runs;
}

text_t store_agent_of(store_t *store, arena_t *arena, text_t scope) {
    query_t query = query_start(store, "SELECT agent FROM stored_run WHERE scope IS ?");
    query_text(&query, scope);
    text_t agent = query_row(&query) ? arena_copy(arena, row_bytes(&query)) : (text_t){0};
    query_stop(&query);
    return agent;
}

bool store_check_correlated(store_t *store, failure_t *failure) {
    bool found = database_ask(
        store, "SELECT 1 FROM stored_document WHERE name = '" FINDINGS_DOCUMENT "'", 0);
    return database_check(store, failure) &&
           (found || FAIL(failure,
                          "the evidence in '%s' has not been correlated since it last changed; "
                          "run 'sandtrail correlate %s'",
                          store->path, store->path));
}

json_t *store_load_findings(store_t *store, failure_t *failure) {
    arena_t arena = {0};
    text_t text = {0};
    json_t *findings = NULL;
    if (store_check_correlated(store, failure) &&
        store_get_document(store, &arena, FINDINGS_DOCUMENT, &text, failure) &&
        !(findings = json_loadb(text.data, text.size, JSON_ALLOW_NUL, NULL))) {
        failure_set(failure, "the store '%s' is damaged: its findings are not JSON", store->path);
    }
    arena_release(&arena);
    return findings;
}
