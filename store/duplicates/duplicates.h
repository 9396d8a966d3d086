/* Finding the events that more than one record tells of. duplicates.c runs the searches of
 * namesakes.c and overlaps.c, and records what they find.
 *
 * Nothing here depends on row numbers or source ids, which vary with the threads: of two copies,
 * the one that counts is chosen by its content, and then by the rank of its source. */
#pragma once

#include "store/duplicates/marks.h"

/* A search that needs a table of events takes them in shares of about this many, chosen by hash,
 * so that its memory does not grow with the case. */
#define EVENTS_AT_ONCE 1000000

typedef struct {
    uint64_t count;
    int64_t first_event;  /* a row */
    uint32_t first_place; /* its place in the source */
    uint32_t other;       /* the rank of the source that it was compared with */
} finding_t;

typedef struct {
    uint32_t id;
    uint32_t events;
    text_t path;
    bool outdated;
    finding_t duplicates;
    finding_t conflicts;
} ranked_source_t;

/* One event: its source's rank, its place among that source's events, and its row. */
typedef struct {
    uint32_t rank;
    uint32_t place;
    int64_t event;
} event_place_t;

typedef struct {
    store_t *store;
    arena_t arena;
    LIST(ranked_source_t) sources; /* by path, with outdated versions last */
    uint64_t events;
    uint32_t shares;
    int64_t rows;
    uint8_t *duplicate_bits; /* by row */
} comparison_t;

/* Events with equal native ids. */
void namesakes_compare(comparison_t *comparison);
/* Runs of equal records that have no native ids. */
void overlaps_compare(comparison_t *comparison);

mark_reader_t comparison_read(const comparison_t *comparison, uint32_t rank);
void comparison_add_duplicate(comparison_t *comparison, event_place_t copy, uint32_t other_rank);
void comparison_add_conflict(comparison_t *comparison, event_place_t event, uint32_t other_rank);
