/* The compiled form of secret patterns, for detect/secrets.c. */
#pragma once

#include "base/map.h"
#include "base/pattern.h"
#include "detect/secret_arguments.h"
#include "detect/secrets.h"

/* How the ids under which logs name a secret come from the secret itself. */
typedef enum {
    NAMING_NONE,
    NAMING_JWT,
    NAMING_SHA256_BASE64,
    NAMING_COUNT,
} naming_t;

typedef struct {
    text_t name;
    pattern_t *pattern;
    int secret_group; /* each is -1 when the pattern lacks it */
    int id_group;
    int principal_group;
    pattern_t *partner; /* finds the secret near an id; may be NULL */
    naming_t naming;
    const secret_arguments_t *arguments; /* if set, `pattern` finds the program's name */
    bool generic;
    bool companion;
    bool hide_only;
    bool random; /* only a value that looks random counts */
} secret_pattern_t;

typedef struct keyword {
    text_t text;
    uint32_t pattern;
    struct keyword *next;
} keyword_t;

#define KEYWORD_PREFIX 3
#define KEYWORD_MARKS (1 << 14)
#define KEYWORD_SLOTS (1 << 9)

/* Both arrays go by a hash of a keyword's first bytes. Every place in a text is held against
 * `marks`, which few pass. */
typedef struct {
    bool marks[KEYWORD_MARKS];
    keyword_t *slots[KEYWORD_SLOTS];
} keywords_t;

struct secret_patterns {
    arena_t arena;
    LIST(secret_pattern_t) list;
    keywords_t keywords[2]; /* those of sure patterns, and those of all */
    map_t by_program;       /* the indexes_t of the entries about its arguments */
};

/* For each pattern, whether `text` holds one of its keywords; NULL when it holds none at all. */
const bool *secret_patterns_worth_trying(arena_t *arena, const secret_patterns_t *patterns,
                                         bool to_hide, text_t text);
