/* What the two halves of the Inspect reader share: inspect.c finds the samples in a log, and
 * inspect_events.c reads a sample's events and messages. */
#pragma once

#include "ingest/transcripts/transcript.h"

typedef struct {
    arena_t arena;
    text_t scope;
    map_t attachments;   /* to a value_t */
    const value_t *pool; /* the messages that model events refer to, while their record is read */
    text_t tool_span;    /* the span that the next tool event runs in */
    bool has_timeline;   /* there are model or tool events, so the messages only repeat them */
    bool scoring;
} inspect_sample_t;

/* Both read the transcript's current record. */
void inspect_read_event(transcript_t *transcript, inspect_sample_t *sample);
void inspect_read_message(transcript_t *transcript, inspect_sample_t *sample);
