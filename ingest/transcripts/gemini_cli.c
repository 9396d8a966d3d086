/* Gemini CLI sessions: one object with `messages`, or lines in which a message is written again
 * whenever it changes. Calls that were rewound are kept, since they ran.
 *
 *   {"id":"…","timestamp":"2026-07-13T09:10:00.250Z","type":"gemini","model":"…","toolCalls":[…]}
 *
 * Times are UTC. A call's own time is its end, and its message's time is its start. */
#include "ingest/transcripts/calls.h"
#include "ingest/transcripts/parts.h"

static void read_call(transcript_t *transcript, const value_t *message, const value_t *json) {
    text_t id = value_text(json, "id");
    text_t status = value_text(json, "status");
    transcript_set_time(transcript, value_at(message, "timestamp"));
    call_t *call = calls_open(transcript, id, value_text(json, "name"), value_at(json, "args"));
    if (!value_has(json, "result") && !text_listed(status, "success error cancelled")) {
        return;
    }
    const value_t *response =
        FIRST_OF(json, "result.0.functionResponse.response", "result.functionResponse.response");
    reply_t reply = {
        .text = reply_content_text(transcript->scratch, FIRST_OF(response, "output", "error", "")),
        .outcome = text_is(status, "success") && !value_has(response, "error") ? OUTCOME_SUCCEEDED
                                                                               : OUTCOME_FAILED,
    };
    transcript_set_time(transcript, value_at(json, "timestamp"));
    calls_close(transcript, call ? call : calls_find(transcript, id), reply);
}

static void read_message(transcript_t *transcript, const value_t *message) {
    transcript->message_id = value_text(message, "id");
    transcript_set_time(transcript, value_at(message, "timestamp"));
    transcript_set_model(transcript, value_text(message, "model"));
    VALUE_EACH (thought, value_at(message, "thoughts")) {
        transcript_think(transcript, text_or(value_text(thought, "description"),
                                             value_text(thought, "subject")));
    }
    transcript_say(transcript, value_text(message, "type"),
                   reply_content_text(transcript->scratch, value_at(message, "content")));
    EACH_PART(calls, transcript, part_at(transcript->record, "toolCalls")) {
        read_call(transcript, message, calls.part.json);
    }
}

/* A subagent's file is in a folder that is named after its parent's session. */
static text_t parent_of(transcript_t *transcript, const value_t *header) {
    text_t path = parser_path(transcript->parser);
    size_t slash = text_find_last_byte(path, '/');
    bool is_subagent = text_is(value_text(header, "kind"), "subagent") && slash != TEXT_NOT_FOUND;
    return is_subagent ? text_basename(text_slice(path, 0, slash)) : (text_t){0};
}

static void read_record(transcript_t *transcript, const value_t *json) {
    transcript->retells = true;
    if (value_has(json, "type")) {
        read_message(transcript, json);
        return;
    }
    transcript_set_time(transcript, value_at(json, "startTime"));
    transcript_enter(transcript, value_text(json, "sessionId"), parent_of(transcript, json));
    const char *path = value_has(json, "$set") ? "$set.messages" : "messages";
    EACH_PART(messages, transcript, part_at(transcript->record, path)) {
        read_message(transcript, messages.part.json);
    }
}

static probe_t probe(const format_t *format, const record_t *record, arena_t *scratch) {
    (void)format, (void)scratch;
    const value_t *json = record->json;
    bool fits = (value_has(json, "sessionId") && value_has(json, "projectHash")) ||
                FIRST_OF(json, "$set.lastUpdated", "$rewindTo") ||
                text_is(value_text(json, "type"), "gemini");
    return fits ? PROBE_SURE : PROBE_NO;
}

const format_t format_gemini_cli = {
    .name = "gemini-cli",
    .title = "Gemini CLI session",
    .probe = probe,
    TRANSCRIPT_FORMAT(transcript_t, .harness = "gemini-cli", .read = read_record),
};
