/* Framing, seen through two formats that make each record an event. */
#include "ingest/parser.h"
#include "tests/support/evidence.h"
#include "tests/support/reading.h"

/* A line of one word, or JSON that has an "n". */
static probe_t probe_short(const format_t *format, const record_t *record, arena_t *scratch) {
    (void)format;
    (void)scratch;
    bool fits =
        record->json ? value_has(record->json, "n") : !text_contains(record->bytes, TEXT(" "));
    return fits ? PROBE_WEAK : PROBE_NO;
}

static void echo(parser_t *parser, const record_t *record) {
    if (value_has(record->json, "stream")) {
        parser_skip(parser, record, "an envelope");
        return;
    }
    event_t event = parser_begin(parser_scratch(parser), record, KIND_OTHER);
    event.input = record->bytes;
    event.scope = record->envelope.host;
    event.target = value_spell(parser_scratch(parser), value_at(record->json, "n"));
    parser_emit(parser, &event);
}

static const format_t lines = {.name = "lines", .probe = probe_short, .parse = echo};
static const format_t json = {
    .name = "json",
    .framing = FRAMING_JSON,
    .lists = (const char *const[]){"Records", "log.entries", "header", NULL},
    .probe = probe_short,
    .parse = echo,
};

static collection_t frame(const format_t *format, text_t bytes) {
    return collect_text(test_arena(), TEXT("text"), bytes, test_formats(), format);
}

/* The lines, or each JSON record's "n", with '|' between. */
static text_t records_of(const collection_t *collection) {
    texts_t records = {0};
    LIST_EACH (const event_t, event, collection->events) {
        LIST_PUSH(test_arena(), &records, text_or(event->target, event->input));
    }
    return texts_join(test_arena(), records, "|");
}

static void check(const format_t *format, text_t bytes, const char *records, uint64_t damaged) {
    collection_t collection = frame(format, bytes);
    cr_assert(text_is(records_of(&collection), records), "'%.*s' gave '%s', not '%s'",
              TEXT_ARG(bytes), records_of(&collection).data, records);
    cr_assert_eq(count_noted(&collection, NOTE_DAMAGED, ""), damaged, "damage in '%.*s'",
                 TEXT_ARG(bytes));
}

Test(framing, lines_lose_their_endings_and_keep_their_places) {
    collection_t collection = frame(&lines, TEXT("\xef\xbb\xbfone\r\n\r\n  \ntwo\x1d\nthree"));
    assert_text(records_of(&collection), "one|two\x1d|three");
    span_t two = event_at(&collection, 1)->spans.items[0];
    cr_assert(two.line == 4 && two.offset == 13 && two.size == 4);
    cr_assert_eq(only_source(&collection)->records, 3);
}

Test(framing, a_bare_cr_ends_lines_only_where_there_is_no_lf) {
    check(&lines, TEXT("one\rtwo\r"), "one|two", 0);
    check(&lines, TEXT("one\rtwo\nthree"), "one\rtwo|three", 0);
    collection_t collection = frame(&json, TEXT("{\"n\":1}\r\r{\"n\":2}\r"));
    cr_assert_eq(event_at(&collection, 1)->spans.items[0].line, 3);
}

Test(framing, nul_runs_hide_nothing) {
    text_t hole = repeat_text(TEXT("\0"), 300);
    collection_t collection = frame(&lines, join_texts(hole, TEXT("one\n")));
    assert_text(records_of(&collection), "one");
    cr_assert_eq(event_at(&collection, 0)->spans.items[0].offset, hole.size);
    cr_assert_eq(count_noted(&collection, NOTE_SKIPPED, "NUL"), 1);
    check(&lines, join_texts(join_texts(TEXT("on"), hole), TEXT("two\n")), "on|two", 0);
    check(&json, join_texts(join_texts(TEXT("{\"n\":1,\"a"), hole), TEXT("{\"n\":2}\n")), "2", 1);
}

Test(framing, prefixes_are_taken_off) {
    static const char *const cases[][2] = {
        {"Jul  3 09:10:00 web1 haproxy[812]: it", "web1"},
        {"<134>Jul 13 09:10:00 haproxy[812]: it", ""},
        {"2026-07-13T09:10:00.120+01:00 web1 kernel: it", "web1"},
        {"<134>1 2026-07-13T09:10:00Z web1 app 812 - - it", "web1"},
        {"<134>1 2026-07-13T09:10:00Z web1 app 812 - [a b=\"c\"][d] it", "web1"},
        {"2026-07-13T09:10:00.493035218Z stdout F it", ""},
        {"2026-07-13T09:10:00Z stdout P i\n2026-07-13T09:10:00Z stdout F t", ""},
        {"[pod/proxy-7d9/envoy] it", ""},
        {"proxy-1  | it", ""},
        {"{\"log\":\"it\\r\\n\",\"stream\":\"stdout\",\"time\":\"2026-07-13T09:10:00Z\"}", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        collection_t collection = frame(&lines, text_from(cases[i][0]));
        assert_text(records_of(&collection), "it");
        assert_text(event_at(&collection, 0)->scope, cases[i][1]);
        cr_assert_eq(event_at(&collection, 0)->spans.items[0].size, strlen(cases[i][0]));
    }
    const char *balancer = "2026-07-13T09:10:00.945958Z lb 192.0.2.1:2817 10.0.0.1:80 0.1";
    check(&lines, text_from(balancer), balancer, 0);
}

Test(framing, json_is_read_however_it_was_saved) {
    static const char *const forms[] = {
        "{\"n\":1}\r\n\r\n{\"n\":2}\r\n",
        "{\"n\":1}{\"n\":2}",
        "\xef\xbb\xbf{\n  \"n\": 1,\n  \"s\": \"}\\\"{\"\n}\n{\n  \"n\": 2\n}",
        "[{\"n\":1},{\"n\":2}]",
        "[\n{\"n\":1},\n{\"n\":2}\n]\n",
        "{\"n\":1},\n{\"n\":2},\n",
        "{\"Records\":[{\"n\":1},{\"n\":2}],\"next\":\"x\"}",
        "{\"Records\":[{\"n\":1}]}\n{\"Records\":[]}\n{\"Records\":[{\"n\":2}]}\n",
        "[{\"Records\":[{\"n\":1}]},{\"n\":2}]",
        "{\"log\": {\"pages\": [{\"n\":9}], \"entries\": [{\"n\":1}, {\"n\":2}]}}",
        "{\"header\":{\"n\":1},\"Records\":[{\"n\":2}]}",
        "{\"n\":1,\"x\":{\"Records\":[{\"n\":9}]}}\n{\"n\":2,\"Records\":3}",
        "Export of 13 July\n[section]\n{\"n\":1}\n{\"n\":2}\n",
        "Jul 13 09:10:00 h laurel[1]: @cee: {\"n\":1}\n2026-07-13T09:10:00Z {\"n\":2}",
        "2026-07-13T09:10:00Z stdout F {\"Records\":[{\"n\":1},{\"n\":2}]}",
        ("{\"log\":\"{\\\"n\\\":1}\\n\",\"stream\":\"stdout\",\"time\":\"t\"}\n{\"log\":\"x\","
         "\"n\":"
         "2}"),
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        check(&json, text_from(forms[i]), "1|2", 0);
    }
}

Test(framing, a_damaged_json_record_hides_no_other) {
    static const char *const forms[] = {
        "{\"n\":1}\n{\"n\":9,\"s\":\"cu\n{\"n\":2}\n",
        "{\"n\":1}\n{\"n\":9,\"a\":[1,\n{\"n\":2}\n",
        "{\"n\":1}\n{\"n\":9,\"a\":\n{\"n\":2}",
        "{\"n\":1}\n{\"n\":9,\"s\":\"cu{\"n\":2}\n",
        "{\"n\":1}\n{\"n\":9,\"a\":[{\"n\":8},{\"n\":7}],\"b\":{\"n\":6},\"c\n{\"n\":2}\n",
        "{\"n\":1}\n{\"n\":tru}\n{\"n\":2}\n",
        "{\"n\":1}\nkilled\n{\"n\":2}\n",
        "9,\"x\":{\"n\":8}}\n{\"n\":1}\n{\"n\":2}\n",
        "{\"n\":1}\n{\"n\":2}\n{\"n\":9,\"s",
        "{\"Records\":[{\"n\":1},{\"n\":9,\"s\":\"cu},{\"n\":2}]}",
        "{\"Records\":[{\"n\":1},{\"n\":9\n{\"Records\":[{\"n\":2}]}",
        "{\"Records\":[{\"n\":1},{\"n\":2},",
        "[{\"n\":1},{\"x\":tru},{\"n\":2}]",
        ("[\n  {\n    \"n\": 1\n  },\n  {\n    \"n\": 9,\n    \"a\": [\n      {\n \"b\n  {\n  "
         "\"n\": 2\n  }\n]"),
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        check(&json, text_from(forms[i]), "1|2", 1);
    }
}

Test(framing, damage_is_noted_at_each_place) {
    collection_t collection = frame(&json, TEXT("{\"n\":1}\nbad\nbad\n{\"n\":2}\nbad\n"));
    const source_t *source = only_source(&collection);
    cr_assert(source->records == 5 && source->damaged == 3 && source->notes.count == 2);
    const note_t *notes = source->notes.items;
    cr_assert(notes[0].line == 2 && notes[0].offset == 8 && notes[0].count == 2);
    cr_assert(notes[1].line == 5 && notes[1].count == 1);
}

/* Records of many sizes cross the window's edges at every kind of place. */
Test(framing, a_long_list_is_cited_exactly) {
    buffer_t document = {0};
    buffer_add_string(&document, "{\"Records\": [\n");
    for (unsigned n = 0; n < 6000; n++) {
        text_t padding = repeat_text(TEXT("\\\""), n % 311);
        buffer_format(&document, "%s{\"n\": %u,\n\"s\": \"%s\"}", n ? ",\n" : "", n, padding.data);
    }
    buffer_add_string(&document, "]}");
    text_t bytes = buffer_finish(&document, test_arena());
    collection_t collection = frame(&json, bytes);
    cr_assert_eq(collection.events.count, 6000);
    for (uint32_t n = 0; n < 6000; n++) {
        const event_t *event = event_at(&collection, n);
        span_t span = event->spans.items[0];
        assert_text(event->target, arena_integer(test_arena(), n).data);
        cr_assert_eq(span.line, 2 + 2 * n);
        cr_assert(
            text_equal(text_slice(bytes, span.offset, span.offset + span.size), event->input));
    }
}

Test(framing, a_cut_at_any_byte_keeps_the_whole_records_before_it) {
    text_t bytes = TEXT("{\"Records\":[{\"n\":1,\"s\":\"a\\\"b\"},\n{\"n\":2,\"a\":[{}]}]}");
    size_t first_end = text_find(bytes, TEXT(",\n"));
    for (size_t size = 1; size < bytes.size; size++) {
        collection_t collection = frame(&json, text_slice(bytes, 0, size));
        assert_text(records_of(&collection), size < first_end        ? ""
                                             : size < bytes.size - 2 ? "1"
                                                                     : "1|2");
        cr_assert_eq(count_noted(&collection, NOTE_DAMAGED, ""), 1, "cut at %zu", size);
    }
}

Test(framing, deep_nesting_is_refused_and_the_rest_read) {
    for (size_t i = 0; i < 2; i++) {
        text_t deep = join_texts(i ? TEXT("{\"a\":") : TEXT(""), repeat_text(TEXT("["), 100000));
        collection_t collection = frame(&json, join_texts(deep, TEXT("\n{\"n\":1}\n")));
        assert_text(records_of(&collection), "1");
        cr_assert_eq(count_noted(&collection, NOTE_LIMIT, "512 levels"), 1);
    }
}

/* Were each opening scanned to the cut, this would read 5 GB. */
Test(framing, damage_nested_in_damage_is_not_scanned_over_and_over) {
    static const char *const openings[] = {"{\"a\":[", "{\"a\":[\n"};
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        text_t nest = join_texts(repeat_text(text_from(openings[i]), 250),
                                 repeat_text(TEXT("\"abcdefg\","), 2000000));
        collection_t collection = frame(&json, join_texts(nest, TEXT("\"cut\n{\"n\":1}\n")));
        assert_text(records_of(&collection), "1");
        cr_assert_lt(only_source(&collection)->damaged, 10);
    }
}

Test(framing, each_hole_in_a_long_line_parts_two_records) {
    text_t piece = join_texts(TEXT("x"), repeat_text(TEXT("\0"), 16));
    collection_t lines = read_bytes("combined", repeat_text(piece, 600));
    cr_assert_eq(only_source(&lines)->records, 600);
    collection_t json = read_bytes("har", join_texts(repeat_text(TEXT("{}\0"), 300), TEXT("{}\n")));
    cr_assert_eq(only_source(&json)->records, 301);
}
