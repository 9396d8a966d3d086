/* Packs: consecutive events of one source, in the rows that a store keeps. Sandtrail and the SQL
 * views read the same rows, so an event is kept once. The encoding is part of the store's version.
 *
 * A shape is what many events of a pack have in common: kind, action, and traces such as the user
 * agent. Its traces are "type US value" pairs parted by RS. Where each event has its own value,
 * that is US and a placeholder instead.
 *
 * A batch holds events in a row that were logged at one time, so that a busy log needs far fewer
 * rows than it has events. It has a text for each: the cells below, parted by US, without the empty
 * ones at the end. Numbers are decimal, and zero is empty.
 *
 * Details are what SQL does not show, compressed: native fields, JSON other than the record itself,
 * further spans, and the exact bytes of an event whose texts SQL could not take as they are. */
#pragma once

#include "base/buffer.h"
#include "base/map.h"
#include "base/window.h"
#include "model/event.h"

#define PACK_EVENTS 4096
#define BATCH_EVENTS 64
#define UNIT_SEPARATOR '\x1f'
#define RECORD_SEPARATOR '\x1e'
/* Where each event's text starts is written as one character of two bytes, which SQL can index. */
#define BATCH_START_BASE 0x80
#define BATCH_START_LIMIT (0x800 - BATCH_START_BASE)

/* store/views.c repeats these numbers. */
enum {
    CELL_SHAPE,    /* its index in the pack */
    CELL_LINE,     /* less the batch's */
    CELL_OFFSET,   /* likewise */
    CELL_SIZE,     /* of the first span */
    CELL_DURATION, /* in microseconds */
    CELL_NATIVE_ID,
    CELL_ACTOR,
    CELL_TARGET,
    CELL_VALUES, /* for the placeholders '0' to '7' */
    CELL_COUNT = CELL_VALUES + 8,
};

enum {
    PLACEHOLDER_VALUE = '0',
    PLACEHOLDER_ACTOR = 'A',
    PLACEHOLDER_INPUT = 'I',
    PLACEHOLDER_TARGET = 'T',
    PLACEHOLDER_PATH = 'P',  /* the target from `path_start` up to its first '?' */
    PLACEHOLDER_QUERY = 'Q', /* the target after that */
};

enum {
    SHAPE_HAS_START = 1,
    SHAPE_HAS_END = 2,
    SHAPE_JSON_IS_RECORD = 4,
};

/* As they are read from a store, the numbers of these rows may be anything. */
typedef struct {
    int64_t kind;
    int64_t outcome;
    int64_t flags;
    int64_t precision_us;
    int64_t path_start;
    text_t scope;
    text_t action;
    text_t input;
    text_t output;
    text_t traces;
} shape_t;

typedef struct {
    int64_t first;   /* the index in the pack of its first event */
    int64_t time_us; /* event_time */
    int64_t line;
    int64_t offset;
    text_t ids; /* eight bytes each, the highest first, before any occurrence number */
    text_t starts;
    text_t cells;
} batch_t;

/* What decides whether a pack need be read. */
typedef struct {
    uint32_t first_part;
    uint32_t count;
    uint32_t shape_count;
    uint32_t kinds;       /* bits */
    uint32_t exact_count; /* of events that cannot be decoded without the details */
    uint32_t reach;       /* the last source of the stream that its events cite, from 0 */
    uint32_t first_line;  /* of its spans in its own source */
    uint32_t last_line;
    window_t logged; /* of starts and ends; empty when no event has a time */
} pack_summary_t;

typedef struct {
    pack_summary_t summary;
    LIST(shape_t) shapes;
    LIST(batch_t) batches;
} pack_t;

/* Of the rows of a pack, with its details as they are stored. */
uint64_t pack_checksum(const pack_t *pack, text_t details_frame);

/* Encoding */

/* The zero value is empty. */
typedef struct {
    arena_t arena;
    pack_t pack;
    buffer_t details;
    size_t size; /* of all that reading the pack takes into memory, but for the details */

    map_t shapes; /* of indexes */
    batch_t batch;
    buffer_t ids;
    buffer_t starts;
    buffer_t cells;
    buffer_t scratch;
} pack_encoder_t;

/* Takes events in the order of their `part`. True when the pack is full. */
bool pack_add(pack_encoder_t *encoder, const event_t *event);
/* Completes `pack`. */
void pack_finish(pack_encoder_t *encoder);
void pack_encoder_release(pack_encoder_t *encoder);

/* Decoding. Each function is false for damaged rows. Texts are views of the rows. */

typedef struct {
    shape_t row;
    event_t event;            /* as far as the shape tells it */
    const char *placeholders; /* one for each trace; 0 where its value is in the shape */
    uint64_t own_traces;      /* a bit for each type of trace that has a placeholder */
} decoded_shape_t;

bool shape_decode(arena_t *arena, shape_t row, decoded_shape_t *shape);
shape_t shape_copy(arena_t *arena, shape_t row);

/* One event's share of a pack. */
typedef struct {
    uint64_t id;
    int64_t time_us; /* these three are the batch's */
    int64_t line;
    int64_t offset;
    uint32_t shape;
    text_t cells; /* after the shape's */
    text_t details;
} packed_event_t;

static inline uint32_t batch_count(const batch_t *batch) {
    return (uint32_t)(batch->ids.size / sizeof(uint64_t));
}

/* Leaves `details` empty. */
bool batch_take(const batch_t *batch, uint32_t place, packed_event_t *packed);
/* Fills `each`, which has room for `count` events and starts as zero. */
bool details_split(text_t details, uint32_t count, text_t *each);
/* The first span's source is left 0, and so is `part`. Other spans count sources from the start of
 * the stream. JSON that is the record itself is left empty, and fields stay packed. */
bool pack_decode(arena_t *arena, const decoded_shape_t *shape, const packed_event_t *packed,
                 event_t *event);
