/* The ingest, events and sources commands, and hostile folders. */
#include "base/file.h"
#include "base/limits.h"
#include "tests/support/evidence.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static void ingest_sample(const char *store, const char *threads) {
    output_of(SANDTRAIL("ingest", test_path(store), project_path("samples/escape"), "--case",
                        project_path("samples/escape/case.yaml"), "--threads", threads));
}

#define EVENTS(...)                                                                                \
    test_json_lines(output_of(SANDTRAIL("events", test_path("case.db"), "--json", __VA_ARGS__)))

Test(ingest_command, threads_change_nothing) {
    ingest_sample("one.db", "1");
    ingest_sample("many.db", "7");
    static const char *const commands[] = {"events", "sources"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        text_t one = output_of(SANDTRAIL(commands[i], test_path("one.db"), "--json"));
        assert_contains(one, "\"lab/audit/audit.log.12.gz\"");
        cr_assert(
            text_equal(one, output_of(SANDTRAIL(commands[i], test_path("many.db"), "--json"))));
    }
}

Test(ingest_command, problems_are_named_and_the_rest_is_read) {
    test_write("logs/a.log", join_texts(access_lines(1, 2), TEXT("192.0.2.1 - - [13/Ju")));
    test_write("logs/READ\033[2JME", TEXT("Logs from Monday.\n"));
    test_write("logs/case.yaml", TEXT("title: Monday\n"));
    run_t run = ingest_here("logs/");
    assert_contains(output_of(run),
                    "2 events in 2 files (0 unchanged, 1 unread, 1 damaged record)");
    assert_contains(run.err, "logs/a.log:3: damaged: ");
    assert_contains(run.err, "ME: unread: its format is not recognised");
    assert_lacks(run.err, "\033");
    text_t account = output_of(SANDTRAIL("sources", "case.db"));
    assert_contains(account, "2 events from 3 records: 2 read, 0 skipped, 1 damaged");
    assert_contains(account, "2026-07-13T00:00:01Z to 2026-07-13T00:00:02Z");
}

Test(ingest_command, nothing_readable_is_a_failure) {
    run_t missing = ingest_here("absent");
    cr_assert(missing.status == 1 && !file_exists("case.db"));
    assert_contains(missing.err, "cannot read 'absent'");
    test_write("notes.txt", TEXT("Logs from Monday.\n"));
    run_t unread = ingest_here("notes.txt");
    cr_assert_eq(unread.status, 1);
    assert_contains(unread.err, "no file could be read as a log");
    assert_contains(SANDTRAIL("ingest", "case.db", "notes.txt", "--format", "audit").err,
                    "did you mean 'auditd'?");
}

Test(ingest_command, links_pipes_and_the_store_are_not_read) {
    test_write("outside.log", access_lines(9, 9));
    test_write("logs/a.log", access_lines(1, 1));
    cr_assert(chdir(test_path("logs")) == 0 && mkfifo("pipe", 0600) == 0 &&
              symlink("../outside.log", "out") == 0 && symlink(".", "here") == 0 &&
              symlink("loop", "loop") == 0 && symlink("a.log", "latest") == 0);
    for (int again = 0; again < 2; again++) {
        run_t run = SANDTRAIL("ingest", "mine.sqlite", ".");
        assert_contains(output_of(run), "1 event in 4 files");
        assert_contains(run.err, "pipe: unread: not a regular file");
        assert_contains(run.err, "out: unread: a symbolic link");
        assert_contains(run.err, "loop: unread: a symbolic link");
    }
}

Test(ingest_command, earlier_output_is_not_evidence_but_a_log_named_like_it_is) {
    test_write("logs/a.log", access_lines(1, 1));
    test_write("logs/web/timeline.log", access_lines(2, 2));
    output_of(SANDTRAIL("analyse", test_path("logs"), "-o", test_path("logs/out")));
    output_of(SANDTRAIL("report", test_path("logs/out/case.db"), "-o", test_path("logs/sent"),
                        "--export", "all"));
    assert_contains(output_of(ingest_here("logs")), "2 events in 2 files");
}

/* Each frame is a megabyte of one byte. */
static text_t zstd_run(const char *byte, size_t megabytes) {
    return repeat_text(compress_with("zstd", repeat_text(text_from(byte), MIB)), megabytes);
}

Test(ingest_command, a_bomb_is_cut_off_and_the_rest_is_read) {
    test_write("logs/bomb", compress_with("gzip", zstd_run("x", 20000)));
    test_write("logs/a.log", access_lines(1, 1));
    run_t run = ingest_here("logs");
    assert_contains(output_of(run), "1 event in 2 files");
    assert_contains(run.err, "limit: the rest was left out: the file unpacks to over 1000 times");
    cr_assert_leq(value_integer(stored_source("logs/bomb"), "size", 0),
                  (int64_t)LIMIT_EXPANSION_FLOOR_BYTES);
}

Test(ingest_command, detection_does_not_hold_all_of_a_hole) {
    text_t hole =
        repeat_text(compress_with("gzip", (text_t){arena_alloc(test_arena(), MIB, 1), MIB}), 900);
    test_write("a.log", join_texts(compress_with("gzip", access_lines(1, 1)), hole));
    assert_contains(output_of(ingest_here("a.log")), "1 event in 1 file");
    struct rusage usage;
    cr_assert_eq(getrusage(RUSAGE_CHILDREN, &usage), 0);
    cr_assert_lt(usage.ru_maxrss / 1024, 700, "took %ld MiB", usage.ru_maxrss / 1024);
}

Test(ingest_command, an_endless_line_hides_no_other) {
    text_t before = join_texts(compress_with("zstd", access_lines(1, 1)), zstd_run("x", 140));
    text_t after = join_texts(TEXT("\n"), access_lines(2, 2));
    test_write("a.log", join_texts(before, compress_with("zstd", after)));
    assert_contains(ingest_here("a.log").err, "a.log:2: limit: a record is larger than the limit");
    assert_text(each_text(stored_events(), "line"), "1 3");
}

Test(ingest_command, nor_does_an_endless_first_record) {
    text_t before = join_texts(compress_with("zstd", TEXT("{\"a\":\"")), zstd_run("x", 140));
    text_t after = join_texts(TEXT("\"}\n"),
                              test_read(project_path("samples/escape/hub/kubernetes/audit.log")));
    test_write("a.log", join_texts(before, compress_with("zstd", after)));
    assert_contains(ingest_here("a.log").err, "a.log:1: limit: a record is larger than the limit");
    cr_assert_eq(value_count(stored_events()), 29);
}

Test(events_command, filters_combine) {
    test_write("hub/a.log", access_lines(1, 3));
    test_write("lab/b.log", access_lines(4, 6));
    const char *case_file =
        test_write("case.yaml", TEXT("organisations: {hub: {evidence: [hub]}}"));
    output_of(SANDTRAIL("ingest", test_path("case.db"), test_path("."), "--case", case_file));
    assert_text(each_text(EVENTS("--from", "2026-07-13T00:00:02Z", "--to", "2026-07-13T00:00:04Z"),
                          "target"),
                "/2 /3 /4");
    assert_text(each_text(EVENTS("--organisation", "hub", "--kind", "process,request"), "target"),
                "/1 /2 /3");
    assert_text(each_text(EVENTS("--source", "lab/"), "target"), "/4 /5 /6");
    assert_text(each_text(EVENTS("--source", "*/a.log", "--outcome", "refused"), "target"), "");
    assert_text(each_text(EVENTS("--confidence", "certain"), "target"), "");

    run_t slip = SANDTRAIL("events", test_path("case.db"), "--kind", "requests");
    cr_assert_eq(slip.status, 2);
    assert_contains(slip.err, "did you mean 'request'?");
    assert_contains(SANDTRAIL("events", test_path("case.db"), "-s", "la").err,
                    "no source fits 'la'");
}

Test(events_command, a_call_is_shown_with_what_it_caused) {
    ingest_sample("case.db", "2");
    output_of(SANDTRAIL("correlate", test_path("case.db")));
    const value_t *request =
        value_item(EVENTS("--organisation", "hub", "--confidence", "certain,probable"), 0);
    const value_t *caused = EVENTS("--cause", value_text(request, "cause").data);
    const value_t *call = test_find(caused, "kind", "tool_call");
    assert_text(value_text(call, "id"), value_text(request, "cause_id").data);
    assert_text(value_text(call, "corroboration"), "corroborated");
    cr_assert(test_find(caused, "id", value_text(request, "id").data));
    cr_assert(test_find(caused, "id", value_text(request, "via_id").data));
}
