/* Finding in the store what a correlation wanted. */
#pragma once

#include "pipeline/working_set/sweep.h"

/* Adds to `chosen` the events of the wants that are not yet met, and leaves every want's window
 * empty for the next correlation. It uses the sweep's finds, and adds to them. */
void fetch_wanted(const sweep_job_t *job, sweep_t *sweep, const analysis_t *analysis,
                  event_set_t *chosen);
/* Makes the sweep, and in the same pass the finds of the wants so far. Those wants are spent. */
void fetch_while_sweeping(const sweep_job_t *job, sweep_t *sweep, const analysis_t *analysis);
