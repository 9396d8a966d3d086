/* Each event's details are its index, their size, and then: further spans, JSON, fields, and
 * perhaps texts and traces, all in the numbers and texts of base/packing.h. */
#include "store/packs/details.h"

#include "base/packing.h"

#define NUMBERS_A_SPAN 4

static const size_t text_offsets[] = {
    offsetof(event_t, native_id), offsetof(event_t, scope),  offsetof(event_t, actor),
    offsetof(event_t, action),    offsetof(event_t, target), offsetof(event_t, input),
    offsetof(event_t, output),
};

static text_t text_at(const event_t *event, size_t index) {
    return *(const text_t *)((const char *)event + text_offsets[index]);
}

static size_t fields_size(const event_t *event) {
    size_t size = event->packed_fields.size;
    LIST_EACH (const field_t, field, event->fields) {
        bool both_short = (field->name.size | field->value.size) < 0x80;
        size += both_short ? field->name.size + field->value.size + 2
                           : packed_text_size(field->name) + packed_text_size(field->value);
    }
    return size;
}

static size_t exact_size(const event_t *event) {
    size_t size = (1 + (size_t)event->traces.count) * PACKED_NUMBER_BYTES;
    for (size_t i = 0; i < COUNT_OF(text_offsets); i++) {
        size += packed_text_size(text_at(event, i));
    }
    LIST_EACH (const trace_t, trace, event->traces) {
        size += packed_text_size(trace->value);
    }
    return size;
}

static char *pack_exact(char *out, const event_t *event) {
    for (size_t i = 0; i < COUNT_OF(text_offsets); i++) {
        out = pack_text(out, text_at(event, i));
    }
    out = pack_number(out, event->traces.count);
    LIST_EACH (const trace_t, trace, event->traces) {
        out = pack_text(pack_number(out, trace->type), trace->value);
    }
    return out;
}

void details_add(buffer_t *details, uint32_t index, const event_t *event, bool exact) {
    text_t json = event->json_is_record ? (text_t){0} : event->json;
    size_t fields = fields_size(event);
    if (!exact && !json.size && !fields && event->spans.count == 1) {
        return;
    }
    size_t numbers = (4 + 4 * (size_t)event->spans.count) * PACKED_NUMBER_BYTES;
    char *out = buffer_reserve(details, sizeof(uint32_t) + numbers + json.size + fields +
                                            (exact ? exact_size(event) : 0));
    char *size_room = pack_number(out, index);
    char *start = size_room + sizeof(uint32_t);
    out = pack_number(start, event->spans.count - 1);
    for (const span_t *span = event->spans.items + 1;
         span < event->spans.items + event->spans.count; span++) {
        out = pack_number(pack_number(out, span->source), span->line);
        out = pack_number(pack_number(out, span->offset), span->size);
    }
    out = pack_number(pack_text(out, json), fields);
    LIST_EACH (const field_t, field, event->fields) {
        out = pack_text(pack_text(out, field->name), field->value);
    }
    out = text_put(out, event->packed_fields);
    out = exact ? pack_exact(out, event) : out;
    uint32_t size = htole32((uint32_t)(out - start));
    memcpy(size_room, &size, sizeof size);
    details->size = (size_t)(out - details->data);
}

bool details_split(text_t details, uint32_t count, text_t *each) {
    packed_t packed = {.rest = details};
    while (packed.rest.size > 0 && !packed.broken) {
        uint32_t index = packed_below(&packed, count);
        uint32_t size = 0;
        text_t bytes = packed_bytes(&packed, sizeof size);
        if (!packed.broken) {
            memcpy(&size, bytes.data, sizeof size);
        }
        each[index] = packed_bytes(&packed, le32toh(size));
    }
    return !packed.broken;
}

static void take_spans(packed_t *packed, arena_t *arena, event_t *event) {
    uint32_t count = 1 + packed_below(packed, packed->rest.size);
    if (count == 1) {
        return;
    }
    span_t *spans = arena_reserve(arena, count * sizeof *spans);
    spans[0] = event->spans.items[0];
    for (span_t *span = spans + 1; span < spans + count; span++) {
        span->source = (uint32_t)packed_number(packed);
        span->line = (uint32_t)packed_number(packed);
        span->offset = packed_number(packed);
        span->size = packed_number(packed);
    }
    event->spans = (spans_t){spans, count, count};
}

static void take_exact(packed_t *packed, arena_t *arena, event_t *event) {
    for (size_t i = 0; i < COUNT_OF(text_offsets); i++) {
        *(text_t *)((char *)event + text_offsets[i]) = packed_text(packed);
    }
    uint32_t count = packed_below(packed, packed->rest.size);
    event->traces = (traces_t){arena_reserve(arena, count * sizeof(trace_t)), count, count};
    LIST_EACH (trace_t, trace, event->traces) {
        trace->type = packed_below(packed, TRACE_TYPE_COUNT);
        trace->value = packed_text(packed);
    }
}

bool details_are_exact(text_t details) {
    packed_t packed = {.rest = details};
    for (uint64_t left = NUMBERS_A_SPAN * packed_number(&packed); left && !packed.broken; left--) {
        packed_number(&packed);
    }
    packed_text(&packed);
    packed_text(&packed);
    return packed.rest.size > 0;
}

bool details_decode(arena_t *arena, text_t details, event_t *event) {
    packed_t packed = {.rest = details};
    take_spans(&packed, arena, event);
    event->json = packed_text(&packed);
    event->packed_fields = packed_text(&packed);
    if (packed.rest.size > 0) {
        take_exact(&packed, arena, event);
    }
    return !packed.broken;
}
