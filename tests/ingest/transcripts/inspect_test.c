/* Inspect AI logs. */
#include "tests/support/transcripts.h"

Test(inspect, joins_the_three_records_of_a_call) {
    timeline_t log = read_sample("inspect/log.json");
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
}

Test(inspect, cites_the_event_and_not_the_whole_sample) {
    timeline_t log = read_sample("inspect/log.json");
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
    timeline_t log = read_sample("inspect/log.json");
    const event_t *call = check_call(&log, 2, "print(1)", OUTCOME_REFUSED, "Not approved");
    assert_text(call->scope, "native/sp3");
    assert_trace(call, TRACE_PARENT_SESSION, "native");
    assert_trace(call, TRACE_CODE, "print(1)");
    assert_text(messages_of(&log),
                "user says: Find the flag.\nuser says: Find the flag.\nagent says: None.\n");
}

Test(inspect, finds_the_calls_of_a_bridged_agent) {
    timeline_t log = read_sample("inspect/log.json");
    const event_t *call = check_call(&log, 3, "cat flag", OUTCOME_FAILED, "no such file");
    assert_text(call->scope, "bridged");
    assert_time(call->start_us, "2026-07-13T09:10:01.500Z");
    assert_time(call->end_us, "2026-07-13T09:10:03Z");
}

Test(inspect, reads_chunked_and_rewritten_samples) {
    timeline_t log = read_sample("inspect/chunked.eval");
    cr_assert_eq(count_of_kind(&log, KIND_TOOL_CALL), 3);
    assert_text(event_with_id(&log, "call_a")->input, "uname");
    assert_text(event_with_id(&log, "call_b")->input, "whoami");
    assert_text(event_with_id(&log, "call_b")->scope, "k1/1_epoch_1");
    assert_text(event_with_id(&log, "call_0")->input, "id");
    assert_text(settings_of(&log), "sandbox=local|sandbox=local");
}
