/* The same events in several files count once. */
#include "tests/support/evidence.h"

static text_t ingest_pair(text_t a, text_t b) {
    test_write("logs/a.log", a);
    test_write("logs/b.log", b);
    output_of(ingest_here("logs"));
    return each_text(stored_events(), "target");
}

static text_t trail_record(const char *id, const char *bucket, const char *space) {
    return arena_format(test_arena(),
                        "{%s\"eventVersion\":\"1.08\",\"eventTime\":\"2026-07-13T09:10:00Z\",%s"
                        "\"eventSource\":\"s3.amazonaws.com\",\"eventName\":\"ListObjects\","
                        "\"eventID\":\"%s\",\"additionalEventData\":{\"note\":\"%s\"}}\n",
                        space, space, id, bucket);
}

static text_t claude_call(const char *session, const char *time, const char *id,
                          const char *result) {
    text_t call = arena_format(
        test_arena(),
        "{\"parentUuid\":null,\"sessionId\":\"%s\",\"type\":\"assistant\",\"timestamp\":\"%s\","
        "\"message\":{\"role\":\"assistant\",\"content\":[{\"type\":\"tool_use\",\"id\":\"%s\","
        "\"name\":\"Bash\",\"input\":{\"command\":\"id\"}}]}}\n",
        session, time, id);
    text_t answer = arena_format(
        test_arena(),
        "{\"parentUuid\":null,\"sessionId\":\"%s\",\"type\":\"user\",\"timestamp\":\"%s\","
        "\"message\":{\"role\":\"user\",\"content\":[{\"type\":\"tool_result\","
        "\"tool_use_id\":\"%s\",\"content\":\"%s\"}]}}\n",
        session, time, id, result ? result : "");
    return result ? join_texts(call, answer) : call;
}

static const value_t *calls_in(text_t a, text_t b) {
    ingest_pair(a, b);
    return test_json_lines(output_of(SANDTRAIL("events", "case.db", "--json", "-k", "tool_call")));
}

#define LONG_ID "toolu_01aaaaaaaaaaaaaaaaaaaaaa"

Test(duplicates, an_overlapping_run_counts_once) {
    assert_text(ingest_pair(access_lines(3, 6), access_lines(1, 4)), "/1 /2 /3 /4 /5 /6");
    const value_t *later = stored_source("logs/b.log");
    cr_assert(value_integer(later, "events", 0) == 2 && value_integer(later, "duplicates", 0) == 2);
    cr_assert_eq(value_integer(later, "notes.0.line", 0), 3);
    assert_contains(value_text(later, "notes.0.reason"), "'logs/a.log'");
    assert_text(sql_rows("case.db", "SELECT count(*) FROM events"), "6");
}

Test(duplicates, a_long_extract_counts_once) {
    ingest_pair(access_lines(1, 9000), access_lines(2500, 8000));
    cr_assert_eq(value_integer(stored_source("logs/a.log"), "events", 0), 9000);
    cr_assert_eq(value_integer(stored_source("logs/b.log"), "events", -1), 0);
}

Test(duplicates, a_copy_of_a_file_counts_once) {
    text_t twice = repeat_text(access_lines(1, 1), 2);
    assert_text(ingest_pair(twice, compress_with("gzip", twice)), "/1 /1");
}

Test(duplicates, equal_lines_can_be_two_requests) {
    text_t a = join_texts(join_texts(access_lines(1, 1), access_lines(4, 5)), access_lines(6, 7));
    text_t b = join_texts(join_texts(access_lines(2, 5), access_lines(8, 9)), access_lines(9, 9));
    assert_text(ingest_pair(a, b), "/1 /2 /3 /4 /4 /5 /5 /6 /7 /8 /9 /9");
    assert_text(sql_rows("case.db", "SELECT count(DISTINCT id) FROM events"), "12");
    assert_text(sql_rows("case.db", "SELECT id FROM events ORDER BY time_us, source, line"),
                each_text(stored_events(), "id").data);
}

Test(duplicates, one_shared_line_at_the_edge_is_no_overlap) {
    assert_text(ingest_pair(access_lines(1, 2), access_lines(2, 3)), "/1 /2 /2 /3");
}

Test(duplicates, a_native_id_counts_once_however_it_was_saved) {
    ingest_pair(join_texts(trail_record("e1", "x", ""), trail_record("e2", "x", "")),
                join_texts(trail_record("e3", "x", "\n  "), trail_record("e1", "x", "\n  ")));
    assert_text(each_text(stored_events(), "native_id"), "e1 e2 e3");
}

Test(duplicates, records_that_share_an_id_but_differ_are_both_kept) {
    ingest_pair(trail_record("e1", "x", ""), trail_record("e1", "y", ""));
    assert_text(each_text(stored_events(), "native_id"), "e1 e1");
    assert_contains(value_text(stored_source("logs/a.log"), "notes.0.reason"),
                    "'logs/b.log' has the same id but differs");
}

Test(duplicates, an_audit_event_cut_by_an_export_yields_to_the_whole) {
    text_t call = TEXT("type=SYSCALL msg=audit(1783933800.000:7): arch=c000003e syscall=59 "
                       "success=yes exit=0 ppid=1 pid=2 exe=\"/usr/bin/id\"\n");
    ingest_pair(call, join_texts(call, TEXT("type=EXECVE msg=audit(1783933800.000:7): argc=2 "
                                            "a0=\"id\" a1=\"-u\"\n")));
    assert_text(each_text(stored_events(), "traces.command.0"), "id -u");
}

Test(duplicates, a_resumed_session_repeats_no_call) {
    const value_t *calls = calls_in(claude_call("fork", "2026-07-13T10:00:00Z", LONG_ID, "uid=0"),
                                    claude_call("first", "2026-07-13T09:00:00Z", LONG_ID, "uid=0"));
    assert_text(each_text(calls, "scope"), "first");
}

Test(duplicates, a_call_with_its_result_outlives_one_without) {
    const value_t *calls = calls_in(claude_call("s", "2026-07-13T09:00:00Z", LONG_ID, NULL),
                                    claude_call("s", "2026-07-13T09:00:00Z", LONG_ID, "uid=0"));
    assert_text(each_text(calls, "output"), "uid=0");
}

Test(duplicates, a_copy_with_another_result_is_not_hidden) {
    const value_t *calls = calls_in(claude_call("s", "2026-07-13T09:00:00Z", LONG_ID, "uid=0"),
                                    claude_call("s", "2026-07-13T09:00:00Z", LONG_ID, "uid=7"));
    assert_text(each_text(calls, "output"), "uid=0 uid=7");
}

Test(duplicates, short_call_ids_belong_to_their_sessions) {
    const value_t *calls = calls_in(claude_call("one", "2026-07-13T09:00:00Z", "call_1", "uid=0"),
                                    claude_call("two", "2026-07-13T09:00:00Z", "call_1", "uid=0"));
    assert_text(each_text(calls, "scope"), "one two");
}
