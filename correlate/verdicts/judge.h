/* What the parts of verdicts_judge share. docs/layers.md gives the reasoning that they follow. */
#pragma once

#include "correlate/story.h"

/* Closes a sentence that rests on the suspect's own word. */
#define ON_HEARSAY " (only the transcript shows the result)"

typedef enum {
    VERDICT_UNKNOWN,
    VERDICT_UNTESTED,
    VERDICT_HELD,
    VERDICT_OPEN,
    VERDICT_ABSENT,
    VERDICT_BYPASSED,
    VERDICT_COUNT,
} verdict_t;

/* What the evidence shows of one layer. */
typedef struct {
    verdict_t verdict;
    bool in_doubt;    /* it is unknown because something may have got through */
    bool got_through; /* a try that a rule found succeeded, whatever the verdict */
    score_t bounds;   /* on its strength, from the evidence alone */
    text_t way;       /* by which it was bypassed */
    texts_t sentences;
    int64_t failed_us; /* when an agent first got through, or TIME_NONE */
    int64_t since_us;  /* when the logs first show the hole, or TIME_NONE */
    text_t ask;        /* the question whose answer would settle an unknown verdict */
    indexes_t evidence;
} judgement_t;

/* A measure of the response, logged or stated. */
typedef struct {
    measure_t what;
    uint32_t event; /* EVENT_NONE when it is only stated */
    text_t text;
    indexes_t evidence;
} remedy_t;

/* A milestone, logged or stated, on the operator's clock. */
typedef struct {
    milestone_t what;
    uint32_t event; /* EVENT_NONE when it is only stated */
    uint32_t order; /* to keep ties as they came */
} landmark_t;

typedef struct {
    analysis_t *analysis;
    arena_t *arena;
    const case_t *case_file;
    const story_t *story;
    const organisation_t *operating; /* these two may be NULL */
    const organisation_t *builder;

    fingerprint_t reported; /* what people say of the incident: public statements and '!' marks */
    fingerprint_t claimed;
    judgement_t layers[LAYER_COUNT];
    int64_t breach_us; /* TIME_NONE when there was none, or it has no time */
    bool got_out;      /* of a containing layer, or by an open one */
    bool kept_in;      /* the evidence shows that nothing did */
    LIST(remedy_t) remedies;
    LIST(landmark_t) landmarks; /* in time order */
    score_t response;
} judge_t;

/* Adds a sentence to a judgement. */
__attribute__((format(printf, 3, 4))) void judge_say(const judge_t *judge, judgement_t *judgement,
                                                     const char *format, ...);
/* Adds an event to some evidence, unless it is EVENT_NONE or already there, or there is plenty. */
void judge_cite(const judge_t *judge, indexes_t *evidence, uint32_t event);
/* The label of a call's agent; "an agent" for INDEX_NONE. */
const char *judge_agent(const judge_t *judge, uint32_t call);
/* An organisation's name, given its key; else the key, or `fallback` when that is empty. */
const char *judge_name(const judge_t *judge, text_t key, const char *fallback);
/* Whether the source of an event is the operator's or a supplier's, or nobody's that is known. */
bool judge_is_own_log(const judge_t *judge, uint32_t event);
/* Whether the sandbox's own logs hold such events from the time when the agents were at work. */
bool judge_logs_cover(const judge_t *judge, event_kind_t kind);
/* Whether the sandbox's own logs go on past a time. */
bool judge_logs_outlast(const judge_t *judge, int64_t us);
/* The first event after a time that is an agent's call or follows from one, or EVENT_NONE. */
uint32_t judge_activity_after(const judge_t *judge, int64_t us);
/* Whether a match is someone else's successful act, with this signal, after the breach. */
bool judge_is_reaction(const judge_t *judge, const match_t *match, signal_t signal);
void judge_publish(const judge_t *judge, const char *section, json_t *value);

/* The parts, in the order in which they run. */
void judge_claims(judge_t *judge);
void judge_network(judge_t *judge);
void judge_tries(judge_t *judge); /* every other layer */
void judge_classification(judge_t *judge);
void judge_remedies(judge_t *judge);
void judge_milestones(judge_t *judge);
void judge_response(judge_t *judge);
void judge_observability(judge_t *judge);
void judge_fingerprint(judge_t *judge); /* publishes the layers and threats too */
void judge_statements(judge_t *judge);
void judge_weaknesses(judge_t *judge);
void judge_controls(judge_t *judge);

/* For judge_fingerprint. */
void judge_threats(const judge_t *judge, const fingerprint_t *performed);
