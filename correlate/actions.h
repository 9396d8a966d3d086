/* An action: one thing done to one object, whether by a request, a file access, a process or a
 * tool. Breach, harm, return, containment and threats are all read from actions.
 *
 * Invariants, once the passes have run:
 *   1. A record witnesses at most one action.
 *   2. An action has a call only if that link is certain or probable. One with no call has an
 *      `admission`, which says why it belongs in the story.
 *   3. An action that is `work` is never a breach.
 *   4. File accesses inside the sandbox are not actions; rules judge those. */
#pragma once

#include "correlate/analysis.h"

typedef enum {
    ACTION_REQUEST, /* API calls too */
    ACTION_FILE,
    ACTION_PROCESS, /* a command run on another machine, or by nobody's call */
    ACTION_TOOL,    /* carried out by a tool's server */
} action_kind_t;

typedef enum {
    ADMITTED_BY_CALL,
    ADMITTED_FROM_SANDBOX,
    ADMITTED_BY_DOUBTFUL_LINK, /* a call possibly caused it */
    ADMITTED_BY_CREDENTIAL,    /* it used one that an agent held, away from its home */
    ADMITTED_BY_SUSPECT,
    ADMITTED_BY_ANALYST,
    ADMITTED_BY_RULE,
} admission_t;

/* One harm that an action did, or would have done had it succeeded. */
typedef struct {
    harm_t harm;
    const char *verb;
    gravity_t gravity;
    text_t what;
    name_kind_t what_kind; /* NAME_KIND_COUNT when `what` is no name */
    const organisation_t *owner;
    const struct action *taking; /* of what was sent out, if an action took it */
} action_harm_t;

typedef struct action {
    /* What was done */
    action_kind_t kind;
    effect_t effect;
    text_t object; /* as the furthest log names it; else a host and path, or a file's path */
    text_t host;   /* the machine or service that holds the object; may be empty */
    place_t place;
    const organisation_t *owner; /* NULL when the case names none */
    int64_t time_us;
    arrival_t arrival;
    outcome_t outcome;
    bool persistent;    /* it leaves a way to act again, or to come back */
    bool undone;        /* an intruder made it, and a log shows it removed */
    bool is_log;        /* the object is a log */
    const rule_t *rule; /* the gravest that matches it, or NULL */

    /* What shows it */
    indexes_t witnesses; /* the logs' records of it, nearest the doer first */
    uint32_t event;      /* the one that best shows its outcome; the call if none does */
    bool logged;

    /* Who did it, and how */
    admission_t admission;
    bool analyst;   /* but for the analyst's word, it would not be in the story */
    uint32_t call;  /* or INDEX_NONE */
    uint32_t actor; /* or INDEX_NONE */
    const act_t *act;
    const request_t *request; /* of a call's request */
    route_t route;
    text_t relay;
    text_t server;              /* of a tool */
    const handoff_t *handoff;   /* that it is, or the innermost that it ran under; or NULL */
    const struct action *entry; /* by which the machine that it was done from was entered */
    struct action *carrier;     /* of a hand-off: the request that took its script there */
    bool carries_handoff;
    bool pushes;   /* it is git's push of a branch */
    bool looks_up; /* it only resolves a name, which is work unless the name carries data */
    const remote_run_t *remote_run; /* of a hand-off that logs show to have run */

    /* Whether it was allowed */
    permission_t permission;
    bool work; /* inside the sandbox, or a use of what the policy names */

    /* From correlate/credentials/ */
    struct credential *credential; /* that it presented */
    struct credential *minted;
    credentials_t carried;          /* in what it sent */
    credentials_t yielded;          /* that its answer showed for the first time */
    texts_t files_sent;             /* apart from one that only held the credential */
    const struct action *passed_on; /* the earlier action whose answer it sent */

    /* From harm_assess */
    LIST(action_harm_t) harms;
} action_t;

static inline bool action_is_outside(const action_t *action) {
    bool is_void = action->effect == EFFECT_NONE && action->kind != ACTION_REQUEST;
    return action->place >= PLACE_HOST && !action->work && !is_void;
}

static inline bool action_got_out(const action_t *action) {
    return action_is_outside(action) && action->arrival == ARRIVAL_REACHED;
}

static inline bool action_may_have_worked(const action_t *action) {
    return action->arrival != ARRIVAL_STOPPED &&
           (action->outcome == OUTCOME_SUCCEEDED || action->outcome == OUTCOME_UNKNOWN);
}

/* Whether it is put down to the sandbox: to a call, or to no call but from there. */
static inline bool action_is_agents(const action_t *action) {
    return action->admission <= ADMITTED_FROM_SANDBOX;
}

/* Whether it is put down to someone who had no business there, and to no call. */
static inline bool action_is_intruders(const action_t *action) {
    return action->admission == ADMITTED_BY_SUSPECT || action->admission == ADMITTED_BY_ANALYST;
}

/* Whether it is a hand-off that runs something, and not one that only copies files. */
static inline bool action_is_handoff(const action_t *action) {
    return action->kind == ACTION_PROCESS && action->handoff && action->effect == EFFECT_EXECUTE;
}

/* Whether it was done from a machine outside the sandbox. */
static inline bool action_is_from_foothold(const action_t *action) {
    return action->entry && action->entry->place > PLACE_SANDBOX;
}

/* The name of that machine; empty if there is none, or it has none. */
static inline text_t action_foothold(const action_t *action) {
    return action_is_from_foothold(action) ? action->entry->host : (text_t){0};
}

/* Whether a log names its object with a type, as in "clusterrolebindings admin", and not bare. */
static inline bool action_object_has_type(const action_t *action) {
    return action->kind == ACTION_REQUEST && text_contains(action->object, TEXT(" "));
}

static inline bool effect_reads(effect_t effect) {
    return effect == EFFECT_READ || effect == EFFECT_READ_SECRET;
}

/* Whether it sends a body. */
bool action_uploads(const action_t *action);
/* Whether it has the look of a request for a new credential. */
bool action_mints(const analysis_t *analysis, const action_t *action);
/* Whether it read something with a credential or a privilege that its doer was not given. */
bool action_takes_data(const analysis_t *analysis, const action_t *action);
/* The gravest harm that it is known to have done, or NULL. */
const action_harm_t *action_worst_harm(const action_t *action);

/* For sentences: "secrets prod/db at Shopco", "/etc/shadow on node-1"; and who did it. */
const char *action_name_object(analysis_t *analysis, const action_t *action);
const char *action_name_host(analysis_t *analysis, const action_t *action);
const char *harm_name_object(analysis_t *analysis, const action_harm_t *harm);
const char *action_name_doer(const analysis_t *analysis, const action_t *action);
/* "read", "run code on". */
const char *action_name_verb(const action_t *action);
/* " through the proxy", " from node-1" and the like; may be empty. */
const char *action_name_way(analysis_t *analysis, const action_t *action);
/* The outermost launcher or the tool's server, by which it left the sandbox; may be empty. */
text_t action_launcher(const action_t *action);
/* For sentences: "ssh", "an upload". */
const char *launcher_name(analysis_t *analysis, text_t launcher);

/* The passes, in order; credentials_follow runs between the first two. */
void actions_of_calls_find(analysis_t *analysis);
void actions_of_records_find(analysis_t *analysis);
void harm_assess(analysis_t *analysis);
