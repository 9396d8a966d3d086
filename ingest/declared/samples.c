/* Running the samples of a declared format. */
#include "ingest/declared/samples.h"

#include "ingest/collect.h"
#include "ingest/declared/definition.h"

static const char *const expected_keys[] = {
    "kind",   "outcome", "start", "end",    "id",     "scope",  "actor",
    "action", "target",  "input", "output", "traces", "effect", "record",
};

static void compare(const settings_t *settings, const value_t *expected, text_t actual) {
    if (expected && !text_equal(expected->text, actual)) {
        settings_problem(settings, expected, "the sample's '%.*s' is '%.*s', not '%.*s'",
                         TEXT_ARG(expected->key), TEXT_ARG(actual), TEXT_ARG(expected->text));
    }
}

/* A list states all the traces of a type, and one value the first. */
static void compare_traces(const settings_t *settings, const value_t *expected,
                           const event_t *event, trace_type_t type) {
    if (!value_is(expected, VALUE_ARRAY)) {
        compare(settings, expected, event_trace(event, type));
        return;
    }
    texts_t stated = {0};
    texts_t actual = {0};
    VALUE_EACH (item, expected) {
        LIST_PUSH(settings->arena, &stated, item->text);
    }
    LIST_EACH (const trace_t, trace, event->traces) {
        if (trace->type == type) {
            LIST_PUSH(settings->arena, &actual, trace->value);
        }
    }
    value_t joined = *expected;
    joined.text = texts_join(settings->arena, stated, " | ");
    compare(settings, &joined, texts_join(settings->arena, actual, " | "));
}

void samples_check_event(const settings_t *settings, const value_t *expected,
                         const event_t *event) {
    const text_t actual[] = {
        /* in the order of expected_keys */
        text_from(event_kind_names[event->kind]),
        text_from(outcome_names[event->outcome]),
        stamp_format(settings->arena, event->start_us),
        stamp_format(settings->arena, event->end_us),
        event->native_id,
        event->scope,
        event->actor,
        event->action,
        event->target,
        event->input,
        event->output,
    };
    settings_check(settings, expected, NAMES(expected_keys));
    for (size_t i = 0; i < COUNT_OF(actual); i++) {
        compare(settings, settings_member(expected, expected_keys[i]), actual[i]);
    }
    const value_t *traces = settings_member(expected, "traces");
    settings_check(settings, traces, NAMES(trace_type_names));
    for (trace_type_t type = 0; type < TRACE_TYPE_COUNT; type++) {
        compare_traces(settings, settings_member(traces, trace_type_names[type]), event, type);
    }
    compare_traces(settings, settings_member(expected, "effect"), event, TRACE_EFFECT);
}

/* Lines above a file's first record are skipped as its heading, which a sample has no need of. */
static bool is_unread(const definition_t *definition, const note_t *note) {
    LIST_EACH (const shape_t, shape, definition->shapes) {
        if (shape->skip && text_is(note->reason, shape->skip)) {
            return false;
        }
    }
    return note->kind == NOTE_DAMAGED || note->kind == NOTE_UNREAD || note->kind == NOTE_SKIPPED;
}

static void check_sample(const settings_t *settings, const format_t *format,
                         const struct envelopes *envelopes, const value_t *sample) {
    static const char *const keys[] = {"log", "events"};
    if (!settings_check(settings, sample, NAMES(keys)) ||
        !settings_require(settings, sample, "log")) {
        return;
    }
    formats_t formats = {.envelopes = envelopes};
    LIST_PUSH(settings->arena, &formats, format);
    collection_t collection = collect_text(settings->arena, TEXT("sample"),
                                           settings_text(settings, sample, "log"), formats, format);
    LIST_EACH (const source_t, source, collection.sources) {
        LIST_EACH (const note_t, note, source->notes) {
            if (is_unread(format->detail, note)) {
                settings_problem(settings, sample, "line %u of the sample is not read: %.*s",
                                 note->line, TEXT_ARG(note->reason));
            }
        }
    }
    const value_t *events = settings_list(settings, sample, "events");
    if (collection.events.count != value_count(events)) {
        settings_problem(settings, sample, "the sample's events number %u, not %u",
                         collection.events.count, value_count(events));
        return;
    }
    for (uint32_t i = 0; i < collection.events.count; i++) {
        samples_check_event(settings, value_item(events, i), &collection.events.items[i]);
    }
}

void declared_check_samples(const settings_t *settings, const format_t *format,
                            const struct envelopes *envelopes, const value_t *document) {
    settings_require(settings, document, "samples");
    VALUE_EACH (sample, settings_list(settings, document, "samples")) {
        check_sample(settings, format, envelopes, sample);
    }
}
