/* Letting matching traces vote on a clock's offset. Each voter is one thing seen on the operator's
 * clock; it backs every offset that would make some record of the other log be that thing. */
#pragma once

#include "correlate/link/window.h"

typedef struct {
    int64_t offset_us;
    int32_t change; /* +1 where the vote begins, -1 after it ends */
    double bits;
} vote_edge_t;

/* Set `arena`; the rest starts at zero. */
typedef struct {
    arena_t *arena;
    LIST(vote_edge_t) edges;
} ballot_t;

typedef struct {
    bool decided;
    int64_t offset_us; /* 0 unless decided */
    int64_t uncertainty_us;
    uint32_t votes;
} tally_t;

/* Enough voters to settle any offset; with more to hand, ask an even sample. */
#define BALLOT_VOTERS 400
/* A voter that matches more records than this is too common to be worth asking. */
#define BALLOT_CHOICES 2000

/* Adds one voter. `offsets` must be in order of `from_us`. The more of the offsets nearby
 * that the voter also backs, the less its vote weighs: a common URL fits any clock. */
void ballot_vote(ballot_t *ballot, const window_t *offsets, size_t count);
tally_t ballot_tally(ballot_t *ballot);
