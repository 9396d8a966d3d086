/* An event's bytes, in the numbers of base/packing.h: its kind and outcome, its flags, its
 * duration, its spans, its precision, its texts, and its traces. They never leave this process, so
 * they are trusted.
 *
 * A text is twice its size and then its bytes, or one more than twice its index among the shared.
 * A list that is too long for a room is its count and then the address of a copy. */
#include "model/held_events.h"

#include "base/map.h"
#include "base/packing.h"

#define NUMBERS_A_SPAN 4

enum {
    FLAG_HAS_START = 1,
    FLAG_HAS_END = 2,
    FLAG_JSON_IS_RECORD = 4,
};

#define EACH_TEXT(event)                                                                           \
    {                                                                                              \
        &(event)->native_id, &(event)->scope, &(event)->actor, &(event)->action, &(event)->target, \
            &(event)->input, &(event)->output, &(event)->json, &(event)->packed_fields             \
    }

typedef struct {
    arena_t *arena;
    held_events_t *events;
    recent_texts_t *recent;
    char *out;
} packer_t;

/* A text is shared from the second time that it is met. */
static void put_text(packer_t *packer, text_t text) {
    recent_text_t *met =
        text.size && packer->recent ? recent_texts_slot(packer->recent, text) : NULL;
    if (met && text_equal(met->text, text)) {
        if (!met->number) {
            LIST_PUSH_LONG(packer->arena, &packer->events->shared, met->text);
            met->number = packer->events->shared.count;
        }
        packer->out = pack_number(packer->out, 2 * (uint64_t)met->number - 1);
        return;
    }
    char *start = pack_number(packer->out, 2 * text.size);
    packer->out = text_put(start, text);
    if (met) {
        *met = (recent_text_t){.text = {start, text.size}};
    }
}

static void put_span(packer_t *packer, const span_t *span) {
    packer->out = pack_number(pack_number(packer->out, span->source), span->line);
    packer->out = pack_number(pack_number(packer->out, span->offset), span->size);
}

static void put_spans(packer_t *packer, spans_t spans, const span_t *copy) {
    put_span(packer, spans.items);
    packer->out = pack_number(packer->out, spans.count);
    if (copy) {
        packer->out = text_put(packer->out, MAP_KEY(copy));
    }
    for (uint32_t i = 1; !copy && i < spans.count; i++) {
        put_span(packer, &spans.items[i]);
    }
}

static void put_traces(packer_t *packer, traces_t traces, const trace_t *copy) {
    packer->out = pack_number(packer->out, traces.count);
    if (copy) {
        packer->out = text_put(packer->out, MAP_KEY(copy));
    }
    for (uint32_t i = 0; !copy && i < traces.count; i++) {
        packer->out = pack_number(packer->out, traces.items[i].type);
        put_text(packer, traces.items[i].value);
    }
}

static const span_t *copy_if_many_spans(arena_t *arena, spans_t spans) {
    size_t size = spans.count * sizeof(span_t);
    return spans.count > ROOM_SPANS ? memcpy(arena_reserve(arena, size), spans.items, size) : NULL;
}

static const trace_t *copy_if_many_traces(arena_t *arena, traces_t traces) {
    if (traces.count <= ROOM_TRACES) {
        return NULL;
    }
    trace_t *copy = arena_reserve(arena, traces.count * sizeof *copy);
    for (uint32_t i = 0; i < traces.count; i++) {
        copy[i] = (trace_t){traces.items[i].type, arena_copy(arena, traces.items[i].value)};
    }
    return copy;
}

static size_t most_bytes(const event_t *event) {
    const text_t *const texts[] = EACH_TEXT(event);
    size_t size =
        (8 + NUMBERS_A_SPAN * ROOM_SPANS + 2 * ROOM_TRACES + COUNT_OF(texts)) * PACKED_NUMBER_BYTES;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        size += texts[i]->size;
    }
    for (uint32_t i = 0; i < event->traces.count && i < ROOM_TRACES; i++) {
        size += event->traces.items[i].value.size;
    }
    return size;
}

static unsigned flags_of(const event_t *event) {
    return (event->start_us != TIME_NONE ? FLAG_HAS_START : 0U) |
           (event->end_us != TIME_NONE ? FLAG_HAS_END : 0U) |
           (event->json_is_record ? FLAG_JSON_IS_RECORD : 0U);
}

void held_events_add(arena_t *arena, held_events_t *events, recent_texts_t *recent,
                     const event_t *event) {
    const span_t *spans = copy_if_many_spans(arena, event->spans);
    const trace_t *traces = copy_if_many_traces(arena, event->traces);
    size_t room = most_bytes(event);
    char *bytes = arena_reserve(arena, room);
    packer_t packer = {arena, events, recent, bytes};
    *packer.out++ = (char)(event->kind * OUTCOME_COUNT + event->outcome);
    *packer.out++ = (char)flags_of(event);
    packer.out = pack_number(
        packer.out, event->end_us == TIME_NONE ? 0 : (uint64_t)(event->end_us - event_time(event)));
    put_spans(&packer, event->spans, spans);
    packer.out = pack_number(packer.out, (uint32_t)event->precision_us);
    const text_t *const texts[] = EACH_TEXT(event);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        put_text(&packer, *texts[i]);
    }
    put_traces(&packer, event->traces, traces);
    arena_shrink(arena, bytes, room, (size_t)(packer.out - bytes));
    LIST_PUSH(
        arena, events,
        (held_event_t){event->id, event_time(event), event_source(event), event->part, bytes});
}

static inline uint64_t take_number(const char **in) {
    uint64_t number = (unsigned char)*(*in)++;
    for (unsigned shift = 7; shift < 64 && number >> shift & 1; shift += 7) {
        number += ((uint64_t)(unsigned char)*(*in)++ - 1) << shift;
    }
    return number;
}

static inline text_t take_text(const char **in, const text_t *shared) {
    uint64_t number = take_number(in);
    if (number & 1) {
        return shared[number / 2];
    }
    text_t text = {*in, number / 2};
    *in += text.size;
    return text;
}

static inline span_t take_span(const char **in) {
    span_t span = {.source = (uint32_t)take_number(in)};
    span.line = (uint32_t)take_number(in);
    span.offset = take_number(in);
    span.size = take_number(in);
    return span;
}

static void *take_address(const char **in) {
    void *address = NULL;
    memcpy(&address, *in, sizeof address);
    *in += sizeof address;
    return address;
}

static inline spans_t take_spans(const char **in, span_t *room) {
    room[0] = take_span(in);
    uint32_t count = (uint32_t)take_number(in);
    for (uint32_t i = 1; count <= ROOM_SPANS && i < count; i++) {
        room[i] = take_span(in);
    }
    return (spans_t){count > ROOM_SPANS ? take_address(in) : room, count, count};
}

static inline traces_t take_traces(const char **in, const text_t *shared, trace_t *room) {
    uint32_t count = (uint32_t)take_number(in);
    for (uint32_t i = 0; count <= ROOM_TRACES && i < count; i++) {
        room[i].type = (trace_type_t)take_number(in);
        room[i].value = take_text(in, shared);
    }
    return (traces_t){count > ROOM_TRACES ? take_address(in) : room, count, count};
}

void held_events_unpack(const held_events_t *events, uint32_t index, event_room_t *room) {
    const held_event_t *held = &events->items[index];
    const char *in = held->bytes + 1;
    event_t *event = &room->event;
    event->id = held->id;
    event->part = held->part;
    event->kind = held_kind(held);
    event->outcome = held_outcome(held);
    unsigned flags = (unsigned char)*in++;
    event->json_is_record = flags & FLAG_JSON_IS_RECORD;
    int64_t duration_us = (int64_t)take_number(&in);
    event->start_us = flags & FLAG_HAS_START ? held->time_us : TIME_NONE;
    event->end_us = flags & FLAG_HAS_END ? held->time_us + duration_us : TIME_NONE;
    event->spans = take_spans(&in, room->spans);
    event->precision_us = (int32_t)take_number(&in);
    text_t *const texts[] = EACH_TEXT(event);
#pragma GCC unroll 9
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        *texts[i] = take_text(&in, events->shared.items);
    }
    event->traces = take_traces(&in, events->shared.items, room->traces);
    event->fields = (fields_t){0};
}

int64_t held_end(const held_event_t *event) {
    const char *in = event->bytes + 2;
    return event->time_us + (int64_t)take_number(&in);
}

span_t held_span(const held_event_t *event) {
    const char *in = event->bytes + 2;
    take_number(&in);
    return take_span(&in);
}
