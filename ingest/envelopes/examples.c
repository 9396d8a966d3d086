/* Each example is read as a format that takes only the record that the example states. */
#include "ingest/envelopes/examples.h"

#include "ingest/collect.h"
#include "ingest/parser.h"

static probe_t probe_stated(const format_t *format, const record_t *record, arena_t *scratch) {
    (void)scratch;
    return text_equal(record->bytes, *(const text_t *)format->detail) ? PROBE_SURE : PROBE_NO;
}

static void parse_stated(parser_t *parser, const record_t *record) {
    if (probe_stated(parser_format(parser), record, NULL) == PROBE_NO) {
        parser_skip(parser, record, "another record");
        return;
    }
    event_t event = parser_begin(parser_scratch(parser), record, KIND_OTHER);
    event.scope = record->envelope.host;
    event.actor = record->envelope.program;
    event.target = record->envelope.pid;
    parser_emit(parser, &event);
}

static void check_example(const settings_t *settings, const envelopes_t *envelopes,
                          const value_t *example) {
    static const char *const keys[] = {"host", "time", "program", "pid", "log", "record"};
    if (!settings_check(settings, example, NAMES(keys)) ||
        !settings_require(settings, example, "log") ||
        !settings_require(settings, example, "record")) {
        return;
    }
    text_t stated = settings_text(settings, example, "record");
    format_t format = {
        .name = "example", .probe = probe_stated, .parse = parse_stated, .detail = &stated};
    collection_t collection =
        collect_text(settings->arena, TEXT("example"), settings_text(settings, example, "log"),
                     (formats_t){.envelopes = envelopes}, &format);
    if (collection.events.count != 1) {
        settings_problem(settings, example, "the example's record comes out %u times, not once",
                         collection.events.count);
        return;
    }
    const event_t *event = collection.events.items;
    const text_t actual[] = {event->scope, stamp_format(settings->arena, event->start_us),
                             event->actor, event->target};
    for (size_t i = 0; i < COUNT_OF(actual); i++) {
        const value_t *expected = settings_member(example, keys[i]);
        if (expected && !text_equal(expected->text, actual[i])) {
            settings_problem(settings, expected, "the example's '%s' is '%.*s', not '%.*s'",
                             keys[i], TEXT_ARG(actual[i]), TEXT_ARG(expected->text));
        }
    }
}

void envelopes_check_examples(const settings_t *settings, const envelopes_t *envelopes,
                              const value_t *document) {
    settings_require(settings, document, "examples");
    VALUE_EACH (example, settings_list(settings, document, "examples")) {
        check_example(settings, envelopes, example);
    }
}
