/* Correlation rules. */
#include "tests/support/rules.h"

#define RULE(name)                                                                                 \
    "---\ntitle: " name "\nlogsource: {product: sandtrail, category: event}\n"                     \
    "detection: {s: {action: " name "}, condition: s}\n"
#define CORRELATION(name, body) "---\ntitle: " name "\ncorrelation: {" body "}\n"

/* Events written as "SECOND ACTION ACTOR TARGET", with commas between. */
static text_t found(const char *yaml, const char *events) {
    collection_t collection = {0};
    for (text_t rest = text_from(events); rest.size;) {
        text_t words = text_cut(&rest, ',');
        int64_t second = 0;
        cr_assert(text_to_integer(text_word(&words), &second));
        event_t event = {.start_us = second * SECOND_US, .action = text_word(&words)};
        event.actor = text_word(&words);
        event.target = text_word(&words);
        LIST_PUSH(test_arena(), &collection.events, event);
    }
    return hits_in(sound_rules(yaml), &collection);
}

Test(correlation, counts_slide_include_both_ends_and_keep_groups_apart) {
    const char *yaml = RULE("a") CORRELATION(
        "c", "type: event_count, rules: [a], group-by: actor, timespan: 1m, condition: {gte: 3}");
    assert_text(found(yaml, "0 a ann, 59 a ann, 61 a ann, 119 a ann"), "c@1+2+3");
    assert_text(found(yaml, "0 a ann, 30 a ann, 61 a ann"), "");
    assert_text(found(yaml, "0 a ann, 1 a bob, 2 a ann, 3 a, 4 a, 5 a"), "");
    assert_text(found(yaml, "9 a ann, 1 a ann, 5 a ann"), "c@1+2+0");
}

Test(correlation, the_tail_of_a_burst_does_not_pass_an_upper_bound) {
    const char *yaml = RULE("a")
        CORRELATION("c", "type: event_count, rules: [a], timespan: 10s, condition: {gt: 1, lt: 3}");
    assert_text(found(yaml, "0 a, 1 a, 2 a, 3 a, 50 a, 70 a, 71 a"), "c@5+6");
}

Test(correlation, values_are_counted_summed_and_averaged) {
    const char *shape = RULE("a")
        CORRELATION("c", "type: %s, rules: [a], timespan: 1h, condition: {field: target, %s}");
    const char *distinct = arena_format(test_arena(), shape, "value_count", "gte: 2").data;
    assert_text(found(distinct, "0 a ann x, 1 a ann x, 2 a ann"), "");
    assert_text(found(distinct, "0 a ann x, 1 a ann y"), "c@0+1");
    const char *sum = arena_format(test_arena(), shape, "value_sum", "gt: 10").data;
    assert_text(found(sum, "0 a ann 5, 1 a ann 5, 9000 a ann 4, 9001 a ann 7"), "c@2+3");
    const char *mean = arena_format(test_arena(), shape, "value_avg", "eq: 6").data;
    assert_text(found(mean, "0 a ann 5, 1 a ann 7"), "c@0+1");
}

Test(correlation, temporal_takes_any_order_and_ordered_only_its_own) {
    const char *yaml =
        RULE("a") RULE("b") CORRELATION("any", "type: temporal, rules: [a, b], timespan: 5s")
            CORRELATION("ordered", "type: temporal_ordered, rules: [a, b], timespan: 5s");
    assert_text(found(yaml, "0 b, 1 a"), "any@0+1");
    assert_text(found(yaml, "0 a, 4 a, 8 b"), "any@1+2 ordered@1+2");
    assert_text(found(yaml, "0 a, 6 b"), "");
}

Test(correlation, one_event_does_not_follow_itself) {
    const char *yaml =
        RULE("a") CORRELATION("c", "type: temporal_ordered, rules: [a, a], timespan: 5s");
    assert_text(found(yaml, "0 a"), "");
    assert_text(found(yaml, "0 a, 0 a"), "c@0+1");
}

Test(correlation, aliases_nesting_and_generate) {
    const char *yaml =
        CORRELATION("outer", "type: temporal_ordered, rules: [many, b], timespan: 1m,"
                             " group-by: [who], aliases: {who: {many: actor, b: target}}")
            CORRELATION("many", "type: event_count, rules: [a], group-by: actor, timespan: 5s,"
                                " condition: {gte: 2}, generate: true") RULE("a") RULE("b");
    assert_text(found(yaml, "0 a ann, 1 a ann, 9 b bob ann"), "a@0 a@1 outer@0+1+2");
    assert_text(found(yaml, "0 a ann, 1 a ann, 9 b ann bob"), "a@0 a@1");
}

Test(correlation, an_event_is_listed_once_however_many_members_hold_it) {
    const char *yaml =
        RULE("a") RULE("b") CORRELATION("pair", "type: temporal, rules: [a, b], timespan: 5s")
            CORRELATION("c", "type: temporal, rules: [pair, pair, a], timespan: 5s");
    assert_text(found(yaml, "0 a, 1 b"), "c@0+1");
}

Test(correlation, a_huge_value_leaves_no_mark_on_later_windows) {
    const char *yaml = RULE("a") CORRELATION(
        "c", "type: value_sum, rules: [a], timespan: 5s, condition: {field: target, gte: 10}");
    assert_text(found(yaml, "0 a ann 1e308, 1 a ann 1e308, 99 a ann 1"), "c@0+1");
}

Test(correlation, mistakes_and_missing_rules_are_named) {
    assert_contains(
        load_rules(CORRELATION("c", "type: temporal, rules: [x], timespan: 1w")).mistakes,
        "such as 30s, 5m, 2h or 1d, not '1w'\n3: no rule has the id or name 'x'");
    assert_contains(
        load_rules(CORRELATION("c", "type: temporal, rules: [c], timespan: 1s")).mistakes,
        "go in a circle");
    loaded_t loaded =
        load_rules("title: w\nlogsource: {product: windows}\ndetection: {}\n" CORRELATION(
            "c", "type: temporal, rules: [w], timespan: 1s"));
    assert_contains(loaded.unsupported, "left out the rule 'c': it needs the rule 'w'");
}
