/* The rows of a pack into events. A store may come from someone else, so nothing is trusted. */
#include "store/packs/details.h"

#include <endian.h>

#define MOST_DIGITS 18

static bool is_placeholder(char code) {
    return (code >= PLACEHOLDER_VALUE && code < PLACEHOLDER_VALUE + CELL_COUNT - CELL_VALUES) ||
           code == PLACEHOLDER_ACTOR || code == PLACEHOLDER_INPUT || code == PLACEHOLDER_TARGET ||
           code == PLACEHOLDER_PATH || code == PLACEHOLDER_QUERY;
}

static trace_type_t type_named(text_t name) {
    trace_type_t type = 0;
    while (type < TRACE_TYPE_COUNT && !(name.size && name.data[0] == trace_type_names[type][0] &&
                                        text_is(name, trace_type_names[type]))) {
        type++;
    }
    return type;
}

bool shape_decode(arena_t *arena, shape_t row, decoded_shape_t *shape) {
    text_t rest = row.traces;
    uint32_t count = rest.size ? (uint32_t)text_count_byte(rest, RECORD_SEPARATOR) + 1 : 0;
    char *placeholders = arena_alloc(arena, count, 1);
    trace_t *traces = arena_reserve(arena, count * sizeof *traces);
    *shape = (decoded_shape_t){row, .placeholders = placeholders};
    shape->event = (event_t){
        .scope = row.scope,
        .precision_us = (int32_t)row.precision_us,
        .kind = (event_kind_t)row.kind,
        .outcome = (outcome_t)row.outcome,
        .action = row.action,
        .input = row.input,
        .output = row.output,
        .traces = {traces, count, count},
        .json_is_record = row.flags & SHAPE_JSON_IS_RECORD,
    };
    for (uint32_t i = 0; i < count; i++) {
        text_t value = text_cut(&rest, RECORD_SEPARATOR);
        trace_type_t type = type_named(text_cut(&value, UNIT_SEPARATOR));
        if (type == TRACE_TYPE_COUNT) {
            return false;
        }
        traces[i] = (trace_t){type, value};
        if (value.size == 2 && value.data[0] == UNIT_SEPARATOR && is_placeholder(value.data[1])) {
            placeholders[i] = value.data[1];
            shape->own_traces |= TRACE_BIT(type);
        }
    }
    return (uint64_t)row.kind < KIND_COUNT && (uint64_t)row.outcome < OUTCOME_COUNT;
}

shape_t shape_copy(arena_t *arena, shape_t row) {
    text_t *texts[] = {&row.scope, &row.action, &row.input, &row.output, &row.traces};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        *texts[i] = arena_copy(arena, *texts[i]);
    }
    return row;
}

/* Any bytes give some number of at most MOST_DIGITS places, so that sums cannot overflow. */
static inline int64_t take_number(text_t *cells) {
    size_t at = cells->size > 0 && cells->data[0] == '-';
    bool negative = at;
    int64_t number = 0;
    for (; at < cells->size && cells->data[at] != UNIT_SEPARATOR &&
           at < MOST_DIGITS + (size_t)negative;
         at++) {
        number = number * 10 + (cells->data[at] & 0xf);
    }
    *cells = text_skip(*cells, at + (at < cells->size));
    return negative ? -number : number;
}

static inline text_t take_text(text_t *cells) {
    if (cells->size && cells->data[0] == UNIT_SEPARATOR) {
        return text_slice(text_take_bytes(cells, 1), 0, 0);
    }
    const char *end = cells->size ? memchr(cells->data, UNIT_SEPARATOR, cells->size) : NULL;
    text_t text = {cells->data, end ? (size_t)(end - cells->data) : cells->size};
    *cells = end ? (text_t){end + 1, cells->size - text.size - 1} : (text_t){0};
    return text;
}

static size_t start_of(const batch_t *batch, size_t place) {
    if (place == batch_count(batch)) {
        return batch->cells.size;
    }
    const unsigned char *character = (const unsigned char *)batch->starts.data + 2 * place;
    return (size_t)((character[0] & 0x1f) << 6 | (character[1] & 0x3f)) - BATCH_START_BASE;
}

bool batch_take(const batch_t *batch, uint32_t place, packed_event_t *packed) {
    if (place >= batch_count(batch) || batch->starts.size != 2 * (size_t)batch_count(batch)) {
        return false;
    }
    uint64_t id = 0;
    memcpy(&id, batch->ids.data + place * sizeof id, sizeof id);
    text_t cells = text_slice(batch->cells, start_of(batch, place), start_of(batch, place + 1));
    uint32_t shape = (uint32_t)take_number(&cells);
    *packed = (packed_event_t){be64toh(id), batch->time_us, batch->line, batch->offset,
                               shape,       cells,          {0}};
    return true;
}

static bool is_time(int64_t us) {
    return us > -2 * TIME_LIMIT_US && us < 2 * TIME_LIMIT_US;
}

static bool set_times(event_t *event, int64_t flags, int64_t time_us, int64_t duration_us) {
    bool is_timed = flags & (SHAPE_HAS_START | SHAPE_HAS_END);
    if (is_timed && !(is_time(time_us) && is_time(time_us + duration_us))) {
        return false;
    }
    event->start_us = flags & SHAPE_HAS_START ? time_us : TIME_NONE;
    event->end_us = flags & SHAPE_HAS_END ? time_us + duration_us : TIME_NONE;
    return true;
}

/* The cells that several traces may be taken from. */
typedef struct {
    text_t actor;
    text_t target;
} named_cells_t;

static inline text_t value_of(named_cells_t named, const shape_t *shape, char placeholder,
                              text_t *cells) {
    text_t query = named.target;
    switch (placeholder) {
    case PLACEHOLDER_ACTOR:
        return named.actor;
    case PLACEHOLDER_INPUT:
        return shape->input;
    case PLACEHOLDER_TARGET:
        return named.target;
    case PLACEHOLDER_PATH:
        return text_skip(text_slice(query, 0, text_find_byte(query, '?')),
                         (size_t)shape->path_start);
    case PLACEHOLDER_QUERY:
        text_cut(&query, '?');
        return query;
    default:
        return take_text(cells); /* a shape uses its values in order, each once */
    }
}

bool pack_decode(arena_t *arena, const decoded_shape_t *shape, const packed_event_t *packed,
                 event_t *event) {
    const shape_t *row = &shape->row;
    uint32_t count = shape->event.traces.count;
    span_t *span = arena_reserve(arena, sizeof *span + count * sizeof(trace_t));
    trace_t *traces = (trace_t *)(span + 1);
    text_t cells = packed->cells;
    span->source = 0;
    span->line = (uint32_t)((uint64_t)packed->line + (uint64_t)take_number(&cells));
    span->offset = (uint64_t)packed->offset + (uint64_t)take_number(&cells);
    span->size = (uint64_t)take_number(&cells);
    int64_t duration_us = take_number(&cells);
    *event = shape->event;
    event->id = packed->id;
    event->spans = (spans_t){span, 1, 1};
    event->traces.items = traces;
    event->native_id = take_text(&cells);
    named_cells_t named;
    event->actor = named.actor = take_text(&cells);
    event->target = named.target = take_text(&cells);
    for (uint32_t i = 0; i < count; i++) {
        traces[i] = shape->event.traces.items[i];
        if (shape->placeholders[i]) {
            traces[i].value = value_of(named, row, shape->placeholders[i], &cells);
        }
    }
    return set_times(event, row->flags, packed->time_us, duration_us) &&
           (packed->details.size == 0 || details_decode(arena, packed->details, event));
}
