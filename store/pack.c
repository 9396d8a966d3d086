/* Encoding and decoding the events of a pack. */
#include "store/pack.h"

#include <stdlib.h>

/* The texts of an event, in the order of their encoding. */
static const size_t text_offsets[] = {
    offsetof(event_t, native_id), offsetof(event_t, scope),  offsetof(event_t, actor),
    offsetof(event_t, action),    offsetof(event_t, target), offsetof(event_t, input),
    offsetof(event_t, output),
};

static text_t text_at(const event_t *event, size_t index) {
    return *(const text_t *)((const char *)event + text_offsets[index]);
}

/* Of all but its JSON and its fields. */
static size_t most_bytes(const event_t *event) {
    size_t numbers = 10 + COUNT_OF(text_offsets) + 4 * (size_t)event->spans.count +
                     2 * (size_t)event->traces.count;
    size_t size = numbers * PACKED_NUMBER_BYTES;
    for (size_t i = 0; i < COUNT_OF(text_offsets); i++) {
        size += text_at(event, i).size;
    }
    LIST_EACH (const trace_t, trace, event->traces) {
        size += trace->value.size;
    }
    return size;
}

static size_t packed_fields_size(fields_t fields) {
    size_t size = 0;
    LIST_EACH (const field_t, field, fields) {
        bool both_short = (field->name.size | field->value.size) < 0x80;
        size += both_short ? field->name.size + field->value.size + 2
                           : packed_text_size(field->name) + packed_text_size(field->value);
    }
    return size;
}

static bool is_time(int64_t us) {
    return us == TIME_NONE || (us > -2 * TIME_LIMIT_US && us < 2 * TIME_LIMIT_US);
}

static bool is_sound(const event_t *event) {
    return event->spans.count > 0 && is_time(event->start_us) && is_time(event->end_us);
}

void pack_add_event(buffer_t *pack, const event_t *event) {
    if (!is_sound(event)) {
        abort(); /* a parser broke the contract of model/event.h */
    }
    text_t json = event->json_is_record ? (text_t){0} : event->json;
    fields_t fields = event->fields;
    size_t fields_size = packed_fields_size(fields);
    pack_word(pack, event->id);
    pack_word(pack, (uint64_t)event->start_us);
    pack_word(pack, (uint64_t)event->end_us);
    char *out = buffer_reserve(pack, most_bytes(event) + json.size + fields_size);
    out = pack_number(out, event->part);
    out = pack_number(out, (uint32_t)event->precision_us);
    out = pack_number(out, event->kind);
    out = pack_number(out, event->outcome);
    out = pack_number(out, event->spans.count);
    LIST_EACH (const span_t, span, event->spans) {
        out = pack_number(pack_number(out, span->source), span->line);
        out = pack_number(pack_number(out, span->offset), span->size);
    }
    for (size_t i = 0; i < COUNT_OF(text_offsets); i++) {
        out = pack_text(out, text_at(event, i));
    }
    out = pack_number(out, event->traces.count);
    LIST_EACH (const trace_t, trace, event->traces) {
        out = pack_text(pack_number(out, trace->type), trace->value);
    }
    out = pack_text(pack_number(out, event->json_is_record), json);
    out = pack_number(out, fields_size);
    LIST_EACH (const field_t, field, fields) {
        out = pack_text(pack_text(out, field->name), field->value);
    }
    pack->size = (size_t)(out - pack->data);
}

/* Each item takes at least a byte, which bounds the count. */
#define TAKE_LIST(pack, arena, list)                                                               \
    ((list).count = (list).capacity = packed_below(pack, (pack)->rest.size),                       \
     (list).items = arena_reserve(arena, (list).count * sizeof *(list).items))

bool pack_take_event(packed_t *pack, arena_t *arena, event_t *event) {
    *event = (event_t){.id = packed_word(pack)};
    event->start_us = (int64_t)packed_word(pack);
    event->end_us = (int64_t)packed_word(pack);
    event->part = (uint32_t)packed_number(pack);
    event->precision_us = (int32_t)packed_number(pack);
    event->kind = packed_below(pack, KIND_COUNT);
    event->outcome = packed_below(pack, OUTCOME_COUNT);
    TAKE_LIST(pack, arena, event->spans);
    LIST_EACH (span_t, span, event->spans) {
        span->source = (uint32_t)packed_number(pack);
        span->line = (uint32_t)packed_number(pack);
        span->offset = packed_number(pack);
        span->size = packed_number(pack);
    }
    for (size_t i = 0; i < COUNT_OF(text_offsets); i++) {
        *(text_t *)((char *)event + text_offsets[i]) = packed_text(pack);
    }
    TAKE_LIST(pack, arena, event->traces);
    LIST_EACH (trace_t, trace, event->traces) {
        trace->type = packed_below(pack, TRACE_TYPE_COUNT);
        trace->value = packed_text(pack);
    }
    event->json_is_record = packed_number(pack);
    event->json = packed_text(pack);
    event->packed_fields = packed_text(pack);
    return !pack->broken && is_sound(event);
}
