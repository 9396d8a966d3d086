/* Turning a rule's `detection` into tests. A mistake in the rule is an error; something that Sigma
 * allows and sandtrail cannot do leaves the rule out. Both are noted, and compiling goes on. */
#pragma once

#include "detect/sigma/logsource.h"

typedef LIST(pattern_t *) patterns_t;

typedef struct {
    settings_t mistakes;
    settings_t unsupported;
    logsources_t *logsources;
    const logsource_t *logsource;
    bool own_fields;      /* the log source is sandtrail's, so an unknown field is a mistake */
    patterns_t *patterns; /* gathers the regular expressions, which must be freed */
    map_t selections;     /* of const test_t */
} compiler_t;

/* These give NULL after noting why. */
const column_t *compile_field(compiler_t *compiler, const value_t *where, text_t field);
/* A map of fields, a list of such maps, or a list of keywords. */
const test_t *compile_selection(compiler_t *compiler, const value_t *selection);
/* A condition, or a list of them, over `selections`. */
const test_t *compile_condition(compiler_t *compiler, const value_t *condition);
/* Sets `selections` from the members of `detection` and compiles its condition. In a filter, its
 * `rules` is no selection. */
const test_t *compile_detection(compiler_t *compiler, const value_t *detection, bool is_filter);
