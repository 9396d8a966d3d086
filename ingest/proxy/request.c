/* From the parts of a logged request to an event. */
#include "ingest/proxy/request.h"

#include "ingest/traces.h"

#include <ctype.h>

/* A target may hold spaces, and the protocol may be missing. */
static void split_line(request_t *request) {
    text_t rest = text_trim(request->line);
    request->method = text_cut(&rest, ' ');
    size_t last = text_find_last_byte(rest, ' ');
    text_t protocol = last == TEXT_NOT_FOUND ? (text_t){0} : text_skip(rest, last + 1);
    if (text_starts(protocol, TEXT("HTTP/")) || text_starts(protocol, TEXT("NONE/")) ||
        text_is(protocol, "-")) {
        request->protocol = protocol;
        rest = text_slice(rest, 0, last);
    }
    request->target = rest;
}

/* Empty for the bytes of something that was not HTTP. */
static text_t method_name(arena_t *arena, text_t logged) {
    bool has_lower = false;
    for (size_t i = 0; i < logged.size; i++) {
        unsigned char byte = (unsigned char)logged.data[i];
        if (!isalpha(byte) && (i == 0 || (byte != '-' && byte != '_'))) {
            return (text_t){0};
        }
        has_lower |= islower(byte) != 0;
    }
    if (!has_lower) {
        return text_is(logged, "NONE") ? (text_t){0} : logged;
    }
    char *upper = arena_reserve(arena, logged.size);
    for (size_t i = 0; i < logged.size; i++) {
        upper[i] = (char)toupper((unsigned char)logged.data[i]);
    }
    return (text_t){upper, logged.size};
}

static void add_size(arena_t *arena, event_t *event, trace_type_t type, text_t logged) {
    int64_t size;
    text_take(&logged, TEXT("+"));
    if (text_to_integer(logged, &size) && size >= 0) {
        event_add_trace(arena, event, type, logged);
    }
}

static void describe_target(arena_t *arena, const request_t *request, event_t *event) {
    text_t target = request_part(request->target);
    text_t host = request_part(request->host);
    event->target = text_or(target, host);
    if (target.size && event->action.size) {
        event_add_trace(arena, event, TRACE_METHOD, event->action);
        traces_add_target(arena, event, target);
    } else if (host.size) {
        event_add_trace(arena, event, TRACE_METHOD, event->action);
    }
    if (host.size && !event_trace(event, TRACE_HOST).size) {
        traces_add_authority(arena, event, host);
    }
}

void request_describe(arena_t *arena, request_t request, event_t *event) {
    if (request.line.size) {
        split_line(&request);
    }
    event->action = method_name(arena, request.method);
    describe_target(arena, &request, event);

    int64_t status;
    if (text_to_integer(request.status, &status) && status >= 100) {
        event->outcome = outcome_of_status(status);
        event_add_trace(arena, event, TRACE_STATUS, request.status);
    }
    if (text_starts(request.protocol, TEXT("HTTP/"))) {
        event_add_trace(arena, event, TRACE_PROTOCOL, request.protocol);
    }
    traces_add_client(arena, event, request_part(request.client));
    traces_add_server(arena, event, request_part(request.server));
    event->actor = text_or(request_part(request.user),
                           text_or(event_trace(event, TRACE_CLIENT), request_part(request.client)));
    add_size(arena, event, TRACE_BODY_SIZE, request.body_size);
    add_size(arena, event, TRACE_WIRE_SIZE, request.wire_size);
    add_size(arena, event, TRACE_UPLOAD_SIZE, request.upload_size);
    event_add_trace(arena, event, TRACE_USER_AGENT, request_part(request.user_agent));
    event_add_trace(arena, event, TRACE_REQUEST_ID, request_part(request.id));
    event_add_field(arena, event, TEXT("referer"), request_part(request.referrer));
}

void request_not_forwarded(arena_t *arena, event_t *event) {
    event_add_trace(arena, event, TRACE_NOT_FORWARDED, TEXT("true"));
}
