/* The disclosure: a case's findings, cited, redacted and fitted to an audience, as one JSON value
 * from which every output is written. docs/disclosure.md specifies it. It has the sections of
 * model/findings.h, without `secrets`, and these:
 *
 * schema, generator {name, version}
 * incident        {id, revision, title, tlp, audience: full | organisation | public, recipient,
 *                  began, last_seen (an agent outside)}
 * summary         {headline, lines[] {label, text, evidence}}
 * actions[]       {kind: revoke | clean-up, organisation, text, evidence}
 * organisations[] {key, name, role}
 * declarations    {<name>: text}, and custody[] {at, by, action}: what only people know
 * chain[]         {step, hops[] {event, via, confidence, reasons[], analyst}, omitted}
 * activity        {from, bucket_s, series[] {name, organisation, counts[]}}
 * timeline        {events, omitted, rows[] {ROW, count}}
 * sources[]       {path, label, stream, organisation, format, family, sha256, size,
 *                  unpacked_sha256, unpacked_size,
 *                  records, events, skipped, damaged, from, to, notes[]}
 * citations       {<event id>: {label, source, sha256, line, offset, size, time, kind,
 *                  organisation, outcome, what, output, excerpts[] {source, line, offset, size,
 *                  excerpt}}}, for every id in any `evidence`
 * changes         {since_revision, items[] {section, change, text}}, or null
 *
 * ROW is {id, time, kind, organisation, source, line, actor, what, outcome, call, call_id, agent,
 * confidence, corroboration}; its call is given only when certain or probable. */
#pragma once

#include "detect/secrets.h"
#include "model/case.h"
#include "model/findings.h"

#define DISCLOSURE_SCHEMA "sandtrail-disclosure/1"
#define AUDIENCE_PUBLIC "public"

/* Fetches the original bytes of a span. */
typedef bool span_reader_t(void *context, arena_t *arena, span_t span, text_t *bytes,
                           failure_t *failure);

typedef struct {
    const json_t *findings;
    const timeline_t *timeline;
    const case_t *case_file;
    const secret_patterns_t *secret_patterns;
    span_reader_t *read_span;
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

/* Visits a ROW for every event that the audience may see, in time order. `timeline.rows` is only a
 * selection. The row is borrowed until `visit` returns. */
void disclosure_each_row(const disclosure_t *disclosure,
                         void (*visit)(void *context, const json_t *row), void *context);
