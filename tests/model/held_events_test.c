#include "model/held_events.h"
#include "tests/support/harness.h"

#include <stdlib.h>

#define EVENTS 3000

static unsigned seed = 16;

static uint64_t any_number(void) {
    uint64_t number = (uint64_t)rand_r(&seed) << 33 ^ (uint64_t)rand_r(&seed);
    return number >> rand_r(&seed) % 64;
}

/* Empty, common, unique, or larger than a page of an arena; and with a NUL. */
static text_t any_text(void) {
    int choice = rand_r(&seed) % 2000;
    size_t size = choice ? 1 + (size_t)choice % 300 : 1 << 21;
    char *bytes = arena_alloc(test_arena(), size, 1);
    bytes[size / 2] = (char)(choice % 2 ? rand_r(&seed) : 0);
    return choice % 3 == 1 ? (text_t){0} : (text_t){bytes, choice % 3 ? size % 4 : size};
}

static int64_t any_time(void) {
    return rand_r(&seed) % 4 ? (int64_t)(any_number() % TIME_LIMIT_US) - TIME_LIMIT_US / 2
                             : TIME_NONE;
}

static event_t any_event(void) {
    event_t event = {.id = any_number(),
                     .part = (uint32_t)any_number(),
                     .start_us = any_time(),
                     .end_us = any_time(),
                     .precision_us = (int32_t)any_number(),
                     .kind = rand_r(&seed) % KIND_COUNT,
                     .outcome = rand_r(&seed) % OUTCOME_COUNT,
                     .json_is_record = rand_r(&seed) % 2};
    text_t *texts[] = {&event.native_id, &event.scope,  &event.actor,
                       &event.action,    &event.target, &event.input,
                       &event.output,    &event.json,   &event.packed_fields};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        *texts[i] = any_text();
    }
    for (int left = 1 + rand_r(&seed) % (ROOM_SPANS + 2); left > 0; left--) {
        span_t span = {(uint32_t)any_number(), (uint32_t)any_number(), any_number(), any_number()};
        LIST_PUSH(test_arena(), &event.spans, span);
    }
    for (int left = rand_r(&seed) % (ROOM_TRACES + 3); left > 0; left--) {
        trace_t trace = {rand_r(&seed) % TRACE_TYPE_COUNT, any_text()};
        LIST_PUSH(test_arena(), &event.traces, trace);
    }
    return event;
}

static bool are_equal(const event_t *a, const event_t *b) {
    bool equal = a->id == b->id && a->part == b->part && a->start_us == b->start_us &&
                 a->end_us == b->end_us && a->precision_us == b->precision_us &&
                 a->kind == b->kind && a->outcome == b->outcome &&
                 a->json_is_record == b->json_is_record && text_equal(a->native_id, b->native_id) &&
                 text_equal(a->scope, b->scope) && text_equal(a->actor, b->actor) &&
                 text_equal(a->action, b->action) && text_equal(a->target, b->target) &&
                 text_equal(a->input, b->input) && text_equal(a->output, b->output) &&
                 text_equal(a->json, b->json) && text_equal(a->packed_fields, b->packed_fields) &&
                 a->spans.count == b->spans.count && a->traces.count == b->traces.count &&
                 memcmp(a->spans.items, b->spans.items, a->spans.count * sizeof(span_t)) == 0;
    for (uint32_t i = 0; equal && i < a->traces.count; i++) {
        equal = a->traces.items[i].type == b->traces.items[i].type &&
                text_equal(a->traces.items[i].value, b->traces.items[i].value);
    }
    return equal;
}

Test(held_events, any_event_comes_back_as_it_was) {
    event_t *originals = arena_alloc(test_arena(), EVENTS, sizeof *originals);
    held_events_t events = {0};
    recent_texts_t recent = recent_texts_make(test_arena(), 64);
    for (uint32_t i = 0; i < EVENTS; i++) {
        arena_t lent = {0};
        originals[i] = any_event();
        event_t copy = originals[i];
        copy.input = arena_copy(&lent, copy.input);
        held_events_add(test_arena(), &events, &recent, &copy);
        arena_release(&lent);
    }
    cr_assert_gt(events.shared.count, 0);
    for (uint32_t i = 0; i < EVENTS; i++) {
        const event_t *original = &originals[i];
        event_room_t room;
        held_events_unpack(&events, i, &room);
        cr_assert(are_equal(&room.event, original), "event %u", i);
        cr_assert_eq(held_span(&events.items[i]).offset, original->spans.items[0].offset);
        cr_assert_eq(held_end(&events.items[i]),
                     original->end_us == TIME_NONE ? original->start_us : original->end_us);
    }
}

Test(held_events, a_text_that_recurs_is_held_once) {
    held_events_t events = {0};
    recent_texts_t recent = recent_texts_make(test_arena(), 64);
    event_room_t rooms[3];
    for (uint32_t i = 0; i < COUNT_OF(rooms); i++) {
        event_t event = {.target = arena_copy(test_arena(), TEXT("/usr/bin/curl"))};
        event_add_span(test_arena(), &event, (span_t){0});
        held_events_add(test_arena(), &events, &recent, &event);
        held_events_unpack(&events, i, &rooms[i]);
        cr_assert_eq(rooms[i].event.target.data, rooms[0].event.target.data);
    }
}
