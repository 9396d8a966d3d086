/* Reading a log's records for a hop. Those that tell of one action become one. */
#include "correlate/link/requests/hop.h"

/* Records further apart than this are not of one action, whatever their ids say. */
#define LONGEST_ACTION_US HOUR_US

/* As event_trace gives them, in one pass for all types. */
typedef struct {
    uint64_t types;
    const text_t *values[TRACE_TYPE_COUNT]; /* set only for those types */
} first_traces_t;

static void find_first_traces(first_traces_t *traces, const event_t *event) {
    traces->types = 0;
    for (uint32_t i = event->traces.count; i-- > 0;) {
        traces->types |= TRACE_BIT(event->traces.items[i].type);
        traces->values[event->traces.items[i].type] = &event->traces.items[i].value;
    }
}

static text_t first_trace(const first_traces_t *traces, trace_type_t type) {
    return traces->types & TRACE_BIT(type) ? *traces->values[type] : (text_t){0};
}

static record_kind_t kind_of(const event_t *event, const record_t *record, text_t lookup) {
    if (lookup.size || record_is_login(event)) {
        return record_is_login(event) ? RECORD_LOGIN : RECORD_LOOKUP;
    }
    if (record->path.size) {
        return RECORD_REQUEST;
    }
    return record->host.size && event->kind != KIND_API_CALL ? RECORD_TUNNEL : RECORD_API_CALL;
}

void record_take_names(record_t *record, const event_t *event) {
    first_traces_t traces;
    find_first_traces(&traces, event);
    text_t lookup = first_trace(&traces, TRACE_LOOKUP);
    record->host = text_or(first_trace(&traces, TRACE_HOST), lookup);
    record->path = first_trace(&traces, TRACE_PATH);
    record->user_agent = first_trace(&traces, TRACE_USER_AGENT);
    record->request_id = first_trace(&traces, TRACE_REQUEST_ID);
    record->credential = first_trace(&traces, TRACE_CREDENTIAL);
    record->resource = first_trace(&traces, TRACE_RESOURCE);
    record->action = event->kind == KIND_API_CALL ? event->action : (text_t){0};
    record->kind = kind_of(event, record, lookup);
}

/* The part of a record that its event alone gives. */
static record_t record_of_event(const event_t *event, text_t *action_id) {
    *action_id = event_trace(event, TRACE_ACTION_ID);
    record_t record = {
        .logged = {event_time(event),
                   event_time(event) + later_us(event->precision_us, MILLISECOND_US)},
        .method = event_trace(event, TRACE_METHOD),
        .port = event_trace(event, TRACE_PORT),
        .query = event_trace(event, TRACE_QUERY),
        .protocol = event_trace(event, TRACE_PROTOCOL),
        .client = event_trace(event, TRACE_CLIENT),
        .status = event_number(event, TRACE_STATUS),
        .body_size = event_number(event, TRACE_BODY_SIZE),
        .wire_size = event_number(event, TRACE_WIRE_SIZE),
        .claimant = INDEX_NONE,
    };
    record_take_names(&record, event);
    return record;
}

typedef struct {
    bool known;
    bool from_sandbox;
    const organisation_t *owner;
} client_t;

static void place_client(hop_t *hop, map_t *clients, record_t *record) {
    const case_t *case_file = hop->linker->analysis->case_file;
    client_t *client = map_obtain(&hop->arena, clients, record->client, sizeof *client);
    if (!client->known && record->client.size) {
        *client = (client_t){true, case_in_sandbox(case_file, record->client),
                             case_owner_of_host(case_file, record->client)};
    }
    record->from_sandbox = client->from_sandbox;
    record->client_owner = client->owner;
    hop->sees_sandbox = hop->sees_sandbox || record->from_sandbox;
}

static int detail_of(const hop_t *hop, const record_t *record) {
    return 4 * (timeline_outcome(hop->linker->timeline, record->event) != OUTCOME_UNKNOWN) +
           2 * (record->credential.size > 0) + !record_shows_only_host(record);
}

/* The one that says most stands for both, at the time of the first. */
static void join(hop_t *hop, record_t *first, record_t later) {
    uint32_t other = later.event;
    if (detail_of(hop, &later) > detail_of(hop, first)) {
        other = first->event;
        later.logged = first->logged;
        later.same_action = first->same_action;
        *first = later;
    }
    LIST_PUSH(&hop->arena, &first->same_action, other);
}

static texts_t resources_of(arena_t *arena, const event_t *event) {
    texts_t resources = {0};
    LIST_EACH (const trace_t, trace, event->traces) {
        if (trace->type == TRACE_RESOURCE) {
            LIST_PUSH(arena, &resources, trace->value);
        }
    }
    return resources;
}

static void keep_records(hop_t *hop, arena_t *scratch, bool is_small) {
    map_t clients = {0};
    map_t actions = {0}; /* from an id to its record's index, plus one */
    LIST_EACH (const moment_t, moment, hop->log->events) {
        if (family_is_of_host(hop->log->family) &&
            !host_event_is_record(linker_event(hop->linker, moment->index))) {
            continue;
        }
        text_t action_id;
        record_t record = record_of_event(linker_event(hop->linker, moment->index), &action_id);
        record.event = moment->index;
        place_client(hop, &clients, &record);
        shares_add(&hop->arena, &hop->shares, &record);
        const uint32_t *known = action_id.size ? map_get(&actions, action_id) : NULL;
        if (known &&
            moment->at_us - hop->records.items[*known - 1].logged.from_us < LONGEST_ACTION_US) {
            join(hop, &hop->records.items[*known - 1], record);
        } else if (is_small || record.from_sandbox || keys_want(hop, scratch, &record)) {
            LIST_PUSH_LONG(&hop->arena, &hop->records, record);
            if (action_id.size) {
                *(uint32_t *)map_obtain(&hop->arena, &actions, action_id, sizeof *known) =
                    hop->records.count;
            }
        }
        arena_reset(scratch);
    }
}

static uint32_t number_of(arena_t *arena, map_t *numbers, text_t key) {
    uint32_t *number = map_obtain(arena, numbers, key, sizeof *number);
    *number = *number ? *number : numbers->entries.count;
    return *number - 1;
}

static text_t likeness_of(arena_t *arena, const hop_t *hop, const record_t *record) {
    if (record_shows_only_host(record)) {
        return text_or(record->host, hop_event(hop, record)->actor);
    }
    return JOINED(arena, " ", text_or(record->method, record->action),
                  text_or(record->path, record->resource));
}

static void group_records(hop_t *hop, arena_t *scratch) {
    arena_t arena = {0};
    map_t likenesses = {0};
    map_t senders = {0};
    LIST_EACH (record_t, record, hop->records) {
        if (record->kind == RECORD_API_CALL) {
            record->resources = resources_of(&hop->arena, hop_event(hop, record));
        }
        record->likeness = number_of(&arena, &likenesses, likeness_of(scratch, hop, record));
        record->sender =
            number_of(&arena, &senders,
                      JOINED(scratch, " ", record->client, record->credential, record->user_agent));
        keys_index(hop, scratch, (uint32_t)(record - hop->records.items));
        arena_reset(scratch);
    }
    hop->likeness_count = likenesses.entries.count;
    hop->sender_count = senders.entries.count;
    hop->by_likeness = arena_alloc(&hop->arena, hop->likeness_count, sizeof(moments_t));
    hop->by_sender = arena_alloc(&hop->arena, hop->sender_count, sizeof(moments_t));
    hop->unclaimed_alike = arena_alloc(&hop->arena, hop->likeness_count, sizeof(uint32_t));
    LIST_EACH (const record_t, record, hop->records) {
        moment_t moment = {record->logged.from_us, (uint32_t)(record - hop->records.items)};
        LIST_PUSH(&hop->arena, &hop->by_likeness[record->likeness], moment);
        LIST_PUSH(&hop->arena, &hop->by_sender[record->sender], moment);
    }
    arena_release(&arena);
}

void hop_read_records(hop_t *hop) {
    arena_t scratch = {0};
    uint32_t most = hop->linker->analysis->small_log_events;
    hop->shares.thinned = hop->thinned = unloaded_log(hop->linker->analysis, hop->log);
    bool is_small = !hop->thinned && hop->log->events.count <= (most ? most : SMALL_LOG_EVENTS);
    keys_open(hop, is_small);
    keep_records(hop, &scratch, is_small);
    group_records(hop, &scratch);
    arena_release(&scratch);
}
