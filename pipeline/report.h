/* The last stage: a store's findings into a disclosure and its files. */
#pragma once

#include "model/case.h"
#include "pipeline/knowledge.h"
#include "store/store.h"

typedef struct {
    const char *output; /* the folder to write into */
    const case_t *case_file;
    const knowledge_t *knowledge;
    /* Both NULL to load them from the store. */
    const timeline_t *timeline;
    const json_t *findings;
} report_job_t;

/* Writes the reports. Returns the disclosure, a new reference, or NULL on failure. */
json_t *pipeline_report(store_t *store, const report_job_t *job, failure_t *failure);
