/* What syslog and container runtimes put in front of another program's line:
 *
 *   <134>Jul 13 09:10:00 web1 haproxy[812]: ...
 *   2026-07-13T09:10:00.120+01:00 web1 haproxy[812]: ...
 *   <134>1 2026-07-13T09:10:00Z web1 haproxy 812 - - ...
 *   2026-07-13T09:10:00.493035218Z stdout F ...
 *   [pod/proxy-7d9/envoy] ...
 *   proxy-1  | ...
 */
#pragma once

#include "base/text.h"

typedef struct {
    size_t size; /* 0 when there is none */
    text_t host;
    bool partial; /* the runtime split a long line, and the next part follows */
} prefix_t;

/* With `stamped`, a bare RFC 3339 time counts too, as `docker logs -t` and CloudWatch exports write
 * one. It cannot count always, because some logs' own lines begin so. */
prefix_t prefix_find(text_t line, bool stamped);
