/* Marks: the few hashes by which an event is compared with the others. Each pack has its events'
 * marks beside it, so that duplicates are found without decoding any event. */
#pragma once

#include "store/database.h"

typedef enum {
    MARK_NAMED = 1,      /* it has a native id, and so the members below `hash` */
    MARK_UNFINISHED = 2, /* its outcome is unknown */
    MARK_RECORDS = 4,    /* it is made of text records, of which an export may hold only some */
} mark_flag_t;

typedef struct {
    uint64_t hash;    /* its id, before any occurrence number */
    uint64_t name;    /* of its native id */
    uint64_t opening; /* of what is known as it begins */
    uint64_t content; /* of all that it says */
    int64_t time_us;
    uint32_t size; /* of its records */
    uint8_t flags;
    int64_t event; /* its row */
} mark_t;

/* `copied` is as format_t's `copies_history`. */
void marks_add(buffer_t *marks, const event_t *event, bool copied);

/* Reads one source's marks in order. Set the first two members; the rest starts as zero. */
typedef struct {
    store_t *store;
    uint32_t source;
    int64_t next_part;
    int64_t next_event;
    buffer_t pack;
    text_t rest;
} mark_reader_t;

bool marks_next(mark_reader_t *reader, mark_t *mark);
/* A reader that goes on from the same place. Release both. */
mark_reader_t marks_fork(const mark_reader_t *reader);
void marks_release(mark_reader_t *reader);
