#include "store/rows.h"

#include "base/lanes.h"
#include "store/schema.h"

static bool is_ordinary(char byte) {
    return (unsigned char)byte >= ' ' && (unsigned char)byte < 0x80;
}

static bool all_ordinary(const char *sixteen_bytes) {
    lanes_t bytes = lanes_load(sixteen_bytes);
    return !lanes_any((bytes < ' ') | (bytes >= 0x80));
}

static size_t count_ordinary(text_t text) {
    size_t count = 0;
    while (count + LANES <= text.size && all_ordinary(text.data + count)) {
        count += LANES;
    }
    if (count > 0 && count + LANES > text.size && all_ordinary(text.data + text.size - LANES)) {
        return text.size;
    }
    while (count < text.size && is_ordinary(text.data[count])) {
        count++;
    }
    return count;
}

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

void rows_add(buffer_t *rows, const event_t *event) {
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
    size_t row_start = rows->size;
    buffer_reserve(rows, sizeof row);
    rows->size += sizeof row;
    for (size_t column = 0; column < ROW_TEXT_COUNT; column++) {
        size_t start = rows->size;
        if (column == ROW_TRACES) {
            add_traces(rows, event->traces);
        } else if (columns[column].size > 0) {
            add_legible(rows, columns[column]);
        }
        row.text_sizes[column] = rows->size - start;
    }
    memcpy(rows->data + row_start, &row, sizeof row);
}
