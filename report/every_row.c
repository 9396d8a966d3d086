/* A row for every event, of which the timeline may hold only some. Any other has no cause. While
 * its row is made, it is a guest at the end of a copy of the timeline. */
#include "report/audience.h"
#include "report/draft.h"

typedef struct {
    draft_t *draft;
    row_visitor_t *visit;
    void *context;
    const timeline_t *timeline;
    timeline_t with_guest;
    arena_t guest;
} lister_t;

static bool visit_row(const lister_t *lister, uint32_t event) {
    if (!audience_concerns(lister->draft, event)) {
        return true;
    }
    json_t *row = rows_make(lister->draft, event);
    draft_sanitise_row(lister->draft, row, event);
    bool goes_on = lister->visit(lister->context, row);
    json_decref(row);
    return goes_on;
}

static bool visit_event(void *context, const event_t *event) {
    lister_t *lister = context;
    uint32_t index = timeline_find(lister->timeline, event);
    if (index == EVENT_NONE) {
        arena_reset(&lister->guest);
        index = lister->with_guest.events.count = lister->timeline->events.count;
        held_events_add(&lister->guest, &lister->with_guest.events, NULL, event);
    }
    return visit_row(lister, index);
}

static void *copy_with_spare(arena_t *arena, const void *items, uint32_t count, size_t item_size) {
    char *copy = arena_reserve(arena, (count + (size_t)1) * item_size);
    text_put(copy, (text_t){items, count * item_size});
    return copy;
}

static timeline_t copy_for_guest(arena_t *arena, const timeline_t *timeline) {
    timeline_t copy = *timeline;
    uint32_t count = timeline->events.count;
    copy.events.items = copy_with_spare(arena, timeline->events.items, count, sizeof(held_event_t));
    copy.events.capacity = count + 1;
    copy.attributions =
        copy_with_spare(arena, timeline->attributions, count, sizeof(attribution_t));
    copy.attributions[count] = (attribution_t){.via = EVENT_NONE, .call = EVENT_NONE};
    return copy;
}

static void visit_stored(lister_t *lister) {
    draft_t *draft = lister->draft;
    arena_t arena = {0};
    lister->with_guest = copy_for_guest(&arena, lister->timeline);
    draft->timeline = &lister->with_guest;
    draft->input->each_event(draft->input->reader_context, visit_event, lister);
    draft->timeline = lister->timeline;
    arena_release(&lister->guest);
    arena_release(&arena);
}

void disclosure_each_row(const disclosure_t *disclosure, row_visitor_t *visit, void *context) {
    draft_t *draft = disclosure->draft;
    lister_t lister = {draft, visit, context, .timeline = draft->timeline};
    if (draft->input->each_event) {
        visit_stored(&lister);
        return;
    }
    for (uint32_t i = 0; i < draft->order.count && visit_row(&lister, draft->order.items[i]); i++) {
    }
}
