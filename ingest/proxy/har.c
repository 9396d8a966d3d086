/* HTTP Archives, as browsers and mitmproxy save them. See the HAR 1.2 specification.
 *
 *   {"log":{"entries":[{"startedDateTime":"2026-12-25T14:19:54.305+02:00","time":12.5,
 *     "request":{"method":"GET","url":"https://pypi.org/"},"response":{"status":200}}]}}
 *
 * An entry has no client address. Its headers and bodies are not copied into the event, since they
 * hold credentials in clear; they stay in the evidence. */
#include "base/url.h"
#include "ingest/compose.h"
#include "ingest/elapsed.h"
#include "ingest/parser.h"
#include "ingest/proxy/request.h"

static text_t header(const value_t *entry, const char *headers, text_t name) {
    VALUE_EACH (item, value_at(entry, headers)) {
        if (text_equal_nocase(value_text(item, "name"), name)) {
            return value_text(item, "value");
        }
    }
    return (text_t){0};
}

static text_t spelled(arena_t *arena, const value_t *entry, const char *path) {
    return value_spell(arena, value_at(entry, path));
}

/* Browsers write "h2" and "http/2.0". */
static text_t protocol_of(arena_t *arena, text_t logged) {
    text_t version = arena_lower(arena, logged);
    if (!text_take(&version, TEXT("http/")) && !text_take(&version, TEXT("h"))) {
        return (text_t){0};
    }
    return JOINED(arena, "/", TEXT("HTTP"), version);
}

static request_t read_request(arena_t *arena, const value_t *entry) {
    request_t request = {
        .method = value_text(entry, "request.method"),
        .target = value_text(entry, "request.url"),
        .protocol = protocol_of(arena, value_text(entry, "request.httpVersion")),
        .server = value_text(entry, "serverIPAddress"),
        .status = spelled(arena, entry, "response.status"),
        .body_size = spelled(arena, entry, "response.bodySize"),
        .upload_size = spelled(arena, entry, "request.bodySize"),
        .user_agent = header(entry, "request.headers", TEXT("user-agent")),
        .referrer = header(entry, "request.headers", TEXT("referer")),
        .id = text_or(header(entry, "request.headers", TEXT("x-request-id")),
                      header(entry, "response.headers", TEXT("x-request-id"))),
    };
    url_t url;
    if (text_is(request.method, "CONNECT") && url_parse(arena, request.target, &url)) {
        request.target = join_endpoint(arena, url.host, url.port);
    }
    return request;
}

static probe_t probe_har(const format_t *format, const record_t *record, arena_t *scratch) {
    (void)format;
    (void)scratch;
    return value_has(record->json, "startedDateTime") && value_has(record->json, "request.url")
               ? PROBE_SURE
               : PROBE_NO;
}

static void parse_har(parser_t *parser, const record_t *record) {
    arena_t *arena = parser_scratch(parser);
    const value_t *entry = record->json;
    if (!value_has(entry, "request.url")) {
        parser_damage(parser, record, "a HAR entry with no request URL");
        return;
    }
    event_t event = parser_begin(arena, record, KIND_REQUEST);
    event.start_us = parser_time(parser, value_text(entry, "startedDateTime"), &event.precision_us);
    event.end_us = elapsed_add(event.start_us, spelled(arena, entry, "time"), MILLISECOND_US);
    request_describe(arena, read_request(arena, entry), &event);
    text_t error = value_text(entry, "response._error");
    if (error.size && event.outcome == OUTCOME_UNKNOWN) {
        event.outcome = OUTCOME_FAILED;
    }
    event_add_trace(arena, &event, TRACE_ERROR, error);
    parser_emit(parser, &event);
}

const format_t format_har = {
    .name = "har",
    .title = "HTTP Archive",
    .family = FAMILY_PROXY,
    .framing = FRAMING_JSON,
    .lists = (const char *const[]){"log.entries", NULL},
    .probe = probe_har,
    .parse = parse_har,
};
