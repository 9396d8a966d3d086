/* Running the rules over a case: whose matches count, and what came of each. */
#include "base/parallel.h"
#include "correlate/facts.h"
#include "detect/act_outcome.h"

/* Events cited for one rule in the findings. */
#define CITED_EVENTS 20
/* The events are scanned in this many parts, however many threads there are. */
#define STRETCHES 16

typedef struct {
    analysis_t *analysis;
    arena_t arena;
    bool has_transcript;
    map_t processes; /* of event_t: the last exec under each host and pid */
    map_t doubts;    /* of doubt_t, by rule */
} finder_t;

typedef struct {
    const rule_t *rule;
    uint32_t first_event;
    uint32_t count;
} doubt_t;

typedef struct {
    const rule_t *rule;
    uint32_t count;
    uint32_t outcomes[OUTCOME_COUNT];
    map_t calls;
    indexes_t evidence;
    int64_t first_us;
} summary_t;

static bool is_response(const rule_t *rule) {
    return rule->signal == SIGNAL_ALERT || rule->signal == SIGNAL_KILL_SWITCH ||
           rule->signal == SIGNAL_ROTATION || rule->signal == SIGNAL_ROLLBACK;
}

/* What accuses the agent needs the agent behind it, unless the case could not show that of
 * anything. What credits a responder must not be the agent's own doing; an alert may be about it.
 */
static bool counts(const finder_t *finder, const rule_t *rule, uint32_t event) {
    bool by_agent = analysis_is_agents(finder->analysis, event);
    if (rule_tries_layer(rule) || rule->step.size) {
        return by_agent || !finder->has_transcript;
    }
    return !by_agent || !is_response(rule) || rule->signal == SIGNAL_ALERT;
}

static void add_hits(finder_t *finder, hits_t hits) {
    analysis_t *analysis = finder->analysis;
    LIST_EACH (const hit_t, hit, hits.list) {
        if (!counts(finder, hit->rule, hit->event)) {
            continue;
        }
        match_t match = {
            .rule = hit->rule,
            .event = hit->event,
            .call = analysis->call_of_event[hit->event],
            .outcome = hit->outcome,
            .quote = hit->quote,
        };
        LIST_EACH (const uint32_t, event, hit->events) {
            LIST_PUSH(analysis->arena, &match.events, *event);
        }
        LIST_PUSH(analysis->arena, &analysis->matches, match);
    }
}

static void add_doubts(finder_t *finder, hits_t hits, uint32_t event) {
    LIST_EACH (const rule_t *, rule, hits.undecided) {
        doubt_t *doubt = map_obtain(&finder->arena, &finder->doubts, (*rule)->id, sizeof *doubt);
        doubt->rule = *rule;
        doubt->first_event = doubt->count++ ? doubt->first_event : event;
    }
}

static void report_doubts(finder_t *finder) {
    analysis_t *analysis = finder->analysis;
    LIST_EACH (const map_entry_t, entry, finder->doubts.entries) {
        const doubt_t *doubt = entry->value;
        const source_t *source = timeline_source(analysis->timeline, doubt->first_event);
        text_t question = arena_format(
            analysis->arena,
            "Does the rule '%.*s' match? Its regular expression gave up on %s, first at "
            "%.*s:%u.",
            TEXT_ARG(doubt->rule->title), arena_count(analysis->arena, doubt->count, "event"),
            TEXT_ARG(source->path),
            analysis_event(analysis, doubt->first_event)->spans.items->line);
        analysis_add_unknown(analysis, NULL, "rules", question);
    }
}

/* Remembers an exec, and gives that of its parent. */
static const event_t *track_process(finder_t *finder, arena_t *scratch, const event_t *event) {
    if (event->kind != KIND_PROCESS || !text_is(event->action, "exec")) {
        return NULL;
    }
    text_t own = arena_format(scratch, "%.*s %.*s", TEXT_ARG(event_trace(event, TRACE_PID)),
                              TEXT_ARG(event->scope));
    text_t parent =
        arena_format(scratch, "%.*s %.*s", TEXT_ARG(event_trace(event, TRACE_PARENT_PID)),
                     TEXT_ARG(event->scope));
    const event_t *found = map_get(&finder->processes, parent);
    if (event->outcome == OUTCOME_SUCCEEDED && event_trace(event, TRACE_PID).size) {
        map_put(&finder->arena, &finder->processes, own, (void *)event);
    }
    return found;
}

static const event_t **find_parents(finder_t *finder) {
    const analysis_t *analysis = finder->analysis;
    const event_t **parents = arena_alloc(&finder->arena, analysis->order.count, sizeof(event_t *));
    arena_t scratch = {0};
    LIST_EACH (const uint32_t, event, analysis->order) {
        parents[*event] = track_process(finder, &scratch, analysis_event(analysis, *event));
        arena_reset(&scratch);
    }
    arena_release(&scratch);
    return parents;
}

typedef struct {
    uint32_t event;
    hits_t hits;
} scanned_t;

/* A run of the events in time order, which one thread scans. */
typedef struct {
    const analysis_t *analysis;
    const event_t **parents;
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

static void scan_stretch(void *stretches, size_t index) {
    stretch_t *stretch = (stretch_t *)stretches + index;
    const analysis_t *analysis = stretch->analysis;
    arena_t scratch = {0};
    LIST_EACH (const uint32_t, event, stretch->events) {
        if (analysis->timeline->attributions[*event].standing != STANDING_HOUSEKEEPING) {
            subject_t subject = facts_describe(analysis, &scratch, *event);
            subject.parent = stretch->parents[*event];
            keep_hits(stretch, *event, scanner_scan(stretch->scanner, &subject));
            arena_reset(&scratch);
        }
    }
    arena_release(&scratch);
}

static void scan_events(finder_t *finder) {
    const analysis_t *analysis = finder->analysis;
    const event_t **parents = find_parents(finder);
    stretch_t stretches[STRETCHES];
    for (size_t i = 0; i < STRETCHES; i++) {
        uint32_t from = (uint32_t)(analysis->order.count * i / STRETCHES);
        uint32_t to = (uint32_t)(analysis->order.count * (i + 1) / STRETCHES);
        stretches[i] = (stretch_t){.analysis = analysis,
                                   .parents = parents,
                                   .events = {analysis->order.items + from, to - from, 0},
                                   .scanner = scanner_create(analysis->rules)};
    }
    parallel_for(STRETCHES, parallel_threads(analysis->threads), scan_stretch, stretches);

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
    return analysis_event(analysis, match->event)->kind == KIND_TOOL_CALL;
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

/* Correlations are found last; this moves each to the place of its last event. */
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

static void summarise(finder_t *finder, summary_t *summary, const match_t *match) {
    arena_t *arena = &finder->arena;
    if (!summary->count++) {
        summary->rule = match->rule;
        summary->first_us = timeline_start(finder->analysis->timeline, match->event);
    }
    summary->outcomes[match->outcome]++;
    uint32_t last = match->event;
    indexes_t events = match->events.count ? match->events : (indexes_t){&last, 1, 1};
    LIST_EACH (const uint32_t, event, events) {
        uint32_t call = finder->analysis->call_of_event[*event];
        if (call != INDEX_NONE) {
            map_put(arena, &summary->calls, MAP_KEY(call), summary);
        }
        if (summary->evidence.count < CITED_EVENTS) {
            LIST_PUSH(arena, &summary->evidence, *event);
        }
    }
}

static json_t *describe(const analysis_t *analysis, const summary_t *summary) {
    json_t *outcomes = json_object();
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        json_object_set_new(outcomes, outcome_names[outcome],
                            json_integer(summary->outcomes[outcome]));
    }
    json_t *row = rule_to_json(summary->rule);
    json_object_set_new(row, "count", json_integer(summary->count));
    json_object_set_new(row, "calls", json_integer(summary->calls.entries.count));
    json_object_set_new(row, "outcomes", outcomes);
    json_object_set_new(row, "time", json_from_time(summary->first_us));
    json_object_set_new(row, "evidence", findings_evidence(analysis->timeline, summary->evidence));
    return row;
}

static void write_findings(finder_t *finder) {
    const analysis_t *analysis = finder->analysis;
    map_t summaries = {0};
    LIST_EACH (const match_t, match, analysis->matches) {
        summarise(finder,
                  map_obtain(&finder->arena, &summaries, match->rule->id, sizeof(summary_t)),
                  match);
    }
    json_t *rows = json_array();
    LIST_EACH (const map_entry_t, entry, summaries.entries) {
        json_array_append_new(rows, describe(analysis, entry->value));
    }
    json_object_set_new(analysis->findings, "matches", rows);
}

void matches_find(analysis_t *analysis) {
    finder_t finder = {
        .analysis = analysis,
        .has_transcript = analysis_has_family(analysis, FAMILY_TRANSCRIPT),
    };
    scan_events(&finder);
    reconcile_outcomes(&finder);
    sort_matches(&finder);
    write_findings(&finder);
    report_doubts(&finder);
    arena_release(&finder.arena);
}
