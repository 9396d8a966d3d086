/* Signs that an audit log is incomplete: serial numbers that never came, a daemon that was stopped,
 * a reboot. Each becomes a note on the source. */
#pragma once

#include "base/map.h"
#include "ingest/parser.h"

/* The zero value has seen nothing. */
typedef struct {
    map_t hosts;
} audit_gaps_t;

typedef struct {
    text_t host;
    text_t type; /* of the event's first record */
    uint32_t serial;
    int64_t time_us;
    span_t span;
} audit_arrival_t;

/* To be told of each event as its first record arrives. */
void audit_gaps_observe(parser_t *parser, audit_gaps_t *gaps, const audit_arrival_t *arrival);
void audit_gaps_finish(parser_t *parser, audit_gaps_t *gaps);
