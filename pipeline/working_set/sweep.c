/* Making the sweep. Each thread gathers by itself, and nothing that is merged depends on which
 * thread met which event. */
#include "pipeline/working_set/sweep.h"

#include "base/parallel.h"
#include "correlate/facts.h"
#include "correlate/matches.h"
#include "pipeline/working_set/nearest.h"

typedef struct {
    nearest_t first;
    nearest_t last;
} ends_t;

/* What is worked out once for events that are alike; see memos_t. */
typedef struct {
    bool is_known; /* the next four are */
    bool is_kept;
    bool is_removal;
    frequency_place_t protocol;
    frequency_place_t user_agent;
    struct sort *sorts[2]; /* by whether a canary was used, the one fact that is an event's own */
    census_memo_t census;
} memo_t;

#define MEMO_TRACES                                                                                \
    (SORT_TRACES | CENSUS_TRACES | TRACE_BIT(TRACE_METHOD) | TRACE_BIT(TRACE_EFFECT) |             \
     TRACE_BIT(TRACE_PROTOCOL) | TRACE_BIT(TRACE_USER_AGENT))

typedef struct {
    arena_t arena;
    scanner_t *scanner;
    const source_t *source; /* of the last event, */
    subject_t subject;      /* which is large, and mostly the same for the next */
    census_t census;
    ends_t *ends;          /* for each thinned log */
    log_counts_t **counts; /* likewise; NULL until it is met */
    LIST(swept_match_t) matches;
    char apart[CACHE_LINE_BYTES];
} sweeper_t;

typedef struct {
    const sweep_job_t *job;
    sweep_t *sweep;
    visit_t visit;
    void *context;
    arena_t arena;
    bool has_transcript;
    facts_t *facts;     /* for each source */
    map_t rule_indexes; /* by address */
    sweeper_t *sweepers;

    map_t first_matches; /* nearest_t, by rule and log */
} run_t;

static const rule_t *rule_of(const run_t *run, const swept_match_t *match) {
    return ruleset_rule(run->job->knowledge->rules, match->rule);
}

static swept_match_t match_of(const run_t *run, const hit_t *hit) {
    const uint32_t *index = map_get(&run->rule_indexes, MAP_KEY(hit->rule));
    return (swept_match_t){.event = hit->event, .rule = *index, .outcome = hit->outcome};
}

static bool is_always_kept(const event_t *event) {
    bool is_kept = !(event_is_exchange(event) || event->kind == KIND_CONNECTION);
    LIST_EACH (const trace_t, trace, event->traces) {
        is_kept |= trace->type == TRACE_CREDENTIAL_REVOKED ||
                   trace->type == TRACE_PRINCIPAL_REVOKED ||
                   trace->type == TRACE_CREDENTIAL_RESTORED;
    }
    return is_kept;
}

static frequency_place_t place_of_trace(const event_t *event, trace_type_t type) {
    return frequency_place(type, event_trace(event, type));
}

static void fill_memo(memo_t *memo, const event_t *event) {
    memo->is_known = true;
    memo->is_kept = is_always_kept(event);
    memo->is_removal = event_is_removal(event);
    memo->protocol = place_of_trace(event, TRACE_PROTOCOL);
    memo->user_agent = place_of_trace(event, TRACE_USER_AGENT);
}

static void try_rules(run_t *run, sweeper_t *sweeper, const stored_event_t *stored) {
    memo_t *memo = stored->memo;
    const event_t *event = &stored->event;
    const source_t *source = &run->job->sources.items[event_source(event)];
    subject_t *subject = &sweeper->subject;
    if (source != sweeper->source) {
        sweeper->source = source;
        *subject = (subject_t){.format = source->format,
                               .family = source->family,
                               .facts = run->facts[event_source(event)]};
    }
    subject->event = event;
    subject->number = stored->number;
    subject->position = (uint64_t)event_source(event) << 32 | event->part;
    facts_add_event(&subject->facts, run->job->case_file, event);
    subject->sort = &memo->sorts[text_is(subject->facts.of[FACT_CANARY_USED], "true")];
    hits_t hits = scanner_scan(sweeper->scanner, subject);
    LIST_EACH (const hit_t, hit, hits.list) {
        if (match_counts(hit->rule, false, event_is_exchange(event), run->has_transcript)) {
            LIST_PUSH(&sweeper->arena, &sweeper->matches, match_of(run, hit));
        }
    }
    if (hits.undecided.count) {
        event_set_add(&run->sweep->kept, stored->number);
    }
}

static void count_record(sweeper_t *sweeper, uint32_t log, const stored_event_t *stored) {
    const memo_t *memo = stored->memo;
    if (!sweeper->counts[log]) {
        sweeper->counts[log] = ARENA_NEW(&sweeper->arena, log_counts_t);
    }
    log_counts_t *counts = sweeper->counts[log];
    counts->records++;
    frequencies_add(&counts->frequencies, place_of_trace(&stored->event, TRACE_CLIENT));
    frequencies_add(&counts->frequencies, memo->protocol);
    frequencies_add(&counts->frequencies, memo->user_agent);
}

static void sweep_event(void *context, unsigned worker, const stored_event_t *stored) {
    run_t *run = context;
    sweeper_t *sweeper = &run->sweepers[worker];
    const event_t *event = &stored->event;
    memo_t *memo = stored->memo;
    if (!memo->is_known) {
        fill_memo(memo, event);
    }
    census_add_alike(&sweeper->census, event, run->job->sources.items[event_source(event)].family,
                     &memo->census);
    try_rules(run, sweeper, stored);
    run->visit(run->context, worker, stored);
    if (memo->is_kept || event->part == 0) {
        event_set_add(&run->sweep->kept, stored->number);
    }
    if (memo->is_removal) {
        event_set_add(&run->sweep->removals, stored->number);
    }
    const thinned_log_t *log = run->job->unloaded->log_of_source[event_source(event)];
    int64_t us = event_time(event);
    if (log && us != TIME_NONE) {
        ends_t *ends = &sweeper->ends[log->number];
        nearest_offer(&sweeper->arena, &ends->first, run->job->first_events, stored, us);
        nearest_offer(&sweeper->arena, &ends->last, 1, stored, -us);
        count_record(sweeper, log->number, stored);
    }
}

static void begin(run_t *run) {
    const sweep_job_t *job = run->job;
    run->facts = arena_alloc(&run->arena, job->sources.count, sizeof *run->facts);
    for (uint32_t i = 0; i < job->sources.count; i++) {
        const source_t *source = &job->sources.items[i];
        run->has_transcript |= source->family == FAMILY_TRANSCRIPT && source->events;
        run->facts[i] =
            facts_of_log(job->case_file, case_organisation(job->case_file, source->organisation));
    }
    for (uint32_t i = 0; i < ruleset_count(job->knowledge->rules); i++) {
        const rule_t *rule = ruleset_rule(job->knowledge->rules, i);
        *(uint32_t *)map_obtain(&run->arena, &run->rule_indexes, MAP_KEY(rule), sizeof i) = i;
    }
    run->sweepers = arena_alloc(&run->arena, job->workers, sizeof *run->sweepers);
    for (sweeper_t *sweeper = run->sweepers; sweeper < run->sweepers + job->workers; sweeper++) {
        sweeper->scanner = scanner_create(job->knowledge->rules);
        sweeper->ends = arena_alloc(&sweeper->arena, job->unloaded->logs.count, sizeof(ends_t));
        sweeper->counts =
            arena_alloc(&sweeper->arena, job->unloaded->logs.count, sizeof *sweeper->counts);
    }
    event_set_reserve(&run->sweep->kept, store_event_limit(job->store));
    event_set_reserve(&run->sweep->removals, store_event_limit(job->store));
}

static void keep_ends(run_t *run) {
    for (uint32_t log = 0; log < run->job->unloaded->logs.count; log++) {
        ends_t ends = {0};
        for (unsigned i = 0; i < run->job->workers; i++) {
            const ends_t *own = &run->sweepers[i].ends[log];
            nearest_merge(&run->arena, &ends.first, run->job->first_events, &own->first);
            nearest_merge(&run->arena, &ends.last, 1, &own->last);
        }
        nearest_add_to(&ends.first, &run->sweep->kept);
        nearest_add_to(&ends.last, &run->sweep->kept);
    }
}

static void sum_counts(run_t *run) {
    uint32_t logs = run->job->unloaded->logs.count;
    run->sweep->counts = arena_alloc(&run->sweep->arena, logs, sizeof *run->sweep->counts);
    for (uint32_t log = 0; log < logs; log++) {
        log_counts_t *sum = &run->sweep->counts[log];
        for (unsigned i = 0; i < run->job->workers; i++) {
            const log_counts_t *own = run->sweepers[i].counts[log];
            if (own) {
                sum->records += own->records;
                frequencies_merge(&sum->frequencies, &own->frequencies);
            }
        }
    }
}

static int compare_matches(const void *left, const void *right) {
    const swept_match_t *a = left;
    const swept_match_t *b = right;
    return a->event != b->event ? COMPARE(a->event, b->event) : COMPARE(a->rule, b->rule);
}

static void gather_matches(run_t *run) {
    sweep_t *sweep = run->sweep;
    scanner_t *whole = scanner_create(run->job->knowledge->rules);
    for (unsigned i = 0; i < run->job->workers; i++) {
        scanner_absorb(whole, run->sweepers[i].scanner);
        LIST_EACH (const swept_match_t, match, run->sweepers[i].matches) {
            LIST_PUSH(&sweep->arena, &sweep->matches, *match);
        }
    }
    hits_t hits = scanner_conclude(whole);
    LIST_EACH (const hit_t, hit, hits.list) {
        swept_match_t match = match_of(run, hit);
        if (match_counts(hit->rule, false, true, run->has_transcript)) {
            match.members_from = sweep->members.count;
            LIST_EACH (const uint32_t, event, hit->events) {
                LIST_PUSH(&sweep->arena, &sweep->members, *event);
            }
            match.members_to = sweep->members.count;
            LIST_PUSH(&sweep->arena, &sweep->matches, match);
        }
    }
    scanner_free(whole);
    LIST_SORT(&sweep->matches, compare_matches);
}

static uint32_t first_match_on(const sweep_t *sweep, uint32_t event) {
    uint32_t low = 0;
    for (uint32_t high = sweep->matches.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (sweep->matches.items[middle].event < event) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void weigh_matches(void *context, unsigned worker, const stored_event_t *stored) {
    (void)worker;
    run_t *run = context;
    sweep_t *sweep = run->sweep;
    const event_t *event = &stored->event;
    const thinned_log_t *log = run->job->unloaded->log_of_source[event_source(event)];
    const rule_t *best = NULL;
    for (uint32_t i = first_match_on(sweep, stored->number);
         i < sweep->matches.count && sweep->matches.items[i].event == stored->number; i++) {
        const swept_match_t *match = &sweep->matches.items[i];
        const rule_t *rule = rule_of(run, match);
        best = census_prefers(rule, best) ? rule : best;
        if (match_is_read(rule, match->outcome)) {
            event_set_add(&sweep->kept, stored->number);
        } else if (log) {
            const uint32_t key[] = {match->rule, log->number};
            nearest_t *first =
                map_obtain(&run->arena, &run->first_matches, MAP_KEY(key), sizeof *first);
            nearest_offer(&run->arena, first, CITED_EVENTS, stored, logged_time(event));
        }
    }
    if (best) {
        census_add_match(&sweep->census, event, run->job->sources.items[event_source(event)].family,
                         best);
    }
}

/* Only now are a correlation's matches known, so the events are read again. */
static void weigh_all_matches(run_t *run) {
    event_set_t matched = {0};
    LIST_EACH (const swept_match_t, match, run->sweep->matches) {
        event_set_add(&matched, match->event);
    }
    store_scan(run->job->store, &(selection_t){.events = &matched}, weigh_matches, run);
    LIST_EACH (const map_entry_t, entry, run->first_matches.entries) {
        nearest_add_to(entry->value, &run->sweep->kept);
    }
    event_set_release(&matched);
}

void sweep_run(const sweep_job_t *job, sweep_t *sweep, visit_t visit, void *context) {
    run_t run = {.job = job, .sweep = sweep, .visit = visit, .context = context};
    begin(&run);
    selection_t selection = {.sources = job->unloaded->is_swept,
                             .flags = READ_WHOLE,
                             .memos = {sizeof(memo_t), MEMO_TRACES},
                             .workers = job->workers,
                             .progress = job->progress,
                             .stage = "trying the rules"};
    store_scan(job->store, &selection, sweep_event, &run);
    keep_ends(&run);
    sum_counts(&run);
    gather_matches(&run);
    for (sweeper_t *sweeper = run.sweepers; sweeper < run.sweepers + job->workers; sweeper++) {
        census_merge(&sweep->census, &sweeper->census);
        census_release(&sweeper->census);
        scanner_free(sweeper->scanner);
        arena_release(&sweeper->arena);
    }
    weigh_all_matches(&run);
    for (uint32_t i = 0; i < job->sources.count; i++) {
        if (job->unloaded->log_of_source[i]) {
            gaps_find_edges(job->store, i, &job->sources.items[i], &sweep->kept);
        }
    }
    sweep->is_made = true;
    arena_release(&run.arena);
}

void sweep_release(sweep_t *sweep) {
    census_release(&sweep->census);
    event_set_release(&sweep->kept);
    event_set_release(&sweep->removals);
    arena_release(&sweep->finds.arena);
    arena_release(&sweep->arena);
    *sweep = (sweep_t){0};
}
