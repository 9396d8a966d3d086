/* Events as SQL sees them: the values of their rows of stored_event, made ready off the thread that
 * writes them. */
#pragma once

#include "base/buffer.h"
#include "model/event.h"

/* The text columns, in their order. */
enum {
    ROW_NATIVE_ID,
    ROW_SCOPE,
    ROW_ACTOR,
    ROW_ACTION,
    ROW_TARGET,
    ROW_TRACES,
    ROW_INPUT,
    ROW_OUTPUT,
    ROW_TEXT_COUNT,
};

typedef struct {
    uint64_t hash;
    span_t span;
    int64_t time_us;
    int64_t end_us;
    event_kind_t kind;
    outcome_t outcome;
    size_t text_sizes[ROW_TEXT_COUNT];
} event_row_t;

/* Appends an event_row_t, unaligned, and then the bytes of its texts. SQL takes text for UTF-8 that
 * ends at a NUL, so invalid bytes and NULs become U+FFFD. So do the separators of stored traces. */
void rows_add(buffer_t *rows, const event_t *event);
