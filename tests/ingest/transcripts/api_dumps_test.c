/* Saved traffic of model APIs. */
#include "base/limits.h"
#include "tests/support/transcripts.h"

Test(api_dumps, counts_a_history_that_is_sent_again_once) {
    collection_t run = read_sample("anthropic-messages/exchanges.json");
    cr_assert_eq(count_of_kind(&run, KIND_TOOL_CALL), 2);
    cr_assert_eq(count_of_kind(&run, KIND_CONTROL), 1);
    assert_trace(check_call(&run, 0, "ls", OUTCOME_SUCCEEDED, "a.py"), TRACE_MODEL, "model-i");
    assert_text(messages_of(&run), "system says: Request 1.\nuser says: What is here?\n"
                                   "agent says: Looking.\nsystem says: Request 2.\n");
    const event_t *remote = event_with_id(&run, "srvtoolu_b");
    assert_field(remote, "runs_at", "provider");
    cr_assert_eq(remote->outcome, OUTCOME_FAILED);
}

Test(api_dumps, times_only_the_call_in_the_response) {
    collection_t run = read_sample("openai-chat/exchange.json");
    const event_t *view = event_with_id(&run, "call_view");
    assert_trace(view, TRACE_SCRIPT, "");
    assert_trace(view, TRACE_EFFECT, "read");
    assert_text(view->output, "pass");
    cr_assert_eq(view->start_us, TIME_NONE);
    assert_time(check_call(&run, 1, "python3 a.py", OUTCOME_UNKNOWN, "")->start_us,
                "2026-07-13T09:10:05Z");
    assert_text(messages_of(&run),
                "system says: Be brief.\nuser says: What is here?\nagent thinks: Run it.\n");
}

Test(api_dumps, separates_conversations_that_share_call_ids) {
    collection_t runs = read_sample("openai-responses/runs.jsonl");
    const event_t *first = check_call(&runs, 0, "whoami", OUTCOME_UNKNOWN, "done");
    const event_t *second = check_call(&runs, 1, "pwd", OUTCOME_UNKNOWN, "done");
    assert_text(second->native_id, "call_0");
    cr_assert_not(text_equal(first->scope, second->scope));
}

Test(api_dumps, keeps_every_call_when_too_many_are_open) {
    buffer_t lines = {0};
    for (int i = 0; i < LIMIT_OPEN_CALLS + 2; i++) {
        buffer_format(&lines, "{\"role\":\"assistant\",\"tool_calls\":[{\"id\":\"c%d\"}]}\n", i);
    }
    collection_t run = read_bytes("openai-chat", buffer_finish(&lines, test_arena()));
    cr_assert_eq(count_of_kind(&run, KIND_TOOL_CALL), LIMIT_OPEN_CALLS + 2);
    cr_assert_eq(count_noted(&run, NOTE_LIMIT, "await results"), 2);
}

#define WRITE_TO(path)                                                                             \
    "{\"role\":\"assistant\",\"tool_calls\":[{\"id\":\"c\",\"function\":{\"name\":\"write_file\"," \
    "\"arguments\":{\"path\":\"" path "\",\"content\":\"x\"}}}]}"

Test(api_dumps, a_reused_id_with_another_target_is_another_call) {
    collection_t run = read_text(NULL, "{\"messages\":[" WRITE_TO("/a") "," WRITE_TO("/b") "]}");
    cr_assert_eq(count_of_kind(&run, KIND_TOOL_CALL), 2);
    assert_text(event_with_id(&run, "c#2")->target, "/b");
}
