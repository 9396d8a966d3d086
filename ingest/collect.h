/* Reading straight into a timeline in memory, on the calling thread. Equal records are told apart
 * by their occurrence numbers, but duplicates are not looked for: only a store does that. */
#pragma once

#include "ingest/read.h"
#include "model/timeline.h"

/* Plans the files, and gives the prepared timeline of them all. */
MUST_CHECK bool collect_files(arena_t *arena, evidence_files_t files, const plan_options_t *options,
                              timeline_t *timeline, failure_t *failure);
/* The same for bytes in memory, which may be packed, as if they were a file called `name`. */
timeline_t collect_text(arena_t *arena, text_t name, text_t contents, formats_t formats,
                        const format_t *format);
