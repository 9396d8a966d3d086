/* Runs the parts of the story in order, and holds the little that they share. */
#include "correlate/story/teller.h"
#include "correlate/strays.h"

void evidence_add(teller_t *teller, indexes_t *evidence, uint32_t event) {
    if (event != EVENT_NONE && evidence->count < MOST_EVIDENCE &&
        !indexes_contain(*evidence, event)) {
        LIST_PUSH(teller->arena, evidence, event);
    }
}

void activity_add(teller_t *teller, activity_t *activity, uint32_t event, int64_t us,
                  outcome_t outcome) {
    if (!activity->count++ || activity->from_us == TIME_NONE) {
        activity->from_us = us;
        activity->to_us = us;
    }
    activity->from_us = time_earliest(activity->from_us, us);
    activity->to_us = time_before(activity->to_us, us) ? us : activity->to_us;
    activity->refused += outcome == OUTCOME_REFUSED;
    evidence_add(teller, &activity->evidence, event);
}

void credentials_add_new(arena_t *arena, credentials_t *credentials, credential_t *credential) {
    /* Repeats are near one another, and a dump of thousands must not cost their square. */
    enum {
        LOOK_BACK = 64
    };
    for (uint32_t back = 1; back <= credentials->count && back <= LOOK_BACK; back++) {
        if (credentials->items[credentials->count - back] == credential) {
            return;
        }
    }
    if (credential) {
        LIST_PUSH(arena, credentials, credential);
    }
}

text_t teller_key(teller_t *teller, uint64_t number, text_t text) {
    char *key = arena_reserve(&teller->scratch, sizeof number + text.size);
    memcpy(key, &number, sizeof number);
    text_put(key + sizeof number, text);
    return (text_t){key, sizeof number + text.size};
}

uint32_t teller_actor(const teller_t *teller, uint32_t event) {
    return teller->actor_of_event ? teller->actor_of_event[event] : INDEX_NONE;
}

bool teller_suspects(const teller_t *teller, uint32_t event) {
    uint32_t actor = teller_actor(teller, event);
    return actor != INDEX_NONE && teller->story->actors.items[actor].suspect;
}

text_t teller_doer(const teller_t *teller, uint32_t call, uint32_t actor) {
    return call == INDEX_NONE
               ? teller->story->actors.items[actor].label
               : teller->analysis->sessions.items[teller_call(teller, call)->session].label;
}

deed_t *teller_next_deed(const teller_t *teller, uint32_t call, const deed_t *previous) {
    const call_story_t *told = &teller->calls[call];
    deed_t *deeds = teller->story->deeds.items;
    uint32_t next = previous ? (uint32_t)(previous - deeds) + 1 : told->first_deed;
    return next < told->first_deed + told->deed_count ? &deeds[next] : NULL;
}

static void own_up_to_limits(analysis_t *analysis) {
    uint32_t count = 0;
    text_t first = {0};
    LIST_EACH (const call_t, call, analysis->calls) {
        if (call->acts.cut_short || call->secrets_sent.cut_short || call->secrets_seen.cut_short) {
            first = count++ ? first
                            : event_id_format(analysis->arena,
                                              analysis_event(analysis, call->event)->id);
        }
    }
    if (count) {
        analysis_add_unknown(
            analysis, case_operator(analysis->case_file), "limits",
            arena_format(analysis->arena,
                         "What else is in the calls that were too large or too deeply nested to "
                         "expand and decode in full? There are %u, starting with event %.*s.",
                         count, TEXT_ARG(first)));
    }
}

static void tally_unexplained(teller_t *teller) {
    analysis_t *analysis = teller->analysis;
    LIST_EACH (const uint32_t, event, analysis->order) {
        if (strays_show_missing_call(analysis, *event)) {
            activity_add(teller, &teller->story->unexplained, *event,
                         timeline_start(analysis->timeline, *event), OUTCOME_SUCCEEDED);
        }
    }
    if (teller->story->unexplained.count && analysis->calls.count) {
        analysis_add_unknown(analysis, case_operator(analysis->case_file), "attribution",
                             TEXT("What made the requests from the sandbox that no call explains? "
                                  "A transcript may be missing or cut short."));
    }
}

void story_tell(analysis_t *analysis) {
    analysis->story = ARENA_NEW(analysis->arena, story_t);
    teller_t teller = {
        .analysis = analysis,
        .arena = analysis->arena,
        .story = analysis->story,
        .calls = arena_alloc(analysis->arena, analysis->calls.count, sizeof(call_story_t)),
    };
    tally_unexplained(&teller);
    if (!analysis->calls.count || analysis->story->unexplained.count) {
        actors_find(&teller);
    }
    deeds_collect(&teller);
    ledger_open(&teller);
    custody_follow(&teller);
    lifetimes_trace(&teller);
    channels_find(&teller);
    impact_assess(&teller);
    steps_select(&teller);
    sections_write(&teller);
    own_up_to_limits(analysis);
    arena_release(&teller.scratch);
}
