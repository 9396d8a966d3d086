/* Reading what was planned: bytes to events, handed to a sink. No store is involved. Bundles may be
 * read on several threads at once, each with its own sink. */
#pragma once

#include "ingest/plan.h"

/* Everything that a sink is given is borrowed until it returns. A stream's bytes and events come
 * first, then its account; their `source` numbers count that stream's entries. */
typedef struct {
    void *context;
    /* Optional: all the unpacked bytes of each source, in order. Returns false to give up. */
    bool (*bytes)(void *context, uint32_t source, text_t bytes);
    /* Equal records have equal ids here: see store/duplicates/duplicates.h. */
    void (*event)(void *context, const event_t *event);
    void (*account)(void *context, const stream_t *stream, sources_t sources);
    /* Optional: that many more saved bytes have been read. */
    void (*progress)(void *context, uint64_t saved_bytes);
} sink_t;

/* `case_file` may be NULL. What cannot be read is noted on its source. */
void read_bundle(const bundle_t *bundle, const case_t *case_file, const sink_t *sink);

/* The SHA-256 of a file as it is saved. */
digest_t read_saved_digest(const evidence_file_t *file);
