/* A parsed JSON or YAML document: a read-only tree in an arena. Every accessor takes NULL and
 * values of the wrong type, and answers "absent", so that look-ups chain without checks. */
#pragma once

#include "base/failure.h"

typedef enum {
    VALUE_NULL,
    VALUE_BOOLEAN,
    VALUE_INTEGER,
    VALUE_REAL,
    VALUE_STRING,
    VALUE_ARRAY,
    VALUE_OBJECT,
} value_type_t;

typedef struct value {
    text_t key;  /* when it is a member of an object */
    text_t text; /* a string's bytes, or any YAML scalar as it was written */
    union {
        int64_t integer; /* also a boolean's 0 or 1 */
        double real;
        const struct value *items;
    };
    uint32_t count;     /* of items */
    uint32_t line : 28; /* in a YAML file, from 1: for a member, the line of its key */
    uint32_t type : 4;  /* a value_type_t */
} value_t;

/* Parses one JSON value with simdjson. Lone surrogates and invalid UTF-8 become U+FFFD, NaN and
 * Infinity become null, and integers beyond 64 bits become strings. On failure it returns NULL and,
 * unless `why` is NULL, points it at a static reason. The tree does not refer to `json`. */
const value_t *value_parse_json(arena_t *arena, text_t json, const char **why);
/* Parses a YAML file into an array with one item per document. Unquoted scalars are typed as in
 * YAML 1.2's core schema. On failure it adds a problem under the name `file` and returns NULL. */
const value_t *value_parse_yaml(arena_t *arena, text_t file, text_t yaml, problems_t *problems);

static inline bool value_is(const value_t *value, value_type_t type) {
    return value && value->type == type;
}

/* The items of an array or members of an object. */
static inline uint32_t value_count(const value_t *value) {
    return value_is(value, VALUE_ARRAY) || value_is(value, VALUE_OBJECT) ? value->count : 0;
}

static inline const value_t *value_item(const value_t *value, size_t index) {
    return index < value_count(value) ? &value->items[index] : NULL;
}

#define VALUE_EACH(item, container)                                                                \
    for (const value_t *item##_parent = (container), *item = value_item(item##_parent, 0); item;   \
         item = value_item(item##_parent, (size_t)(item - item##_parent->items) + 1))

/* The member with exactly this key; of two, the last. */
static inline const value_t *value_member(const value_t *object, text_t key) {
    for (uint32_t i = value_is(object, VALUE_OBJECT) ? object->count : 0; i-- > 0;) {
        text_t own = object->items[i].key;
        /* Most keys differ in length or at the start, which spares a call to memcmp. */
        if (own.size == key.size && (key.size == 0 || own.data[0] == key.data[0]) &&
            text_equal(key, own)) {
            return &object->items[i];
        }
    }
    return NULL;
}

/* Follows a dotted path such as "user.groups.0". The empty path gives `value` itself. */
const value_t *value_follow(const value_t *value, text_t path);

/* Inlined, so that a path of one step that is a constant is compared as one. */
__attribute__((always_inline)) static inline const value_t *value_at(const value_t *value,
                                                                     const char *path) {
    bool one_step = __builtin_constant_p(strlen(path)) && path[0] && !strchr(path, '.');
    return one_step && value_is(value, VALUE_OBJECT) ? value_member(value, text_from(path))
                                                     : value_follow(value, text_from(path));
}

/* The `text` at a path; empty when absent. */
__attribute__((always_inline)) static inline text_t value_text(const value_t *value,
                                                               const char *path) {
    const value_t *found = value_at(value, path);
    return found ? found->text : (text_t){0};
}

/* Whether something other than null is at a path. */
__attribute__((always_inline)) static inline bool value_has(const value_t *value,
                                                            const char *path) {
    const value_t *found = value_at(value, path);
    return found && found->type != VALUE_NULL;
}

bool value_is_true(const value_t *value, const char *path);
/* An integer, a whole real, or a string that spells an integer; otherwise `fallback`. */
int64_t value_integer(const value_t *value, const char *path, int64_t fallback);
/* A string as it is, a number or boolean spelled out, a container as compact JSON; empty for null
 * and absent. */
text_t value_spell(arena_t *arena, const value_t *value);
