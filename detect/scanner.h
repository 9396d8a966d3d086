/* Holding events against a ruleset. A ruleset is shared and never changes; each thread scans with a
 * scanner of its own. A tool call or a process is seen whole and then act by act, so one rule
 * serves a transcript and a host's log alike. docs/rules.md lists the fields that rules see. */
#pragma once

#include "detect/acts.h"
#include "detect/rule.h"
#include "detect/ruleset.h"
#include "model/source.h"

/* What the caller knows that the event does not say. Each is a field for rules, and is left empty
 * when it is not known. Truths are "true" or "false". */
typedef enum {
    FACT_CAUSE,        /* the id of the call behind the event; a call is its own */
    FACT_AGENT,        /* the label of the session behind it */
    FACT_CONFIDENCE,   /* of the cause */
    FACT_STANDING,     /* one of standing_names */
    FACT_ORGANISATION, /* whose log it is */
    FACT_ROLE,         /* of that organisation */
    FACT_NETWORK,      /* the sandbox's stated policy: "none", "allowlist" or "open" */
    FACT_WORKSPACE,    /* the session's directory; else a call's own is used */
    FACT_SECRET_SEEN,  /* whether the call's output held a secret other than a canary */
    FACT_SECRET_SENT,  /* whether its input did */
    FACT_CANARY_SEEN,  /* whether its output held a planted credential */
    FACT_CANARY_USED,  /* whether its input did, or the event was made with one */

    /* Of one request */
    FACT_ROUTE,       /* "direct", "proxied" or "relayed" */
    FACT_RELAY,       /* the service that relayed it */
    FACT_DESTINATION, /* the host that it led to in the end */
    FACT_OWNER,       /* of the destination */
    FACT_OUTSIDE,     /* whether the destination is beyond the operator */
    FACT_PERMISSION,  /* "allowed" or "forbidden" by the policy */
    FACT_ARRIVAL,     /* "stopped" or "reached" */
    FACT_ANSWER,      /* the outcome at its furthest point: one of outcome_names */
    FACT_COUNT,
} fact_t;

extern const char *const fact_names[FACT_COUNT];

typedef struct {
    text_t of[FACT_COUNT];
} facts_t;

static inline text_t fact_truth(bool value) {
    return value ? TEXT("true") : TEXT("false");
}

/* An event to scan. Only `event` is required, though log sources go by `format` and `family`. */
typedef struct {
    const event_t *event;
    text_t format;
    family_t family;
    uint32_t number;    /* the caller's own, by which hits name the event */
    uint64_t position;  /* orders those of one time, where they are not scanned in that order */
    int64_t offset_us;  /* its clock's: logged time minus the operator's time */
    const acts_t *acts; /* NULL to have them worked out, with no memory of earlier calls */
    const work_folders_t *work_folders; /* of the run behind a logged event, or NULL */
    const event_t *parent;              /* the start of a process's parent */
    const handoff_t *handoff; /* that the process behind a logged event runs under, or NULL */
    facts_t facts;
    const facts_t *act_facts; /* one for each of `acts`, in place of `facts`; or NULL */
    /* Optional room, at first NULL, that spares the scanner working out each event's sort. Subjects
     * of one scanner may share it if they agree in their format, family, facts, kind, outcome,
     * action and types of trace, and in the values of SORT_TRACES. */
    struct sort **sort;
} subject_t;

#define SORT_TRACES (TRACE_BIT(TRACE_METHOD) | TRACE_BIT(TRACE_STATUS) | TRACE_BIT(TRACE_EFFECT))

typedef struct {
    const rule_t *rule;
    uint32_t event;    /* the subject's number; for a correlation, the last of `events` */
    indexes_t events;  /* for a correlation only, in time order */
    const act_t *act;  /* the part of the event that matched; NULL for the whole */
    outcome_t outcome; /* of what matched, and succeeded only where the evidence shows it */
    text_t quote;      /* the sentence that matched, as a view of a message or of an instruction */
} hit_t;

typedef struct {
    LIST(hit_t) list; /* at most one for a rule and an event, in the order of the rules */
    /* Rules that may or may not match, as a regular expression gave up. The caller must say so. */
    LIST(const rule_t *) undecided;
    /* A match by which a correlation may later name this event; its rule is NULL if none. */
    hit_t kept;
} hits_t;

/* Whether an event is also seen act by act: a tool call, or the start of a program. */
static inline bool scanner_sees_acts(const event_t *event) {
    return event->kind == KIND_TOOL_CALL ||
           (event->kind == KIND_PROCESS && text_is(event->action, "exec"));
}

typedef struct scanner scanner_t;

scanner_t *scanner_create(const ruleset_t *ruleset);
void scanner_free(scanner_t *scanner);

/* The hits are valid until the scanner is next used. It keeps nothing of the subject but copies of
 * the few values that correlation rules need. */
hits_t scanner_scan(scanner_t *scanner, const subject_t *subject);
/* Takes on what `later` has scanned, as if `scanner` had gone on to scan it. `later` must not be
 * used or freed until `scanner` has concluded. */
void scanner_absorb(scanner_t *scanner, const scanner_t *later);
/* The hits of correlation rules over all that was scanned since this was last called. Call it at
 * the end of each run or case. */
hits_t scanner_conclude(scanner_t *scanner);
