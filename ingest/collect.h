/* Reading straight into a collection in memory, on the calling thread. Equal records are told apart
 * by their occurrence numbers, but duplicates are not looked for: only a store does that. */
#pragma once

#include "ingest/read.h"

typedef struct {
    sources_t sources;    /* sorted by path */
    LIST(event_t) events; /* by source, then by position in it */
} collection_t;

/* Plans the files, and gives what they all hold. */
MUST_CHECK bool collect_files(arena_t *arena, evidence_files_t files, const plan_options_t *options,
                              collection_t *collection, failure_t *failure);
/* The same for bytes in memory, which may be packed, as if they were a file called `name`. */
collection_t collect_text(arena_t *arena, text_t name, text_t contents, formats_t formats,
                          const format_t *format);
