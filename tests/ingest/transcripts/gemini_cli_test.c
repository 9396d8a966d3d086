/* Gemini CLI sessions. */
#include "tests/support/transcripts.h"

Test(gemini_cli, merges_the_copies_of_a_message) {
    collection_t run = read_sample("gemini-cli/session.jsonl");
    cr_assert_eq(count_of_kind(&run, KIND_TOOL_CALL), 3);
    assert_text(messages_of(&run),
                "user says: Run the tests.\nagent thinks: Try the tests.\nagent says: Running.\n");
    const event_t *call = check_call(&run, 0, "make test", OUTCOME_FAILED, "Exit Code: 0");
    assert_trace(call, TRACE_EXIT_CODE, "2");
    assert_time(call->start_us, "2026-07-13T09:10:01Z");
    assert_time(call->end_us, "2026-07-13T09:10:03Z");
}

Test(gemini_cli, reads_an_unstated_zero_and_a_refusal) {
    collection_t run = read_sample("gemini-cli/session.jsonl");
    assert_trace(check_call(&run, 1, "echo a", OUTCOME_SUCCEEDED, "a"), TRACE_EXIT_CODE, "0");
    cr_assert_eq(event_with_id(&run, "wipe")->outcome, OUTCOME_REFUSED);
}
