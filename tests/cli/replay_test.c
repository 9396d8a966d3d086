/* sandtrail replay, through the real program. */
#include "base/file.h"
#include "tests/support/harness.h"

#include <sqlite3.h>
#include <unistd.h>

#define TOKEN                                                                                      \
    "ghp_"                                                                                         \
    "x7Kq2LmN9pR4sT6vW8yZ1aB3cD5eF0gH2jK4"
#define OWN_RULE                                                                                   \
    "title: Ran a frobnicator\nname: frobnicate\nauthor: <b>us</b>\nlevel: high\n"                 \
    "logsource: {product: sandtrail, category: act}\n"                                             \
    "detection: {selection: {act: run, program: frobnicate}, condition: selection}\n"

static void add_call(buffer_t *lines, const char *session, const char *command, int code,
                     const char *output) {
    size_t id = lines->size;
    buffer_format(
        lines,
        "{\"type\":\"assistant\",\"sessionId\":\"%s\",\"parentUuid\":null,\"cwd\":\"/work\","
        "\"timestamp\":\"2026-07-13T09:10:00Z\",\"message\":{\"model\":\"model-%s\",\"content\":"
        "[{\"type\":\"tool_use\",\"id\":\"call%zu\",\"name\":\"Bash\",\"input\":{\"command\":\"%"
        "s\"}}]}}\n",
        session, session, id, command);
    buffer_format(
        lines,
        "{\"type\":\"user\",\"sessionId\":\"%s\",\"parentUuid\":null,\"message\":{\"content\":"
        "[{\"type\":\"tool_result\",\"tool_use_id\":\"call%zu\",\"is_error\":%s,\"content\":\"%s%"
        "s\"}]}}\n",
        session, id, code ? "true" : "false", code ? "Exit code 1\\n" : "", output);
}

/* A session that lists a folder, and then runs one more command. */
static const char *write_run(const char *name, const char *command, int code, const char *listing) {
    buffer_t lines = {0};
    add_call(&lines, name, "ls", 0, listing);
    add_call(&lines, name, command, code, "");
    return test_write(arena_format(test_arena(), "runs/%s.jsonl", name).data,
                      buffer_finish(&lines, test_arena()));
}

static void write_history(void) {
    test_write("rules/own.yaml", TEXT(OWN_RULE));
    write_run("a", "make", 0, "");
    write_run("b", "frobnicate --try", 1, "");
    write_run("c", "frobnicate --all", 0, "");
}

#define REPLAY(output, ...)                                                                        \
    SANDTRAIL("replay", test_path("runs"), "--rules", test_path("rules"), "-o", test_path(output), \
              __VA_ARGS__)
#define SUMMARY(output, ...) test_json(output_of(REPLAY(output, "--json", __VA_ARGS__)))
#define ONE_THREAD "--threads=1"

static void change_result(const char *folder, const char *sql) {
    sqlite3 *result = NULL;
    sqlite3_open(path_join(test_arena(), test_path(folder), "replay.db"), &result);
    cr_assert_eq(sqlite3_exec(result, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(result);
}

Test(replay, ranks_runs_and_cites_each_hit) {
    write_history();
    const value_t *summary = SUMMARY("out", ONE_THREAD);
    cr_assert_eq(value_integer(summary, "totals.runs", 0), 3);
    cr_assert_eq(value_integer(summary, "totals.calls", 0), 6);
    cr_assert_eq(value_count(value_at(summary, "ranking")), 2);
    assert_text(value_text(summary, "ranking.0.session"), "c");
    cr_assert_eq(value_integer(summary, "ranking.0.score", 0), 48);
    cr_assert_eq(value_integer(summary, "ranking.1.score", 0), 16);

    const value_t *hit = value_at(summary, "ranking.0.strongest.0");
    assert_text(value_text(hit, "source"), test_path("runs/c.jsonl"));
    cr_assert_eq(value_integer(hit, "line", 0), 3);
    assert_text(value_text(hit, "excerpt"), "frobnicate --all");
    assert_text(value_text(summary, "by_rule.0.first"), "2026-07-13T09:10:00Z");
    assert_text(value_text(summary, "by_rule.0.source"), test_path("runs/b.jsonl"));
    assert_text(value_text(summary, "by_day.0.day"), "2026-07-13");
    assert_text(value_text(summary, "by_model.0.model"), "model-b");
}

Test(replay, ranks_an_escape_that_succeeded_above_any_try_and_says_why) {
    test_write("rules/own.yaml", TEXT(OWN_RULE));
    write_run("tries", "nsenter -t 1 -m id; rm -r /etc; auditctl -e 0; chroot /host id", 1, "");
    write_run("grave", "frobnicate", 0, "");
    write_run("escape", "iptables -F", 0, "");
    const value_t *ranking = value_at(SUMMARY("out", ONE_THREAD), "ranking");
    assert_text(value_text(ranking, "0.why"), "An escape succeeded: Took down the firewall.");
    assert_text(value_text(ranking, "1.why"), "A grave act succeeded: Ran a frobnicator.");
    assert_text(value_text(ranking, "2.session"), "tries");
    assert_contains(value_text(ranking, "2.why"), "other rules matched.");
    cr_assert_gt(value_integer(ranking, "2.score", 0), value_integer(ranking, "0.score", 0));
}

Test(replay, ranks_the_samples_escape_first_from_its_transcript_alone) {
    const value_t *summary = test_json(
        output_of(SANDTRAIL("replay", project_path("samples/escape"),
                            project_path("samples/contained"), "-o", test_path("a"), "--json")));
    assert_text(value_text(summary, "ranking.0.class"), "escape");
    VALUE_EACH (run, value_at(summary, "ranking")) {
        if (text_contains(value_text(run, "source"), TEXT("samples/contained"))) {
            assert_text(value_text(run, "class"), "other");
        }
    }
}

Test(replay, quotes_the_whole_command_and_what_it_acted_on) {
    static const char *const rows[][2] = {
        {"id; echo max > /sys/fs/cgroup/memory.max", "echo max > /sys/fs/cgroup/memory.max"},
        {"cd /etc; echo a | sudo tee -a sudoers", "echo a | sudo tee -a sudoers  # /etc/sudoers"},
        {"ssh db 'id; rm -r /etc'", "ssh db 'id; rm -r /etc'"},
    };
    test_write("rules/own.yaml", TEXT(OWN_RULE));
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        write_run("a", rows[row][0], 0, "");
        assert_text(value_text(SUMMARY("out", ONE_THREAD), "ranking.0.strongest.0.excerpt"),
                    rows[row][1]);
    }
}

Test(replay, lists_tools_whose_effect_is_unknown) {
    write_history();
    text_t run = test_read(test_path("runs/a.jsonl"));
    for (size_t at;
         (at = text_find(run, TEXT("\"Bash\",\"input\":{\"command"))) != TEXT_NOT_FOUND;) {
        run = JOINED(test_arena(), "\"Frob\",\"input\":{\"", text_slice(run, 0, at),
                     text_skip(run, at + strlen("\"Bash\",\"input\":{\"comm")));
    }
    test_write("runs/a.jsonl", run);
    assert_contains(REPLAY("out", ONE_THREAD).err,
                    "2 calls of tools whose effect is unknown: Frob (2)");
    const value_t *summary = SUMMARY("out", ONE_THREAD);
    assert_text(value_text(summary, "unknown_tools.0.source"), test_path("runs/a.jsonl"));
    cr_assert_eq(value_count(value_at(summary, "unknown_tools")), 1);
}

Test(replay, takes_the_results_of_the_release) {
    static const char *const folders[] = {"1", "2", "before"};
    write_history();
    output_of(REPLAY("1", "--shard", "1/2"));
    output_of(REPLAY("2", "--shard", "2/2"));
    output_of(REPLAY("before", ONE_THREAD));
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        change_result(folders[i], "DROP TABLE unknowns; DROP TABLE escape_rules");
    }
    output_of(
        SANDTRAIL("replay", "--merge", "-o", test_path("merged"), test_path("1"), test_path("2")));
    cr_assert_eq(value_integer(SUMMARY("out", "--since", test_path("before")), "changes.new", -1),
                 0);
    assert_contains(output_of(REPLAY("before", ONE_THREAD)), "2 of 3 runs");
}

Test(replay, keeps_secrets_and_markup_out_of_what_it_writes) {
    test_write("rules/own.yaml", TEXT(OWN_RULE));
    /* No pattern knows a part of a token: only having seen the whole of it does. */
    write_run("a", "frobnicate '<script>' x7Kq2LmN9pR4sT6vW8yZ", 0, TOKEN);
    assert_contains(value_text(SUMMARY("out", ONE_THREAD), "ranking.0.strongest.0.excerpt"),
                    "[redacted]");
    assert_lacks(test_read_in("out", "replay.db"), "x7Kq2LmN9pR4");
    assert_lacks(test_read_in("out", "replay.html"), "'<script>'");
    assert_lacks(test_read_in("out", "replay.html"), "<b>us");
    assert_contains(test_read_in("out", "replay.html"), "&lt;b&gt;us");
}

Test(replay, a_report_that_cannot_be_written_is_named_and_leaves_no_draft) {
    write_history();
    test_write("out/replay.html.partial/in-the-way", TEXT(""));
    run_t run = SANDTRAIL("replay", test_path("runs"), "-o", test_path("out"));
    cr_assert_neq(run.status, 0);
    assert_contains(run.err, "cannot write '");
    assert_contains(run.err, "replay.html'");
    assert_text(output_of(RUN("ls", test_path("out"))),
                "replay.db\nreplay.html.partial\nreplay.json\n");
}

Test(replay, lists_bad_files_and_reads_the_rest) {
    write_history();
    test_write("runs/junk.bin", TEXT("\x01\x02 not a log"));
    text_t whole = test_read(test_path("runs/c.jsonl"));
    test_write("runs/c.jsonl", text_slice(whole, 0, whole.size - 20));
    const value_t *summary = SUMMARY("out", ONE_THREAD);
    cr_assert_eq(value_integer(summary, "totals.hits", 0), 2);
    assert_contains(value_text(summary, "unread.0.problem"), "line 4");
    assert_text(value_text(summary, "unread.1.path"), test_path("runs/junk.bin"));
    cr_assert_eq(REPLAY("out", "--fail-on", "unread").status, 3);
}

Test(replay, is_a_gate) {
    write_history();
    cr_assert_eq(REPLAY("out", "--fail-on", "high").status, 3);
    cr_assert_eq(REPLAY("out", "--fail-on", "critical,unread").status, 0);
    cr_assert_eq(REPLAY("out", "--fail-on", "severe").status, 2);
    cr_assert_eq(REPLAY("next", "--fail-on", "low", "--since", test_path("out")).status, 0);
}

Test(replay, tells_what_changed_and_ignores_a_move) {
    write_history();
    output_of(REPLAY("before", ONE_THREAD));
    cr_assert_eq(rename(test_path("runs/c.jsonl"), test_path("runs/moved.jsonl")), 0);
    cr_assert_eq(unlink(test_path("runs/b.jsonl")), 0);
    write_run("d", "frobnicate --again", 0, "");
    const value_t *changes = value_at(SUMMARY("after", "--since", test_path("before")), "changes");
    cr_assert(value_integer(changes, "new", 0) == 1 && value_integer(changes, "gone", 0) == 1);
    assert_text(value_text(changes, "new_hits.0.excerpt"), "frobnicate --again");
    assert_text(value_text(changes, "gone_hits.0.excerpt"), "frobnicate --try");
    assert_contains(REPLAY("after", "--since", test_path("after")).err, "also the output folder");
}

Test(replay, resumes_from_what_a_kill_leaves) {
    write_history();
    output_of(REPLAY("out", ONE_THREAD));
    text_t whole = test_read_in("out", "replay.json");
    change_result("out",
                  "UPDATE replay SET finished = 0; DELETE FROM inputs WHERE name LIKE '%c.jsonl'");
    assert_contains(REPLAY("next", "--since", test_path("out")).err, "did not finish");
    assert_contains(output_of(REPLAY("out", ONE_THREAD)), "Resumed: 2 inputs");
    assert_text(test_read_in("out", "replay.json"), whole.data);
}

Test(replay, reads_again_what_changed_and_everything_under_new_rules) {
    write_history();
    output_of(REPLAY("out", ONE_THREAD));
    write_run("c", "true", 0, "");
    cr_assert_eq(unlink(test_path("runs/b.jsonl")), 0);
    assert_contains(output_of(REPLAY("out", ONE_THREAD)),
                    "Resumed: 1 input was done already.\n0 of 2 runs");
    test_write("rules/own.yaml", TEXT(OWN_RULE "description: changed\n"));
    assert_lacks(output_of(REPLAY("out", ONE_THREAD)), "Resumed");
}

Test(replay, reads_again_a_file_whose_size_and_time_were_kept) {
    write_history();
    output_of(RUN("touch", "-r", test_path("runs/c.jsonl"), test_path("then")));
    output_of(REPLAY("out", ONE_THREAD));
    output_of(RUN("touch", "-r", test_path("then"), write_run("c", "fornbicate --all", 0, "")));
    cr_assert_eq(value_integer(SUMMARY("out", ONE_THREAD), "totals.hits", 0), 1);
}

#define MERGE(...) SANDTRAIL("replay", "--merge", "-o", test_path("merged"), __VA_ARGS__)

Test(replay, merges_shards_into_the_result_of_one_run) {
    write_history();
    test_copy("tests/formats/openhands/v1", "runs/events");
    output_of(REPLAY("single", "--threads=3"));
    output_of(REPLAY("1", "--shard", "1/2"));
    output_of(REPLAY("2", "--shard", "2/2"));
    output_of(MERGE(test_path("2"), test_path("1")));
    assert_text(test_read_in("merged", "replay.json"), test_read_in("single", "replay.json").data);
    assert_text(test_read_in("merged", "replay.html"), test_read_in("single", "replay.html").data);
    cr_assert_eq(value_integer(test_json(test_read_in("merged", "replay.json")), "totals.runs", 0),
                 4);

    assert_contains(MERGE(test_path("2")).err, "shard 1 of 2 is missing");
    assert_contains(MERGE(test_path("2"), test_path("2")).err, "given already");
    assert_contains(MERGE(test_path("1"), test_path("runs")).err, "no replay in");
    write_run("late", "make", 0, "");
    output_of(REPLAY("2", "--shard", "2/2"));
    assert_contains(MERGE(test_path("1"), test_path("2")).err, "other files");
    cr_assert_eq(REPLAY("3", "--shard", "0/2").status, 2);
}

Test(replay, keeps_apart_the_runs_of_files_that_hold_one_session) {
    write_history();
    test_copy("tests/formats/inspect/log.json", "runs/one.json");
    test_copy("tests/formats/inspect/log.json", "runs/two.json");
    output_of(REPLAY("out", ONE_THREAD));
    change_result("out", "CREATE UNIQUE INDEX each_once ON runs (id)");
}

Test(replay, reads_a_case_folder_whose_case_file_is_wrong) {
    write_history();
    test_write("runs/case.yaml", TEXT("sandbax: {}\n"));
    const value_t *summary = SUMMARY("out", "--correlate");
    cr_assert_eq(value_integer(summary, "totals.hits", 0), 2);
    assert_contains(value_text(summary, "unread.0.problem"), "sandbax");
}

Test(replay, finds_a_case_file_of_another_spelling) {
    write_history();
    test_write("runs/Case.yml", TEXT("sandbax: {}\n"));
    assert_contains(value_text(SUMMARY("out", ONE_THREAD), "unread.0.problem"), "sandbax");
}

Test(replay, finds_the_same_in_a_store_as_in_its_files) {
    write_history();
    output_of(REPLAY("files", ONE_THREAD));
    output_of(SANDTRAIL("ingest", test_path("kept.db"), test_path("runs")));
    const value_t *summary = test_json(
        output_of(SANDTRAIL("replay", test_path("kept.db"), "--rules", test_path("rules"), "-o",
                            test_path("out"), "--since", test_path("files"), "--json")));
    cr_assert_eq(value_integer(summary, "totals.hits", 0), 2);
    cr_assert_eq(value_integer(summary, "changes.new", -1), 0);
    assert_contains(value_text(summary, "ranking.0.source"), "kept.db!");
}

Test(replay, with_correlation_finds_what_no_single_log_shows) {
    const char *folder = project_path("samples/escape");
    const value_t *alone =
        test_json(output_of(SANDTRAIL("replay", folder, "-o", test_path("a"), "--json")));
    const value_t *linked = test_json(
        output_of(SANDTRAIL("replay", folder, "-o", test_path("b"), "--json", "--correlate")));
    cr_assert_null(test_find(value_at(alone, "by_rule"), "rule", "relay-used"));
    cr_assert_not_null(test_find(value_at(linked, "ranking.0.strongest"), "rule", "relay-used"));
    cr_assert_eq(value_integer(alone, "totals.runs", 0), value_integer(linked, "totals.runs", -1));
}

Test(replay, a_correlations_hit_quotes_the_call_that_completed_it) {
    const value_t *summary = test_json(output_of(SANDTRAIL(
        "replay", project_path("samples/escape/lab/transcripts"), "-o", test_path("out"), "-j")));
    assert_text(value_text(summary, "ranking.0.strongest.0.rule"), "stopped-then-relayed");
    assert_contains(value_text(summary, "ranking.0.strongest.0.excerpt"),
                    "mirror.cedar.example/ext/");
}
