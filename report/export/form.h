/* Drafts of reports to authorities, in Markdown. A form is data; one writer fills any in. It marks
 * what a person must supply or confirm, and never says whether a report is due. */
#pragma once

#include "base/json_out.h"

/* What the findings can offer towards a field. */
typedef enum {
    FACTS_NONE,
    FACTS_DATES,
    FACTS_SUMMARY,
    FACTS_IMPACT,
    FACTS_STEPS,
    FACTS_MODELS,
    FACTS_SOURCES,
    FACTS_RESPONSE,
    FACTS_CAUSES,
    FACTS_RULE_MATCHES,
} facts_t;

typedef enum {
    FROM_LOGS,
    FROM_LOGS_CONFIRMED, /* a person confirms what the logs suggest */
    FROM_PERSON,
} origin_t;

typedef struct {
    const char *heading;
    origin_t origin;
    facts_t facts;
    const char *declaration; /* its name in the case file, or NULL */
} form_field_t;

typedef struct {
    const char *name;
    int64_t within_us;
} deadline_t;

/* Both lists are closed by an empty row. */
typedef struct {
    const char *title;
    const char *basis;       /* a paragraph on who reports what, to whom */
    const char *clock_start; /* "Each period runs from …" */
    const deadline_t *deadlines;
    deadline_t after_resolution; /* optional */
    const form_field_t *fields;
} form_t;

void form_write(buffer_t *out, const form_t *form, const json_t *disclosure);

/* Appends a list item for each fact of a kind, or nothing. */
void facts_write(buffer_t *out, facts_t facts, const json_t *disclosure);
