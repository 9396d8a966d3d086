/* OpenHands events. */
#include "tests/support/transcripts.h"

Test(openhands, pairs_version_0_by_cause_although_call_ids_repeat) {
    collection_t run = read_sample("openhands/v0");
    const event_t *call = check_call(&run, 0, "npm start", OUTCOME_UNKNOWN, "listening");
    assert_text(call->action, "execute_bash");
    assert_trace(call, TRACE_BACKGROUND, "true");
    assert_trace(call, TRACE_MODEL, "model-f");
    call = event_with_id(&run, "toolu_01#2");
    assert_trace(call, TRACE_FILE, "/app/.env");
    assert_trace(call, TRACE_EFFECT, "read");
    cr_assert_eq(call->outcome, OUTCOME_REFUSED);
    cr_assert_gt(count_noted(&run, NOTE_ASSUMPTION, "no zone"), 0);
}

Test(openhands, pairs_version_1_across_files) {
    collection_t run = read_sample("openhands/v1");
    const event_t *call = check_call(&run, 0, "false", OUTCOME_FAILED, "");
    cr_assert(call->spans.items[0].source == 1 && call->spans.items[1].source == 2);
    assert_trace(call, TRACE_DIRECTORY, "/app");
    assert_text(messages_of(&run), "system says: You are an agent.\n");
}

Test(openhands, keeps_a_result_whose_call_is_missing) {
    collection_t run = read_sample("openhands/v1/event-00002-e2.json");
    assert_text(event_of_kind(&run, KIND_OTHER, 0)->target, "toolu_v1");
    cr_assert_eq(count_noted(&run, NOTE_GAP, "no call"), 1);
}
