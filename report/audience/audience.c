/* Choosing the audience, and what it may know of files and events. */
#include "report/audience/outside.h"

const organisation_t *outside_party(const outside_t *outside, const json_t *item,
                                    const char *path) {
    text_t key = tree_text(item, path);
    return key.size ? case_organisation(outside->draft->input->case_file, key) : NULL;
}

static bool keeps_source(const outside_t *outside, uint32_t source) {
    return outside->recipient &&
           text_equal(outside->draft->timeline->sources.items[source].organisation,
                      outside->recipient->key);
}

bool outside_logged(const outside_t *outside, uint32_t event) {
    return event != EVENT_NONE &&
           keeps_source(outside, timeline_source_index(outside->draft->timeline, event));
}

static bool fail_unknown_audience(draft_t *draft, failure_t *failure) {
    texts_t keys = {0};
    LIST_PUSH(&draft->arena, &keys, TEXT(AUDIENCE_PUBLIC));
    LIST_EACH (organisation_t, organisation, draft->input->case_file->organisations) {
        LIST_PUSH(&draft->arena, &keys, organisation->key);
    }
    return FAIL(failure, "no organisation '%.*s' in the case file; the audiences are: %s",
                TEXT_ARG(draft->input->audience), texts_join(&draft->arena, keys, ", ").data);
}

bool audience_narrow(draft_t *draft, failure_t *failure) {
    text_t audience = draft->input->audience;
    if (!audience.size) {
        return true;
    }
    if (!text_equal_nocase(audience, TEXT(AUDIENCE_PUBLIC))) {
        draft->addressee = case_organisation(draft->input->case_file, audience);
        if (!draft->addressee) {
            return fail_unknown_audience(draft, failure);
        }
        if (draft->addressee->role == ROLE_OPERATOR) {
            return true;
        }
    }
    outside_t *outside = draft->outside = ARENA_NEW(&draft->arena, outside_t);
    outside->draft = draft;
    outside->recipient = draft->addressee;
    calls_number(outside);
    nouns_learn(outside);
    if (outside->recipient) {
        selection_narrow(outside);
        others_learn(outside);
        clearance_learn(outside);
    }
    return stand_ins_open(outside, failure);
}

void audience_release(draft_t *draft) {
    outside_t *outside = draft->outside;
    if (outside) {
        known_release(&outside->others.long_words);
        hash_set_release(&outside->others.short_words);
        hash_set_release(&outside->logged_words);
    }
}

bool audience_is_public(const draft_t *draft) {
    return draft->outside && !draft->outside->recipient;
}

bool audience_sees_source(const draft_t *draft, uint32_t source) {
    if (!draft->outside || audience_is_public(draft) || keeps_source(draft->outside, source)) {
        return true;
    }
    text_t log_owner = draft->timeline->sources.items[source].organisation;
    return organisation_is_inside(case_organisation(draft->input->case_file, log_owner));
}

bool audience_sees_label(const draft_t *draft, uint32_t source, text_t label) {
    if (!draft->outside || audience_is_public(draft)) {
        return !draft->outside;
    }
    bool names_agent = text_take(&label, TEXT("agent-")) && text_made_of(label, "0123456789()");
    return names_agent || keeps_source(draft->outside, source);
}

text_t audience_source_format(const draft_t *draft, uint32_t source) {
    const source_t *file = &draft->timeline->sources.items[source];
    bool is_shown = !draft->outside || keeps_source(draft->outside, source) || !file->family;
    return is_shown ? file->format : text_from(family_names[file->family]);
}

bool audience_concerns(const draft_t *draft, uint32_t event) {
    if (!draft->outside || audience_is_public(draft) || outside_logged(draft->outside, event)) {
        return true;
    }
    const call_part_t *call =
        calls_of_event(draft->outside, timeline_cause(draft->timeline, event));
    return call && call->concerns &&
           audience_sees_source(draft, timeline_source_index(draft->timeline, event));
}

/* What ran on the recipient's machine to get at another party is all about that party. */
bool audience_may_read(const draft_t *draft, uint32_t event) {
    if (!draft->outside || !outside_logged(draft->outside, event)) {
        return !draft->outside;
    }
    const event_t *record = draft_event(draft, event);
    family_t family = timeline_source(draft->timeline, event)->family;
    if (family == FAMILY_WEB || family == FAMILY_CLOUD) {
        return true;
    }
    uint32_t cause =
        record->kind == KIND_TOOL_CALL ? event : draft->timeline->attributions[event].call;
    const call_part_t *call = calls_of_event(draft->outside, cause);
    return call ? !call->reached_another
                : family != FAMILY_TRANSCRIPT || !draft->outside->others.exist;
}
