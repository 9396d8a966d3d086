/* Finding a value that writers keep under one of several names. `paths` are dotted, and closed by
 * NULL. */
#pragma once

#include "base/value.h"

/* The first value that is not null, or NULL. */
const value_t *members_first(const value_t *value, const char *const *paths);
#define FIRST_OF(value, ...) members_first(value, (const char *const[]){__VA_ARGS__, NULL})

/* The first string that is not empty. */
text_t members_first_text(const value_t *value, const char *const *paths);
#define FIRST_TEXT(value, ...) members_first_text(value, (const char *const[]){__VA_ARGS__, NULL})
