#include "ingest/transcripts/layouts/sample.h"

#include "base/buffer.h"
#include "base/limits.h"
#include "ingest/collect.h"
#include "ingest/parser.h"

#include <ctype.h>

#define MOST_RECORDS 5000
#define MOST_BYTES (32 * MIB)
#define MOST_COLUMNS 200
#define MOST_KEYS_IN_A_PATH 3

typedef struct {
    arena_t *arena;
    values_t records;
    size_t bytes;
} sampler_t;

static probe_t probe_any(const format_t *format, const record_t *record, arena_t *scratch) {
    (void)format, (void)record, (void)scratch;
    return PROBE_SURE;
}

static void keep_record(parser_t *parser, const record_t *record) {
    sampler_t *sampler = *(sampler_t *const *)parser_format(parser)->detail;
    if (sampler->records.count < MOST_RECORDS && sampler->bytes < MOST_BYTES) {
        sampler->bytes += record->bytes.size;
        const value_t *copy = value_parse_json(sampler->arena, record->bytes, NULL);
        LIST_PUSH(sampler->arena, &sampler->records, copy);
    }
}

values_t sample_records(arena_t *arena, evidence_files_t files) {
    sampler_t sampler = {.arena = arena};
    const format_t format = {.name = "sample",
                             .framing = FRAMING_JSON,
                             .probe = probe_any,
                             .parse = keep_record,
                             .detail = &(sampler_t *){&sampler}};
    plan_options_t options = {.format = &format, .threads = 1};
    LIST_PUSH(arena, &options.formats, &format);
    collection_t collection;
    failure_t failure; /* only a case file can make planning fail */
    return collect_files(arena, files, &options, &collection, &failure) ? sampler.records
                                                                        : (values_t){0};
}

static text_t word_of(arena_t *arena, text_t key) {
    buffer_t word = {0};
    for (size_t i = 0; i < key.size; i++) {
        if (isalnum((unsigned char)key.data[i])) {
            buffer_add_byte(&word, (char)tolower((unsigned char)key.data[i]));
        }
    }
    return buffer_finish(&word, arena);
}

static void add_members(arena_t *arena, sample_t *sample, map_t *known, text_t prefix,
                        values_t objects) {
    LIST_EACH (const value_t *, object, objects) {
        VALUE_EACH (member, value_is(*object, VALUE_OBJECT) ? *object : NULL) {
            text_t path = prefix.size ? JOINED(arena, ".", prefix, member->key) : member->key;
            column_t *column = map_get(known, path);
            if (member->type == VALUE_NULL || (!column && sample->columns.count == MOST_COLUMNS)) {
                continue;
            }
            if (!column) {
                column = map_obtain(arena, known, path, sizeof *column);
                *column = (column_t){.path = path, .word = word_of(arena, member->key)};
                LIST_PUSH(arena, &sample->columns, column);
            }
            LIST_PUSH(arena, &column->values, member);
        }
    }
}

sample_t sample_of(arena_t *arena, values_t objects) {
    sample_t sample = {.objects = objects};
    map_t known = {0};
    add_members(arena, &sample, &known, (text_t){0}, objects);
    for (uint32_t i = 0; i < sample.columns.count; i++) {
        const column_t *column = sample.columns.items[i];
        if (text_count_byte(column->path, '.') + 1 < MOST_KEYS_IN_A_PATH) {
            add_members(arena, &sample, &known, column->path, column->values);
        }
    }
    return sample;
}

const column_t *sample_column(const sample_t *sample, const char *words,
                              bool (*fits)(const value_t *value)) {
    for (text_t rest = text_from(words), word; (word = text_word(&rest)).size;) {
        LIST_EACH (column_t *const, column, sample->columns) {
            if (text_equal((*column)->word, word) && fits((*column)->values.items[0])) {
                return *column;
            }
        }
    }
    return NULL;
}

void sample_drop(sample_t *sample, const column_t *column) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < sample->columns.count; i++) {
        text_t path = sample->columns.items[i]->path;
        bool dropped = column && text_take(&path, column->path) &&
                       (!path.size || text_starts(path, TEXT(".")));
        if (!dropped) {
            sample->columns.items[kept++] = sample->columns.items[i];
        }
    }
    sample->columns.count = kept;
}
