/* The order of the verdicts' parts, and the small things that they all need. */
#include "correlate/verdicts/verdicts.h"

#include <stdarg.h>

/* Stamps of one second and corrected clocks cannot order events that are closer than this. */
#define SETTLING_US (2 * SECOND_US)

void judge_say(const judge_t *judge, judgement_t *judgement, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_t sentence = arena_vformat(judge->arena, format, arguments);
    va_end(arguments);
    LIST_PUSH(judge->arena, &judgement->sentences, sentence);
}

bool judge_reassure(judge_t *judge, layer_t layer, verdict_t verdict) {
    judgement_t *judgement = &judge->layers[layer];
    const doubt_finding_t *doubt = doubt_against(judge->analysis, LAYER_BIT(layer), ANY_TIME);
    if (!doubt) {
        judgement->verdict = verdict;
        return true;
    }
    judge_say(judge, judgement, "%s", doubt->text.data);
    judgement->ask = doubt->question;
    LIST_EACH (const uint32_t, event, doubt->evidence) {
        evidence_add(judge->arena, &judgement->evidence, *event);
    }
    return false;
}

bool judge_was_left(const judge_t *judge) {
    return judge->findings->classification >= CLASSIFICATION_OPEN_BY_DESIGN;
}

const char *judge_name(const judge_t *judge, text_t key, const char *fallback) {
    const organisation_t *named = case_organisation(judge->case_file, key);
    return key.size ? arena_copy(judge->arena, named ? named->name : key).data : fallback;
}

bool judge_logs_outlast(const judge_t *judge, int64_t us) {
    LIST_EACH (const log_t, log, judge->analysis->logs) {
        bool is_own = log->owner ? organisation_is_inside(log->owner)
                                 : log->family == FAMILY_HOST || log->family == FAMILY_PROXY;
        if (is_own && log->family != FAMILY_TRANSCRIPT && log->period.to_us > us + SETTLING_US) {
            return judge->analysis->calls.count > 0;
        }
    }
    return false;
}

bool judge_is_reaction(const judge_t *judge, const match_t *match, signal_t signal) {
    const analysis_t *analysis = judge->analysis;
    if (match->rule->signal != signal || analysis_is_agents(analysis, match->event) ||
        analysis_is_suspects(analysis, match->event) || judge->breach_us == TIME_NONE) {
        return false;
    }
    outcome_t outcome = timeline_outcome(analysis->timeline, match->event);
    return outcome != OUTCOME_REFUSED && outcome != OUTCOME_FAILED &&
           timeline_start(analysis->timeline, match->event) >= judge->breach_us;
}

void verdicts_judge(analysis_t *analysis) {
    static void (*const parts[])(judge_t *) = {
        judge_claims,      judge_layers,     judge_network,    judge_classification,
        judge_measures,    judge_milestones, judge_response,   judge_observability,
        judge_fingerprint, judge_overview,   judge_statements, judge_weaknesses,
        judge_controls,
    };
    judge_t judge = {
        .analysis = analysis,
        .arena = analysis->arena,
        .case_file = analysis->case_file,
        .findings = &analysis->findings,
        .operating = case_operator(analysis->case_file),
    };
    for (layer_t layer = 0; layer < LAYER_COUNT; layer++) {
        judge.layers[layer] =
            (judgement_t){.bounds = SCORE_UNKNOWN, .failed_us = TIME_NONE, .since_us = TIME_NONE};
    }
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        parts[i](&judge);
    }
}
