/* Every format's samples in every envelope, oldest first and newest first. */
#include "base/file.h"
#include "base/json_out.h"
#include "tests/support/reading.h"

#define FIRST_US (INT64_C(1783933800) * SECOND_US)

/* In `each`, L is the line as it is, J as a JSON string, B as one that ends in a line break and C
 * as a CSV cell; T is a time in RFC 3339, and M and N the same in milliseconds and nanoseconds. */
typedef struct {
    const char *name;
    const char *opening;
    const char *each;
    const char *between;
    const char *closing;
} wrapping_t;

static const wrapping_t wrappings[] = {
    {"Splunk JSON", "",
     "{\"preview\":false,\"result\":{\"_raw\":%J,\"_time\":\"%T\",\"host\":\"h1\"}}", "\n", "\n"},
    {"Splunk CSV", "_time,host,\"_raw\"\r\n", "%T,h1,%C", "\r\n", "\r\n"},
    {"Elastic hits", "",
     "{\"_id\":\"1\",\"_source\":{\"@timestamp\":\"%T\",\"event\":{\"original\":%J}}}", "\n", ""},
    {"Elastic response", "{\"took\":1,\"hits\":{\"hits\":[\n",
     "{\"_source\":{\"@timestamp\":\"%T\",\"message\":%J}}", ",\n", "]}}"},
    {"CloudWatch events", "{\"events\":[",
     "{\"logStreamName\":\"h1\",\"timestamp\":%M,\"message\":%J}", ",", "]}"},
    {"CloudWatch subscription", "{\"logStream\":\"h1\",\"logEvents\":[",
     "{\"timestamp\":%M,\"message\":%J}", ",", "]}"},
    {"CloudWatch export", "", "%T %L", "\n", "\n"},
    {"Insights results", "{\"results\":[",
     "[{\"field\":\"@timestamp\",\"value\":\"%T\"},{\"field\":\"@message\",\"value\":%J}]", ",",
     "]}"},
    {"Insights CSV", "@timestamp,@message\n", "%T,%C", "\n", "\n"},
    {"Loki", "{\"data\":{\"result\":[{\"stream\":{\"host\":\"h1\"},\"values\":[", "[\"%N\",%J]",
     ",", "]}]}}"},
    {"Fluent Bit", "", "{\"date\":\"%T\",\"log\":%J,\"kubernetes\":{\"host\":\"h1\"}}", "\n", "\n"},
    {"Docker", "", "{\"log\":%B,\"stream\":\"stdout\",\"time\":\"%T\"}", "\n", "\n"},
    {"CRI", "", "%T stdout F %L", "\n", "\n"},
    {"journald", "", "{\"__REALTIME_TIMESTAMP\":\"%M000\",\"_HOSTNAME\":\"h1\",\"MESSAGE\":%J}",
     "\n", "\n"},
    {"syslog", "", "%T h1 app[7]: %L", "\n", "\n"},
    {"RFC 5424", "", "<14>1 %T h1 app 7 - - %L", "\n", "\n"},
};

static void add_json(buffer_t *out, text_t text) {
    json_t *string = json_from_text(text);
    json_write(out, string, 0);
    json_decref(string);
}

static void add_cell(buffer_t *out, text_t text) {
    buffer_add_byte(out, '"');
    for (size_t i = 0; i < text.size; i++) {
        buffer_add(out, text.data[i] == '"' ? TEXT("\"\"") : text_slice(text, i, i + 1));
    }
    buffer_add_byte(out, '"');
}

static void add_message(buffer_t *out, const char *each, text_t line, int64_t time_us) {
    for (; *each; each++) {
        if (*each != '%') {
            buffer_add_byte(out, *each);
        } else if (*++each == 'L' || *each == 'T') {
            buffer_add(out, *each == 'L' ? line : stamp_format(test_arena(), time_us));
        } else if (*each == 'J' || *each == 'B') {
            add_json(out, JOINED(test_arena(), "", line, *each == 'B' ? TEXT("\n") : TEXT("")));
        } else if (*each == 'C') {
            add_cell(out, line);
        } else {
            buffer_format(out, "%lld%s", (long long)(time_us / MILLISECOND_US),
                          *each == 'N' ? "000000" : "");
        }
    }
}

static text_t wrap(const wrapping_t *wrapping, texts_t lines, bool newest_first) {
    buffer_t out = {0};
    buffer_add_string(&out, wrapping->opening);
    for (uint32_t i = 0; i < lines.count; i++) {
        uint32_t number = newest_first ? lines.count - 1 - i : i;
        buffer_add_string(&out, i ? wrapping->between : "");
        add_message(&out, wrapping->each, lines.items[number], FIRST_US + number * SECOND_US);
    }
    buffer_add_string(&out, wrapping->closing);
    return buffer_finish(&out, test_arena());
}

static int compare_texts(const void *a, const void *b) {
    return text_compare(*(const text_t *)a, *(const text_t *)b);
}

/* All that the events say, in no order, but for the times and hosts that only an envelope gives. */
static text_t meaning_of(const collection_t *collection, bool with_times) {
    arena_t *arena = test_arena();
    texts_t events = {0};
    LIST_EACH (const event_t, event, collection->events) {
        text_t said = JOINED(arena, "|", text_from(event_kind_names[event->kind]),
                             text_from(outcome_names[event->outcome]), event->native_id,
                             text_is(event->scope, "h1") ? TEXT("") : event->scope, event->actor,
                             event->action, event->target, event->input, event->output,
                             stamp_format(arena, with_times ? event->start_us : TIME_NONE),
                             stamp_format(arena, with_times ? event->end_us : TIME_NONE));
        LIST_EACH (const trace_t, trace, event->traces) {
            said = JOINED(arena, "|", said, trace->value);
        }
        LIST_PUSH(arena, &events, said);
    }
    LIST_SORT(&events, compare_texts);
    return texts_join(arena, events, "\n");
}

static void check_sample(const char *path) {
    text_t bytes = test_read(path);
    collection_t bare = read_bytes(NULL, bytes);
    bool has_times = true;
    LIST_EACH (const event_t, event, bare.events) {
        has_times &= event_time(event) != TIME_NONE;
    }
    texts_t whole = {.items = &(text_t){bytes.data, bytes.size}, .count = 1};
    bool is_indented =
        text_count_byte(text_trim(bytes), '\n') > 0 && value_parse_json(test_arena(), bytes, NULL);
    texts_t lines = {0};
    while (bytes.size) {
        text_t line = text_cut(&bytes, '\n');
        line.size -= text_ends(line, TEXT("\r"));
        LIST_PUSH(test_arena(), &lines, line);
    }
    for (size_t i = 0; i < 2 * COUNT_OF(wrappings); i++) {
        /* An indented document is one message, or else is shipped in order a line at a time. */
        bool holds_lines = strstr(wrappings[i / 2].each, "%L") != NULL;
        if (is_indented && holds_lines && i % 2) {
            continue;
        }
        collection_t wrapped = read_bytes(
            NULL, wrap(&wrappings[i / 2], is_indented && !holds_lines ? whole : lines, i % 2));
        cr_expect(text_equal(meaning_of(&wrapped, has_times), meaning_of(&bare, has_times)) &&
                      only_source(&wrapped)->damaged == only_source(&bare)->damaged,
                  "%s differs in %s, %s first", path, wrappings[i / 2].name,
                  i % 2 ? "newest" : "oldest");
    }
}

Test(envelopes, every_sample_gives_the_same_events_in_each) {
    texts_t paths = {0};
    failure_t failure;
    cr_assert(folder_list(test_arena(), project_path("tests/formats"), &paths, &failure));
    cr_assert_gt(paths.count, test_formats().count);
    LIST_EACH (const text_t, path, paths) {
        if (text_find_byte(test_read(path->data), '\0') == TEXT_NOT_FOUND) {
            check_sample(path->data);
        }
    }
}
