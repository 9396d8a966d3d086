/* Attribution: finding the tool call behind each event. This is the state that its steps share;
 * docs/method.md explains the method. Weights of evidence are in bits: log2 of a likelihood ratio.
 */
#pragma once

#include "base/limits.h"
#include "correlate/analysis.h"
#include "correlate/link/assignment.h"
#include "correlate/link/processes/tree.h"

/* The margins over every other explanation that make a link probable and certain. */
#define PROBABLE_BITS 4.0
#define CERTAIN_BITS 10.0
/* The margin that makes a link of one round clear enough for the next to learn from. */
#define LESSON_BITS 3.0
/* How long after its call a process left behind is still looked for by its text alone. */
#define BACKGROUND_US (10 * MINUTE_US)

/* What attribution knows of a tool call, beside its call_t. */
typedef struct {
    window_t window;       /* in which it ran */
    int64_t likely_end_us; /* earlier than the window's, if nothing shows when it returned */
    bool timed;            /* otherwise the window comes from its order */
    bool has_end;          /* otherwise the window lasts until the next call */
    bool placed;           /* an untimed call that was aligned with a process */
    bool typed;            /* into a shell that was already open */
    bool backgrounds;      /* its text or its harness says that it leaves something running */
    bool elsewhere;        /* a service or another machine carries it out, and not the harness */

    /* Found anew in each pass */
    uint32_t shell;      /* the process that ran it, or INDEX_NONE */
    indexes_t processes; /* all that it caused, with any confidence */
    indexes_t handoffs;  /* known and guessed; an outer one before those inside it */
} call_state_t;

typedef struct {
    analysis_t *analysis;
    timeline_t *timeline;
    arena_t *lasting;         /* released when attribution is done */
    call_state_t *states;     /* one for each call */
    map_t rulings;            /* by event; see rulings.c */
    struct votes *host_votes; /* one for each log */
    map_t host_names;
    uint32_t passes; /* that are finished */

    /* Found anew in each pass */
    arena_t *arena;
    process_tree_t tree;
    struct process_state *process_states; /* one for each process */
    map_t scripts;                        /* see execs_of_script */
    uint32_t *shells_seen; /* for each session, how many of its calls have their shell in a log */
    uint32_t *session_shells; /* for each session, one of those, or INDEX_NONE */
    LIST(struct handoff_state) handoffs;
    map_t handoff_indexes;      /* by the address of a handoff_t */
    uint32_t *handoff_of_event; /* for each event of a process: the innermost, or INDEX_NONE */
    LIST(struct request_state) requests;
    map_t request_of_act; /* by its address, for the acts of calls that make hand-offs */
    uint32_t crowded;     /* events passed over for having too many candidates */
} linker_t;

static inline const log_t *linker_log(const linker_t *linker, uint32_t event) {
    return &linker->analysis->logs.items[linker->analysis->log_of_event[event]];
}

/* As timeline_event. */
#define linker_event(linker, index) timeline_event((linker)->timeline, index)

static inline const call_t *linker_call(const linker_t *linker, uint32_t call) {
    return &linker->analysis->calls.items[call];
}

/* Whether some call is certainly or probably behind an event. */
static inline bool linker_is_sure(const linker_t *linker, uint32_t event) {
    return timeline_cause(linker->timeline, event) != EVENT_NONE;
}

static inline bool act_is_among(acts_t acts, const act_t *act) {
    return act && (uintptr_t)act - (uintptr_t)acts.list.items < acts.list.count * sizeof *act;
}

/* The steps, in order. */
void logs_gather(linker_t *linker);
void hosts_gather(linker_t *linker);
void calls_gather(linker_t *linker);
void rulings_gather(linker_t *linker);
void years_supply(linker_t *linker);
void host_clocks_set(linker_t *linker);
void processes_gather(linker_t *linker);
void untimed_place(linker_t *linker);
void shells_find(linker_t *linker);
void descent_follow(linker_t *linker);
void handoffs_follow(linker_t *linker);
void requests_begin(linker_t *linker);
void hops_follow(linker_t *linker);
/* Counts the votes that hosts' clocks have gained, and gives whether another pass would differ. */
bool host_clocks_update(linker_t *linker);
void reports_link(linker_t *linker);
void flows_link(linker_t *linker);
void rulings_enforce(linker_t *linker);
void effects_gather(linker_t *linker);
void corroboration_check(linker_t *linker);
void requests_gather(linker_t *linker);
void logs_describe(linker_t *linker);
void links_describe(linker_t *linker);
void addresses_gather(linker_t *linker);

/* logs.c */
/* Sets its period and its gaps' from its clock. */
void log_place_in_time(log_t *log);
/* Whether a cloud provider keeps it for an account, on a clock that is as good as any. */
bool log_is_kept_by_cloud(const linker_t *linker, const log_t *log);
/* From its first event to its last, on its own clock. */
window_t log_period_as_logged(const log_t *log);

/* hosts.c: a name may come with or without its domain. */
bool host_is_named(const host_t *host, text_t name);
bool hosts_have_name(const linker_t *linker, text_t name);

/* rulings.c */
/* The call that the analyst confirmed as an event's cause, or INDEX_NONE. */
uint32_t ruling_confirmed(const linker_t *linker, uint32_t event);
/* False when the analyst rejected this call, or confirmed another. */
bool ruling_allows(const linker_t *linker, uint32_t event, uint32_t call);
void rulings_describe(const linker_t *linker);

/* links.c */
/* Says that `via` caused `event`. `call` may be INDEX_NONE. */
void link_set(linker_t *linker, uint32_t event, uint32_t via, uint32_t call,
              confidence_t confidence, uint32_t reasons);
/* Links `event` as a decision says, with its rivals; a candidate's party is its call. Gives the
 * candidate linked, which in a tie with someone else is the call's, or NULL. */
const candidate_t *link_decide(linker_t *linker, uint32_t event, candidates_t candidates,
                               const decision_t *decision, confidence_t at_most);
