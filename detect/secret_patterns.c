/* Loading secret patterns from YAML, and choosing by keyword which of them a text could match. */
#include "detect/secret_patterns.h"

#include "base/memory.h"
#include "base/settings.h"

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

/* The same for either case of a letter. */
static size_t slot_of(const char *bytes) {
    uint32_t prefix = (uint32_t)(uint8_t)bytes[0] | (uint32_t)(uint8_t)bytes[1] << 8 |
                      (uint32_t)(uint8_t)bytes[2] << 16;
    return ((prefix | 0x202020) * UINT32_C(2654435761) >> 20) % KEYWORD_SLOTS;
}

const bool *secret_patterns_worth_trying(arena_t *arena, const secret_patterns_t *patterns,
                                         text_t text) {
    bool *worth = NULL;
    for (size_t at = 0; at + KEYWORD_PREFIX <= text.size; at++) {
        for (const keyword_t *keyword = patterns->keywords[slot_of(text.data + at)]; keyword;
             keyword = keyword->next) {
            if ((text.data[at] | ' ') == (keyword->text.data[0] | ' ') &&
                text_equal_nocase(text_slice(text, at, at + keyword->text.size), keyword->text)) {
                worth = worth ? worth : arena_alloc(arena, patterns->list.count, sizeof *worth);
                worth[keyword->pattern] = true;
            }
        }
    }
    return worth;
}

static void add_keywords(secret_patterns_t *patterns, const settings_t *settings,
                         const value_t *entry) {
    settings_require(settings, entry, "keywords");
    VALUE_EACH (word, settings_list(settings, entry, "keywords")) {
        if (word->text.size < KEYWORD_PREFIX) {
            settings_problem(settings, word, "keyword '%.*s' is shorter than %d characters",
                             TEXT_ARG(word->text), KEYWORD_PREFIX);
            continue;
        }
        keyword_t **slot = &patterns->keywords[slot_of(word->text.data)];
        keyword_t *keyword = ARENA_NEW(&patterns->arena, keyword_t);
        *keyword =
            (keyword_t){arena_copy(&patterns->arena, word->text), patterns->list.count - 1, *slot};
        *slot = keyword;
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

static void add_pattern(secret_patterns_t *patterns, const settings_t *settings,
                        const value_t *entry) {
    secret_pattern_t added = {
        .name = arena_copy(&patterns->arena,
                           settings_scalar(settings, settings_require(settings, entry, "name"))),
        .pattern = compile(settings, settings_require(settings, entry, "pattern")),
        .naming = (naming_t)settings_choice(settings, entry, "logged_as", NAMES(naming_names),
                                            NAMING_NONE),
        .generic = settings_flag(settings, entry, "generic", false),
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
        secrets_t secrets = secrets_find(settings->arena, patterns, example->text);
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
    static const char *const document_keys[] = {"secrets"};
    static const char *const keys[] = {"name",    "keywords",  "pattern",   "partner",
                                       "generic", "companion", "logged_as", "examples"};
    static const char *const example_keys[] = {"match", "no_match"};
    arena_t scratch = {0};
    settings_t settings = {&scratch, file, problems};
    settings_check(&settings, document, NAMES(document_keys));
    const value_t *entries = settings_list(&settings, document, "secrets");
    VALUE_EACH (entry, entries) {
        if (settings_check(&settings, entry, NAMES(keys))) {
            settings_check(&settings, settings_member(entry, "examples"), NAMES(example_keys));
            add_pattern(patterns, &settings, entry);
        }
    }
    VALUE_EACH (entry, check ? entries : NULL) {
        check_examples(patterns, &settings, entry, "match", true);
        check_examples(patterns, &settings, entry, "no_match", false);
    }
    arena_release(&scratch);
}
