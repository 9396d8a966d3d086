/* How a declared format says where a value comes from:
 *
 *   "${host}:${port}"                         text with fields put in; absent if any of them is
 *   ["${path}", "${uri}"]                     the first that is present
 *   {from: "${verdict}", map: {deny: refused}}
 *   {from: "${flags}", match: "UAEX", then: refused} */
#pragma once

#include "base/pattern.h"
#include "base/settings.h"

typedef struct expression expression_t;
typedef LIST(pattern_t *) patterns_t;

typedef struct {
    const settings_t *settings;
    patterns_t *patterns;       /* gains each one compiled, for the owner to free */
    const pattern_t *line;      /* whose named groups are fields; NULL when the record has none */
    bool has_json;              /* then any name may be a field */
    const char *const *choices; /* the only fixed values allowed; NULL for any */
    size_t choice_count;
} expression_scope_t;

/* The fields of one record. */
typedef struct {
    arena_t *arena;
    const value_t *json; /* NULL for a line of text */
    pattern_match_t match;
    text_t absent; /* what the log writes for no value */
    bool gave_up;  /* a pattern reached its limit on effort */
} bindings_t;

/* NULL when `value` is, and after noting a problem. */
const expression_t *expression_compile(const expression_scope_t *scope, const value_t *value);
pattern_t *expression_compile_pattern(const expression_scope_t *scope, const value_t *value);
/* Empty when absent, or when `expression` is NULL. */
text_t expression_evaluate(const expression_t *expression, bindings_t *bindings);
/* The member with that very name, which may hold dots, or else the value at that path. */
const value_t *expression_json_field(const value_t *json, text_t name);
