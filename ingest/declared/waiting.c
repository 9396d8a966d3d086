/* Pairing a call with its result. */
#include "ingest/declared/waiting.h"

#include "base/memory.h"

#include <stdlib.h>

static void drop(waiting_t *waiting, uint32_t index) {
    arena_release(&waiting->waiters[index]->arena);
    free(waiting->waiters[index]);
    waiting->count--;
    memmove(&waiting->waiters[index], &waiting->waiters[index + 1],
            (waiting->count - index) * sizeof *waiting->waiters);
}

static void emit_oldest(parser_t *parser, waiting_t *waiting) {
    parser_emit(parser, &waiting->waiters[0]->event);
    drop(waiting, 0);
}

void waiting_hold(parser_t *parser, waiting_t *waiting, const event_t *event) {
    if (waiting->count == WAITING_EVENTS) {
        parser_note(parser, waiting->waiters[0]->event.spans.items[0], NOTE_LIMIT,
                    "too many events await results; the oldest is recorded without one");
        emit_oldest(parser, waiting);
    }
    waiter_t *waiter = memory_alloc(1, sizeof *waiter);
    waiter->event = event_copy(&waiter->arena, event);
    waiting->waiters[waiting->count++] = waiter;
}

bool waiting_take(parser_t *parser, waiting_t *waiting, text_t scope, text_t id, event_t *event) {
    for (uint32_t i = 0; i < waiting->count; i++) {
        const event_t *held = &waiting->waiters[i]->event;
        if (text_equal(held->native_id, id) && (!scope.size || text_equal(held->scope, scope))) {
            *event = event_copy(parser_scratch(parser), held);
            drop(waiting, i);
            return true;
        }
    }
    return false;
}

void waiting_emit_all(parser_t *parser, waiting_t *waiting) {
    while (waiting->count) {
        emit_oldest(parser, waiting);
    }
}
