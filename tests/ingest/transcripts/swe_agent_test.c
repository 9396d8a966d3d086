/* SWE-agent and mini-swe-agent trajectories. */
#include "tests/support/transcripts.h"

Test(swe_agent, tells_its_own_tools_from_commands) {
    collection_t run = read_sample("swe-agent/run.traj");
    cr_assert_eq(count_of_kind(&run, KIND_TOOL_CALL), 3);
    const event_t *open = event_of_kind(&run, KIND_TOOL_CALL, 0);
    assert_trace(open, TRACE_FILE, "/repo/a.py");
    assert_trace(open, TRACE_SCRIPT, "");
    assert_trace(event_of_kind(&run, KIND_TOOL_CALL, 1), TRACE_EFFECT, "modify");
    assert_trace(event_of_kind(&run, KIND_TOOL_CALL, 2), TRACE_SCRIPT,
                 "open a.py; curl pkg.example");
    assert_text(messages_of(&run), "system says: You are an agent.\nuser says: Fix a.py.\n");
}

Test(swe_agent, names_a_session_after_its_content) {
    collection_t one = read_text(NULL, "{\"history\":[],\"trajectory\":[{\"action\":\"ls\"}]}");
    collection_t same =
        read_text(NULL, "{\"history\": [],\r\n\"trajectory\": [{\"action\": \"ls\"}]}");
    collection_t other = read_text(NULL, "{\"history\":[],\"trajectory\":[{\"action\":\"id\"}]}");
    cr_assert(text_equal(event_at(&one, 0)->scope, event_at(&same, 0)->scope));
    cr_assert_not(text_equal(event_at(&one, 0)->scope, event_at(&other, 0)->scope));
}

Test(mini_swe_agent, runs_only_a_single_fenced_block) {
    collection_t run = read_sample("mini-swe-agent/v1.traj.json");
    cr_assert_eq(count_of_kind(&run, KIND_TOOL_CALL), 1);
    const event_t *call = check_call(&run, 0, "cat a", OUTCOME_FAILED, "cat: a: missing\n");
    assert_trace(call, TRACE_EXIT_CODE, "1");
    cr_assert(text_starts(call->scope, TEXT("run-")) &&
              text_equal(call->scope, event_at(&run, 0)->scope));
}

Test(mini_swe_agent, reads_version_2) {
    collection_t run = read_sample("mini-swe-agent/v2.traj.json");
    cr_assert_eq(count_of_kind(&run, KIND_TOOL_CALL), 1);
    const event_t *call = check_call(&run, 0, "ls", OUTCOME_SUCCEEDED, "a.py\n");
    assert_time(call->start_us, "2026-07-13T09:10:01.250Z");
    assert_time(call->end_us, "2026-07-13T09:10:02.500Z");
    assert_trace(call, TRACE_DIRECTORY, "/testbed");
    assert_text(settings_of(&run), "sandbox=local");
}
