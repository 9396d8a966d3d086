/* Filling and sealing pieces. No connection is used here, so any thread may do it. */
#include "store/piece.h"

#include "base/memory.h"
#include "store/duplicates/marks.h"
#include "store/pack.h"
#include "store/rows.h"

#include <stdlib.h>

#define PACK_BYTES (256 * KIB)
/* zstd's levels. Evidence is most of a store's size, and packs are not. */
#define BLOCK_LEVEL (-6)
#define PACK_LEVEL (-12)

struct sealer {
    ZSTD_CCtx *compressor;
    buffer_t room;
};

static piece_t *piece_start(piece_kind_t kind, stream_place_t stream, uint32_t position) {
    piece_t *piece = memory_alloc(1, sizeof *piece);
    piece->kind = kind;
    piece->stream = stream;
    piece->source = piece->reach = stream.first_source + position;
    return piece;
}

piece_t *piece_start_block(stream_place_t stream, uint32_t position, uint64_t number) {
    piece_t *piece = piece_start(PIECE_BLOCK, stream, position);
    piece->number = number;
    if (number > 0) {
        buffer_reserve(&piece->plain, BLOCK_BYTES);
    }
    return piece;
}

bool piece_add_bytes(piece_t *piece, text_t *bytes) {
    text_t taken = text_slice(*bytes, 0, BLOCK_BYTES - piece->plain.size);
    buffer_add(&piece->plain, taken);
    *bytes = text_skip(*bytes, taken.size);
    return piece->plain.size == BLOCK_BYTES;
}

piece_t *piece_start_events(stream_place_t stream, uint32_t position) {
    return piece_start(PIECE_EVENTS, stream, position);
}

bool piece_add_event(piece_t *piece, const event_t *event) {
    piece->number = piece->count++ == 0 ? event->part : piece->number;
    if (piece->count == 1 && event->part > 0) { /* a long log will fill it */
        buffer_reserve(&piece->plain, PACK_BYTES + PACK_BYTES / 8);
        buffer_reserve(&piece->rows, PACK_BYTES);
    }
    pack_add_event(&piece->plain, event);
    rows_add(&piece->rows, event);
    marks_add(&piece->marks, event, piece->stream.copies_history);
    LIST_EACH (const span_t, span, event->spans) {
        uint32_t cited = piece->stream.first_source + span->source;
        piece->reach = cited > piece->reach ? cited : piece->reach;
    }
    piece->cited_size += event->json_is_record ? event->json.size : 0;
    return piece->plain.size + piece->cited_size >= PACK_BYTES;
}

piece_t *piece_of_account(stream_place_t stream, uint32_t position, const source_t *source,
                          digest_t settings) {
    piece_t *piece = piece_start(PIECE_ACCOUNT, stream, position);
    piece->account = source_copy(&piece->arena, source);
    piece->settings = settings;
    return piece;
}

void piece_seal(piece_t *piece, sealer_t *sealer) {
    if (piece->kind == PIECE_ACCOUNT) {
        return;
    }
    ZSTD_CCtx_setParameter(sealer->compressor, ZSTD_c_compressionLevel,
                           piece->kind == PIECE_BLOCK ? BLOCK_LEVEL : PACK_LEVEL);
    size_t bound = ZSTD_compressBound(piece->plain.size);
    char *room = buffer_reserve(&sealer->room, bound);
    size_t size =
        ZSTD_compress2(sealer->compressor, room, bound, piece->plain.data, piece->plain.size);
    if (ZSTD_isError(size)) {
        memory_exhausted();
    }
    buffer_add(&piece->frame, (text_t){room, size});
    piece->plain_size = piece->plain.size;
    buffer_release(&piece->plain);
}

void piece_free(piece_t *piece) {
    if (piece) {
        buffer_release(&piece->plain);
        buffer_release(&piece->frame);
        buffer_release(&piece->marks);
        buffer_release(&piece->rows);
        arena_release(&piece->arena);
        free(piece);
    }
}

sealer_t *sealer_create(void) {
    sealer_t *sealer = memory_alloc(1, sizeof *sealer);
    sealer->compressor = ZSTD_createCCtx();
    if (!sealer->compressor) {
        memory_exhausted();
    }
    ZSTD_CCtx_setParameter(sealer->compressor, ZSTD_c_checksumFlag, 1);
    return sealer;
}

void sealer_free(sealer_t *sealer) {
    ZSTD_freeCCtx(sealer->compressor);
    buffer_release(&sealer->room);
    free(sealer);
}
