/* sandtrail analyse: the three stages in one. */
#include "pipeline/analyse.h"

#include "base/file.h"
#include "cli/cli.h"
#include "cli/evidence.h"
#include "cli/summary.h"
#include "pipeline/case_file.h"
#include "pipeline/report.h"

enum {
    KEY_AS_OF = 1,
    KEY_FRESH,
};

static const struct argp_option options[] = {
    {"output", 'o', "DIR", 0, "Write the store and the disclosure into this folder", 0},
    OPTION_FORMAT,
    OPTION_AS_OF(KEY_AS_OF),
    {"fresh", KEY_FRESH, NULL, 0, "Replace a store that is already in DIR, instead of adding to it",
     0},
    OPTION_RULES,
    OPTION_THREADS,
    OPTION_JSON,
    {0},
};

static bool has_evidence(const timeline_t *timeline) {
    LIST_EACH (const source_t, source, timeline->sources) {
        if (source->family != FAMILY_NONE) {
            return true;
        }
    }
    return false;
}

static bool disclose(const invocation_t *invocation, const analyse_job_t *job, inquiry_t *inquiry,
                     failure_t *failure) {
    evidence_warn(invocation->arena, inquiry->timeline.sources, NULL);
    evidence_warn_of_idle_paths(&inquiry->case_file, inquiry->timeline.sources);
    if (!case_file_find(invocation->arena, job->case_path)) {
        if (!has_evidence(&inquiry->timeline)) {
            return FAIL(
                failure,
                "nothing to analyse: '%s' holds no log that sandtrail reads, and no case.yaml",
                job->case_path);
        }
        cli_warn(
            "no case.yaml: one would add whose each log is, what the sandbox allowed and claimed, "
            "and who knew when; 'sandtrail init %s' drafts it",
            job->case_path);
    }
    cli_progress("reporting", 0, 0);
    report_job_t report = {.output = job->output,
                           .case_file = &inquiry->case_file,
                           .knowledge = job->knowledge,
                           .timeline = &inquiry->timeline,
                           .findings = inquiry->findings};
    json_t *disclosure = pipeline_report(inquiry->store, &report, failure);
    if (!disclosure) {
        return false;
    }
    if (cli_flag(invocation, 'j')) {
        cli_print_json(disclosure);
        return true;
    }
    cli_print_summary(disclosure);
    cli_leave_to_exit(disclosure);
    cli_note("Open %s", path_join(invocation->arena, job->output, "disclosure.html"));
    return true;
}

static status_t run(const invocation_t *invocation) {
    knowledge_t knowledge;
    inquiry_t inquiry = {0};
    failure_t failure;
    analyse_job_t job = {
        .case_path = cli_operand(invocation, 0),
        .output = cli_required(invocation, 'o'),
        .fresh = cli_flag(invocation, KEY_FRESH),
        .knowledge = &knowledge,
        .format = text_from(cli_option(invocation, 'f')),
        .threads = (unsigned)cli_number(invocation, 't', 0),
        .as_of_us = cli_time(invocation, KEY_AS_OF),
        .progress = cli_progress,
    };
    bool done = cli_load_knowledge(invocation, KNOW_ALL, &knowledge, &failure) &&
                pipeline_analyse(&job, &inquiry, &failure) &&
                disclose(invocation, &job, &inquiry, &failure);
    inquiry_release(&inquiry);
    knowledge_release(&knowledge);
    return done ? STATUS_DONE : cli_fail(&failure);
}

const command_t command_analyse = {
    .name = "analyse",
    .summary = "Turn a folder of logs into a disclosure: ingest, correlate and report",
    .operands = "CASE -o DIR",
    .help = "Read a case's logs, find the tool call behind each event and the layers that "
            "failed, and write case.db and disclosure.html, .md and .json. CASE is a folder, "
            "with or without a case.yaml, or that file. case.db holds the evidence whole, "
            "secrets included: do not share it.\v"
            "Example:\n"
            "  sandtrail analyse samples/escape -o out",
    .options = options,
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
