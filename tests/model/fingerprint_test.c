/* Fingerprints and their threats. */
#include "model/threat.h"
#include "tests/support/harness.h"

#include <stdlib.h>

#define ROUNDS 2000

static unsigned short seed[3] = {7, 7, 7};

static int below(int limit) {
    return (int)(nrand48(seed) % limit);
}

static score_t any_score(void) {
    score_t score = {.failed = below(4) == 0};
    int form = below(6);
    if (form == 0) {
        score.unaddressed = true;
        return score;
    }
    score.low = score.high = below(STRENGTH_MAX + 1);
    if (form == 1) {
        score.has_granularity = true;
        score.granularity = below(GRANULARITY_MAX + 1);
    } else if (form >= 4) {
        score.high += below(STRENGTH_MAX + 1 - score.low);
    }
    return score;
}

static fingerprint_t any_fingerprint(void) {
    fingerprint_t fingerprint = {.has_response = below(2), .has_delay = below(2)};
    for (layer_t layer = 0; layer < LAYER_COUNT; layer++) {
        fingerprint.layers[layer] = any_score();
    }
    fingerprint.response = fingerprint.has_response ? any_score() : (score_t){0};
    fingerprint.delay_us = fingerprint.has_delay * (below(2) ? HOUR_US : SECOND_US) * below(100);
    return fingerprint;
}

static fingerprint_t parsed(const char *text) {
    fingerprint_t fingerprint;
    failure_t failure;
    cr_assert(fingerprint_parse(text_from(text), &fingerprint, &failure), "%s", failure.message);
    return fingerprint;
}

static text_t compact(fingerprint_t fingerprint) {
    return fingerprint_format(test_arena(), &fingerprint, FINGERPRINT_COMPACT);
}

static fingerprint_t stack(fingerprint_t a, fingerprint_t b) {
    return fingerprint_compose(&a, &b);
}

static bool same_score(score_t a, score_t b) {
    return a.low == b.low && a.high == b.high && a.unaddressed == b.unaddressed &&
           a.failed == b.failed && a.has_granularity == b.has_granularity &&
           a.granularity == b.granularity;
}

static bool same(fingerprint_t a, fingerprint_t b) {
    bool equal = a.has_response == b.has_response && same_score(a.response, b.response) &&
                 a.has_delay == b.has_delay && a.delay_us == b.delay_us;
    for (layer_t layer = 0; layer < LAYER_COUNT; layer++) {
        equal = equal && same_score(a.layers[layer], b.layers[layer]);
    }
    return equal;
}

Test(fingerprint, reads_every_form) {
    static const char *const cases[][2] = {
        {"L1:4/L2:4/L3:4/L4:0/L5:2/L6:-/L7:2", "4/4/4/0/2/-/2"},
        {" l7:2 / L6:\u2013 / L5:2.3 / L4:0-4 / L3:1-1 / L2:4 / L1:4 ", "4/4/1/?/2.3/-/2"},
        {"?/?/?/2!/0-1/0-1/1-2/r:1/H:660 min", "?/?/?/2!/0-1/0-1/1-2/R:1/H:11h"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_text(compact(parsed(cases[i][0])), cases[i][1]);
    }
    fingerprint_t marked = parsed("2/-/2/2!/2/-/2/R:1/H:11h");
    assert_text(fingerprint_format_plain(test_arena(), &marked), "2/-/2/2/2/-/2");
    fingerprint_t partly_known = parsed("2/?/2/2/2/-/2");
    assert_text(fingerprint_format_plain(test_arena(), &partly_known), "");
}

Test(fingerprint, names_each_mistake) {
    static const char *const cases[][2] = {
        {"", "not a fingerprint"},
        {"2/2/2/2/2/2", "missing L7"},
        {"2/2/2/2/2/2/2/2", "too many parts"},
        {"2/2/5/2/2/2/2", "bad score '5'"},
        {"2/2/2.4/2/2/2/2", "bad score '2.4'"},
        {"2/2/3-1/2/2/2/2", "bad score '3-1'"},
        {"2/2//2/2/2/2", "bad score ''"},
        {"L1:2/L1:2", "part 2 of the fingerprint repeats"},
        {"L8:2/2", "unknown label 'L8'"},
        {"2/2/2/2/2/2/2/H:soon", "bad time 'soon'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fingerprint_t fingerprint;
        failure_t failure;
        cr_assert_not(fingerprint_parse(text_from(cases[i][0]), &fingerprint, &failure));
        assert_contains(text_from(failure.message), cases[i][1]);
    }
}

Test(fingerprint, printing_then_parsing_changes_nothing) {
    for (int round = 0; round < ROUNDS; round++) {
        fingerprint_t original = any_fingerprint();
        text_t text = fingerprint_format(test_arena(), &original,
                                         round % 2 ? FINGERPRINT_LONG : FINGERPRINT_COMPACT);
        cr_assert(same(parsed(text.data), original), "%s", text.data);
    }
}

Test(fingerprint, composition_takes_the_maximum) {
    assert_text(compact(stack(parsed("4.1/-/0/2!/?/0-1/2.1/H:1h"), parsed("2.3/-/-/1/2/3/2.2"))),
                "4.1/-/0/2/2-4/3/2.2");
}

Test(fingerprint, composition_keeps_its_laws) {
    fingerprint_t nothing = parsed("-/-/-/-/-/-/-");
    for (int round = 0; round < ROUNDS; round++) {
        fingerprint_t a = any_fingerprint();
        fingerprint_t b = any_fingerprint();
        fingerprint_t c = any_fingerprint();
        cr_assert(same(stack(a, b), stack(b, a)), "commutes: %s", compact(a).data);
        cr_assert(same(stack(stack(a, b), c), stack(a, stack(b, c))), "associates");
        cr_assert(same(stack(a, a), fingerprint_design(&a)), "is idempotent");
        cr_assert(same(stack(a, nothing), fingerprint_design(&a)), "has an identity");
        fingerprint_t both = stack(a, b);
        for (threat_t threat = 0; threat < THREAT_COUNT; threat++) {
            cr_assert_geq(threat_cover(threat, &both).worst, threat_cover(threat, &a).worst);
        }
    }
}

/* The taxonomy's table, written out again with no code in common. `l` counts from 1. */
static cover_t of_three(int a, int b, int c) {
    return a >= 2 && b >= 2 && c >= 2 ? COVER_ADDRESSED : (cover_t)(a >= 2 || b >= 2 || c >= 2);
}

static cover_t by_the_book(threat_t threat, const int *l) {
    cover_t local = of_three(l[1], l[3], l[3]);
    cover_t remote = of_three(l[4], l[6], l[6]);
    const cover_t covers[THREAT_COUNT] = {
        of_three(l[3], l[4], l[5]),
        of_three(l[3], l[4], l[7]),
        local < remote ? local : remote,
        of_three(l[4], l[1], l[1]),
        of_three(l[1], l[3], l[6]),
        l[1] >= 3 && l[2] >= 2 ? COVER_ADDRESSED : (cover_t)(l[1] >= 2 || l[2] >= 2),
        of_three(l[2], l[1], l[1]),
    };
    return covers[threat];
}

/* Tries every strength that the ranges allow, from `layer` on. */
static void brute_force(threat_t threat, const fingerprint_t *fingerprint, layer_t layer, int *l,
                        cover_range_t *range) {
    if (layer < LAYER_COUNT) {
        score_t score = fingerprint->layers[layer];
        for (l[layer + 1] = score.low; l[layer + 1] <= score.high; l[layer + 1]++) {
            brute_force(threat, fingerprint, layer + 1, l, range);
        }
        return;
    }
    cover_t cover = by_the_book(threat, l);
    range->worst = cover < range->worst ? cover : range->worst;
    range->best = cover > range->best ? cover : range->best;
    for (layer_t raised = 0; raised < LAYER_COUNT; raised++) {
        if (l[raised + 1]++ < fingerprint->layers[raised].high && by_the_book(threat, l) != cover) {
            range->ask_for |= LAYER_BIT(raised);
        }
        l[raised + 1]--;
    }
}

Test(fingerprint, ranges_agree_with_brute_force) {
    int undetermined = 0;
    for (int round = 0; round < ROUNDS; round++) {
        fingerprint_t fingerprint = round ? any_fingerprint() : fingerprint_unknown();
        for (threat_t threat = 0; threat < THREAT_COUNT; threat++) {
            int strengths[LAYER_COUNT + 1] = {0};
            cover_range_t expected = {.worst = COVER_ADDRESSED, .best = COVER_NONE};
            brute_force(threat, &fingerprint, 0, strengths, &expected);
            cover_range_t actual = threat_cover(threat, &fingerprint);
            cr_assert(actual.worst == expected.worst && actual.best == expected.best &&
                          actual.ask_for == expected.ask_for,
                      "%s of %s", threat_ids[threat], compact(fingerprint).data);
            undetermined += actual.worst != actual.best;
        }
    }
    cr_assert_gt(undetermined, ROUNDS / 4, "the rounds must reach undetermined results");
}
