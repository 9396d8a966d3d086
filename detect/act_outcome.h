/* What became of one act, as far as its call's exit status and output tell. */
#pragma once

#include "detect/acts.h"

/* `act` is one of `acts`, which are those of `event`. It has succeeded only when the exit status is
 * its own; an exit status hidden by a pipe, a later command or a handler leaves it unknown. The
 * start of a process says nothing of how it ended. */
outcome_t act_outcome(const event_t *event, acts_t acts, const act_t *act);

/* The outcome of several tries taken together: one success is a success, and they were refused only
 * if none is left unknown. */
outcome_t outcome_combine(outcome_t a, outcome_t b);
