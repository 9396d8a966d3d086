/* A timeline: a case's sources and events in memory, with what the correlator concluded of each.
 * Events refer to one another by their index here. */
#pragma once

#include "base/map.h"
#include "model/held_events.h"
#include "model/source.h"

#define EVENT_NONE UINT32_MAX

typedef struct log_clock log_clock_t; /* model/clock.h */

/* Stores keep the numbers of these enums: add at the end. */
typedef enum {
    CONFIDENCE_NONE,
    CONFIDENCE_POSSIBLE, /* the evidence cannot decide: never grounds for a claim */
    CONFIDENCE_PROBABLE,
    CONFIDENCE_CERTAIN,
    CONFIDENCE_COUNT,
} confidence_t;

typedef enum {
    STANDING_NONE,
    STANDING_CORROBORATED, /* of a tool call */
    STANDING_CONTRADICTED, /* of a tool call */
    STANDING_UNCOVERED,    /* of a tool call */
    STANDING_HOUSEKEEPING, /* of a host event: the harness's own activity */
    STANDING_UNREPORTED,   /* of a host event: an agent's process that no call accounts for */
    STANDING_COUNT,
} standing_t;

typedef enum {
    REASON_TIME,
    REASON_ORDER,
    REASON_SCRIPT,
    REASON_COMMAND,
    REASON_HARNESS,
    REASON_DIRECTORY,
    REASON_SAME_PROCESS,
    REASON_PARENT,
    REASON_USER,
    REASON_HOST,
    REASON_PATH,
    REASON_PATH_SUFFIX,
    REASON_QUERY,
    REASON_METHOD,
    REASON_STATUS,
    REASON_SIZE,
    REASON_USER_AGENT,
    REASON_ADDRESS,
    REASON_HABIT,
    REASON_REQUEST_ID,
    REASON_CREDENTIAL,
    REASON_RESOURCE,
    REASON_ANALYST,
    REASON_PID_ORDER,
    REASON_CONNECTION,
    REASON_HANDOFF,
    REASON_SAME_ACTION,
    REASON_SENDER,
    REASON_COUNT,
} reason_t;

/* The names are NULL for NONE. A reason's text is a phrase for people. */
extern const char *const confidence_names[CONFIDENCE_COUNT];
extern const char *const standing_names[STANDING_COUNT];
extern const char *const reason_names[REASON_COUNT];
extern const char *const reason_texts[REASON_COUNT];

#define REASON_BIT(reason) (UINT32_C(1) << (reason))

/* Another explanation that was weighed for an event. */
typedef struct {
    uint32_t event; /* the other cause; EVENT_NONE for "someone else did it" */
    uint32_t call;  /* the tool call behind that one, or EVENT_NONE */
    int32_t margin; /* how far it fell short, in bits of evidence; a tie is near 0 */
} rival_t;

typedef struct {
    uint32_t via;                     /* the event that directly caused this one, or EVENT_NONE */
    uint32_t call;                    /* the tool call at the start of the way, or EVENT_NONE */
    uint32_t reasons;                 /* REASON_BITs of the link to `via` */
    confidence_t link_confidence : 8; /* of the link to `via` */
    confidence_t confidence : 8;      /* the weakest link on the way to `call` */
    standing_t standing : 8;
    LIST(rival_t) rivals;
} attribution_t;

typedef struct {
    sources_t sources; /* sorted by path */
    /* Sorted by source, then by position in it, so that the order never depends on threads. */
    held_events_t events;
    attribution_t *attributions; /* one for each event */
    /* One for each source: from a scope to its log_clock_t, since a file may hold several hosts'
     * records. The first entry stands for every scope that has none; with none, it is right. */
    map_t *clocks;
} timeline_t;

/* Sorts the events as above, and gives them empty attributions and the sources right clocks. */
void timeline_prepare(arena_t *arena, timeline_t *timeline);

/* Copies its clocks and its attributions' rivals into `arena`, to outlast the analysis. */
void timeline_keep_results(arena_t *arena, timeline_t *timeline);

static inline const event_t *timeline_unpack(const timeline_t *timeline, uint32_t event,
                                             event_room_t *room) {
    held_events_unpack(&timeline->events, event, room);
    return &room->event;
}

/* A pointer to an event. Like a local variable, the event and its lists last only to the end of the
 * enclosing block; its texts last as long as the timeline. tools/event_lifetimes.query checks that
 * none is kept longer. */
#define timeline_event(timeline, index)                                                            \
    timeline_unpack(timeline, index, &(event_room_t){.event.id = 0})
/* The same, lasting as long as `arena`. */
event_t *timeline_event_in(arena_t *arena, const timeline_t *timeline, uint32_t event);

/* These need no unpacking. */
static inline event_kind_t timeline_kind(const timeline_t *timeline, uint32_t event) {
    return held_kind(&timeline->events.items[event]);
}

static inline bool timeline_is_exchange(const timeline_t *timeline, uint32_t event) {
    return kind_is_exchange(timeline_kind(timeline, event));
}

static inline outcome_t timeline_outcome(const timeline_t *timeline, uint32_t event) {
    return held_outcome(&timeline->events.items[event]);
}

static inline uint32_t timeline_source_index(const timeline_t *timeline, uint32_t event) {
    return timeline->events.items[event].source;
}

/* The index of an event of its sources, or EVENT_NONE if it does not hold that one. */
uint32_t timeline_find(const timeline_t *timeline, const event_t *event);
/* The events of all its sources, of which it may hold only some. */
uint64_t timeline_count_all(const timeline_t *timeline);
const source_t *timeline_source(const timeline_t *timeline, uint32_t event);
/* Keeps the pointer. */
void timeline_set_clock(arena_t *arena, timeline_t *timeline, uint32_t source, text_t scope,
                        log_clock_t *clock);
/* `event` need not be one of the timeline's own. */
const log_clock_t *timeline_event_clock(const timeline_t *timeline, const event_t *event);
const log_clock_t *timeline_clock(const timeline_t *timeline, uint32_t event);
/* The clock that stands for a source as a whole, and its offset at the source's first event. */
const log_clock_t *timeline_source_clock(const timeline_t *timeline, uint32_t source);
int64_t timeline_source_offset(const timeline_t *timeline, uint32_t source);
/* On the operator's clock. Each falls back on the other, and is TIME_NONE when neither is known. */
int64_t timeline_start(const timeline_t *timeline, uint32_t event);
int64_t timeline_end(const timeline_t *timeline, uint32_t event);
/* The call behind an event, when that is certain or probable; a call is its own. Else EVENT_NONE.
 */
uint32_t timeline_cause(const timeline_t *timeline, uint32_t event);
/* All events by corrected time, then position; those without a time come last. */
indexes_t timeline_order(arena_t *arena, const timeline_t *timeline);
/* Whether `name` is the event's id, its native id, or its place as "source:line". */
bool timeline_names(const timeline_t *timeline, uint32_t event, text_t name);
