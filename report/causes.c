#include "report/causes.h"

/* Links further back than this are not looked at. */
#define LONGEST_WAY 64

typedef struct {
    int64_t earliest_us; /* that it and all its causes allow */
    uint32_t depth;
    uint32_t arrival;
    uint32_t event;
} ranked_t;

/* What was handed off is linked straight to its call, but follows the requests that carried it. So
 * it is put as late as its log's precision allows. */
static int64_t time_of(const timeline_t *timeline, uint32_t event) {
    int64_t us = timeline_start(timeline, event);
    bool handed_off = timeline->attributions[event].reasons & REASON_BIT(REASON_HANDOFF);
    return us != TIME_NONE && handed_off ? us + timeline_event(timeline, event)->precision_us - 1
                                         : us;
}

static ranked_t rank(const timeline_t *timeline, uint32_t event, uint32_t arrival) {
    ranked_t ranked = {time_of(timeline, event), 0, arrival, event};
    bool is_caused = timeline_cause(timeline, event) != EVENT_NONE;
    for (uint32_t cause = timeline->attributions[event].via;
         is_caused && cause != EVENT_NONE && ranked.depth < LONGEST_WAY;
         cause = timeline->attributions[cause].via) {
        int64_t us = time_of(timeline, cause);
        ranked.earliest_us = us > ranked.earliest_us ? us : ranked.earliest_us;
        ranked.depth++;
    }
    /* An effect of a call that has no time must still follow it. */
    bool is_timed = ranked.earliest_us != TIME_NONE &&
                    (!is_caused || time_of(timeline, timeline_cause(timeline, event)) != TIME_NONE);
    ranked.earliest_us = is_timed ? ranked.earliest_us : INT64_MAX;
    return ranked;
}

static int compare_ranked(const void *left, const void *right) {
    const ranked_t *a = left;
    const ranked_t *b = right;
    int order = COMPARE(a->earliest_us, b->earliest_us);
    order = order ? order : COMPARE(a->depth, b->depth);
    return order ? order : COMPARE(a->arrival, b->arrival);
}

void causes_sort(arena_t *arena, const timeline_t *timeline, indexes_t events) {
    LIST(ranked_t) ranked = {0};
    for (uint32_t i = 0; i < events.count; i++) {
        LIST_PUSH(arena, &ranked, rank(timeline, events.items[i], i));
    }
    LIST_SORT(&ranked, compare_ranked);
    for (uint32_t i = 0; i < ranked.count; i++) {
        events.items[i] = ranked.items[i].event;
    }
}
