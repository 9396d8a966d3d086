/* Making evidence for tests of reading and storing. Texts live in test_arena. */
#pragma once

#include "tests/support/harness.h"

/* Requests `first` to `last` of one endless access log; request N is for the path "/N". */
text_t access_lines(unsigned first, unsigned last);
text_t join_texts(text_t first, text_t second);
text_t repeat_text(text_t text, size_t times);

/* Compresses with "gzip", "zstd", "xz" or "bzip2". */
text_t compress_with(const char *filter, text_t bytes);

typedef struct {
    const char *name;
    text_t contents;
} test_member_t;

/* An archive, "zip" or "pax", of members up to one with no name. */
text_t archive_of(const char *format, const test_member_t *members);
#define ARCHIVE(format, ...) archive_of(format, (const test_member_t[]){__VA_ARGS__, {0}})

/* Runs `sandtrail ingest` into test_path("case.db"), with sources named from the test's folder. */
run_t ingest_here(const char *name);
/* That store's events and sources, as the commands print them with --json. */
const value_t *stored_events(void);
const value_t *stored_source(const char *path);
/* The text at `path` in each item, joined with spaces. */
text_t each_text(const value_t *array, const char *path);
/* Its rows, with '|' between columns and a space between rows. */
text_t sql_rows(const char *store, const char *sql);
