/* Help for tests of reading: evidence into a collection, with no store. Events are in the order of
 * their first records. */
#pragma once

#include "ingest/collect.h"
#include "tests/support/harness.h"

/* Every built-in format, the declared ones included. */
formats_t test_formats(void);

/* A file or folder. A relative path starts at tests/formats/. Formats are detected. */
collection_t read_sample(const char *path);
/* Text, as the named format; with NULL, as the one detected. */
collection_t read_text(const char *format, const char *text);
collection_t read_bytes(const char *format, text_t bytes);

/* These fail the test when there is no such thing. */
const source_t *only_source(const collection_t *collection);
const source_t *source_named(const collection_t *collection, const char *path_end);
const event_t *event_at(const collection_t *collection, uint32_t index);
const event_t *event_with_id(const collection_t *collection, const char *native_id);
const event_t *sample_event_with_id(const char *path, const char *native_id);
const event_t *event_of_kind(const collection_t *collection, event_kind_t kind, uint32_t index);

uint32_t count_of_kind(const collection_t *collection, event_kind_t kind);
/* The records counted by all notes of a kind whose reason contains `part`. */
uint64_t count_noted(const collection_t *collection, note_kind_t kind, const char *part);
/* All the values of one type of trace, or of one field, joined with '|'. */
text_t traces_of(const event_t *event, trace_type_t type);
text_t fields_of(const event_t *event, const char *name);

/* "" asserts that there is none. */
#define assert_trace(event, type, expected) assert_text(traces_of(event, type), expected)
#define assert_field(event, name, expected) assert_text(fields_of(event, name), expected)
#define assert_time(us, expected) assert_text(stamp_format(test_arena(), us), expected)
