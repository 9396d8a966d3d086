/* What every cloud audit trail says of a call, and the one way in which that becomes an event. */
#pragma once

#include "ingest/compose.h"
#include "ingest/members.h"
#include "ingest/parser.h"

/* Anything may be left empty. */
typedef struct {
    text_t id;
    text_t start; /* times as the record writes them */
    text_t end;
    text_t actor;
    text_t action;
    text_t target;
    effect_t effect;
    outcome_t outcome;
    text_t error;

    text_t client; /* dropped unless it is an address */
    text_t user_agent;
    text_t host;
    text_t request_id;
    text_t account;
    text_t resource;
    text_t credential;

    /* These count only when the call succeeded and was no dry run. */
    text_t issued;
    text_t principal_issued;
    text_t revoked;
    text_t principal_revoked;
} api_call_t;

/* An api_call event in the parser's scratch arena, for the caller to add to and emit. */
event_t api_call_event(parser_t *parser, const record_t *record, const api_call_t *call);

/* Sets an event's times from the texts that are not empty. One that is no time is noted. */
void api_call_set_times(parser_t *parser, event_t *event, text_t start, text_t end);

/* A row of a table that says what actions do. The pattern ignores case, and may begin or end with
 * a '*' that stands for anything. */
typedef struct {
    text_t pattern;
    effect_t effect;
} effect_rule_t;

/* The effect of the first row that fits, or EFFECT_UNKNOWN. */
effect_t effect_look_up(text_t action, const effect_rule_t *rules, size_t count);
