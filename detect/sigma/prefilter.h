/* Choosing the few rules that could match a view, in one pass over each column however many rules
 * there are. Each rule is filed under literals of which any match must hold one. */
#pragma once

#include "detect/sigma/test.h"

typedef struct {
    LIST(struct sieve) sieves; /* one for each column that has literals */
    indexes_t unfiltered;      /* rules with no such literals, which are always tried */
} prefilter_t;

/* The rules chosen for one view. */
typedef struct {
    uint32_t *rules; /* room for all of the ruleset's */
    uint32_t count;
    uint64_t *chosen_for; /* for each rule, the serial of the view that it was last chosen for */
    uint64_t *found_in;   /* and the number of the sifting that it was last found in */
    uint64_t siftings;
} choice_t;

void prefilter_add(arena_t *arena, prefilter_t *prefilter, uint32_t rule, const test_t *test);
/* Call it once, after the last rule. */
void prefilter_finish(arena_t *arena, prefilter_t *prefilter);
/* Adds to `choice` each rule that could match, once. */
void prefilter_choose(const prefilter_t *prefilter, view_t *view, choice_t *choice);
