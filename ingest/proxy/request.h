/* What the logs of proxies and web servers have in common: one HTTP request. */
#pragma once

#include "model/event.h"

/* Each part as it was logged. One that is empty or "-" is absent, as is a negative size. */
typedef struct {
    text_t line; /* "GET /path HTTP/1.1", in place of the next three */
    text_t method;
    text_t target; /* a path, a URL, or a tunnel's "host:port" */
    text_t protocol;
    text_t host;   /* with any port; used when the target names none */
    text_t client; /* "address" or "address:port" */
    text_t server; /* the same */
    text_t user;
    text_t status;
    text_t body_size;
    text_t wire_size;
    text_t upload_size;
    text_t user_agent;
    text_t referrer;
    text_t id;
} request_t;

/* Sets the actor, action, target and traces, and the outcome that the status suggests. */
void request_describe(arena_t *arena, request_t request, event_t *event);
/* Marks a request that the logging proxy answered by itself. */
void request_not_forwarded(arena_t *arena, event_t *event);

/* Empty for "-". */
static inline text_t request_part(text_t logged) {
    return text_is(logged, "-") ? (text_t){0} : logged;
}
