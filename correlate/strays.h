/* Strays: traffic from the sandbox, for a place that is not allowed, that no call accounts for. */
#pragma once

#include "correlate/analysis.h"

bool strays_include(const analysis_t *analysis, uint32_t index);
/* Whether an event is a stray that got an answer and has not even a possible cause, so that the
 * transcripts cannot be the whole story. */
bool strays_show_missing_call(const analysis_t *analysis, uint32_t index);
