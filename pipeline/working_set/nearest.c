#include "pipeline/working_set/nearest.h"

static bool is_further(const near_event_t *a, const near_event_t *b) {
    return a->distance != b->distance ? a->distance > b->distance : a->id > b->id;
}

static void add(arena_t *arena, nearest_t *nearest, near_event_t event) {
    LIST_PUSH(arena, &nearest->heap, event);
    near_event_t *heap = nearest->heap.items;
    uint32_t at = nearest->heap.count - 1;
    for (; at > 0 && is_further(&event, &heap[(at - 1) / 2]); at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = event;
}

static void replace_furthest(nearest_t *nearest, near_event_t event) {
    near_event_t *heap = nearest->heap.items;
    uint32_t at = 0;
    for (uint32_t child = 1; child < nearest->heap.count; at = child, child = 2 * at + 1) {
        child += child + 1 < nearest->heap.count && is_further(&heap[child + 1], &heap[child]);
        if (!is_further(&heap[child], &event)) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = event;
}

static inline void offer(arena_t *arena, nearest_t *nearest, uint32_t most, near_event_t event) {
    if (nearest->heap.count < most) {
        add(arena, nearest, event);
        return;
    }
    nearest->left_some_out = true;
    if (nearest->heap.count && is_further(&nearest->heap.items[0], &event)) {
        replace_furthest(nearest, event);
    }
}

void nearest_offer(arena_t *arena, nearest_t *nearest, uint32_t most, const stored_event_t *stored,
                   int64_t distance) {
    offer(arena, nearest, most, (near_event_t){distance, stored->event.id, stored->number});
}

void nearest_merge(arena_t *arena, nearest_t *nearest, uint32_t most, const nearest_t *other) {
    nearest->left_some_out |= other->left_some_out;
    LIST_EACH (const near_event_t, event, other->heap) {
        offer(arena, nearest, most, *event);
    }
}

void nearest_add_to(const nearest_t *nearest, event_set_t *set) {
    LIST_EACH (const near_event_t, event, nearest->heap) {
        event_set_add(set, event->number);
    }
}
