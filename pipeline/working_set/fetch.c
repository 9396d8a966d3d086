/* One scan meets all the open wants. It reads only the packs that the indexes and times allow. */
#include "pipeline/working_set/fetch.h"

#include "base/parallel.h"
#include "pipeline/working_set/nearest.h"

/* Searched around a window, so that a clock which moves a little needs no second search. */
#define SPARE_US (10 * MINUTE_US)

/* The open wants of one thinned log. */
typedef struct {
    want_index_t wants;
    window_t period; /* in which it must be read through */
} search_t;

typedef struct {
    arena_t arena;
    arena_t scratch;
    nearest_t *nearest; /* by a want's slot */
    char apart[CACHE_LINE_BYTES];
} seeker_t;

typedef struct {
    const sweep_job_t *job;
    const analysis_t *analysis;
    event_set_t *chosen;
    arena_t arena;
    search_t *searches; /* for each log */
    wants_t open;       /* by slot */
    texts_t indexed;
    bool seeks_removals;
    seeker_t *seekers;
} fetch_t;

static bool window_is_within(window_t inner, window_t outer) {
    return window_length(inner) < 0 ||
           (inner.from_us >= outer.from_us && inner.to_us <= outer.to_us);
}

static bool seeks_nearest(const want_t *want) {
    return want_nearest(want->kind) && !want->has_nearest;
}

static void open_want(fetch_t *fetch, search_t *search, want_t *want) {
    bool is_timed = window_length(want->window) >= 0;
    want->searched = is_timed ? window_widen(want->window, SPARE_US) : WINDOW_EMPTY;
    want->slot = fetch->open.count;
    LIST_PUSH(&fetch->arena, &fetch->open, want);
    want_index_add(&fetch->arena, &search->wants, want);
    if (want->indexed.size) {
        LIST_PUSH(&fetch->arena, &fetch->indexed, want->indexed);
    } else if (want->kind == WANT_REMOVAL) {
        fetch->seeks_removals = true;
    } else {
        search->period =
            window_join(search->period, seeks_nearest(want) ? ALL_TIME : want->searched);
    }
}

static void open_wants(fetch_t *fetch, const thinned_log_t *log) {
    search_t *search = &fetch->searches[log->number];
    search->period = WINDOW_EMPTY;
    for (size_t kind = 0; kind < WANT_KIND_COUNT; kind++) {
        LIST_EACH (const map_entry_t, entry, log->wants[kind].entries) {
            want_t *want = entry->value;
            if (seeks_nearest(want) ||
                !window_is_within(window_overlap(want->window, ALL_TIME), want->searched)) {
                open_want(fetch, search, want);
            }
            want->window = WINDOW_EMPTY;
        }
    }
}

static void seek_in_event(void *context, unsigned worker, const stored_event_t *stored) {
    fetch_t *fetch = context;
    seeker_t *seeker = &fetch->seekers[worker];
    const event_t *event = &stored->event;
    uint32_t log = fetch->job->unloaded->log_of_source[event_source(event)]->number;
    const search_t *search = &fetch->searches[log];
    wants_t fitting = {0};
    wants_find(fetch->analysis, &search->wants, &seeker->scratch, event, &fitting);
    int64_t us = logged_time(event);
    LIST_EACH (want_t *, each, fitting) {
        const want_t *want = *each;
        if (window_holds(want->searched, us)) {
            event_set_add(fetch->chosen, stored->number);
        } else if (seeks_nearest(want)) {
            int64_t distance = later_us(want->searched.from_us - us, us - want->searched.to_us);
            nearest_offer(&seeker->arena, &seeker->nearest[want->slot], want_nearest(want->kind),
                          stored, distance);
        }
    }
    arena_reset(&seeker->scratch);
}

static void scan(fetch_t *fetch, const sweep_t *sweep) {
    const sweep_job_t *job = fetch->job;
    event_set_t likely = {0};
    bool *is_thinned = arena_alloc(&fetch->arena, job->sources.count, sizeof *is_thinned);
    for (uint32_t source = 0; source < job->sources.count; source++) {
        const thinned_log_t *log = job->unloaded->log_of_source[source];
        is_thinned[source] = log;
        if (log) {
            store_find_logged(job->store, source, fetch->searches[log->number].period, &likely);
        }
    }
    store_find_values(job->store, fetch->indexed, &likely);
    if (fetch->seeks_removals) {
        event_set_add_all(&likely, &sweep->removals);
    }
    selection_t selection = {.events = &likely,
                             .sources = is_thinned,
                             .workers = job->workers,
                             .progress = job->progress,
                             .stage = "finding related events"};
    event_set_reserve(fetch->chosen, store_event_limit(job->store));
    store_scan(job->store, &selection, seek_in_event, fetch);
    event_set_release(&likely);
}

static void settle_want(fetch_t *fetch, want_t *want) {
    if (!seeks_nearest(want)) {
        return;
    }
    nearest_t nearest = {0};
    for (unsigned i = 0; i < fetch->job->workers; i++) {
        nearest_merge(&fetch->arena, &nearest, want_nearest(want->kind),
                      &fetch->seekers[i].nearest[want->slot]);
    }
    nearest_add_to(&nearest, fetch->chosen);
    want->has_nearest = true;
    want->searched = nearest.left_some_out ? want->searched : ALL_TIME;
}

void fetch_wanted(const sweep_job_t *job, const sweep_t *sweep, const analysis_t *analysis,
                  event_set_t *chosen) {
    const unloaded_t *unloaded = job->unloaded;
    fetch_t fetch = {.job = job, .analysis = analysis, .chosen = chosen};
    fetch.searches = arena_alloc(&fetch.arena, unloaded->logs.count, sizeof *fetch.searches);
    LIST_EACH (thinned_log_t *, log, unloaded->logs) {
        open_wants(&fetch, *log);
    }
    fetch.seekers = arena_alloc(&fetch.arena, job->workers, sizeof *fetch.seekers);
    for (seeker_t *seeker = fetch.seekers; seeker < fetch.seekers + job->workers; seeker++) {
        seeker->nearest = arena_alloc(&seeker->arena, fetch.open.count, sizeof(nearest_t));
    }
    scan(&fetch, sweep);
    LIST_EACH (want_t *, want, fetch.open) {
        settle_want(&fetch, *want);
    }
    for (seeker_t *seeker = fetch.seekers; seeker < fetch.seekers + job->workers; seeker++) {
        arena_release(&seeker->arena);
        arena_release(&seeker->scratch);
    }
    arena_release(&fetch.arena);
}
