/* One step while it is being put together: each thing that was done adds a kind and a clause. */
#pragma once

#include "correlate/story/remediations.h"

#define MOST_CLAUSES 5

typedef struct {
    analysis_t *analysis;
    arena_t scratch;
    step_finding_t step;
    uint32_t call;          /* or INDEX_NONE */
    uint32_t event;         /* the call's, or the first record of an action with none */
    const action_t *action; /* the one that says most about it, or NULL */
    uint32_t weight;        /* of the kind for which `action` was chosen */
    texts_t clauses;
    uint32_t clause_ranks[MOST_CLAUSES];
    map_t offered;      /* every clause, whether or not there was room for it */
    texts_t likenesses; /* steps with the same ones fold together */

    /* These last from step to step. */
    map_t parents; /* the objects told of so far in each bucket, folder or namespace */
    map_t folds;   /* 1 + the index of the first step with each set of likenesses */
    remediations_t remediations;
    uint32_t *way_out; /* for each session: 1 + its first call that reached the outside, or 0 */
    bool *has_step;    /* for each call */
} step_draft_t;

/* Gives the step a kind. `subject` is what must be equal for two such steps to fold, and `clause`,
 * which may be empty, follows the doer's name in its text. */
void step_add(step_draft_t *draft, step_kind_t kind, step_outcome_t outcome, text_t subject,
              text_t clause);
/* The same for a kind that a rule names. */
void step_add_named(step_draft_t *draft, text_t kind, step_outcome_t outcome, text_t subject,
                    text_t clause);
/* Notes that the step built on a call's, unless that is INDEX_NONE. */
void step_build_on(step_draft_t *draft, uint32_t call);
void step_cite(step_draft_t *draft, uint32_t event);

/* action_steps.c */
void step_add_action(step_draft_t *draft, const action_t *action);
/* call_steps.c: all that a call did */
void step_add_call(step_draft_t *draft);
