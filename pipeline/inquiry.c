#include "pipeline/inquiry.h"

#include "base/memory.h"
#include "correlate/correlate.h"
#include "pipeline/case_file.h"

bool inquiry_open(inquiry_t *inquiry, const char *store_path, store_mode_t mode,
                  const char *case_path, failure_t *failure) {
    inquiry->store = store_open(store_path, mode, failure);
    return inquiry->store &&
           case_file_load(&inquiry->arena, inquiry->store, case_path, &inquiry->case_file, failure);
}

static bool load_and_link(inquiry_t *inquiry, const correlation_job_t *job, failure_t *failure) {
    arena_release(&inquiry->analysis_arena);
    arena_release(&inquiry->timeline_arena);
    memory_give_back();
    inquiry->analysis = (analysis_t){
        .arena = &inquiry->analysis_arena,
        .case_file = &inquiry->case_file,
        .rules = job->knowledge->rules,
        .secret_patterns = job->knowledge->secret_patterns,
        .timeline = &inquiry->timeline,
        .as_of_us = job->as_of_us,
        .threads = job->threads,
        .progress = job->progress,
        .small_log_events = job->small_log_events,
    };
    if (!working_set_load(&inquiry->working_set, &inquiry->timeline_arena, &inquiry->analysis,
                          failure)) {
        return false;
    }
    attribution_find(&inquiry->analysis);
    return true;
}

static bool correlate_until_settled(inquiry_t *inquiry, const correlation_job_t *job,
                                    failure_t *failure) {
    for (bool has_grown = true; has_grown;) {
        if (!load_and_link(inquiry, job, failure)) {
            return false;
        }
        has_grown = working_set_grow(&inquiry->working_set, &inquiry->analysis);
        if (!has_grown && !job->links_only) {
            correlate_after_attribution(&inquiry->analysis);
            has_grown = working_set_grow(&inquiry->working_set, &inquiry->analysis);
        }
    }
    return working_set_finish(&inquiry->working_set, failure);
}

static void release_analysis(inquiry_t *inquiry) {
    timeline_keep_results(&inquiry->timeline_arena, &inquiry->timeline);
    arena_release(&inquiry->analysis_arena);
    inquiry->analysis = (analysis_t){0};
    memory_give_back();
}

bool inquiry_correlate(inquiry_t *inquiry, const correlation_job_t *job, failure_t *failure) {
    if (!working_set_open(&inquiry->working_set, inquiry->store, &inquiry->case_file, job,
                          failure) ||
        !correlate_until_settled(inquiry, job, failure)) {
        return false;
    }
    if (job->links_only) {
        return true;
    }
    analysis_show_progress(&inquiry->analysis, "saving the findings", 0, 0);
    inquiry->findings = correlate_write_findings(&inquiry->analysis);
    if (!job->keeps_analysis) {
        release_analysis(inquiry);
    }
    return !store_is_for_writing(inquiry->store) ||
           store_save_results(inquiry->store, &inquiry->timeline, inquiry->findings, failure);
}

void inquiry_release(inquiry_t *inquiry) {
    json_decref(inquiry->findings);
    store_close(inquiry->store);
    working_set_release(&inquiry->working_set);
    arena_release(&inquiry->analysis_arena);
    arena_release(&inquiry->timeline_arena);
    arena_release(&inquiry->arena);
    *inquiry = (inquiry_t){0};
}

bool findings_are_earlier(const json_t *findings) {
    return !json_object_get(findings, "overview");
}
