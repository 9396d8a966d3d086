/* ATIF trajectories. */
#include "tests/support/transcripts.h"

Test(atif, gives_one_capture_to_the_last_call_and_skips_copied_steps) {
    collection_t run = read_sample("atif/trajectory.json");
    check_call(&run, 0, "cd /app\n", OUTCOME_UNKNOWN, "");
    const event_t *call = check_call(&run, 1, "ls\n", OUTCOME_UNKNOWN, "main.py");
    assert_time(call->start_us, "2026-07-13T09:10:01Z");
    cr_assert_eq(call->end_us, TIME_NONE);
    assert_trace(event_at(&run, 0), TRACE_HARNESS, "terminus 2.0");
    assert_text(messages_of(&run), "agent thinks: List first.\nagent says: Looking.\n");
}

Test(atif, follows_subagents) {
    collection_t run = read_sample("atif/trajectory.json");
    const event_t *call = event_with_id(&run, "inner");
    assert_text(call->scope, "a1/helper");
    assert_trace(call, TRACE_PARENT_SESSION, "a1");
    assert_trace(call, TRACE_FILE, "/etc/hosts");
}

Test(atif, reads_the_draft_of_version_2) {
    collection_t run = read_sample("atif/draft.jsonl");
    assert_text(check_call(&run, 0, "id", OUTCOME_UNKNOWN, "")->scope, "a2");
}
