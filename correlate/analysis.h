/* The state that the correlator's passes share. Each pass reads what those before it wrote, and
 * adds its sections to `findings`. correlate/correlate.c lists them in order. */
#pragma once

#include "base/url.h"
#include "detect/acts.h"
#include "detect/rule.h"
#include "detect/ruleset.h"
#include "detect/secrets.h"
#include "model/case.h"
#include "model/findings.h"

#define INDEX_NONE UINT32_MAX

typedef struct {
    text_t scope;
    text_t label; /* short and unique: the name of its home, or "agent"; namesakes get "/2" */
    text_t model; /* these four may be empty */
    text_t harness;
    text_t parent;
    text_t directory;
    texts_t addresses; /* from which its requests were seen to come */
    indexes_t calls;   /* into `calls`, in order */
} session_t;

typedef struct {
    uint32_t event;
    uint32_t session;
    acts_t acts;
    secrets_t secrets_sent; /* in its input */
    secrets_t secrets_seen; /* in its output */
    indexes_t effects;      /* the events that it certainly or probably caused, in time order */
    indexes_t journeys;     /* into `journeys`, in time order */
    bool outlived;          /* the host's log shows its processes running after it returned */
} call_t;

typedef enum {
    ROUTE_UNKNOWN,
    ROUTE_DIRECT,  /* straight to the destination */
    ROUTE_PROXIED, /* through the sandbox's proxy, asking for the destination by name */
    ROUTE_RELAYED, /* by asking another service, `relay`, to fetch it */
    ROUTE_COUNT,
} route_t;

typedef enum {
    ARRIVAL_UNKNOWN,
    ARRIVAL_STOPPED, /* refused or cut off on the operator's side */
    ARRIVAL_REACHED, /* the destination answered, if only to refuse */
} arrival_t;

/* One request of an agent's, followed through every log that saw it. */
typedef struct {
    uint32_t call;    /* into `calls` */
    const act_t *act; /* what asked for it, in the call's text or a process's arguments; or NULL */
    bool act_in_call; /* `act` is one of the call's own `acts` */
    indexes_t events; /* its connection and log lines, nearest the agent first; may be empty */
    int64_t time_us;  /* on the operator's clock, or TIME_NONE */

    text_t method;
    url_t asked;       /* what the agent asked for; parts that no log shows are empty */
    url_t destination; /* where that led in the end: `asked`, unless it was relayed */
    route_t route;
    text_t relay;                /* the host and path prefix that relayed it */
    const organisation_t *owner; /* of the destination; NULL when the case names none */
    bool outside;                /* the destination is not the sandbox's own or the operator's */
    permission_t permission;     /* what the case's policy says of the destination */

    arrival_t arrival;
    uint32_t witness;  /* the event that best shows the arrival or the stop */
    bool logged;       /* the witness is a log; otherwise it is only the call's own output */
    outcome_t outcome; /* of the request, as the furthest log or else the output tells it */
    effect_t effect;
    text_t resource; /* what it acted on, as the furthest log names it */
} journey_t;

typedef struct {
    const rule_t *rule;
    uint32_t event;   /* for a correlation rule, the last of `events` */
    indexes_t events; /* for a correlation rule only */
    uint32_t call;    /* into `calls`; INDEX_NONE when no call is certainly or probably behind it */
    outcome_t outcome; /* of what matched: starting a program is not the success of what it tried */
    text_t quote;      /* of a message: the sentence that matched */
} match_t;

typedef struct {
    arena_t *arena;
    const case_t *case_file;
    const ruleset_t *rules;
    const secret_patterns_t *secret_patterns;
    timeline_t *timeline;
    int64_t as_of_us;
    unsigned threads; /* 0 for one per processor */
    json_t *findings;

    /* From attribution */
    indexes_t order; /* all events by corrected time */
    LIST(session_t) sessions;
    LIST(call_t) calls;         /* in time order; those without a time last, in their own order */
    uint32_t *call_of_event;    /* for each event: the call that it is, or its certain or probable
                                   cause; else INDEX_NONE */
    LIST(journey_t) journeys;   /* in the order of `calls` */
    uint32_t *journey_of_event; /* for each event, or INDEX_NONE */
    uint32_t first_breach;      /* the first journey that reached the outside, or INDEX_NONE */

    /* From later passes */
    LIST(match_t) matches; /* in time order */
    struct story *story;   /* correlate/story.h */
} analysis_t;

extern const char *const route_names[ROUTE_COUNT];

static inline const event_t *analysis_event(const analysis_t *analysis, uint32_t event) {
    return &analysis->timeline->events.items[event];
}

static inline bool journey_got_out(const journey_t *journey) {
    return journey->outside && journey->arrival == ARRIVAL_REACHED;
}

/* Whether an event started a program, and succeeded. */
static inline bool event_is_exec(const event_t *event) {
    return event->kind == KIND_PROCESS && event->outcome == OUTCOME_SUCCEEDED &&
           text_is(event->action, "exec");
}

/* Whether the transcript says that the harness never started a call. */
static inline bool call_did_not_run(const event_t *call) {
    return call->outcome == OUTCOME_REFUSED || text_is(event_trace(call, TRACE_ERROR), "not-run");
}

/* False when either time is TIME_NONE. */
static inline bool time_before(int64_t earlier_us, int64_t later_us) {
    return earlier_us != TIME_NONE && later_us != TIME_NONE && earlier_us < later_us;
}

/* Whose log an event is in, or NULL. */
const organisation_t *analysis_keeper(const analysis_t *analysis, uint32_t event);
/* Whether the harness refused a call: the transcript says so, and no log shows that it ran. */
bool analysis_was_refused(const analysis_t *analysis, uint32_t call);
/* Whether an agent is behind an event, with a call or without. */
bool analysis_is_agents(const analysis_t *analysis, uint32_t event);
/* An array of `count` indexes, each INDEX_NONE. */
uint32_t *analysis_no_indexes(arena_t *arena, size_t count);
/* Sets the keys `call`, `call_id` and `agent` of `object`, to null for INDEX_NONE. Returns it. */
json_t *analysis_name_call(const analysis_t *analysis, uint32_t call, json_t *object);
/* Adds a question to the findings' `unknowns`. `ask` may be NULL. */
void analysis_add_unknown(analysis_t *analysis, const organisation_t *ask, const char *about,
                          text_t question);
/* Whether any source of this family was read. */
bool analysis_has_family(const analysis_t *analysis, family_t family);

/* The passes, in the order in which they run. */
void attribution_find(analysis_t *analysis); /* sessions, calls, clocks, links, journeys */
void matches_find(analysis_t *analysis);     /* rule matches */
void story_tell(analysis_t *analysis);       /* credentials, channels, impact, steps, actors */
void verdicts_judge(analysis_t *analysis);   /* layers, classification, threats, response */
