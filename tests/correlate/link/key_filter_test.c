#include "correlate/link/requests/hop.h"
#include "tests/support/harness.h"

static record_keys_t keys_of(text_t path, const key_filter_t *filter) {
    event_t event = {.kind = KIND_REQUEST};
    event_add_trace(test_arena(), &event, TRACE_PATH, path);
    event_add_trace(test_arena(), &event, TRACE_USER_AGENT, TEXT("git/2.39"));
    return keys_of_event_record(test_arena(), &event, filter);
}

Test(key_filter, passes_every_value_whose_key_it_has) {
    static const char bytes[] = "aZ-%2d41\xff";
    const unsigned base = sizeof bytes - 1;
    for (unsigned number = 1; number < 100000; number++) {
        char value[8];
        size_t size = 0;
        for (unsigned rest = number; rest; rest = (rest - 1) / base) {
            value[size++] = bytes[(rest - 1) % base];
        }
        key_filter_t filter = {0};
        key_filter_add(&filter, key_of_path(test_arena(), (text_t){value, size}), false);
        cr_assert(key_filter_passes(&filter, (text_t){value, size}), "%.*s", (int)size, value);
    }
}

Test(key_filter, spares_the_keys_that_nobody_seeks) {
    key_filter_t filter = {0};
    key_filter_add(&filter, TEXT("readme.md"), false);
    key_filter_add(&filter, TEXT("git"), false);
    cr_assert_eq(keys_of(TEXT("/git/index.html"), &filter).all.count, 0);
    assert_text(texts_join(test_arena(), keys_of(TEXT("/git/READ-ME.md"), &filter).all, " "),
                "readme.md");

    key_filter_add(&filter, TEXT("docs"), true);
    record_keys_t keys = keys_of(TEXT("/docs/old/README.md"), &filter);
    assert_text(texts_join(test_arena(), keys.all, " "), "readme.md docs git");
    cr_assert_eq(keys.own_count, 1);
}
