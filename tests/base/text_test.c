/* Texts, and the small things built on them. */
#include "base/address.h"
#include "base/digest.h"
#include "base/hash_set.h"
#include "base/map.h"
#include "base/parallel.h"
#include "base/pattern.h"
#include "base/url.h"
#include "tests/support/harness.h"

Test(text, reads_integers_whole_and_without_overflow) {
    int64_t number = 0;
    cr_assert(text_to_integer(TEXT("-9223372036854775808"), &number) && number == INT64_MIN);
    cr_assert_not(text_to_integer(TEXT("9223372036854775808"), &number));
    cr_assert_not(text_to_integer(TEXT("12a"), &number));
    cr_assert_not(text_to_integer(TEXT("-"), &number));
    assert_text(arena_integer(test_arena(), INT64_MIN), "-9223372036854775808");
}

Test(text, shortens_between_characters) {
    assert_text(text_shorten(TEXT("a\xe2\x82\xac!"), 3), "a");
    cr_assert_eq(text_utf8_length(TEXT("\xed\xa0\x80")), 0);
}

Test(map, keeps_every_key_in_order_of_insertion) {
    map_t map = {0};
    for (int64_t i = 0; i < 1000; i++) {
        *(int64_t *)map_obtain(test_arena(), &map, MAP_KEY(i), sizeof i) = i * i;
    }
    int64_t key = 31;
    cr_assert_eq(*(int64_t *)map_get(&map, MAP_KEY(key)), 961);
    cr_assert_eq(*(int64_t *)map.entries.items[999].value, 998001);
    cr_assert_null(map_get(&map, TEXT("absent")));
}

Test(hash_set, holds_what_was_added_and_nothing_else) {
    hash_set_t set = {0};
    for (int64_t i = 0; i < 200000; i++) {
        int64_t even = i / 2 * 2;
        hash_set_add(&set, MAP_KEY(even));
    }
    cr_assert_eq(set.count, 100000);
    size_t wrong = 0;
    for (int64_t i = 0; i < 200000; i++) {
        wrong += hash_set_holds(&set, MAP_KEY(i)) != (i % 2 == 0);
    }
    cr_assert_eq(wrong, 0);
    hash_set_release(&set);
}

Test(address, tells_what_a_network_holds) {
    network_t network;
    address_t address;
    cr_assert(network_parse(TEXT("192.0.2.8/29"), &network));
    cr_assert(address_parse(TEXT("::ffff:192.0.2.15"), &address) &&
              network_contains(network, address));
    assert_text(address_format(test_arena(), address), "192.0.2.15");
    cr_assert(address_parse(TEXT("192.0.2.16"), &address) && !network_contains(network, address));
    cr_assert_not(network_parse(TEXT("192.0.2.8/33"), &network));
    cr_assert(host_in_domain(TEXT("API.a.example."), TEXT("a.example")));
    cr_assert_not(host_in_domain(TEXT("evila.example"), TEXT("a.example")));
}

Test(url, normalises_hosts_and_leaves_paths_alone) {
    url_t url;
    cr_assert(url_parse(test_arena(), TEXT("HTTPS://u:p@2130706433/a/../b?q=x%20y"), &url));
    assert_text(url.host, "127.0.0.1");
    assert_text(url.port, "443");
    assert_text(url.path, "/a/../b");
    assert_text(url_query_value(test_arena(), url.query, TEXT("q")), "x y");
}

Test(digest, matches_published_vectors) {
    text_t bytes;
    assert_text(digest_format(test_arena(), digest_of(TEXT("abc"))),
                "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    cr_assert(base64_decode(test_arena(), TEXT("Zm9v\nYmE"), &bytes));
    assert_text(bytes, "fooba");
    assert_text(base64_encode(test_arena(), bytes), "Zm9vYmE=");
    cr_assert_not(base64_decode(test_arena(), TEXT("Zm9v!mE="), &bytes));
}

Test(pattern, gives_up_instead_of_running_for_ever) {
    failure_t failure;
    pattern_t *pattern = pattern_compile(TEXT("^(a|aa)+$"), 0, &failure);
    text_t subject = TEXT("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!");
    cr_assert_eq(pattern_search(pattern, subject, 0, NULL), PATTERN_GAVE_UP);
    cr_assert_eq(pattern_search(pattern, TEXT("aaa"), 0, NULL), PATTERN_FOUND);
    pattern_free(pattern);
}

Test(text, puts_exactly_its_bytes_at_every_length) {
    static const text_t all = TEXT_INIT("@AZ[`az{\xc1\xda The Quick Brown Fox Jumps Over It");
    static const text_t lowered = TEXT_INIT("@az[`az{\xc1\xda the quick brown fox jumps over it");
    for (size_t size = 0; size <= all.size; size++) {
        char room[64] = {0};
        cr_assert_eq(text_put(room, text_slice(all, 0, size)), room + size);
        cr_assert(text_equal(text_from(room), text_slice(all, 0, size)));
        cr_assert_eq(text_put_lower(room, text_slice(all, 0, size)), room + size);
        cr_assert(text_equal(text_from(room), text_slice(lowered, 0, size)));
    }
}

Test(text, counts_a_byte_at_every_length) {
    char bytes[50];
    memset(bytes, '\x8a', sizeof bytes);
    for (size_t size = 0; size <= sizeof bytes; size++) {
        cr_assert_eq(text_count_byte((text_t){bytes, size}, '\x8a'), size);
        cr_assert_eq(text_count_byte((text_t){bytes, size}, '\n'), 0);
    }
}

Test(text, counts_more_of_a_byte_than_a_lane_can) {
    const size_t size = 10007;
    text_t text = {memset(arena_reserve(test_arena(), size), '\n', size), size};
    cr_assert_eq(text_count_byte(text, '\n'), size);
}

/* The text is mostly of one letter, so that a needle's ends fit in many places. */
Test(text, finds_what_memmem_finds_at_every_length_and_place) {
    static const text_t all = TEXT_INIT("aaabaaaaaaaaabaaaaaaaaaaaaaaaa\xe9"
                                        "aaaaaaaaaa\0aaaaaaaaaaaaaaaaaaaaabaaaaaaaaaaaaaaaaaaabba");
    size_t wrong = 0;
    for (size_t size = 1; size <= all.size; size++) {
        for (size_t start = 0; start < all.size; start++) {
            for (size_t end = start + 1; end <= all.size; end++) {
                text_t needle = text_slice(all, start, end);
                const char *found = memmem(all.data, size, needle.data, needle.size);
                wrong += text_find(text_slice(all, 0, size), needle) !=
                         (found ? (size_t)(found - all.data) : TEXT_NOT_FOUND);
            }
        }
    }
    cr_assert_eq(wrong, 0);
}

typedef struct {
    pattern_t *patterns[200];
    _Atomic size_t found;
} first_searches_t;

static void search_each_pattern(void *context, size_t thread) {
    (void)thread;
    first_searches_t *searches = context;
    for (size_t i = 0; i < COUNT_OF(searches->patterns); i++) {
        searches->found +=
            pattern_search(searches->patterns[i], TEXT("x abab1"), 0, NULL) == PATTERN_FOUND;
    }
}

Test(pattern, may_be_first_searched_by_many_threads_at_once) {
    first_searches_t searches = {0};
    failure_t failure;
    for (size_t i = 0; i < COUNT_OF(searches.patterns); i++) {
        searches.patterns[i] = pattern_compile(TEXT("(ab|cd)+\\d"), 0, &failure);
    }
    parallel_for(4, 4, search_each_pattern, &searches);
    cr_assert_eq(searches.found, 4 * COUNT_OF(searches.patterns));
    for (size_t i = 0; i < COUNT_OF(searches.patterns); i++) {
        pattern_free(searches.patterns[i]);
    }
}
