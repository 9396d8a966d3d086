/* From a YAML document to a table of calls. */
#include "ingest/apis/rows.h"
#include "ingest/collect.h"
#include "ingest/declared/samples.h"

static const char *const api_names[API_COUNT] = {
    [API_AWS] = "aws",     [API_S3_ACCESS] = "s3-access", [API_KUBERNETES] = "kubernetes",
    [API_GCP] = "gcp",     [API_AZURE] = "azure",         [API_GITHUB] = "github",
    [API_VAULT] = "vault",
};

apis_t *apis_create(arena_t *arena, formats_t formats) {
    apis_t *apis = ARENA_NEW(arena, apis_t);
    apis->arena = arena;
    LIST_EACH (const format_t *, format, formats) {
        if ((*format)->api) {
            format_t *copy = ARENA_NEW(arena, format_t);
            *copy = **format;
            copy->apis = apis;
            *format = copy;
            LIST_PUSH(arena, &apis->formats, copy);
        }
    }
    return apis;
}

void apis_release(apis_t *apis) {
    patterns_free(apis->patterns);
}

static void file_name(arena_t *arena, call_table_t *table, text_t glob, const row_t *row) {
    row_name_t name = {arena_lower(arena, glob), row};
    for (size_t initial = 0; initial < INITIALS && glob.size; initial++) {
        if (glob.data[0] == '*' || initial == initial_of(glob)) {
            LIST_PUSH(arena, &table->by_initial[initial], name);
        }
    }
}

static void compile_row(const expression_scope_t *scope, const value_t *call, call_table_t *table) {
    static const char *const keys[] = {"name",   "service", "when",  "unless",
                                       "effect", "target",  "traces"};
    const settings_t *settings = scope->settings;
    if (!settings_check(settings, call, NAMES(keys)) || !settings_require(settings, call, "name")) {
        return;
    }
    row_t *row = ARENA_NEW(settings->arena, row_t);
    row->services = settings_texts(settings, call, "service");
    row->when = expression_compile(scope, settings_member(call, "when"));
    row->unless = expression_compile(scope, settings_member(call, "unless"));
    row->target = expression_compile(scope, settings_member(call, "target"));
    row->traces =
        assignments_compile(scope, settings_member(call, "traces"), NAMES(trace_type_names));
    row->effects = effects_read(settings, call, "effect");
    if (!row->target || row->traces.count) {
        settings_require(settings, call, "effect");
    }
    texts_t names = settings_texts(settings, call, "name");
    LIST_EACH (const text_t, name, names) {
        file_name(settings->arena, table, *name, row);
    }
}

/* A record is a mapping, as JSON is, or else a line of text. */
static void run_example(const settings_t *settings, const format_t *format,
                        const value_t *example) {
    const value_t *record = settings_require(settings, example, "record");
    if (!record) {
        return;
    }
    collection_t collection =
        collect_text(settings->arena, TEXT("example"), value_spell(settings->arena, record),
                     (formats_t){0}, format);
    if (collection.events.count == 1) {
        samples_check_event(settings, example, collection.events.items);
    } else {
        settings_problem(settings, example, "the example is not one record of the format '%s'",
                         format->name);
    }
}

static void run_examples(const settings_t *settings, const apis_t *apis, api_t api,
                         const value_t *document) {
    format_t *const *format = apis->formats.items;
    while (strcmp((*format)->api, api_names[api]) != 0) {
        format++;
    }
    settings_require(settings, document, "examples");
    VALUE_EACH (example, settings_list(settings, document, "examples")) {
        run_example(settings, *format, example);
    }
}

void apis_add(apis_t *apis, text_t file, const value_t *document, bool check,
              problems_t *problems) {
    static const char *const keys[] = {"api", "define", "calls", "examples"};
    const settings_t settings = {apis->arena, file, problems};
    const expression_scope_t scope = {
        .settings = &settings, .patterns = &apis->patterns, .has_json = true, .given = "call."};
    uint32_t earlier_problems = problems->list.count;
    settings_check(&settings, document, NAMES(keys));
    settings_require(&settings, document, "api");
    settings_require(&settings, document, "calls");
    api_t api = (api_t)settings_choice(&settings, document, "api", NAMES(api_names), API_AWS);
    call_table_t *table = ARENA_NEW(apis->arena, call_table_t);
    VALUE_EACH (call, settings_list(&settings, document, "calls")) {
        compile_row(&scope, call, table);
    }
    if (problems->list.count > earlier_problems) {
        return;
    }
    LIST_PUSH(apis->arena, &apis->tables[api], table);
    if (check) {
        run_examples(&settings, apis, api, document);
    }
}

void apis_revise(apis_t *apis, text_t yaml) {
    uint64_t digest = digest_prefix(digest_of(yaml));
    LIST_EACH (format_t *, format, apis->formats) {
        (*format)->revision = (*format)->revision * 31 + digest;
    }
}
