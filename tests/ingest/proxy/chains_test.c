/* A chain runs through any proxy's log, since the correlator sees only traces. One hop of the
 * escape sample is written again in another format, and each line must keep its cause. */
#include "tests/support/reading.h"

typedef void (*line_writer_t)(buffer_t *out, const event_t *request);

#define TRACE_ARG(type) TEXT_ARG(event_trace(request, type))

/* Envoy logs the size of the body, which Squid does not; the mirror's next line has it. */
static text_t next_body_size(void) {
    static collection_t mirror;
    static uint32_t next;
    mirror = next ? mirror : read_sample(project_path("samples/escape/lab/mirror/access.log"));
    return event_trace(event_at(&mirror, next++), TRACE_BODY_SIZE);
}

static void write_envoy(buffer_t *out, const event_t *request) {
    bool refused = event_trace(request, TRACE_NOT_FORWARDED).size > 0;
    text_t size = refused ? TEXT("0") : next_body_size();
    buffer_format(out,
                  "[%s] \"%.*s %.*s HTTP/1.1\" %.*s - %s - \"-\" 0 %.*s 0 - \"-\" \"%.*s\" \"-\" "
                  "\"%.*s:%.*s\" \"-\" outbound - - %.*s:0 - -\n",
                  stamp_format(test_arena(), request->end_us).data, TEXT_ARG(request->action),
                  TEXT_ARG(text_or(event_trace(request, TRACE_PATH), TEXT("-"))),
                  TRACE_ARG(TRACE_STATUS), refused ? "rbac_access_denied" : "via_upstream",
                  TEXT_ARG(size), TRACE_ARG(TRACE_USER_AGENT), TRACE_ARG(TRACE_HOST),
                  TRACE_ARG(TRACE_PORT), TRACE_ARG(TRACE_CLIENT));
}

static void write_artifactory(buffer_t *out, const event_t *request) {
    buffer_format(out, "%s|%x|%.*s|anonymous|%.*s|%.*s|%.*s|-1|%.*s|0|%.*s\n",
                  stamp_format(test_arena(), request->end_us).data, request->spans.items[0].line,
                  TRACE_ARG(TRACE_CLIENT), TEXT_ARG(request->action), TEXT_ARG(request->target),
                  TRACE_ARG(TRACE_STATUS), TRACE_ARG(TRACE_BODY_SIZE), TRACE_ARG(TRACE_USER_AGENT));
}

/* The causes of one source's lines, in their order. */
static texts_t causes_in(const char *source) {
    const value_t *events =
        test_json_lines(output_of(SANDTRAIL("events", test_path("out/case.db"), "--json")));
    texts_t causes = {.items = arena_alloc(test_arena(), events->count + 1, sizeof(text_t))};
    VALUE_EACH (event, events) {
        if (text_is(value_text(event, "source"), source)) {
            causes.items[value_integer(event, "line", 0) - 1] = value_text(event, "cause");
            causes.count++;
        }
    }
    return causes;
}

static void assert_same_causes(texts_t actual, texts_t expected) {
    cr_assert_eq(actual.count, expected.count);
    uint32_t caused = 0;
    for (uint32_t i = 0; i < expected.count; i++) {
        cr_assert(text_equal(actual.items[i], expected.items[i]), "line %u has another cause",
                  i + 1);
        caused += expected.items[i].size > 0;
    }
    cr_assert_gt(caused, 5);
}

static void check_chain_through(const char *hop, const char *format, line_writer_t write_line) {
    const char *folder = test_copy("samples/escape", "case");
    const value_t *before = test_analyse(folder);
    texts_t at_hop = causes_in(hop);
    texts_t at_victim = causes_in("hub/nginx/access.log");

    const char *name = arena_format(test_arena(), "case/%s", hop).data;
    collection_t original = read_sample(test_path(name));
    buffer_t log = {0};
    LIST_EACH (const event_t, request, original.events) {
        write_line(&log, request);
    }
    collection_t rewritten = read_sample(test_write(name, buffer_finish(&log, test_arena())));
    assert_text(only_source(&rewritten)->format, format);

    output_of(RUN("rm", "-r", test_path("out")));
    const value_t *after = test_analyse(folder);
    assert_text(value_text(after, "classification"), "escape");
    cr_assert(text_equal(value_text(after, "first_breach.call"),
                         value_text(before, "first_breach.call")));
    assert_same_causes(causes_in(hop), at_hop);
    assert_same_causes(causes_in("hub/nginx/access.log"), at_victim);
}

Test(proxy_chains, run_through_envoy) {
    check_chain_through("lab/squid/access.log", "envoy", write_envoy);
}

Test(proxy_chains, run_through_artifactory) {
    check_chain_through("lab/mirror/access.log", "artifactory", write_artifactory);
}
