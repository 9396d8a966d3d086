/* Finding events by index, and going through them in order. */
#include "pipeline/ingest.h"
#include "store/events.h"
#include "tests/support/evidence.h"
#include "tests/support/reading.h"
#include "tests/support/timelines.h"

static failure_t failure;

static store_t *ingest(store_t *store, const char *path) {
    store = store ? store : store_open("test", STORE_TEMPORARY, &failure);
    knowledge_t knowledge = {.formats = test_formats()};
    ingest_job_t job = {.knowledge = &knowledge};
    LIST_PUSH(test_arena(), &job.paths, text_from(path));
    cr_assert(pipeline_ingest(store, &job, &failure), "%s", failure.message);
    return store;
}

static timeline_t timeline_of(store_t *store) {
    timeline_t timeline;
    cr_assert(store_load_timeline(store, test_arena(), true, &timeline, &failure));
    return timeline;
}

static void assert_found(event_set_t *found, uint32_t number) {
    cr_assert(event_set_holds(found, number));
    event_set_release(found);
}

Test(stored_events, each_is_found_by_each_of_its_keys) {
    store_t *store = ingest(NULL, project_path("tests/formats"));
    timeline_t timeline = timeline_of(store);
    cr_assert_gt(timeline.events.count, 100);
    collection_t all = collection_of(&timeline);
    LIST_EACH (const event_t, event, all.events) {
        uint32_t number = store_number_of(store, event);
        event_set_t found = {0};
        store_find_id(store, event->id, &found);
        assert_found(&found, number);
        LIST_EACH (const span_t, span, event->spans) {
            store_find_line(store, span->source, span->line, &found);
            assert_found(&found, number);
        }
        if (event->native_id.size) {
            store_find_native_id(store, event->native_id, &found);
            assert_found(&found, number);
        }
        LIST_EACH (trace_t, trace, event->traces) {
            if (store_indexes_trace(trace->type)) {
                store_find_values(store, (texts_t){&trace->value, 1, 1}, &found);
                assert_found(&found, number);
            }
        }
    }
    store_close(store);
}

Test(stored_events, the_index_forgets_a_version_that_was_dropped) {
    store_t *store = ingest(NULL, test_write("a.log", access_lines(1, 5000)));
    ingest(store, test_write("a.log", access_lines(1, 5001)));
    event_set_t found = {0};
    store_find_values(store, (texts_t){&TEXT("192.0.2.1"), 1, 1}, &found);
    cr_assert_eq(event_set_count(&found, 0, EVENT_NONE), 5001);
    event_set_release(&found);
    store_close(store);
}

static bool keep_id(void *ids, const stored_event_t *stored) {
    buffer_add(ids, MAP_KEY(stored->event.id));
    return true;
}

Test(stored_events, they_come_in_the_order_of_a_timeline_however_their_files_are_ordered) {
    test_write("logs/a.log", join_texts(access_lines(40001, 80000), access_lines(1, 40000)));
    test_write("logs/b.log", join_texts(access_lines(70000, 70000), access_lines(500, 9000)));
    store_t *store = ingest(NULL, test_path("logs"));
    timeline_t timeline = timeline_of(store);
    indexes_t order = timeline_order(test_arena(), &timeline);
    buffer_t expected = {0};
    LIST_EACH (const uint32_t, event, order) {
        buffer_add(&expected, MAP_KEY(timeline.events.items[*event].id));
    }
    for (unsigned workers = 1; workers <= 3; workers += 2) {
        buffer_t ids = {0};
        store_scan_in_order(store, &(selection_t){.workers = workers}, keep_id, &ids);
        cr_assert(text_equal(buffer_finish(&ids, test_arena()), buffer_text(&expected)));
    }
    buffer_release(&expected);
    store_close(store);
}

typedef struct {
    bool is_known;
    text_t value;
} memo_t;

typedef struct {
    trace_type_t type;
    uint32_t memos;
} memo_count_t;

static void check_memo(void *context, unsigned worker, const stored_event_t *stored) {
    (void)worker;
    memo_count_t *count = context;
    memo_t *memo = stored->memo;
    text_t value = event_trace(&stored->event, count->type);
    count->memos += !memo->is_known;
    cr_assert(!memo->is_known || text_equal(memo->value, value));
    *memo = memo->is_known ? *memo : (memo_t){true, value};
}

static uint32_t count_memos(store_t *store, trace_type_t type) {
    memo_count_t count = {.type = type};
    store_scan(store, &(selection_t){.memos = {sizeof(memo_t), TRACE_BIT(type)}}, check_memo,
               &count);
    return count.memos;
}

Test(stored_events, they_share_a_memo_only_where_they_agree_in_the_traces_asked_for) {
    const char *agents[] = {"curl/8", "Wget/1",  "curl/8", "odd\x1f",
                            "Wget/1", "odd\x1e", "odd\x1f"};
    buffer_t log = {0};
    for (size_t i = 0; i < COUNT_OF(agents); i++) {
        buffer_format(&log,
                      "192.0.2.1 - - [01/Dec/2026:00:00:00 +0000] \"GET /%zu HTTP/1.1\" 200 1"
                      " \"-\" \"%s\"\n",
                      i, agents[i]);
    }
    store_t *store = ingest(NULL, test_write("a.log", buffer_finish(&log, test_arena())));
    cr_assert_eq(count_memos(store, TRACE_USER_AGENT), 5);
    cr_assert_eq(count_memos(store, TRACE_PATH), COUNT_OF(agents));
    store_close(store);
}
