/* Turns what a cloud format found in a record into an event and its traces. */
#include "ingest/cloud/api_call.h"

#include "ingest/traces.h"

static int64_t read_time(parser_t *parser, event_t *event, text_t text) {
    if (!text.size) {
        return TIME_NONE;
    }
    int64_t us = parser_time(parser, text, &event->precision_us);
    if (us == TIME_NONE) {
        parser_note(parser, event->spans.items[0], NOTE_ASSUMPTION,
                    "a time cannot be read, so its event is kept without it");
    }
    return us;
}

void api_call_set_times(parser_t *parser, event_t *event, text_t start, text_t end) {
    event->start_us = read_time(parser, event, start);
    event->end_us = read_time(parser, event, end);
}

static void add_lineage(arena_t *arena, event_t *event, const api_call_t *call) {
    event_add_trace(arena, event, TRACE_CREDENTIAL_ISSUED, call->issued);
    event_add_trace(arena, event, TRACE_PRINCIPAL_ISSUED, call->principal_issued);
    event_add_trace(arena, event, TRACE_CREDENTIAL_REVOKED, call->revoked);
    event_add_trace(arena, event, TRACE_PRINCIPAL_REVOKED, call->principal_revoked);
}

event_t api_call_event(parser_t *parser, const record_t *record, const api_call_t *call) {
    arena_t *arena = parser_scratch(parser);
    event_t event = parser_begin(arena, record, KIND_API_CALL);
    event.native_id = call->id;
    event.actor = call->actor;
    event.action = call->action;
    event.target = call->target;
    event.outcome = call->outcome;
    event.json = record->json ? record->bytes : (text_t){0};
    api_call_set_times(parser, &event, call->start, call->end);

    traces_add_client(arena, &event, call->client);
    traces_add_authority(arena, &event, call->host);
    event_add_trace(arena, &event, TRACE_USER_AGENT, call->user_agent);
    event_add_trace(arena, &event, TRACE_REQUEST_ID, call->request_id);
    event_add_trace(arena, &event, TRACE_CREDENTIAL, call->credential);
    event_add_trace(arena, &event, TRACE_ACCOUNT, call->account);
    event_add_trace(arena, &event, TRACE_RESOURCE, call->resource);
    event_add_trace(arena, &event, TRACE_ERROR, call->error);
    if (call->effect != EFFECT_UNKNOWN) {
        event_add_effect(arena, &event, call->effect);
    }
    if (call->outcome == OUTCOME_SUCCEEDED && call->effect != EFFECT_NONE) {
        add_lineage(arena, &event, call);
    }
    return event;
}

static bool action_fits(text_t action, text_t pattern) {
    if (action.size + 1 < pattern.size ||
        (pattern.data[0] != '*' && (pattern.data[0] | ' ') != (action.data[0] | ' '))) {
        return false;
    }
    if (text_take(&pattern, TEXT("*"))) {
        action = text_skip(action, action.size - pattern.size);
    } else if (text_ends(pattern, TEXT("*"))) {
        pattern.size--;
        action.size = pattern.size;
    }
    return action.size == pattern.size && text_equal_nocase(action, pattern);
}

effect_t effect_look_up(text_t action, const effect_rule_t *rules, size_t count) {
    for (size_t i = 0; i < count && action.size > 0; i++) {
        if (action_fits(action, rules[i].pattern)) {
            return rules[i].effect;
        }
    }
    return EFFECT_UNKNOWN;
}
