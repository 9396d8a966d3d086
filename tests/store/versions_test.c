/* Ingesting again, after logs have grown, been rotated or been rewritten. */
#include "tests/support/evidence.h"

static text_t ingest_again(const char *name, text_t contents) {
    test_write(name, contents);
    run_t run = ingest_here("logs");
    output_of(run);
    return run.err;
}

static text_t stored_paths(void) {
    return sql_rows(test_path("case.db"), "SELECT path FROM sources ORDER BY 1");
}

Test(versions, an_unchanged_log_leaves_the_store_as_it_was) {
    ingest_again("logs/a.log", access_lines(1, 2));
    text_t before = test_read("case.db");
    assert_contains(output_of(ingest_here("logs")), "1 unchanged");
    cr_assert(text_equal(test_read("case.db"), before));
}

Test(versions, a_grown_log_adds_only_its_new_records) {
    text_t log = access_lines(1, 3);
    ingest_again("logs/a.log", text_slice(log, 0, log.size - 60));
    text_t ids = each_text(stored_events(), "id");
    assert_text(ingest_again("logs/a.log", log), "");
    assert_text(each_text(stored_events(), "target"), "/1 /2 /3");
    cr_assert(text_starts(each_text(stored_events(), "id"), ids));
    assert_text(stored_paths(), "logs/a.log");
    assert_text(sql_rows("case.db", "SELECT count(*) FROM stored_event"), "3");
}

Test(versions, a_rotated_log_is_not_taken_for_rewritten) {
    ingest_again("logs/a.log", access_lines(1, 2));
    test_write("logs/a.log.1.gz", compress_with("gzip", access_lines(1, 3)));
    assert_text(ingest_again("logs/a.log", access_lines(4, 4)), "");
    assert_text(each_text(stored_events(), "target"), "/1 /2 /3 /4");
    assert_text(stored_paths(), "logs/a.log logs/a.log.1.gz");
}

Test(versions, a_rewritten_log_is_flagged_and_what_it_lost_is_kept) {
    ingest_again("logs/a.log", access_lines(1, 6));
    text_t warnings =
        ingest_again("logs/a.log", join_texts(access_lines(1, 2), access_lines(4, 7)));
    assert_contains(warnings, "logs/a.log: rewritten: it differs from what an earlier ingest read");
    assert_text(stored_paths(), "logs/a.log logs/a.log@1");
    assert_text(each_text(stored_events(), "target"), "/1 /2 /3 /4 /5 /6 /7");
    assert_text(value_text(test_find(stored_events(), "target", "/3"), "source"), "logs/a.log@1");
}

Test(versions, a_new_setting_reads_the_file_again) {
    ingest_again("logs/a.log", access_lines(1, 1));
    test_write("case.yaml", TEXT("organisations: {hub: {evidence: [logs]}}\n"));
    assert_contains(output_of(SANDTRAIL("ingest", "case.db", "logs", "--case", "case.yaml")),
                    "1 unchanged");
    assert_text(value_text(stored_source("logs/a.log"), "organisation"), "hub");
    test_write("case.yaml", TEXT("sources: [{path: logs, format: auditd}]\n"));
    output_of(SANDTRAIL("ingest", "case.db", "logs", "--case", "case.yaml"));
    assert_text(value_text(stored_source("logs/a.log"), "format"), "auditd");
    assert_text(stored_paths(), "logs/a.log");
}
