/* Events that are held until the record with their result comes. */
#pragma once

#include "ingest/parser.h"

/* Past this many, the oldest is emitted without its result. */
#define WAITING_EVENTS 1024

typedef struct {
    arena_t arena; /* holds all of the event */
    event_t event;
} waiter_t;

/* The zero value is empty. */
typedef struct {
    waiter_t *waiters[WAITING_EVENTS]; /* oldest first */
    uint32_t count;
} waiting_t;

/* Keeps a copy. */
void waiting_hold(parser_t *parser, waiting_t *waiting, const event_t *event);
/* Takes out the oldest with this native id, and this scope unless that is empty, as a copy in the
 * parser's scratch arena. */
bool waiting_take(parser_t *parser, waiting_t *waiting, text_t scope, text_t id, event_t *event);
void waiting_emit_all(parser_t *parser, waiting_t *waiting);
