/* The inside of a piece, shared by the code that makes one and the code that writes it. */
#pragma once

#include "base/limits.h"
#include "store/writing.h"

#define BLOCK_BYTES MIB

typedef enum {
    PIECE_BLOCK,
    PIECE_EVENTS,
    PIECE_ACCOUNT,
} piece_kind_t;

/* The text columns of stored_event, in their order. */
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
    size_t text_sizes[ROW_TEXT_COUNT]; /* their bytes are next in `row_texts` */
} event_row_t;

struct piece {
    piece_kind_t kind;
    stream_place_t stream;
    uint32_t source;
    uint64_t number; /* of the block, or the `part` of the first event */
    buffer_t plain;  /* emptied by sealing */
    size_t plain_size;
    buffer_t frame;

    uint32_t count;    /* of events */
    uint32_t reach;    /* the last source that they cite */
    buffer_t left_out; /* the JSON that the pack does not hold, until it is sealed */
    buffer_t marks;
    event_row_t *rows;
    buffer_t row_texts;

    arena_t arena;
    source_t account;
    digest_t settings;
};
