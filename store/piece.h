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
    size_t cited_size; /* of the JSON that the pack leaves to the evidence */
    buffer_t marks;
    buffer_t rows; /* see store/rows.h */

    arena_t arena;
    source_t account;
    digest_t settings;
};
