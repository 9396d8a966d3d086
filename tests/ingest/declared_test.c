/* Formats declared in YAML. */
#include "base/asset.h"
#include "ingest/declared.h"
#include "ingest/declared/waiting.h"
#include "tests/support/evidence.h"
#include "tests/support/reading.h"

#define HEAD "format: mine\nfamily: transcript\nrecords:\n"

static const char runner[] =
    HEAD "  - json: [call.id, command]\n"
         "    kind: tool_call\n"
         "    id: ${call.id}\n"
         "    scope: ${run}\n"
         "    awaits: true\n"
         "    start: ${at}\n"
         "    input: ${command}\n"
         "    traces: {script: '${command}', directory: '/runs/${run}/${folder}'}\n"
         "  - json: [result_of]\n"
         "    completes: ${result_of}\n"
         "    scope: ${run}\n"
         "    duration_s: ${took}\n"
         "    output: ${text}\n"
         "    outcome: [{from: '${code}', map: {0: succeeded, 126: refused}}, failed]\n";

/* Everything that is wrong with the documents in `yaml`, their samples included. */
static text_t problems_in(text_t yaml) {
    problems_t problems = {.arena = test_arena()};
    VALUE_EACH (document, value_parse_yaml(test_arena(), TEXT("f.yaml"), yaml, &problems)) {
        const format_t *format = declared_compile(test_arena(), TEXT("f.yaml"), document,
                                                  test_formats().envelopes, true, &problems);
        if (format) {
            declared_release(format);
        }
    }
    return test_problems(&problems);
}

static collection_t read_with(const char *yaml, const char *log) {
    problems_t problems = {.arena = test_arena()};
    const value_t *documents =
        value_parse_yaml(test_arena(), TEXT("f"), text_from(yaml), &problems);
    const format_t *format =
        declared_compile(test_arena(), TEXT("f"), value_item(documents, 0), NULL, false, &problems);
    cr_assert(format);
    formats_t formats = {0};
    LIST_PUSH(test_arena(), &formats, format);
    collection_t collection =
        collect_text(test_arena(), TEXT("log"), text_from(log), formats, NULL);
    declared_release(format);
    return collection;
}

Test(declared, the_built_in_formats_read_their_samples) {
    unsigned checked = 0;
    for (const asset_t *asset = asset_table; asset->path; asset++) {
        if (text_starts(text_from(asset->path), TEXT("rulesets/formats/"))) {
            assert_text(problems_in(asset_contents(asset)), "");
            checked++;
        }
    }
    cr_assert_gt(checked, 0);
}

Test(declared, pairs_a_call_with_the_result_from_its_own_session) {
    collection_t collection = read_with(
        runner, "{\"run\":\"a\",\"call\":{\"id\":1},\"command\":\"ls\",\"at\":1783933800}\n"
                "{\"run\":\"b\",\"call\":{\"id\":1},\"command\":\"id\",\"folder\":\"src\",\"at\":"
                "1783933801}\n"
                "{\"run\":\"b\",\"result_of\":1,\"code\":126,\"text\":\"no\",\"took\":0.25}\n"
                "{\"run\":\"b\",\"result_of\":2,\"code\":1,\"text\":\"stray\"}\n");
    cr_assert_eq(collection.events.count, 3);
    cr_assert_eq(event_at(&collection, 0)->outcome, OUTCOME_UNKNOWN);
    assert_trace(event_at(&collection, 0), TRACE_DIRECTORY, "");
    const event_t *call = event_at(&collection, 1);
    cr_assert(call->kind == KIND_TOOL_CALL && call->outcome == OUTCOME_REFUSED);
    assert_text(call->output, "no");
    assert_time(call->end_us, "2026-07-13T09:10:01.250Z");
    assert_trace(call, TRACE_DIRECTORY, "/runs/b/src");
    cr_assert_eq(event_at(&collection, 2)->kind, KIND_OTHER);
}

Test(declared, accounts_for_records_that_do_not_fit) {
    collection_t collection =
        read_with(HEAD "  - {pattern: '^at (?<t>.+)', kind: other, start: '${t}'}\n"
                       "  - {pattern: '^#', skip: a comment}\n",
                  "at 2026-07-13T09:10:00Z\n# hello\nat noon\nnoise\n");
    cr_assert_eq(collection.events.count, 1);
    cr_assert_eq(count_noted(&collection, NOTE_SKIPPED, "a comment"), 1);
    cr_assert_eq(count_noted(&collection, NOTE_DAMAGED, "time"), 1);
    cr_assert_eq(count_noted(&collection, NOTE_DAMAGED, "fits none"), 1);
}

Test(declared, names_each_mistake) {
    static const char *const rows[][2] = {
        {HEAD "  - {pattern: a, kind: other, strat: b}", "'start'"},
        {HEAD "  - {pattern: '(?<time>a)', kind: other, start: '${tmie}'}",
         "f.yaml:4: the pattern has no group 'tmie'; did you mean 'time'?"},
        {HEAD "  - {pattern: '(', kind: other}", "parenthesis"},
        {HEAD "  - {json: a, kind: other, traces: {user_agnet: b}}", "'user_agent'"},
        {HEAD "  - {json: a, kind: other, outcome: {from: b, map: {c: refsued}}}", "'refused'"},
        {HEAD "  - {json: a, kind: other, actor: {from: b}}", "needs either"},
        {HEAD "  - {json: a, kind: other, actor: '${b'}", "not closed"},
        {HEAD "  - {json: a, kind: other, awaits: true}", "needs an 'id'"},
        {HEAD "  - {kind: other}", "needs 'pattern' or 'json'"},
        {HEAD "  - {pattern: a, kind: other}", "'samples'"},
        {HEAD "  - {pattern: a, kind: other}\nsamples: [{log: b}]",
         "line 1 of the sample is not read"},
        {HEAD "  - {pattern: a, kind: other}\nsamples: [{log: a, events: [{kind: file}]}]",
         "'kind' is 'other', not 'file'"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_contains(problems_in(text_from(rows[i][0])), rows[i][1]);
    }
}

Test(declared, says_when_a_call_can_wait_no_longer) {
    text_t calls =
        repeat_text(TEXT("{\"call\":{\"id\":1},\"command\":\"ls\"}\n"), WAITING_EVENTS + 2);
    collection_t collection = read_with(runner, arena_copy(test_arena(), calls).data);
    cr_assert_eq(count_noted(&collection, NOTE_LIMIT, "await results"), 2);
}

Test(declared, a_users_format_for_a_log_that_is_now_built_in_comes_first) {
    const char *log = project_path("tests/formats/falco/alerts.json");
    static const char *const names[] = {"falco", "alerts"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *rules = test_write(
            "own.yaml",
            arena_format(
                test_arena(),
                "format: %s\nfamily: host\nrecords: [{json: [rule], kind: other, action: mine}]",
                names[i]));
        output_of(SANDTRAIL("ingest", test_path(names[i]), log, "--rules", rules));
        assert_contains(output_of(SANDTRAIL("events", test_path(names[i]))), "mine");
    }
}
