/* Recording duplicates, and numbering the equal records that are not duplicates. */
#include "store/duplicates/duplicates.h"

#include "store/duplicates/census.h"
#include "store/settle.h"

/* In place of a rank. */
#define LATER_VERSION UINT32_MAX

mark_reader_t comparison_read(const comparison_t *comparison, uint32_t rank) {
    return (mark_reader_t){.store = comparison->store,
                           .source = comparison->sources.items[rank].id};
}

static bool is_duplicate(const comparison_t *comparison, int64_t event) {
    return event >= comparison->rows || comparison->duplicate_bits[event / 8] >> event % 8 & 1;
}

static void add_finding(finding_t *finding, event_place_t event, uint32_t other_rank) {
    if (finding->count++ == 0 || event.place < finding->first_place) {
        *finding = (finding_t){finding->count, event.event, event.place, other_rank};
    }
}

void comparison_add_duplicate(comparison_t *comparison, event_place_t copy, uint32_t other_rank) {
    if (!is_duplicate(comparison, copy.event)) {
        comparison->duplicate_bits[copy.event / 8] |= (uint8_t)(1U << copy.event % 8);
        add_finding(&comparison->sources.items[copy.rank].duplicates, copy, other_rank);
    }
}

void comparison_add_conflict(comparison_t *comparison, event_place_t event, uint32_t other_rank) {
    add_finding(&comparison->sources.items[event.rank].conflicts, event, other_rank);
}

static void record_repeats(comparison_t *comparison, uint32_t rank, uint32_t share,
                           census_t *census) {
    mark_reader_t reader = comparison_read(comparison, rank);
    bool outdated = comparison->sources.items[rank].outdated;
    census_t own = census_create(0);
    mark_t mark;
    for (uint32_t place = 0; marks_next(&reader, &mark); place++) {
        if ((uint32_t)mark.hash % comparison->shares != share) {
            continue;
        }
        /* A rewritten log shares records with its earlier version, wherever they now stand. */
        if (outdated && !(mark.flags & MARK_NAMED) &&
            census_add(&own, mark.hash) < census_count(census, mark.hash)) {
            comparison_add_duplicate(comparison, (event_place_t){rank, place, mark.event},
                                     LATER_VERSION);
        }
        bool duplicate = is_duplicate(comparison, mark.event);
        uint32_t occurrence = duplicate ? 0 : census_add(census, mark.hash);
        if (duplicate || occurrence > 0) {
            query_t query = query_start(comparison->store,
                                        "INSERT INTO stored_repeat VALUES (?, nullif(?, 0))");
            query_integer(&query, mark.event);
            query_integer(&query, occurrence);
            query_row(&query);
        }
    }
    census_release(&own);
    marks_release(&reader);
}

static void number_occurrences(comparison_t *comparison) {
    for (uint32_t share = 0; share < comparison->shares; share++) {
        census_t census = census_create(comparison->events / comparison->shares);
        for (uint32_t rank = 0; rank < comparison->sources.count; rank++) {
            record_repeats(comparison, rank, share, &census);
        }
        census_release(&census);
    }
}

static void note_finding(comparison_t *comparison, const ranked_source_t *source,
                         const finding_t *finding, note_kind_t kind, const char *wording) {
    if (finding->count == 0) {
        return;
    }
    text_t place = TEXT("a later version");
    if (finding->other != LATER_VERSION) {
        const ranked_source_t *other = &comparison->sources.items[finding->other];
        place = other == source ? TEXT("this file")
                                : arena_format(&comparison->arena, "'%.*s'", TEXT_ARG(other->path));
    }
    note_t note = {.kind = kind, .count = finding->count};
    note.reason = arena_format(&comparison->arena, wording, TEXT_ARG(place));
    query_t query = query_start(comparison->store,
                                "SELECT line, byte_offset FROM stored_event WHERE number = ?");
    query_integer(&query, finding->first_event);
    while (query_row(&query)) {
        note.line = (uint32_t)row_integer(&query);
        note.offset = (uint64_t)row_integer(&query);
    }
    settle_add_note(comparison->store, source->id, &note, true);
}

static void record_findings(comparison_t *comparison, const ranked_source_t *source) {
    note_finding(comparison, source, &source->duplicates, NOTE_DUPLICATE,
                 "also recorded in %.*s, and counted once");
    note_finding(comparison, source, &source->conflicts, NOTE_CONFLICT,
                 "a record in %.*s has the same id but differs; both are kept");
    if (source->duplicates.count > 0) {
        query_t query =
            query_start(comparison->store, "UPDATE stored_source SET duplicates = ? WHERE id = ?");
        query_integer(&query, (int64_t)source->duplicates.count);
        query_integer(&query, source->id);
        query_row(&query);
    }
}

static void rank_sources(comparison_t *comparison) {
    query_t query =
        query_start(comparison->store, "SELECT id, events, path, outdated FROM stored_source "
                                       "WHERE events > 0 ORDER BY outdated, path");
    while (query_row(&query)) {
        ranked_source_t source = {.id = (uint32_t)row_integer(&query)};
        source.events = row_below(&query, (uint64_t)comparison->rows);
        source.path = arena_copy(&comparison->arena, row_bytes(&query));
        source.outdated = row_integer(&query);
        LIST_PUSH(&comparison->arena, &comparison->sources, source);
        comparison->events += source.events;
    }
}

void duplicates_settle(store_t *store) {
    database_run(store, "DELETE FROM stored_repeat; DELETE FROM stored_note WHERE derived;"
                        "UPDATE stored_source SET duplicates = 0 WHERE duplicates > 0");
    comparison_t comparison = {.store = store, .rows = store->next_event};
    comparison.duplicate_bits = arena_alloc(&comparison.arena, (size_t)comparison.rows / 8 + 1, 1);
    rank_sources(&comparison);
    comparison.shares = (uint32_t)(comparison.events / EVENTS_AT_ONCE) + 1;
    namesakes_compare(&comparison);
    overlaps_compare(&comparison);
    number_occurrences(&comparison);
    LIST_EACH (const ranked_source_t, source, comparison.sources) {
        record_findings(&comparison, source);
    }
    arena_release(&comparison.arena);
}
