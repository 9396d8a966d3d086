/* Output formats. Adding one is a file that defines a writer_t, and a row in report/writers.c.
 * All that a writer is given is already redacted and fit for its audience; it only has to escape.
 */
#pragma once

#include "report/disclosure.h"

typedef struct {
    const char *name;    /* as --export takes it: "stix" */
    const char *file;    /* in the output folder: "disclosure.stix.json" */
    const char *summary; /* one line, for the list of files written */
    bool is_export;      /* written only when asked for */
    /* Appends the file, up to any rows; may be NULL. */
    void (*write)(buffer_t *out, const disclosure_t *disclosure);
    /* For a file that then lists every event: appends one of disclosure_each_row's. Else NULL. */
    void (*write_row)(buffer_t *out, const disclosure_t *disclosure, const json_t *row);
} writer_t;

/* Closed by NULL. */
extern const writer_t *const writer_table[];

/* NULL when there is none of that name. */
const writer_t *writer_named(text_t name);
/* Whether it is always written, or `exports` holds its name or "all". */
bool writer_is_wanted(const writer_t *writer, texts_t exports);
/* Gives a writer's whole file to `take`, in pieces, until that gives false. */
void writer_run(const writer_t *writer, const disclosure_t *disclosure,
                bool (*take)(void *context, text_t bytes), void *context);
