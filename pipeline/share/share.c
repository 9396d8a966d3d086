/* Turns requests and API calls into sightings, leaving out what is common or could be guessed. */
#include "pipeline/share/share.h"

#include "base/address.h"
#include "base/parallel.h"
#include "store/events.h"

/* A path is rare when it was asked for no more often than this. */
#define RARE_PATH_REQUESTS 3
/* Sightings of one client doing one thing with one credential. */
#define MOST_REPEATS 16
#define EXCHANGES (1U << KIND_REQUEST | 1U << KIND_API_CALL)

typedef struct {
    arena_t *arena;
    arena_t scratch;
    const timeline_t *timeline;
    const share_job_t *job;
    window_t period;
    map_t path_counts; /* of the distinctive paths in the period */
    map_t repeat_counts;
    map_t clocks; /* by stream */
    indicators_t indicators;
} sharing_t;

static uint32_t *counter(sharing_t *sharing, map_t *counts, text_t key) {
    return map_obtain(sharing->arena, counts, key, sizeof(uint32_t));
}

static text_t object_of(const event_t *event) {
    return text_or(event_trace(event, TRACE_PATH), event_trace(event, TRACE_RESOURCE));
}

static text_t distinctive_trace(const event_t *event, trace_type_t type) {
    text_t id = event_trace(event, type);
    return id_is_distinctive(id) ? id : (text_t){0};
}

/* An API's paths follow a public pattern, unless they name an object. */
static bool has_rare_path(const sharing_t *sharing, const event_t *event) {
    const uint32_t *count = map_get(&sharing->path_counts, object_of(event));
    bool is_named = event->kind == KIND_REQUEST || event_trace(event, TRACE_RESOURCE).size;
    return is_named && count && *count <= RARE_PATH_REQUESTS;
}

static bool is_in_period(const sharing_t *sharing, const event_t *event) {
    return event_time(event) != TIME_NONE && window_holds(sharing->period, event_time(event));
}

/* A URL repeats the whole object; a command such as kubectl's, only its last part or the action. */
static texts_t subjects_of(arena_t *arena, const event_t *event) {
    texts_t subjects = {0};
    text_t object = subject_spell(arena, object_of(event));
    texts_add_new(arena, &subjects, object.size ? object : subject_spell(arena, event->action));
    texts_add_new(arena, &subjects, text_basename(object));
    return subjects;
}

static void add_mark(sharing_t *sharing, sighting_t *sighting, mark_kind_t kind, text_t value,
                     text_t detail) {
    if (value.size) {
        texts_add_new(sharing->arena, &sighting->marks[kind],
                      mark_make(sharing->arena, &sharing->job->key, kind, value, detail));
    }
}

static void add_marks(sharing_t *sharing, sighting_t *sighting, const event_t *event, text_t path) {
    text_t used = distinctive_trace(event, TRACE_CREDENTIAL);
    text_t issued = distinctive_trace(event, TRACE_CREDENTIAL_ISSUED);
    const text_t none = {0};
    LIST_EACH (trace_t, trace, event->traces) {
        if (trace->type == TRACE_REQUEST_ID && id_is_distinctive(trace->value)) {
            add_mark(sharing, sighting, MARK_REQUEST, trace->value, none);
        }
    }
    texts_t subjects = subjects_of(&sharing->scratch, event);
    LIST_EACH (text_t, subject, subjects) {
        add_mark(sharing, sighting, MARK_ISSUE, issued, *subject);
        add_mark(sharing, sighting, MARK_USE, used, *subject);
    }
    add_mark(sharing, sighting, MARK_PATH, path, none);
    add_mark(sharing, sighting, MARK_CREDENTIAL, used, none);
    add_mark(sharing, sighting, MARK_CREDENTIAL, issued, none);
    /* A private address may be a load balancer's, and so says nothing of who is behind it. */
    text_t client = event_trace(event, TRACE_CLIENT);
    address_t address;
    if (address_parse(client, &address) && !address_is_private(address)) {
        add_mark(sharing, sighting, MARK_ORIGIN, text_or(used, path), client);
    }
}

static bool is_one_too_many(sharing_t *sharing, const event_t *event) {
    text_t likeness =
        arena_format(&sharing->scratch, "%.*s\n%.*s\n%.*s\n%.*s\n%.*s\n%d",
                     TEXT_ARG(event_trace(event, TRACE_CREDENTIAL)),
                     TEXT_ARG(event_trace(event, TRACE_CREDENTIAL_ISSUED)),
                     TEXT_ARG(event_trace(event, TRACE_CLIENT)), TEXT_ARG(event->action),
                     TEXT_ARG(object_of(event)), event->outcome);
    return ++*counter(sharing, &sharing->repeat_counts, likeness) > MOST_REPEATS;
}

static int64_t clock_of(sharing_t *sharing, const event_t *event) {
    const source_t *source = &sharing->timeline->sources.items[event_source(event)];
    /* A cloud provider's files are many, and all on its one clock. */
    text_t folder = text_folder(source->path);
    text_t key = source->family == FAMILY_CLOUD
                     ? arena_format(&sharing->scratch, "%.*s\n%.*s", TEXT_ARG(folder),
                                    TEXT_ARG(source->format))
                     : text_or(source->stream, source->path);
    uint32_t *number = counter(sharing, &sharing->clocks, key);
    *number = *number ? *number : sharing->clocks.entries.count;
    return *number;
}

static void share_event(sharing_t *sharing, const event_t *event) {
    bool shows_path =
        !distinctive_trace(event, TRACE_CREDENTIAL).size && has_rare_path(sharing, event);
    text_t path = shows_path ? subject_spell(&sharing->scratch, object_of(event)) : (text_t){0};
    if (is_one_too_many(sharing, event)) {
        sharing->indicators.omitted++;
        return;
    }
    sighting_t sighting = {
        .clock = clock_of(sharing, event),
        .time_us = event_time(event),
        .span_us = event->precision_us,
        .refused = event->outcome == OUTCOME_REFUSED,
    };
    add_marks(sharing, &sighting, event, path);
    LIST_PUSH(sharing->arena, &sharing->indicators.sightings, sighting);
}

static void note_path(void *context, unsigned worker, const stored_event_t *stored) {
    (void)worker;
    sharing_t *sharing = context;
    if (is_in_period(sharing, &stored->event) && path_is_distinctive(object_of(&stored->event))) {
        counter(sharing, &sharing->path_counts, object_of(&stored->event));
    }
}

static void count_path(void *context, unsigned worker, const stored_event_t *stored) {
    (void)worker;
    uint32_t *count = map_get(&((sharing_t *)context)->path_counts, object_of(&stored->event));
    if (count) {
        __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
    }
}

static bool is_telling(void *context, unsigned worker, const stored_event_t *stored) {
    (void)worker;
    const event_t *event = &stored->event;
    return is_in_period(context, event) &&
           (has_rare_path(context, event) || distinctive_trace(event, TRACE_CREDENTIAL).size ||
            distinctive_trace(event, TRACE_REQUEST_ID).size ||
            distinctive_trace(event, TRACE_CREDENTIAL_ISSUED).size);
}

/* The paths of the period are counted over all time. */
static void choose_events(sharing_t *sharing, store_t *store, event_set_t *chosen) {
    event_set_t likely = {0};
    for (uint32_t source = 0; source < store_sources(store)->sources.count; source++) {
        store_find_logged(store, source, sharing->period, &likely);
    }
    selection_t near = {&likely, .kinds = EXCHANGES, .progress = sharing->job->progress};
    store_scan(store, &near, note_path, sharing);
    selection_t all = {.kinds = EXCHANGES,
                       .workers = parallel_threads(0),
                       .progress = sharing->job->progress,
                       .stage = "counting paths"};
    store_scan(store, &all, count_path, sharing);
    near.passes = is_telling;
    near.context = sharing;
    store_gather(store, &near, chosen);
    event_set_release(&likely);
}

bool share_collect(store_t *store, arena_t *arena, const share_job_t *job, indicators_t *indicators,
                   failure_t *failure) {
    timeline_t timeline = {0};
    sharing_t sharing = {
        .arena = arena,
        .timeline = &timeline,
        .job = job,
        .period = {later_us(job->from_us, -TIME_LIMIT_US),
                   job->to_us == TIME_NONE ? TIME_LIMIT_US : job->to_us},
    };
    event_set_t chosen = {0};
    choose_events(&sharing, store, &chosen);
    bool loaded =
        store_load_events(store, arena, (loading_t){.chosen = &chosen}, &timeline, failure);
    event_set_release(&chosen);
    indexes_t order = loaded ? timeline_order(arena, &timeline) : (indexes_t){0};
    LIST_EACH (uint32_t, index, order) {
        share_event(&sharing, timeline_event(&timeline, *index));
        arena_reset(&sharing.scratch);
    }
    arena_release(&sharing.scratch);
    *indicators = sharing.indicators;
    return loaded;
}
