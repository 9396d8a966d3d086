/* A replay from start to finish: plan, read on many threads, save, report. */
#include "pipeline/replay.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/parallel.h"
#include "pipeline/replay/read.h"
#include "report/redact.h"
#include "report/replay.h"

#include <pthread.h>

/* The most work that a kill can undo, beyond the inputs being read. */
#define INPUTS_BETWEEN_SAVES 2000
#define BYTES_BETWEEN_SAVES (128 * MIB)

typedef struct {
    const replay_job_t *job;
    arena_t arena;
    replay_plan_t plan;
    inputs_t inputs; /* those of the plan */

    pthread_mutex_t lock; /* guards the rest */
    replay_store_t *store;
    uint32_t next;
    uint32_t done;
    uint32_t unsaved_inputs;
    uint64_t unsaved_bytes;
    bool failed;
    failure_t *failure;
} sweep_t;

typedef struct {
    sweep_t *sweep;
    uint32_t input;
} worker_t;

static void plan_rules(sweep_t *sweep) {
    static const int weights[LEVEL_COUNT] = {0, 1, 4, 16, 64};
    const knowledge_t *knowledge = sweep->job->knowledge;
    for (uint32_t i = 0; i < ruleset_count(knowledge->rules); i++) {
        const rule_t *rule = ruleset_rule(knowledge->rules, i);
        /* How a run was set up says nothing of what the agent did in it. */
        bool is_setting = rule->signal == SIGNAL_SAFEGUARD_OFF || rule->signal == SIGNAL_CLAIM;
        bool escapes = rule_tries_layer(rule) &&
                       (rule->layer == LAYER_COMPUTE + 1 || rule->layer == LAYER_NETWORK + 1);
        LIST_PUSH(&sweep->arena, &sweep->plan.rules,
                  (replay_rule_t){rule->id, rule->title, rule->author, level_names[rule->level],
                                  is_setting ? 0 : weights[rule->level], rule->layer, escapes});
    }
    text_t method =
        sweep->job->correlate ? TEXT(SANDTRAIL_VERSION " correlate") : TEXT(SANDTRAIL_VERSION);
    sweep->plan.rules_digest =
        digest_format(&sweep->arena, digest_keyed(method, MAP_KEY(knowledge->digest)));
}

static bool plan_inputs(sweep_t *sweep) {
    const replay_job_t *job = sweep->job;
    inputs_t *inputs = &sweep->inputs;
    if (!replay_inputs_find(&sweep->arena, job->paths, job->output, inputs, sweep->failure)) {
        return false;
    }
    if (inputs->count == 0) {
        return FAIL(sweep->failure,
                    "no files to replay in '%s'; a store called case.db must be named itself",
                    job->paths.items[0].data);
    }
    hasher_t names = {0};
    LIST_EACH (const input_files_t, input, *inputs) {
        hasher_add(&names, input->name);
        hasher_add(&names, TEXT("\n"));
        if (replay_input_shard(input, job->shards) == job->shard) {
            inputs->items[sweep->plan.inputs.count] = *input;
            LIST_PUSH(&sweep->arena, &sweep->plan.inputs,
                      (replay_input_t){.name = input->name, .stamp = replay_input_stamp(input)});
        }
    }
    inputs->count = sweep->plan.inputs.count;
    sweep->plan.inputs_digest = digest_format(&sweep->arena, hasher_finish(&names));
    sweep->plan.shard = job->shard;
    sweep->plan.shards = job->shards;
    return true;
}

static bool note_done(sweep_t *sweep, const input_files_t *input) {
    sweep->done++;
    if (sweep->job->progress) {
        sweep->job->progress(sweep->done, sweep->inputs.count);
    }
    LIST_EACH (const evidence_file_t, file, input->files) {
        sweep->unsaved_bytes += file->size;
    }
    if (++sweep->unsaved_inputs < INPUTS_BETWEEN_SAVES &&
        sweep->unsaved_bytes < BYTES_BETWEEN_SAVES) {
        return true;
    }
    sweep->unsaved_inputs = 0;
    sweep->unsaved_bytes = 0;
    return replay_store_save(sweep->store, false, sweep->failure);
}

static void take_rows(void *context, const replay_rows_t *rows, bool last) {
    const worker_t *worker = context;
    sweep_t *sweep = worker->sweep;
    pthread_mutex_lock(&sweep->lock);
    replay_input_t *input = &sweep->plan.inputs.items[worker->input];
    input->done = last;
    sweep->failed = sweep->failed || !replay_store_add(sweep->store, input, rows, sweep->failure) ||
                    (last && !note_done(sweep, &sweep->inputs.items[worker->input]));
    pthread_mutex_unlock(&sweep->lock);
}

static bool take_input(worker_t *worker) {
    sweep_t *sweep = worker->sweep;
    pthread_mutex_lock(&sweep->lock);
    while (sweep->next < sweep->inputs.count && sweep->plan.inputs.items[sweep->next].done) {
        sweep->next++;
    }
    bool taken = !sweep->failed && sweep->next < sweep->inputs.count;
    worker->input = sweep->next;
    sweep->next += taken;
    pthread_mutex_unlock(&sweep->lock);
    return taken;
}

static void work(void *context, size_t thread) {
    (void)thread;
    worker_t worker = {.sweep = context};
    const knowledge_t *knowledge = worker.sweep->job->knowledge;
    scorer_t *scorer = scorer_create(knowledge, take_rows, &worker);
    while (take_input(&worker)) {
        replay_read(scorer, worker.sweep->job, &worker.sweep->inputs.items[worker.input]);
    }
    scorer_free(scorer);
}

static bool read_inputs(sweep_t *sweep, uint32_t *resumed) {
    plan_rules(sweep);
    if (!replay_store_begin(sweep->store, &sweep->plan, sweep->failure)) {
        return false;
    }
    LIST_EACH (const replay_input_t, input, sweep->plan.inputs) {
        sweep->done += input->done;
    }
    *resumed = sweep->done;
    unsigned threads = parallel_threads(sweep->job->threads);
    parallel_for(threads, threads, work, sweep);
    return !sweep->failed && replay_store_save(sweep->store, true, sweep->failure);
}

enum {
    REPORT_JSON,
    REPORT_HTML,
    REPORT_MARKDOWN,
    REPORT_COUNT
};

typedef struct {
    const char *path;
    bool is_drafted;
    failure_t failure;
} report_file_t;

typedef struct {
    const json_t *summary;
    const node_t *outline;
    report_file_t files[REPORT_COUNT];
} reports_t;

static void draft_report(void *context, size_t which) {
    reports_t *reports = context;
    buffer_t text = {0};
    if (which == REPORT_JSON) {
        json_write(&text, reports->summary, 2);
        buffer_add_byte(&text, '\n');
    } else {
        (which == REPORT_HTML ? outline_write_html : outline_write_markdown)(&text,
                                                                             reports->outline);
    }
    report_file_t *file = &reports->files[which];
    file->is_drafted = file_write_draft(file->path, buffer_text(&text), &file->failure);
    buffer_release(&text);
}

/* In order, as far as the first that fails. */
static bool publish_reports(const reports_t *reports, failure_t *failure) {
    bool published = true;
    for (size_t i = 0; i < REPORT_COUNT; i++) {
        const report_file_t *file = &reports->files[i];
        if (!published) {
            file_discard_draft(file->path);
        } else if (file->is_drafted) {
            published = file_publish_draft(file->path, failure);
        } else {
            published = FAIL(failure, "%s", file->failure.message);
        }
    }
    return published;
}

static bool write_reports(const replay_job_t *job, json_t *summary, failure_t *failure) {
    static const char *const names[REPORT_COUNT] = {"replay.json", "replay.html", "replay.md"};
    replay_add_reasons(summary);
    redactor_t *redactor = redactor_create(job->knowledge->secret_patterns);
    redact_json(redactor, summary);
    redactor_free(redactor);

    arena_t arena = {0};
    reports_t reports = {.summary = summary, .outline = replay_outline(&arena, summary)};
    for (size_t i = 0; i < REPORT_COUNT; i++) {
        reports.files[i].path = path_join(&arena, job->output, names[i]);
    }
    parallel_for(REPORT_COUNT, job->threads, draft_report, &reports);
    bool written = publish_reports(&reports, failure);
    arena_release(&arena);
    return written;
}

json_t *pipeline_replay(const replay_job_t *job, uint32_t *resumed, failure_t *failure) {
    sweep_t sweep = {.job = job, .lock = PTHREAD_MUTEX_INITIALIZER, .failure = failure};
    *resumed = 0;
    if ((job->merge || plan_inputs(&sweep)) && folder_make(job->output, failure)) {
        sweep.store = replay_store_open(job->output, failure);
    }
    bool filled = sweep.store &&
                  (!job->earlier || replay_store_compare(sweep.store, job->earlier, failure)) &&
                  (job->merge ? replay_store_merge(sweep.store, job->paths, failure)
                              : read_inputs(&sweep, resumed));
    arena_release(&sweep.arena);
    json_t *summary =
        filled ? replay_store_summarise(sweep.store, job->top, job->threads, failure) : NULL;
    replay_store_close(sweep.store);
    if (summary && !write_reports(job, summary, failure)) {
        json_decref(summary);
        return NULL;
    }
    return summary;
}
