/* Look-ups for the passes, and the one gate through which every string of a disclosure goes. */
#include "report/draft.h"

#include "report/audience.h"
#include "report/pseudonyms.h"
#include "report/vocabulary.h"

/* Long secrets shrink to a word, so this much more of a text is redacted than will be kept. */
#define SLACK_BYTES 4096

uint32_t draft_find_event(const draft_t *draft, const json_t *id) {
    uint64_t number;
    const event_t *event = event_id_parse(json_text(id), &number)
                               ? map_get(&draft->events_by_id, MAP_KEY(number))
                               : NULL;
    return event ? (uint32_t)(event - draft->timeline->events.items) : EVENT_NONE;
}

text_t draft_agent(const draft_t *draft, uint32_t event) {
    if (timeline_source(draft->timeline, event)->family != FAMILY_TRANSCRIPT) {
        return (text_t){0};
    }
    return tree_text(map_get(&draft->agents_by_scope, draft_event(draft, event)->scope), "label");
}

bool draft_is_outsider(const draft_t *draft, text_t key) {
    const organisation_t *organisation = case_organisation(draft->input->case_file, key);
    return organisation && !organisation_is_inside(organisation);
}

static size_t size_limit(const char *key) {
    static const struct {
        const char *key;
        size_t bytes;
    } limits[] = {
        {"what", 240},  {"actor", 160}, {"output", 600},   {"command", 1000},
        {"quote", 600}, {"where", 300}, {"excerpt", 1500},
    };
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        if (strcmp(key, limits[i].key) == 0) {
            return limits[i].bytes;
        }
    }
    return 4000;
}

size_t draft_judged_size(const char *key) {
    return size_limit(key) + SLACK_BYTES + REDACT_LOOKAHEAD_BYTES;
}

static text_t judged_part(const char *key, text_t text) {
    return text_slice(text, 0, draft_judged_size(key));
}

json_t *draft_quote(const char *key, text_t text) {
    return json_from_text(judged_part(key, text));
}

/* Ids, digests and words that sandtrail made hold nothing from the evidence. */
static bool is_computed(const char *key, text_t text) {
    static const char *const keys[] = {
        "evidence", "call_id", "step",   "event",   "via",
        "after",    "fold",    "sha256", "reasons", "unpacked_sha256",
    };
    return text_index(text_from(key), keys, COUNT_OF(keys)) >= 0 || vocabulary_holds(key, text);
}

static text_t learn_string(void *context, arena_t *arena, const char *key, text_t text) {
    (void)arena;
    const draft_t *draft = context;
    if (!is_computed(key, text)) {
        redactor_learn(draft->redactor, judged_part(key, text));
    }
    return text;
}

static text_t sanitise_string(void *context, arena_t *arena, const char *key, text_t text) {
    draft_t *draft = context;
    if (is_computed(key, text)) {
        return text;
    }
    if (audience_withholds(draft, judged_part(key, text))) {
        return TEXT(WITHHELD);
    }
    size_t limit = size_limit(key);
    text_t redacted = redact_start(draft->redactor, arena, text, limit + SLACK_BYTES);
    bool cut = redacted.size > limit || text.size > limit + SLACK_BYTES;
    text = text_shorten(redacted, limit);
    if (draft->pseudonyms) {
        /* Half a name would not be recognised, so a cut falls between words. */
        size_t space = text_find_last_byte(text, ' ');
        text = cut ? text_slice(text, 0, space == TEXT_NOT_FOUND ? 0 : space) : text;
        text = pseudonyms_apply(draft->pseudonyms, arena, key, text);
    }
    if (!cut) {
        return text;
    }
    buffer_t marked = {0};
    buffer_add(&marked, text);
    buffer_add_string(&marked, "…");
    return buffer_finish(&marked, arena);
}

void draft_sanitise(draft_t *draft, json_t *json) {
    tree_rewrite(json, learn_string, draft);
    tree_rewrite(json, sanitise_string, draft);
}
