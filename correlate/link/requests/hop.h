/* One hop: matching the requests so far with the records of one log. */
#pragma once

#include "correlate/link/requests/request.h"
#include "correlate/unloaded.h"

typedef enum {
    RECORD_REQUEST,  /* it has a path */
    RECORD_API_CALL, /* it has none, but an action */
    RECORD_TUNNEL,   /* these three show only a host */
    RECORD_LOOKUP,
    RECORD_LOGIN,
} record_kind_t;

/* A record, with its traces at hand. */
typedef struct {
    uint32_t event;
    indexes_t same_action; /* other events that tell of it */
    record_kind_t kind;
    window_t logged; /* when the request arrived, on the log's own clock */
    text_t method, host, port, path, query, protocol, user_agent, client;
    text_t request_id, credential, resource, action;
    texts_t resources; /* of an API call that a hop keeps: `resource`, and any others */
    int64_t status, body_size, wire_size;
    const organisation_t *client_owner;
    bool from_sandbox;
    uint32_t likeness; /* equal in records that ask for the same */
    uint32_t sender;   /* equal in records with one address, user agent and credential */

    /* Found anew in each round */
    double rate_hz;        /* of look-alikes nearby that nobody has claimed */
    double sender_rate_hz; /* likewise, of its sender's records */
    uint32_t claimant;     /* the request that it was given to, or INDEX_NONE */
    bool claim_relayed;
    bool claim_named; /* that request names what it asks for */
    bool taught;      /* that claim was clear enough to learn habits from */
} record_t;

static inline bool record_shows_only_host(const record_t *record) {
    return record->kind >= RECORD_TUNNEL;
}

/* How well a request and a record agree, time apart. */
typedef struct {
    bool possible;
    bool relayed; /* the record is of the request that a relay made for it */
    bool unnamed; /* they share a sender, but nothing that is asked for */
    double bits;
    uint32_t reasons;
} fit_t;

/* What is counted over all of a log's records, kept or not. With the rates in background.c, it is
 * all that the weights know of other people's traffic. */
typedef struct {
    uint64_t records;
    map_t values[TRACE_TYPE_COUNT]; /* for clients, protocols and user agents: from each to its
                                       count */
    const thinned_log_t *thinned;   /* which has those counts instead, once it is swept */
} shares_t;

typedef struct {
    linker_t *linker;
    log_t *log;
    thinned_log_t *thinned; /* NULL when the log is in memory whole */
    arena_t arena;
    LIST(record_t) records; /* in time order: all of a small log's, else those that share a key */
    map_t by_key;           /* see keys.c */
    shares_t shares;
    bool sees_sandbox;      /* some record comes from the sandbox's addresses */
    bool has_commands;      /* some request has an operation */
    moments_t *by_likeness; /* the records of each likeness, and of each sender */
    moments_t *by_sender;
    uint32_t *unclaimed_alike; /* how many of each likeness there are in the whole log */
    uint32_t likeness_count, sender_count;

    int rounds; /* that are finished */

    /* Found anew in each round */
    map_t lessons; /* these two belong to habits.c */
    map_t presence;
    map_t holders; /* and these two to addresses.c */
    bool has_own_addresses;
    uint32_t *named_senders; /* for each request: the sender of a record that it names, plus one */
    candidates_t candidates; /* an effect is a record */
    indexes_t causes;        /* for each cause, its request: a command may have several */
} hop_t;

static inline request_state_t *hop_request(const hop_t *hop, uint32_t request) {
    return &hop->linker->requests.items[request];
}

/* As timeline_event. */
#define hop_event(hop, record) linker_event((hop)->linker, (record)->event)

/* records.c: fills `records` and what is counted from them. */
void hop_read_records(hop_t *hop);
/* Sets only what its keys are made of: the kind, host, path, user agent, request id, credential,
 * resource and action. */
void record_take_names(record_t *record, const event_t *event);

/* wants.c, for a thinned log: before any request has moved on, and after all have. */
void hop_want_records(const hop_t *hop);
void hop_want_around_links(const hop_t *hop);

/* keys.c */
/* A path as an audit trail names its resource: decoded, without a final '/' or ":verb". */
text_t resource_path(arena_t *arena, text_t path);
texts_t keys_of_request(arena_t *arena, const request_state_t *request);
/* By which a command takes the records of its own program; may be empty. */
text_t key_of_program(arena_t *arena, text_t user_agent);
/* The one that every record of a path or a resource has; may be empty. */
text_t key_of_path(arena_t *arena, text_t path);
typedef struct {
    texts_t all;
    uint32_t own_count; /* those after these are sought only by commands */
} record_keys_t;
/* It may leave out those that are not in `filter`. */
record_keys_t keys_of_event_record(arena_t *arena, const event_t *event,
                                   const key_filter_t *filter);
/* Notes the keys by which requests will look for records. */
void keys_open(hop_t *hop, bool is_small);
/* Whether a request will look for a record, unless there are too many like it. */
bool keys_want(hop_t *hop, arena_t *scratch, const record_t *record);
void keys_index(hop_t *hop, arena_t *scratch, uint32_t record);
/* The records logged in `window` that share a key with the request, in time order. False when there
 * are more than `most`. */
bool keys_find_all(const hop_t *hop, arena_t *arena, const request_state_t *request,
                   window_t window, uint32_t most, moments_t *found);
/* The same; but of very many, only some near `likely`. False when any were left out. Give it
 * requests in time order, after keys_rewind. */
bool keys_find_near(hop_t *hop, arena_t *arena, uint32_t request, window_t window, window_t likely,
                    moments_t *found);
void keys_rewind(hop_t *hop);

/* background.c: how often others do what a record shows. */
void shares_add(arena_t *arena, shares_t *shares, const record_t *record);
/* The fraction of the log's records that have this value of a trace. */
double shares_of(const shares_t *shares, trace_type_t type, text_t value);
/* Sets each record's rates, from the records that are unclaimed. */
void background_measure(hop_t *hop);
/* The rate of unclaimed look-alikes over the whole log. */
double background_lasting_hz(const hop_t *hop, const record_t *record);
/* Whether a record's sender asks for unclaimed things like it in the minutes around `during` too.
 */
bool background_goes_on(const hop_t *hop, const record_t *record, window_t during);
/* Whether the log has a look-alike from the same sender before a time on its own clock. */
bool background_has_before(const hop_t *hop, const record_t *record, int64_t logged_us);

/* fit.c */
#define HOST_BITS 3.0
#define RESOURCE_BITS 2.0
#define DETAIL_BITS 1.0
#define DOUBT_BITS (-3.0)
#define MISMATCH_BITS (-8.0)

static inline void fit_add(fit_t *fit, double bits, reason_t reason) {
    fit->bits += bits;
    fit->reasons |= bits >= 0 ? REASON_BIT(reason) : 0;
}

fit_t fit_of(const hop_t *hop, const request_state_t *request, const record_t *record);
/* Whether this log could be that of the server called `host`; if so, adds the evidence to `fit`. */
bool fit_server(const hop_t *hop, const record_t *record, text_t host, fit_t *fit);

/* names.c: whether a record is of what a request asks for; if so, adds the evidence to `fit`. */
bool fit_name(const hop_t *hop, const request_state_t *request, const record_t *record, fit_t *fit);
/* commands.c: the same for a request that has an operation. */
bool fit_command(const hop_t *hop, const request_state_t *request, const record_t *record,
                 fit_t *fit);
/* Whether `word` is `action` but for its case and hyphens, as "assume-role" is "AssumeRole". */
bool is_spelling_of(text_t word, text_t action);

/* timing.c */
/* Where, on the log's clock, a record of the request could be; and where it most likely is. */
window_t timing_search(const hop_t *hop, const request_state_t *request);
window_t timing_likely(const hop_t *hop, const request_state_t *request);
double timing_bits(const hop_t *hop, const request_state_t *request, const record_t *record,
                   const fit_t *fit);
/* When, on the operator's clock, the request is mostly logged. */
window_t timing_soon(const request_state_t *request);

/* hop_clocks.c */
void hop_set_clock(hop_t *hop);
/* Lets the log's records vote on the clocks of hosts whose processes may have made them. */
void hop_vote_on_hosts(hop_t *hop);

/* habits.c: what the last round's claims teach. */
void habits_learn(hop_t *hop);
void habits_weigh(hop_t *hop, const request_state_t *request, const record_t *record, fit_t *fit);
/* The addresses that clear claims show a request's sender to use: a map to their counts. */
const map_t *habits_addresses(hop_t *hop, const request_state_t *request);
/* Whether they show some sandbox's requests arriving from a record's address. */
bool habits_is_sandboxes_way(hop_t *hop, const record_t *record);
/* How many other records show them; and, in `here`, how many of those have this record's. */
uint32_t habits_count_address(hop_t *hop, const request_state_t *request, const record_t *record,
                              uint32_t *here);

/* addresses.c */
void addresses_learn(hop_t *hop);
/* The evidence against a record whose address is not the session's; and whether that is decisive.
 */
double addresses_bits(hop_t *hop, const request_state_t *request, const record_t *record);
bool addresses_rule_out(double bits);
/* Weighs down the candidates whose address explains fewer of a session's requests than another's.
 * They must be in the order of their requests. */
void addresses_compare(hop_t *hop);

/* order.c: weighs down candidates that would put identical records out of order. */
void order_weigh(hop_t *hop);

/* unclaimed.c: gives unclaimed records to open-ended requests. */
void unclaimed_link(hop_t *hop);

/* mints.c: gives a command the record that made the credential which it then used. */
void mints_link(hop_t *hop);

/* settle.c */
/* Links the records as decided, and moves each request on to its own. */
void hop_settle(hop_t *hop, const decision_t *decisions);
/* Follows a record as a request of its own, which is otherwise like `parent`. */
void hop_branch(hop_t *hop, request_state_t parent, record_t *record, bool relayed);
/* Begins a request at each record that nobody claimed, for the logs after this one. */
void hop_begin_at_unclaimed(hop_t *hop, bool is_last_log);
