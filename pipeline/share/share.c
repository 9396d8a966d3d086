/* Turns requests and API calls into sightings, leaving out what is common or could be guessed. */
#include "pipeline/share/share.h"

#include "base/address.h"
#include "base/map.h"

/* A path is rare when it was asked for no more often than this. */
#define RARE_PATH_REQUESTS 3
/* Sightings of one client doing one thing with one credential. */
#define MOST_REPEATS 16

typedef struct {
    arena_t *arena;
    arena_t scratch;
    const timeline_t *timeline;
    const share_job_t *job;
    map_t path_counts;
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
static text_t rare_path(sharing_t *sharing, const event_t *event) {
    text_t path = object_of(event);
    bool is_named = event->kind == KIND_REQUEST || event_trace(event, TRACE_RESOURCE).size;
    bool is_rare = is_named && path_is_distinctive(path) &&
                   *counter(sharing, &sharing->path_counts, path) <= RARE_PATH_REQUESTS;
    return is_rare ? subject_spell(&sharing->scratch, path) : (text_t){0};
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
    const share_job_t *job = sharing->job;
    int64_t us = event_time(event);
    if (us == TIME_NONE || us < job->from_us || (job->to_us != TIME_NONE && us > job->to_us)) {
        return;
    }
    bool has_credential = distinctive_trace(event, TRACE_CREDENTIAL).size;
    text_t path = has_credential ? (text_t){0} : rare_path(sharing, event);
    if (!has_credential && !path.size && !distinctive_trace(event, TRACE_REQUEST_ID).size &&
        !distinctive_trace(event, TRACE_CREDENTIAL_ISSUED).size) {
        return;
    }
    if (is_one_too_many(sharing, event)) {
        sharing->indicators.omitted++;
        return;
    }
    sighting_t sighting = {
        .clock = clock_of(sharing, event),
        .time_us = us,
        .span_us = event->precision_us,
        .refused = event->outcome == OUTCOME_REFUSED,
    };
    add_marks(sharing, &sighting, event, path);
    LIST_PUSH(sharing->arena, &sharing->indicators.sightings, sighting);
}

indicators_t share_collect(arena_t *arena, const timeline_t *timeline, const share_job_t *job) {
    sharing_t sharing = {.arena = arena, .timeline = timeline, .job = job};
    LIST_EACH (event_t, event, timeline->events) {
        if (event_is_exchange(event) && path_is_distinctive(object_of(event))) {
            ++*counter(&sharing, &sharing.path_counts, object_of(event));
        }
    }
    indexes_t order = timeline_order(arena, timeline);
    LIST_EACH (uint32_t, index, order) {
        if (event_is_exchange(&timeline->events.items[*index])) {
            share_event(&sharing, &timeline->events.items[*index]);
            arena_reset(&sharing.scratch);
        }
    }
    arena_release(&sharing.scratch);
    return sharing.indicators;
}
