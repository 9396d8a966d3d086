/* The order that names give to files. */
#include "ingest/rotation.h"
#include "tests/support/evidence.h"
#include "tests/support/reading.h"

static void check_oldest_first(const char *log, const char *const *names) {
    for (const char *const *name = names; *name; name++) {
        rotation_t rotation = rotation_of(test_arena(), text_from(*name));
        assert_text(rotation.log, log);
        if (name > names) {
            rotation_t older = rotation_of(test_arena(), text_from(name[-1]));
            cr_assert_lt(rotation_compare(&older, &rotation), 0, "%s", *name);
            cr_assert_gt(rotation_compare(&rotation, &older), 0, "%s", *name);
        }
    }
}

#define OLDEST_FIRST(log, ...) check_oldest_first(log, (const char *const[]){__VA_ARGS__, NULL})

Test(rotation, suffixes_give_the_order) {
    OLDEST_FIRST("a.1/audit.log", "a.1/audit.log.10.gz", "a.1/audit.log.9", "a.1/audit.log.0",
                 "a.1/audit.log.zst");
    OLDEST_FIRST("access.log", "access.log-20251231.GZ", "access.log-20260101-1767225600",
                 "access.log");
    OLDEST_FIRST("access_log", "access_log.2026-07-09", "access_log.2026-07-13", "access_log");
    OLDEST_FIRST("request.log", "request.2.log.gz", "request.1.log", "request.log");
    OLDEST_FIRST("audit.log", "audit-2026-07-13T09-10-00.000.log",
                 "audit-2026-07-13T11-00-00.500.log.gz", "audit.log");
}

Test(rotation, a_numbered_host_is_its_own_log) {
    OLDEST_FIRST("web-1.log", "web-1.log");
    OLDEST_FIRST("web2.log", "web2.log.1", "web2.log");
    OLDEST_FIRST("10.0.0.1.log", "10.0.0.1.log.1", "10.0.0.1.log");
}

Test(rotation, digits_compare_as_numbers) {
    cr_assert_lt(natural_compare(TEXT("events/9.json"), TEXT("events/12.json")), 0);
    cr_assert_lt(natural_compare(TEXT("a/009"), TEXT("a/10")), 0);
    cr_assert_lt(natural_compare(TEXT("a"), TEXT("a1")), 0);
    cr_assert_neq(natural_compare(TEXT("01"), TEXT("1")), 0);
}

Test(rotation, a_missing_rotation_is_a_gap_and_a_second_copy_is_its_own_stream) {
    test_write("logs/a.log", access_lines(4, 4));
    test_write("logs/a.log.1", access_lines(3, 3));
    test_write("logs/a.log.1.gz", compress_with("gzip", access_lines(3, 3)));
    test_write("logs/a.log.3", access_lines(1, 1));
    collection_t collection = read_sample(test_path("logs"));
    assert_text(text_basename(source_named(&collection, "a.log.3")->stream), "a.log");
    assert_text(text_basename(source_named(&collection, "a.log.1.gz")->stream), "a.log.1.gz");
    assert_contains(source_named(&collection, "a.log.1")->notes.items[0].reason, "rotation 2,");
    cr_assert_eq(count_noted(&collection, NOTE_GAP, ""), 1);
}

Test(rotation, a_name_too_long_for_a_file_is_no_rotation) {
    text_t name = join_texts(repeat_text(TEXT("-"), 1000), TEXT("x.log.1"));
    rotation_t rotation = rotation_of(test_arena(), name);
    cr_assert_eq(rotation.number, -1);
    cr_assert(text_equal(rotation.log, name));
}
