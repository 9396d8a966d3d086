/* What the correlator knows of an event, in the form that rules see. */
#pragma once

#include "correlate/analysis.h"
#include "detect/scanner.h"

/* The event with its facts, and a call with its acts and theirs. It may refer to `scratch`. */
subject_t facts_describe(const analysis_t *analysis, arena_t *scratch, uint32_t event);
