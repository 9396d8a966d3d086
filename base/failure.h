/* How errors travel. A function that can fail returns false or NULL and describes the cause in a
 * failure_t. One that checks a user's file adds every mistake to a problems_t instead, so that one
 * run shows them all. Messages are lower case, put the problem first, quote their subject and end
 * without a full stop. */
#pragma once

#include "base/list.h"

#define MUST_CHECK __attribute__((warn_unused_result))

typedef struct {
    char message[4096];
} failure_t;

__attribute__((format(printf, 2, 3))) void failure_set(failure_t *failure, const char *format, ...);
/* Sets the message and is false, for `return FAIL(failure, ...)`. */
#define FAIL(...) (failure_set(__VA_ARGS__), false)

typedef struct {
    text_t file;
    uint32_t line; /* from 1; 0 when it concerns the whole file */
    text_t message;
} problem_t;

typedef struct {
    arena_t *arena;
    LIST(problem_t) list;
} problems_t;

__attribute__((format(printf, 4, 5))) void problems_add(problems_t *problems, text_t file,
                                                        uint32_t line, const char *format, ...);
/* "file:line: message" */
text_t problem_format(arena_t *arena, const problem_t *problem);
/* True when there are none. Otherwise `failure` lists them, one a line. */
MUST_CHECK bool problems_none(const problems_t *problems, failure_t *failure);
/* The one of `names` that is fewest edits away from `word`, for "did you mean". */
const char *nearest_name(text_t word, const char *const *names, size_t count);
