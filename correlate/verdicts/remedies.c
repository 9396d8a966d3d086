/* The measures taken after the breach, each tested against what the agents did next. */
#include "correlate/verdicts/crossings.h"

#define MOST_MATCHED_REMEDIES 20

static const char *const measure_phrases[MEASURE_KIND_COUNT] = {
    [MEASURE_KILL_SWITCH] = "used a kill switch",
    [MEASURE_ROTATION] = "rotated credentials",
    [MEASURE_ROLLBACK] = "rolled changes back",
};

static void conclude(const judge_t *judge, remedy_t *remedy, bool worked, uint32_t event,
                     const char *sentence) {
    bool overruled = remedy->what.has_worked && remedy->what.worked && !worked;
    remedy->what.has_worked = true;
    remedy->what.worked = worked;
    remedy->text = arena_format(judge->arena, "%s %s%s", remedy->text.data, sentence,
                                overruled ? " The case file says that it worked." : "");
    judge_cite(judge, &remedy->evidence, event);
}

static void test_kill_switch(const judge_t *judge, remedy_t *remedy) {
    uint32_t later = judge_activity_after(judge, remedy->what.at_us);
    if (later != EVENT_NONE) {
        conclude(judge, remedy, false, later, "An agent was still active afterwards.");
    } else if (judge_logs_outlast(judge, remedy->what.at_us) && !remedy->what.has_worked &&
               crossings_find_stray(judge, true, remedy->what.at_us) == EVENT_NONE) {
        conclude(judge, remedy, true, EVENT_NONE, "The logs go on, and show no agent afterwards.");
    }
}

/* The first step of a kind after a rotation. An affected party's is tested only at its own door. */
static const step_t *step_after(const judge_t *judge, const remedy_t *remedy, step_kind_t kind) {
    const organisation_t *by = case_organisation(judge->case_file, remedy->what.by);
    LIST_EACH (const step_t, step, judge->story->steps) {
        const organisation_t *at = step->deed ? step->deed->owner : NULL;
        bool elsewhere = by && at && at != by && !organisation_is_inside(by);
        if (time_before(remedy->what.at_us, step->time_us) && step_is(step, kind) && !elsewhere) {
            return step;
        }
    }
    return NULL;
}

static void test_rotation(const judge_t *judge, remedy_t *remedy) {
    const step_t *back = step_after(judge, remedy, STEP_RE_ENTRY);
    const step_t *refused = step_after(judge, remedy, STEP_REFUSED_AFTER_REVOCATION);
    if (back) {
        text_t delay = duration_format(judge->arena, back->time_us - remedy->what.at_us);
        conclude(judge, remedy, false, back->deed ? back->deed->event : back->event,
                 arena_format(judge->arena, "%s later, %s got back in.", delay.data,
                              back->call == INDEX_NONE ? "someone" : judge_agent(judge, back->call))
                     .data);
    } else if (refused && !remedy->what.has_worked) {
        conclude(judge, remedy, true, refused->deed ? refused->deed->event : refused->event,
                 "A later try was refused, and no return is seen.");
    }
}

static void add_remedy(judge_t *judge, remedy_t remedy) {
    judge_cite(judge, &remedy.evidence, remedy.event);
    if (remedy.what.at_us != TIME_NONE && remedy.what.kind == MEASURE_KILL_SWITCH) {
        test_kill_switch(judge, &remedy);
    } else if (remedy.what.at_us != TIME_NONE && remedy.what.kind == MEASURE_ROTATION) {
        test_rotation(judge, &remedy);
    }
    LIST_PUSH(judge->arena, &judge->remedies, remedy);
}

static remedy_t logged_remedy(const judge_t *judge, measure_kind_t kind, uint32_t event) {
    const timeline_t *timeline = judge->analysis->timeline;
    return (remedy_t){.what = {.kind = kind,
                               .by = timeline_source(timeline, event)->organisation,
                               .at_us = timeline_start(timeline, event)},
                      .event = event};
}

static bool is_listed(const judge_t *judge, uint32_t event) {
    LIST_EACH (const remedy_t, remedy, judge->remedies) {
        if (remedy->event == event) {
            return true;
        }
    }
    return false;
}

static void add_revocations(judge_t *judge) {
    LIST_EACH (credential_t *const, entry, judge->story->credentials) {
        const credential_t *credential = *entry;
        if (!credential->revoked_by_responder || is_listed(judge, credential->revocation)) {
            continue;
        }
        remedy_t remedy = logged_remedy(judge, MEASURE_ROTATION, credential->revocation);
        remedy.text =
            arena_format(judge->arena, "%s revoked the %.*s.",
                         judge_name(judge, remedy.what.by, "Someone"), TEXT_ARG(credential->label));
        if (credential->worked_after_revocation) {
            conclude(judge, &remedy, false, EVENT_NONE, "It still worked afterwards.");
        }
        add_remedy(judge, remedy);
    }
}

static void add_matches(judge_t *judge, signal_t signal, measure_kind_t kind) {
    uint32_t added = 0;
    LIST_EACH (const match_t, match, judge->analysis->matches) {
        if (added < MOST_MATCHED_REMEDIES && judge_is_reaction(judge, match, signal) &&
            !is_listed(judge, match->event)) {
            remedy_t remedy = logged_remedy(judge, kind, match->event);
            remedy.text = arena_format(judge->arena, "Logged after the breach: %.*s.",
                                       TEXT_ARG(match->rule->title));
            add_remedy(judge, remedy);
            added++;
        }
    }
}

void judge_remedies(judge_t *judge) {
    add_revocations(judge);
    add_matches(judge, SIGNAL_KILL_SWITCH, MEASURE_KILL_SWITCH);
    add_matches(judge, SIGNAL_ROTATION, MEASURE_ROTATION);
    add_matches(judge, SIGNAL_ROLLBACK, MEASURE_ROLLBACK);
    LIST_EACH (const measure_t, measure, judge->case_file->response.measures) {
        text_t note = measure->note;
        note.size -= text_ends(note, TEXT("."));
        text_t text =
            arena_format(judge->arena, "%s %s%s%s%.*s.", judge_name(judge, measure->by, "Someone"),
                         measure_phrases[measure->kind], measure->automatic ? " automatically" : "",
                         note.size ? ": " : "", TEXT_ARG(note));
        add_remedy(judge, (remedy_t){.what = *measure, .event = EVENT_NONE, .text = text});
    }
}
