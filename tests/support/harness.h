/* Help for tests. Criterion runs each test in its own process; what these functions make is freed
 * or removed when it ends. */
#pragma once

#include "base/json_out.h"

#include <criterion/criterion.h>

#define assert_text(actual, expected) check_text(actual, expected, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)
void check_text(text_t actual, const char *expected, const char *file, int line);
void check_contains(text_t text, const char *part, bool wanted, const char *file, int line);

arena_t *test_arena(void);
/* A path inside this test's own temporary folder. */
const char *test_path(const char *name);
/* A path inside the checkout, such as "samples/escape". */
const char *project_path(const char *name);
/* Writes a file, and its parent folders, under test_path; returns its path. */
const char *test_write(const char *name, text_t contents);
text_t test_read(const char *path);
/* The file `name` in test_path(folder). */
text_t test_read_in(const char *folder, const char *name);
/* Copies a file or folder of the checkout to test_path(name); returns that. */
const char *test_copy(const char *project_name, const char *name);
const value_t *test_json(text_t json);
/* One JSON value a line, as an array. */
const value_t *test_json_lines(text_t lines);
/* The first item of `array` whose text at `path` is `text`, or NULL. */
const value_t *test_find(const value_t *array, const char *path, const char *text);
/* What is at a path, as value_spell gives it. */
text_t test_spell(const value_t *value, const char *path);
/* The problems, one a line; empty when there are none. */
text_t test_problems(const problems_t *problems);

typedef struct {
    int status; /* 128 + the signal's number when it was killed */
    text_t out;
    text_t err;
} run_t;

/* Runs a program, found on PATH, with no shell between. `arguments` ends with NULL. */
run_t run_program(const char *const *arguments);
#define RUN(...) run_program((const char *const[]){__VA_ARGS__, NULL})
#define SANDTRAIL(...) RUN(SANDTRAIL_BINARY, __VA_ARGS__)
/* The standard output of a run, which must have succeeded. */
text_t output_of(run_t run);

/* Analyses a case into test_path("out"), which must succeed; returns its disclosure.json. */
const value_t *test_analyse(const char *case_path);

/* The first step of a disclosure that has this kind, or NULL. */
const value_t *step_of_kind(const value_t *disclosure, const char *kind);
/* The text of a disclosure's summary line with this label. */
text_t summary_line(const value_t *disclosure, const char *label);
