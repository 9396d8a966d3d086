/* The census: who did what kind of thing, from where and when, over all the events of a case. It is
 * all that judging an actor needs of the events that are not in memory.
 *
 * Invariants:
 *   1. It reads no case file and no clock. Its times are as logged.
 *   2. The same events give the same census, in any order and however they are split and merged.
 *   3. It grows with principals and credentials, not with events or anonymous clients: a principal
 *      with too many rows keeps coarser ones, and a credential with too many addresses none. */
#pragma once

#include "base/buffer.h"
#include "base/map.h"
#include "base/window.h"
#include "detect/rule.h"
#include "model/event.h"
#include "model/source.h"

/* A census that was packed under another revision must be taken again. */
#define CENSUS_REVISION 2

typedef struct {
    uint64_t count;
    window_t period;      /* an event with no time counts as at TIME_LIMIT_US */
    uint32_t hours;       /* a bit for each hour of the day, in UTC */
    uint64_t first_event; /* its id */
} tally_t;

void tally_add(tally_t *tally, tally_t more);

/* What the events of one row have in common. Any text may be empty. */
typedef struct {
    text_t address;
    text_t program; /* the user agent's first word, without its version */
    text_t action;
    text_t scope; /* the bucket, or the type and namespace; for a persistent row, the object */
    text_t rule;  /* a title. Such a row counts matches, whose events another row counts too. */
    level_t level;
    effect_t effect;
    bool refused;    /* of a match: or failed */
    bool is_api;     /* an API call, and no plain request */
    bool persistent; /* by its rule */
} traits_t;

typedef struct {
    text_t key;
    traits_t traits;
    tally_t tally;
} census_row_t;

/* A role stands for all its sessions, and "user@host" for a user of a host. The principal with no
 * name has every request that nobody signed in for. */
typedef struct {
    text_t name;
    bool is_workload; /* its name is that of a pod's, a node's or an instance's identity */
    uint32_t coarseness;
    map_t rows; /* census_row_t, by key */
} principal_t;

typedef struct {
    text_t principal;
    text_t address;
    tally_t tally;
} credential_use_t;

typedef struct {
    LIST(credential_use_t) uses;
    bool has_too_many_uses; /* and so lists none */
    text_t issuer;          /* the principal that asked for it */
    text_t issue;           /* the key that its row would have, were it not coarse; or empty */
    int64_t issued_us;
} census_credential_t;

/* The zero value is empty. One thread uses a census at a time. */
typedef struct census {
    arena_t arena;
    arena_t scratch;
    map_t principals;  /* principal_t, by name */
    map_t credentials; /* census_credential_t, by id */
    map_t revocations; /* the earliest time, by credential id or principal */
} census_t;

/* Takes any event, and keeps nothing of it but copies. `family` is its source's. */
void census_add(census_t *census, const event_t *event, family_t family);

/* What one census has worked out of an event. The zero value is nothing. Events may share one if
 * they agree in their family, kind, outcome and types of trace, and in the values of CENSUS_TRACES,
 * which must last as long as it does. */
typedef struct {
    principal_t *nobody; /* set once an unnamed client's event has been added, */
    traits_t traits;     /* which had these */
    census_row_t *row;   /* of all such events, whatever their address; or NULL */
    uint32_t coarseness; /* at which that holds */
} census_memo_t;

#define CENSUS_TRACES                                                                              \
    (TRACE_BIT(TRACE_USER_AGENT) | TRACE_BIT(TRACE_METHOD) | TRACE_BIT(TRACE_EFFECT))

/* As census_add, and quicker for the unnamed clients that make up most of a web log. */
void census_add_alike(census_t *census, const event_t *event, family_t family, census_memo_t *memo);
/* Adds that a rule matched an event: once for each event, with the rule that census_prefers to its
 * others; and once for each match of a correlation, with its last event. */
void census_add_match(census_t *census, const event_t *event, family_t family, const rule_t *rule);
/* Whether `rule` says more of an actor than `best`, which may be NULL. */
bool census_prefers(const rule_t *rule, const rule_t *best);
void census_merge(census_t *census, const census_t *other);
void census_release(census_t *census);

/* packing.c */
void census_pack(const census_t *census, buffer_t *out);
/* Merges packed bytes into `census`. False, with some of them merged, when they are damaged or of
 * another revision. */
bool census_unpack(census_t *census, text_t packed);

/* traits.c */
/* Whether the census counts an event: a request or an API call, in its server's log. */
bool census_counts(const event_t *event, family_t family);
/* Of a request or an API call. */
bool actor_is_anonymous(const event_t *event);
text_t principal_of_event(arena_t *arena, const event_t *event);
/* "builder" for system:serviceaccount:prod:builder. */
text_t principal_short_name(text_t name);
text_t program_of_event(const event_t *event);
bool program_is_browser(text_t program);
/* The row that counts an event, or with `rule` its match; NULL when there is none. */
const census_row_t *census_find_row(const census_t *census, arena_t *scratch, const event_t *event,
                                    const rule_t *rule);
/* The row of the event that issued a credential, or NULL. */
const census_row_t *census_find_issue(const census_t *census, arena_t *scratch,
                                      const census_credential_t *credential);
