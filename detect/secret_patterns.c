/* Loading secret patterns from YAML, and choosing by keyword which of them a text could match. */
#include "detect/secret_patterns.h"

#include "base/memory.h"
#include "base/settings.h"

#include <endian.h>
#include <stdlib.h>

static const char *const naming_names[NAMING_COUNT] = {NULL, "jwt", "sha256-base64"};

secret_patterns_t *secret_patterns_create(void) {
    return memory_alloc(1, sizeof(secret_patterns_t));
}

void secret_patterns_free(secret_patterns_t *patterns) {
    if (!patterns) {
        return;
    }
    LIST_EACH (secret_pattern_t, each, patterns->list) {
        pattern_free(each->pattern);
        pattern_free(each->partner);
    }
    arena_release(&patterns->arena);
    free(patterns);
}

/* Of the lowest KEYWORD_PREFIX bytes. The same for either case of a letter. */
static size_t mark_of_word(uint32_t word) {
    uint32_t hash = (word | 0x202020) * (UINT32_C(2654435761) << 8);
    return hash / (UINT32_MAX / KEYWORD_MARKS + 1);
}

static size_t mark_of_start(text_t text) {
    const uint8_t *bytes = (const uint8_t *)text.data;
    return mark_of_word(bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16);
}

/* The first marked place from `at` on; or the last place, which has no fourth byte to read. */
static size_t next_marked(const keywords_t *keywords, text_t text, size_t at) {
    size_t last = text.size - KEYWORD_PREFIX;
#pragma GCC unroll 4
    for (; at < last; at++) {
        uint32_t word = 0;
        memcpy(&word, text.data + at, sizeof word);
        if (keywords->marks[mark_of_word(le32toh(word))]) {
            break;
        }
    }
    return at;
}

const bool *secret_patterns_worth_trying(arena_t *arena, const secret_patterns_t *patterns,
                                         bool to_hide, text_t text) {
    const keywords_t *keywords = &patterns->keywords[to_hide];
    bool *worth = NULL;
    for (size_t at = 0; at + KEYWORD_PREFIX <= text.size; at++) {
        at = next_marked(keywords, text, at);
        text_t rest = {text.data + at, text.size - at};
        for (const keyword_t *keyword = keywords->slots[mark_of_start(rest) % KEYWORD_SLOTS];
             keyword; keyword = keyword->next) {
            if (!(worth && worth[keyword->pattern]) &&
                text_equal_nocase(text_slice(rest, 0, keyword->text.size), keyword->text)) {
                worth = worth ? worth : arena_alloc(arena, patterns->list.count, sizeof *worth);
                worth[keyword->pattern] = true;
            }
        }
    }
    return worth;
}

/* For the pattern that was added last. */
static void add_keyword(secret_patterns_t *patterns, text_t word) {
    uint32_t last = patterns->list.count - 1;
    for (size_t table = patterns->list.items[last].hide_only; table < COUNT_OF(patterns->keywords);
         table++) {
        keywords_t *keywords = &patterns->keywords[table];
        keywords->marks[mark_of_start(word)] = true;
        keyword_t **slot = &keywords->slots[mark_of_start(word) % KEYWORD_SLOTS];
        keyword_t *keyword = ARENA_NEW(&patterns->arena, keyword_t);
        *keyword = (keyword_t){arena_copy(&patterns->arena, word), last, *slot};
        *slot = keyword;
    }
}

static void add_keywords(secret_patterns_t *patterns, const settings_t *settings,
                         const value_t *entry) {
    settings_require(settings, entry, "keywords");
    VALUE_EACH (word, settings_list(settings, entry, "keywords")) {
        if (word->text.size < KEYWORD_PREFIX) {
            settings_problem(settings, word, "keyword '%.*s' is shorter than %d characters",
                             TEXT_ARG(word->text), KEYWORD_PREFIX);
        } else {
            add_keyword(patterns, word->text);
        }
    }
}

static pattern_t *compile(const settings_t *settings, const value_t *source) {
    failure_t failure;
    pattern_t *pattern =
        source ? pattern_compile(settings_scalar(settings, source), 0, &failure) : NULL;
    if (source && !pattern) {
        settings_problem(settings, source, "bad pattern '%.*s': %s", TEXT_ARG(source->text),
                         failure.message);
    }
    return pattern;
}

static text_t read_name(secret_patterns_t *patterns, const settings_t *settings,
                        const value_t *entry) {
    return arena_copy(&patterns->arena,
                      settings_scalar(settings, settings_require(settings, entry, "name")));
}

static void add_programs(secret_patterns_t *patterns, const settings_t *settings,
                         const value_t *entry) {
    arena_t *arena = &patterns->arena;
    const secret_arguments_t *arguments = secret_arguments_read(arena, settings, entry);
    text_t source = arena_format(settings->arena, "(?<![\\w.-])(?:\\Q%s\\E)(?= )",
                                 texts_join(settings->arena, arguments->programs, "\\E|\\Q").data);
    failure_t failure;
    secret_pattern_t added = {.name = read_name(patterns, settings, entry),
                              .pattern = pattern_compile(source, 0, &failure),
                              .arguments = arguments,
                              .generic = true,
                              .hide_only = true};
    if (!added.pattern) {
        settings_problem(settings, entry, "bad name among 'programs': %s", failure.message);
        return;
    }
    LIST_PUSH(arena, &patterns->list, added);
    LIST_EACH (const text_t, program, arguments->programs) {
        indexes_t *entries = map_obtain(arena, &patterns->by_program, *program, sizeof *entries);
        LIST_PUSH(arena, entries, patterns->list.count - 1);
        if (program->size + 1 >= KEYWORD_PREFIX) {
            add_keyword(patterns, JOINED(settings->arena, "", *program, TEXT(" ")));
        }
    }
}

static void add_pattern(secret_patterns_t *patterns, const settings_t *settings,
                        const value_t *entry, bool hide_only) {
    secret_pattern_t added = {
        .name = read_name(patterns, settings, entry),
        .pattern = compile(settings, settings_require(settings, entry, "pattern")),
        .naming = (naming_t)settings_choice(settings, entry, "logged_as", NAMES(naming_names),
                                            NAMING_NONE),
        .generic = settings_flag(settings, entry, "generic", hide_only),
        .hide_only = hide_only,
        .random = settings_flag(settings, entry, "random", false),
        .companion = settings_flag(settings, entry, "companion", false),
    };
    if (!added.pattern) {
        return;
    }
    added.partner = compile(settings, settings_member(entry, "partner"));
    added.id_group = pattern_group(added.pattern, TEXT("id"));
    added.principal_group = pattern_group(added.pattern, TEXT("principal"));
    added.secret_group = pattern_group(added.pattern, TEXT("secret"));
    if (added.secret_group < 0 && added.id_group < 0) {
        added.secret_group = 0;
    }
    LIST_PUSH(&patterns->arena, &patterns->list, added);
    add_keywords(patterns, settings, entry);
}

static void check_examples(const secret_patterns_t *patterns, const settings_t *settings,
                           const value_t *entry, const char *key, bool wanted) {
    text_t name = settings_text(settings, entry, "name");
    VALUE_EACH (example, settings_list(settings, settings_member(entry, "examples"), key)) {
        secrets_t secrets = secrets_find_to_hide(settings->arena, patterns, example->text);
        bool found = false;
        LIST_EACH (secret_t, secret, secrets.list) {
            found |= text_equal(secret->kind, name);
        }
        if (found != wanted) {
            settings_problem(settings, example, "example %s match '%.*s': '%.*s'",
                             wanted ? "does not" : "must not", TEXT_ARG(name),
                             TEXT_ARG(example->text));
        }
    }
}

void secret_patterns_add(secret_patterns_t *patterns, text_t file, const value_t *document,
                         bool check, problems_t *problems) {
    static const char *const document_keys[] = {"secrets", "hide_only"};
    static const char *const keys[] = {"name",      "keywords",  "pattern", "partner", "generic",
                                       "companion", "logged_as", "random",  "examples"};
    static const char *const program_keys[] = {"name", SECRET_ARGUMENT_KEYS, "examples"};
    static const char *const example_keys[] = {"match", "no_match"};
    arena_t scratch = {0};
    settings_t settings = {&scratch, file, problems};
    settings_check(&settings, document, NAMES(document_keys));
    const value_t *entries = settings_list(&settings, document, "secrets");
    bool hide_only = settings_flag(&settings, document, "hide_only", false);
    VALUE_EACH (entry, entries) {
        if (settings_member(entry, "programs")) {
            settings_check(&settings, entry, NAMES(program_keys));
            add_programs(patterns, &settings, entry);
        } else if (settings_check(&settings, entry, NAMES(keys))) {
            add_pattern(patterns, &settings, entry, hide_only);
        }
        settings_check(&settings, settings_member(entry, "examples"), NAMES(example_keys));
    }
    VALUE_EACH (entry, check ? entries : NULL) {
        check_examples(patterns, &settings, entry, "match", true);
        check_examples(patterns, &settings, entry, "no_match", false);
    }
    arena_release(&scratch);
}
