/* An event: one thing that happened, as one log tells it.
 *
 *   kind        scope     actor                  action             target         input / output
 *   message     session   system, user, agent    says, thinks       -              the text / -
 *   tool_call   session   agent                  the tool's name    file or URL    (1) / result
 *   process     host      user                   exec, fork, kill…  executable
 *   file        host      user                   open, unlink…      path
 *   connection  host      user, or client        connect, bind…     address:port
 *   request     -         user, or client        HTTP method        URL or path
 *   api_call    -         principal              the API's verb     resource
 *   control     either    -                      (2)                (2)
 *
 * (1) The command of a shell tool, the content that a file tool writes, or else the arguments as
 *     JSON.
 * (2) In a transcript: "session" opens one, and "setting" has a target "name=value" for each
 *     approval, permission or sandbox setting of the harness. On a host: "logging-started",
 *     "logging-stopped", "logging-changed", "records-lost" or "boot". */
#pragma once

#include "base/list.h"
#include "base/stamp.h"
#include "model/trace.h"

/* Stores keep the numbers of both enums: add at the end. */
typedef enum {
    KIND_MESSAGE,
    KIND_TOOL_CALL,
    KIND_PROCESS,
    KIND_FILE,
    KIND_CONNECTION,
    KIND_REQUEST,
    KIND_API_CALL,
    KIND_CONTROL,
    KIND_OTHER,
    KIND_COUNT,
} event_kind_t;

typedef enum {
    OUTCOME_UNKNOWN, /* includes a connect that was still in progress, and a call with no result */
    OUTCOME_SUCCEEDED,
    OUTCOME_REFUSED, /* something said no: a policy, a permission, a person. A refused call did
                        not run; one whose command ran and exited non-zero has failed. */
    OUTCOME_FAILED,
    OUTCOME_COUNT,
} outcome_t;

extern const char *const event_kind_names[KIND_COUNT];
extern const char *const outcome_names[OUTCOME_COUNT];

/* A run of bytes in a source, after unpacking. */
typedef struct {
    uint32_t source; /* an index into the sources of the timeline, or of the stream being read */
    uint32_t line;   /* from 1 */
    uint64_t offset;
    uint64_t size;
} span_t;

/* One of a record's own fields, under the format's own name. Names may repeat. */
typedef struct {
    text_t name;
    text_t value;
} field_t;

typedef LIST(span_t) spans_t;
typedef LIST(trace_t) traces_t;
typedef LIST(field_t) fields_t;

typedef struct {
    uint64_t id;      /* from the first record's bytes, the scope and the occurrence number */
    text_t native_id; /* the record's own id, unique to this event; empty when it has none */
    text_t scope;     /* the session or host within which ids and pids mean something */
    spans_t spans;    /* at least one; the first is where the event is cited */
    uint32_t part;    /* its order among the events that begin at one record; parser_emit sets it */

    /* As logged, before any clock correction, and rounded down to `precision_us`. Either may be
     * TIME_NONE. A format whose one time could be either sets both. */
    int64_t start_us;
    int64_t end_us;
    int32_t precision_us;

    event_kind_t kind;
    outcome_t outcome;
    text_t actor;
    text_t action;
    text_t target;
    text_t input;
    text_t output;
    traces_t traces;

    /* Native fields, for rules: a JSON record whole, or the fields of a text record. */
    text_t json;
    bool json_is_record; /* it is the very bytes of the first span; parser_emit sets it */
    /* Parsers fill `fields`. A store gives them packed instead, in a third of the memory, so read
     * them with event_fields or event_field. */
    fields_t fields;
    text_t packed_fields;
} event_t;

/* The start, or else the end, as logged. */
static inline int64_t event_time(const event_t *event) {
    return event->start_us != TIME_NONE ? event->start_us : event->end_us;
}

/* A request or an API call: something asked of a server, which answered. */
static inline bool kind_is_exchange(event_kind_t kind) {
    return kind == KIND_REQUEST || kind == KIND_API_CALL;
}

static inline bool event_is_exchange(const event_t *event) {
    return kind_is_exchange(event->kind);
}

static inline uint32_t event_source(const event_t *event) {
    return event->spans.items[0].source;
}

/* These keep the view, not a copy of its bytes, and add nothing for an empty value. */
void event_add_trace(arena_t *arena, event_t *event, trace_type_t type, text_t value);
void event_add_field(arena_t *arena, event_t *event, text_t name, text_t value);
/* Adds nothing for a negative number, which logs use for "unknown". */
void event_add_number(arena_t *arena, event_t *event, trace_type_t type, int64_t number);
void event_add_effect(arena_t *arena, event_t *event, effect_t effect);
/* Adds a span, or lengthens the last one when `span` follows it after at most a line break. */
void event_add_span(arena_t *arena, event_t *event, span_t span);

/* The first trace of a type: empty, -1 or EFFECT_UNKNOWN when there is none. */
text_t event_trace(const event_t *event, trace_type_t type);
int64_t event_number(const event_t *event, trace_type_t type);
/* Without an effect trace, this goes by the HTTP method. */
effect_t event_effect(const event_t *event);
effect_t effect_of_method(text_t method);
outcome_t outcome_of_status(int64_t http_status);

/* All the fields, unpacked into `arena` if need be; or the value of the first with a name. */
fields_t event_fields(arena_t *arena, const event_t *event);
text_t event_field(const event_t *event, text_t name);

/* A deep copy. */
event_t event_copy(arena_t *arena, const event_t *event);

/* An id is shown as 16 hex digits. */
text_t event_id_format(arena_t *arena, uint64_t id);
bool event_id_parse(text_t text, uint64_t *id);
