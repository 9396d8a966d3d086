/* The first two stages for a case folder. */
#pragma once

#include "base/progress.h"
#include "pipeline/inquiry.h"

#define STORE_FILE "case.db"

typedef struct {
    const char *case_path; /* a folder, or the case file in one */
    const char *output;    /* the folder for the store; NULL for a temporary one */
    bool fresh;            /* start a new store, which pipeline_report puts in place */
    bool keeps_analysis;   /* as in correlation_job_t */
    const knowledge_t *knowledge;
    text_t format;       /* overrides detection */
    unsigned threads;    /* 0 for one per processor */
    int64_t as_of_us;    /* TIME_NONE for the last event or milestone */
    progress_t progress; /* optional */
} analyse_job_t;

/* Ingests and correlates. Release the inquiry even after a failure. */
MUST_CHECK bool pipeline_analyse(const analyse_job_t *job, inquiry_t *inquiry, failure_t *failure);
