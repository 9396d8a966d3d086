#include "tests/support/timelines.h"

void timeline_append(timeline_t *timeline, event_t event) {
    held_events_add(test_arena(), &timeline->events, NULL, &event);
}

collection_t collection_of(const timeline_t *timeline) {
    collection_t collection = {.sources = timeline->sources};
    for (uint32_t i = 0; i < timeline->events.count; i++) {
        LIST_PUSH(test_arena(), &collection.events, *timeline_event_in(test_arena(), timeline, i));
    }
    return collection;
}
