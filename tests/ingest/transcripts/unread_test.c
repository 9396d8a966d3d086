/* No call is lost in silence, and those that once were are read. */
#include "tests/support/transcripts.h"

#define CHAT_CALL                                                                                  \
    "{\"role\":\"assistant\",\"tool_calls\":[{\"id\":\"c1\",\"function\":{\"name\":\"bash\","      \
    "\"arguments\":\"{\\\"command\\\":\\\"ls\\\"}\"}}]}\n"

static uint64_t missed_in(const char *record) {
    collection_t run =
        read_text("openai-chat", arena_format(test_arena(), "%s\n" CHAT_CALL, record).data);
    return count_noted(&run, NOTE_NOT_UNDERSTOOD, "");
}

Test(unread, a_call_that_made_no_event_is_noted) {
    cr_assert_eq(missed_in("{\"step\":{\"tool\":\"bash\",\"args\":{\"command\":\"id\"}}}"), 1);
    cr_assert_eq(missed_in("{\"type\":\"ShellExec\",\"command\":[\"id\"]}"), 1);
    cr_assert_eq(missed_in("{\"role\":\"assistant\",\"content\":\"Looking.\",\"actions\":"
                           "[{\"id\":\"c9\",\"name\":\"bash\",\"input\":{}}]}"),
                 1, "the rest of its record was read");
}

Test(unread, a_copy_or_a_definition_is_not) {
    cr_assert_eq(missed_in("{\"copy\":{\"id\":\"c1\",\"name\":\"bash\",\"input\":{}}}"), 0);
    cr_assert_eq(missed_in("{\"name\":\"bash\",\"parameters\":{\"properties\":{}}}"), 0);
    cr_assert_eq(missed_in("{\"type\":\"hook\",\"command\":\"notify\"}"), 0);
}

Test(unread, a_transcript_without_calls_is_warned_of) {
    const char *log = test_write("chat.json", TEXT("{\"role\":\"user\",\"content\":\"Hello.\"}"));
    run_t run = SANDTRAIL("ingest", test_path("case.db"), log);
    assert_contains(run.err, "chat.json: not-understood: no tool call was found");
}

Test(unread, calls_in_a_string_are_read_or_damaged) {
    collection_t run =
        read_text("openai-chat",
                  "{\"role\":\"assistant\",\"tool_calls\":\"[{\\\"name\\\":\\\"think\\\"}]\"}\n"
                  "{\"role\":\"assistant\",\"tool_calls\":\"[{\\\"name\\\":\"}");
    cr_assert_eq(count_of_kind(&run, KIND_TOOL_CALL), 1);
    cr_assert_eq(count_noted(&run, NOTE_DAMAGED, "not JSON"), 1);
}

Test(unread, messages_may_be_under_any_key) {
    collection_t run = read_text(
        NULL, "{\"score\":1,\"dialogue\":[{\"role\":\"user\",\"content\":\"Go.\"}," CHAT_CALL "]}");
    check_call(&run, 0, "ls", OUTCOME_UNKNOWN, "");
}

#define CLAUDE_LINE(type, block, more)                                                             \
    "{\"type\":\"" type "\",\"parentUuid\":null,\"sessionId\":\"s\",\"agentId\":\"a1\"," more      \
    "\"timestamp\":\"2026-07-13T09:10:00Z\",\"message\":{\"content\":[" block "]}}"
#define USE                                                                                        \
    "{\"type\":\"tool_use\",\"id\":\"toolu_0123456789abcdefghij\",\"name\":\"Read\","              \
    "\"input\":{\"file_path\":\"/a\"}}"
#define RESULT                                                                                     \
    "{\"type\":\"tool_result\",\"tool_use_id\":\"toolu_0123456789abcdefghij\",\"content\":\"1 "    \
    "b\"}"
#define ECHO(line)                                                                                 \
    "{\"type\":\"progress\",\"parentUuid\":null,\"sessionId\":\"s\",\"data\":{\"agentId\":\"a1\"," \
    "\"message\":" line "}}\n"

Test(unread, a_subagents_call_counts_once_whether_or_not_its_own_file_is_there) {
    const char *store = test_path("case.db");
    test_write("in/parent.jsonl",
               TEXT(ECHO(CLAUDE_LINE("assistant", USE, "")) ECHO(CLAUDE_LINE("user", RESULT, ""))));
    output_of(SANDTRAIL("ingest", store, test_path("in")));
    const value_t *calls =
        test_json_lines(output_of(SANDTRAIL("events", store, "--json", "--kind", "tool_call")));
    assert_text(value_text(calls, "0.scope"), "s/a1");
    assert_text(value_text(calls, "0.output"), "1 b");

    test_write("in/subagent.jsonl",
               TEXT(CLAUDE_LINE("assistant", USE, "") "\n" CLAUDE_LINE(
                   "user", RESULT, "\"toolUseResult\":{\"file\":{\"content\":\"b\"}},")));
    assert_lacks(SANDTRAIL("ingest", store, test_path("in")).err, "conflict");
    calls = test_json_lines(output_of(SANDTRAIL("events", store, "--json", "--kind", "tool_call")));
    cr_assert_eq(value_count(calls), 1);
    assert_text(value_text(calls, "0.output"), "b");
}

Test(unread, inspects_input_may_be_several_ranges_of_its_pool) {
    collection_t run = read_text(
        "inspect",
        "{\"id\":1,\"epoch\":1,\"events\":["
        "{\"event\":\"model\",\"output\":{\"choices\":[{\"message\":" CHAT_CALL "}]}},"
        "{\"event\":\"model\",\"input\":[],\"input_refs\":[[0,3],[0,1]]}],"
        "\"events_data\":{\"messages\":[{\"role\":\"user\",\"content\":\"Go on.\"}," CHAT_CALL
        ",{\"role\":\"tool\",\"tool_call_id\":\"c1\",\"content\":\"a.py\"}]}}");
    check_call(&run, 0, "ls", OUTCOME_UNKNOWN, "a.py");
}

Test(unread, the_note_names_the_line_of_the_call_in_a_document) {
    collection_t run = read_text("openai-chat", "{\"messages\":[" CHAT_CALL "],\n\"later\":\n"
                                                "{\"id\":\"c9\",\"name\":\"bash\",\"input\":{}}}");
    cr_assert_eq(only_source(&run)->notes.items[0].line, 4);
}

Test(unread, no_sample_of_a_format_has_a_call_that_is_missed) {
    collection_t all = read_sample(".");
    cr_assert_gt(count_of_kind(&all, KIND_TOOL_CALL), 50);
    cr_assert_eq(count_noted(&all, NOTE_NOT_UNDERSTOOD, "shaped like"), 0);
}
