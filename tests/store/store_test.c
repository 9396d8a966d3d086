/* What goes into a store comes back, through the code and through SQL. */
#include "model/clock.h"
#include "pipeline/ingest.h"
#include "tests/support/evidence.h"
#include "tests/support/reading.h"
#include "tests/support/timelines.h"

#include <sys/stat.h>

static failure_t failure;

#define assert_done(call) cr_assert(call, "%s", failure.message)

static store_t *store_of(const char *path) {
    store_t *store = store_open(test_path("case.db"), STORE_CREATE, &failure);
    assert_done(store);
    knowledge_t knowledge = {.formats = test_formats()};
    ingest_job_t job = {.knowledge = &knowledge};
    LIST_PUSH(test_arena(), &job.paths, text_from(path));
    assert_done(pipeline_ingest(store, &job, &failure));
    return store;
}

static timeline_t timeline_of(store_t *store) {
    timeline_t timeline;
    assert_done(store_load_timeline(store, test_arena(), true, &timeline, &failure));
    return timeline;
}

static text_t spell(const event_t *event) {
    buffer_t out = {0};
    buffer_format(&out, "%llx %lld %lld %d %d %d", (unsigned long long)event->id,
                  (long long)event->start_us, (long long)event->end_us, event->precision_us,
                  event->kind, event->outcome);
    const text_t texts[] = {event->native_id, event->scope, event->actor,  event->action,
                            event->target,    event->input, event->output, event->json};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        buffer_format(&out, "|%.*s", TEXT_ARG(texts[i]));
    }
    LIST_EACH (const span_t, span, event->spans) {
        buffer_add(&out, MAP_KEY(*span));
    }
    LIST_EACH (const trace_t, trace, event->traces) {
        buffer_format(&out, "|%d=%.*s", trace->type, TEXT_ARG(trace->value));
    }
    fields_t fields = event_fields(test_arena(), event);
    LIST_EACH (const field_t, field, fields) {
        buffer_format(&out, "|%.*s=%.*s", TEXT_ARG(field->name), TEXT_ARG(field->value));
    }
    return buffer_finish(&out, test_arena());
}

Test(store, a_case_comes_back_exactly_as_it_was_read) {
    store_t *store = store_of(project_path("samples/escape"));
    timeline_t timeline = timeline_of(store);
    collection_t loaded = collection_of(&timeline);
    collection_t read = read_sample(project_path("samples/escape"));
    cr_assert_gt(read.events.count, 1000);
    cr_assert_eq(loaded.events.count, read.events.count);
    for (uint32_t i = 0; i < read.events.count; i++) {
        cr_assert(text_equal(spell(event_at(&loaded, i)), spell(event_at(&read, i))), "event %u",
                  i);
    }
    for (uint32_t i = 0; i < read.sources.count; i++) {
        const source_t *source = &loaded.sources.items[i];
        span_t whole = {.source = i, .size = source->unpacked_size};
        text_t bytes;
        assert_done(store_read_span(store, test_arena(), whole, &bytes, &failure));
        cr_assert_eq(digest_prefix(digest_of(bytes)), digest_prefix(source->unpacked_digest));
        cr_assert_eq(source->records, read.sources.items[i].records);
        cr_assert_eq(source->notes.count, read.sources.items[i].notes.count);
    }
    store_close(store);
    struct stat status;
    cr_assert(stat(test_path("case.db"), &status) == 0 && (status.st_mode & 0777) == 0600);
}

Test(store, a_span_may_cross_blocks_and_a_damaged_block_is_an_error) {
    text_t log = access_lines(1, 13000);
    store_t *store = store_of(test_write("a.log", log));
    span_t across = {.offset = 1024 * 1024 - 10, .size = 20};
    text_t bytes;
    assert_done(store_read_span(store, test_arena(), across, &bytes, &failure));
    cr_assert(text_equal(bytes, text_slice(log, across.offset, across.offset + 20)));
    span_t beyond = {.offset = log.size - 1, .size = 2};
    cr_assert_not(store_read_span(store, test_arena(), beyond, &bytes, &failure));

    sql_rows(test_path("case.db"), "UPDATE stored_block SET frame = zeroblob(99) WHERE number = 0");
    cr_assert_not(store_read_span(store, test_arena(), across, &bytes, &failure));
    assert_contains(text_from(failure.message), "is damaged");
    store_close(store);
}

static store_t *store_with_results(void) {
    store_t *store = store_of(test_write("a.log", access_lines(1, 3)));
    timeline_t timeline = timeline_of(store);
    log_clock_t clock = clock_with_offset(test_arena(), -1500 * MILLISECOND_US);
    timeline_set_clock(test_arena(), &timeline, 0, TEXT(""), &clock);
    timeline.sources.items[0].organisation = TEXT("hub");
    timeline.attributions[0].standing = STANDING_CORROBORATED;
    timeline.attributions[2] = (attribution_t){
        .via = 1,
        .call = 0,
        .link_confidence = CONFIDENCE_CERTAIN,
        .confidence = CONFIDENCE_PROBABLE,
        .reasons = REASON_BIT(REASON_TIME) | REASON_BIT(REASON_PATH),
    };
    LIST_PUSH(test_arena(), &timeline.attributions[2].rivals, (rival_t){EVENT_NONE, 1, -3});
    json_t *findings = json_pack("{s:s%}", "quote", "a\0b", (size_t)3);
    assert_done(store_save_results(store, &timeline, findings, &failure));
    json_decref(findings);
    return store;
}

Test(store, results_come_back_until_evidence_is_added) {
    store_t *store = store_with_results();
    timeline_t timeline = timeline_of(store);
    attribution_t last = timeline.attributions[2];
    cr_assert(last.via == 1 && last.call == 0 && last.confidence == CONFIDENCE_PROBABLE);
    rival_t rival = last.rivals.items[0];
    cr_assert(rival.event == EVENT_NONE && rival.call == 1 && rival.margin == -3);
    cr_assert_eq(timeline.attributions[1].via, EVENT_NONE);
    assert_time(timeline_start(&timeline, 0), "2026-07-13T00:00:02.500Z");
    store_close(store);

    store = store_of(test_path("a.log"));
    json_t *findings = store_load_findings(store, &failure);
    cr_assert(text_equal(json_member_text(findings, "quote"), TEXT("a\0b")));
    json_decref(findings);
    store_close(store);

    store = store_of(test_write("b.log", access_lines(7, 7)));
    cr_assert_null(store_load_findings(store, &failure));
    assert_contains(text_from(failure.message), "run 'sandtrail correlate");
    cr_assert_eq(timeline_of(store).attributions[2].via, EVENT_NONE);
    store_close(store);
}

Test(store, the_views_agree_with_the_commands) {
    store_close(store_with_results());
    const char *path = test_path("case.db");
    assert_text(sql_rows(path, "SELECT id FROM events ORDER BY time_us"),
                each_text(stored_events(), "id").data);
    assert_text(sql_rows(path, "SELECT time, kind, outcome, organisation, target, confidence "
                               "FROM events WHERE line = 3"),
                "2026-07-13T00:00:04.500000Z|request|succeeded|hub|/3|probable");
    assert_text(sql_rows(path, "SELECT e.target, l.confidence, l.reasons FROM links l "
                               "JOIN events e ON e.id = l.via_id"),
                "/2|certain|time,path");
    assert_text(sql_rows(path, "SELECT value FROM traces WHERE type = 'path' ORDER BY 1"),
                "/1 /2 /3");
    assert_text(sql_rows(path, "SELECT format, family, events, offset_s FROM sources"),
                "combined|web|3|-1.5");
    assert_contains(sql_rows(path, "EXPLAIN QUERY PLAN SELECT * FROM events WHERE logged_us "
                                   "BETWEEN 1 AND 2"),
                    "stored_batch_time (source=? AND time_us>? AND time_us<?)");
}

Test(store, hostile_text_stays_text_in_the_views) {
    text_t line = TEXT("192.0.2.1 - - [13/Jul/2026:09:10:00 +0000] \"GET /a\0b\xff-c HTTP/1.1\" "
                       "200 5 \"-\" \"q\\x5cu001f\\x22\\x5c\\x01\\x0aé');--\"\nbroken \"line\n");
    store_close(store_of(test_write("a.log", line)));
    const char *path = test_path("case.db");
    assert_text(sql_rows(path, "SELECT traces ->> 'user_agent' FROM events"),
                "q\\u001f\"\\\x01\né');--");
    assert_text(sql_rows(path, "SELECT target FROM events"), "/a\uFFFDb\uFFFD-c");
    assert_text(sql_rows(path, "SELECT kind, line, count FROM notes"), "damaged|2|1");
}

Test(store, a_newer_store_or_another_file_is_refused_untouched) {
    store_close(store_of(test_write("a.log", access_lines(1, 1))));
    sql_rows(test_path("case.db"), "PRAGMA user_version = 999");
    sql_rows(test_path("other.db"), "CREATE TABLE t (a)");
    static const char *const cases[][2] = {
        {"case.db", "made by a newer sandtrail: it has version 999"},
        {"other.db", "is not a sandtrail store"},
        {"a.log", "is not a sandtrail store"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        text_t before = test_read(test_path(cases[i][0]));
        cr_assert_null(store_open(test_path(cases[i][0]), STORE_CREATE, &failure));
        assert_contains(text_from(failure.message), cases[i][1]);
        cr_assert(text_equal(test_read(test_path(cases[i][0])), before));
    }
}

Test(store, a_second_writer_is_told_so_and_a_reader_is_not) {
    store_t *store = store_of(test_write("a.log", access_lines(1, 1)));
    run_t second = ingest_here("a.log");
    cr_assert_eq(second.status, 1);
    assert_contains(second.err, "another sandtrail is writing to the store 'case.db'");
    assert_text(each_text(stored_events(), "target"), "/1");
    store_close(store);
}

Test(store, a_clock_keeps_its_steps_and_drift_in_the_views_and_the_commands) {
    store_t *store = store_of(test_write("a.log", access_lines(1, 4)));
    timeline_t timeline = timeline_of(store);
    int64_t third_us = timeline.events.items[2].time_us;
    log_clock_t clock = {.error_us = 7};
    LIST_PUSH(test_arena(), &clock.segments,
              (clock_segment_t){third_us - SECOND_US, SECOND_US / 2, 1000000});
    LIST_PUSH(test_arena(), &clock.segments, (clock_segment_t){third_us, 5 * SECOND_US / 2, 0});
    timeline_set_clock(test_arena(), &timeline, 0, TEXT(""), &clock);
    json_t *findings = json_object();
    assert_done(store_save_results(store, &timeline, findings, &failure));
    json_decref(findings);
    timeline = timeline_of(store);
    cr_assert_eq(timeline_clock(&timeline, 0)->error_us, 7);
    store_close(store);

    assert_text(each_text(stored_events(), "target"), "/3 /1 /2 /4");
    assert_text(sql_rows(test_path("case.db"), "SELECT substr(time, 18) FROM events ORDER BY line"),
                "00.501000Z 01.500000Z 00.500000Z 01.500000Z");
    assert_text(each_text(test_json_lines(output_of(SANDTRAIL("events", test_path("case.db"), "-j",
                                                              "--to", "2026-07-13T00:00:00.5Z"))),
                          "target"),
                "/3");
}

/* SQL takes packs apart by itself, so it is held to what the commands print, for every format. */
Test(store, the_views_give_every_column_and_trace_as_the_commands_do) {
    store_close(store_of(project_path("tests/formats")));
    const char *path = test_path("case.db");
    test_write("events.json", output_of(RUN("sh", "-c", "\"$0\" events -j \"$1\" | jq -s .",
                                            SANDTRAIL_BINARY, path)));
    text_t sql = arena_format(
        test_arena(),
        "CREATE TEMP TABLE p AS SELECT value AS v FROM json_each(CAST(readfile('%s') AS TEXT))"
        " WHERE value NOT GLOB '*\\u00[01][0eEfF]*';"
        "SELECT count(*) > 100 FROM p;"
        "SELECT v->>'id', v->>'source', v->>'line', v->>'offset', v->>'size', v->>'native_id',"
        " v->>'scope', v->>'kind', v->>'actor', v->>'action', v->>'target', v->>'outcome',"
        " v->>'input', v->>'output', julianday(v->>'time'), julianday(v->>'end') FROM p EXCEPT"
        " SELECT id, source, line, byte_offset, byte_size, native_id, scope, kind, actor, action,"
        " target, outcome, input, output, julianday(time), julianday(\"end\") FROM events;"
        "SELECT v->>'id', t.key, u.value FROM p, json_each(v, '$.traces') t, json_each(t.value) u"
        " EXCEPT SELECT * FROM traces",
        test_path("events.json"));
    assert_text(output_of(RUN("sqlite3", path, sql.data)), "1\n");
}

Test(store, a_busy_log_takes_less_room_than_it_did_as_a_file) {
    buffer_t log = {0};
    for (unsigned n = 0; n < 40000; n++) {
        buffer_format(
            &log,
            "10.%u.%u.7 - - [13/Jul/2026:09:%02u:%02u +0000] \"GET /files/%x?page=%u "
            "HTTP/1.1\" 200 %u \"-\" \"Mozilla/5.0 (X11; Linux x86_64) Chrome/%u.0.0.0\"\n",
            n % 251, n % 241, n / 1200, n / 20 % 60, n * 2654435761U, n % 97, n, n % 40);
    }
    text_t evidence = buffer_finish(&log, test_arena());
    store_close(store_of(test_write("a.log", evidence)));
    cr_assert_lt(test_read(test_path("case.db")).size, evidence.size);
}

Test(store, the_views_of_findings_agree_with_the_disclosure) {
    const value_t *disclosure = test_analyse(project_path("samples/escape"));
    const char *path = test_path("out/case.db");
    assert_text(sql_rows(path, "SELECT call FROM steps ORDER BY position"),
                each_text(value_at(disclosure, "steps"), "call").data);
    assert_text(sql_rows(path, "SELECT state FROM credentials ORDER BY position"),
                each_text(value_at(disclosure, "credentials"), "state").data);
    assert_text(sql_rows(path,
                         "SELECT e.source FROM impact i, json_each(i.evidence) j JOIN events e"
                         " ON e.id = j.value WHERE effect = 'deleted' AND e.kind = 'api_call'"),
                "hub/kubernetes/audit.log");
}
