/* The outcome of a match. Verdicts rest on it, so it errs towards unknown. */
#pragma once

#include "detect/sigma/compiled.h"

/* For a rule that has just matched the view. */
outcome_t judge_match(const compiled_t *compiled, view_t *view);
