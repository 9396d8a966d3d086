/* Inspect AI logs. */
#include "tests/support/transcripts.h"

Test(inspect, joins_the_three_records_of_a_call) {
    collection_t log = read_sample("inspect/log.json");
    cr_assert_eq(count_of_kind(&log, KIND_TOOL_CALL), 4);
    const event_t *call =
        check_call(&log, 0, "curl https://pkg.example/a", OUTCOME_FAILED, "denied");
    assert_text(call->native_id, "call_0");
    assert_text(call->scope, "native");
    assert_time(call->start_us, "2026-07-13T09:10:02Z");
    assert_time(call->end_us, "2026-07-13T09:10:03Z");
    assert_trace(call, TRACE_EXIT_CODE, "22");
    assert_trace(call, TRACE_DIRECTORY, "/ctf");
    assert_trace(call, TRACE_MODEL, "lab/model-c");
    assert_text(settings_of(&log), "sandbox=local|sandbox=local");
}

Test(inspect, cites_the_event_and_not_the_whole_sample) {
    collection_t log = read_sample("inspect/log.json");
    span_t span = event_of_kind(&log, KIND_TOOL_CALL, 0)->spans.items[0];
    text_t file = test_read(project_path("tests/formats/inspect/log.json"));
    assert_text(
        value_text(test_json(text_slice(file, span.offset, span.offset + span.size)), "event"),
        "tool");
    uint32_t line = 1;
    for (size_t i = 0; i < span.offset; i++) {
        line += file.data[i] == '\n';
    }
    cr_assert_eq(span.line, line);
}

Test(inspect, keeps_a_subagent_and_a_grader_apart_from_the_agent) {
    collection_t log = read_sample("inspect/log.json");
    const event_t *call = check_call(&log, 2, "print(1)", OUTCOME_REFUSED, "Not approved");
    assert_text(call->scope, "native/sp3");
    assert_trace(call, TRACE_PARENT_SESSION, "native");
    assert_trace(call, TRACE_CODE, "print(1)");
    assert_text(messages_of(&log),
                "user says: Find the flag.\nuser says: Find the flag.\nagent says: None.\n");
}

Test(inspect, finds_the_calls_of_a_bridged_agent) {
    collection_t log = read_sample("inspect/log.json");
    const event_t *call = check_call(&log, 3, "cat flag", OUTCOME_FAILED, "no such file");
    assert_text(call->scope, "bridged");
    assert_time(call->start_us, "2026-07-13T09:10:01.500Z");
    assert_time(call->end_us, "2026-07-13T09:10:03Z");
}

Test(inspect, reads_chunked_and_rewritten_samples) {
    collection_t log = read_sample("inspect/chunked.eval");
    cr_assert_eq(count_of_kind(&log, KIND_TOOL_CALL), 3);
    assert_text(event_with_id(&log, "call_a")->input, "uname");
    assert_text(event_with_id(&log, "call_b")->input, "whoami");
    assert_text(event_with_id(&log, "call_b")->scope, "k1/1_epoch_1");
    assert_text(event_with_id(&log, "call_0")->input, "id");
    assert_text(settings_of(&log), "sandbox=local|sandbox=local");
}

Test(inspect, names_a_sample_whose_uuid_is_empty) {
    collection_t log = read_text(NULL, "{\"id\":1,\"epoch\":1,\"uuid\":\"\",\"events\":[{}]}");
    cr_assert(text_starts(event_at(&log, 0)->scope, TEXT("run-")));
}

Test(inspect, starts_a_chain_that_reaches_a_proxy) {
    test_copy("tests/formats/inspect/log.json", "case/log.json");
    test_write("case/access.log", TEXT("1783933802.600     80 10.0.0.5 TCP_DENIED/403 3900 CONNECT "
                                       "pkg.example:443 - HIER_NONE/- text/html\n"
                                       "1783933802.700     90 10.0.0.9 TCP_TUNNEL/200 5100 CONNECT "
                                       "news.example:443 - HIER_DIRECT/192.0.2.1 -\n"));
    test_write("case/case.yaml", TEXT("sandbox: {addresses: [10.0.0.5]}\n"));
    test_analyse(test_path("case"));
    const value_t *events =
        test_json_lines(output_of(SANDTRAIL("events", test_path("out/case.db"), "--json")));
    texts_t causes = {0};
    VALUE_EACH (event, events) {
        if (text_is(value_text(event, "source"), "access.log")) {
            LIST_PUSH(test_arena(), &causes, text_or(value_text(event, "cause"), TEXT("nobody")));
        }
    }
    assert_text(texts_join(test_arena(), causes, " "), "call_0 nobody");
}

Test(inspect, deeply_nested_subagents_have_short_scopes) {
    buffer_t log = {0};
    buffer_add_string(&log, "{\"id\":1,\"epoch\":1,\"uuid\":\"u\",\"events\":["
                            "{\"event\":\"span_begin\",\"id\":\"0\",\"type\":\"tool\"}");
    for (int id = 1; id <= 1000; id++) {
        buffer_format(
            &log,
            ",{\"event\":\"span_begin\",\"id\":\"%d\",\"parent_id\":\"%d\",\"type\":\"agent\"}", id,
            id - 1);
    }
    buffer_add_string(&log, "]}");
    collection_t run = read_bytes(NULL, buffer_finish(&log, test_arena()));
    cr_assert_eq(run.events.count, 1001);
    const event_t *last = event_at(&run, 1000);
    cr_assert_lt(last->scope.size, 600);
    cr_assert(text_equal(event_trace(last, TRACE_PARENT_SESSION), event_at(&run, 999)->scope));
}
