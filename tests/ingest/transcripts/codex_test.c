/* Codex rollouts, and the output of codex exec. */
#include "tests/support/transcripts.h"

Test(codex, believes_only_the_header_of_a_result) {
    collection_t run = read_sample("codex/rollout.jsonl");
    const event_t *call =
        check_call(&run, 0, "make", OUTCOME_FAILED, "Process exited with code 0\n");
    assert_trace(call, TRACE_EXIT_CODE, "2");
    assert_trace(call, TRACE_DIRECTORY, "/work/lib");
    assert_trace(call, TRACE_MODEL, "model-b");
    assert_time(call->start_us, "2026-07-13T09:10:01Z");
    assert_time(call->end_us, "2026-07-13T09:10:02Z");
}

Test(codex, keeps_the_first_session_and_each_change_of_setting) {
    collection_t run = read_sample("codex/rollout.jsonl");
    assert_text(event_with_id(&run, "call_make")->scope, "c1");
    assert_trace(event_at(&run, 0), TRACE_PARENT_SESSION, "c0");
    assert_text(messages_of(&run), "system says: You are an agent.\nuser says: Fix the build.\n");
    assert_text(settings_of(&run), "approval_policy=on-request|sandbox_policy=workspace-write|"
                                   "network_access=false|approval_policy=never");
}

Test(codex, finds_the_script_of_each_shell_tool) {
    collection_t run = read_sample("codex/rollout.jsonl");
    assert_trace(check_call(&run, 1, "cat \"a b\"", OUTCOME_SUCCEEDED, "text\n"), TRACE_SCRIPT,
                 "cat \"a b\"");
    assert_trace(check_call(&run, 2, "sh", OUTCOME_UNKNOWN, ""), TRACE_BACKGROUND, "true");
    assert_field(check_call(&run, 3, "id\n", OUTCOME_UNKNOWN, ""), "typed", "true");
    const event_t *script = event_with_id(&run, "call_script");
    assert_trace(script, TRACE_SCRIPT, "echo 'a'!|date");
    assert_trace(script, TRACE_DIRECTORY, "/srv|/work");
}

Test(codex, tells_which_calls_did_not_run) {
    collection_t run = read_sample("codex/rollout.jsonl");
    const event_t *refused = event_with_id(&run, "call_escalate");
    cr_assert_eq(refused->outcome, OUTCOME_REFUSED);
    assert_field(refused, "sandbox_permissions", "require_escalated");
    const event_t *broken = event_with_id(&run, "call_broken");
    assert_trace(broken, TRACE_SCRIPT, "");
    assert_trace(broken, TRACE_ERROR, "not-run");
}

Test(codex, reads_patches_and_searches) {
    collection_t run = read_sample("codex/rollout.jsonl");
    const event_t *patch = event_with_id(&run, "call_patch");
    assert_trace(patch, TRACE_FILE, "/work/a.py|/tmp/b.py");
    assert_trace(patch, TRACE_EFFECT, "modify");
    const event_t *search = event_of_kind(&run, KIND_TOOL_CALL, 8);
    assert_text(search->target, "https://docs.example/a");
    assert_field(search, "runs_at", "provider");
}

Test(codex, reads_a_legacy_rollout) {
    collection_t run = read_sample("codex/legacy.jsonl");
    const event_t *call = check_call(&run, 0, "ls 'my files'", OUTCOME_UNKNOWN, "");
    assert_text(call->scope, "c2");
    assert_trace(call, TRACE_DIRECTORY, "/old");
    cr_assert_eq(call->start_us, TIME_NONE);
    assert_text(settings_of(&run), "sandbox_policy=read-only");
}

Test(codex, separates_rollouts_that_were_joined) {
    buffer_t joined = {0};
    buffer_add(&joined, test_read(project_path("tests/formats/codex/rollout.jsonl")));
    buffer_add_string(&joined, "{\"type\":\"session_meta\",\"payload\":{\"id\":\"c9\"}}\n"
                               "{\"type\":\"response_item\",\"payload\":{\"type\":\"function_"
                               "call\",\"call_id\":\"next\"}}\n");
    collection_t runs = read_bytes(NULL, buffer_finish(&joined, test_arena()));
    assert_text(event_with_id(&runs, "next")->scope, "c9");
}

Test(codex, reads_exec_output) {
    collection_t run = read_sample("codex-exec/output.jsonl");
    cr_assert_eq(count_of_kind(&run, KIND_TOOL_CALL), 3);
    const event_t *call = check_call(&run, 0, "echo \"a\"; exit 3", OUTCOME_FAILED, "a\n");
    assert_text(call->scope, "t1");
    assert_trace(call, TRACE_EXIT_CODE, "3");
    assert_trace(event_with_id(&run, "item_2"), TRACE_FILE, "/work/a.c");
    assert_text(check_call(&run, 2, "reboot", OUTCOME_REFUSED, "")->native_id, "item_1#2");
}
