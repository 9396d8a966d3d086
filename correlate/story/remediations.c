/* Gathers the times of remediations, for telling a return from a continuation. */
#include "correlate/story/remediations.h"

static void keep_first(const teller_t *teller, map_t *times, text_t key, int64_t us) {
    const int64_t *first = map_get(times, key);
    if (key.size && us != TIME_NONE && (!first || us < *first)) {
        *(int64_t *)map_obtain(teller->arena, times, key, sizeof us) = us;
    }
}

static void add_stated(remediations_t *remediations, const milestone_t *milestone) {
    const teller_t *teller = remediations->teller;
    const timeline_t *timeline = teller->analysis->timeline;
    int64_t us = milestone->at_us;
    for (uint32_t index = 0; us != TIME_NONE && index < timeline->sources.count; index++) {
        const source_t *source = &timeline->sources.items[index];
        if (path_within(milestone->clock, source->path)) {
            us = milestone->at_us - timeline->offsets_us[index];
            keep_first(teller, &remediations->by_stream, source->stream, us);
        }
    }
    keep_first(teller, &remediations->by_organisation, milestone->by, us);
}

static void add_logged(remediations_t *remediations, const credential_t *credential) {
    const teller_t *teller = remediations->teller;
    uint32_t event = credential->revocation;
    if (teller->analysis->call_of_event[event] != INDEX_NONE || teller_suspects(teller, event)) {
        return;
    }
    const source_t *source = timeline_source(teller->analysis->timeline, event);
    keep_first(teller, &remediations->by_organisation, source->organisation,
               credential->revoked_us);
    keep_first(teller, &remediations->by_stream, source->stream, credential->revoked_us);
}

remediations_t remediations_learn(const teller_t *teller) {
    remediations_t remediations = {.teller = teller, .began_us = TIME_NONE};
    LIST_EACH (const deed_t, deed, teller->story->deeds) {
        if (deed->outside && deed->arrived && remediations.began_us == TIME_NONE) {
            remediations.began_us = deed->time_us;
        }
    }
    LIST_EACH (const milestone_t, milestone, teller->analysis->case_file->milestones) {
        if (milestone->kind == MILESTONE_REMEDIATED || milestone->kind == MILESTONE_CONTAINED) {
            add_stated(&remediations, milestone);
        }
    }
    LIST_EACH (credential_t *, credential, teller->story->credentials) {
        if ((*credential)->revocation != EVENT_NONE) {
            add_logged(&remediations, *credential);
        }
    }
    return remediations;
}

bool remediated_before(const remediations_t *remediations, const organisation_t *by,
                       const deed_t *deed) {
    const source_t *source = timeline_source(remediations->teller->analysis->timeline, deed->event);
    const int64_t *us = by && deed->journey ? map_get(&remediations->by_organisation, by->key)
                                            : map_get(&remediations->by_stream, source->stream);
    return us && time_before(*us, deed->time_us) && time_before(remediations->began_us, *us);
}
