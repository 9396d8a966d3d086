/* Overlapping exports of a log whose records have no ids.
 *
 * Two equal lines can be two requests, even in two files: servers side by side log the same health
 * check. An overlap is therefore a run of equal records that begins where one file begins and goes
 * on until one ends, and that holds two different records or is the whole of both files. A file's
 * first and last records may have been cut, so they need not match. */
#include "store/duplicates/duplicates.h"

/* A file's opening record may be a very common one. */
#define MOST_TRIES 64

/* A record with which a file's part in an overlap may begin. */
typedef struct opening {
    uint32_t rank;
    uint32_t place;
    unsigned tries_left;
    struct opening *next; /* with the same hash */
} opening_t;

typedef struct {
    mark_reader_t reader;
    mark_t mark;
    uint32_t rank;
    uint32_t place;
} cursor_t;

static bool advance(cursor_t *cursor) {
    cursor->place++;
    return marks_next(&cursor->reader, &cursor->mark);
}

/* At the source's first event, which it must have. */
static cursor_t cursor_open(const comparison_t *comparison, uint32_t rank) {
    cursor_t cursor = {.reader = comparison_read(comparison, rank), .rank = rank};
    marks_next(&cursor.reader, &cursor.mark);
    return cursor;
}

static cursor_t cursor_fork(const cursor_t *cursor) {
    cursor_t fork = *cursor;
    fork.reader = marks_fork(&cursor->reader);
    return fork;
}

static uint32_t events_from(const comparison_t *comparison, const cursor_t *cursor) {
    return comparison->sources.items[cursor->rank].events - cursor->place;
}

/* The length of the overlap that begins at both cursors, or 0. */
static uint32_t measure(const comparison_t *comparison, const cursor_t *a, const cursor_t *b) {
    cursor_t left = cursor_fork(a);
    cursor_t right = cursor_fork(b);
    uint32_t length = 0;
    bool varied = false;
    for (bool more = true; more && left.mark.hash == right.mark.hash; length++) {
        varied |= left.mark.hash != a->mark.hash;
        more = advance(&left) && advance(&right);
    }
    marks_release(&left.reader);
    marks_release(&right.reader);
    uint32_t a_left = events_from(comparison, a) - length;
    uint32_t b_left = events_from(comparison, b) - length;
    bool whole = a->place == 0 && b->place == 0 && a_left == 0 && b_left == 0;
    return whole || (varied && (a_left <= 1 || b_left <= 1)) ? length : 0;
}

static void mark_run(comparison_t *comparison, const cursor_t *start, uint32_t length,
                     uint32_t other_rank) {
    cursor_t copy = cursor_fork(start);
    do {
        if (!(copy.mark.flags & MARK_NAMED)) {
            event_place_t place = {copy.rank, copy.place, copy.mark.event};
            comparison_add_duplicate(comparison, place, other_rank);
        }
    } while (--length > 0 && advance(&copy));
    marks_release(&copy.reader);
}

static void try_opening(comparison_t *comparison, const cursor_t *met, opening_t *opening) {
    cursor_t own = cursor_open(comparison, opening->rank);
    while (own.place < opening->place && advance(&own)) {
    }
    uint32_t length = measure(comparison, met, &own);
    opening->tries_left--;
    if (length > 0 && own.rank < met->rank) {
        mark_run(comparison, met, length, own.rank);
    } else if (length > 0) {
        mark_run(comparison, &own, length, met->rank);
        opening->tries_left = length == events_from(comparison, &own) ? 0 : opening->tries_left;
    }
    marks_release(&own.reader);
}

static void add_openings(comparison_t *comparison, map_t *openings, uint32_t rank) {
    cursor_t cursor = cursor_open(comparison, rank);
    do {
        opening_t **first =
            map_obtain(&comparison->arena, openings, MAP_KEY(cursor.mark.hash), sizeof *first);
        opening_t *opening = ARENA_NEW(&comparison->arena, opening_t);
        *opening = (opening_t){rank, cursor.place, MOST_TRIES, *first};
        *first = opening;
    } while (cursor.place == 0 && advance(&cursor));
    marks_release(&cursor.reader);
}

static void search_source(comparison_t *comparison, const map_t *openings, uint32_t rank) {
    cursor_t cursor = cursor_open(comparison, rank);
    do {
        opening_t **link = map_get(openings, MAP_KEY(cursor.mark.hash));
        while (link && *link) {
            opening_t *opening = *link;
            if (opening->rank != rank) {
                try_opening(comparison, &cursor, opening);
            }
            if (opening->tries_left == 0) {
                *link = opening->next;
            } else {
                link = &opening->next;
            }
        }
    } while (advance(&cursor));
    marks_release(&cursor.reader);
}

void overlaps_compare(comparison_t *comparison) {
    if (comparison->sources.count < 2) {
        return;
    }
    map_t openings = {0};
    for (uint32_t rank = 0; rank < comparison->sources.count; rank++) {
        add_openings(comparison, &openings, rank);
    }
    for (uint32_t rank = 0; rank < comparison->sources.count; rank++) {
        search_source(comparison, &openings, rank);
    }
}
