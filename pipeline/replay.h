/* Replay: the rules over any number of transcripts, case folders and stores. */
#pragma once

#include "base/json_out.h"
#include "pipeline/knowledge.h"

typedef struct {
    texts_t paths;  /* each is also a C string */
    bool merge;     /* the paths are the output folders of a replay's shards */
    bool correlate; /* case folders and stores are analysed, not only scanned */
    const char *output;
    const char *earlier; /* the output folder of a replay to compare with, or NULL */
    const knowledge_t *knowledge;
    uint32_t shard; /* from 1 */
    uint32_t shards;
    unsigned threads; /* 0 for one per processor */
    int64_t top;      /* runs to rank in the report */
    /* Optional; called on one thread at a time, with counts of inputs. */
    void (*progress)(uint64_t done, uint64_t total);
} replay_job_t;

/* Writes the result and the reports, and returns the value of replay.json: a new reference, or NULL
 * on failure. An input that cannot be read is listed there, and is no failure. `*resumed` is set to
 * the number of inputs that an earlier replay into the same folder had already done. */
json_t *pipeline_replay(const replay_job_t *job, uint32_t *resumed, failure_t *failure);
