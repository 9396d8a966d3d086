#include "correlate/link/ballot.h"

#include <math.h>
#include <stdlib.h>

/* A vote's rarity is judged among the offsets this near to it. */
#define NEIGHBOURHOOD_US (30 * SECOND_US)
#define MOST_BITS_A_VOTE 8.0
/* Offsets this near to one another are one answer, not rivals. */
#define SAME_ANSWER_US (3 * SECOND_US)
/* To move a clock takes this many votes, and this lead over every other answer. */
#define LEAST_VOTES 3
#define LEAST_LEAD_BITS 8.0
/* Clocks mostly agree, or differ by whole seconds: such an offset is taken if it fits this well. */
#define ROUND_ALLOWANCE_BITS 1.0
#define ZERO_ALLOWANCE_BITS 4.0

/* A ballot closes at the most voters, or at enough of them once their votes are very many. */
#define MOST_ASKED 20000
#define MOST_VOTERS 400
#define ENOUGH_VOTERS 60
#define MANY_EDGES 50000

typedef struct {
    window_t offsets;
    double bits;
    uint32_t votes;
} level_t;

typedef LIST(level_t) levels_t;
typedef LIST(window_t) windows_t;

static windows_t merge_overlapping(arena_t *arena, const window_t *offsets, size_t count) {
    windows_t merged = {0};
    for (size_t i = 0; i < count; i++) {
        window_t *last = merged.count ? &merged.items[merged.count - 1] : NULL;
        if (last && windows_meet(*last, offsets[i])) {
            *last = window_join(*last, offsets[i]);
        } else {
            LIST_PUSH(arena, &merged, offsets[i]);
        }
    }
    return merged;
}

bool ballot_next(ballot_t *ballot, uint32_t count, uint32_t *voter) {
    /* Stepping by a prime above any count visits each once. */
    const uint64_t step = 2654435761U;
    uint32_t wanted = ballot->edges.count > MANY_EDGES ? ENOUGH_VOTERS : MOST_VOTERS;
    if (ballot->asked >= count || ballot->asked >= MOST_ASKED || ballot->voters >= wanted) {
        return false;
    }
    *voter = (uint32_t)(ballot->asked++ * step % count);
    return true;
}

void ballot_vote(ballot_t *ballot, const window_t *offsets, size_t count) {
    ballot->voters += count > 0;
    arena_t scratch = {0};
    windows_t backed = merge_overlapping(&scratch, offsets, count);
    int64_t nearby_us = 0;
    uint32_t first = 0;
    uint32_t end = 0;
    LIST_EACH (const window_t, window, backed) {
        window_t neighbourhood = window_widen(*window, NEIGHBOURHOOD_US);
        for (; end < backed.count && backed.items[end].from_us <= neighbourhood.to_us; end++) {
            nearby_us += window_length(backed.items[end]) + 1;
        }
        for (; backed.items[first].to_us < neighbourhood.from_us; first++) {
            nearby_us -= window_length(backed.items[first]) + 1;
        }
        double bits = log2((double)window_length(neighbourhood) / (double)nearby_us);
        bits = fmin(fmax(bits, 0), MOST_BITS_A_VOTE);
        LIST_PUSH(ballot->arena, &ballot->edges, (vote_edge_t){window->from_us, 1, bits});
        LIST_PUSH(ballot->arena, &ballot->edges, (vote_edge_t){window->to_us + 1, -1, -bits});
    }
    arena_release(&scratch);
}

static int compare_edges(const void *left, const void *right) {
    const vote_edge_t *a = left;
    const vote_edge_t *b = right;
    return a->offset_us != b->offset_us ? COMPARE(a->offset_us, b->offset_us)
                                        : COMPARE(a->bits, b->bits);
}

/* The support for every offset, as a step function. */
static levels_t sum_votes(ballot_t *ballot) {
    LIST_SORT(&ballot->edges, compare_edges);
    levels_t levels = {0};
    double bits = 0;
    int32_t votes = 0;
    for (uint32_t i = 0; i + 1 < ballot->edges.count; i++) {
        const vote_edge_t *edge = &ballot->edges.items[i];
        bits += edge->bits;
        votes += edge->change;
        if (votes > 0 && edge[1].offset_us > edge->offset_us) {
            window_t offsets = {edge->offset_us, edge[1].offset_us - 1};
            LIST_PUSH(ballot->arena, &levels, (level_t){offsets, bits, (uint32_t)votes});
        }
    }
    return levels;
}

/* The best level that meets `window`, or that misses it. */
static level_t best_level(levels_t levels, window_t window, bool meeting) {
    level_t best = {0};
    LIST_EACH (const level_t, level, levels) {
        if (windows_meet(level->offsets, window) == meeting && level->bits > best.bits) {
            best = *level;
        }
    }
    return best;
}

static level_t level_at(levels_t levels, int64_t offset_us) {
    return best_level(levels, (window_t){offset_us, offset_us}, true);
}

/* The offsets near the winner that fit about as well. */
static window_t plateau_of(levels_t levels, level_t winner) {
    window_t plateau = winner.offsets;
    LIST_EACH (const level_t, level, levels) {
        if (windows_meet(level->offsets, window_widen(winner.offsets, SAME_ANSWER_US)) &&
            level->bits >= winner.bits - ROUND_ALLOWANCE_BITS) {
            plateau = window_join(plateau, level->offsets);
        }
    }
    return plateau;
}

static tally_t settle(window_t plateau, int64_t offset_us, uint32_t votes) {
    return (tally_t){true, offset_us,
                     later_us(llabs(plateau.from_us - offset_us), llabs(plateau.to_us - offset_us)),
                     votes};
}

tally_t ballot_tally(ballot_t *ballot) {
    levels_t levels = sum_votes(ballot);
    level_t winner = best_level(levels, WINDOW_EMPTY, false);
    level_t zero = level_at(levels, 0);
    if (zero.votes >= LEAST_VOTES && zero.bits >= LEAST_LEAD_BITS &&
        zero.bits >= winner.bits - fmax(ZERO_ALLOWANCE_BITS, winner.bits / 20)) {
        return settle(plateau_of(levels, zero), 0, zero.votes);
    }
    level_t rival = best_level(levels, window_widen(winner.offsets, SAME_ANSWER_US), false);
    if (winner.votes < LEAST_VOTES ||
        winner.bits < rival.bits + fmax(LEAST_LEAD_BITS, rival.bits / 5)) {
        return (tally_t){.votes = zero.votes};
    }
    window_t plateau = plateau_of(levels, winner);
    int64_t middle_us = plateau.from_us + window_length(plateau) / 2;
    int64_t round_us = llround((double)middle_us / SECOND_US) * SECOND_US;
    bool round_fits = level_at(levels, round_us).bits >=
                      winner.bits - fmax(ROUND_ALLOWANCE_BITS, winner.bits / 20);
    return settle(plateau, round_fits ? round_us : middle_us / MILLISECOND_US * MILLISECOND_US,
                  winner.votes);
}
