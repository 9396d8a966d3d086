/* sandtrail events: the timeline, with filters. */
#include "cli/cli.h"

#include "store/store.h"

#include "base/json_out.h"
#include <fnmatch.h>

#define SUBJECT_BYTES 100

enum {
    KEY_FROM = 1,
    KEY_TO,
    KEY_ORGANISATION,
    KEY_CAUSE,
    KEY_CONFIDENCE,
    KEY_OUTCOME,
    KEY_STANDING,
};

/* An event must pass each part. Sets of enumeration values are bits. */
typedef struct {
    int64_t from_us;
    int64_t to_us;
    uint32_t kinds;
    uint32_t outcomes;
    uint32_t standings;
    uint32_t confidences;
    bool *sources; /* by index */
    bool *calls;   /* by event; NULL for any cause or none */
} filter_t;

/* An option that may be repeated, or list its values between commas. All bits when not given. */
static uint32_t chosen_names(const invocation_t *invocation, int key, const char *what,
                             const char *const *names, size_t count) {
    uint32_t bits = 0;
    texts_t words = cli_words(invocation, key);
    LIST_EACH (const text_t, word, words) {
        int found = text_index(*word, names, count);
        if (found < 0) {
            cli_usage_error(invocation, "unknown %s '%.*s': did you mean '%s'?", what,
                            TEXT_ARG(*word), nearest_name(*word, names, count));
        }
        bits |= UINT32_C(1) << found;
    }
    return bits ? bits : UINT32_MAX;
}

static bool path_fits(const source_t *source, text_t pattern) {
    pattern.size -= text_ends(pattern, TEXT("/"));
    text_t rest = source->path;
    return text_equal(source->stream, pattern) || fnmatch(pattern.data, rest.data, 0) == 0 ||
           (text_take(&rest, pattern) && (rest.size == 0 || strchr("/!", rest.data[0])));
}

static bool organisation_fits(const source_t *source, text_t key) {
    return text_equal_nocase(source->organisation, key);
}

/* Rules out the sources that fit none of an option's values. A value that fits none is a mistake.
 */
static bool narrow_sources(const invocation_t *invocation, int key, sources_t sources,
                           bool (*fits)(const source_t *, text_t), bool *chosen,
                           text_t *unmatched) {
    texts_t values = cli_options(invocation, key);
    bool *fitting = arena_alloc(invocation->arena, sources.count, sizeof *fitting);
    LIST_EACH (const text_t, value, values) {
        bool any = false;
        for (uint32_t i = 0; i < sources.count; i++) {
            bool fit = fits(&sources.items[i], *value);
            fitting[i] |= fit;
            any |= fit;
        }
        if (!any) {
            *unmatched = *value;
            return false;
        }
    }
    for (uint32_t i = 0; i < sources.count; i++) {
        chosen[i] &= values.count == 0 || fitting[i];
    }
    return true;
}

static bool choose_sources(const invocation_t *invocation, sources_t sources, filter_t *filter,
                           failure_t *failure) {
    filter->sources = memset(arena_reserve(invocation->arena, sources.count), true, sources.count);
    text_t value;
    if (!narrow_sources(invocation, 's', sources, path_fits, filter->sources, &value)) {
        return FAIL(failure, "no source fits '%s'; 'sandtrail sources' lists them", value.data);
    }
    if (!narrow_sources(invocation, KEY_ORGANISATION, sources, organisation_fits, filter->sources,
                        &value)) {
        return FAIL(failure, "no source belongs to '%s'; give a key of the case file", value.data);
    }
    return true;
}

static bool choose_calls(const invocation_t *invocation, const timeline_t *timeline,
                         filter_t *filter, failure_t *failure) {
    texts_t names = cli_options(invocation, KEY_CAUSE);
    if (names.count > 0) {
        filter->calls = arena_alloc(invocation->arena, timeline->events.count, sizeof(bool));
    }
    LIST_EACH (const text_t, name, names) {
        bool any = false;
        for (uint32_t i = 0; i < timeline->events.count; i++) {
            if (timeline->events.items[i].kind == KIND_TOOL_CALL &&
                timeline_names(timeline, i, *name)) {
                filter->calls[i] = any = true;
            }
        }
        if (!any) {
            return FAIL(failure, "no tool call is named '%s'", name->data);
        }
    }
    return true;
}

static bool passes(const filter_t *filter, const timeline_t *timeline, uint32_t index) {
    const event_t *event = &timeline->events.items[index];
    const attribution_t *attribution = &timeline->attributions[index];
    int64_t start_us = timeline_start(timeline, index);
    bool in_time =
        (filter->from_us == TIME_NONE || timeline_end(timeline, index) >= filter->from_us) &&
        (filter->to_us == TIME_NONE || (start_us != TIME_NONE && start_us <= filter->to_us));
    bool caused = !filter->calls || filter->calls[index] ||
                  (attribution->call != EVENT_NONE && filter->calls[attribution->call]);
    return in_time && caused && filter->sources[event_source(event)] &&
           filter->kinds >> event->kind & 1 && filter->outcomes >> event->outcome & 1 &&
           filter->standings >> attribution->standing & 1 &&
           filter->confidences >> attribution->confidence & 1;
}

static json_t *json_from_name(const char *name) {
    return json_from_text(text_from(name));
}

/* Each type has an array, since a type may come more than once. */
static json_t *json_from_traces(traces_t traces) {
    json_t *object = json_object();
    LIST_EACH (const trace_t, trace, traces) {
        const char *type = trace_type_names[trace->type];
        json_t *values = json_object_get(object, type);
        if (!values) {
            json_object_set_new_nocheck(object, type, values = json_array());
        }
        json_array_append_new(values, json_from_text(trace->value));
    }
    return object;
}

static text_t cause_of(const timeline_t *timeline, uint32_t index) {
    uint32_t call = timeline->attributions[index].call;
    return call == EVENT_NONE ? (text_t){0} : timeline->events.items[call].native_id;
}

static void print_json(const timeline_t *timeline, uint32_t index) {
    const event_t *event = &timeline->events.items[index];
    const source_t *source = timeline_source(timeline, index);
    const attribution_t *attribution = &timeline->attributions[index];
    const char *standing = standing_names[attribution->standing];
    const json_member_t members[] = {
        {"id", findings_event_id(timeline, index)},
        {"time", json_from_time(timeline_start(timeline, index))},
        {"end", json_from_time(timeline_end(timeline, index))},
        {"logged_time", json_from_time(event_time(event))},
        {"source", json_from_text(source->path)},
        {"line", json_integer(event->spans.items[0].line)},
        {"offset", json_integer((json_int_t)event->spans.items[0].offset)},
        {"size", json_integer((json_int_t)event->spans.items[0].size)},
        {"organisation", json_from_text(source->organisation)},
        {"native_id", json_from_text(event->native_id)},
        {"scope", json_from_text(event->scope)},
        {"kind", json_from_name(event_kind_names[event->kind])},
        {"actor", json_from_text(event->actor)},
        {"action", json_from_text(event->action)},
        {"target", json_from_text(event->target)},
        {"outcome", json_from_name(outcome_names[event->outcome])},
        {"cause", json_from_text(cause_of(timeline, index))},
        {"cause_id", findings_event_id(timeline, attribution->call)},
        {"via_id", findings_event_id(timeline, attribution->via)},
        {"confidence", json_from_name(confidence_names[attribution->confidence])},
        {"corroboration", json_from_name(event->kind == KIND_TOOL_CALL ? standing : NULL)},
        {"standing", json_from_name(standing)},
        {"input", json_from_text(event->input)},
        {"output", json_from_text(event->output)},
        {"traces", json_from_traces(event->traces)},
    };
    cli_print_json(json_from_members(members, COUNT_OF(members)));
}

static text_t describe_cause(arena_t *arena, const timeline_t *timeline, uint32_t index) {
    const attribution_t *attribution = &timeline->attributions[index];
    if (attribution->call == EVENT_NONE || !attribution->confidence) {
        const char *standing = standing_names[attribution->standing];
        return standing ? arena_format(arena, "  [%s]", standing) : TEXT("");
    }
    text_t id = event_id_format(arena, timeline->events.items[attribution->call].id);
    return arena_format(arena, "  [%s: %.*s]", confidence_names[attribution->confidence],
                        TEXT_ARG(text_or(cause_of(timeline, index), id)));
}

static void print_line(arena_t *arena, const timeline_t *timeline, uint32_t index) {
    const event_t *event = &timeline->events.items[index];
    text_t subject =
        text_or(event_trace(event, TRACE_COMMAND), text_or(event->target, event->input));
    text_t time = text_or(stamp_format(arena, timeline_start(timeline, index)), TEXT("-"));
    cli_print("%-27s %s %-10s %-9s %.*s:%u  %.*s %s%s", time.data,
              event_id_format(arena, event->id).data, event_kind_names[event->kind],
              outcome_names[event->outcome], TEXT_ARG(timeline_source(timeline, index)->path),
              event->spans.items[0].line, TEXT_ARG(event->action),
              cli_shorten(arena, subject, SUBJECT_BYTES),
              describe_cause(arena, timeline, index).data);
}

static filter_t read_filter(const invocation_t *invocation) {
    filter_t filter = {

        .kinds = chosen_names(invocation, 'k', "kind", event_kind_names, KIND_COUNT),
        .outcomes = chosen_names(invocation, KEY_OUTCOME, "outcome", outcome_names, OUTCOME_COUNT),
        .standings =
            chosen_names(invocation, KEY_STANDING, "standing", standing_names, STANDING_COUNT),
        .confidences = chosen_names(invocation, KEY_CONFIDENCE, "confidence", confidence_names,
                                    CONFIDENCE_COUNT),
    };
    cli_period(invocation, KEY_FROM, KEY_TO, &filter.from_us, &filter.to_us);
    return filter;
}

static status_t run(const invocation_t *invocation) {
    filter_t filter = read_filter(invocation);
    failure_t failure;
    timeline_t timeline;
    store_t *store = store_open(cli_operand(invocation, 0), STORE_READ, &failure);
    bool loaded = store && store_load_timeline(store, invocation->arena, true, &timeline, &failure);
    store_close(store);
    if (!loaded || !choose_sources(invocation, timeline.sources, &filter, &failure) ||
        !choose_calls(invocation, &timeline, &filter, &failure)) {
        return cli_fail(&failure);
    }
    arena_t scratch = {0};
    indexes_t order = timeline_order(invocation->arena, &timeline);
    LIST_EACH (const uint32_t, index, order) {
        if (!passes(&filter, &timeline, *index)) {
            continue;
        }
        if (cli_flag(invocation, 'j')) {
            print_json(&timeline, *index);
        } else {
            print_line(&scratch, &timeline, *index);
            arena_reset(&scratch);
        }
    }
    arena_release(&scratch);
    return STATUS_DONE;
}

static const struct argp_option options[] = {
    {"from", KEY_FROM, "TIME", 0, "Events that end at or after this time", 0},
    {"to", KEY_TO, "TIME", 0, "Events that start at or before this time", 0},
    {"kind", 'k', "KIND", 0,
     "message, tool_call, process, file, connection, request, api_call, control or other", 0},
    {"outcome", KEY_OUTCOME, "OUTCOME", 0, "succeeded, refused, failed or unknown", 0},
    {"source", 's', "PATH", 0, "A file, rotated log, folder or glob, as 'sources' names it", 0},
    {"organisation", KEY_ORGANISATION, "KEY", 0, "Events that this organisation logged", 0},
    {"organization", 0, NULL, OPTION_ALIAS | OPTION_HIDDEN, NULL, 0},
    {"cause", KEY_CAUSE, "CALL", 0, "A tool call, by either of its ids, and what it caused", 0},
    {"confidence", KEY_CONFIDENCE, "LEVEL", 0, "certain, probable or possible", 0},
    {"standing", KEY_STANDING, "STANDING", 0,
     "corroborated, contradicted, uncovered, housekeeping or unreported", 0},
    OPTION_JSON,
    {0},
};

const command_t command_events = {
    .name = "events",
    .summary = "Print the timeline",
    .operands = "STORE",
    .help = "Print the events of STORE in time order, with their causes once it has been "
            "correlated. Repeat a filter to accept several values. With --json, one object a "
            "line. Events are shown as logged, secrets included.\v"
            "Example:\n"
            "  sandtrail events out/case.db --kind request,api_call --confidence certain,probable",
    .options = options,
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
