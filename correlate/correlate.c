#include "correlate/correlate.h"

#include "correlate/actors.h"
#include "correlate/analyst.h"
#include "correlate/unloaded.h"
#include "correlate/verdicts/verdicts.h"

/* When the evidence begins and ends, and so the time as of which the findings hold. */
static void find_period(analysis_t *analysis) {
    period_finding_t *period = &analysis->findings.period;
    *period = (period_finding_t){TIME_NONE, TIME_NONE, analysis->as_of_us};
    LIST_EACH (const log_t, log, analysis->logs) {
        if (window_length(log->period) >= 0) {
            period->from_us = time_earliest(period->from_us, log->period.from_us);
            period->to_us = later_us(period->to_us, log->period.to_us);
        }
    }
    LIST_EACH (const call_t, call, analysis->calls) {
        period->to_us = later_us(period->to_us, timeline_end(analysis->timeline, call->event));
    }
    if (period->as_of_us == TIME_NONE) {
        period->as_of_us = period->to_us;
        LIST_EACH (const milestone_t, milestone, analysis->case_file->milestones) {
            period->as_of_us = later_us(period->as_of_us, milestone->at_us);
        }
    }
    analysis->as_of_us = period->as_of_us;
}

static void open_stories(analysis_t *analysis) {
    analysis->stories = arena_alloc(analysis->arena, analysis->calls.count, sizeof(call_story_t));
}

/* docs/architecture.md follows one request through attribution and then these. */
static void (*const passes[])(analysis_t *) = {
    /* Who did it */
    find_period,
    open_stories,
    matches_find,
    analyst_resolve,
    actors_find,

    /* What was done, and whether it was allowed */
    actions_of_calls_find,
    analyst_exclude,
    credentials_follow,
    actions_of_records_find,
    lifetimes_trace,
    actors_name_credentials,
    harm_assess,

    /* What it adds up to */
    breaches_find,
    agents_describe,
    footholds_describe,
    channels_find,
    injections_find,
    impact_list,
    alarms_list,
    indicators_list,
    steps_select,

    /* What may have been missed, and the verdicts that are left */
    doubts_find_in_logs,
    doubts_find_in_calls,
    doubts_find_in_actions,
    verdicts_judge,
    doubts_conclude,
    tasks_list,
    unloaded_want_for_story,
};

void correlate(analysis_t *analysis) {
    attribution_find(analysis);
    correlate_after_attribution(analysis);
}

void correlate_after_attribution(analysis_t *analysis) {
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        analysis_show_progress(analysis, "drawing conclusions", i, COUNT_OF(passes));
        passes[i](analysis);
    }
}

json_t *correlate_write_findings(const analysis_t *analysis) {
    return fields_to_json(&findings_shape, &analysis->findings, analysis->timeline);
}
