/* The Common Log Format, which nginx, Apache and Squid all extend:
 *
 *   192.0.2.7 - user [25/Dec/2026:14:19:54 +0200] "GET /path HTTP/1.1" 200 366 */
#pragma once

#include "ingest/parser.h"
#include "ingest/proxy/request.h"

typedef struct {
    request_t request; /* client, user, line, status, and a leading virtual host */
    text_t time;
    text_t size;
    text_t rest; /* what follows the size */
} common_log_t;

bool common_log_split(text_t line, common_log_t *log);
/* Takes a leading "quoted" field, in which a backslash escapes a byte, and the spaces after it. */
bool common_log_take_quoted(text_t *rest, text_t *field);
/* An event at the line's time; false after reporting that it has none. */
bool common_log_begin(parser_t *parser, const record_t *record, const common_log_t *log,
                      event_t *event);
