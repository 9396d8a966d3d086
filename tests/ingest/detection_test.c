/* Detection, and every format's probe against every other format's samples. */
#include "base/file.h"
#include "tests/support/evidence.h"
#include "tests/support/reading.h"

static evidence_files_t samples_of(const format_t *format) {
    const char *folder = path_join(test_arena(), project_path("tests/formats"), format->name);
    file_search_t search = {0};
    LIST_PUSH(test_arena(), &search.paths, text_from(folder));
    evidence_files_t files = {0};
    failure_t failure;
    cr_assert(!file_exists(folder) || files_find(test_arena(), &search, &files, &failure));
    return files;
}

static void expect_detected(evidence_files_t files, formats_t formats, const format_t *expected) {
    bundles_t bundles = {0};
    failure_t failure;
    plan_options_t options = {.formats = formats, .threads = 1};
    cr_assert(plan_make(test_arena(), files, &options, &bundles, &failure));
    LIST_EACH (const bundle_t, bundle, bundles) {
        LIST_EACH (const stream_t, stream, bundle->streams) {
            cr_expect_eq(stream->format, expected, "%s is taken for %s",
                         stream->entries.items[0].path.data,
                         stream->format ? stream->format->name : "nothing");
        }
    }
}

/* A tie goes to the earlier format, so one that wins in both orders has no equal. */
Test(detection, each_sample_is_its_folders_format_and_no_other_is_as_sure) {
    formats_t formats = test_formats();
    formats_t reversed = {.envelopes = formats.envelopes};
    for (uint32_t i = formats.count; i-- > 0;) {
        LIST_PUSH(test_arena(), &reversed, formats.items[i]);
    }
    evidence_files_t all = {0};
    file_search_t search = {0};
    LIST_PUSH(test_arena(), &search.paths, text_from(project_path("tests/formats")));
    failure_t failure;
    cr_assert(files_find(test_arena(), &search, &all, &failure));

    uint32_t tried = 0;
    LIST_EACH (const format_t *, format, formats) {
        evidence_files_t files = samples_of(*format);
        cr_expect_gt(files.count, 0, "tests/formats/%s has no sample", (*format)->name);
        expect_detected(files, formats, *format);
        expect_detected(files, reversed, *format);
        tried += files.count;
    }
    cr_assert_eq(tried, all.count, "a folder of tests/formats is named for no format");
}

Test(detection, records_may_start_after_much_else) {
    text_t notices = repeat_text(TEXT("Jul 13 09:10:00 web1 cron[4]: session opened\n"), 5000);
    collection_t collection = read_bytes(NULL, join_texts(notices, access_lines(1, 1)));
    assert_text(only_source(&collection)->format, "combined");
    cr_assert_eq(event_at(&collection, 0)->spans.items[0].line, 5001);
}

Test(detection, a_heading_is_skipped_and_later_junk_is_damage) {
    text_t log = join_texts(TEXT("Access log of web1\n==========\n\n"), access_lines(1, 2));
    collection_t collection = read_bytes(NULL, join_texts(log, TEXT("Access log of web1\n")));
    cr_assert_eq(collection.events.count, 2);
    cr_assert_eq(count_noted(&collection, NOTE_SKIPPED, "heading"), 2);
    cr_assert_eq(only_source(&collection)->damaged, 1);
}

Test(detection, a_bare_time_before_each_line_is_a_prefix) {
    collection_t collection =
        read_bytes(NULL, join_texts(TEXT("2026-07-13T00:00:09.1Z "), access_lines(1, 1)));
    assert_trace(event_at(&collection, 0), TRACE_CLIENT, "192.0.2.1");
    assert_time(event_time(event_at(&collection, 0)), "2026-07-13T00:00:01Z");
}

Test(detection, what_is_no_log_is_named_as_unread) {
    static const char *const cases[][2] = {
        {"# Notes\nThe logs are in lab/.\n", "not recognised"},
        {"{\"name\": \"a package\", \"version\": 1}", "not recognised"},
        {"\x7f\x45LF\x02\x01", "not recognised"},
        {"", "no records"},
        {"\r\n\n", "no records"},
        {"{\"Records\":[]}", "no records"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        collection_t collection = read_text(NULL, cases[i][0]);
        cr_assert_eq(count_noted(&collection, NOTE_UNREAD, cases[i][1]), 1, "%s", cases[i][0]);
        cr_assert_eq(only_source(&collection)->unpacked_size, strlen(cases[i][0]));
    }
}

Test(detection, a_database_is_no_log_though_it_holds_lines_of_one) {
    test_write("logs/state", join_texts(TEXT("SQLite format 3\0\n"), access_lines(1, 5)));
    test_write("logs/a.log", access_lines(6, 6));
    assert_contains(ingest_here("logs").err, "its format is not recognised");
    assert_text(each_text(stored_events(), "target"), "/6");
}
