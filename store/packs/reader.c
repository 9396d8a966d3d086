#include "store/packs/reader.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "store/evidence.h"
#include "store/packs/details.h"
#include "store/results.h"

#include <stdlib.h>

/* Far above what the largest record can make. */
#define MOST_DETAILS_BYTES (16 * LIMIT_RECORD_BYTES)
/* A pack is fetched whole when one in this many of its events is wanted. */
#define DENSE_SHARE 32

static const stored_cause_t no_cause = {.attribution = {.via = EVENT_NONE, .call = EVENT_NONE}};

/* What is kept beside the packs, of the few events that have any of it. */
typedef struct {
    bool is_repeat;
    bool is_duplicate;
    uint64_t id;
    const stored_cause_t *cause;
} addition_t;

typedef struct {
    const shape_t *row;
    const decoded_shape_t *read; /* is decoded when it is first needed, outside the lock */
    void *memo;
} shape_slot_t;

struct event_reader {
    store_t *store;
    const catalog_t *catalog;
    evidence_reader_t evidence;
    memos_t memos;

    const listed_pack_t *pack;
    arena_t per_pack;
    shape_slot_t *shapes; /* each is read when it is first needed */
    bool has_fetched_details;
    text_t *details; /* by event; NULL when none has any */

    /* The events of the pack whose rows have been fetched. */
    uint32_t from;
    uint32_t to;
    arena_t per_fetch;
    LIST(batch_t) batches;
    addition_t *additions; /* for [from, to); NULL when none has any */
    uint32_t batch;        /* that was last used */

    arena_t per_event;
    packed_event_t packed;
    stored_event_t stored;
    char apart[CACHE_LINE_BYTES];
};

event_reader_t *reader_create(store_t *store) {
    event_reader_t *reader = memory_alloc(1, sizeof *reader);
    reader->store = store;
    reader->catalog = catalog_of(store);
    return reader;
}

void reader_free(event_reader_t *reader) {
    if (reader) {
        evidence_reader_release(&reader->evidence);
        arena_release(&reader->per_pack);
        arena_release(&reader->per_fetch);
        arena_release(&reader->per_event);
        free(reader);
    }
}

void reader_lend_memos(event_reader_t *reader, memos_t memos) {
    reader->memos = memos;
}

static void turn_to(event_reader_t *reader, const listed_pack_t *pack) {
    if (reader->pack != pack) {
        arena_reset(&reader->per_pack);
        reader->pack = pack;
        reader->shapes =
            arena_alloc(&reader->per_pack, pack->summary.shape_count, sizeof *reader->shapes);
        reader->has_fetched_details = false;
        reader->details = NULL;
        reader->from = reader->to = 0;
    }
}

static void fetch_shapes(event_reader_t *reader, uint32_t from, uint32_t to) {
    query_t query = query_start(
        reader->store, "SELECT number - ?1, kind, outcome, flags, precision_us, path_start, scope,"
                       " action, input, output, traces FROM stored_shape"
                       " WHERE number >= ?1 + ?2 AND number < ?1 + ?3");
    query_integer(&query, reader->pack->first_event);
    query_integer(&query, from);
    query_integer(&query, to);
    while (query_row(&query)) {
        uint32_t index = row_below(&query, to);
        shape_t row = {.kind = row_integer(&query)};
        row.outcome = row_integer(&query);
        row.flags = row_integer(&query);
        row.precision_us = row_integer(&query);
        row.path_start = row_integer(&query);
        text_t *texts[] = {&row.scope, &row.action, &row.input, &row.output, &row.traces};
        for (size_t i = 0; i < COUNT_OF(texts); i++) {
            *texts[i] = row_bytes(&query);
        }
        shape_t *copy = arena_reserve(&reader->per_pack, sizeof *copy);
        *copy = shape_copy(&reader->per_pack, row);
        reader->shapes[index].row = copy;
    }
}

/* From the batch that holds `from`, to that which holds `last`. */
static void fetch_batches(event_reader_t *reader, uint32_t from, uint32_t last) {
    const listed_pack_t *pack = reader->pack;
    arena_t *arena = &reader->per_fetch;
    query_t query = query_start(
        reader->store,
        "SELECT first_event, source, pack, time_us, line, byte_offset, ids, starts, cells"
        " FROM stored_batch WHERE first_event BETWEEN"
        " (SELECT max(first_event) FROM stored_batch WHERE first_event <= ?) AND ?");
    query_integer(&query, from);
    query_integer(&query, last);
    while (query_row(&query)) {
        uint32_t number = row_below(&query, EVENT_NONE);
        batch_t batch = {.first = (int64_t)number - pack->first_event};
        bool belongs = row_integer(&query) == reader->catalog->sources.items[pack->source].id;
        belongs &= row_integer(&query) == pack->first_event;
        batch.time_us = row_time(&query);
        batch.line = row_integer(&query);
        batch.offset = row_integer(&query);
        batch.ids = arena_copy(arena, row_bytes(&query));
        batch.starts = arena_copy(arena, row_bytes(&query));
        batch.cells = arena_copy(arena, row_bytes(&query));
        if (reader->batches.count == 0) {
            reader->from = reader->to = number;
        }
        if (!belongs || batch.first < 0 || number != reader->to ||
            batch.first + batch_count(&batch) > pack->summary.count) {
            database_damaged(reader->store, "a batch of events is out of place");
        }
        reader->to += batch_count(&batch);
        LIST_PUSH(arena, &reader->batches, batch);
    }
    if (reader->from > from || reader->to <= last) {
        database_damaged(reader->store, "a batch of events is missing");
    }
}

static addition_t *row_addition(event_reader_t *reader, query_t *query) {
    if (!reader->additions) {
        reader->additions =
            arena_alloc(&reader->per_fetch, reader->to - reader->from, sizeof(addition_t));
    }
    return &reader->additions[row_below(query, reader->to - reader->from)];
}

static void fetch_additions(event_reader_t *reader) {
    query_t query =
        query_start(reader->store, "SELECT event - ?1, id IS NULL, id"
                                   " FROM stored_repeat WHERE event >= ?1 AND event < ?2");
    query_integer(&query, reader->from);
    query_integer(&query, reader->to);
    while (query_row(&query)) {
        addition_t *addition = row_addition(reader, &query);
        addition->is_repeat = true;
        addition->is_duplicate = row_integer(&query);
        addition->id = (uint64_t)row_integer(&query);
    }
    query = query_start(reader->store, CAUSES_IN_RANGE);
    query_integer(&query, reader->from);
    query_integer(&query, reader->to);
    while (query_row(&query)) {
        addition_t *addition = row_addition(reader, &query);
        addition->cause = results_row_cause(&query, &reader->per_fetch);
    }
}

static void fetch(event_reader_t *reader, uint32_t from, uint32_t last) {
    arena_reset(&reader->per_fetch);
    memset(&reader->batches, 0, sizeof reader->batches);
    reader->additions = NULL;
    reader->from = reader->to = reader->batch = 0;
    database_lock(reader->store);
    fetch_batches(reader, from, last);
    fetch_additions(reader);
    if (reader->store->failed) {
        reader->from = reader->to = 0;
    }
    database_unlock(reader->store);
}

void reader_prepare(event_reader_t *reader, const listed_pack_t *pack, const event_set_t *wanted) {
    if (wanted && event_set_count(wanted, pack->first_event, pack_end(pack)) * DENSE_SHARE <
                      pack->summary.count) {
        return;
    }
    turn_to(reader, pack);
    fetch(reader, pack->first_event, pack_end(pack) - 1);
    database_lock(reader->store);
    fetch_shapes(reader, 0, pack->summary.shape_count);
    database_unlock(reader->store);
}

static text_t fetch_details_frame(event_reader_t *reader) {
    database_lock(reader->store);
    query_t query = query_start(reader->store, "SELECT frame FROM stored_details WHERE pack = ?");
    query_integer(&query, reader->pack->first_event);
    text_t frame =
        query_row(&query) ? arena_copy(&reader->per_pack, row_bytes(&query)) : (text_t){0};
    query_stop(&query);
    database_unlock(reader->store);
    return frame;
}

static void fetch_details(event_reader_t *reader) {
    uint32_t count = reader->pack->summary.count;
    reader->has_fetched_details = true;
    text_t frame = fetch_details_frame(reader);
    if (frame.size == 0) {
        return;
    }
    reader->details = arena_alloc(&reader->per_pack, count, sizeof *reader->details);
    uint64_t size = ZSTD_getFrameContentSize(frame.data, frame.size);
    char *room = size <= MOST_DETAILS_BYTES ? arena_reserve(&reader->per_pack, size) : NULL;
    if (!room || !evidence_unpack(&reader->evidence, frame, room, size) ||
        !details_split((text_t){room, size}, count, reader->details)) {
        database_damaged(reader->store, "the details of some events are unreadable");
    }
}

static const batch_t *batch_of(event_reader_t *reader, uint32_t index) {
    const batch_t *batches = reader->batches.items;
    while (batches[reader->batch].first > index) {
        reader->batch--;
    }
    while (reader->batch + 1 < reader->batches.count && batches[reader->batch + 1].first <= index) {
        reader->batch++;
    }
    return &batches[reader->batch];
}

static const decoded_shape_t *shape_of(event_reader_t *reader, uint32_t index) {
    if (index >= reader->pack->summary.shape_count) {
        return NULL;
    }
    shape_slot_t *slot = &reader->shapes[index];
    if (!slot->row) {
        database_lock(reader->store);
        fetch_shapes(reader, index, index + 1);
        database_unlock(reader->store);
    }
    if (!slot->read && slot->row) {
        decoded_shape_t *shape = arena_reserve(&reader->per_pack, sizeof *shape);
        slot->read = shape_decode(&reader->per_pack, *slot->row, shape) ? shape : NULL;
    }
    return slot->read;
}

static bool place_spans(const event_reader_t *reader, event_t *event) {
    uint32_t own = reader->pack->source;
    event->spans.items[0].source = own;
    for (uint32_t i = 1; i < event->spans.count; i++) {
        span_t *span = &event->spans.items[i];
        uint32_t id = reader->catalog->sources.items[own].first_of_stream + span->source;
        if ((span->source = catalog_index_of(reader->catalog, id)) == UINT32_MAX) {
            return false;
        }
    }
    return true;
}

static bool decode(event_reader_t *reader, uint32_t index, read_flags_t flags) {
    const listed_pack_t *pack = reader->pack;
    event_t *event = &reader->stored.event;
    const batch_t *batch = batch_of(reader, index);
    if (!batch_take(batch, index - (uint32_t)batch->first, &reader->packed)) {
        return false;
    }
    if (flags & READ_WHOLE || pack->summary.exact_count > 0) {
        if (!reader->has_fetched_details) {
            fetch_details(reader);
        }
        reader->packed.details = reader->details ? reader->details[index] : (text_t){0};
    }
    const decoded_shape_t *shape = shape_of(reader, reader->packed.shape);
    arena_reset(&reader->per_event);
    if (!shape || !pack_decode(&reader->per_event, shape, &reader->packed, event) ||
        !place_spans(reader, event)) {
        return false;
    }
    event->part = pack->summary.first_part + index;
    if (flags & READ_WHOLE && event->json_is_record) {
        event->json =
            evidence_view(reader->store, &reader->evidence,
                          reader->catalog->sources.items[pack->source].id, event->spans.items[0]);
    }
    return true;
}

/* Of the event just decoded. */
static void *lend_memo(event_reader_t *reader) {
    shape_slot_t *slot = &reader->shapes[reader->packed.shape];
    text_t details = reader->packed.details;
    if (slot->read->own_traces & reader->memos.traces ||
        (details.size && details_are_exact(details))) {
        return arena_alloc(&reader->per_event, 1, reader->memos.size);
    }
    if (!slot->memo) {
        slot->memo = arena_alloc(&reader->per_pack, 1, reader->memos.size);
    }
    return slot->memo;
}

static bool reach(event_reader_t *reader, uint32_t number) {
    if (number < reader->from || number >= reader->to) {
        const listed_pack_t *pack = catalog_pack_of(reader->catalog, number);
        if (!pack) {
            return false;
        }
        turn_to(reader, pack);
        fetch(reader, number, number);
    }
    return number < reader->to;
}

const stored_event_t *reader_get(event_reader_t *reader, uint32_t number, read_flags_t flags) {
    if (!reach(reader, number)) {
        return NULL;
    }
    addition_t addition =
        reader->additions ? reader->additions[number - reader->from] : (addition_t){0};
    if (addition.is_duplicate && !(flags & READ_AS_INGESTED)) {
        return NULL;
    }
    if (!decode(reader, number - reader->pack->first_event, flags)) {
        database_damaged(reader->store, "an event cannot be decoded");
        return NULL;
    }
    stored_event_t *stored = &reader->stored;
    if (addition.is_repeat && !(flags & READ_AS_INGESTED)) {
        stored->event.id = addition.id;
    }
    stored->number = number;
    stored->cause = addition.cause ? addition.cause : &no_cause;
    stored->clock = timeline_event_clock(&reader->catalog->timeline, &stored->event);
    stored->is_duplicate = addition.is_duplicate;
    stored->memo = reader->memos.size ? lend_memo(reader) : NULL;
    return stored;
}

bool reader_check_pack(event_reader_t *reader, const listed_pack_t *listed, uint32_t *batches) {
    reader_prepare(reader, listed, NULL);
    *batches = reader->batches.count;
    pack_t pack = {.batches = {reader->batches.items, reader->batches.count, 0}};
    for (uint32_t i = 0; i < listed->summary.shape_count && shape_of(reader, i); i++) {
        LIST_PUSH(&reader->per_pack, &pack.shapes, reader->shapes[i].read->row);
    }
    return pack_checksum(&pack, fetch_details_frame(reader)) == listed->checksum;
}

int64_t stored_start(const stored_event_t *stored) {
    return clock_correct(stored->clock, event_time(&stored->event));
}

int64_t stored_end(const stored_event_t *stored) {
    const event_t *event = &stored->event;
    return clock_correct(stored->clock,
                         event->end_us != TIME_NONE ? event->end_us : event->start_us);
}

const stored_event_t *store_event(store_t *store, arena_t *arena, uint32_t number,
                                  read_flags_t flags) {
    store->reader = store->reader ? store->reader : reader_create(store);
    const stored_event_t *lent = reader_get(store->reader, number, flags);
    if (!lent) {
        return NULL;
    }
    stored_event_t *copy = ARENA_NEW(arena, stored_event_t);
    *copy = *lent;
    copy->event = event_copy(arena, &lent->event);
    copy->cause = lent->cause == &no_cause ? &no_cause : results_copy_cause(arena, lent->cause);
    return copy;
}
