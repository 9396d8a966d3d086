/* Reading some of a store's events, without loading the rest.
 *
 * Each event has a number, which means something only in this store and until its next ingest.
 * Errors are sticky: after one, these functions find nothing, and store_done reports it. Memory
 * does not grow with the number of events, but for a bit each in a set. */
#pragma once

#include "base/progress.h"
#include "model/citation.h"
#include "model/clock.h"
#include "store/event_set.h"
#include "store/store.h"

/* False when anything has gone wrong since the last call. */
MUST_CHECK bool store_done(store_t *store, failure_t *failure);

/* The sources, without their notes, and the clocks of the last correlation. It has no events, and
 * is valid until the store next changes. */
const timeline_t *store_sources(store_t *store);
/* Above the number of every event. */
uint32_t store_event_limit(store_t *store);

/* The agents that the last correlation found; and the label of one, or the empty text. */
run_parts_t store_runs(store_t *store, arena_t *arena);
text_t store_agent_of(store_t *store, arena_t *arena, text_t scope);

/* What the last correlation concluded of an event. */
typedef struct {
    attribution_t attribution; /* it names events by their numbers */
    uint64_t via_id;
    uint64_t call_id;
    text_t call_name; /* the call's native id */
} stored_cause_t;

typedef struct {
    event_t event; /* its spans index store_sources */
    uint32_t number;
    const stored_cause_t *cause; /* never NULL */
    const log_clock_t *clock;
    bool is_duplicate;
    void *memo; /* see memos_t; NULL unless a scan asks for them */
} stored_event_t;

/* As timeline_start and timeline_end. */
int64_t stored_start(const stored_event_t *stored);
int64_t stored_end(const stored_event_t *stored);

typedef enum {
    READ_BRIEF = 0,      /* perhaps without its JSON, its fields and all spans but the first */
    READ_WHOLE = 1,      /* with those */
    READ_AS_INGESTED = 2 /* duplicates too, and ids without their occurrence numbers */
} read_flags_t;

/* One event, copied into `arena`; NULL when there is none. */
const stored_event_t *store_event(store_t *store, arena_t *arena, uint32_t number,
                                  read_flags_t flags);

/* Finding events by index. Each adds to `found` all that fit, and perhaps a few that do not. */

void store_find_id(store_t *store, uint64_t id, event_set_t *found);
void store_find_native_id(store_t *store, text_t native_id, event_set_t *found);
/* By their actor, or by a trace for which store_indexes_trace holds. */
void store_find_values(store_t *store, texts_t values, event_set_t *found);
bool store_indexes_trace(trace_type_t type);
/* Those of a source that may be of one of these kinds, which are bits. */
void store_find_kinds(store_t *store, uint32_t source, uint32_t kinds, event_set_t *found);
/* Those of a source that may have been logged in a period. One that ends at TIME_LIMIT_US takes in
 * the events with no time. */
void store_find_logged(store_t *store, uint32_t source, window_t period, event_set_t *found);
/* Those that may have a record on that line. */
void store_find_line(store_t *store, uint32_t source, uint32_t line, event_set_t *found);
/* Those that a call caused; with EVENT_NONE, all of which correlation concluded anything. */
void store_find_caused(store_t *store, uint32_t call, event_set_t *found);

/* Room in which a visitor notes what it has worked out of one event, for others like it. Events
 * share a memo only if one worker meets them, and they agree in their source, kind, outcome, action
 * and types of trace, and in the values of `traces`. A memo starts as zero, and texts that such
 * events agree in last as long as it does. */
typedef struct {
    size_t size;     /* 0 for none */
    uint64_t traces; /* a bit for each type */
} memos_t;

/* The zero value selects every event. An event must pass each part that is set. */
typedef struct {
    const event_set_t *events;
    const bool *sources;    /* by index */
    uint32_t kinds;         /* bits */
    const window_t *period; /* on the operator's clock; events that meet it */
    /* Called on any of the threads, of which `worker` is one's index. */
    bool (*passes)(void *context, unsigned worker, const stored_event_t *stored);
    void *context;

    read_flags_t flags;
    memos_t memos;
    unsigned workers;    /* 0 for one */
    progress_t progress; /* optional */
    const char *stage;   /* for that; NULL for "searching" */
} selection_t;

/* Events are borrowed until this returns. */
typedef void (*visit_t)(void *context, unsigned worker, const stored_event_t *stored);

/* With one worker, by source and then in the order of reading; with more, in any order. */
void store_scan(store_t *store, const selection_t *selection, visit_t visit, void *context);
/* In the order of timeline_order, on the calling thread, until `visit` gives false. It is given
 * the events briefly. */
void store_scan_in_order(store_t *store, const selection_t *selection,
                         bool (*visit)(void *context, const stored_event_t *stored), void *context);

/* Adds their numbers to `found`. */
void store_gather(store_t *store, const selection_t *selection, event_set_t *found);

typedef struct {
    const event_set_t *chosen; /* NULL for all */
    bool with_results;
    /* By source, or NULL: a bit for each kind of event whose native fields no rule will read. */
    const uint32_t *bare_kinds;
    progress_t progress; /* optional */
} loading_t;

/* As store_load_timeline. */
MUST_CHECK bool store_load_events(store_t *store, arena_t *arena, loading_t loading,
                                  timeline_t *timeline, failure_t *failure);
/* The number of one of a loaded timeline's events. */
uint32_t store_number_of(store_t *store, const event_t *event);
uint32_t store_number_of_held(store_t *store, const held_event_t *event);
/* As citation_place would give for it, had every event been loaded. */
uint32_t store_place_of(store_t *store, const event_t *event);
