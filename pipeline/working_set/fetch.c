/* One scan meets all the open wants. It reads only what the indexes, the times and earlier finds
 * allow, and gives the same events with those finds as without. */
#include "pipeline/working_set/fetch.h"

#include "base/parallel.h"
#include "pipeline/working_set/nearest.h"

/* Searched around a window, so that a clock which moves a little needs no second search. */
#define SPARE_US (10 * MINUTE_US)
/* A find has this many times the nearest events that its want takes, for the same reason. */
#define SPARE_NEAREST 2
/* Beyond any time that an event can have. */
#define ENDLESS ((window_t){INT64_MIN / 2, INT64_MAX / 2})

/* The open wants of one thinned log. */
typedef struct {
    want_index_t wants;
    window_t period; /* in which it must be read through */
} search_t;

typedef struct {
    want_t *want;
    text_t key;         /* under which to keep what is found, or empty */
    const find_t *find; /* whose events are read in place of the log, or NULL */
} open_want_t;

/* The events that fit one want. */
typedef struct {
    indexes_t within;
    nearest_t nearest;
} fits_t;

typedef struct {
    arena_t arena;
    arena_t scratch;
    fits_t *fits; /* by a want's slot */
    char apart[CACHE_LINE_BYTES];
} seeker_t;

typedef struct {
    const sweep_job_t *job;
    sweep_t *sweep;
    const analysis_t *analysis;
    event_set_t *chosen;
    bool uses_finds;
    arena_t arena;
    search_t *searches;     /* for each log */
    LIST(open_want_t) open; /* by slot */
    event_set_t likely;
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

static void choose_what_to_read(fetch_t *fetch, search_t *search, const open_want_t *open) {
    const want_t *want = open->want;
    if (open->find) {
        LIST_EACH (const uint32_t, event, open->find->events) {
            event_set_add(&fetch->likely, *event);
        }
    } else if (want->indexed.size) {
        LIST_PUSH(&fetch->arena, &fetch->indexed, want->indexed);
    } else if (want->kind == WANT_REMOVAL) {
        fetch->seeks_removals = true;
    } else {
        search->period =
            window_join(search->period, seeks_nearest(want) ? ALL_TIME : want->searched);
    }
}

static void open_want(fetch_t *fetch, const thinned_log_t *log, want_t *want) {
    bool is_timed = window_length(want->window) >= 0;
    want->searched = is_timed ? window_widen(want->window, SPARE_US) : WINDOW_EMPTY;
    want->slot = fetch->open.count;
    open_want_t open = {want, finds_key(&fetch->arena, fetch->job->case_file, log, want), NULL};
    const find_t *find = fetch->uses_finds ? finds_get(&fetch->sweep->finds, open.key) : NULL;
    open.find = find && window_is_within(want->searched, find->complete) ? find : NULL;
    /* A find with the nearest events is worth more than one of a window alone. */
    if (open.find || (want_nearest(want->kind) && want->has_nearest)) {
        open.key = (text_t){0};
    }
    LIST_PUSH(&fetch->arena, &fetch->open, open);
    want_index_add(&fetch->arena, &fetch->searches[log->number].wants, want);
    choose_what_to_read(fetch, &fetch->searches[log->number], &open);
}

static void open_wants(fetch_t *fetch, const thinned_log_t *log) {
    fetch->searches[log->number].period = WINDOW_EMPTY;
    for (size_t kind = 0; kind < WANT_KIND_COUNT; kind++) {
        LIST_EACH (const map_entry_t, entry, log->wants[kind].entries) {
            want_t *want = entry->value;
            if (seeks_nearest(want) ||
                !window_is_within(window_overlap(want->window, ALL_TIME), want->searched)) {
                open_want(fetch, log, want);
            }
        }
    }
}

static void seek_in_event(void *context, unsigned worker, const stored_event_t *stored) {
    fetch_t *fetch = context;
    seeker_t *seeker = &fetch->seekers[worker];
    const event_t *event = &stored->event;
    const thinned_log_t *log = fetch->job->unloaded->log_of_source[event_source(event)];
    if (!log) {
        return;
    }
    const search_t *search = &fetch->searches[log->number];
    wants_t fitting = {0};
    wants_find(fetch->analysis, &search->wants, &seeker->scratch, event, &fitting);
    int64_t us = logged_time(event);
    LIST_EACH (want_t *, each, fitting) {
        const want_t *want = *each;
        fits_t *fits = &seeker->fits[want->slot];
        if (window_holds(want->searched, us)) {
            LIST_PUSH(&seeker->arena, &fits->within, stored->number);
        } else if (seeks_nearest(want)) {
            int64_t distance = later_us(want->searched.from_us - us, us - want->searched.to_us);
            nearest_offer(&seeker->arena, &fits->nearest, SPARE_NEAREST * want_nearest(want->kind),
                          stored, distance);
        }
    }
    arena_reset(&seeker->scratch);
}

static void scan(fetch_t *fetch) {
    const sweep_job_t *job = fetch->job;
    bool *is_thinned = arena_alloc(&fetch->arena, job->sources.count, sizeof *is_thinned);
    for (uint32_t source = 0; source < job->sources.count; source++) {
        const thinned_log_t *log = job->unloaded->log_of_source[source];
        is_thinned[source] = log;
        if (log) {
            store_find_logged(job->store, source, fetch->searches[log->number].period,
                              &fetch->likely);
        }
    }
    store_find_values(job->store, fetch->indexed, &fetch->likely);
    if (fetch->seeks_removals) {
        event_set_add_all(&fetch->likely, &fetch->sweep->removals);
    }
    selection_t selection = {.events = &fetch->likely,
                             .sources = is_thinned,
                             .workers = job->workers,
                             .progress = job->progress,
                             .stage = "finding related events"};
    store_scan(job->store, &selection, seek_in_event, fetch);
}

static void scan_in_sweep(fetch_t *fetch) {
    sweep_run(fetch->job, fetch->sweep, seek_in_event, fetch);
}

static fits_t gather_fits(const fetch_t *fetch, arena_t *arena, const want_t *want) {
    fits_t all = {0};
    for (unsigned i = 0; i < fetch->job->workers; i++) {
        const fits_t *own = &fetch->seekers[i].fits[want->slot];
        LIST_EACH (const uint32_t, event, own->within) {
            LIST_PUSH(arena, &all.within, *event);
        }
        nearest_merge(arena, &all.nearest, SPARE_NEAREST * want_nearest(want->kind), &own->nearest);
    }
    return all;
}

static void keep_find(fetch_t *fetch, arena_t *arena, const open_want_t *open, fits_t fits) {
    find_t find = {fits.within, open->want->searched};
    LIST_EACH (const near_event_t, event, fits.nearest.heap) {
        LIST_PUSH(arena, &find.events, event->number);
    }
    if (seeks_nearest(open->want)) {
        find.complete = fits.nearest.left_some_out
                            ? window_widen(find.complete, nearest_reach(&fits.nearest) - 1)
                            : ENDLESS;
    }
    finds_put(&fetch->sweep->finds, open->key, find);
}

/* Whether no event that a find lacks could be among the nearest. */
static bool is_enough(const find_t *find, const want_t *want, const nearest_t *nearest) {
    return window_is_within(ENDLESS, find->complete) ||
           (nearest->left_some_out &&
            window_is_within(window_widen(want->searched, nearest_reach(nearest)), find->complete));
}

/* False when it is still open. */
static bool settle_want(fetch_t *fetch, arena_t *scratch, const open_want_t *open) {
    want_t *want = open->want;
    fits_t fits = gather_fits(fetch, scratch, want);
    LIST_EACH (const uint32_t, event, fits.within) {
        event_set_add(fetch->chosen, *event);
    }
    if (open->key.size) {
        keep_find(fetch, scratch, open, fits);
    }
    if (!seeks_nearest(want)) {
        return true;
    }
    nearest_t nearest = {0};
    nearest_merge(scratch, &nearest, want_nearest(want->kind), &fits.nearest);
    if (open->find && !is_enough(open->find, want, &nearest)) {
        return false;
    }
    nearest_add_to(&nearest, fetch->chosen);
    want->has_nearest = true;
    want->searched = nearest.left_some_out ? want->searched : ALL_TIME;
    return true;
}

static bool settle_wants(fetch_t *fetch) {
    arena_t scratch = {0};
    bool are_met = true;
    LIST_EACH (const open_want_t, open, fetch->open) {
        are_met &= settle_want(fetch, &scratch, open);
        arena_reset(&scratch);
    }
    arena_release(&scratch);
    return are_met;
}

/* False when some find was not enough for its want. */
static bool meet_wants(fetch_t fetch, void (*read)(fetch_t *)) {
    const sweep_job_t *job = fetch.job;
    fetch.searches = arena_alloc(&fetch.arena, job->unloaded->logs.count, sizeof *fetch.searches);
    LIST_EACH (thinned_log_t *, log, job->unloaded->logs) {
        open_wants(&fetch, *log);
    }
    fetch.seekers = arena_alloc(&fetch.arena, job->workers, sizeof *fetch.seekers);
    for (seeker_t *seeker = fetch.seekers; seeker < fetch.seekers + job->workers; seeker++) {
        seeker->fits = arena_alloc(&seeker->arena, fetch.open.count, sizeof *seeker->fits);
    }
    read(&fetch);
    bool are_met = settle_wants(&fetch);
    for (seeker_t *seeker = fetch.seekers; seeker < fetch.seekers + job->workers; seeker++) {
        arena_release(&seeker->arena);
        arena_release(&seeker->scratch);
    }
    event_set_release(&fetch.likely);
    arena_release(&fetch.arena);
    return are_met;
}

static void empty_windows(const thinned_log_t *log) {
    for (size_t kind = 0; kind < WANT_KIND_COUNT; kind++) {
        LIST_EACH (const map_entry_t, entry, log->wants[kind].entries) {
            ((want_t *)entry->value)->window = WINDOW_EMPTY;
        }
    }
}

void fetch_wanted(const sweep_job_t *job, sweep_t *sweep, const analysis_t *analysis,
                  event_set_t *chosen) {
    fetch_t fetch = {
        .job = job, .sweep = sweep, .analysis = analysis, .chosen = chosen, .uses_finds = true};
    if (!meet_wants(fetch, scan)) {
        fetch.uses_finds = false;
        meet_wants(fetch, scan);
    }
    LIST_EACH (thinned_log_t *, log, job->unloaded->logs) {
        empty_windows(*log);
    }
}

void fetch_while_sweeping(const sweep_job_t *job, sweep_t *sweep, const analysis_t *analysis) {
    event_set_t chosen = {0};
    meet_wants((fetch_t){.job = job, .sweep = sweep, .analysis = analysis, .chosen = &chosen},
               scan_in_sweep);
    event_set_release(&chosen);
}
