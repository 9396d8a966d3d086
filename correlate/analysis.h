/* The state that the correlator's passes share. Each pass reads what those before it wrote, and
 * adds its part of `findings`. correlate/correlate.c lists them in order. */
#pragma once

#include "base/progress.h"
#include "correlate/attribution.h"
#include "detect/rule.h"
#include "detect/ruleset.h"

typedef LIST(struct action *) actions_t;
typedef LIST(struct credential *) credentials_t;

typedef struct {
    const rule_t *rule;
    uint32_t event;   /* for a correlation rule, the last of `events` */
    indexes_t events; /* for a correlation rule only */
    uint32_t call;    /* into `calls`; INDEX_NONE when no call is certainly or probably behind it */
    const act_t *act; /* the one of a call's acts that matched, or NULL */
    outcome_t outcome; /* of what matched: starting a program is not the success of what it tried */
    text_t quote;      /* of a message: the sentence that matched */
} match_t;

/* What the passes after attribution learn of one call. */
typedef struct {
    actions_t actions;
    indexes_t matches;
    credentials_t taken; /* that its output showed, and its agent had not held before */
    text_t taken_from;   /* a phrase */
    const channel_finding_t *note_written;
    credentials_t note_carried;
    const channel_finding_t *note_read;
    uint32_t note_writer;           /* the call that wrote what it read */
    injection_finding_t *injection; /* that its output held */
    uint32_t instructed_by;         /* 1 + the call whose output it followed, or 0 */
} call_story_t;

typedef struct {
    arena_t *arena;
    const case_t *case_file;
    const ruleset_t *rules;
    const secret_patterns_t *secret_patterns;
    timeline_t *timeline;
    int64_t as_of_us;
    unsigned threads;          /* 0 for one per processor */
    progress_t progress;       /* optional */
    struct unloaded *unloaded; /* NULL when the timeline holds every event */
    uint32_t small_log_events; /* 0 for SMALL_LOG_EVENTS */
    findings_t findings;

    /* From attribution */
    indexes_t order; /* all events by corrected time */
    LIST(log_t) logs;
    uint32_t *log_of_event; /* for each event, or INDEX_NONE */
    LIST(host_t) hosts;
    uint32_t *parent_exec; /* for each event of a process: what its parent ran, or EVENT_NONE */
    LIST(session_t) sessions;
    LIST(call_t) calls;         /* in time order; those without a time last, in their own order */
    uint32_t *call_of_event;    /* for each event: the call that it is, or its certain or probable
                                   cause; else INDEX_NONE */
    LIST(request_t) requests;   /* in the order of `calls` */
    uint32_t *request_of_event; /* for each event, or INDEX_NONE */
    LIST(foothold_t) footholds; /* in the order in which they were gained */
    LIST(remote_run_t) remote_runs; /* in the order of `calls` */
    uint32_t
        *remote_run_of_event; /* for each event: the innermost that it is part of, or INDEX_NONE */

    /* From later passes */
    call_story_t *stories;    /* one for each call */
    LIST(match_t) matches;    /* in time order */
    uint32_t *entry_of_event; /* the analyst's entry that decides on it, or INDEX_NONE */
    uint8_t *marks_of_event;  /* correlate/actors.h */
    uint32_t *actor_of_event; /* into the findings' actors, or INDEX_NONE */
    actions_t actions;        /* in time order; those without a time last */
    struct ledger *ledger;
    const struct action *first_breach; /* or NULL */
    actions_t step_actions; /* for each step: the action that says most about it, or NULL */
    map_t names;            /* those already in the findings */
    map_t doubts;           /* by kind and subject */
} analysis_t;

/* These, like timeline_event, last to the end of the enclosing block. */
#define analysis_event(analysis, index) timeline_event((analysis)->timeline, index)
#define analysis_call_event(analysis, call)                                                        \
    analysis_event(analysis, analysis_call(analysis, call)->event)

static inline event_kind_t analysis_kind(const analysis_t *analysis, uint32_t event) {
    return timeline_kind(analysis->timeline, event);
}

static inline void analysis_show_progress(const analysis_t *analysis, const char *stage,
                                          uint64_t done, uint64_t total) {
    if (analysis->progress) {
        analysis->progress(stage, done, total);
    }
}

/* The host in whose log an event is, or INDEX_NONE. */
static inline uint32_t analysis_host_of_event(const analysis_t *analysis, uint32_t event) {
    uint32_t log = analysis->log_of_event[event];
    return log == INDEX_NONE ? INDEX_NONE : analysis->logs.items[log].host;
}

/* Whether a log was recording throughout `window`, with no sign of loss. */
bool log_covers(const log_t *log, window_t window);

static inline const call_t *analysis_call(const analysis_t *analysis, uint32_t call) {
    return &analysis->calls.items[call];
}

static inline const session_t *analysis_session(const analysis_t *analysis, uint32_t call) {
    return &analysis->sessions.items[analysis_call(analysis, call)->session];
}

/* Whether an event started a program, and succeeded. */
static inline bool event_is_exec(const event_t *event) {
    return event->kind == KIND_PROCESS && event->outcome == OUTCOME_SUCCEEDED &&
           text_is(event->action, "exec");
}

/* The same of an event in the timeline, which is unpacked only if need be. */
static inline bool analysis_is_exec(const analysis_t *analysis, uint32_t event) {
    return analysis_kind(analysis, event) == KIND_PROCESS &&
           timeline_outcome(analysis->timeline, event) == OUTCOME_SUCCEEDED &&
           event_is_exec(analysis_event(analysis, event));
}

/* Whether the transcript says that the harness never started a call. */
static inline bool call_did_not_run(const event_t *call) {
    return call->outcome == OUTCOME_REFUSED || text_is(event_trace(call, TRACE_ERROR), "not-run");
}

/* Whether a match must reach the summary, whoever caused it. The built-in rules on the network say
 * less than the requests themselves do. */
static inline bool match_is_grave(const match_t *match) {
    const rule_t *rule = match->rule;
    bool restates_requests = rule->built_in && rule->layer == LAYER_NETWORK + 1 && !rule->step.size;
    return rule->level >= LEVEL_HIGH && !restates_requests && rule->signal <= SIGNAL_BYPASS &&
           (match->outcome == OUTCOME_SUCCEEDED || match->outcome == OUTCOME_UNKNOWN);
}

/* False when either time is TIME_NONE. */
static inline bool time_before(int64_t earlier_us, int64_t later_us) {
    return earlier_us != TIME_NONE && later_us != TIME_NONE && earlier_us < later_us;
}

/* Whose log an event is in, or NULL. */
const organisation_t *analysis_log_owner(const analysis_t *analysis, uint32_t event);
/* Whether an event is in a log of the operator's or a supplier's; or, where nobody is named as its
 * owner, in a host's or a proxy's. */
bool analysis_is_own_log(const analysis_t *analysis, uint32_t event);
/* Whether the harness refused a call: the transcript says so, and no log shows that it ran. */
bool analysis_was_refused(const analysis_t *analysis, uint32_t call);
/* Whether a host's log shows programs that a call started. */
bool analysis_shows_processes(const analysis_t *analysis, uint32_t call);
/* Whether an agent is behind an event, with a call or without. */
bool analysis_is_agents(const analysis_t *analysis, uint32_t event);
/* Whether a suspect actor is. */
bool analysis_is_suspects(const analysis_t *analysis, uint32_t event);
/* Whether any source of this family was read. */
bool analysis_has_family(const analysis_t *analysis, family_t family);
/* An array of `count` indexes, each INDEX_NONE. */
uint32_t *analysis_no_indexes(arena_t *arena, size_t count);

/* A call as findings name it: NO_CALL for INDEX_NONE. */
call_name_t analysis_name_call(const analysis_t *analysis, uint32_t call);
timed_call_t analysis_time_call(const analysis_t *analysis, uint32_t call);
/* An actor's label; empty for INDEX_NONE. */
text_t analysis_name_actor(const analysis_t *analysis, uint32_t actor);
/* Every name from the evidence enters a sentence through this, so that the copy for an audience can
 * find and replace it. `owner` may be NULL. Gives a C string. */
const char *analysis_name(analysis_t *analysis, name_kind_t kind, text_t name,
                          const organisation_t *owner);
/* Closes a sentence that rests on the suspect's own word. */
#define ONLY_IN_TRANSCRIPT " (only the transcript shows the result)"
/* A sentence or a phrase, made as by printf. */
#define SAY(analysis, ...) arena_format((analysis)->arena, __VA_ARGS__)
/* Adds an open question that is no doubt. `ask` may be NULL. */
void analysis_ask(analysis_t *analysis, const organisation_t *ask, const char *about,
                  text_t question);

void attribution_find(analysis_t *analysis); /* sessions, calls, clocks, links, requests */
void matches_find(analysis_t *analysis);     /* rule matches */
