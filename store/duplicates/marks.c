/* Making and reading marks. */
#include "store/duplicates/marks.h"

#include "base/lanes.h"
#include "base/packing.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Shorter ids, such as "call_1", come again in every session. */
#define LEAST_RANDOM_ID_BYTES 20

static uint64_t mix(uint64_t hash, text_t text) {
    return XXH3_64bits_withSeed(text.data, text.size, hash);
}

static uint64_t mix_number(uint64_t hash, int64_t number) {
    uint64_t word = htole64((uint64_t)number);
    return mix(hash, MAP_KEY(word));
}

static size_t count_unspaced(text_t text) {
    size_t count = 0;
    while (count + LANES <= text.size && !lanes_any(lanes_load(text.data + count) <= ' ')) {
        count += LANES;
    }
    while (count < text.size && (unsigned char)text.data[count] > ' ') {
        count++;
    }
    return count;
}

/* Without white space, so that an indented copy of a record hashes alike. It works in the room
 * beyond the end of `scratch`. */
static uint64_t mix_json(uint64_t hash, buffer_t *scratch, text_t json) {
    text_t run = text_slice(json, 0, count_unspaced(json));
    if (run.size == json.size) {
        return mix(hash, json);
    }
    char *start = buffer_reserve(scratch, json.size);
    char *end = start;
    while (json.size > 0) {
        end = text_put(end, run);
        json = text_skip(json, run.size + 1);
        run = text_slice(json, 0, count_unspaced(json));
    }
    return mix(hash, (text_t){start, (size_t)(end - start)});
}

static mark_t mark_named(buffer_t *scratch, const event_t *event, bool copied) {
    copied &= event->native_id.size >= LEAST_RANDOM_ID_BYTES;
    mark_t mark = {.time_us = event_time(event)};
    mark.name = mix(mix(event->kind, event->native_id), copied ? (text_t){0} : event->scope);
    mark.opening = mix(mix(0, event->action), event->input);
    mark.content = mix(mix(event->outcome, event->target), event->output);
    if (!copied) {
        mark.opening = mix_number(mark.opening, event->start_us);
        mark.content = mix_number(mix(mark.content, event->actor), event->end_us);
        mark.content = mix_json(mark.content, scratch, event->json);
        LIST_EACH (const trace_t, trace, event->traces) {
            mark.content = mix(mark.content + trace->type, trace->value);
        }
    }
    LIST_EACH (const span_t, span, event->spans) {
        mark.size += (uint32_t)span->size;
    }
    bool spoken = event->kind == KIND_TOOL_CALL || event->kind == KIND_MESSAGE;
    mark.flags = MARK_NAMED | (event->outcome == OUTCOME_UNKNOWN ? MARK_UNFINISHED : 0) |
                 (spoken || event->json.size ? 0 : MARK_RECORDS);
    return mark;
}

void marks_add(buffer_t *marks, const event_t *event, bool copied) {
    mark_t mark = event->native_id.size ? mark_named(marks, event, copied) : (mark_t){0};
    buffer_add_byte(marks, (char)mark.flags);
    pack_word(marks, event->id);
    if (mark.flags & MARK_NAMED) {
        pack_word(marks, mark.name);
        pack_word(marks, mark.opening);
        pack_word(marks, mark.content);
        pack_word(marks, (uint64_t)mark.time_us);
        pack_word(marks, mark.size);
    }
}

static bool load_next_pack(mark_reader_t *reader) {
    query_t query =
        query_start(reader->store, "SELECT first_part, first_event, marks FROM stored_pack "
                                   "WHERE source = ? AND first_part >= ? ORDER BY first_part");
    query_integer(&query, reader->source);
    query_integer(&query, reader->next_part);
    if (!query_row(&query)) {
        return false;
    }
    reader->next_part = row_below(&query, UINT32_MAX) + 1;
    reader->next_event = row_below(&query, UINT32_MAX);
    reader->pack.size = 0;
    buffer_add(&reader->pack, row_bytes(&query));
    reader->rest = buffer_text(&reader->pack);
    query_stop(&query);
    return reader->rest.size > 0;
}

bool marks_next(mark_reader_t *reader, mark_t *mark) {
    if (reader->rest.size == 0 && !load_next_pack(reader)) {
        return false;
    }
    packed_t packed = {.rest = reader->rest};
    *mark = (mark_t){.flags = (uint8_t)packed_number(&packed), .event = reader->next_event++};
    mark->hash = packed_word(&packed);
    if (mark->flags & MARK_NAMED) {
        mark->name = packed_word(&packed);
        mark->opening = packed_word(&packed);
        mark->content = packed_word(&packed);
        mark->time_us = (int64_t)packed_word(&packed);
        mark->size = (uint32_t)packed_word(&packed);
    }
    reader->rest = packed.broken ? (text_t){0} : packed.rest;
    return true;
}

mark_reader_t marks_fork(const mark_reader_t *reader) {
    mark_reader_t fork = *reader;
    fork.pack = (buffer_t){0};
    buffer_add(&fork.pack, reader->rest);
    fork.rest = buffer_text(&fork.pack);
    return fork;
}

void marks_release(mark_reader_t *reader) {
    buffer_release(&reader->pack);
}
