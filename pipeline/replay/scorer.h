/* Scoring events as they stream past, into the rows of a replay. No link between logs is made, so
 * rules know only what one event and the case file say. One scorer serves one thread. */
#pragma once

#include "detect/scanner.h"
#include "model/case.h"
#include "model/source.h"
#include "pipeline/knowledge.h"
#include "store/replay.h"

typedef struct scorer scorer_t;

/* `deliver` is given rows, which are borrowed, whenever enough have gathered. */
scorer_t *scorer_create(const knowledge_t *knowledge,
                        void (*deliver)(void *context, const replay_rows_t *rows, bool last),
                        void *context);
void scorer_free(scorer_t *scorer);

/* Where an event is from. The texts live until the end of its stream. */
typedef struct {
    text_t path;
    text_t stream; /* with the session, it names the run */
    text_t format;
    family_t family;
    /* Its input has a transcript, and nothing shows that an agent is behind this event. */
    bool unattributed;
    const case_t *case_file;
    const organisation_t *organisation; /* may be NULL */
} origin_t;

void scorer_event(scorer_t *scorer, const event_t *event, const origin_t *origin);
/* For events whose matches an analysis has found: count all of them, and then add each match to
 * the run of `owner`, the call behind it or else itself. */
typedef struct {
    const event_t *event;
    const origin_t *origin;
} placed_event_t;

void scorer_count_event(scorer_t *scorer, const event_t *event, const origin_t *origin);
void scorer_add_match(scorer_t *scorer, const hit_t *hit, placed_event_t matched,
                      placed_event_t owner);

/* Ends the runs of the events so far. */
void scorer_end_stream(scorer_t *scorer);
/* Lists a source under `path`, with the first reason why any of it was not read. */
void scorer_add_source(scorer_t *scorer, text_t path, const source_t *source);
/* Lists something that could not be read at all. */
void scorer_add_problem(scorer_t *scorer, text_t path, text_t problem);
/* Delivers the last rows of an input. */
void scorer_end_input(scorer_t *scorer);
