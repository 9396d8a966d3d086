/* Grouping sources into logs, and saying what each covers and how its clock runs. */
#include "correlate/link/linker.h"

#include <math.h>

/* More web or proxy streams than this in one folder are deliveries of one service, not servers. */
#define MOST_SERVERS_A_FOLDER 8
#define RECORDS_TO_TIME_A_PLACE 8

static const char *const basis_names[CLOCK_BASIS_COUNT] = {
    [CLOCK_TOO_FEW_TRACES] = "too-few-traces", [CLOCK_REFERENCE] = "reference",
    [CLOCK_ESTIMATED] = "estimated",           [CLOCK_STATED] = "stated",
    [CLOCK_ASSUMED] = "too-few-traces",
};

static text_t folder_key(arena_t *arena, const source_t *source) {
    text_t path = source->path;
    text_t folder = text_folder(path);
    /* Deliveries are filed by date, which does not make them different logs. */
    int64_t number = 0;
    while (folder.size &&
           text_to_integer(text_basename(text_slice(folder, 0, folder.size - 1)), &number)) {
        folder.size -= text_basename(text_slice(folder, 0, folder.size - 1)).size + 1;
    }
    return arena_format(arena, "%.*s* (%.*s)", TEXT_ARG(folder), TEXT_ARG(source->format));
}

static text_t log_name(linker_t *linker, const map_t *folders, const source_t *source) {
    text_t folder = folder_key(linker->arena, source);
    const map_t *streams = map_get(folders, folder);
    bool is_server = source->family == FAMILY_WEB || source->family == FAMILY_PROXY;
    uint32_t most_apart = family_is_of_host(source->family) ? UINT32_MAX
                          : is_server                       ? MOST_SERVERS_A_FOLDER
                                                            : 1;
    return streams->entries.count > most_apart ? folder : text_or(source->stream, source->path);
}

/* Sources that the case file gives different offsets are different logs. */
static uint32_t obtain_log(linker_t *linker, map_t *names, text_t name, uint32_t index,
                           family_t family, text_t scope) {
    analysis_t *analysis = linker->analysis;
    const source_t *source = &linker->timeline->sources.items[index];
    source_setting_t setting = case_source_setting(analysis->case_file, source->path);
    text_t key = arena_format(linker->arena, "%d %d %lld %.*s\n%.*s", family, setting.has_offset,
                              (long long)setting.offset_us, TEXT_ARG(name), TEXT_ARG(scope));
    uint32_t *number = map_obtain(linker->arena, names, key, sizeof *number);
    if (*number == 0) {
        log_t log = {.name = arena_copy(analysis->arena, name),
                     .family = family,
                     .owner = case_organisation(analysis->case_file, source->organisation),
                     .host = INDEX_NONE,
                     .scope = scope,
                     .server = setting.host,
                     .clock = ARENA_NEW(analysis->arena, log_clock_t),
                     .basis = source->family == FAMILY_TRANSCRIPT ? CLOCK_REFERENCE
                                                                  : CLOCK_TOO_FEW_TRACES};
        if (setting.has_offset) {
            log.basis = CLOCK_STATED;
            *log.clock = clock_with_offset(analysis->arena, setting.offset_us);
        }
        LIST_PUSH(analysis->arena, &analysis->logs, log);
        *number = analysis->logs.count;
    }
    log_t *log = &analysis->logs.items[*number - 1];
    LIST_PUSH(analysis->arena, &log->sources, index);
    timeline_set_clock(analysis->arena, linker->timeline, index, scope, log->clock);
    return *number - 1;
}

/* A syslog file that begins with a resolver's lines may go on with its host's own. */
static bool has_hosts_events(const linker_t *linker, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        const event_t *event = linker_event(linker, i);
        if (event->scope.size && (event->kind == KIND_PROCESS || text_is(event->action, "login")) &&
            !event_is_exchange(event)) {
            return true;
        }
    }
    return false;
}

/* Gives each of a source's events, which are those from `first` up to `end`, to its log. */
static void share_out(linker_t *linker, map_t *names, text_t name, uint32_t source, uint32_t first,
                      uint32_t end) {
    analysis_t *analysis = linker->analysis;
    family_t family = linker->timeline->sources.items[source].family;
    family = family == FAMILY_DNS && has_hosts_events(linker, first, end) ? FAMILY_SYSTEM : family;
    bool by_scope = family_is_of_host(family) && first < end;
    uint32_t log =
        by_scope ? INDEX_NONE : obtain_log(linker, names, name, source, family, (text_t){0});
    map_t scopes = {0};
    text_t last_scope = {0};
    for (uint32_t i = first; i < end; i++) {
        text_t scope = by_scope ? linker_event(linker, i)->scope : last_scope;
        if (by_scope && (i == first || !text_equal(scope, last_scope))) {
            uint32_t *number = map_obtain(linker->arena, &scopes, scope, sizeof *number);
            *number =
                *number ? *number : 1 + obtain_log(linker, names, name, source, family, scope);
            log = *number - 1;
            last_scope = scope;
        }
        analysis->log_of_event[i] = log;
        int64_t time_us = linker->timeline->events.items[i].time_us;
        if (time_us != TIME_NONE) {
            LIST_PUSH_LONG(analysis->arena, &analysis->logs.items[log].events,
                           (moment_t){time_us, i});
        }
    }
}

void log_place_in_time(log_t *log) {
    log->period = clock_correct_window(log->clock, log_period_as_logged(log));
    LIST_EACH (gap_t, gap, log->gaps) {
        gap->period = clock_correct_window(log->clock, gap->logged);
    }
}

/* Records are not written in strict order of time, so a place in a file is timed by several. */
static window_t period_of_first(const timeline_t *timeline, moments_t by_offset) {
    window_t period = WINDOW_EMPTY;
    for (uint32_t i = 0; i < by_offset.count && i < RECORDS_TO_TIME_A_PLACE; i++) {
        int64_t us = timeline->events.items[by_offset.items[i].index].time_us;
        period = window_join(period, (window_t){us, us});
    }
    return period;
}

/* The stretch between the record that a note is on and the one before it. */
static window_t find_gap(const log_t *log, const timeline_t *timeline, moments_t by_offset,
                         const note_t *note) {
    if (by_offset.count == 0 || log->events.count == 0) {
        return WINDOW_EMPTY;
    }
    moments_t after = moments_within(by_offset, (window_t){(int64_t)note->offset, INT64_MAX - 1});
    int64_t last_us = timeline->events.items[by_offset.items[by_offset.count - 1].index].time_us;
    if (!after.count) {
        moments_t later = moments_within(log->events, (window_t){last_us + 1, TIME_LIMIT_US});
        return (window_t){last_us, later.count ? later.items[0].at_us : last_us};
    }
    window_t next = period_of_first(timeline, after);
    moments_t before = moments_within(log->events, (window_t){0, next.from_us - 1});
    /* One note stands for all records with its reason, and only the first is placed. */
    return (window_t){before.count ? before.items[before.count - 1].at_us : 0,
                      note->count > 1 ? later_us(next.to_us, last_us) : next.to_us};
}

/* The events of one source that have a time, by their offsets in it. */
static moments_t place_events(arena_t *arena, const timeline_t *timeline, uint32_t first,
                              uint32_t end) {
    moments_t by_offset = {0};
    for (uint32_t i = first; i < end; i++) {
        const held_event_t *event = &timeline->events.items[i];
        if (event->time_us != TIME_NONE) {
            LIST_PUSH(arena, &by_offset, (moment_t){(int64_t)held_span(event).offset, i});
        }
    }
    return by_offset;
}

/* `firsts` holds the index of each source's first event, and then the count of all. */
static void find_gaps(linker_t *linker, log_t *log, uint32_t source, const uint32_t *firsts) {
    arena_t scratch = {0};
    moments_t by_offset = {0};
    LIST_EACH (const note_t, note, linker->timeline->sources.items[source].notes) {
        if (note_is_gap(note)) {
            by_offset = by_offset.count ? by_offset
                                        : place_events(&scratch, linker->timeline, firsts[source],
                                                       firsts[source + 1]);
            gap_t gap = {.logged = find_gap(log, linker->timeline, by_offset, note),
                         .source = source,
                         .note = note};
            LIST_PUSH(linker->analysis->arena, &log->gaps, gap);
        }
    }
    arena_release(&scratch);
}

static void finish_log(linker_t *linker, log_t *log, const uint32_t *firsts) {
    moments_sort(&log->events);
    if (log->basis == CLOCK_TOO_FEW_TRACES && log_is_kept_by_cloud(linker, log)) {
        log->basis = CLOCK_ASSUMED;
    }
    LIST_EACH (const uint32_t, source, log->sources) {
        find_gaps(linker, log, *source, firsts);
    }
    log_place_in_time(log);
}

static const uint32_t *find_first_events(const linker_t *linker) {
    const timeline_t *timeline = linker->timeline;
    uint32_t *firsts =
        arena_alloc(linker->arena, timeline->sources.count + (size_t)1, sizeof *firsts);
    LIST_EACH (const held_event_t, event, timeline->events) {
        firsts[event->source + 1]++;
    }
    for (uint32_t source = 0; source < timeline->sources.count; source++) {
        firsts[source + 1] += firsts[source];
    }
    return firsts;
}

void logs_gather(linker_t *linker) {
    sources_t sources = linker->timeline->sources;
    if (!sources.items) {
        return;
    }
    map_t folders = {0};
    LIST_EACH (source_t, source, sources) {
        const organisation_t *owner =
            case_owner_of_source(linker->analysis->case_file, source->path);
        source->organisation = owner ? owner->key : (text_t){0};
        map_t *streams =
            map_obtain(linker->arena, &folders, folder_key(linker->arena, source), sizeof *streams);
        map_put(linker->arena, streams, source->stream, source);
    }
    map_t names = {0};
    const uint32_t *firsts = find_first_events(linker);
    for (uint32_t i = 0; i < sources.count; i++) {
        const source_t *source = &sources.items[i];
        if (source->family != FAMILY_NONE) {
            share_out(linker, &names, log_name(linker, &folders, source), i, firsts[i],
                      firsts[i + 1]);
        }
    }
    LIST_EACH (log_t, log, linker->analysis->logs) {
        finish_log(linker, log, firsts);
    }
}

bool log_is_kept_by_cloud(const linker_t *linker, const log_t *log) {
    return log->family == FAMILY_CLOUD && log->events.count &&
           event_trace(linker_event(linker, log->events.items[0].index), TRACE_ACCOUNT).size;
}

window_t log_period_as_logged(const log_t *log) {
    moments_t events = log->events;
    return events.count ? (window_t){events.items[0].at_us, events.items[events.count - 1].at_us}
                        : WINDOW_EMPTY;
}

bool log_covers(const log_t *log, window_t window) {
    bool covers =
        window_holds(log->period, window.from_us) && window_holds(log->period, window.to_us);
    LIST_EACH (const gap_t, gap, log->gaps) {
        covers = covers && !windows_meet(gap->period, window);
    }
    return covers;
}

static clock_finding_t describe_clock(const analysis_t *analysis, const log_t *log,
                                      const source_t *source) {
    const log_clock_t *clock = log->clock;
    bool known = log_clock_is_known(log);
    int64_t drift_ppb = clock->segments.count ? clock->segments.items[0].drift_ppb : 0;
    clock_finding_t finding = {
        .source = source->path,
        .host = log->host == INDEX_NONE ? (text_t){0} : analysis->hosts.items[log->host].name,
        .offset_us = known ? clock_offset_at(clock, later_us(source->first_us, 0)) : TIME_NONE,
        .drift_ppm = known ? round((double)drift_ppb / 100) / 10 : NAN,
        .uncertainty_us = log->basis == CLOCK_ESTIMATED ? clock->error_us : TIME_NONE,
        .assumed = log->basis == CLOCK_ASSUMED,
        .votes = log->votes,
        .basis = text_from(basis_names[log->basis]),
    };
    for (uint32_t i = 1; i < clock->segments.count; i++) {
        const clock_segment_t *segment = &clock->segments.items[i];
        int64_t by_us = segment->offset_us - segment_offset_at(segment - 1, segment->from_us);
        LIST_PUSH(analysis->arena, &finding.steps,
                  (clock_step_finding_t){clock_correct(clock, segment->from_us), by_us});
    }
    return finding;
}

static coverage_finding_t describe_coverage(const linker_t *linker, const log_t *log) {
    window_t period = log->events.count ? log->period : (window_t){TIME_NONE, TIME_NONE};
    coverage_finding_t coverage = {.stream = log->name,
                                   .organisation = log->owner,
                                   .family = log->family,
                                   .from_us = period.from_us,
                                   .to_us = period.to_us};
    LIST_EACH (const gap_t, gap, log->gaps) {
        LIST_PUSH(linker->analysis->arena, &coverage.gaps,
                  (gap_finding_t){gap->note->reason,
                                  linker->timeline->sources.items[gap->source].path,
                                  gap->note->line});
    }
    return coverage;
}

void logs_describe(linker_t *linker) {
    analysis_t *analysis = linker->analysis;
    LIST_EACH (const log_t, log, analysis->logs) {
        LIST_PUSH(analysis->arena, &analysis->findings.coverage, describe_coverage(linker, log));
        LIST_EACH (const uint32_t, source, log->sources) {
            LIST_PUSH(analysis->arena, &analysis->findings.clocks,
                      describe_clock(analysis, log, &linker->timeline->sources.items[*source]));
        }
    }
}
