#include "pipeline/explain.h"
#include "base/json_out.h"

/* No true way is longer; a store is not trusted to be free of loops. */
#define LONGEST_WAY 4096

typedef struct {
    arena_t arena;
    store_t *store;
    timeline_t timeline;
    uint32_t event;
    size_t most_bytes;
    failure_t *failure;
} explainer_t;

/* A line inside a record of several lines names its event too, when no event begins there. */
static uint32_t find_by_inner_line(const timeline_t *timeline, text_t name) {
    size_t colon = text_find_last_byte(name, ':');
    int64_t line = 0;
    uint32_t found = EVENT_NONE;
    for (uint32_t i = 0;
         colon != TEXT_NOT_FOUND && text_to_integer(text_skip(name, colon + 1), &line) &&
         i < timeline->events.count;
         i++) {
        LIST_EACH (const span_t, span, timeline->events.items[i].spans) {
            if (span->line == line && text_equal(timeline->sources.items[span->source].path,
                                                 text_slice(name, 0, colon))) {
                found = found == EVENT_NONE ? i : found;
            }
        }
    }
    return found;
}

static bool find_event(explainer_t *explainer, text_t name) {
    const timeline_t *timeline = &explainer->timeline;
    if (!store_load_timeline(explainer->store, &explainer->arena, true, &explainer->timeline,
                             explainer->failure)) {
        return false;
    }
    texts_t ids = {0};
    for (uint32_t i = 0; i < timeline->events.count; i++) {
        if (timeline_names(timeline, i, name)) {
            explainer->event = i;
            LIST_PUSH(&explainer->arena, &ids,
                      event_id_format(&explainer->arena, timeline->events.items[i].id));
        }
    }
    if (ids.count > 1) {
        return FAIL(explainer->failure, "'%.*s' names %u events; give one of their ids: %s",
                    TEXT_ARG(name), ids.count,
                    texts_join(&explainer->arena,
                               (texts_t){ids.items, ids.count < 8 ? ids.count : 8, 0}, ", ")
                        .data);
    }
    explainer->event = ids.count ? explainer->event : find_by_inner_line(timeline, name);
    return explainer->event != EVENT_NONE ||
           FAIL(explainer->failure,
                "no event is named '%.*s': give an id, a native id or SOURCE:LINE, as 'sandtrail "
                "events' prints them",
                TEXT_ARG(name));
}

static json_t *name_event(const timeline_t *timeline, uint32_t index) {
    if (index == EVENT_NONE) {
        return json_null();
    }
    const event_t *event = &timeline->events.items[index];
    const json_member_t members[] = {
        {"id", findings_event_id(timeline, index)},
        {"native_id", json_from_text(event->native_id)},
        {"kind", json_string(event_kind_names[event->kind])},
        {"time", json_from_time(timeline_start(timeline, index))},
        {"logged_time", json_from_time(event_time(event))},
        {"source", json_from_text(timeline_source(timeline, index)->path)},
        {"line", json_integer(event->spans.items[0].line)},
        {"action", json_from_text(event->action)},
        {"subject", json_from_text(text_or(event_trace(event, TRACE_COMMAND),
                                           text_or(event->target, event->input)))},
        {"outcome", json_string(outcome_names[event->outcome])},
        {"confidence",
         json_from_text(text_from(confidence_names[timeline->attributions[index].confidence]))},
    };
    return json_from_members(members, COUNT_OF(members));
}

static json_t *describe_reasons(uint32_t bits) {
    json_t *reasons = json_array();
    for (unsigned reason = 0; reason < REASON_COUNT; reason++) {
        if (bits & REASON_BIT(reason)) {
            json_array_append_new(reasons, json_pack("{s:s,s:s}", "name", reason_names[reason],
                                                     "text", reason_texts[reason]));
        }
    }
    return reasons;
}

static json_t *describe_link(const timeline_t *timeline, const attribution_t *link) {
    if (link->via == EVENT_NONE) {
        return json_null();
    }
    json_t *rivals = json_array();
    LIST_EACH (const rival_t, rival, link->rivals) {
        json_array_append_new(
            rivals, json_pack("{s:o,s:o,s:i}", "event", name_event(timeline, rival->event), "call",
                              name_event(timeline, rival->call), "margin_bits", rival->margin));
    }
    return json_pack("{s:s?,s:o,s:o}", "confidence", confidence_names[link->link_confidence],
                     "reasons", describe_reasons(link->reasons), "rivals", rivals);
}

static bool add_records(explainer_t *explainer, uint32_t event, json_t *item) {
    json_t *records = json_array();
    json_object_set_new(item, "records", records);
    LIST_EACH (const span_t, span, explainer->timeline.events.items[event].spans) {
        const source_t *source = &explainer->timeline.sources.items[span->source];
        span_t shown = *span;
        shown.size = span->size < explainer->most_bytes ? span->size : explainer->most_bytes;
        text_t bytes = {0};
        if (!store_read_span(explainer->store, &explainer->arena, shown, &bytes,
                             explainer->failure)) {
            return false;
        }
        const json_member_t members[] = {
            {"source", json_from_text(source->path)},
            {"line", json_integer(span->line)},
            {"offset", json_integer((json_int_t)span->offset)},
            {"size", json_integer((json_int_t)span->size)},
            {"sha256", json_from_text(digest_format(&explainer->arena, source->saved_digest))},
            {"text", json_from_text(bytes)},
            {"shortened", json_boolean(shown.size < span->size)},
        };
        json_array_append_new(records, json_from_members(members, COUNT_OF(members)));
    }
    return true;
}

static bool add_way(explainer_t *explainer, json_t *way) {
    const timeline_t *timeline = &explainer->timeline;
    for (uint32_t event = explainer->event;
         event != EVENT_NONE && json_array_size(way) < LONGEST_WAY;
         event = timeline->attributions[event].via) {
        json_t *item = name_event(timeline, event);
        json_array_append_new(way, item);
        json_object_set_new(item, "link", describe_link(timeline, &timeline->attributions[event]));
        if (!add_records(explainer, event, item)) {
            return false;
        }
    }
    return true;
}

static json_t *list_effects(explainer_t *explainer) {
    json_t *effects = json_array();
    indexes_t order = timeline_order(&explainer->arena, &explainer->timeline);
    LIST_EACH (const uint32_t, event, order) {
        if (explainer->timeline.attributions[*event].call == explainer->event) {
            json_array_append_new(effects, name_event(&explainer->timeline, *event));
        }
    }
    return effects;
}

static json_t *explain(explainer_t *explainer) {
    const timeline_t *timeline = &explainer->timeline;
    const attribution_t *link = &timeline->attributions[explainer->event];
    json_t *way = json_array();
    if (!add_way(explainer, way)) {
        json_decref(way);
        return NULL;
    }
    const json_member_t members[] = {
        {"cause", link->call == EVENT_NONE
                      ? json_null()
                      : json_from_text(timeline->events.items[link->call].native_id)},
        {"cause_id", findings_event_id(timeline, link->call)},
        {"confidence", json_from_text(text_from(confidence_names[link->confidence]))},
        {"standing", json_from_text(text_from(standing_names[link->standing]))},
        {"analyst", json_boolean(link->reasons & REASON_BIT(REASON_ANALYST))},
        {"way", way},
        {"effects", list_effects(explainer)},
    };
    return json_from_members(members, COUNT_OF(members));
}

json_t *pipeline_explain(store_t *store, text_t name, size_t most_bytes, failure_t *failure) {
    /* Without results, every event would seem to have no cause. */
    json_t *findings = store_load_findings(store, failure);
    explainer_t explainer = {.store = store, .most_bytes = most_bytes, .failure = failure};
    json_t *explanation = findings && find_event(&explainer, name) ? explain(&explainer) : NULL;
    json_decref(findings);
    arena_release(&explainer.arena);
    return explanation;
}

bool pipeline_original(store_t *store, text_t name, buffer_t *out, failure_t *failure) {
    explainer_t explainer = {.store = store, .failure = failure};
    bool done = find_event(&explainer, name);
    spans_t spans = done ? explainer.timeline.events.items[explainer.event].spans : (spans_t){0};
    LIST_EACH (const span_t, span, spans) {
        text_t bytes = {0};
        done = done && store_read_span(store, &explainer.arena, *span, &bytes, failure);
        buffer_add(out, bytes);
        buffer_add_byte(out, '\n');
    }
    arena_release(&explainer.arena);
    return done;
}
