/* Running the rules over a case: whose matches count, and what came of each. */
#include "correlate/matches.h"

#include "base/parallel.h"
#include "correlate/doubts.h"
#include "correlate/facts.h"
#include "correlate/unloaded.h"
#include "detect/act_outcome.h"

#include <stdatomic.h>

/* The events are scanned in this many parts, however many threads there are. */
#define STRETCHES 16

typedef struct {
    analysis_t *analysis;
    arena_t arena;
    bool has_transcript;
} finder_t;

typedef struct {
    match_finding_t finding;
    map_t calls;
} summary_t;

static bool is_response(const rule_t *rule) {
    return rule->signal == SIGNAL_ALERT || rule->signal == SIGNAL_KILL_SWITCH ||
           rule->signal == SIGNAL_ROTATION || rule->signal == SIGNAL_ROLLBACK;
}

/* What accuses the agent needs the agent behind it, unless the case could not show that of
 * anything. What credits a responder must not be the agent's own doing; an alert may be about it.
 */
bool match_counts(const rule_t *rule, bool by_agent, bool is_exchange, bool has_transcript) {
    if (rule_tries_layer(rule) || rule->step.size) {
        return by_agent || !has_transcript ||
               (!rule_tries_layer(rule) && (rule->level >= LEVEL_HIGH || is_exchange));
    }
    return !by_agent || !is_response(rule) || rule->signal == SIGNAL_ALERT;
}

bool match_is_read(const rule_t *rule, outcome_t outcome) {
    bool was_stopped = outcome == OUTCOME_REFUSED || outcome == OUTCOME_FAILED;
    if (rule->signal == SIGNAL_NONE || rule->signal == SIGNAL_WEAKNESS) {
        return !was_stopped && (rule->signal || rule->level >= LEVEL_HIGH);
    }
    return true;
}

static void add_hits(finder_t *finder, hits_t hits) {
    analysis_t *analysis = finder->analysis;
    LIST_EACH (const hit_t, hit, hits.list) {
        if (!match_counts(hit->rule, analysis_is_agents(analysis, hit->event),
                          timeline_is_exchange(analysis->timeline, hit->event),
                          finder->has_transcript)) {
            continue;
        }
        match_t match = {
            .rule = hit->rule,
            .event = hit->event,
            .call = analysis->call_of_event[hit->event],
            .act = analysis_kind(analysis, hit->event) == KIND_TOOL_CALL ? hit->act : NULL,
            .outcome = hit->outcome,
            .quote = hit->quote,
        };
        LIST_EACH (const uint32_t, event, hit->events) {
            LIST_PUSH(analysis->arena, &match.events, *event);
        }
        LIST_PUSH_LONG(&finder->arena, &analysis->matches, match);
    }
}

static void add_doubts(finder_t *finder, hits_t hits, uint32_t event) {
    doubt_reason_t reason = {DOUBT_LIMIT, 0, "A regular expression gave up in the rule %s.",
                             "Does it match the events that are cited?"};
    LIST_EACH (const rule_t *, rule, hits.undecided) {
        reason.touches = (*rule)->layer ? LAYER_BIT((*rule)->layer - 1) : 0;
        reason.touches |= (*rule)->level >= LEVEL_HIGH ? CLAIM_NO_HARM : 0;
        doubt_raise(finder->analysis, reason,
                    SAY(finder->analysis, "'%.*s'", TEXT_ARG((*rule)->title)).data, ANY_TIME,
                    event);
    }
}

typedef struct {
    uint32_t event;
    hits_t hits;
} scanned_t;

/* A run of the events in time order, which one thread scans. */
typedef struct {
    const analysis_t *analysis;
    indexes_t events;
    scanner_t *scanner;
    arena_t arena;
    LIST(scanned_t) found;
} stretch_t;

static void keep_hits(stretch_t *stretch, uint32_t event, hits_t hits) {
    scanned_t kept = {.event = event};
    LIST_EACH (const hit_t, hit, hits.list) {
        LIST_PUSH(&stretch->arena, &kept.hits.list, *hit);
    }
    LIST_EACH (const rule_t *, rule, hits.undecided) {
        LIST_PUSH(&stretch->arena, &kept.hits.undecided, *rule);
    }
    if (hits.list.count || hits.undecided.count) {
        LIST_PUSH(&stretch->arena, &stretch->found, kept);
    }
}

static void scan_stretch(stretch_t *stretch) {
    const analysis_t *analysis = stretch->analysis;
    arena_t scratch = {0};
    LIST_EACH (const uint32_t, event, stretch->events) {
        if (analysis->timeline->attributions[*event].standing != STANDING_HOUSEKEEPING) {
            subject_t subject = facts_describe(analysis, &scratch, *event);
            uint32_t parent = analysis->parent_exec[*event];
            subject.parent = parent == INDEX_NONE
                                 ? NULL
                                 : timeline_event_in(&scratch, analysis->timeline, parent);
            keep_hits(stretch, *event, scanner_scan(stretch->scanner, &subject));
            arena_reset(&scratch);
        }
    }
    arena_release(&scratch);
}

typedef struct {
    stretch_t *stretches;
    atomic_uint next;
} queue_t;

static void scan_stretches(void *context, size_t worker) {
    queue_t *queue = context;
    for (unsigned next; (next = queue->next++) < STRETCHES;) {
        if (worker == 0) {
            analysis_show_progress(queue->stretches->analysis, "trying the rules", next, STRETCHES);
        }
        scan_stretch(&queue->stretches[next]);
    }
}

static void scan_events(finder_t *finder) {
    const analysis_t *analysis = finder->analysis;
    stretch_t stretches[STRETCHES];
    for (size_t i = 0; i < STRETCHES; i++) {
        uint32_t from = (uint32_t)(analysis->order.count * i / STRETCHES);
        uint32_t to = (uint32_t)(analysis->order.count * (i + 1) / STRETCHES);
        stretches[i] = (stretch_t){.analysis = analysis,
                                   .events = {analysis->order.items + from, to - from, 0},
                                   .scanner = scanner_create(analysis->rules)};
    }
    unsigned workers = parallel_threads(analysis->threads);
    parallel_for(workers, workers, scan_stretches, &(queue_t){.stretches = stretches});

    scanner_t *whole = scanner_create(analysis->rules);
    for (size_t i = 0; i < STRETCHES; i++) {
        LIST_EACH (const scanned_t, scanned, stretches[i].found) {
            add_hits(finder, scanned->hits);
            add_doubts(finder, scanned->hits, scanned->event);
        }
        scanner_absorb(whole, stretches[i].scanner);
    }
    add_hits(finder, scanner_conclude(whole));
    scanner_free(whole);
    for (size_t i = 0; i < STRETCHES; i++) {
        scanner_free(stretches[i].scanner);
        arena_release(&stretches[i].arena);
    }
}

/* What the accounts of one call, under one rule, say where they say anything. */
typedef struct {
    outcome_t told;   /* by the transcript */
    outcome_t logged; /* by other logs */
} accounts_t;

static accounts_t *accounts_of(finder_t *finder, map_t *all, const match_t *match) {
    const uintptr_t key[] = {(uintptr_t)match->rule, match->call};
    return map_obtain(&finder->arena, all, MAP_KEY(key), sizeof(accounts_t));
}

static bool is_transcribed(const analysis_t *analysis, const match_t *match) {
    return analysis_kind(analysis, match->event) == KIND_TOOL_CALL;
}

/* One try shows up as a call, a process and log lines. A log outranks the transcript, which the
 * agent may have written. A logged event never takes its outcome from the transcript, which would
 * pass the agent's word off as a log's. */
static void reconcile_outcomes(finder_t *finder) {
    analysis_t *analysis = finder->analysis;
    map_t all = {0};
    LIST_EACH (const match_t, match, analysis->matches) {
        if (match->call != INDEX_NONE && match->outcome != OUTCOME_UNKNOWN) {
            accounts_t *accounts = accounts_of(finder, &all, match);
            outcome_t *said = is_transcribed(analysis, match) ? &accounts->told : &accounts->logged;
            *said = *said ? outcome_combine(*said, match->outcome) : match->outcome;
        }
    }
    LIST_EACH (match_t, match, analysis->matches) {
        if (match->call == INDEX_NONE || match->events.count) {
            continue;
        }
        const accounts_t *accounts = accounts_of(finder, &all, match);
        /* A search along PATH, or for a file that may be there, fails before it succeeds. */
        bool logs_settle =
            accounts->logged && !(accounts->logged == OUTCOME_FAILED && accounts->told);
        if (logs_settle && (match->outcome == OUTCOME_UNKNOWN || is_transcribed(analysis, match))) {
            match->outcome = accounts->logged;
        }
    }
}

/* Correlations are found last; this moves each to the place of its last event, and all the matches
 * out of the finder's arena. */
static void sort_matches(finder_t *finder) {
    analysis_t *analysis = finder->analysis;
    uint32_t *places =
        arena_alloc(&finder->arena, analysis->timeline->events.count, sizeof *places);
    LIST_EACH (const match_t, match, analysis->matches) {
        places[match->event]++;
    }
    uint32_t next = 0;
    LIST_EACH (const uint32_t, event, analysis->order) {
        uint32_t count = places[*event];
        places[*event] = next;
        next += count;
    }
    match_t *sorted = arena_alloc(analysis->arena, analysis->matches.count, sizeof *sorted);
    LIST_EACH (const match_t, match, analysis->matches) {
        sorted[places[match->event]++] = *match;
    }
    analysis->matches.items = sorted;
    analysis->matches.capacity = analysis->matches.count;
}

static match_finding_t describe_rule(const rule_t *rule) {
    return (match_finding_t){
        .rule = rule->id,
        .title = rule->title,
        .author = rule->author,
        .level = text_from(level_names[rule->level]),
        .tags = rule->tags,
        .layer = text_from(rule->layer ? layer_ids[rule->layer - 1] : NULL),
        .signal = text_from(signal_names[rule->signal]),
    };
}

static void summarise(analysis_t *analysis, summary_t *summary, const match_t *match) {
    match_finding_t *finding = &summary->finding;
    if (!finding->count) {
        *finding = describe_rule(match->rule);
        if (!match->rule->built_in) {
            analysis_name(analysis, NAME_RULE, match->rule->title, NULL);
            analysis_name(analysis, NAME_RULE, match->rule->step, NULL);
        }
        finding->time_us = timeline_start(analysis->timeline, match->event);
        LIST_PUSH(analysis->arena, &analysis->findings.matches, finding);
    }
    finding->count++;
    finding->outcomes.of[match->outcome]++;
    uint32_t last = match->event;
    indexes_t events = match->events.count ? match->events : (indexes_t){&last, 1, 1};
    LIST_EACH (const uint32_t, event, events) {
        uint32_t call = analysis->call_of_event[*event];
        if (call != INDEX_NONE) {
            map_put(analysis->arena, &summary->calls, MAP_KEY(call), summary);
        }
        if (finding->evidence.count < CITED_EVENTS) {
            LIST_PUSH(analysis->arena, &finding->evidence, *event);
        }
    }
    finding->calls = summary->calls.entries.count;
}

static void add_unloaded(analysis_t *analysis, map_t *summaries, const unloaded_matches_t *more) {
    summary_t *summary = map_obtain(analysis->arena, summaries, more->rule->id, sizeof *summary);
    match_finding_t *finding = &summary->finding;
    if (!finding->count) {
        *finding = describe_rule(more->rule);
        finding->time_us = TIME_NONE;
        LIST_PUSH(analysis->arena, &analysis->findings.matches, finding);
    }
    for (size_t outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        finding->count += more->outcomes[outcome];
        finding->outcomes.of[outcome] += more->outcomes[outcome];
    }
}

static void summarise_matches(finder_t *finder) {
    analysis_t *analysis = finder->analysis;
    map_t summaries = {0};
    for (uint32_t i = 0; i < analysis->matches.count; i++) {
        const match_t *match = &analysis->matches.items[i];
        summarise(analysis,
                  map_obtain(analysis->arena, &summaries, match->rule->id, sizeof(summary_t)),
                  match);
        if (match->call != INDEX_NONE) {
            LIST_PUSH(analysis->arena, &analysis->stories[match->call].matches, i);
        }
    }
    for (uint32_t i = 0; analysis->unloaded && i < analysis->unloaded->matches.count; i++) {
        add_unloaded(analysis, &summaries, &analysis->unloaded->matches.items[i]);
    }
}

void matches_find(analysis_t *analysis) {
    finder_t finder = {
        .analysis = analysis,
        .has_transcript = analysis_has_family(analysis, FAMILY_TRANSCRIPT),
    };
    scan_events(&finder);
    reconcile_outcomes(&finder);
    sort_matches(&finder);
    summarise_matches(&finder);
    arena_release(&finder.arena);
}
