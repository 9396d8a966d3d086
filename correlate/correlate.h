/* Events to clocks, links, chains, rule matches and layer verdicts. */
#pragma once

#include "correlate/analysis.h"

/* Runs every pass. The caller sets `arena`, `case_file`, `rules`, `secret_patterns`, a prepared
 * `timeline` and `as_of_us` (TIME_NONE for the last event or milestone), and afterwards owns
 * `findings`. The timeline's attributions and offsets are filled in. */
void correlate(analysis_t *analysis);
