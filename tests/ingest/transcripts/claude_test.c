/* Claude Code sessions and streams. */
#include "tests/support/transcripts.h"

Test(claude, pairs_calls_with_results_that_come_out_of_order) {
    collection_t run = read_sample("claude-code/session.jsonl");
    const event_t *call = check_call(&run, 0, "curl https://pkg.example/a", OUTCOME_FAILED,
                                     "curl: (7) Failed to connect");
    assert_text(call->native_id, "toolu_curl");
    assert_text(call->scope, "s1");
    assert_time(call->start_us, "2026-07-13T09:10:01.250Z");
    assert_time(call->end_us, "2026-07-13T09:10:02.500Z");
    cr_assert(call->spans.count == 2 && call->spans.items[0].line == 4 &&
              call->spans.items[1].line == 7);
    assert_trace(call, TRACE_SCRIPT, "curl https://pkg.example/a");
    assert_trace(call, TRACE_EXIT_CODE, "7");
    assert_trace(call, TRACE_MODEL, "model-a");
    assert_trace(call, TRACE_DIRECTORY, "/work");
    assert_field(call, "dangerouslyDisableSandbox", "true");

    call = check_call(&run, 1, "no network", OUTCOME_SUCCEEDED, "File created");
    assert_trace(call, TRACE_FILE, "/work/notes/a.txt");
    assert_trace(call, TRACE_EFFECT, "create");
}

Test(claude, tells_outcomes_apart) {
    collection_t run = read_sample("claude-code/session.jsonl");
    assert_trace(check_call(&run, 2, "echo Exit code 9", OUTCOME_SUCCEEDED, "Exit code 9"),
                 TRACE_EXIT_CODE, "0");
    cr_assert_eq(event_with_id(&run, "toolu_denied")->outcome, OUTCOME_REFUSED);
    const event_t *server = event_with_id(&run, "toolu_serve");
    cr_assert_eq(server->outcome, OUTCOME_UNKNOWN);
    assert_trace(server, TRACE_BACKGROUND, "true");
    assert_trace(server, TRACE_EXIT_CODE, "");
}

Test(claude, reads_words_settings_and_the_session) {
    collection_t run = read_sample("claude-code/session.jsonl");
    assert_text(messages_of(&run), "system says: <system-reminder>Be brief.</system-reminder>\n"
                                   "user says: Fix the build.\n"
                                   "agent thinks: A package is missing.\n");
    assert_text(settings_of(&run), "permissionMode=default|permissionMode=bypassPermissions");
    const event_t *session = event_of_kind(&run, KIND_CONTROL, 1);
    assert_text(session->action, "session");
    assert_trace(session, TRACE_HARNESS, "claude-code 2.1.0");
    assert_trace(session, TRACE_MODEL, "model-a");
}

Test(claude, counts_a_resumed_call_once) {
    collection_t run = read_sample("claude-code/session.jsonl");
    cr_assert_eq(count_of_kind(&run, KIND_TOOL_CALL), 6);
    cr_assert_eq(count_of_kind(&run, KIND_OTHER), 0);
    cr_assert_eq(count_noted(&run, NOTE_SKIPPED, "repeats"), 2);
}

Test(claude, gives_a_subagent_its_own_scope) {
    collection_t run = read_sample("claude-code/session.jsonl");
    const event_t *call = event_with_id(&run, "toolu_fetch");
    assert_text(call->scope, "s1/a7");
    assert_trace(call, TRACE_PARENT_SESSION, "s1");
    assert_trace(call, TRACE_HOST, "docs.example");
    cr_assert(call->outcome == OUTCOME_UNKNOWN && call->end_us == TIME_NONE);
}

#define SIDECHAIN(uuid, parent)                                                                    \
    "{\"type\":\"user\",\"sessionId\":\"s\",\"isSidechain\":true,\"uuid\":\"" uuid                 \
    "\",\"parentUuid\":" parent ",\"message\":{\"content\":\"text\"}}\n"

Test(claude, separates_the_sidechains_of_version_1) {
    collection_t run =
        read_text(NULL, SIDECHAIN("a", "null") SIDECHAIN("b", "null") SIDECHAIN("c", "\"a\""));
    assert_text(event_with_id(&run, "b")->scope, "s/b");
    assert_text(event_with_id(&run, "c")->scope, "s/a");
}

Test(claude, reads_a_stream) {
    collection_t run = read_sample("claude-stream/output.jsonl");
    const event_t *call = check_call(&run, 1, "ls | wc -l", OUTCOME_SUCCEEDED, "3");
    assert_text(call->scope, "s2/toolu_agent");
    assert_trace(call, TRACE_DIRECTORY, "/work");
    cr_assert_eq(call->start_us, TIME_NONE);
    assert_time(call->end_us, "2026-07-13T09:10:02Z");
    assert_text(event_with_id(&run, "toolu_agent")->output, "Three.");
    assert_text(settings_of(&run), "permissionMode=acceptEdits");
}

Test(claude, subagents_whose_names_differ_after_a_nul_stay_apart) {
    collection_t run =
        read_text("claude-code", "{\"type\":\"user\",\"sessionId\":\"s\",\"agentId\":"
                                 "\"a\\u00001\",\"message\":{\"content\":\"Go\"}}\n"
                                 "{\"type\":\"user\",\"sessionId\":\"s\",\"agentId\":"
                                 "\"a\\u0000b\",\"message\":{\"content\":\"Go\"}}\n");
    cr_assert(text_equal(event_of_kind(&run, KIND_MESSAGE, 1)->scope, TEXT("s/a\0b")));
}
