/* A store of every released version still opens, and says what it said. */
#include "store/store.h"
#include "tests/support/evidence.h"

#include <zstd.h>

static const char *unpack_version(int64_t version) {
    text_t name = arena_format(test_arena(), "tests/store/versions/%d.db.zst", (int)version);
    text_t frame = test_read(project_path(name.data));
    size_t size = ZSTD_getFrameContentSize(frame.data, frame.size);
    char *bytes = arena_reserve(test_arena(), size);
    cr_assert_eq(ZSTD_decompress(bytes, size, frame.data, frame.size), size);
    return test_write("case.db", (text_t){bytes, size});
}

static int64_t current_version(void) {
    failure_t failure;
    store_close(store_open(test_path("new.db"), STORE_CREATE, &failure));
    int64_t version = 0;
    cr_assert(text_to_integer(sql_rows(test_path("new.db"), "PRAGMA user_version"), &version));
    cr_assert_gt(version, 0);
    return version;
}

static void check_contents(const char *store) {
    const value_t *events = stored_events();
    const value_t *deletion = test_find(events, "action", "delete");
    assert_text(value_text(deletion, "source"), "hub/kubernetes/audit.log");
    cr_assert_eq(value_integer(deletion, "line", 0), 43);
    assert_contains(value_text(deletion, "target"), "limits");
    cr_assert(text_starts(value_text(deletion, "time"), TEXT("2026-12-25T13:3")));
    const value_t *call = test_find(events, "id", value_text(deletion, "cause_id").data);
    assert_contains(value_text(call, "input"), "DELETE");
    assert_text(
        sql_rows(store, "SELECT cause_id FROM events WHERE action = 'delete' AND line = 43"),
        value_text(call, "id").data);
    assert_contains(output_of(SANDTRAIL("explain", store, value_text(deletion, "id").data)),
                    "\"auditID\"");
}

Test(schema, every_version_opens_and_takes_more_evidence) {
    for (int64_t version = current_version(); version > 0; version--) {
        const char *store = unpack_version(version);
        check_contents(store);
        uint32_t count = value_count(stored_events());

        /* Records that were read then are recognised now, so their hashes have not changed. */
        test_copy("samples/escape/hub/nginx", "again");
        output_of(ingest_here("again"));
        cr_assert_eq(value_count(stored_events()), count);
        output_of(SANDTRAIL("correlate", store));
        output_of(SANDTRAIL("report", store, "-o", test_path("out")));
    }
}
