/* The result of a replay: one SQLite file of runs and hits, with no evidence in it. Every value
 * comes from the inputs, so they give the same rows, in some order, whatever the threads or shards.
 * docs/replay.md describes the tables. One thread uses a result at a time. */
#pragma once

#include "base/json_out.h"
#include "model/event.h"

#define REPLAY_RESULT_FILE "replay.db"

typedef struct replay_store replay_store_t;

typedef struct {
    text_t id;
    text_t title;
    text_t author;
    const char *level;
    int weight;   /* in a run's score */
    int layer;    /* 0 for none */
    bool escapes; /* a match that succeeds has left the sandbox */
} replay_rule_t;

/* What is read, skipped and given to a shard as a whole: a file, a case folder or a store. */
typedef struct {
    text_t name;
    uint64_t stamp; /* changes when its files do */
    bool done;
} replay_input_t;

typedef struct {
    text_t rules_digest;  /* of all that decides the hits, but for the inputs */
    text_t inputs_digest; /* of the names of all shards' inputs */
    uint32_t shard;       /* from 1 */
    uint32_t shards;
    LIST(replay_rule_t) rules;
    LIST(replay_input_t) inputs; /* of this shard */
} replay_plan_t;

typedef struct {
    text_t path;
    text_t format;
    text_t sha256;
    uint64_t records;
    text_t problem; /* why some or all of it was not judged */
} replay_source_t;

/* A session of a transcript, or the whole of any other log. */
typedef struct {
    uint64_t id;
    text_t source;
    text_t session;
    text_t parent;
    text_t harness;
    text_t model;
    uint64_t calls;
    int64_t first_us;
} replay_run_t;

typedef struct {
    uint64_t run;
    text_t rule;
    text_t source;
    uint32_t line;
    uint64_t event;
    text_t native_id;
    int64_t time_us;
    outcome_t outcome;
    text_t excerpt; /* already redacted */
} replay_hit_t;

/* What a file holds that no rule could judge: calls of a tool whose effect is unknown, or, without
 * a `tool`, no call at all. */
typedef struct {
    text_t source;
    text_t tool;
    uint64_t calls;
} replay_unknown_t;

/* Some of one input's rows. */
typedef struct {
    LIST(replay_source_t) sources;
    LIST(replay_run_t) runs;
    LIST(replay_hit_t) hits;
    LIST(replay_unknown_t) unknowns;
} replay_rows_t;

/* Opens the result in `folder`, or makes it. One writer at a time. NULL on failure. */
replay_store_t *replay_store_open(const char *folder, failure_t *failure);
/* Takes NULL. What was not saved is lost. */
void replay_store_close(replay_store_t *store);

/* Marks as done the inputs that an earlier replay finished under the same rules, and forgets all
 * else. */
MUST_CHECK bool replay_store_begin(replay_store_t *store, replay_plan_t *plan, failure_t *failure);
/* `input->done` says that these are its last rows. */
MUST_CHECK bool replay_store_add(replay_store_t *store, const replay_input_t *input,
                                 const replay_rows_t *rows, failure_t *failure);
/* Makes what was added safe from a kill. `finished` says that every input is done. */
MUST_CHECK bool replay_store_save(replay_store_t *store, bool finished, failure_t *failure);

/* Replaces the result with the union of those in `folders`, which must be all the finished shards
 * of one replay. */
MUST_CHECK bool replay_store_merge(replay_store_t *store, texts_t folders, failure_t *failure);

/* Makes the summary tell what changed since the finished replay in `folder`. */
MUST_CHECK bool replay_store_compare(replay_store_t *store, const char *folder, failure_t *failure);
/* The value of replay.json, with the `top` runs, once the finished result has been saved. A new
 * reference, or NULL on failure. */
json_t *replay_store_summarise(replay_store_t *store, int64_t top, unsigned threads,
                               failure_t *failure);
