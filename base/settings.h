/* Reading YAML that people type: case files, policies, rules. Each function notes a mistake with
 * its file and line and carries on as if the value were absent, so that one run shows them all.
 * Keys and choices are matched whatever their letter case, with '-', '_' and ' ' alike. A key with
 * no value counts as absent, and `mapping` may always be NULL. */
#pragma once

#include "base/value.h"

typedef struct {
    arena_t *arena;
    text_t file;
    problems_t *problems;
} settings_t;

/* An array of names, as the two arguments that the functions below take. */
#define NAMES(array) (array), COUNT_OF(array)

/* Notes a mistake at the line of `value`. */
__attribute__((format(printf, 3, 4))) void
settings_problem(const settings_t *settings, const value_t *value, const char *format, ...);

/* Parses a file of one document. NULL when it is empty or is not YAML. */
const value_t *settings_document(const settings_t *settings, text_t yaml);

/* Whether `mapping` is one. Notes anything else that is present, each key that is given twice, and
 * each that is not among `keys`, naming the nearest that is. With no `keys`, any key will do. */
bool settings_check(const settings_t *settings, const value_t *mapping, const char *const *keys,
                    size_t count);
/* NULL when absent. */
const value_t *settings_member(const value_t *mapping, const char *key);
/* The same, noting its absence. */
const value_t *settings_require(const settings_t *settings, const value_t *mapping,
                                const char *key);
/* An array, in which a single value stands for a list of one; NULL when absent. */
const value_t *settings_list(const settings_t *settings, const value_t *mapping, const char *key);

/* A single value as it was written, without white space at its ends. */
text_t settings_scalar(const settings_t *settings, const value_t *value);
text_t settings_text(const settings_t *settings, const value_t *mapping, const char *key);
texts_t settings_texts(const settings_t *settings, const value_t *mapping, const char *key);
/* The position of the value among `names`, in which NULLs are passed over; else `fallback`. */
int settings_choice(const settings_t *settings, const value_t *mapping, const char *key,
                    const char *const *names, size_t count, int fallback);
/* Takes true, yes, on and their opposites. */
bool settings_flag(const settings_t *settings, const value_t *mapping, const char *key,
                   bool fallback);
int64_t settings_integer(const settings_t *settings, const value_t *mapping, const char *key,
                         int64_t least, int64_t most, int64_t fallback);
