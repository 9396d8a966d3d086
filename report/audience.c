/* Narrowing the findings to an audience, before anything is cited or composed from them. */
#include "report/audience.h"

#include "report/incident.h"
#include "report/pseudonyms.h"
#include "report/recipient.h"

#define KEY_SOURCE_BYTES 4096

/* What was said in public is no secret from it. */
static void clear_member(json_t *items, const char *key) {
    TREE_EACH (item, items) {
        if (!tree_is(item, "kind", "public")) {
            json_object_set_new(item, key, json_null());
        }
    }
}

/* The key is a digest of the record that the case is known by, which the public never sees. */
static bool pseudonym_key(draft_t *draft, digest_t *key, failure_t *failure) {
    const disclosure_input_t *input = draft->input;
    text_t material = input->case_file->title;
    uint32_t anchor = incident_anchor(draft);
    if (anchor != EVENT_NONE) {
        span_t span = draft_event(draft, anchor)->spans.items[0];
        span.size = span.size < KEY_SOURCE_BYTES ? span.size : KEY_SOURCE_BYTES;
        if (!input->read_span(input->reader_context, &draft->arena, span, &material, failure)) {
            return false;
        }
    }
    *key = digest_keyed(TEXT("pseudonyms"), material);
    return true;
}

static bool narrow_to_public(draft_t *draft, failure_t *failure) {
    digest_t key;
    if (!pseudonym_key(draft, &key, failure)) {
        return false;
    }
    draft->pseudonyms = pseudonyms_create(draft, key);
    clear_member(tree_at(draft->value, "steps"), "command");
    clear_member(tree_at(draft->value, "statements"), "quote");
    clear_member(tree_at(draft->value, "corroboration.unreported"), "command");
    return true;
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
    if (text_equal_nocase(audience, TEXT(AUDIENCE_PUBLIC))) {
        return narrow_to_public(draft, failure);
    }
    draft->addressee = case_organisation(draft->input->case_file, audience);
    if (!draft->addressee) {
        return fail_unknown_audience(draft, failure);
    }
    if (draft_is_outsider(draft, draft->addressee->key)) {
        draft->recipient = recipient_narrow(draft);
    }
    return true;
}

static bool is_recipients_own(const draft_t *draft, uint32_t source) {
    return text_equal(draft->timeline->sources.items[source].organisation, draft->addressee->key);
}

bool audience_sees_source(const draft_t *draft, uint32_t source) {
    if (!draft->recipient || is_recipients_own(draft, source)) {
        return true;
    }
    const source_t *file = &draft->timeline->sources.items[source];
    return file->organisation.size && !draft_is_outsider(draft, file->organisation) &&
           !audience_withholds(draft, file->path);
}

bool audience_concerns(const draft_t *draft, uint32_t event) {
    const event_t *seen = draft_event(draft, event);
    if (!draft->recipient || is_recipients_own(draft, event_source(seen))) {
        return true;
    }
    return recipient_follows(draft->recipient, timeline_cause(draft->timeline, event)) &&
           audience_sees_source(draft, event_source(seen)) &&
           !audience_withholds(draft, seen->target);
}

/* An operator's transcripts and host logs hold much besides the event that is cited. */
bool audience_may_read(const draft_t *draft, uint32_t event) {
    const event_t *seen = draft_event(draft, event);
    if (!draft->recipient) {
        return !draft->pseudonyms;
    }
    return is_recipients_own(draft, event_source(seen)) ||
           (seen->kind == KIND_REQUEST && audience_concerns(draft, event));
}

bool audience_withholds(const draft_t *draft, text_t text) {
    return draft->recipient && recipient_must_not_see(draft->recipient, text);
}
