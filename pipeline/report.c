/* The last stage: builds the disclosure from a store, and writes each format and their digests. */
#include "pipeline/report.h"

#include "base/file.h"
#include "base/limits.h"
#include "pipeline/documents.h"
#include "pipeline/inquiry.h"
#include "report/tree.h"
#include "report/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <unistd.h>

/* What a disclosure reads of its store. */
typedef struct {
    store_t *store;
    progress_t progress;
} reader_t;

static bool read_span(void *reader, arena_t *arena, span_t span, text_t *bytes,
                      failure_t *failure) {
    return store_read_span(((reader_t *)reader)->store, arena, span, bytes, failure);
}

static uint32_t find_place(void *reader, const event_t *event) {
    return store_place_of(((reader_t *)reader)->store, event);
}

typedef struct {
    event_visitor_t *visit;
    void *context;
} visitor_t;

static bool visit_stored(void *context, const stored_event_t *stored) {
    const visitor_t *visitor = context;
    return visitor->visit(visitor->context, &stored->event);
}

static void each_event(void *context, event_visitor_t *visit, void *visitor_context) {
    const reader_t *reader = context;
    selection_t all = {.progress = reader->progress, .stage = "exporting"};
    store_scan_in_order(reader->store, &all, visit_stored, &(visitor_t){visit, visitor_context});
}

typedef struct {
    file_draft_t file;
    hasher_t hasher;
} output_t;

static bool take_output(void *context, text_t bytes) {
    output_t *output = context;
    hasher_add(&output->hasher, bytes);
    return file_add_to_draft(&output->file, bytes);
}

/* Appends the paths of the drafts to `drafted`. */
static bool write_drafts(arena_t *arena, const report_job_t *job, const disclosure_t *disclosure,
                         texts_t *drafted, failure_t *failure) {
    buffer_t sums = {0};
    bool written = true;
    for (const writer_t *const *writer = writer_table; written && *writer; writer++) {
        if (!writer_is_wanted(*writer, job->exports)) {
            continue;
        }
        const char *path = path_join(arena, job->output, (*writer)->file);
        output_t output = {.file = file_open_draft(path)};
        writer_run(*writer, disclosure, take_output, &output);
        written = file_close_draft(&output.file, failure);
        LIST_PUSH(arena, drafted, text_from(path));
        buffer_format(&sums, "%s  %s\n", digest_format(arena, hasher_finish(&output.hasher)).data,
                      (*writer)->file);
    }
    const char *sums_path = path_join(arena, job->output, REPORT_SUMS_FILE);
    written = written && file_write_draft(sums_path, buffer_text(&sums), failure);
    LIST_PUSH(arena, drafted, text_from(sums_path));
    buffer_release(&sums);
    return written;
}

/* The folder never holds files of two runs: the earlier could be for a wider audience, and be sent
 * on with these. */
static bool remove_earlier(texts_t paths, failure_t *failure) {
    LIST_EACH (const text_t, path, paths) {
        if (remove(path->data) != 0 && errno != ENOENT) {
            return FAIL(failure, "cannot remove the earlier '%s': %s", path->data, strerror(errno));
        }
    }
    return true;
}

/* Of every file that a run may write. */
static texts_t report_paths(arena_t *arena, const char *folder) {
    texts_t paths = {0};
    LIST_PUSH(arena, &paths, text_from(path_join(arena, folder, REPORT_SUMS_FILE)));
    for (const writer_t *const *writer = writer_table; *writer; writer++) {
        LIST_PUSH(arena, &paths, text_from(path_join(arena, folder, (*writer)->file)));
    }
    return paths;
}

/* Only renames are left by now, and no signal that can be put off comes between them. */
static bool publish(store_t *store, texts_t paths, texts_t drafted, failure_t *failure) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool done = remove_earlier(paths, failure) && store_publish(store, failure);
    LIST_EACH (const text_t, path, drafted) {
        done = done && file_publish_draft(path->data, failure);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return done;
}

static bool write_files(arena_t *arena, store_t *store, const report_job_t *job,
                        const disclosure_t *disclosure, failure_t *failure) {
    if (!folder_make(job->output, failure)) {
        return false;
    }
    /* Runs on one folder take turns, where its file system has locks. */
    int folder = open(job->output, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    flock(folder, LOCK_EX);
    texts_t paths = report_paths(arena, job->output);
    texts_t drafted = {0};
    bool done = write_drafts(arena, job, disclosure, &drafted, failure) &&
                store_done(store, failure) && publish(store, paths, drafted, failure);
    /* Also those that a killed run left. */
    LIST_EACH (const text_t, path, paths) {
        file_discard_draft(path->data);
    }
    if (folder >= 0) {
        close(folder);
    }
    return done;
}

static json_t *build_and_write(arena_t *arena, store_t *store, const report_job_t *job,
                               const disclosure_input_t *input, failure_t *failure) {
    disclosure_t disclosure;
    bool done = disclosure_build(input, &disclosure, failure) && store_done(store, failure) &&
                (!job->output || write_files(arena, store, job, &disclosure, failure));
    json_t *value = done ? json_incref(disclosure.value) : NULL;
    disclosure_release(&disclosure);
    return value;
}

static bool load_earlier(const char *path, json_t **earlier, failure_t *failure) {
    if (file_is_folder(path)) {
        return FAIL(failure, "'%s' is a folder: name the disclosure.json in it", path);
    }
    arena_t arena = {0};
    text_t contents;
    bool loaded = document_read(&arena, path, LIMIT_RECORD_BYTES, &contents, failure);
    if (loaded) {
        json_error_t error;
        *earlier = json_loadb(contents.data, contents.size, JSON_ALLOW_NUL, &error);
        loaded = *earlier || FAIL(failure, "%s:%d: not JSON: %s", path, error.line, error.text);
    }
    arena_release(&arena);
    return loaded;
}

static json_t *report_on(store_t *store, const report_job_t *job, const timeline_t *timeline,
                         json_t *findings, failure_t *failure) {
    json_t *earlier = NULL;
    if (job->earlier && !load_earlier(job->earlier, &earlier, failure)) {
        return NULL;
    }
    bool is_thinned = timeline->events.count < timeline_count_all(timeline);
    disclosure_input_t input = {
        .findings = findings,
        .timeline = timeline,
        .case_file = job->case_file,
        .secret_patterns = job->knowledge->secret_patterns,
        .programs = &job->knowledge->programs,
        .read_span = read_span,
        .find_place = is_thinned ? find_place : NULL,
        .each_event = is_thinned ? each_event : NULL,
        .reader_context = &(reader_t){store, job->progress},
        .audience = job->audience,
        .earlier = earlier,
    };
    case_infer_operator(job->case_file, timeline);
    arena_t arena = {0};
    json_t *disclosure = build_and_write(&arena, store, job, &input, failure);
    json_decref(earlier);
    arena_release(&arena);
    return disclosure;
}

/* Fills in the inquiry's findings and timeline. */
static bool load_results(inquiry_t *inquiry, const report_job_t *job, failure_t *failure) {
    json_t *findings = store_load_findings(inquiry->store, failure);
    if (!findings || !findings_are_earlier(findings)) {
        return (inquiry->findings = findings) &&
               store_load_correlated(inquiry->store, &inquiry->arena, &inquiry->timeline, failure);
    }
    /* An export would list the other events by the earlier release's clocks. */
    correlation_job_t correlation = {.knowledge = job->knowledge,
                                     .as_of_us = tree_time(findings, "period.as_of"),
                                     .loads_all = job->exports.count > 0};
    json_decref(findings);
    inquiry->case_file = *job->case_file;
    return inquiry_correlate(inquiry, &correlation, failure);
}

json_t *pipeline_report(store_t *store, const report_job_t *job, failure_t *failure) {
    if (job->findings) {
        return report_on(store, job, job->timeline, job->findings, failure);
    }
    inquiry_t inquiry = {.store = store};
    json_t *disclosure = load_results(&inquiry, job, failure)
                             ? report_on(store, job, &inquiry.timeline, inquiry.findings, failure)
                             : NULL;
    inquiry.store = NULL;
    inquiry_release(&inquiry);
    return disclosure;
}
