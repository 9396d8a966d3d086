/* OpenTelemetry GenAI traces. */
#include "tests/support/transcripts.h"

Test(otel_genai, completes_a_call_from_the_other_spans_of_its_trace) {
    collection_t run = read_sample("otel-genai/traces.jsonl");
    cr_assert_eq(count_of_kind(&run, KIND_TOOL_CALL), 2);
    const event_t *call = check_call(&run, 0, "ls", OUTCOME_UNKNOWN, "main.py");
    assert_text(call->scope, "o1");
    assert_trace(call, TRACE_MODEL, "model-e");
    assert_time(call->start_us, "2026-07-13T09:10:01.000001Z");
    assert_time(call->end_us, "2026-07-13T09:10:02.500Z");
    assert_text(messages_of(&run), "user says: List the files.\n");
}

Test(otel_genai, reads_structured_arguments_and_errors) {
    collection_t run = read_sample("otel-genai/traces.jsonl");
    const event_t *call = event_with_id(&run, "03");
    assert_text(call->action, "web_fetch");
    assert_trace(call, TRACE_URL, "https://docs.example/a");
    assert_trace(call, TRACE_ERROR, "Timeout");
    cr_assert_eq(call->outcome, OUTCOME_FAILED);
}
