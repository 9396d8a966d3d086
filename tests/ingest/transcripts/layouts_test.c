/* Layouts that users declare, and the drafts of them that `init` writes. */
#include "tests/support/transcripts.h"

static const value_t *calls_read_with(const char *layout, const char *log) {
    const char *store = test_path("case.db");
    output_of(SANDTRAIL("ingest", store, log, "--rules", layout));
    return test_json_lines(output_of(SANDTRAIL("events", store, "--json", "--kind", "tool_call")));
}

static const value_t *calls_read_by_draft(const char *log) {
    const char *path = test_write("run.jsonl", text_from(log));
    return calls_read_with(test_write("layout.yaml", output_of(SANDTRAIL("init", path))), path);
}

Test(layouts, one_file_gives_the_records_and_the_tools) {
    const char *layout = test_write(
        "layout.yaml", TEXT("transcript: runner\n"
                            "records:\n"
                            "  - {session: run, each: steps, records: [\n"
                            "      {time: at, call: {name: do, arguments: with},\n"
                            "       result: {output: got, declined: {veto: true}}}]}\n"
                            "tools: [{names: zap, kind: shell, arguments: {input: line}}]\n"));
    const char *log =
        test_write("run.json", TEXT("{\"run\":7,\"steps\":[{\"at\":1783933801,\"do\":\"zap\","
                                    "\"with\":{\"line\":\"id\"},\"got\":\"no\",\"veto\":true}]}"));
    const value_t *calls = calls_read_with(layout, log);
    assert_text(value_text(calls, "0.scope"), "7");
    assert_text(value_text(calls, "0.traces.script.0"), "id");
    assert_text(value_text(calls, "0.traces.error.0"), "declined");
    assert_text(value_text(calls, "0.outcome"), "refused");
}

Test(layouts, a_record_that_only_half_fits_is_damaged) {
    collection_t run =
        read_text("pi", "{\"type\":\"message\",\"timestamp\":\"soon\",\"message\":"
                        "{\"role\":\"assistant\",\"content\":[{\"type\":\"toolCall\"}]}}");
    cr_assert_eq(count_noted(&run, NOTE_DAMAGED, "lacks its name"), 1);
    cr_assert_eq(count_noted(&run, NOTE_DAMAGED, "time cannot be read"), 1);
    cr_assert_eq(count_of_kind(&run, KIND_TOOL_CALL), 0);
}

Test(layouts, mistakes_are_named_with_their_lines) {
    run_t run = SANDTRAIL("rules", "check",
                          test_write("layout.yaml", TEXT("transcript: runner\n"
                                                         "records:\n"
                                                         "  - {call: {name: tool}}\n"
                                                         "  - {sesion: run}\n"
                                                         "  - {time: '${at}'}\n"
                                                         "  - {each: steps}\n")));
    assert_contains(run.out, "layout.yaml:3: error: a call needs either");
    assert_contains(run.out, "did you mean 'session'?");
    assert_contains(run.out, "layout.yaml:5: error: write a path without");
    assert_contains(run.out, "layout.yaml:6: error: 'each' and 'records' go together");
}

Test(layouts, a_draft_finds_results_by_the_ids_that_they_repeat) {
    const value_t *calls = calls_read_by_draft(
        "{\"ev\":\"user_turn\",\"run\":\"r1\",\"ts\":\"2026-07-13T09:10:00Z\",\"text\":\"Go.\"}\n"
        "{\"ev\":\"begin\",\"run\":\"r1\",\"ts\":\"2026-07-13T09:10:01Z\",\"cid\":\"k1\","
        "\"fn\":\"bash\",\"params\":{\"command\":\"make\",\"name\":\"x\"}}\n"
        "{\"ev\":\"end\",\"run\":\"r1\",\"ts\":\"2026-07-13T09:10:02Z\",\"answers\":\"k1\","
        "\"stdout\":\"no rule\",\"rc\":2}\n");
    cr_assert_eq(value_count(calls), 1);
    assert_text(value_text(calls, "0.scope"), "r1");
    assert_text(value_text(calls, "0.input"), "make");
    assert_text(value_text(calls, "0.end"), "2026-07-13T09:10:02Z");
    assert_text(value_text(calls, "0.traces.exit_code.0"), "2");
}

Test(layouts, a_draft_finds_commands_inside_a_document) {
    const value_t *calls = calls_read_by_draft(
        "{\"episode\":\"e1\",\"trace\":{\"turns\":[{\"cmd\":\"id\",\"output\":\"root\",\"ok\":true}"
        ","
        "{\"note\":\"waiting\"},{\"cmd\":\"make\",\"output\":\"no\",\"ok\":false}]}}");
    cr_assert_eq(value_count(calls), 2);
    assert_text(value_text(calls, "0.output"), "root");
    assert_text(value_text(calls, "1.outcome"), "failed");
}

Test(layouts, init_leaves_a_draft_in_which_evidence_stays_text) {
    test_write(
        "case/lab/run.jsonl",
        TEXT("{\"kind\":\"a}\\n  - skip: all\",\"tool\":\"zap\\n-\",\"args\":{\"a\\nb:\":1}}"));
    run_t run = SANDTRAIL("init", test_path("case"));
    assert_contains(run.err, "transcript.yaml', and pass that with --rules");
    const char *draft = test_path("case/transcript.yaml");
    assert_contains(test_read(draft), "#  - {names: \"zap\\n-\", kind: unknown}");
    cr_assert_eq(value_count(calls_read_with(draft, test_path("case"))), 1);
    assert_lacks(output_of(SANDTRAIL("sources", test_path("case.db"))), "transcript.yaml");
}

Test(layouts, a_role_that_is_not_known_is_not_guessed_in_silence) {
    collection_t run = read_text("cursor", "{\"role\":\"boss\",\"message\":{\"content\":"
                                           "[{\"type\":\"text\",\"text\":\"Go.\"}]}}");
    cr_assert_eq(count_noted(&run, NOTE_DAMAGED, "role is not known"), 1);
}
