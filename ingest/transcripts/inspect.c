/* Inspect AI logs: a JSON file, or the members of an .eval archive. Each sample and epoch is a
 * session. Times carry their zone. https://inspect.aisi.org.uk/eval-logs.html
 *
 *   header.json                        {"eval":{"model":"m","sandbox":{"type":"docker"}}}
 *   samples/1_epoch_1.json             {"id":1,"epoch":1,"events":[],"attachments":{}}
 *   samples/1_epoch_1/events/0.json    a chunk of the same, read after attachments/0.json */
#include "ingest/transcripts/inspect.h"

#include "ingest/transcripts/calls.h"
#include "ingest/transcripts/parts.h"

typedef struct {
    transcript_t transcript;
    inspect_sample_t sample;
    text_t chunk_folder; /* of the chunked sample being read */
    struct {
        text_t id;
        text_t version;
        text_t model;
        text_t sandbox;
        text_t approval;
        text_t created;
        span_t span;
    } run;
} inspect_t;

static void read_header(inspect_t *log, const value_t *eval) {
    transcript_t *transcript = &log->transcript;
    arena_t *arena = parser_arena(transcript->parser);
    log->run.id = arena_copy(arena, FIRST_TEXT(eval, "eval_id", "task_id", "run_id"));
    log->run.version = arena_copy(arena, value_text(eval, "packages.inspect_ai"));
    log->run.model = arena_copy(arena, value_text(eval, "model"));
    log->run.sandbox = arena_copy(arena, FIRST_TEXT(eval, "sandbox.type", "sandbox.0", "sandbox"));
    log->run.approval = value_has(eval, "config.approval") ? TEXT("on") : (text_t){0};
    log->run.created = arena_copy(arena, value_text(eval, "created"));
    log->run.span = transcript->record.span;
    transcript->record_used = true;
}

/* Describes the current session, which is a new sample's. */
static void describe_sample(inspect_t *log, const value_t *json) {
    transcript_t *transcript = &log->transcript;
    log->sample.scope = transcript->session->scope;
    log->sample.has_timeline = log->sample.scoring = false;
    transcript_set_harness(transcript, (text_t){0}, log->run.version);
    transcript_set_model(transcript, log->run.model);
    transcript_set_setting(
        transcript, "sandbox",
        text_or(FIRST_TEXT(json, "sandbox.type", "sandbox.0"), log->run.sandbox));
    transcript_set_setting(transcript, "approval", log->run.approval);
}

static void forget_sample(inspect_t *log) {
    if (log->transcript.session) {
        calls_abandon_session(&log->transcript);
    }
    arena_release(&log->sample.arena);
    log->sample = (inspect_sample_t){0};
    log->chunk_folder = (text_t){0};
}

static void read_events(inspect_t *log, record_t events) {
    transcript_t *transcript = &log->transcript;
    EACH_PART(each, transcript, events) {
        inspect_read_event(transcript, &log->sample);
    }
}

static void read_sample(inspect_t *log, record_t whole) {
    transcript_t *transcript = &log->transcript;
    const value_t *json = whole.json;
    forget_sample(log);
    VALUE_EACH (attachment, FIRST_OF(json, "attachments", "transcript.content")) {
        map_put(&log->sample.arena, &log->sample.attachments, attachment->key, (void *)attachment);
    }
    log->sample.pool = FIRST_OF(json, "events_data.messages", "message_pool");

    const char *path = value_has(json, "transcript.events") ? "transcript.events" : "events";
    transcript_set_time(transcript, value_at(value_at(json, path), "0.timestamp"));
    if (value_text(json, "uuid").size) {
        transcript_enter(transcript, value_text(json, "uuid"), (text_t){0});
    } else {
        transcript_enter_document(transcript);
    }
    describe_sample(log, json);
    read_events(log, part_at(whole, path));
    EACH_PART(messages, transcript, part_at(whole, "messages")) {
        inspect_read_message(transcript, &log->sample);
    }

    text_t scope = log->sample.scope;
    EACH_PART(retries, transcript, part_at(whole, "error_retries")) {
        transcript_set_time(transcript, value_at(retries.part.json, "events.0.timestamp"));
        text_t number = arena_integer(transcript->scratch, retries.index);
        transcript_enter(transcript, JOINED(transcript->scratch, "/attempt-", scope, number),
                         (text_t){0});
        describe_sample(log, json);
        read_events(log, part_at(retries.part, "events"));
    }
    forget_sample(log);
}

/* For "…samples/1_epoch_1/events/0.json" gives "events", and the path up to that in `folder`. */
static text_t chunk_kind(text_t path, text_t *folder) {
    text_t name = text_basename(path);
    text_t parent = text_slice(path, 0, path.size - name.size - (path.size > name.size));
    text_t kind = text_basename(parent);
    *folder = text_slice(parent, 0, parent.size - kind.size - (parent.size > kind.size));
    int64_t first_index = 0;
    bool is_chunk = text_contains(text_basename(*folder), TEXT("_epoch_")) &&
                    text_to_integer(text_cut(&name, '.'), &first_index);
    return is_chunk ? kind : (text_t){0};
}

static void read_chunk_item(inspect_t *log, text_t kind, text_t folder, const value_t *json) {
    transcript_t *transcript = &log->transcript;
    inspect_sample_t *sample = &log->sample;
    if (!text_equal(folder, log->chunk_folder)) {
        forget_sample(log);
        log->chunk_folder = arena_copy(&sample->arena, folder);
    }
    if (text_is(kind, "attachments")) {
        text_t index = arena_integer(transcript->scratch, sample->attachments.entries.count);
        value_t *attachment =
            map_obtain(&sample->arena, &sample->attachments, index, sizeof *attachment);
        attachment->text = arena_copy(&sample->arena, json->text);
        transcript->record_used = true;
        return;
    }
    if (!text_is(kind, "events") && !text_is(kind, "messages")) {
        return;
    }
    if (!sample->scope.size) {
        transcript_set_time(transcript, value_at(json, "timestamp"));
        text_t run = text_or(log->run.id, value_text(json, "timestamp"));
        transcript_enter(transcript, JOINED(transcript->scratch, "/", run, text_basename(folder)),
                         (text_t){0});
        describe_sample(log, NULL);
    }
    (text_is(kind, "events") ? inspect_read_event : inspect_read_message)(transcript, sample);
}

static const value_t *header_in(const value_t *json) {
    const value_t *eval = FIRST_OF(json, "eval", "");
    bool fits = value_has(eval, "task") && value_has(eval, "run_id") && value_has(eval, "created");
    return fits ? eval : NULL;
}

static bool is_sample(const value_t *json) {
    return value_has(json, "epoch") && value_has(json, "id") &&
           FIRST_OF(json, "events", "messages", "transcript.events");
}

static void read_record(transcript_t *transcript, const value_t *json) {
    inspect_t *log = (inspect_t *)transcript;
    text_t folder = {0};
    text_t kind = chunk_kind(parser_path(transcript->parser), &folder);
    if (header_in(json)) {
        read_header(log, header_in(json));
    } else if (is_sample(json)) {
        read_sample(log, transcript->record);
    } else if (kind.size) {
        read_chunk_item(log, kind, folder, json);
    }
}

/* A run that logged no sample is still shown. */
static void finish(transcript_t *transcript) {
    inspect_t *log = (inspect_t *)transcript;
    if (!transcript->session && log->run.id.size) {
        transcript->record = (record_t){.bytes = log->run.id, .span = log->run.span};
        transcript_set_time(transcript, &(value_t){.text = log->run.created, .type = VALUE_STRING});
        transcript_enter(transcript, log->run.id, (text_t){0});
        describe_sample(log, NULL);
    }
    forget_sample(log);
}

static probe_t probe(const format_t *format, const record_t *record, arena_t *scratch) {
    (void)format, (void)scratch;
    const value_t *json = record->json;
    bool is_summary = value_has(json, "epoch") && value_has(json, "id") && value_at(json, "target");
    text_t folder = {0};
    bool fits =
        header_in(json) || is_sample(json) || is_summary || chunk_kind(record->path, &folder).size;
    return fits ? PROBE_SURE : PROBE_NO;
}

const format_t format_inspect = {
    .name = "inspect",
    .title = "Inspect AI log",
    .lists = (const char *const[]){"eval", "samples", NULL},
    .owns_archive = true,
    .spans_files = true,
    .probe = probe,
    TRANSCRIPT_FORMAT(inspect_t, .harness = "inspect", .read = read_record, .finish = finish),
};
