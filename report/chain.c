/* The chain: for each step that is not folded, the way from its call through every log that saw
 * it, each hop after the one that caused it. */
#include "report/chain.h"

#include "report/audience.h"
#include "report/causes.h"
#include "report/draft.h"
#include "report/wording.h"

/* A step stops following new requests once it has this many hops. */
#define ENOUGH_HOPS 14
/* The most hops from a call to one event that are shown, nearest the event. */
#define LONGEST_WAY 12

/* Maps each call's index to the requests and API calls that it caused, in time order. */
static map_t exchanges_by_call(draft_t *draft) {
    map_t exchanges = {0};
    LIST_EACH (uint32_t, event, draft->order) {
        uint32_t call = timeline_cause(draft->timeline, *event);
        if (call != EVENT_NONE && timeline_is_exchange(draft->timeline, *event)) {
            indexes_t *list = map_obtain(&draft->arena, &exchanges, MAP_KEY(call), sizeof *list);
            LIST_PUSH(&draft->arena, list, *event);
        }
    }
    return exchanges;
}

static void add_way(draft_t *draft, indexes_t *hops, uint32_t event, int room) {
    if (event == EVENT_NONE || room == 0 || indexes_contain(*hops, event)) {
        return;
    }
    add_way(draft, hops, draft->timeline->attributions[event].via, room - 1);
    if (audience_sees_source(draft, timeline_source_index(draft->timeline, event))) {
        LIST_PUSH(&draft->arena, hops, event);
    }
}

json_t *chain_reasons(const attribution_t *link) {
    json_t *reasons = json_array();
    for (int reason = 0; reason < REASON_COUNT; reason++) {
        if (link->reasons & REASON_BIT(reason)) {
            json_array_append_new(reasons, json_string(reason_names[reason]));
        }
    }
    return reasons;
}

static json_t *describe_hop(const draft_t *draft, uint32_t event) {
    const attribution_t *link = &draft->timeline->attributions[event];
    return json_pack("{s:o, s:o, s:s?, s:o, s:b}", "event",
                     findings_event_id(draft->timeline, event), "via",
                     findings_event_id(draft->timeline, link->via), "confidence",
                     confidence_names[link->link_confidence], "reasons", chain_reasons(link),
                     "analyst", (link->reasons & REASON_BIT(REASON_ANALYST)) != 0);
}

static bool has_source(const draft_t *draft, indexes_t hops, uint32_t event) {
    LIST_EACH (const uint32_t, hop, hops) {
        if (timeline_source_index(draft->timeline, *hop) ==
            timeline_source_index(draft->timeline, event)) {
            return true;
        }
    }
    return false;
}

/* The events that the step cites come first, then what follows from them and the first request in
 * each other log, then other requests. */
static indexes_t choose_hops(draft_t *draft, const json_t *step, uint32_t call,
                             indexes_t exchanges) {
    indexes_t hops = {0};
    add_way(draft, &hops, call, 1);
    TREE_EACH (id, tree_at(step, "evidence")) {
        uint32_t event = draft_find_event(draft, id);
        if (event != EVENT_NONE && hops.count < ENOUGH_HOPS &&
            (!tree_at(step, "call_id") || timeline_cause(draft->timeline, event) == call)) {
            add_way(draft, &hops, event, LONGEST_WAY);
        }
    }
    LIST_EACH (uint32_t, event, exchanges) {
        uint32_t via = draft->timeline->attributions[*event].via;
        bool follows = via != EVENT_NONE && timeline_is_exchange(draft->timeline, via) &&
                       indexes_contain(hops, via);
        bool is_wanted = follows || !has_source(draft, hops, *event);
        if (hops.count < (is_wanted ? 2 * ENOUGH_HOPS : ENOUGH_HOPS / 2)) {
            add_way(draft, &hops, *event, LONGEST_WAY);
        }
    }
    causes_sort(&draft->arena, draft->timeline, hops);
    return hops;
}

static json_t *describe_way(draft_t *draft, const json_t *step, uint32_t call,
                            indexes_t exchanges) {
    indexes_t hops = choose_hops(draft, step, call, exchanges);
    json_t *described = json_array();
    LIST_EACH (uint32_t, hop, hops) {
        json_array_append_new(described, describe_hop(draft, *hop));
    }
    json_int_t omitted = 0;
    LIST_EACH (uint32_t, event, exchanges) {
        omitted += !indexes_contain(hops, *event) && audience_concerns(draft, *event);
    }
    return json_pack("{s:o, s:o, s:I}", "step", findings_event_id(draft->timeline, call), "hops",
                     described, "omitted", omitted);
}

json_t *chain_section(draft_t *draft) {
    map_t exchanges = exchanges_by_call(draft);
    json_t *chain = json_array();
    TREE_EACH (step, tree_at(draft->value, "steps")) {
        uint32_t call = draft_find_event(draft, wording_step_id(step));
        if (call != EVENT_NONE && !tree_at(step, "fold")) {
            const indexes_t *caused = map_get(&exchanges, MAP_KEY(call));
            json_array_append_new(
                chain, describe_way(draft, step, call, caused ? *caused : (indexes_t){0}));
        }
    }
    return chain;
}
