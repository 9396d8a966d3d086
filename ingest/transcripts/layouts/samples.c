/* Running the samples of a layout. Each has a `log`, and the `calls` that it must give. */
#include "ingest/collect.h"
#include "ingest/transcripts/layouts/layout.h"

static void check_call(const settings_t *settings, const value_t *stated, const event_t *call) {
    static const char *const keys[] = {"id",     "session", "start",   "name",
                                       "effect", "input",   "outcome", "output"};
    const text_t actual[] = {
        call->native_id,
        call->scope,
        stamp_format(settings->arena, call->start_us),
        call->action,
        text_from(effect_names[event_effect(call)]),
        call->input,
        text_from(outcome_names[call->outcome]),
        call->output,
    };
    settings_check(settings, stated, NAMES(keys));
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const value_t *expected = settings_member(stated, keys[i]);
        if (expected && !text_equal(expected->text, actual[i])) {
            settings_problem(settings, expected, "the call's %s is '%.*s', not '%.*s'", keys[i],
                             TEXT_ARG(actual[i]), TEXT_ARG(expected->text));
        }
    }
}

static void check_notes(const settings_t *settings, const value_t *sample, sources_t sources) {
    LIST_EACH (const source_t, source, sources) {
        LIST_EACH (const note_t, note, source->notes) {
            if (note->kind != NOTE_SKIPPED && note->kind != NOTE_ASSUMPTION) {
                settings_problem(settings, sample, "the sample is not read whole: %.*s",
                                 TEXT_ARG(note->reason));
            }
        }
    }
}

static void run_sample(const format_t *format, const settings_t *settings, const value_t *sample) {
    static const char *const keys[] = {"log", "calls"};
    if (!settings_check(settings, sample, NAMES(keys)) ||
        !settings_require(settings, sample, "log")) {
        return;
    }
    formats_t formats = {0};
    LIST_PUSH(settings->arena, &formats, format);
    collection_t collection = collect_text(settings->arena, TEXT("sample"),
                                           settings_text(settings, sample, "log"), formats, NULL);
    check_notes(settings, sample, collection.sources);
    const value_t *stated = settings_list(settings, sample, "calls");
    uint32_t count = 0;
    LIST_EACH (const event_t, event, collection.events) {
        if (event->kind == KIND_TOOL_CALL) {
            check_call(settings, value_item(stated, count++), event);
        }
    }
    if (count != value_count(stated)) {
        settings_problem(settings, sample, "the sample's calls number %u, not %u", count,
                         value_count(stated));
    }
}

uint32_t layout_run_samples(const format_t *format, const settings_t *settings,
                            const value_t *document) {
    const value_t *samples = settings_list(settings, document, "samples");
    VALUE_EACH (sample, samples) {
        run_sample(format, settings, sample);
    }
    return value_count(samples);
}
