/* Holds requests until their stages have met. Sweeps keep memory in step with the requests that are
 * still open, not with the log. */
#include "ingest/cloud/stages.h"

#include "base/limits.h"

/* A complete request waits at least this many records for an earlier stage that was logged late. */
#define SWEEP_RECORDS 1024

typedef struct {
    event_t event;
    unsigned seen; /* a bit for each stage */
    bool recent;   /* added to since the last sweep */
} request_t;

static void merge(arena_t *arena, request_t *request, stage_t stage, const event_t *event) {
    event_t held = request->event;
    bool is_latest = request->seen >> stage == 0;
    event_t merged = is_latest ? event_copy(arena, event) : held;
    merged.id = held.id;
    merged.spans = held.spans;
    span_t last = held.spans.items[held.spans.count - 1];
    span_t span = event->spans.items[0];
    if (span.source != last.source || span.offset != last.offset) {
        event_add_span(arena, &merged, span);
    }
    merged.start_us = time_earliest(held.start_us, event->start_us);
    merged.end_us = held.end_us > event->end_us ? held.end_us : event->end_us;
    request->event = merged;
}

static void sweep(parser_t *parser, stages_t *stages) {
    stages_t next = {0};
    uint32_t left = stages->requests.entries.count;
    LIST_EACH (map_entry_t, entry, stages->requests.entries) {
        request_t *request = entry->value;
        bool is_open = !(request->seen >> STAGE_COMPLETE);
        if (left-- <= LIMIT_OPEN_REQUESTS && (is_open || request->recent)) {
            request_t *kept = map_obtain(&next.arena, &next.requests, entry->key, sizeof *kept);
            kept->event = event_copy(&next.arena, &request->event);
            kept->seen = request->seen;
            next.kept += is_open;
            continue;
        }
        if (is_open) {
            parser_note(parser, request->event.spans.items[0], NOTE_LIMIT,
                        "too many requests are open at once, so one's stages may stay apart");
        }
        parser_emit(parser, &request->event);
    }
    arena_release(&stages->arena);
    *stages = next;
}

void stages_add(parser_t *parser, text_t key, stage_t stage, const event_t *event) {
    stages_t *stages = parser_state(parser);
    request_t *request = map_obtain(&stages->arena, &stages->requests, key, sizeof *request);
    if (request->seen & (1U << stage)) {
        parser_emit(parser, &request->event);
        request->seen = 0;
    }
    if (request->seen) {
        merge(&stages->arena, request, stage, event);
    } else {
        request->event = event_copy(&stages->arena, event);
    }
    request->seen |= 1U << stage;
    request->recent = true;
    if (++stages->added >= SWEEP_RECORDS + stages->kept) {
        sweep(parser, stages);
    }
}

void stages_finish(parser_t *parser) {
    stages_t *stages = parser_state(parser);
    LIST_EACH (map_entry_t, entry, stages->requests.entries) {
        request_t *request = entry->value;
        parser_emit(parser, &request->event);
    }
    arena_release(&stages->arena);
}
