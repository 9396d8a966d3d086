/* Checked reading of YAML mappings. */
#include "base/settings.h"

#include "base/map.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void settings_problem(const settings_t *settings, const value_t *value, const char *format, ...) {
    failure_t mistake;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(mistake.message, sizeof mistake.message, format, arguments);
    va_end(arguments);
    problems_add(settings->problems, settings->file, value ? value->line : 0, "%s",
                 mistake.message);
}

static bool is_present(const value_t *value) {
    return value && value->type != VALUE_NULL;
}

const value_t *settings_document(const settings_t *settings, text_t yaml) {
    const value_t *first = NULL;
    VALUE_EACH (document,
                value_parse_yaml(settings->arena, settings->file, yaml, settings->problems)) {
        if (is_present(document) && first) {
            settings_problem(settings, document,
                             "a second YAML document starts here; remove the '---' above it");
        } else if (is_present(document)) {
            first = document;
        }
    }
    return first;
}

static char fold(char byte) {
    bool is_capital = byte >= 'A' && byte <= 'Z';
    return (char)(byte == '-' || byte == ' ' ? '_' : is_capital ? byte - 'A' + 'a' : byte);
}

static bool same_name(text_t written, const char *name) {
    size_t same = 0;
    while (same < written.size && name[same] &&
           (written.data[same] == name[same] || fold(written.data[same]) == fold(name[same]))) {
        same++;
    }
    return same == written.size && !name[same];
}

static int name_index(text_t written, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (names[i] && same_name(written, names[i])) {
            return (int)i;
        }
    }
    return -1;
}

/* What to call a value in a message. */
static text_t subject(const settings_t *settings, const value_t *value) {
    return value->key.size ? arena_format(settings->arena, "'%.*s'", TEXT_ARG(value->key))
                           : TEXT("this entry");
}

static void check_keys(const settings_t *settings, const value_t *mapping, const char *const *keys,
                       size_t count) {
    map_t seen = {0};
    VALUE_EACH (member, mapping) {
        int known = name_index(member->key, keys, count);
        if (count && known < 0) {
            text_t written = arena_lower(settings->arena, member->key);
            settings_problem(settings, member, "unknown key '%.*s'; did you mean '%s'?",
                             TEXT_ARG(member->key), nearest_name(written, keys, count));
            continue;
        }
        text_t name = count ? text_from(keys[known]) : member->key;
        const value_t **first = map_obtain(settings->arena, &seen, name, sizeof *first);
        if (*first) {
            settings_problem(settings, member, "key '%.*s' is given twice, first on line %u",
                             TEXT_ARG(member->key), (unsigned)(*first)->line);
        } else {
            *first = member;
        }
    }
}

bool settings_check(const settings_t *settings, const value_t *mapping, const char *const *keys,
                    size_t count) {
    if (value_is(mapping, VALUE_OBJECT)) {
        check_keys(settings, mapping, keys, count);
        return true;
    }
    if (is_present(mapping)) {
        text_t found = value_is(mapping, VALUE_ARRAY)
                           ? TEXT("a list")
                           : arena_format(settings->arena, "'%.*s'",
                                          TEXT_ARG(text_shorten(mapping->text, 60)));
        settings_problem(settings, mapping, "expected '%s: value' pairs for %s, not %s",
                         count ? keys[0] : "key", subject(settings, mapping).data, found.data);
    }
    return false;
}

const value_t *settings_member(const value_t *mapping, const char *key) {
    VALUE_EACH (member, value_is(mapping, VALUE_OBJECT) ? mapping : NULL) {
        if (same_name(member->key, key) && is_present(member)) {
            return member;
        }
    }
    return NULL;
}

const value_t *settings_require(const settings_t *settings, const value_t *mapping,
                                const char *key) {
    const value_t *member = settings_member(mapping, key);
    if (!member && value_is(mapping, VALUE_OBJECT)) {
        settings_problem(settings, mapping, "missing '%s' in %s", key,
                         subject(settings, mapping).data);
    }
    return member;
}

const value_t *settings_list(const settings_t *settings, const value_t *mapping, const char *key) {
    const value_t *member = settings_member(mapping, key);
    if (!member || member->type == VALUE_ARRAY) {
        return member;
    }
    value_t *list = ARENA_NEW(settings->arena, value_t);
    *list = (value_t){
        .key = member->key, .items = member, .count = 1, .line = member->line, .type = VALUE_ARRAY};
    return list;
}

/* Text that was copied from a web page often brings a no-break space with it. */
static text_t trim_pasted(text_t text) {
    const text_t space = TEXT("\u00a0");
    for (text = text_trim(text); text_take(&text, space) || text_ends(text, space);
         text = text_trim(text)) {
        text.size -= text_ends(text, space) ? space.size : 0;
    }
    return text;
}

text_t settings_scalar(const settings_t *settings, const value_t *value) {
    if (value_is(value, VALUE_ARRAY) || value_is(value, VALUE_OBJECT)) {
        settings_problem(settings, value,
                         "expected a single value for %s, not %s; put text in quotes",
                         subject(settings, value).data,
                         value->type == VALUE_ARRAY ? "a list" : "'key: value' pairs");
        return (text_t){0};
    }
    if (!is_present(value)) {
        return (text_t){0};
    }
    return trim_pasted(value->text.size ? value->text : value_spell(settings->arena, value));
}

text_t settings_text(const settings_t *settings, const value_t *mapping, const char *key) {
    return settings_scalar(settings, settings_member(mapping, key));
}

texts_t settings_texts(const settings_t *settings, const value_t *mapping, const char *key) {
    texts_t texts = {0};
    VALUE_EACH (item, settings_list(settings, mapping, key)) {
        text_t text = settings_scalar(settings, item);
        if (text.size) {
            LIST_PUSH(settings->arena, &texts, text);
        }
    }
    return texts;
}

int settings_choice(const settings_t *settings, const value_t *mapping, const char *key,
                    const char *const *names, size_t count, int fallback) {
    text_t written = settings_text(settings, mapping, key);
    int index = name_index(written, names, count);
    if (index < 0 && written.size) {
        texts_t choices = {0};
        for (size_t i = 0; i < count; i++) {
            texts_add_new(settings->arena, &choices, text_from(names[i]));
        }
        text_t listed = texts_join(settings->arena, choices, ", ");
        settings_problem(settings, settings_member(mapping, key),
                         "unknown %s '%.*s'; use one of: %.*s", key, TEXT_ARG(written),
                         TEXT_ARG(listed));
    }
    return index < 0 ? fallback : index;
}

bool settings_flag(const settings_t *settings, const value_t *mapping, const char *key,
                   bool fallback) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    text_t written = settings_text(settings, mapping, key);
    int index = text_index(written, NAMES(words));
    if (index < 0 && written.size) {
        settings_problem(settings, settings_member(mapping, key),
                         "expected true or false for '%s', not '%.*s'", key, TEXT_ARG(written));
    }
    return index < 0 ? fallback : index % 2 == 1;
}

int64_t settings_integer(const settings_t *settings, const value_t *mapping, const char *key,
                         int64_t least, int64_t most, int64_t fallback) {
    text_t written = settings_text(settings, mapping, key);
    int64_t number = 0;
    if (text_to_integer(written, &number) && number >= least && number <= most) {
        return number;
    }
    if (written.size) {
        settings_problem(settings, settings_member(mapping, key),
                         "expected a whole number from %" PRId64 " to %" PRId64
                         " for '%s', not '%.*s'",
                         least, most, key, TEXT_ARG(written));
    }
    return fallback;
}
