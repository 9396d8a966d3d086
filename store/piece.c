/* Filling and sealing pieces. No connection is used here, so any thread may do it. */
#include "store/piece.h"

#include "base/memory.h"
#include "store/duplicates/marks.h"
#include "store/pack.h"
#include "store/schema.h"

#include <stdlib.h>

#define PACK_BYTES (256 * KIB)
/* zstd's levels. Evidence is most of a store's size, and packs are not. */
#define BLOCK_LEVEL (-3)
#define PACK_LEVEL (-6)

struct sealer {
    ZSTD_CCtx *compressor;
    buffer_t room;
    arena_t scratch;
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
    if (piece->count == 1 && event->part > 0) {
        buffer_reserve(&piece->plain, PACK_BYTES + PACK_BYTES / 8); /* a long log will fill it */
        buffer_reserve(&piece->left_out, event->json_is_record ? PACK_BYTES : 0);
    }
    pack_add_event(&piece->plain, event);
    if (event->json_is_record) {
        buffer_add(&piece->left_out, event->json);
    }
    return piece->plain.size + piece->left_out.size >= PACK_BYTES;
}

piece_t *piece_of_account(stream_place_t stream, uint32_t position, const source_t *source,
                          digest_t settings) {
    piece_t *piece = piece_start(PIECE_ACCOUNT, stream, position);
    piece->account = source_copy(&piece->arena, source);
    piece->settings = settings;
    return piece;
}

/* Whether any of eight bytes is a control character or is not ASCII. */
static inline bool word_needs_care(const char *bytes) {
    const uint64_t ones = UINT64_MAX / 255;
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return (word | (word - ones * ' ')) & ones * 0x80;
}

static size_t count_ordinary(text_t text) {
    size_t count = 0;
    while (count + 8 <= text.size && !word_needs_care(text.data + count)) {
        count += 8;
    }
    while (count < text.size && (unsigned char)text.data[count] >= ' ' &&
           (unsigned char)text.data[count] < 0x80) {
        count++;
    }
    return count;
}

/* SQL takes text for UTF-8 that ends at a NUL, so invalid bytes and NULs become U+FFFD. So do the
 * two separators of stored traces. */
static void add_legible(buffer_t *out, text_t text) {
    while (text.size) {
        size_t length = count_ordinary(text);
        bool reserved = text.data[0] == '\0' || text.data[0] == TRACE_SEPARATOR ||
                        text.data[0] == TRACE_VALUE_SEPARATOR;
        length = length || reserved ? length : text_utf8_length(text);
        buffer_add(out, length ? text_slice(text, 0, length) : TEXT("\xef\xbf\xbd"));
        text = text_skip(text, length ? length : 1);
    }
}

static void add_traces(buffer_t *out, traces_t traces) {
    LIST_EACH (const trace_t, trace, traces) {
        if (trace != traces.items) {
            buffer_add_byte(out, TRACE_SEPARATOR);
        }
        buffer_add_string(out, trace_type_names[trace->type]);
        buffer_add_byte(out, TRACE_VALUE_SEPARATOR);
        add_legible(out, trace->value);
    }
}

static event_row_t make_row(buffer_t *texts, const event_t *event) {
    event_row_t row = {
        .hash = event->id,
        .span = event->spans.items[0],
        .time_us = event_time(event),
        .end_us = event->end_us != TIME_NONE ? event->end_us : event->start_us,
        .kind = event->kind,
        .outcome = event->outcome,
    };
    const text_t columns[ROW_TEXT_COUNT] = {
        [ROW_NATIVE_ID] = event->native_id, [ROW_SCOPE] = event->scope,
        [ROW_ACTOR] = event->actor,         [ROW_ACTION] = event->action,
        [ROW_TARGET] = event->target,       [ROW_INPUT] = event->input,
        [ROW_OUTPUT] = event->output,
    };
    for (size_t column = 0; column < ROW_TEXT_COUNT; column++) {
        size_t start = texts->size;
        if (column == ROW_TRACES) {
            add_traces(texts, event->traces);
        } else if (columns[column].size > 0) {
            add_legible(texts, columns[column]);
        }
        row.text_sizes[column] = texts->size - start;
    }
    return row;
}

static void prepare_rows(piece_t *piece, sealer_t *sealer) {
    piece->rows = memory_resize(NULL, piece->count, sizeof *piece->rows);
    buffer_reserve(&piece->row_texts, piece->plain.size);
    packed_t rest = {.rest = buffer_text(&piece->plain)};
    packed_t left_out = {.rest = buffer_text(&piece->left_out)};
    for (uint32_t i = 0; i < piece->count; i++) {
        event_t event;
        if (!pack_take_event(&rest, &sealer->scratch, &event)) {
            abort(); /* a parser broke the contract of model/event.h */
        }
        LIST_EACH (const span_t, span, event.spans) {
            uint32_t cited = piece->stream.first_source + span->source;
            piece->reach = cited > piece->reach ? cited : piece->reach;
        }
        if (event.json_is_record) {
            event.json = packed_bytes(&left_out, event.spans.items[0].size);
        }
        piece->rows[i] = make_row(&piece->row_texts, &event);
        marks_add(&piece->marks, &sealer->room, &event, piece->stream.copies_history);
        arena_reset(&sealer->scratch);
    }
}

void piece_seal(piece_t *piece, sealer_t *sealer) {
    if (piece->kind == PIECE_ACCOUNT) {
        return;
    }
    if (piece->kind == PIECE_EVENTS) {
        prepare_rows(piece, sealer);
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
    buffer_release(&piece->left_out);
}

void piece_free(piece_t *piece) {
    if (piece) {
        buffer_release(&piece->plain);
        buffer_release(&piece->left_out);
        buffer_release(&piece->frame);
        buffer_release(&piece->marks);
        buffer_release(&piece->row_texts);
        arena_release(&piece->arena);
        free(piece->rows);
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
    arena_release(&sealer->scratch);
    free(sealer);
}
