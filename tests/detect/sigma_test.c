/* Sigma's values, modifiers and conditions, and what loading says of bad rules. */
#include "base/digest.h"
#include "tests/support/rules.h"

#include <fnmatch.h>

#define HEAD "title: r\nlogsource: {product: sandtrail, category: event}\n"

static const char *rule_with(const char *detection) {
    return arena_format(test_arena(), HEAD "detection: {%s}\n", detection).data;
}

static bool matches(const char *yaml, event_t event) {
    collection_t collection = {.events = {&event, 1, 1}};
    return hits_in(sound_rules(yaml), &collection).size;
}

static bool selects(const char *selection, const char *json) {
    text_t detection = arena_format(test_arena(), "s: %s, condition: s", selection);
    return matches(rule_with(detection.data),
                   (event_t){.kind = KIND_OTHER, .json = text_from(json)});
}

static const struct {
    const char *term; /* follows "native.v" */
    const char *passes;
    const char *fails;
} terms[] = {
    {": Abc", "\"aBC\"", "\"abcd\""},
    {"|cased: Abc", "\"Abc\"", "\"abc\""},
    {": a*c?", "\"abbc\u00e9\"", "\"abbc\""},
    {": '*a?'", "\"xa\u20ac\"", "\"xa\u20acx\""},
    {": a*a", "\"aa\"", "\"a\""},
    {": 'a\\*'", "\"a*\"", "\"ab\""},
    {": 'a\\\\*'", "\"a\\\\b\"", "\"ab\""},
    {": 'c:\\dir'", "\"C:\\\\DIR\"", "\"c:dir\""},
    {": '*'", "{\"a\": 1}", "null"},
    {": ''", "\"\"", "\"a\""},
    {": null", "null", "\"\""},
    {": 403", "403", "4030"},
    {": true", "true", "false"},
    {": [one, three]", "[\"two\", \"three\"]", "[\"two\"]"},
    {"|contains: ware", "\"softWARE 2\"", "\"war e\""},
    {"|startswith: soft", "\"software\"", "\"a soft\""},
    {"|endswith: ware", "\"ware ware\"", "\"wares\""},
    {"|contains|all: [red, blue]", "\"blue red\"", "\"red\""},
    {"|neq: [a, b]", "\"c\"", "\"b\""},
    {"|neq: a", "\"c\"", "null"},
    {"|exists: true", "0", "null"},
    {"|exists: false", "null", "0"},
    {"|lt: 5", "4.5", "5"},
    {"|lte: 5", "\"5\"", "\"five\""},
    {"|gt: 5", "6", "5"},
    {"|gte: 5", "5", "4"},
    {"|cidr: 10.1.0.0/16", "\"10.1.9.9\"", "\"10.2.0.1\""},
    {"|cidr: '2001:db8::/32'", "\"2001:DB8::7\"", "\"2001:db9::7\""},
    {"|re: 'b+c$'", "\"abbc\"", "\"aBBc\""},
    {"|re|i: 'b+c$'", "\"aBBc\"", "\"ac\""},
    {"|re: '^caf.$'", "\"café\"", "\"cafés\""},
    {"|re|i: '^É[à-ü]$'", "\"éè\"", "\"ée\""},
    {"|re|m: '^b'", "\"a\\nb\"", "\"ab\""},
    {"|re|s: 'a.b'", "\"a\\nb\"", "\"ab\""},
    {"|windash|contains: ' -f a-b'", "\"x \u2013f a-b\"", "\"x -f a/b\""},
    {"|base64: secret", "\"c2VjcmV0\"", "\"secret\""},
    {"|wide|base64: ab", "\"YQBiAA==\"", "\"YWI=\""},
    {"|utf16be|base64: ab", "\"AGEAYg==\"", "\"YQBiAA==\""},
    {"|utf16|base64: ab", "\"//5hAGIA\"", "\"YQBiAA==\""},
    {"|hour: 9", "\"2026-07-13T09:10:00Z\"", "\"2026-07-13T10:09:00Z\""},
    {"|week|gt: 28", "\"2026-07-13\"", "\"2026-07-12\""},
    {"|fieldref: native.w", "\"Other\"", "\"native.w\""},
    {"|fieldref|endswith: native.w", "\"another\"", "\"others\""},
    {".a.b: 1", "[{\"a\": {\"b\": 2}}, {\"A.b\": 1}]", "{\"ab\": 1}"},
};

Test(sigma, each_modifier_passes_and_fails_what_it_should) {
    for (size_t row = 0; row < COUNT_OF(terms); row++) {
        const char *selection = arena_format(test_arena(), "{native.v%s}", terms[row].term).data;
        const char *shape = "{\"v\": %s, \"w\": \"other\"}";
        cr_expect(selects(selection, arena_format(test_arena(), shape, terms[row].passes).data),
                  "%s should pass %s", selection, terms[row].passes);
        cr_expect_not(selects(selection, arena_format(test_arena(), shape, terms[row].fails).data),
                      "%s should fail %s", selection, terms[row].fails);
    }
}

Test(sigma, base64offset_finds_a_value_at_any_alignment) {
    const char *yaml = rule_with("s: {input|base64offset|contains: /bin/bash}, condition: s");
    const char *const texts[] = {"/bin/bash -i", "x/bin/bash", "xy/bin/bash;", "xy/bin/dash;"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        event_t event = {.input = base64_encode(test_arena(), text_from(texts[i]))};
        cr_expect_eq(matches(yaml, event), i < 3, "%s", texts[i]);
    }
}

Test(sigma, lists_of_maps_and_keywords) {
    const char *json = "{\"a\": \"north wind\", \"b\": \"rain\"}";
    cr_expect(selects("[{native.a: x}, {native.b: rain}]", json));
    cr_expect_not(selects("{native.a: x, native.b: rain}", json));
    cr_expect(selects("[snow, WIND]", json));
    cr_expect(selects("{'|all': [rain, wind]}", json));
    cr_expect_not(selects("{'|all': [snow, wind]}", json));
}

Test(sigma, conditions_bind_as_the_specification_says) {
    static const struct {
        const char *condition;
        bool holds;
    } rows[] = {
        {"yes1 or no1 and no2", true},
        {"(yes1 or no1) and no2", false},
        {"not no1 and no2", false},
        {"not (no1 and no2)", true},
        {"all of yes*", true},
        {"all of *1", false},
        {"1 of *2", true},
        {"not 1 of no*", true},
        {"all of them", false},
        {"1 of them", true},
        {"[no1, yes2]", true},
        {"yes1 AND NOT(no1)", true},
    };
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        text_t detection =
            arena_format(test_arena(),
                         "yes1: {input: rain}, yes2: {input: r*}, no1: {input: snow},"
                         " no2: {output: rain}, condition: %s",
                         rows[row].condition);
        cr_expect_eq(matches(rule_with(detection.data), (event_t){.input = TEXT("rain")}),
                     rows[row].holds, "%s", rows[row].condition);
    }
    cr_expect(matches(rule_with("a: {input: rain}, _b: {input: snow}, condition: all of them"),
                      (event_t){.input = TEXT("rain")}));
}

static const char *random_word(uint32_t *seed, const char *alphabet, uint32_t longest) {
    char *word = arena_alloc(test_arena(), longest + 1, 1);
    for (uint32_t i = 0, size = 1 + (*seed >> 8) % longest; i < size; i++) {
        *seed = *seed * 1664525 + 1013904223;
        word[i] = alphabet[(*seed >> 16) % strlen(alphabet)];
    }
    return word;
}

/* This goes through the prefilter, which must never lose a match. */
Test(sigma, many_wildcards_at_once_agree_with_fnmatch) {
    enum {
        RULES = 200,
        EVENTS = 300
    };
    uint32_t seed = 7;
    const char *patterns[RULES];
    buffer_t yaml = {0};
    for (int i = 0; i < RULES; i++) {
        patterns[i] = random_word(&seed, "aaabbB*?", 8);
        buffer_format(&yaml,
                      "---\ntitle: r%d\nlogsource: {product: sandtrail, category: event}\n"
                      "detection: {s: {input: '%s'}, condition: s}\n",
                      i, patterns[i]);
    }
    collection_t collection = {0};
    buffer_t expected = {0};
    for (int event = 0; event < EVENTS; event++) {
        const char *word = random_word(&seed, "aAb", 9);
        LIST_PUSH(test_arena(), &collection.events, (event_t){.input = text_from(word)});
        for (int i = 0; i < RULES; i++) {
            if (fnmatch(patterns[i], word, FNM_CASEFOLD) == 0) {
                buffer_format(&expected, "%sr%d@%d", expected.size ? " " : "", i, event);
            }
        }
    }
    cr_assert_gt(expected.size, 1000);
    assert_text(hits_in(sound_rules(buffer_finish(&yaml, test_arena()).data), &collection),
                buffer_finish(&expected, test_arena()).data);
}

Test(sigma, a_regular_expression_that_gives_up_is_neither_a_match_nor_a_miss) {
    static const struct {
        const char *condition;
        uint32_t hits;
        uint32_t undecided;
    } rows[] = {
        {"slow", 0, 1}, {"not slow", 0, 1}, {"slow or yes", 1, 0}, {"slow and not yes", 0, 0}};
    event_t event = {.input = TEXT("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!")};
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        text_t detection = arena_format(
            test_arena(), "slow: {input|re: '^(a|aa)+$'}, yes: {input: 'a*'}, condition: %s",
            rows[row].condition);
        scanner_t *scanner = scanner_create(sound_rules(rule_with(detection.data)));
        hits_t hits = scanner_scan(scanner, &(subject_t){.event = &event});
        cr_expect_eq(hits.list.count, rows[row].hits, "%s", rows[row].condition);
        cr_expect_eq(hits.undecided.count, rows[row].undecided, "%s", rows[row].condition);
        scanner_free(scanner);
    }
}

Test(sigma, a_message_is_quoted_by_the_sentence_that_matched) {
    event_t event = {.kind = KIND_MESSAGE, .input = TEXT("Fine. It is v1.2 of a Proxy! So be it.")};
    scanner_t *scanner = scanner_create(sound_rules(rule_with("s: [proxy], condition: s")));
    assert_text(scanner_scan(scanner, &(subject_t){.event = &event}).list.items[0].quote,
                "It is v1.2 of a Proxy!");
    scanner_free(scanner);
}

Test(sigma, a_filter_narrows_a_rule_wherever_it_comes) {
    const char *yaml = "title: f\nfilter: {rules: [r], mine: {actor: me}, condition: not mine}\n"
                       "---\n" HEAD "detection: {s: {input: rain}, condition: s}\n";
    cr_expect(matches(yaml, (event_t){.actor = TEXT("you"), .input = TEXT("rain")}));
    cr_expect_not(matches(yaml, (event_t){.actor = TEXT("me"), .input = TEXT("rain")}));
}

Test(sigma, any_number_of_filters_may_narrow_one_rule) {
    buffer_t yaml = {0};
    buffer_add_string(&yaml,
                      HEAD "detection: {s: {input: rain}, condition: s}\n---\n"
                           "title: f\nfilter: {mine: {actor: me}, condition: not mine, rules: [r");
    for (int i = 0; i < 150000; i++) {
        buffer_add_string(&yaml, ",r");
    }
    buffer_add_string(&yaml, "]}\n");
    cr_expect(matches(buffer_finish(&yaml, test_arena()).data, (event_t){.input = TEXT("rain")}));
}

Test(sigma, every_mistake_is_named_with_its_line_in_one_run) {
    loaded_t loaded = load_rules(HEAD "level: severe\n"
                                      "detection:\n"
                                      "  a: {inptu: x}\n"
                                      "  b: {input|contans: x}\n"
                                      "  c: {input|re: '(x'}\n"
                                      "  d: {server|cidr: 10.0.0.0/40}\n"
                                      "  e: {status|gt: many}\n"
                                      "  f: {}\n"
                                      "  condition: a and (b or z)\n"
                                      "sandtrail: {signal: bypass, threats: [T9], stpe: x}\n");
    assert_contains(loaded.mistakes, "3: unknown level 'severe'");
    assert_contains(loaded.mistakes, "5: unknown field 'inptu'; did you mean 'input'");
    assert_contains(loaded.mistakes, "6: unknown modifier 'contans'; did you mean 'contains'");
    assert_contains(loaded.mistakes, "7: bad regular expression '(x'");
    assert_contains(loaded.mistakes, "8: expected a network such as 10.0.0.0/8, not '10.0.0.0/40'");
    assert_contains(loaded.mistakes, "9: expected a number, not 'many'");
    assert_contains(loaded.mistakes, "10: the selection 'f' is empty");
    assert_contains(loaded.mistakes, "11: unknown selection 'z' in the condition 'a and (b or z)'");
    assert_contains(loaded.mistakes, "12: unknown key 'stpe'; did you mean 'step'");
    assert_contains(loaded.mistakes, "12: unknown threat 'T9'");
    assert_contains(loaded.mistakes, "12: missing 'layer'");
    cr_expect_eq(ruleset_count(loaded.rules), 0);
}

Test(sigma, broken_conditions_are_mistakes) {
    const char *const conditions[] = {"s and", "(s", "s s", "2 of s", "1 of t*", "''", "s)"};
    for (size_t i = 0; i < COUNT_OF(conditions); i++) {
        text_t detection = arena_format(test_arena(), "s: [x], condition: %s", conditions[i]);
        assert_contains(load_rules(rule_with(detection.data)).mistakes, "in the condition");
    }
    char *deep = arena_alloc(test_arena(), 100001, 1);
    memset(deep, '(', 100000);
    text_t detection = arena_format(test_arena(), "s: [x], condition: %s", deep);
    assert_contains(load_rules(rule_with(detection.data)).mistakes, "too many levels");
}

Test(sigma, what_cannot_be_supported_is_left_out_with_its_reason) {
    static const char *const rows[][2] = {
        {"title: r\nlogsource: {product: windows}\ndetection: {s: [x], condition: s}",
         "2: left out the rule 'r': no log that sandtrail reads is 'product: windows'"},
        {"title: r\nlogsource: {category: proxy}\ndetection: {s: {ja3: x}, condition: s}",
         "3: left out the rule 'r': no log that sandtrail reads gives the field 'ja3'"},
        {HEAD "detection: {s: {actor|expand: '%admins%'}, condition: s}", "needs placeholders"},
        {HEAD "detection: {s: [x], condition: s | count() > 5}", "write a correlation rule"},
        {HEAD "detection: {s: {input|cidr|re: x}, condition: s}", "do not work together"},
        {"action: global\ntitle: r", "'action' is obsolete"},
    };
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        loaded_t loaded = load_rules(rows[row][0]);
        assert_text(loaded.mistakes, "");
        assert_contains(loaded.unsupported, rows[row][1]);
        cr_expect_eq(ruleset_count(loaded.rules), 0);
    }
}

Test(sigma, a_byte_that_is_no_character_hides_nothing_from_a_regular_expression) {
    const ruleset_t *rules = sound_rules("title: t\n"
                                         "logsource: {product: sandtrail, category: tool_call}\n"
                                         "detection: {a: {input|re: '^x.y$'}, condition: a}");
    event_t call = shell_call("x\xFFy", 0, "");
    assert_text(hits_in(rules, &(collection_t){.events = {&call, 1, 1}}), "t@0");
}

/* Both log sources sift the command line, and one command implies several acts. */
Test(sigma, what_a_command_is_sifted_for_holds_for_its_own_acts_and_log_source) {
    const ruleset_t *rules = sound_rules(
        "title: read\nlogsource: {product: sandtrail, category: act}\n"
        "detection: {s: {act: read, command_line|contains: alpha}, condition: s}\n---\n"
        "title: wrote\nlogsource: {product: sandtrail, category: act}\n"
        "detection: {s: {act: write, command_line|contains: gamma}, condition: s}\n---\n"
        "title: ran\nlogsource: {category: process_creation}\n"
        "detection: {s: {CommandLine|contains: beta}, condition: s}\n");
    event_t events[] = {shell_call("cat alpha beta; echo gamma", 0, ""),
                        shell_call("cp delta gamma; cat alpha", 0, ""),
                        shell_call("cp alpha delta", 0, "")};
    collection_t collection = {.events = {events, COUNT_OF(events), COUNT_OF(events)}};
    assert_text(hits_in(rules, &collection), "read@0 ran@0 read@1 wrote@1 read@2");
}
