/* Joins the records that one request leaves as it passes through stages, in whatever order they
 * come. A format that uses this has a stages_t as its state and stages_finish as its finish. */
#pragma once

#include "base/map.h"
#include "ingest/parser.h"

typedef enum {
    STAGE_RECEIVED,
    STAGE_STARTED,
    STAGE_COMPLETE,
} stage_t;

typedef struct {
    arena_t arena;
    map_t requests; /* by key */
    uint32_t added; /* records since the last sweep */
    uint32_t kept;  /* requests that the last sweep kept */
} stages_t;

/* Takes the event that one stage makes by itself. Those with one key are emitted as one: the latest
 * stage's, with the spans and times of all. A stage that comes twice starts another request. */
void stages_add(parser_t *parser, text_t key, stage_t stage, const event_t *event);
void stages_finish(parser_t *parser);
