/* The disclosure: a case's findings, cited, redacted and fitted to an audience, as one JSON value
 * from which every output is written. docs/disclosure.md specifies it. report/shape.c lists its
 * members. */
#pragma once

#include "detect/programs.h"
#include "detect/secrets.h"
#include "model/case.h"
#include "model/findings.h"

#define DISCLOSURE_SCHEMA "sandtrail-disclosure/1"
#define AUDIENCE_PUBLIC "public"

/* Fetches the original bytes of a span. */
typedef bool span_reader_t(void *context, arena_t *arena, span_t span, text_t *bytes,
                           failure_t *failure);

/* Gives false to stop. */
typedef bool event_visitor_t(void *context, const event_t *event);

typedef struct {
    json_t *findings; /* they may become part of the disclosure, and be redacted */
    const timeline_t *timeline;
    const case_t *case_file;
    const secret_patterns_t *secret_patterns;
    const programs_t *programs; /* by which commands are parsed for an outside copy */
    span_reader_t *read_span;
    /* These two are needed when the timeline holds only some of the events. The first is as
     * citation_place, and the second visits every event, in the order of timeline_order. */
    uint32_t (*find_place)(void *context, const event_t *event);
    void (*each_event)(void *context, event_visitor_t *visit, void *visitor_context);
    void *reader_context;
    text_t audience;       /* empty for everything, AUDIENCE_PUBLIC, or an organisation's key */
    const json_t *earlier; /* a disclosure to compare with, or NULL */
} disclosure_input_t;

typedef struct {
    json_t *value;
    struct draft *draft; /* private to report/ */
} disclosure_t;

/* The input must outlive the disclosure. Release it even after a failure. */
MUST_CHECK bool disclosure_build(const disclosure_input_t *input, disclosure_t *disclosure,
                                 failure_t *failure);
void disclosure_release(disclosure_t *disclosure);

/* Visits a row for every event that the audience may see, in time order, until `visit` gives false.
 * `timeline.rows` is only a selection. The row is borrowed until `visit` returns. */
typedef bool row_visitor_t(void *context, const json_t *row);
void disclosure_each_row(const disclosure_t *disclosure, row_visitor_t *visit, void *context);
