#include "model/timeline.h"

#include "base/memory.h"
#include "model/clock.h"

#include <stdlib.h>

const char *const confidence_names[CONFIDENCE_COUNT] = {
    [CONFIDENCE_POSSIBLE] = "possible",
    [CONFIDENCE_PROBABLE] = "probable",
    [CONFIDENCE_CERTAIN] = "certain",
};

const char *const standing_names[STANDING_COUNT] = {
    [STANDING_CORROBORATED] = "corroborated", [STANDING_CONTRADICTED] = "contradicted",
    [STANDING_UNCOVERED] = "uncovered",       [STANDING_HOUSEKEEPING] = "housekeeping",
    [STANDING_UNREPORTED] = "unreported",
};

const char *const reason_names[REASON_COUNT] = {
    [REASON_TIME] = "time",
    [REASON_ORDER] = "order",
    [REASON_SCRIPT] = "script",
    [REASON_COMMAND] = "command",
    [REASON_HARNESS] = "harness",
    [REASON_DIRECTORY] = "directory",
    [REASON_SAME_PROCESS] = "same-process",
    [REASON_PARENT] = "parent",
    [REASON_USER] = "user",
    [REASON_HOST] = "host",
    [REASON_PATH] = "path",
    [REASON_PATH_SUFFIX] = "path-suffix",
    [REASON_QUERY] = "query",
    [REASON_METHOD] = "method",
    [REASON_STATUS] = "status",
    [REASON_SIZE] = "size",
    [REASON_USER_AGENT] = "user-agent",
    [REASON_ADDRESS] = "address",
    [REASON_HABIT] = "habit",
    [REASON_REQUEST_ID] = "request-id",
    [REASON_CREDENTIAL] = "credential",
    [REASON_RESOURCE] = "resource",
    [REASON_ANALYST] = "analyst",
    [REASON_PID_ORDER] = "pid-order",
    [REASON_CONNECTION] = "connection",
    [REASON_HANDOFF] = "hand-off",
    [REASON_SAME_ACTION] = "same-action",
    [REASON_SENDER] = "sender",
};

const char *const reason_texts[REASON_COUNT] = {
    [REASON_TIME] = "inside the time that the clocks allow",
    [REASON_ORDER] = "next in order",
    [REASON_SCRIPT] = "the shell was given the call's exact text",
    [REASON_COMMAND] = "the command is one that the call's text holds",
    [REASON_HARNESS] = "started by the session's own harness",
    [REASON_DIRECTORY] = "the session's directory",
    [REASON_SAME_PROCESS] = "the same process",
    [REASON_PARENT] = "its child process",
    [REASON_USER] = "the same user",
    [REASON_HOST] = "the same host",
    [REASON_PATH] = "the same path",
    [REASON_PATH_SUFFIX] = "the path that the relay was asked for",
    [REASON_QUERY] = "the same query",
    [REASON_METHOD] = "the same method",
    [REASON_STATUS] = "the same status",
    [REASON_SIZE] = "a matching size",
    [REASON_USER_AGENT] = "a matching user agent",
    [REASON_ADDRESS] = "from the address that this route uses",
    [REASON_HABIT] = "the protocol version that this route uses",
    [REASON_REQUEST_ID] = "the same request id",
    [REASON_CREDENTIAL] = "the credential that the call held",
    [REASON_RESOURCE] = "the resource or action that the request named",
    [REASON_ANALYST] = "the analyst's ruling in the case file",
    [REASON_PID_ORDER] = "its unlogged parent's pid follows that of the call's shell",
    [REASON_CONNECTION] = "the call's process had just connected",
    [REASON_HANDOFF] = "the call handed this text on, to be run elsewhere or later",
    [REASON_SAME_ACTION] = "another record of the same action",
    [REASON_SENDER] = "the same client and credential as the command, while that ran",
};

/* How an event stands to the one that is at `offset` in its source. */
static int compare_position(const held_event_t *event, uint32_t source, uint64_t offset,
                            uint32_t part) {
    if (event->source != source) {
        return COMPARE(event->source, source);
    }
    uint64_t own = held_span(event).offset;
    return own != offset ? COMPARE(own, offset) : COMPARE(event->part, part);
}

static int compare_positions(const void *left, const void *right) {
    const held_event_t *other = right;
    return compare_position(left, other->source, held_span(other).offset, other->part);
}

static int compare_with_held(const void *sought, const void *held) {
    const event_t *event = sought;
    return -compare_position(held, event_source(event), event->spans.items[0].offset, event->part);
}

uint32_t timeline_find(const timeline_t *timeline, const event_t *event) {
    const held_events_t *events = &timeline->events;
    const held_event_t *found = events->count ? bsearch(event, events->items, events->count,
                                                        sizeof *found, compare_with_held)
                                              : NULL;
    return found ? (uint32_t)(found - events->items) : EVENT_NONE;
}

void timeline_prepare(arena_t *arena, timeline_t *timeline) {
    LIST_SORT(&timeline->events, compare_positions);
    timeline->clocks = arena_alloc(arena, timeline->sources.count, sizeof(map_t));
    timeline->attributions = arena_reserve(arena, timeline->events.count * sizeof(attribution_t));
    for (uint32_t i = 0; i < timeline->events.count; i++) {
        timeline->attributions[i] = (attribution_t){.via = EVENT_NONE, .call = EVENT_NONE};
    }
}

static log_clock_t *copy_clock(arena_t *arena, const log_clock_t *clock) {
    log_clock_t *copy = ARENA_NEW(arena, log_clock_t);
    copy->error_us = clock->error_us;
    LIST_EACH (const clock_segment_t, segment, clock->segments) {
        LIST_PUSH(arena, &copy->segments, *segment);
    }
    return copy;
}

void timeline_keep_results(arena_t *arena, timeline_t *timeline) {
    for (uint32_t source = 0; source < timeline->sources.count; source++) {
        map_t clocks = timeline->clocks[source];
        timeline->clocks[source] = (map_t){0};
        LIST_EACH (const map_entry_t, entry, clocks.entries) {
            timeline_set_clock(arena, timeline, source, entry->key,
                               copy_clock(arena, entry->value));
        }
    }
    for (uint32_t event = 0; event < timeline->events.count; event++) {
        attribution_t *attribution = &timeline->attributions[event];
        size_t size = attribution->rivals.count * sizeof(rival_t);
        attribution->rivals.items =
            size ? memcpy(arena_reserve(arena, size), attribution->rivals.items, size) : NULL;
        attribution->rivals.capacity = attribution->rivals.count;
    }
}

event_t *timeline_event_in(arena_t *arena, const timeline_t *timeline, uint32_t event) {
    event_room_t *room = arena_reserve(arena, sizeof *room);
    held_events_unpack(&timeline->events, event, room);
    return &room->event;
}

uint64_t timeline_count_all(const timeline_t *timeline) {
    uint64_t count = 0;
    LIST_EACH (const source_t, source, timeline->sources) {
        count += source->events;
    }
    return count;
}

const source_t *timeline_source(const timeline_t *timeline, uint32_t event) {
    return &timeline->sources.items[timeline->events.items[event].source];
}

void timeline_set_clock(arena_t *arena, timeline_t *timeline, uint32_t source, text_t scope,
                        log_clock_t *clock) {
    map_put(arena, &timeline->clocks[source], scope, clock);
}

const log_clock_t *timeline_source_clock(const timeline_t *timeline, uint32_t source) {
    static const log_clock_t right;
    const map_t *clocks = &timeline->clocks[source];
    return clocks->entries.count ? clocks->entries.items[0].value : &right;
}

int64_t timeline_source_offset(const timeline_t *timeline, uint32_t source) {
    int64_t first_us = timeline->sources.items[source].first_us;
    return clock_offset_at(timeline_source_clock(timeline, source), later_us(first_us, 0));
}

const log_clock_t *timeline_event_clock(const timeline_t *timeline, const event_t *event) {
    const map_t *clocks = &timeline->clocks[event_source(event)];
    const log_clock_t *own = clocks->entries.count > 1 ? map_get(clocks, event->scope) : NULL;
    return own ? own : timeline_source_clock(timeline, event_source(event));
}

const log_clock_t *timeline_clock(const timeline_t *timeline, uint32_t event) {
    uint32_t source = timeline->events.items[event].source;
    return timeline->clocks[source].entries.count > 1
               ? timeline_event_clock(timeline, timeline_event(timeline, event))
               : timeline_source_clock(timeline, source);
}

int64_t timeline_start(const timeline_t *timeline, uint32_t event) {
    return clock_correct(timeline_clock(timeline, event), timeline->events.items[event].time_us);
}

int64_t timeline_end(const timeline_t *timeline, uint32_t event) {
    return clock_correct(timeline_clock(timeline, event), held_end(&timeline->events.items[event]));
}

uint32_t timeline_cause(const timeline_t *timeline, uint32_t event) {
    if (timeline_kind(timeline, event) == KIND_TOOL_CALL) {
        return event;
    }
    const attribution_t *attribution = &timeline->attributions[event];
    return attribution->confidence >= CONFIDENCE_PROBABLE ? attribution->call : EVENT_NONE;
}

static int compare_times(const void *left, const void *right, void *times_us) {
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    const int64_t *times = times_us;
    return times[a] != times[b] ? COMPARE(times[a], times[b]) : COMPARE(a, b);
}

indexes_t timeline_order(arena_t *arena, const timeline_t *timeline) {
    uint32_t count = timeline->events.count;
    indexes_t order = {arena_reserve(arena, count * sizeof(uint32_t)), count, count};
    int64_t *times_us = memory_alloc(count, sizeof *times_us);
    for (uint32_t i = 0; i < count; i++) {
        int64_t start_us = timeline_start(timeline, i);
        times_us[i] = start_us == TIME_NONE ? INT64_MAX : start_us;
        order.items[i] = i;
    }
    qsort_r(order.items, count, sizeof *order.items, compare_times, times_us);
    free(times_us);
    return order;
}

bool timeline_names(const timeline_t *timeline, uint32_t event, text_t name) {
    const event_t *found = timeline_event(timeline, event);
    uint64_t id = 0;
    int64_t line = 0;
    if (text_equal(name, found->native_id) && name.size) {
        return true;
    }
    if (event_id_parse(name, &id)) {
        return id == found->id;
    }
    return text_take(&name, timeline_source(timeline, event)->path) &&
           text_take(&name, TEXT(":")) && text_to_integer(name, &line) &&
           line == found->spans.items[0].line;
}
