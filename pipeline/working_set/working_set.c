#include "pipeline/working_set.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "pipeline/desk/names.h"
#include "pipeline/working_set/fetch.h"

#define TRAFFIC_KINDS (1U << KIND_REQUEST | 1U << KIND_API_CALL | 1U << KIND_CONNECTION)
/* Correlating an event takes about as long as reading this many. */
#define READS_A_CORRELATION 50

/* A resolver's lines may be in one file with its host's own. */
static bool holds_traffic(store_t *store, uint32_t index, const source_t *source) {
    if (source->family != FAMILY_DNS) {
        return source->family != FAMILY_NONE && source->family != FAMILY_TRANSCRIPT &&
               !family_is_of_host(source->family);
    }
    event_set_t others = {0};
    store_find_kinds(store, index, ~TRAFFIC_KINDS, &others);
    bool has_others = event_set_next(&others, 0, EVENT_NONE) != EVENT_NONE;
    event_set_release(&others);
    return !has_others;
}

static bool thinned_outnumber_rest(const working_set_t *set, int64_t times) {
    int64_t balance = 0;
    for (uint32_t i = 0; i < set->job.sources.count; i++) {
        int64_t events = (int64_t)set->job.sources.items[i].events;
        balance += set->unloaded.log_of_source[i] ? events : -events * times;
    }
    return balance > 0;
}

/* With only the wants that every correlation has. */
static void list_thinned(working_set_t *set, const bool *is_swept) {
    set->unloaded = unloaded_plan(&set->arena, set->job.case_file, set->job.sources, is_swept,
                                  set->small_log_events);
    set->unloaded.census = &set->sweep.census;
}

static void plan(working_set_t *set, const correlation_job_t *job) {
    sources_t sources = set->job.sources;
    bool *is_swept = arena_alloc(&set->arena, sources.count, sizeof *is_swept);
    for (uint32_t i = 0; i < sources.count; i++) {
        is_swept[i] = holds_traffic(set->job.store, i, &sources.items[i]);
    }
    uint32_t small = job->small_log_events ? job->small_log_events : SMALL_LOG_EVENTS;
    /* Whether a log is near the sandbox is judged by its first events. */
    set->job.first_events = small < LIMIT_LINK_CANDIDATES ? small : LIMIT_LINK_CANDIDATES;
    set->small_log_events = small;
    list_thinned(set, is_swept);
    /* Correlating again and again is not worth saving less than half. */
    if (job->loads_all || (!job->small_log_events && !thinned_outnumber_rest(set, 1))) {
        set->unloaded.logs.count = 0;
    }
}

/* Native fields are most of the size of an event, and only rules read them. */
static void find_bare_kinds(working_set_t *set) {
    sources_t sources = set->job.sources;
    map_t by_format = {0};
    set->bare_kinds = arena_alloc(&set->arena, sources.count, sizeof *set->bare_kinds);
    for (uint32_t i = 0; i < sources.count; i++) {
        const source_t *source = &sources.items[i];
        const uint32_t *known = map_get(&by_format, source->format);
        set->bare_kinds[i] =
            known ? *known : ~ruleset_native_kinds(set->job.knowledge->rules, source);
        map_put(&set->arena, &by_format, source->format, &set->bare_kinds[i]);
    }
}

/* With the others on its line, so that its place there can be counted. */
static void choose_named(working_set_t *set, text_t name) {
    citation_t citation;
    names_find_events(set->job.store, name, &set->chosen);
    if (citation_parse(name, &citation) && citation.place) {
        citation.place = 0;
        names_find_events(set->job.store, citation_format(&set->arena, citation), &set->chosen);
    }
}

static void choose_first(working_set_t *set) {
    const case_t *case_file = set->job.case_file;
    event_set_add_all(&set->chosen, &set->sweep.kept);
    for (uint32_t i = 0; i < set->job.sources.count; i++) {
        if (!set->unloaded.log_of_source[i]) {
            store_find_kinds(set->job.store, i, UINT32_MAX, &set->chosen);
        }
    }
    LIST_EACH (const ruling_t, ruling, case_file->rulings) {
        choose_named(set, ruling->event);
    }
    LIST_EACH (const analyst_entry_t, entry, case_file->analyst) {
        LIST_EACH (const text_t, name, entry->events) {
            choose_named(set, *name);
        }
    }
}

static void choose_start(working_set_t *set, uint32_t source, uint32_t count) {
    event_t place = {.spans = {&(span_t){.source = source}, 1, 1}};
    for (; place.part < count; place.part++) {
        uint32_t number = store_number_of(set->job.store, &place);
        if (number != EVENT_NONE) {
            event_set_add(&set->chosen, number);
        }
    }
}

static void begin_with_sweep(working_set_t *set) {
    LIST_EACH (thinned_log_t *, log, set->unloaded.logs) {
        const log_counts_t *counts = &set->sweep.counts[(*log)->number];
        (*log)->frequencies = &counts->frequencies;
        (*log)->records = counts->records;
    }
    choose_first(set);
}

/* The first events of a log's earliest file stand for those that the sweep will keep. */
static void begin_trial(working_set_t *set) {
    const source_t *sources = set->job.sources.items;
    const source_t **earliest =
        arena_alloc(&set->arena, set->unloaded.logs.count, sizeof *earliest);
    for (uint32_t i = 0; i < set->job.sources.count; i++) {
        const thinned_log_t *log = set->unloaded.log_of_source[i];
        if (log && (!earliest[log->number] ||
                    time_before(sources[i].first_us, earliest[log->number]->first_us))) {
            earliest[log->number] = &sources[i];
        }
    }
    for (uint32_t i = 0; i < set->job.sources.count; i++) {
        const thinned_log_t *log = set->unloaded.log_of_source[i];
        if (log) {
            choose_start(set, i, earliest[log->number] == &sources[i] ? set->job.first_events : 1);
        }
    }
    choose_first(set);
}

static void sweep(working_set_t *set, const analysis_t *analysis) {
    fetch_while_sweeping(&set->job, &set->sweep, analysis);
    list_thinned(set, set->unloaded.is_swept);
    event_set_release(&set->chosen);
    begin_with_sweep(set);
}

bool working_set_open(working_set_t *set, store_t *store, case_t *case_file,
                      const correlation_job_t *job, failure_t *failure) {
    timeline_t listed;
    if (!store_load_sources(store, &set->arena, &listed, failure)) {
        return false;
    }
    case_infer_operator(case_file, &listed);
    set->job = (sweep_job_t){.store = store,
                             .case_file = case_file,
                             .knowledge = job->knowledge,
                             .unloaded = &set->unloaded,
                             .sources = listed.sources,
                             .workers = parallel_threads(job->threads),
                             .progress = job->progress};
    plan(set, job);
    find_bare_kinds(set);
    if (!set->unloaded.logs.count) {
        return true;
    }
    if (!sweep_take_kept(&set->job, &set->sweep, failure)) {
        return false;
    }
    if (set->sweep.is_made) {
        begin_with_sweep(set);
    } else if (job->small_log_events || thinned_outnumber_rest(set, READS_A_CORRELATION)) {
        begin_trial(set);
    } else {
        sweep(set, &(analysis_t){.case_file = case_file});
    }
    return true;
}

static bool holds_any_member(const working_set_t *set, const swept_match_t *match) {
    for (uint32_t i = match->members_from; i < match->members_to; i++) {
        if (event_set_holds(&set->chosen, set->sweep.members.items[i])) {
            return true;
        }
    }
    return false;
}

/* A correlation rule's match is held whole or not at all, so that it is found or counted once. */
static void complete_matches(working_set_t *set) {
    event_set_t members = {0};
    LIST_EACH (const swept_match_t, match, set->sweep.matches) {
        bool is_held = holds_any_member(set, match);
        for (uint32_t i = match->members_from; is_held && i < match->members_to; i++) {
            event_set_add(&members, set->sweep.members.items[i]);
        }
    }
    event_set_add_all(&set->chosen, &members);
    event_set_release(&members);
}

static void count_other_matches(working_set_t *set) {
    const ruleset_t *rules = set->job.knowledge->rules;
    unloaded_matches_t *by_rule = arena_alloc(&set->arena, ruleset_count(rules), sizeof *by_rule);
    LIST_EACH (const swept_match_t, match, set->sweep.matches) {
        if (!event_set_holds(&set->chosen, match->event)) {
            by_rule[match->rule].rule = ruleset_rule(rules, match->rule);
            by_rule[match->rule].outcomes[match->outcome]++;
        }
    }
    set->unloaded.matches.count = 0;
    for (uint32_t i = 0; i < ruleset_count(rules); i++) {
        if (by_rule[i].rule) {
            LIST_PUSH(&set->arena, &set->unloaded.matches, by_rule[i]);
        }
    }
}

bool working_set_load(working_set_t *set, arena_t *arena, analysis_t *analysis,
                      failure_t *failure) {
    loading_t loading = {.bare_kinds = set->bare_kinds, .progress = set->job.progress};
    if (set->unloaded.logs.count) {
        complete_matches(set);
        count_other_matches(set);
        analysis->unloaded = &set->unloaded;
        loading.chosen = &set->chosen;
    }
    return store_load_events(set->job.store, arena, loading, analysis->timeline, failure);
}

bool working_set_grow(working_set_t *set, const analysis_t *analysis) {
    if (!set->unloaded.logs.count) {
        return false;
    }
    if (!set->sweep.is_made) {
        sweep(set, analysis);
        return true;
    }
    uint32_t before = event_set_count(&set->chosen, 0, EVENT_NONE);
    fetch_wanted(&set->job, &set->sweep, analysis, &set->chosen);
    LIST_EACH (const uint64_t, id, set->unloaded.wanted_ids) {
        store_find_id(set->job.store, *id, &set->chosen);
    }
    set->unloaded.wanted_ids.count = 0;
    return event_set_count(&set->chosen, 0, EVENT_NONE) > before;
}

bool working_set_finish(working_set_t *set, failure_t *failure) {
    return sweep_keep(&set->job, &set->sweep, failure);
}

void working_set_release(working_set_t *set) {
    sweep_release(&set->sweep);
    event_set_release(&set->chosen);
    arena_release(&set->arena);
    *set = (working_set_t){0};
}

static bool is_left_out(void *chosen, unsigned worker, const stored_event_t *stored) {
    (void)worker;
    return !event_set_holds(chosen, stored->number);
}

void working_set_visit_rest(const working_set_t *set, visit_t visit, void *context) {
    selection_t selection = {
        .sources = set->unloaded.is_swept, .passes = is_left_out, .context = (void *)&set->chosen};
    if (set->unloaded.logs.count) {
        store_scan(set->job.store, &selection, visit, context);
    }
}

void working_set_visit_matches(const working_set_t *set, left_match_t visit, void *context) {
    arena_t scratch = {0};
    LIST_EACH (const swept_match_t, match, set->sweep.matches) {
        const stored_event_t *stored =
            event_set_holds(&set->chosen, match->event)
                ? NULL
                : store_event(set->job.store, &scratch, match->event, READ_WHOLE);
        if (stored) {
            visit(context, &stored->event, ruleset_rule(set->job.knowledge->rules, match->rule),
                  match->outcome);
        }
        arena_reset(&scratch);
    }
    arena_release(&scratch);
}
