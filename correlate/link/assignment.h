/* Giving effects their causes, one to one, so that the total weight of evidence is greatest. Any
 * effect may instead be left to "someone else", which weighs nothing. */
#pragma once

#include "base/list.h"

#define CANDIDATE_NONE UINT32_MAX
/* The party of "someone else", and of every cause that no tool call is behind. */
#define PARTY_NOBODY UINT32_MAX
/* Margins are not measured beyond this. */
#define MARGIN_MOST_BITS 30.0

typedef struct {
    uint32_t effect; /* both count from 0 */
    uint32_t cause;
    uint32_t party; /* who is accused by this cause; swapping causes of one party is no doubt */
    uint32_t via;   /* these two are the caller's own */
    uint32_t reasons;
    double bits; /* log2 of how much likelier this makes the effect than "someone else" does */
} candidate_t;

typedef LIST(candidate_t) candidates_t;

typedef struct {
    uint32_t first; /* this effect's candidates */
    uint32_t count;
    uint32_t chosen;    /* an index into the candidates, or CANDIDATE_NONE for someone else */
    uint32_t runner_up; /* likewise: the choice in the best assignment that accuses another party */
    double margin_bits; /* how much less that whole assignment weighs */
} decision_t;

/* Sorts the candidates by effect, and gives a decision for each effect. */
decision_t *assignment_solve(arena_t *arena, candidates_t *candidates, uint32_t effect_count,
                             uint32_t cause_count);
