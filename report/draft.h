/* A disclosure in the making: the state that report/'s passes share. report/disclosure.c lists the
 * passes in order. */
#pragma once

#include "base/map.h"
#include "model/citation.h"
#include "report/disclosure.h"
#include "report/names.h"
#include "report/redact.h"
#include "report/shape.h"
#include "report/tree.h"

typedef struct draft {
    arena_t arena;
    const disclosure_input_t *input;
    const timeline_t *timeline;
    json_t *value;
    redactor_t *redactor;
    const organisation_t *addressee; /* NULL unless the audience is an organisation */
    struct outside *outside;         /* NULL for the operator's own copy */
    texts_t left_out;                /* the sections from which the audience lost entries */
    names_t names;

    indexes_t order;       /* all events by corrected time */
    map_t events_by_id;    /* to a uint32_t index; only of those that draft_index_events has met */
    map_t agents_by_scope; /* to the item of the findings' `agents` */
    source_labels_t labels;
} draft_t;

/* As timeline_event. */
#define draft_event(draft, index) timeline_event((draft)->timeline, index)

/* Lets draft_find_event find every event whose id is in `json`. */
void draft_index_events(draft_t *draft, const json_t *json);
/* The event that a JSON string names, or EVENT_NONE. */
uint32_t draft_find_event(const draft_t *draft, const json_t *id);
uint32_t draft_event_named(const draft_t *draft, text_t id);
/* The label of the agent in whose transcript an event is; empty for any other event. */
text_t draft_agent(const draft_t *draft, uint32_t event);

/* Long secrets shrink to a word, so this much more of a text is redacted than will be kept. */
#define REDACTED_SLACK_BYTES 4096

/* How much of a text redaction must see, to judge the bytes that will be kept of it. */
size_t draft_judged_size(size_t most_bytes);
/* That much of a text, as a string. */
json_t *draft_quote(size_t most_bytes, text_t text);

/* sanitise.c: these redact every string, fit it to the audience and cut it to size. */
void draft_sanitise(draft_t *draft);
void draft_sanitise_row(draft_t *draft, json_t *row, uint32_t event);
/* spared.c: tells the redactor which names are no secrets, whatever was printed as one. */
void draft_spare_names(draft_t *draft);

/* An event in a few words: its command, or its action and target. */
json_t *rows_describe(const draft_t *draft, uint32_t event);
/* A ROW, not yet sanitised. */
json_t *rows_make(const draft_t *draft, uint32_t event);

/* `named`, or the source's anonymous label when the audience may not see that. */
text_t sources_label(const draft_t *draft, uint32_t source, text_t named);

/* The passes. Each gives the section of its name. */
json_t *sources_section(draft_t *draft); /* also sets `labels` */
json_t *chain_section(draft_t *draft);
json_t *activity_section(draft_t *draft);
json_t *citations_section(draft_t *draft, failure_t *failure); /* NULL on failure */
json_t *timeline_section(draft_t *draft);
/* Adds the first rows of the timeline to the citations. */
MUST_CHECK bool citations_add_rows(draft_t *draft, failure_t *failure);
