/* Reading one of a replay's inputs, be it logs or a store. */
#pragma once

#include "pipeline/replay.h"
#include "pipeline/replay/inputs.h"
#include "pipeline/replay/scorer.h"

/* Gives the scorer all of the input, and ends it. What cannot be read is listed as a problem. */
void replay_read(scorer_t *scorer, const replay_job_t *job, const input_files_t *input);
