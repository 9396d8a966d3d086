/* The last stage: a store's findings into a disclosure and its files. */
#pragma once

#include "base/progress.h"
#include "model/case.h"
#include "pipeline/knowledge.h"
#include "store/store.h"

#define REPORT_SUMS_FILE "SHA256SUMS"

typedef struct {
    const char *output; /* the folder to write into; NULL to write nothing */
    case_t *case_file;
    const knowledge_t *knowledge;
    /* Both NULL to load them from the store. An earlier release's are then made again, for which
     * the knowledge needs its rules. */
    const timeline_t *timeline;
    json_t *findings; /* which the disclosure may take over and change */

    text_t audience;     /* empty for everything, "public", or an organisation's key */
    const char *earlier; /* the path of a disclosure.json to compare with, or NULL */
    texts_t exports;     /* names of writers in report/writer.h, or "all" */
    progress_t progress; /* optional */
} report_job_t;

/* Writes the reports, and SHA256SUMS over them, and publishes the store with them. Returns the
 * disclosure, a new reference, or NULL on failure. The same store and job give the same disclosure.
 */
json_t *pipeline_report(store_t *store, const report_job_t *job, failure_t *failure);
