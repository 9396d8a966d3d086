/* A sort of request that is seen often gets a shortlist of rules, which must change no hit. */
#include "tests/support/rules.h"

#define RULE(title, detection)                                                                     \
    "---\ntitle: " title                                                                           \
    "\nlogsource: {product: sandtrail, category: request}\ndetection: " detection "\n"

static event_t request(unsigned variety) {
    const char *methods[] = {"GET", "PUT"};
    const char *paths[] = {"/a/secret.env", "/index.html", "/admin/x"};
    event_t event = {.kind = KIND_REQUEST, .action = text_from(methods[variety % 2])};
    event_add_trace(test_arena(), &event, TRACE_METHOD, event.action);
    event_add_trace(test_arena(), &event, TRACE_PATH, text_from(paths[variety % 3]));
    event_add_number(test_arena(), &event, TRACE_STATUS, variety % 5 ? 200 : 403);
    event_add_trace(test_arena(), &event, TRACE_USER_AGENT,
                    variety % 7 < 2 ? text_from(variety % 7 ? "curl/8" : "Mozilla") : TEXT(""));
    return event;
}

static text_t titles_of(hits_t hits) {
    texts_t titles = {0};
    LIST_EACH (const hit_t, hit, hits.list) {
        LIST_PUSH(test_arena(), &titles, hit->rule->title);
    }
    return texts_join(test_arena(), titles, " ");
}

Test(shortlist, gives_the_hits_of_a_scanner_that_has_seen_nothing) {
    const ruleset_t *rules = sound_rules(
        RULE("read", "{a: {method: GET, status: 200, path|endswith: .env}, condition: a}") RULE(
            "other", "{a: {method: GET}, b: {path|startswith: /admin}, condition: not a and not b}")
            RULE("either",
                 "{a: {status|gte: 400}, b: {user_agent|startswith: curl}, condition: a or b}")
                RULE("unnamed", "{a: {user_agent: null, effect: modify}, condition: a}"));
    scanner_t *seasoned = scanner_create(rules);
    struct sort *sorts[2 * 5 * 7] = {0}; /* varieties repeat, but for their paths */
    uint32_t hits = 0;
    for (unsigned i = 0; i < 4000; i++) {
        event_t event = request(i);
        subject_t subject = {.event = &event, .family = FAMILY_WEB};
        scanner_t *fresh = scanner_create(rules);
        text_t expected = titles_of(scanner_scan(fresh, &subject));
        subject.sort = i % 11 ? &sorts[i % COUNT_OF(sorts)] : NULL;
        assert_text(titles_of(scanner_scan(seasoned, &subject)),
                    expected.size ? expected.data : "");
        hits += expected.size > 0;
        scanner_free(fresh);
    }
    scanner_free(seasoned);
    cr_assert_not_null(sorts[0]);
    cr_assert(hits > 1000 && hits < 4000);
}
