/* The transaction that adds evidence. */
#include "store/piece.h"

#include "store/rows.h"
#include "store/schema.h"
#include "store/settle.h"

#include <errno.h>
#include <fcntl.h>

/* SQLite gives each the next number. */
#define EVENT_VALUES "(NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
#define TIMES_FOUR(values) values "," values "," values "," values
/* One statement for many rows saves a third of the writer's time. */
#define ROWS_AT_ONCE 16
#define PIECES_BETWEEN_FLUSHES 64

bool store_begin_ingest(store_t *store, arena_t *arena, map_t *known, uint32_t *first_free,
                        failure_t *failure) {
    database_run(store, "BEGIN IMMEDIATE");
    query_t query = query_start(store, "SELECT path, settings, saved_sha256 FROM stored_source");
    while (query_row(&query)) {
        known_source_t *source = map_obtain(arena, known, row_bytes(&query), sizeof *source);
        source->settings = row_digest(&query);
        source->saved_digest = row_digest(&query);
    }
    store->first_new_source =
        (uint32_t)database_ask(store, "SELECT max(id) FROM stored_source", 0) + 1;
    store->next_event = database_ask(store, "SELECT max(number) FROM stored_event", 0) + 1;
    store->pieces = 0;
    *first_free = store->first_new_source;
    return database_check(store, failure);
}

static void write_block(store_t *store, const piece_t *piece) {
    query_t query = query_start(store, "INSERT INTO stored_block VALUES (?, ?, ?)");
    query_integer(&query, piece->source);
    query_integer(&query, (int64_t)piece->number);
    query_blob(&query, buffer_text(&piece->frame));
    query_row(&query);
}

static void bind_row(query_t *query, uint32_t source, text_t *rows) {
    event_row_t row = {0};
    text_put((char *)&row, text_take_bytes(rows, sizeof row));
    query_integer(query, (int64_t)row.hash);
    query_integer(query, source);
    query_integer(query, row.span.line);
    query_integer(query, (int64_t)row.span.offset);
    query_integer(query, (int64_t)row.span.size);
    query_time(query, row.time_us);
    query_time(query, row.end_us);
    query_integer(query, row.kind);
    query_integer(query, row.outcome);
    for (size_t column = 0; column < ROW_TEXT_COUNT; column++) {
        query_text(query, text_take_bytes(rows, row.text_sizes[column]));
    }
}

static void write_events(store_t *store, const piece_t *piece) {
    query_t query = query_start(store, "INSERT INTO stored_pack VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
    query_integer(&query, piece->source);
    query_integer(&query, (int64_t)piece->number);
    query_integer(&query, store->next_event);
    query_integer(&query, piece->count);
    query_integer(&query, piece->reach);
    query_integer(&query, (int64_t)piece->plain_size);
    query_blob(&query, buffer_text(&piece->marks));
    query_blob(&query, buffer_text(&piece->frame));
    query_row(&query);

    /* OR FAIL spares SQLite a journal for undoing each statement. */
    static const char one[] = "INSERT OR FAIL INTO stored_event VALUES" EVENT_VALUES;
    static const char many[] =
        "INSERT OR FAIL INTO stored_event VALUES" TIMES_FOUR(TIMES_FOUR(EVENT_VALUES));
    store->next_event += piece->count;
    text_t rows = buffer_text(&piece->rows);
    for (uint32_t left = piece->count; left > 0;) {
        uint32_t count = left >= ROWS_AT_ONCE ? ROWS_AT_ONCE : 1;
        query = query_start(store, count == 1 ? one : many);
        for (left -= count; count > 0; count--) {
            bind_row(&query, piece->source, &rows);
        }
        query_row(&query);
    }
}

void settle_add_note(store_t *store, uint32_t source, const note_t *note, bool derived) {
    query_t query = query_start(store, "INSERT INTO stored_note VALUES (?, ?, ?, ?, ?, ?, ?)");
    query_integer(&query, source);
    query_integer(&query, note->kind);
    query_integer(&query, note->line);
    query_integer(&query, (int64_t)note->offset);
    query_integer(&query, (int64_t)note->count);
    query_text(&query, note->reason);
    query_integer(&query, derived);
    query_row(&query);
}

static void write_account(store_t *store, const piece_t *piece) {
    const source_t *source = &piece->account;
    query_t query = query_start(
        store, "INSERT INTO stored_source (id, first_of_stream, settings, path, stream, format,"
               " family, organisation, saved_sha256, saved_size, sha256, size, records, skipped,"
               " damaged, events, first_us, last_us) "
               "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    query_integer(&query, piece->source);
    query_integer(&query, piece->stream.first_source);
    query_blob(&query, MAP_KEY(piece->settings));
    query_text(&query, source->path);
    query_text(&query, source->stream);
    query_text(&query, source->format);
    query_integer(&query, source->family);
    query_text(&query, source->organisation);
    query_blob(&query, MAP_KEY(source->saved_digest));
    query_integer(&query, (int64_t)source->saved_size);
    query_blob(&query, MAP_KEY(source->unpacked_digest));
    query_integer(&query, (int64_t)source->unpacked_size);
    query_integer(&query, (int64_t)source->records);
    query_integer(&query, (int64_t)source->skipped);
    query_integer(&query, (int64_t)source->damaged);
    query_integer(&query, (int64_t)source->events);
    query_time(&query, source->first_us);
    query_time(&query, source->last_us);
    query_row(&query);
    LIST_EACH (const note_t, note, source->notes) {
        settle_add_note(store, piece->source, note, false);
    }
}

/* Syncs what has been written while the work goes on, so that little is left to wait for at the
 * commit. Nothing depends on it: SQLite syncs for itself. */
static void start_disk(store_t *store) {
    if (store->lock >= 0 && aio_error(&store->sync) != EINPROGRESS) {
        store->sync =
            (struct aiocb){.aio_fildes = store->lock, .aio_sigevent.sigev_notify = SIGEV_NONE};
        aio_fsync(O_DSYNC, &store->sync);
    }
}

static void await_disk(store_t *store) {
    const struct aiocb *syncs[] = {&store->sync};
    while (aio_error(&store->sync) == EINPROGRESS) {
        aio_suspend(syncs, COUNT_OF(syncs), NULL);
    }
}

bool store_write_piece(store_t *store, const piece_t *piece) {
    static void (*const writers[])(store_t *, const piece_t *) = {
        [PIECE_BLOCK] = write_block,
        [PIECE_EVENTS] = write_events,
        [PIECE_ACCOUNT] = write_account,
    };
    writers[piece->kind](store, piece);
    if (++store->pieces % PIECES_BETWEEN_FLUSHES == 0) {
        start_disk(store);
    }
    return !store->failed;
}

void store_set_organisation(store_t *store, text_t path, text_t organisation) {
    query_t query = query_start(store, "UPDATE stored_source SET organisation = ?2 "
                                       "WHERE path = ?1 AND organisation IS NOT ?2");
    query_text(&query, path);
    query_text(&query, organisation);
    query_row(&query);
}

bool store_finish_ingest(store_t *store, failure_t *failure) {
    if (store->pieces > 0) {
        start_disk(store);
        versions_settle(store);
        duplicates_settle(store);
        schema_write_names(store);
        database_run(store, "DELETE FROM stored_cause;"
                            "DELETE FROM stored_document WHERE name = '" FINDINGS_DOCUMENT "';"
                            "UPDATE stored_source SET offset_us = 0 WHERE offset_us != 0");
    }
    store->source_ids.count = 0;
    store->block.size = 0;
    await_disk(store);
    return database_commit(store, failure);
}
