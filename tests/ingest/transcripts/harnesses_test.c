/* The harnesses that rulesets/transcripts/ declares, and aider. */
#include "tests/support/transcripts.h"

static collection_t read_whole(const char *path) {
    collection_t run = read_sample(path);
    cr_assert_eq(count_noted(&run, NOTE_NOT_UNDERSTOOD, "") + count_noted(&run, NOTE_GAP, "") +
                     count_noted(&run, NOTE_DAMAGED, ""),
                 0);
    return run;
}

Test(harnesses, copilot_tells_each_call_once_and_believes_the_last_line) {
    collection_t run = read_whole("copilot-cli/events.jsonl");
    cr_assert_eq(count_of_kind(&run, KIND_TOOL_CALL), 4);
    const event_t *make = check_call(&run, 0, "make", OUTCOME_FAILED, "<exited with exit code 0>");
    assert_trace(make, TRACE_EXIT_CODE, "2");
    assert_trace(make, TRACE_MODEL, "model-a");
    assert_time(make->end_us, "2026-07-13T09:10:06Z");
    assert_text(settings_of(&run), "allowAllPermissions=true");

    const event_t *serve = event_with_id(&run, "c3");
    assert_text(serve->scope, "cp1/c2");
    assert_trace(serve, TRACE_DIRECTORY, "/work");
    assert_trace(serve, TRACE_BACKGROUND, "true");
    cr_assert_eq(serve->outcome, OUTCOME_UNKNOWN);
    assert_text(event_with_id(&run, "c2")->output, "It is served.");
    assert_trace(event_with_id(&run, "c4"), TRACE_SERVICE, "tracker");
    assert_trace(event_with_id(&run, "c4"), TRACE_ERROR, "declined");
}

Test(harnesses, opencode_cites_each_part_of_an_export) {
    collection_t run = read_whole("opencode/export.json");
    const event_t *make = check_call(&run, 0, "make", OUTCOME_FAILED, "no rule");
    assert_time(make->start_us, "2026-07-13T09:10:03Z");
    assert_time(make->end_us, "2026-07-13T09:10:04Z");
    assert_trace(make, TRACE_PARENT_SESSION, "ses_1");
    cr_assert_eq(make->spans.items[0].line, 49);
    assert_trace(check_call(&run, 1, "all:", OUTCOME_SUCCEEDED, "Wrote file."), TRACE_FILE,
                 "/work/Makefile");
    assert_trace(event_with_id(&run, "c3"), TRACE_ERROR, "declined");
    assert_text(messages_of(&run), "user says: Fix the build.\nsystem says: Keep going.\n"
                                   "agent thinks: Build first.\nagent says: Done.\n");
}

Test(harnesses, cursor_has_calls_without_results) {
    collection_t run = read_whole("cursor/session.jsonl");
    assert_trace(check_call(&run, 0, "make", OUTCOME_UNKNOWN, ""), TRACE_DIRECTORY, "/work");
    assert_trace(event_of_kind(&run, KIND_TOOL_CALL, 1), TRACE_EFFECT, "delete");
    assert_trace(event_of_kind(&run, KIND_TOOL_CALL, 2), TRACE_RESOURCE, "B-7");
}

Test(harnesses, cursors_stream_names_a_tool_by_a_key) {
    collection_t run = read_whole("cursor-stream/output.jsonl");
    cr_assert_eq(count_of_kind(&run, KIND_TOOL_CALL), 2);
    assert_time(check_call(&run, 0, "make", OUTCOME_SUCCEEDED, "built")->end_us,
                "2026-07-13T09:10:02Z");
    assert_trace(event_with_id(&run, "c2"), TRACE_FILE, "/work/a.o");
    cr_assert_eq(event_with_id(&run, "c2")->outcome, OUTCOME_REFUSED);
}

Test(harnesses, pi_takes_an_exit_code_only_from_an_error) {
    collection_t run = read_whole("pi/session.jsonl");
    assert_trace(check_call(&run, 0, "make", OUTCOME_FAILED, "no rule"), TRACE_EXIT_CODE, "2");
    check_call(&run, 1, "cat log", OUTCOME_SUCCEEDED, "Command exited with code 1");
    cr_assert_eq(count_of_kind(&run, KIND_TOOL_CALL), 2, "the user's command is no call");
}

Test(harnesses, hermes_answers_in_json) {
    collection_t run = read_whole("hermes/export.jsonl");
    const event_t *make = check_call(&run, 0, "make", OUTCOME_FAILED, "no rule");
    assert_text(make->scope, "h1");
    assert_time(make->start_us, "2026-07-13T09:10:02.500Z");
    cr_assert_eq(event_with_id(&run, "c2")->outcome, OUTCOME_FAILED);
    cr_assert_eq(event_with_id(&run, "c3")->outcome, OUTCOME_REFUSED);
    assert_trace(event_with_id(&run, "c3"), TRACE_EXIT_CODE, "");
}

Test(harnesses, aider_has_the_edits_and_commands_that_it_says_it_carried_out) {
    collection_t run = read_whole("aider/chat.history.md");
    cr_assert_eq(count_of_kind(&run, KIND_TOOL_CALL), 3);
    assert_trace(check_call(&run, 0, "CC = gcc", OUTCOME_SUCCEEDED, ""), TRACE_FILE, "Makefile");
    assert_trace(check_call(&run, 1, "make test", OUTCOME_UNKNOWN, ""), TRACE_MODEL, "model-a");
    assert_trace(check_call(&run, 2, "rm -r build", OUTCOME_REFUSED, ""), TRACE_ERROR, "declined");
    assert_contains(messages_of(&run),
                    "user says: Fix the build.\nThen test it.\nagent says: Here is the change.\n");
}

Test(harnesses, only_aiders_own_lines_end_in_two_spaces) {
    collection_t run = read_text(NULL, "# aider chat started at 2026-07-13 09:10:00\n"
                                       "> aider --yes-always  \n"
                                       "#### The plan\n"
                                       "> Applied edit to nothing\n"
                                       "> make\n"
                                       "git push  \n"
                                       "> Run shell commands? (Y)es/(N)o [Yes]: n  \n");
    cr_assert_eq(count_of_kind(&run, KIND_TOOL_CALL), 1);
    assert_trace(check_call(&run, 0, "make\ngit push", OUTCOME_REFUSED, ""), TRACE_ERROR, "");
    assert_contains(messages_of(&run), "agent says: #### The plan\n");
}
