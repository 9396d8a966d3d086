/* What shows that a hand-off ran, when no log shows its processes. */
#include "correlate/link/handoffs/handoffs.h"
#include "correlate/link/requests/request.h"

/* With no log of its processes, a request that it made shows that a hand-off ran; so does a record
 * that the request which carried it was run. */
static void add_requests(linker_t *linker) {
    LIST_EACH (const request_state_t, request, linker->requests) {
        if (request->handoff != INDEX_NONE && request->records.count &&
            linker_is_sure(linker, request->records.items[0])) {
            handoff_state_t *handed = linker_handoff(linker, request->handoff);
            if (handed->host == INDEX_NONE &&
                (!handed->evidence.count || handed->handoff->repeats)) {
                LIST_PUSH(linker->arena, &handed->evidence, request->records.items[0]);
            }
        }
    }
    LIST_EACH (handoff_state_t, handed, linker->handoffs) {
        const request_state_t *carrier = handed->carrier_request == INDEX_NONE
                                             ? NULL
                                             : &linker->requests.items[handed->carrier_request];
        const event_t *record =
            carrier && carrier->last_log && linker_is_sure(linker, carrier->last)
                ? linker_event(linker, carrier->last)
                : NULL;
        if (record && !handed->evidence.count && !handoff_is_guessed(handed) &&
            record->outcome == OUTCOME_SUCCEEDED &&
            (event_effect(record) == EFFECT_EXECUTE || record_is_login(record))) {
            LIST_PUSH(linker->arena, &handed->evidence, carrier->last);
        }
    }
}

/* What ran under a hand-off shows that the hand-offs around it ran too. Those come earlier. */
static void add_outer(linker_t *linker) {
    for (uint32_t index = linker->handoffs.count; index-- > 0;) {
        const handoff_state_t *handed = linker_handoff(linker, index);
        handoff_state_t *outer =
            handed->outer == INDEX_NONE ? NULL : linker_handoff(linker, handed->outer);
        if (outer && handed->evidence.count && !outer->evidence.count) {
            LIST_PUSH(linker->arena, &outer->evidence, handed->evidence.items[0]);
        }
    }
}

/* The request that carried a guessed hand-off, if a log shows that it succeeded; or else NULL. */
static const request_state_t *sure_carrier(const linker_t *linker, const handoff_state_t *handed) {
    if (handed->by != CARRIED_BY_REQUEST || handed->carrier_request == INDEX_NONE) {
        return NULL;
    }
    const request_state_t *carrier = &linker->requests.items[handed->carrier_request];
    bool succeeded = carrier->last_log && !carrier->stopped &&
                     linker_is_sure(linker, carrier->last) &&
                     timeline_outcome(linker->timeline, carrier->last) == OUTCOME_SUCCEEDED;
    return succeeded ? carrier : NULL;
}

/* The texts of one request. */
typedef struct {
    uint32_t count;
    bool ran; /* one of them */
} carried_t;

/* A URL that is seen to run what it is sent runs the rest that it accepts too. The script lies at
 * the same place among the texts of each request. */
static void add_alike(linker_t *linker) {
    map_t carried = {0}; /* by request */
    map_t runners = {0};
    texts_t keys = {0}; /* for each hand-off: its carrier's URL, and its place there */
    LIST_EACH (handoff_state_t, handed, linker->handoffs) {
        const request_state_t *carrier = sure_carrier(linker, handed);
        text_t key = {0};
        if (carrier) {
            carried_t *texts = map_obtain(linker->arena, &carried, MAP_KEY(handed->carrier_request),
                                          sizeof *texts);
            key = JOINED(linker->arena, " ", carrier->method, carrier->url.host, carrier->url.path,
                         carrier->inner.host, carrier->inner.path,
                         arena_integer(linker->arena, texts->count++));
            texts->ran = texts->ran || handed->evidence.count;
        }
        if (carrier && handed->evidence.count) {
            map_put(linker->arena, &runners, key, handed);
        }
        LIST_PUSH(linker->arena, &keys, key);
    }
    for (uint32_t index = 0; keys.items && index < linker->handoffs.count; index++) {
        handoff_state_t *handed = linker_handoff(linker, index);
        const handoff_state_t *proven = map_get(&runners, keys.items[index]);
        /* A whole log of the runner's processes would have shown it. */
        if (proven && proven->host == INDEX_NONE &&
            !((carried_t *)map_get(&carried, MAP_KEY(handed->carrier_request)))->ran) {
            LIST_PUSH(linker->arena, &handed->evidence, sure_carrier(linker, handed)->last);
            handed->by_likeness = true;
        }
    }
}

void handoffs_infer_runs(linker_t *linker) {
    add_requests(linker);
    add_outer(linker);
    add_alike(linker);
    add_outer(linker);
}
