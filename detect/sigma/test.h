/* A rule's detection, compiled: a tree of tests on the columns of a view. */
#pragma once

#include "base/address.h"
#include "base/pattern.h"
#include "detect/sigma/view.h"
#include "detect/sigma/wildcard.h"

typedef enum {
    TEST_ALL, /* of none is true */
    TEST_ANY, /* of none is false */
    TEST_NOT,
    /* The rest are true when any of the column's values passes. */
    TEST_EXISTS,
    TEST_WILDCARD,
    TEST_REGEX,
    TEST_NETWORK,
    TEST_NUMBER,
    TEST_REFERENCE,
} test_kind_t;

/* The results of a comparison that pass it. */
enum {
    ORDER_BELOW = 1,
    ORDER_EQUAL = 2,
    ORDER_ABOVE = 4,
};

typedef enum {
    TIME_PART_NONE,
    TIME_PART_MINUTE,
    TIME_PART_HOUR,
    TIME_PART_DAY,
    TIME_PART_WEEK,
    TIME_PART_MONTH,
    TIME_PART_YEAR,
} time_part_t;

typedef struct {
    unsigned orders;
    double number;
} bound_t;

typedef struct test test_t;

struct test {
    test_kind_t kind;
    bool cased;
    const column_t *column;
    union {
        LIST(const test_t *) parts;
        wildcard_t wildcard;
        const pattern_t *regex;
        network_t network;
        struct {
            bound_t bound;
            time_part_t time_part;
        };
        struct {
            const column_t *other;
            bool open_start;
            bool open_end;
        };
    };
};

/* A regular expression that gives up leaves open whatever depends on it. */
typedef enum {
    TRUTH_NO,
    TRUTH_UNDECIDED,
    TRUTH_YES,
} truth_t;

test_t *test_create(arena_t *arena, test_kind_t kind);
/* Adds to a TEST_ALL or TEST_ANY. A part that did not compile is NULL, and is passed over. */
void test_add_part(arena_t *arena, test_t *whole, const test_t *part);
const test_t *test_negate(arena_t *arena, const test_t *test);

truth_t test_run(const test_t *test, view_t *view);

/* The whole text as a finite decimal number. */
bool number_parse(text_t text, double *number);
bool bound_admits(bound_t bound, double number);
