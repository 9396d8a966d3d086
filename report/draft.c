/* Look-ups for the passes. */
#include "report/draft.h"

#include "base/hash_set.h"

static void note_id(const draft_t *draft, text_t text, hash_set_t *wanted) {
    uint64_t id;
    if (text.size == 2 * sizeof id && event_id_parse(text, &id) &&
        !map_get(&draft->events_by_id, MAP_KEY(id))) {
        hash_set_add(wanted, MAP_KEY(id));
    }
}

static void note_ids(const draft_t *draft, const json_t *json, hash_set_t *wanted) {
    note_id(draft, json_text(json), wanted);
    TREE_EACH (item, json) {
        note_ids(draft, item, wanted);
    }
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)json, key, member) {
        note_ids(draft, member, wanted);
    }
}

void draft_index_events(draft_t *draft, const json_t *json) {
    hash_set_t wanted = {0};
    note_ids(draft, json, &wanted);
    for (uint32_t i = 0; wanted.count && i < draft->timeline->events.count; i++) {
        uint64_t id = draft->timeline->events.items[i].id;
        if (hash_set_holds(&wanted, MAP_KEY(id))) {
            *(uint32_t *)map_obtain(&draft->arena, &draft->events_by_id, MAP_KEY(id), sizeof i) = i;
        }
    }
    hash_set_release(&wanted);
}

uint32_t draft_event_named(const draft_t *draft, text_t id) {
    uint64_t number;
    const uint32_t *event =
        event_id_parse(id, &number) ? map_get(&draft->events_by_id, MAP_KEY(number)) : NULL;
    return event ? *event : EVENT_NONE;
}

uint32_t draft_find_event(const draft_t *draft, const json_t *id) {
    return draft_event_named(draft, json_text(id));
}

text_t draft_agent(const draft_t *draft, uint32_t event) {
    if (timeline_source(draft->timeline, event)->family != FAMILY_TRANSCRIPT) {
        return (text_t){0};
    }
    return tree_text(map_get(&draft->agents_by_scope, draft_event(draft, event)->scope), "label");
}

size_t draft_judged_size(size_t most_bytes) {
    return most_bytes + REDACTED_SLACK_BYTES + REDACT_LOOKAHEAD_BYTES;
}

json_t *draft_quote(size_t most_bytes, text_t text) {
    return json_from_text(text_slice(text, 0, draft_judged_size(most_bytes)));
}
