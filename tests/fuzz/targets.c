/* An input to the targets that read logs is several files, as `tail -v` prints them: each after a
 * line "==> path <==". A path's first folder may name the format to force. */
#include "tests/fuzz/targets.h"

#include "base/asset.h"
#include "base/packing.h"
#include "correlate/correlate.h"
#include "detect/scanner.h"
#include "ingest/apis/apis.h"
#include "ingest/collect.h"
#include "ingest/declared.h"
#include "ingest/transcripts/layouts/draft.h"
#include "model/product.h"
#include "model/proposal.h"
#include "pipeline/knowledge.h"
#include "report/redact.h"
#include "report/writer.h"
#include "store/packs/pack.h"
#include "store/version_1.h"

#include <stdlib.h>

#define MOST_FILES 16

static const knowledge_t *built_in(void) {
    static knowledge_t knowledge;
    failure_t failure;
    if (!knowledge.formats.count && !knowledge_load(&knowledge, KNOW_ALL, (texts_t){0}, &failure)) {
        abort();
    }
    return &knowledge;
}

static evidence_files_t split_files(arena_t *arena, text_t input) {
    evidence_files_t files = {0};
    while (files.count < MOST_FILES && text_take(&input, TEXT("==> "))) {
        text_t heading = text_cut(&input, '\n');
        text_t contents = text_slice(input, 0, text_find(input, TEXT("\n==> ")));
        input = text_skip(input, contents.size + 1);
        text_t name = text_from(arena_copy(arena, text_word(&heading)).data);
        LIST_PUSH(arena, &files,
                  (evidence_file_t){.name = name,
                                    .contents = arena_copy(arena, contents),
                                    .size = contents.size});
    }
    return files;
}

static void read_as_family(arena_t *arena, text_t input, unsigned families) {
    evidence_files_t files = split_files(arena, input);
    LIST_EACH (const evidence_file_t, file, files) {
        text_t path = file->name;
        const format_t *format = formats_find(built_in()->formats, text_cut(&path, '/'));
        if (format && families >> format->family & 1) {
            collect_text(arena, file->name, file->contents, built_in()->formats, format);
        }
    }
}

static void fuzz_transcripts(arena_t *arena, text_t input) {
    read_as_family(arena, input, 1U << FAMILY_TRANSCRIPT);
    layout_draft(arena, &built_in()->harnesses.toolset, split_files(arena, input));
}

static void fuzz_host(arena_t *arena, text_t input) {
    read_as_family(arena, input, 1U << FAMILY_HOST | 1U << FAMILY_SYSTEM | 1U << FAMILY_DNS);
}

static void fuzz_proxy(arena_t *arena, text_t input) {
    read_as_family(arena, input, 1U << FAMILY_PROXY | 1U << FAMILY_WEB);
}

static void fuzz_cloud(arena_t *arena, text_t input) {
    read_as_family(arena, input, 1U << FAMILY_CLOUD | 1U << FAMILY_FLOW);
}

/* Archives, compression, framing, and every format's probe. */
static void fuzz_unpacking(arena_t *arena, text_t input) {
    collect_text(arena, TEXT("evidence"), input, built_in()->formats, NULL);
}

typedef struct {
    evidence_files_t files;
    const timeline_t *timeline;
} originals_t;

/* A source that was unpacked gives some other bytes, which the writers must bear as well. */
static bool read_span(void *context, arena_t *arena, span_t span, text_t *bytes,
                      failure_t *failure) {
    (void)arena, (void)failure;
    const originals_t *originals = context;
    *bytes = (text_t){0};
    LIST_EACH (const evidence_file_t, file, originals->files) {
        if (text_equal(file->name, originals->timeline->sources.items[span.source].path)) {
            *bytes = text_slice(file->contents, span.offset, span.offset + span.size);
        }
    }
    return true;
}

static bool discard(void *context, text_t bytes) {
    (void)context, (void)bytes;
    return true;
}

static void write_every_report(const analysis_t *analysis, evidence_files_t files,
                               text_t audience) {
    json_t *findings = correlate_write_findings(analysis);
    disclosure_input_t input = {
        .findings = findings,
        .timeline = analysis->timeline,
        .case_file = analysis->case_file,
        .secret_patterns = analysis->secret_patterns,
        .read_span = read_span,
        .reader_context = &(originals_t){files, analysis->timeline},
        .audience = audience,
    };
    disclosure_t disclosure;
    failure_t failure;
    bool built = disclosure_build(&input, &disclosure, &failure);
    for (const writer_t *const *writer = writer_table; built && *writer; writer++) {
        writer_run(*writer, &disclosure, discard, NULL);
    }
    disclosure_release(&disclosure);
    json_decref(findings);
}

static text_t pack_fields(arena_t *arena, fields_t fields) {
    buffer_t packed = {0};
    LIST_EACH (const field_t, field, fields) {
        pack_add_number(&packed, field->name.size);
        buffer_add(&packed, field->name);
        pack_add_number(&packed, field->value.size);
        buffer_add(&packed, field->value);
    }
    return buffer_finish(&packed, arena);
}

static timeline_t timeline_of(arena_t *arena, collection_t collection) {
    timeline_t timeline = {.sources = collection.sources};
    recent_texts_t recent = recent_texts_make(arena, collection.events.count);
    LIST_EACH (event_t, event, collection.events) {
        event->packed_fields = pack_fields(arena, event->fields);
        held_events_add(arena, &timeline.events, &recent, event);
    }
    timeline_prepare(arena, &timeline);
    return timeline;
}

/* From logs to reports. */
static void fuzz_analysis(arena_t *arena, text_t input) {
    evidence_files_t files = split_files(arena, input);
    problems_t problems = {.arena = arena};
    case_t case_file = {0};
    if (files.count && text_ends(files.items[0].name, TEXT("case.yaml"))) {
        case_parse(arena, files.items[0].name, files.items[0].contents, &case_file, &problems);
    }
    plan_options_t options = {
        .formats = built_in()->formats, .case_file = &case_file, .threads = 1};
    collection_t collection = {0};
    failure_t failure;
    if (problems.list.count == 0 && collect_files(arena, files, &options, &collection, &failure)) {
        timeline_t timeline = timeline_of(arena, collection);
        case_infer_operator(&case_file, &timeline);
        analysis_t analysis = {.arena = arena,
                               .case_file = &case_file,
                               .rules = built_in()->rules,
                               .secret_patterns = built_in()->secret_patterns,
                               .timeline = &timeline,
                               .threads = 1,
                               .as_of_us = TIME_NONE};
        correlate(&analysis);
        write_every_report(&analysis, files, input.size % 2 ? TEXT(AUDIENCE_PUBLIC) : TEXT(""));
    }
}

/* The shell reader, the decoders under the secret patterns, and redaction. */
static void fuzz_decoders(arena_t *arena, text_t input) {
    event_t call = {.kind = KIND_TOOL_CALL, .input = input};
    workspace_t workspace = {0};
    event_add_trace(arena, &call, TRACE_SCRIPT, input);
    event_add_trace(arena, &call, TRACE_DIRECTORY, TEXT("/home/agent/work"));
    acts_of_event(arena, &built_in()->programs, &call, &workspace);

    redactor_t *redactor = redactor_create(built_in()->secret_patterns);
    redactor_add(redactor, TEXT("a-known-secret-value"));
    redactor_learn(redactor, input);
    redact(redactor, arena, input);
    redactor_free(redactor);
}

static void add_document(arena_t *arena, ruleset_t *rules, const value_t *document,
                         problems_t *problems) {
    if (value_at(document, "secrets")) {
        secret_patterns_t *patterns = secret_patterns_create();
        secret_patterns_add(patterns, TEXT("rules.yaml"), document, true, problems);
        secret_patterns_free(patterns);
    } else if (value_at(document, "envelopes")) {
        envelopes_t *envelopes = envelopes_create(arena);
        envelopes_add(envelopes, TEXT("rules.yaml"), document, true, problems);
        envelopes_release(envelopes);
    } else if (value_at(document, "api")) {
        formats_t formats = {0};
        formats_add_builtin(arena, &formats);
        apis_t *apis = apis_create(arena, formats);
        apis_add(apis, TEXT("rules.yaml"), document, true, problems);
        apis_release(apis);
    } else if (value_at(document, "format")) {
        const format_t *format = declared_compile(arena, TEXT("rules.yaml"), document,
                                                  built_in()->envelopes, true, problems);
        if (format) {
            declared_release(format);
        }
    } else if (harnesses_take(document)) {
        harnesses_t harnesses = {0};
        formats_t formats = {0};
        harnesses_add(&harnesses, &(settings_t){arena, TEXT("rules.yaml"), problems}, document,
                      false);
        harnesses_teach(&harnesses, problems, &built_in()->programs.refusals, &formats);
        harnesses_run_examples(&harnesses, harnesses.documents.items, problems);
        harnesses_release(&harnesses);
    } else if (programs_take(document)) {
        programs_t programs = {0};
        programs_add(&programs, &(settings_t){arena, TEXT("rules.yaml"), problems}, document);
        programs_run_examples(&programs, programs.documents.items, problems);
    } else {
        ruleset_add(rules, TEXT("rules.yaml"), document, problems, problems);
    }
}

/* Sigma, secret patterns and declared formats, each run on its own examples. */
static void fuzz_rules(arena_t *arena, text_t input) {
    problems_t problems = {.arena = arena};
    ruleset_t *rules = ruleset_create(&built_in()->programs);
    const text_t files[] = {asset_get("rulesets/logsources.yaml"), input};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        VALUE_EACH (document, value_parse_yaml(arena, TEXT("rules.yaml"), files[i], &problems)) {
            add_document(arena, rules, document, &problems);
        }
    }
    ruleset_finish(rules, &problems, &problems);
    for (uint32_t i = 0; i < ruleset_count(rules); i++) {
        ruleset_run_examples(rules, i, &problems);
    }
    ruleset_free(rules);
}

/* Whatever parses must print to something that parses to the same. */
static void fuzz_fingerprint(arena_t *arena, text_t input) {
    fingerprint_t first;
    fingerprint_t second;
    failure_t failure;
    if (!fingerprint_parse(input, &first, &failure)) {
        return;
    }
    text_t printed = fingerprint_format(arena, &first, FINGERPRINT_COMPACT);
    if (!fingerprint_parse(fingerprint_format(arena, &first, FINGERPRINT_LONG), &second,
                           &failure) ||
        !text_equal(printed, fingerprint_format(arena, &second, FINGERPRINT_COMPACT))) {
        abort();
    }
}

/* The case file, a policy file and a file of products. */
static void fuzz_case(arena_t *arena, text_t input) {
    problems_t problems = {.arena = arena};
    case_t case_file = {0};
    proposal_t proposal = {0};
    case_parse(arena, TEXT("case.yaml"), input, &case_file, &problems);
    case_source_setting(&case_file, TEXT("lab/proxy/access.log"));
    case_owner_of_host(&case_file, TEXT("mirror.example"));
    proposal_parse(arena, TEXT("policy.yaml"), input, &proposal, &problems);
    products_parse(
        &(settings_t){.arena = arena, .file = TEXT("products.yaml"), .problems = &problems}, input);
}

/* False when the rows do not hold that event. */
static bool decode_first(arena_t *arena, shape_t row, const batch_t *batch, text_t details,
                         event_t *event) {
    decoded_shape_t shape;
    packed_event_t packed;
    return shape_decode(arena, row, &shape) && batch_take(batch, 0, &packed) &&
           details_split(details, 1, &packed.details) && pack_decode(arena, &shape, &packed, event);
}

static text_t spell_texts(arena_t *arena, const event_t *event) {
    texts_t texts = {0};
    LIST_EACH (const trace_t, trace, event->traces) {
        LIST_PUSH(arena, &texts,
                  JOINED(arena, "=", arena_integer(arena, trace->type), trace->value));
    }
    return JOINED(arena, "|", event->native_id, event->scope, event->actor, event->action,
                  event->target, event->input, event->output, event->packed_fields,
                  texts_join(arena, texts, ","));
}

/* A store may come from someone else. Any bytes may be the rows of a pack, and any event of version
 * 1 must come back the same from this version's. */
static void fuzz_packs(arena_t *arena, text_t input) {
    event_t event;
    event_t decoded;
    text_t rest = input;
    shape_t row = {.flags = SHAPE_HAS_END, .path_start = 3, .traces = text_cut(&rest, '\n')};
    batch_t batch = {.ids = TEXT("12345678"), .starts = text_take_bytes(&rest, 2)};
    batch.cells = text_cut(&rest, '\n');
    decode_first(arena, row, &batch, rest, &decoded);

    for (packed_t pack = {.rest = input}; version_1_take_event(&pack, arena, &event);) {
        pack_encoder_t encoder = {0};
        pack_add(&encoder, &event);
        pack_finish(&encoder);
        if (!decode_first(arena, encoder.pack.shapes.items[0], encoder.pack.batches.items,
                          buffer_text(&encoder.details), &decoded) ||
            decoded.start_us != event.start_us || decoded.end_us != event.end_us ||
            !text_equal(spell_texts(arena, &event), spell_texts(arena, &decoded))) {
            abort();
        }
        pack_encoder_release(&encoder);
    }
}

const fuzz_target_t fuzz_targets[] = {
    {"transcripts", fuzz_transcripts},
    {"host", fuzz_host},
    {"proxy", fuzz_proxy},
    {"cloud", fuzz_cloud},
    {"unpacking", fuzz_unpacking},
    {"analysis", fuzz_analysis},
    {"decoders", fuzz_decoders},
    {"rules", fuzz_rules},
    {"fingerprint", fuzz_fingerprint},
    {"case", fuzz_case},
    {"packs", fuzz_packs},
    {NULL, NULL},
};
