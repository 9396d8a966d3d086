/* Times without a zone or year, and event ids. */
#include "ingest/parser.h"
#include "tests/support/evidence.h"
#include "tests/support/reading.h"

static probe_t accept_any(const format_t *format, const record_t *record, arena_t *scratch) {
    (void)format;
    (void)scratch;
    return record->bytes.size > 0 ? PROBE_SURE : PROBE_NO;
}

static void read_time(parser_t *parser, const record_t *record) {
    event_t event = parser_begin(parser_scratch(parser), record, KIND_OTHER);
    event.start_us = parser_time(parser, record->bytes, &event.precision_us);
    parser_emit(parser, &event);
}

static collection_t read_times(const char *case_yaml, const char *lines) {
    static const format_t times = {.name = "times", .probe = accept_any, .parse = read_time};
    case_t case_file = {0};
    problems_t problems = {.arena = test_arena()};
    case_parse(test_arena(), TEXT("case.yaml"), text_from(case_yaml), &case_file, &problems);
    evidence_file_t file = files_from_memory(TEXT("a.log"), text_from(lines));
    plan_options_t options = {.format = &times, .case_file = &case_file};
    collection_t collection;
    failure_t failure;
    cr_assert(problems_none(&problems, &failure) &&
                  collect_files(test_arena(), (evidence_files_t){&file, 1, 1}, &options,
                                &collection, &failure),
              "%s", failure.message);
    return collection;
}

Test(parser, an_assumed_zone_or_year_is_noted) {
    collection_t collection =
        read_times("", "2026-07-13T09:10:00+02:00\n2026-07-13 09:10:00\nJul 14 09:10:00");
    assert_time(event_at(&collection, 0)->start_us, "2026-07-13T07:10:00Z");
    assert_time(event_at(&collection, 1)->start_us, "2026-07-13T09:10:00Z");
    assert_time(event_at(&collection, 2)->start_us, "2026-07-14T09:10:00Z");
    cr_assert_eq(count_noted(&collection, NOTE_ASSUMPTION, "UTC is assumed"), 2);
    cr_assert_eq(count_noted(&collection, NOTE_ASSUMPTION, "2026 is assumed"), 1);
    assert_time(only_source(&collection)->first_us, "2026-07-13T07:10:00Z");
    assert_time(only_source(&collection)->last_us, "2026-07-14T09:10:00Z");
}

Test(parser, the_case_file_states_them_and_the_year_turns) {
    collection_t collection =
        read_times("sources: [{path: a.log, zone: '+01:00', year: 2025}]",
                   "Dec 31 23:59:58\nJan  1 00:00:01\nDec 31 23:59:59\nJan  1 00:00:02");
    assert_time(event_at(&collection, 0)->start_us, "2025-12-31T22:59:58Z");
    assert_time(event_at(&collection, 1)->start_us, "2025-12-31T23:00:01Z");
    assert_time(event_at(&collection, 2)->start_us, "2025-12-31T22:59:59Z");
    assert_time(event_at(&collection, 3)->start_us, "2025-12-31T23:00:02Z");
    cr_assert_eq(only_source(&collection)->notes.count, 0);
}

Test(parser, an_id_depends_on_the_record_and_its_occurrence_only) {
    collection_t alone = read_bytes(NULL, access_lines(2, 2));
    text_t twice = join_texts(access_lines(1, 2), access_lines(2, 2));
    collection_t among = read_bytes(NULL, compress_with("gzip", twice));
    cr_assert_eq(event_at(&among, 1)->id, event_at(&alone, 0)->id);
    cr_assert_neq(event_at(&among, 0)->id, event_at(&among, 1)->id);
    cr_assert_neq(event_at(&among, 2)->id, event_at(&among, 1)->id);
}
