/* Encoding and decoding the events of a pack. */
#include "store/pack.h"

#define MOST_NUMBER_BYTES ((size_t)10)

/* The texts of an event, in the order of their encoding. */
static const size_t text_offsets[] = {
    offsetof(event_t, native_id), offsetof(event_t, scope),  offsetof(event_t, actor),
    offsetof(event_t, action),    offsetof(event_t, target), offsetof(event_t, input),
    offsetof(event_t, output),    offsetof(event_t, json),
};

static text_t text_at(const event_t *event, size_t index) {
    return *(const text_t *)((const char *)event + text_offsets[index]);
}

static size_t most_bytes(const event_t *event) {
    size_t numbers = 8 + COUNT_OF(text_offsets) + 4 * (size_t)event->spans.count +
                     2 * ((size_t)event->traces.count + event->fields.count);
    size_t size = numbers * MOST_NUMBER_BYTES;
    for (size_t i = 0; i < COUNT_OF(text_offsets); i++) {
        size += text_at(event, i).size;
    }
    LIST_EACH (const trace_t, trace, event->traces) {
        size += trace->value.size;
    }
    LIST_EACH (const field_t, field, event->fields) {
        size += field->name.size + field->value.size;
    }
    return size;
}

static inline char *put_number(char *out, uint64_t number) {
    for (; number >= 0x80; number >>= 7) {
        *out++ = (char)(number | 0x80);
    }
    *out++ = (char)number;
    return out;
}

static inline char *put_text(char *out, text_t text) {
    out = put_number(out, text.size);
    return text.size ? mempcpy(out, text.data, text.size) : out;
}

void pack_add_event(buffer_t *pack, const event_t *event) {
    pack_add_word(pack, event->id);
    pack_add_word(pack, (uint64_t)event->start_us);
    pack_add_word(pack, (uint64_t)event->end_us);
    char *out = buffer_reserve(pack, most_bytes(event));
    out = put_number(out, event->part);
    out = put_number(out, (uint32_t)event->precision_us);
    out = put_number(out, event->kind);
    out = put_number(out, event->outcome);
    out = put_number(out, event->spans.count);
    LIST_EACH (const span_t, span, event->spans) {
        out = put_number(put_number(out, span->source), span->line);
        out = put_number(put_number(out, span->offset), span->size);
    }
    for (size_t i = 0; i < COUNT_OF(text_offsets); i++) {
        out = put_text(out, text_at(event, i));
    }
    out = put_number(out, event->traces.count);
    LIST_EACH (const trace_t, trace, event->traces) {
        out = put_text(put_number(out, trace->type), trace->value);
    }
    out = put_number(out, event->fields.count);
    LIST_EACH (const field_t, field, event->fields) {
        out = put_text(put_text(out, field->name), field->value);
    }
    pack->size = (size_t)(out - pack->data);
}

typedef struct {
    const char *at;
    const char *end;
    bool sound;
} decoding_t;

static inline uint64_t take_number(decoding_t *in) {
    uint64_t number = 0;
    for (unsigned shift = 0; in->at < in->end && shift < 64; shift += 7) {
        unsigned char byte = (unsigned char)*in->at++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            return number;
        }
    }
    in->sound = false;
    return 0;
}

static inline uint32_t take_below(decoding_t *in, uint64_t limit) {
    uint64_t number = take_number(in);
    in->sound &= number < limit;
    return number < limit ? (uint32_t)number : 0;
}

/* Of bytes, or of items that take at least one each. */
static inline uint32_t take_count(decoding_t *in) {
    return take_below(in, (uint64_t)(in->end - in->at));
}

static inline text_t take_text(decoding_t *in) {
    uint64_t size = take_number(in);
    if (size > (uint64_t)(in->end - in->at)) {
        in->sound = false;
        return (text_t){0};
    }
    in->at += size;
    return (text_t){in->at - size, size};
}

#define TAKE_LIST(in, arena, list)                                                                 \
    ((list).count = (list).capacity = take_count(in),                                              \
     (list).items =                                                                                \
         (list).count ? arena_reserve(arena, (list).count * sizeof *(list).items) : NULL)

static bool is_time(int64_t us) {
    return us == TIME_NONE || (us > -2 * TIME_LIMIT_US && us < 2 * TIME_LIMIT_US);
}

bool pack_take_event(text_t *pack, arena_t *arena, event_t *event) {
    event->id = pack_take_word(pack);
    event->start_us = (int64_t)pack_take_word(pack);
    event->end_us = (int64_t)pack_take_word(pack);
    if (pack->size == 0) {
        return false;
    }
    decoding_t in = {pack->data, pack->data + pack->size, true};
    event->part = (uint32_t)take_number(&in);
    event->precision_us = (int32_t)take_number(&in);
    event->kind = take_below(&in, KIND_COUNT);
    event->outcome = take_below(&in, OUTCOME_COUNT);
    TAKE_LIST(&in, arena, event->spans);
    LIST_EACH (span_t, span, event->spans) {
        span->source = (uint32_t)take_number(&in);
        span->line = (uint32_t)take_number(&in);
        span->offset = take_number(&in);
        span->size = take_number(&in);
    }
    for (size_t i = 0; i < COUNT_OF(text_offsets); i++) {
        *(text_t *)((char *)event + text_offsets[i]) = take_text(&in);
    }
    TAKE_LIST(&in, arena, event->traces);
    LIST_EACH (trace_t, trace, event->traces) {
        trace->type = take_below(&in, TRACE_TYPE_COUNT);
        trace->value = take_text(&in);
    }
    TAKE_LIST(&in, arena, event->fields);
    LIST_EACH (field_t, field, event->fields) {
        field->name = take_text(&in);
        field->value = take_text(&in);
    }
    *pack = (text_t){in.at, (size_t)(in.end - in.at)};
    return in.sound && event->spans.count > 0 && is_time(event->start_us) && is_time(event->end_us);
}
