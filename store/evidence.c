/* Reading the original bytes back. */
#include "store/evidence.h"

#include "store/piece.h"

/* Far more than any event cites. */
#define MOST_SPAN_BYTES (16 * LIMIT_RECORD_BYTES)

text_t evidence_block(store_t *store, uint32_t source, uint64_t number) {
    buffer_t *block = &store->block;
    if (block->size > 0 && store->block_source == source && store->block_number == number) {
        return buffer_text(block);
    }
    block->size = 0;
    query_t query =
        query_start(store, "SELECT frame FROM stored_block WHERE source = ? AND number = ?");
    query_integer(&query, source);
    query_integer(&query, (int64_t)number);
    text_t frame = query_row(&query) ? row_bytes(&query) : (text_t){0};
    uint64_t size = frame.size ? ZSTD_getFrameContentSize(frame.data, frame.size) : UINT64_MAX;
    if (size <= BLOCK_BYTES && database_unpack(store, frame, buffer_reserve(block, size), size)) {
        block->size = size;
        store->block_source = source;
        store->block_number = number;
    } else {
        database_damaged(store, "a block of evidence is missing or unreadable");
    }
    query_stop(&query);
    return buffer_text(block);
}

static uint32_t source_id(store_t *store, uint32_t index) {
    if (store->source_ids.count == 0) {
        query_t query = query_start(store, "SELECT id FROM stored_source ORDER BY path, id");
        while (query_row(&query)) {
            LIST_PUSH(&store->arena, &store->source_ids, (uint32_t)row_integer(&query));
        }
    }
    if (index >= store->source_ids.count) {
        database_fail(store, "the store '%s' has no source number %u", store->path, index);
        return 0;
    }
    return store->source_ids.items[index];
}

text_t evidence_read(store_t *store, arena_t *arena, uint32_t source, span_t span) {
    if (span.size > MOST_SPAN_BYTES) {
        database_damaged(store, "a span is impossibly long");
        return (text_t){0};
    }
    char *bytes = arena_reserve(arena, span.size + 1);
    for (size_t done = 0; done < span.size;) {
        uint64_t offset = span.offset + done;
        text_t block = evidence_block(store, source, offset / BLOCK_BYTES);
        text_t part = text_slice(text_skip(block, offset % BLOCK_BYTES), 0, span.size - done);
        if (part.size == 0) {
            database_damaged(store, "a block of evidence is too short");
            return (text_t){0};
        }
        memcpy(bytes + done, part.data, part.size);
        done += part.size;
    }
    bytes[span.size] = '\0';
    return (text_t){bytes, span.size};
}

bool store_read_span(store_t *store, arena_t *arena, span_t span, text_t *bytes,
                     failure_t *failure) {
    *bytes = evidence_read(store, arena, source_id(store, span.source), span);
    return database_check(store, failure);
}
