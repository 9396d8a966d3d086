/* Assigning causes one to one, and voting on clocks. */
#include "correlate/link/assignment.h"
#include "correlate/link/ballot.h"
#include "tests/support/harness.h"

#include <math.h>
#include <stdlib.h>

#define EFFECTS 4
#define CAUSES 5

/* The best total from `effect` on, with `barred_effect` not given to `barred_party`. */
static double best_total(candidates_t candidates, uint32_t effect, unsigned used,
                         uint32_t barred_effect, uint32_t barred_party) {
    if (effect == EFFECTS) {
        return 0;
    }
    bool barred = effect == barred_effect;
    double best = barred && barred_party == PARTY_NOBODY
                      ? -INFINITY
                      : best_total(candidates, effect + 1, used, barred_effect, barred_party);
    LIST_EACH (const candidate_t, candidate, candidates) {
        if (candidate->effect == effect && !(used >> candidate->cause & 1) &&
            !(barred && candidate->party == barred_party)) {
            best = fmax(best, candidate->bits + best_total(candidates, effect + 1,
                                                           used | 1U << candidate->cause,
                                                           barred_effect, barred_party));
        }
    }
    return best;
}

static candidates_t random_candidates(unsigned *seed) {
    const uint32_t parties[CAUSES] = {0, 0, 1, 2, PARTY_NOBODY};
    candidates_t candidates = {0};
    for (uint32_t pair = 0; pair < EFFECTS * CAUSES; pair++) {
        if (rand_r(seed) % 2) {
            LIST_PUSH(test_arena(), &candidates,
                      (candidate_t){.effect = pair % EFFECTS,
                                    .cause = pair / EFFECTS,
                                    .party = parties[pair / EFFECTS],
                                    .bits = rand_r(seed) % 16 - 4});
        }
    }
    return candidates;
}

Test(assignment, agrees_with_brute_force_on_totals_and_margins) {
    unsigned seed = 7;
    for (int round = 0; round < 2000; round++) {
        candidates_t candidates = random_candidates(&seed);
        const decision_t *decisions = assignment_solve(test_arena(), &candidates, EFFECTS, CAUSES);
        double best = best_total(candidates, 0, 0, EFFECTS, 0);
        double total = 0;
        for (uint32_t effect = 0; effect < EFFECTS; effect++) {
            const candidate_t *chosen = decisions[effect].chosen == CANDIDATE_NONE
                                            ? NULL
                                            : &candidates.items[decisions[effect].chosen];
            double margin =
                best - best_total(candidates, 0, 0, effect, chosen ? chosen->party : PARTY_NOBODY);
            cr_assert_eq(decisions[effect].margin_bits, fmin(margin, MARGIN_MOST_BITS), "round %d",
                         round);
            total += chosen ? chosen->bits : 0;
        }
        cr_assert_eq(total, best, "round %d", round);
    }
}

static void vote_for(ballot_t *ballot, int64_t first_ms, int64_t step_ms, size_t count) {
    window_t offsets[64];
    for (size_t i = 0; i < count; i++) {
        int64_t from_us = (first_ms + (int64_t)i * step_ms) * MILLISECOND_US;
        offsets[i] = (window_t){from_us, from_us + SECOND_US};
    }
    ballot_vote(ballot, offsets, count);
}

Test(ballot, rare_traces_move_a_clock_to_a_whole_second) {
    ballot_t ballot = {.arena = test_arena()};
    vote_for(&ballot, 7199200, 0, 1);
    vote_for(&ballot, 7199600, 0, 1);
    vote_for(&ballot, 7199900, 0, 1);
    tally_t tally = ballot_tally(&ballot);
    cr_assert(tally.decided);
    cr_assert_eq(tally.offset_us, 2 * HOUR_US);
    cr_assert_eq(tally.uncertainty_us, 200 * MILLISECOND_US);
}

Test(ballot, a_request_made_every_few_seconds_fits_any_clock) {
    ballot_t ballot = {.arena = test_arena()};
    for (int voter = 0; voter < 6; voter++) {
        vote_for(&ballot, 10000, 5000, 40);
    }
    cr_assert_not(ballot_tally(&ballot).decided);
}
