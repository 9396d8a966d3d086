/* Logs stream from the parsers to the scorer, and so do the events of a store. Of what is to be
 * correlated, the working set is loaded. */
#include "pipeline/replay/read.h"

#include "base/file.h"
#include "base/limits.h"
#include "ingest/own_output.h"
#include "ingest/read.h"
#include "pipeline/analyse.h"
#include "pipeline/case_file.h"
#include "store/events.h"

typedef struct {
    arena_t arena;
    scorer_t *scorer;
    const replay_job_t *job;
    const input_files_t *input;
    case_t case_file;
    bool has_transcript;
    const stream_t *stream;
    origin_t *origins; /* of the stream's entries */
} reading_t;

static origin_t origin_of(reading_t *reading, text_t prefix, const source_t *source) {
    return (origin_t){
        .path = arena_format(&reading->arena, "%.*s%.*s", TEXT_ARG(prefix), TEXT_ARG(source->path)),
        .stream =
            arena_format(&reading->arena, "%.*s%.*s", TEXT_ARG(prefix), TEXT_ARG(source->stream)),
        .format = source->format,
        .family = source->family,
        .unattributed = reading->has_transcript && source->family != FAMILY_TRANSCRIPT,
        .case_file = &reading->case_file,
        .organisation = case_owner_of_source(&reading->case_file, source->path),
    };
}

/* Stores and analyses */

typedef struct {
    reading_t *reading;
    text_t prefix;
    sources_t sources;
    origin_t *origins; /* of the same; NULL until they are needed */
} stored_t;

static const origin_t *stored_origins(stored_t *stored) {
    reading_t *reading = stored->reading;
    if (stored->origins) {
        return stored->origins;
    }
    LIST_EACH (const source_t, source, stored->sources) {
        reading->has_transcript |= source->family == FAMILY_TRANSCRIPT;
    }
    stored->origins = arena_alloc(&reading->arena, stored->sources.count, sizeof(origin_t));
    for (uint32_t i = 0; i < stored->sources.count; i++) {
        stored->origins[i] = origin_of(reading, stored->prefix, &stored->sources.items[i]);
    }
    return stored->origins;
}

static void end_stored(stored_t *stored) {
    for (uint32_t i = 0; i < stored->sources.count; i++) {
        scorer_add_source(stored->reading->scorer, stored_origins(stored)[i].path,
                          &stored->sources.items[i]);
    }
    scorer_end_stream(stored->reading->scorer);
}

static void count_unloaded(void *context, unsigned worker, const stored_event_t *lent) {
    (void)worker;
    stored_t *stored = context;
    scorer_count_event(stored->reading->scorer, &lent->event,
                       &stored->origins[event_source(&lent->event)]);
}

static void add_unloaded_match(void *context, const event_t *event, const rule_t *rule,
                               outcome_t outcome) {
    stored_t *stored = context;
    placed_event_t placed = {event, &stored->origins[event_source(event)]};
    scorer_add_match(stored->reading->scorer, &(hit_t){.rule = rule, .outcome = outcome}, placed,
                     placed);
}

static bool score_analysis(reading_t *reading, const inquiry_t *inquiry, text_t prefix,
                           failure_t *failure) {
    const analysis_t *analysis = &inquiry->analysis;
    stored_t stored = {
        .reading = reading, .prefix = prefix, .sources = analysis->timeline->sources};
    const origin_t *origins = stored_origins(&stored);
    for (uint32_t i = 0; i < analysis->timeline->events.count; i++) {
        const event_t *event = analysis_event(analysis, i);
        scorer_count_event(reading->scorer, event, &origins[event_source(event)]);
    }
    working_set_visit_rest(&inquiry->working_set, count_unloaded, &stored);
    end_stored(&stored);
    LIST_EACH (const match_t, match, analysis->matches) {
        const event_t *event = analysis_event(analysis, match->event);
        const event_t *owner =
            match->call == INDEX_NONE
                ? event
                : analysis_event(analysis, analysis->calls.items[match->call].event);
        hit_t hit = {.rule = match->rule, .outcome = match->outcome, .quote = match->quote};
        scorer_add_match(reading->scorer, &hit,
                         (placed_event_t){event, &origins[event_source(event)]},
                         (placed_event_t){owner, &origins[event_source(owner)]});
    }
    working_set_visit_matches(&inquiry->working_set, add_unloaded_match, &stored);
    return store_done(inquiry->store, failure);
}

static void take_stored_event(void *context, unsigned worker, const stored_event_t *lent) {
    (void)worker;
    stored_t *stored = context;
    const event_t *event = &lent->event;
    scorer_event(stored->reading->scorer, event, &stored_origins(stored)[event_source(event)]);
}

static bool scan_store(reading_t *reading, store_t *store, text_t prefix, failure_t *failure) {
    timeline_t timeline;
    if (!store_load_sources(store, &reading->arena, &timeline, failure)) {
        return false;
    }
    stored_t stored = {.reading = reading, .prefix = prefix, .sources = timeline.sources};
    store_scan(store, &(selection_t){.flags = READ_WHOLE}, take_stored_event, &stored);
    end_stored(&stored);
    return store_done(store, failure);
}

static bool correlate_store(reading_t *reading, store_t *store, text_t prefix, failure_t *failure) {
    inquiry_t inquiry = {.store = store, .case_file = reading->case_file};
    correlation_job_t job = {
        .knowledge = reading->job->knowledge, .as_of_us = TIME_NONE, .keeps_analysis = true};
    bool done = inquiry_correlate(&inquiry, &job, failure) &&
                score_analysis(reading, &inquiry, prefix, failure);
    inquiry.store = NULL;
    inquiry_release(&inquiry);
    return done;
}

static void read_store(const reading_t *outer, const evidence_file_t *file) {
    reading_t reading = {.scorer = outer->scorer, .job = outer->job};
    arena_t *arena = &reading.arena;
    text_t prefix =
        arena_format(arena, "%.*s%.*s!", TEXT_ARG(outer->input->prefix), TEXT_ARG(file->name));
    failure_t failure;
    store_t *store = store_open(file->location, STORE_READ, &failure);
    if (!store || !case_file_load(arena, store, NULL, &reading.case_file, &failure) ||
        !(reading.job->correlate ? correlate_store : scan_store)(&reading, store, prefix,
                                                                 &failure)) {
        scorer_add_problem(reading.scorer, text_slice(prefix, 0, prefix.size - 1),
                           text_from(failure.message));
    }
    store_close(store);
    arena_release(arena);
}

static bool analyse_case(reading_t *reading) {
    analyse_job_t job = {
        .case_path = reading->input->case_path,
        .knowledge = reading->job->knowledge,
        .threads = 1,
        .as_of_us = TIME_NONE,
        .keeps_analysis = true,
    };
    inquiry_t inquiry = {0};
    failure_t failure;
    bool analysed = pipeline_analyse(&job, &inquiry, &failure);
    if (!analysed || !score_analysis(reading, &inquiry, reading->input->prefix, &failure)) {
        scorer_add_problem(reading->scorer, text_from(job.case_path), text_from(failure.message));
    }
    inquiry_release(&inquiry);
    return analysed;
}

/* Logs */

static const origin_t *stream_origins(reading_t *reading) {
    const stream_t *stream = reading->stream;
    if (!reading->origins) {
        reading->origins = arena_alloc(&reading->arena, stream->entries.count, sizeof(origin_t));
        for (uint32_t i = 0; i < stream->entries.count; i++) {
            source_t source = {
                .path = stream->entries.items[i].path,
                /* Not its name, which the streams of other inputs may share. */
                .stream = stream->entries.items[0].path,
                .format = text_from(stream->format ? stream->format->name : NULL),
                .family = stream->format ? stream->format->family : FAMILY_NONE,
            };
            reading->origins[i] = origin_of(reading, reading->input->prefix, &source);
        }
    }
    return reading->origins;
}

static void take_event(void *context, const event_t *event) {
    reading_t *reading = context;
    scorer_event(reading->scorer, event, &stream_origins(reading)[event_source(event)]);
}

static void take_account(void *context, const stream_t *stream, sources_t sources) {
    reading_t *reading = context;
    scorer_end_stream(reading->scorer);
    for (uint32_t i = 0; i < sources.count; i++) {
        scorer_add_source(reading->scorer, stream_origins(reading)[i].path, &sources.items[i]);
    }
    reading->stream = stream + 1;
    reading->origins = NULL;
}

static void read_bundles(reading_t *reading, bundles_t bundles) {
    LIST_EACH (const bundle_t, bundle, bundles) {
        LIST_EACH (const stream_t, stream, bundle->streams) {
            reading->has_transcript |=
                stream->format && stream->format->family == FAMILY_TRANSCRIPT;
        }
    }
    sink_t sink = {.context = reading, .event = take_event, .account = take_account};
    LIST_EACH (const bundle_t, bundle, bundles) {
        reading->stream = bundle->streams.items;
        const evidence_file_t *file = reading->stream->entries.items[0].file;
        if (!reading->stream->format && !file->refusal && own_output_is_database(file->location)) {
            read_store(reading, file);
        } else {
            read_bundle(bundle, &reading->case_file, &sink);
        }
    }
}

static bool read_case_file(reading_t *reading, const char *path, failure_t *failure) {
    text_t yaml = {0};
    problems_t problems = {.arena = &reading->arena};
    if (!file_read(&reading->arena, path, LIMIT_SETTINGS_BYTES, &yaml, failure)) {
        return false;
    }
    case_parse(&reading->arena, text_from(path), yaml, &reading->case_file, &problems);
    return problems_none(&problems, failure);
}

static void read_logs(reading_t *reading) {
    const input_files_t *input = reading->input;
    plan_options_t options = {.formats = reading->job->knowledge->formats,
                              .case_file = &reading->case_file,
                              .threads = 1};
    bundles_t bundles = {0};
    failure_t failure;
    /* A case file with a mistake must not hide its logs: they are read without it. */
    if ((input->case_path && !read_case_file(reading, input->case_path, &failure)) ||
        !plan_make(&reading->arena, input->files, &options, &bundles, &failure)) {
        scorer_add_problem(reading->scorer, text_from(input->case_path),
                           text_from(failure.message));
        reading->case_file = (case_t){0};
        if (!plan_make(&reading->arena, input->files, &options, &bundles, &failure)) {
            scorer_add_problem(reading->scorer, input->name, text_from(failure.message));
        }
    }
    read_bundles(reading, bundles);
}

void replay_read(scorer_t *scorer, const replay_job_t *job, const input_files_t *input) {
    reading_t reading = {.scorer = scorer, .job = job, .input = input};
    if (!job->correlate || !input->case_path || !analyse_case(&reading)) {
        read_logs(&reading);
    }
    scorer_end_input(scorer);
    arena_release(&reading.arena);
}
