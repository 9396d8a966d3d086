#include "pipeline/knowledge.h"

#include "base/asset.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/parallel.h"
#include "ingest/declared.h"
#include "pipeline/documents.h"

#include <pthread.h>
#include <stdatomic.h>

#define MOST_THREADS 3

struct parsed_file {
    text_t path;
    text_t yaml;
    arena_t arena;
    const value_t *documents;
    problems_t problems;
    atomic_bool is_parsed;
};

typedef struct {
    knowledge_t *knowledge;
    unsigned wanted;
    problems_t *problems;
    bool built_in; /* the files being loaded are */
    uint32_t first_queued;
    uint32_t files_added;
    pthread_mutex_t adding;
} loader_t;

static void add_format(loader_t *loader, text_t file, const value_t *document) {
    knowledge_t *knowledge = loader->knowledge;
    const format_t *format =
        declared_compile(&knowledge->arena, file, document, knowledge->envelopes,
                         loader->wanted & KNOW_CHECKED, loader->problems);
    if (!format) {
        return;
    }
    formats_make_way(&knowledge->formats, format);
    if (formats_find(knowledge->formats, text_from(format->name))) {
        problems_add(loader->problems, file, document->line,
                     "there is already a format called '%s'", format->name);
    }
    LIST_PUSH(&knowledge->arena, &knowledge->formats, format);
    if (declared_json_twin(format)) {
        LIST_PUSH(&knowledge->arena, &knowledge->formats, declared_json_twin(format));
    }
}

static unsigned part_of_document(const value_t *document) {
    if (value_at(document, "secrets")) {
        return KNOW_SECRETS;
    }
    if (harnesses_take(document)) {
        return KNOW_FORMATS;
    }
    if (value_at(document, "refusals")) {
        return KNOW_FORMATS | KNOW_RULES;
    }
    return value_at(document, "format") || value_at(document, "api") ||
                   value_at(document, "envelopes")
               ? KNOW_FORMATS
               : KNOW_RULES;
}

static void add_file(loader_t *loader, const struct parsed_file *parsed) {
    knowledge_t *knowledge = loader->knowledge;
    text_t file = parsed->path;
    text_t yaml = parsed->yaml;
    LIST_EACH (const problem_t, problem, parsed->problems.list) {
        LIST_PUSH(loader->problems->arena, &loader->problems->list, *problem);
    }
    VALUE_EACH (document, parsed->documents) {
        unsigned part =
            document->type == VALUE_NULL ? 0 : part_of_document(document) & loader->wanted;
        if (part && programs_take(document)) {
            settings_t settings = {&knowledge->arena, file, loader->problems};
            programs_add(&knowledge->programs, &settings, document);
        } else if (part && harnesses_take(document)) {
            settings_t settings = {&knowledge->arena, file, loader->problems};
            harnesses_add(&knowledge->harnesses, &settings, document, loader->built_in);
        } else if (part && value_at(document, "envelopes")) {
            envelopes_add(knowledge->envelopes, file, document, loader->wanted & KNOW_CHECKED,
                          loader->problems);
            envelopes_revise(knowledge->envelopes, yaml);
        } else if (part && value_at(document, "api")) {
            apis_add(knowledge->apis, file, document, loader->wanted & KNOW_CHECKED,
                     loader->problems);
            apis_revise(knowledge->apis, yaml);
        } else if (part == KNOW_FORMATS) {
            add_format(loader, file, document);
        } else if (part == KNOW_SECRETS) {
            secret_patterns_add(knowledge->secret_patterns, file, document,
                                loader->wanted & KNOW_CHECKED, loader->problems);
        } else if (part == KNOW_RULES) {
            ruleset_add(knowledge->rules, file, document, loader->problems,
                        &knowledge->unsupported);
        }
    }
}

static void add_parsed_files(loader_t *loader) {
    const knowledge_t *knowledge = loader->knowledge;
    while (loader->files_added < knowledge->files.count &&
           knowledge->files.items[loader->files_added]->is_parsed) {
        add_file(loader, knowledge->files.items[loader->files_added++]);
    }
}

/* Built-in files are told apart by their paths, so that unwanted ones need not be parsed. */
static unsigned part_of_asset(text_t path) {
    if (!text_take(&path, TEXT("rulesets/")) || !document_is_yaml(path)) {
        return 0;
    }
    if (text_starts(path, TEXT("secrets"))) {
        return KNOW_SECRETS;
    }
    if (text_starts(path, TEXT("tools")) || text_starts(path, TEXT("transcripts/"))) {
        return KNOW_FORMATS;
    }
    if (text_starts(path, TEXT("refusals"))) {
        return KNOW_FORMATS | KNOW_RULES;
    }
    return text_starts(path, TEXT("formats/")) || text_starts(path, TEXT("apis/")) ||
                   text_starts(path, TEXT("envelopes"))
               ? KNOW_FORMATS
               : KNOW_RULES;
}

static void digest_queued_files(const loader_t *loader) {
    knowledge_t *knowledge = loader->knowledge;
    for (uint32_t i = loader->first_queued; i < knowledge->files.count; i++) {
        const struct parsed_file *file = knowledge->files.items[i];
        knowledge->digest = digest_keyed(MAP_KEY(knowledge->digest), file->yaml);
        if (!loader->built_in || part_of_asset(file->path) & KNOW_RULES) {
            knowledge->rules_digest = digest_keyed(MAP_KEY(knowledge->rules_digest), file->yaml);
        }
    }
}

/* Task 0 takes the digest. Each other parses a file, and adds what it can if no thread is adding.
 */
static void run_task(void *context, size_t task) {
    loader_t *loader = context;
    if (task == 0) {
        digest_queued_files(loader);
        return;
    }
    struct parsed_file *file = loader->knowledge->files.items[loader->first_queued + task - 1];
    file->documents = value_parse_yaml(&file->arena, file->path, file->yaml, &file->problems);
    file->is_parsed = true;
    if (pthread_mutex_trylock(&loader->adding) == 0) {
        add_parsed_files(loader);
        pthread_mutex_unlock(&loader->adding);
    }
}

static void queue_file(knowledge_t *knowledge, text_t path, text_t yaml) {
    struct parsed_file *file = ARENA_NEW(&knowledge->arena, struct parsed_file);
    *file = (struct parsed_file){.path = path, .yaml = yaml, .problems.arena = &file->arena};
    LIST_PUSH(&knowledge->arena, &knowledge->files, file);
}

/* Files are added in their order. Parsing them, which takes as long, needs none. */
static void add_queued_files(loader_t *loader) {
    unsigned threads = parallel_threads(0) < MOST_THREADS ? parallel_threads(0) : MOST_THREADS;
    loader->first_queued = loader->files_added;
    parallel_for(1 + loader->knowledge->files.count - loader->first_queued, threads, run_task,
                 loader);
    add_parsed_files(loader);
}

static bool queue_path(knowledge_t *knowledge, text_t path, failure_t *failure) {
    arena_t *arena = &knowledge->arena;
    texts_t files = {0};
    if (!folder_list(arena, path.data, &files, failure)) {
        return false;
    }
    bool found = false;
    LIST_EACH (const text_t, file, files) {
        text_t yaml;
        if (!document_is_yaml(*file) && !text_equal(*file, path)) {
            continue;
        }
        if (!file_read(arena, file->data, LIMIT_SETTINGS_BYTES, &yaml, failure)) {
            return false;
        }
        queue_file(knowledge, *file, yaml);
        found = true;
    }
    return found || FAIL(failure, "no .yaml or .yml file in '%s'", path.data);
}

bool knowledge_load(knowledge_t *knowledge, unsigned wanted, texts_t paths, failure_t *failure) {
    *knowledge = (knowledge_t){
        .rules = wanted & KNOW_RULES ? ruleset_create(&knowledge->programs) : NULL,
        .secret_patterns = wanted & KNOW_SECRETS ? secret_patterns_create() : NULL,
        .unsupported.arena = &knowledge->arena,
        .mistakes.arena = &knowledge->arena,
    };
    loader_t loader = {.knowledge = knowledge,
                       .wanted = wanted,
                       .problems = &knowledge->mistakes,
                       .built_in = true,
                       .adding = PTHREAD_MUTEX_INITIALIZER};
    formats_add_builtin(&knowledge->arena, &knowledge->formats);
    knowledge->formats.envelopes = knowledge->envelopes = envelopes_create(&knowledge->arena);
    knowledge->apis = apis_create(&knowledge->arena, knowledge->formats);
    for (const asset_t *asset = asset_table; asset->path; asset++) {
        if (part_of_asset(text_from(asset->path)) & wanted) {
            queue_file(knowledge, text_from(asset->path), asset_contents(asset));
        }
    }
    add_queued_files(&loader);
    loader.built_in = false;
    programs_mark_built_in(&knowledge->programs);
    if (knowledge->rules) {
        ruleset_mark_built_in(knowledge->rules);
    }
    LIST_EACH (const text_t, path, paths) {
        if (!queue_path(knowledge, *path, failure)) {
            knowledge->mistakes.list.count = 0;
            return false;
        }
    }
    add_queued_files(&loader);
    harnesses_teach(&knowledge->harnesses, loader.problems, &knowledge->programs.refusals,
                    &knowledge->formats);
    if (knowledge->rules) {
        ruleset_finish(knowledge->rules, loader.problems, &knowledge->unsupported);
    }
    return problems_none(loader.problems, failure);
}

void knowledge_release(knowledge_t *knowledge) {
    if (knowledge->rules) {
        ruleset_free(knowledge->rules);
    }
    if (knowledge->secret_patterns) {
        secret_patterns_free(knowledge->secret_patterns);
    }
    for (uint32_t i = 0; i < knowledge->formats.count; i++) {
        if (knowledge->formats.items[i]->detail) {
            declared_release(knowledge->formats.items[i]);
        }
    }
    if (knowledge->apis) {
        apis_release(knowledge->apis);
        envelopes_release(knowledge->envelopes);
    }
    harnesses_release(&knowledge->harnesses);
    LIST_EACH (struct parsed_file *, file, knowledge->files) {
        arena_release(&(*file)->arena);
    }
    arena_release(&knowledge->arena);
    *knowledge = (knowledge_t){0};
}
