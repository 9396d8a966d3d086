/* Events as a timeline holds them: packed into about an eighth of the memory that an event_t takes
 * with its parts, and unpacked each time that one is looked at. A text that recurs, such as a
 * program's path, is held once. */
#pragma once

#include "base/recent_texts.h"
#include "model/event.h"

#define ROOM_SPANS 2
#define ROOM_TRACES 12

typedef struct {
    uint64_t id;
    int64_t time_us; /* event_time */
    uint32_t source;
    uint32_t part;
    const char *bytes; /* all the rest, beginning with its kind and outcome */
} held_event_t;

/* The zero value is empty. */
typedef struct {
    held_event_t *items;
    uint32_t count;
    uint32_t capacity;
    texts_t shared;
} held_events_t;

/* Where an event is unpacked. */
typedef struct {
    event_t event;
    span_t spans[ROOM_SPANS];
    trace_t traces[ROOM_TRACES];
} event_room_t;

/* Appends a deep copy of an event, whose fields must be packed. `recent` serves one list alone;
 * with NULL, the event shares no text. */
void held_events_add(arena_t *arena, held_events_t *events, recent_texts_t *recent,
                     const event_t *event);
/* The event's texts last as long as the list, but its spans and traces only as long as `room`. */
void held_events_unpack(const held_events_t *events, uint32_t index, event_room_t *room);

/* These are far quicker than unpacking. */
static inline event_kind_t held_kind(const held_event_t *event) {
    return (unsigned char)event->bytes[0] / OUTCOME_COUNT;
}

static inline outcome_t held_outcome(const held_event_t *event) {
    return (unsigned char)event->bytes[0] % OUTCOME_COUNT;
}

/* The end, or else the start, as logged. */
int64_t held_end(const held_event_t *event);
/* The first span. */
span_t held_span(const held_event_t *event);
