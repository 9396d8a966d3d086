/* Analyses a case in memory, and judges it by a proposed policy. */
#include "pipeline/what_if.h"

#include "base/file.h"
#include "base/limits.h"
#include "correlate/what_if.h"
#include "pipeline/analyse.h"
#include "report/redact.h"

/* A misspelt rule would otherwise pass for a policy that changes nothing. */
static void check_rules_exist(const what_if_job_t *job, const proposal_t *proposal,
                              problems_t *problems) {
    LIST_EACH (text_t, name, proposal->denied_rules) {
        texts_t one = {.items = name, .count = 1};
        bool exists = false;
        for (uint32_t i = 0; i < ruleset_count(job->knowledge->rules) && !exists; i++) {
            const rule_t *rule = ruleset_rule(job->knowledge->rules, i);
            exists = proposal_lists(one, rule->id) || proposal_lists(one, rule->title);
        }
        if (!exists) {
            problems_add(problems, text_from(job->policy_path), 0,
                         "no rule has the id or title '%.*s'", TEXT_ARG(*name));
        }
    }
}

static bool load_proposal(arena_t *arena, const what_if_job_t *job, proposal_t *proposal,
                          failure_t *failure) {
    text_t yaml;
    if (!file_read(arena, job->policy_path, LIMIT_SETTINGS_BYTES, &yaml, failure)) {
        return false;
    }
    problems_t problems = {.arena = arena};
    proposal_parse(arena, text_from(job->policy_path), yaml, proposal, &problems);
    check_rules_exist(job, proposal, &problems);
    return problems_none(&problems, failure);
}

static void remove_secrets(const analysis_t *analysis, json_t *result) {
    redactor_t *redactor = redactor_create(analysis->secret_patterns);
    LIST_EACH (const text_t, secret, analysis->findings.secrets) {
        redactor_add(redactor, *secret);
    }
    redact_json(redactor, result);
    redactor_free(redactor);
}

json_t *pipeline_what_if(const what_if_job_t *job, failure_t *failure) {
    arena_t arena = {0};
    proposal_t proposal;
    inquiry_t inquiry = {0};
    analyse_job_t analyse = {
        .case_path = job->case_path,
        .knowledge = job->knowledge,
        .threads = job->threads,
        .as_of_us = TIME_NONE,
        .keeps_analysis = true,
        .progress = job->progress,
    };
    json_t *result = NULL;
    if (load_proposal(&arena, job, &proposal, failure) &&
        pipeline_analyse(&analyse, &inquiry, failure) &&
        (inquiry.analysis.calls.count ||
         FAIL(failure,
              "'%s' has no tool calls to hold against a policy: add the agents' transcripts",
              job->case_path))) {
        result = what_if_judge(&inquiry.analysis, &proposal);
        remove_secrets(&inquiry.analysis, result);
    }
    inquiry_release(&inquiry);
    arena_release(&arena);
    return result;
}
