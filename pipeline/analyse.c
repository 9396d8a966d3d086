#include "pipeline/analyse.h"

#include "base/file.h"
#include "pipeline/case_file.h"
#include "pipeline/documents.h"
#include "pipeline/ingest.h"

static bool is_in_folder(arena_t *arena, const char *root, text_t source) {
    for (size_t end = source.size; end != TEXT_NOT_FOUND;
         end = text_find_last_byte(text_slice(source, 0, end), '!')) {
        if (file_exists(
                path_join(arena, root, arena_copy(arena, text_slice(source, 0, end)).data))) {
            return true;
        }
    }
    return false;
}

/* A store never forgets, so one left by another case would mix that case's evidence into this. */
static bool check_same_case(arena_t *arena, const char *store_file, const char *root,
                            bool has_case_file, failure_t *failure) {
    store_t *store = store_open(store_file, STORE_CREATE, failure);
    timeline_t kept = {0};
    text_t kept_case = {0};
    bool same = store && store_load_sources(store, arena, &kept, failure) &&
                store_get_document(store, arena, CASE_DOCUMENT, &kept_case, failure);
    store_close(store);
    text_t missing = kept_case.size && !has_case_file ? TEXT(CASE_DOCUMENT) : (text_t){0};
    LIST_EACH (const source_t, source, kept.sources) {
        if (!missing.size && source->events && !source->outdated &&
            !is_in_folder(arena, root, source->path)) {
            missing = source->path;
        }
    }
    return same && (!missing.size || FAIL(failure,
                                          "'%s' holds '%.*s', which is not in '%s': give another "
                                          "output folder, or --fresh to replace that store",
                                          store_file, TEXT_ARG(missing), root));
}

static bool open_store(const analyse_job_t *job, inquiry_t *inquiry, const char *root,
                       const char *case_file, failure_t *failure) {
    if (!job->output) {
        return inquiry_open(inquiry, job->case_path, STORE_TEMPORARY, case_file, failure);
    }
    const char *store_file = path_join(&inquiry->arena, job->output, STORE_FILE);
    if (!folder_make(job->output, failure)) {
        return false;
    }
    if (!job->fresh && file_exists(store_file) &&
        !check_same_case(&inquiry->arena, store_file, root, case_file != NULL, failure)) {
        return false;
    }
    return inquiry_open(inquiry, store_file, job->fresh ? STORE_REPLACE : STORE_CREATE, case_file,
                        failure);
}

static bool check_case_path(const char *path, failure_t *failure) {
    if (!file_exists(path)) {
        return FAIL(failure, "there is no case at '%s'", path);
    }
    return file_is_folder(path) || document_is_yaml(text_from(path)) ||
           FAIL(failure,
                "'%s' is neither a folder nor a case file: put the logs, packed or not, in a "
                "folder and give that",
                path);
}

bool pipeline_analyse(const analyse_job_t *job, inquiry_t *inquiry, failure_t *failure) {
    arena_t *arena = &inquiry->arena;
    const char *case_file = case_file_find(arena, job->case_path);
    const char *root =
        file_is_folder(job->case_path) ? job->case_path : path_folder(arena, job->case_path);
    ingest_job_t ingest = {
        .root = root,
        .output = job->output,
        .case_file = &inquiry->case_file,
        .knowledge = job->knowledge,
        .format = job->format,
        .threads = job->threads,
        .refreshes = true,
        .progress = job->progress,
    };
    LIST_PUSH(arena, &ingest.paths, text_from(root));
    correlation_job_t correlation = {job->knowledge, job->as_of_us, job->threads,
                                     .progress = job->progress,
                                     .keeps_analysis = job->keeps_analysis};
    return check_case_path(job->case_path, failure) &&
           open_store(job, inquiry, root, case_file, failure) &&
           pipeline_ingest(inquiry->store, &ingest, failure) &&
           inquiry_correlate(inquiry, &correlation, failure);
}
