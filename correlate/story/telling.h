/* One step while it is being told: each thing that its call did adds a kind and a clause. */
#pragma once

#include "base/buffer.h"
#include "correlate/story/remediations.h"

typedef struct {
    teller_t *teller;
    step_t step;
    texts_t clauses;
    uint32_t unsaid;    /* clauses that there was no room for */
    texts_t likenesses; /* steps with the same ones fold together */
    uint32_t weight;    /* of the kind for which `step.deed` was chosen */

    /* These last from step to step. */
    map_t parents; /* the objects told of so far in each bucket, folder or namespace */
    remediations_t remediations;
    uint32_t *way_out; /* for each session: 1 + its first call that reached the outside, or 0 */
    bool *has_step;    /* for each call */
} telling_t;

/* Gives the step a kind. `subject` is what must be equal for two such steps to fold, and `clause`,
 * which may be empty, follows the doer's name in its text. */
void telling_add(telling_t *telling, text_t kind, step_outcome_t outcome, text_t subject,
                 text_t clause);
/* Notes that the step built on a call's, unless that is INDEX_NONE. */
void telling_build_on(telling_t *telling, uint32_t call);
/* "the A", "the A and the B", "the A and 3 other credentials"; empty when none is notable. */
text_t telling_credentials(telling_t *telling, credentials_t credentials);

/* deed_steps.c */
void telling_add_deed(telling_t *telling, const deed_t *deed);

#define PHRASE(telling, ...) arena_format((telling)->teller->arena, __VA_ARGS__)
