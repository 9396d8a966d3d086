/* value_parse_yaml: libyaml's events into a tree. */
#include "base/limits.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/value.h"

#include <stdlib.h>
#include <yaml.h>

#define LINE_MASK 0xfffffffU

typedef LIST(value_t) values_t;

typedef struct {
    value_t value;
    size_t weight; /* the values in it */
    unsigned height;
} anchor_t;

typedef struct {
    arena_t *arena;
    text_t file;
    text_t yaml;
    problems_t *problems;
    yaml_parser_t parser;
    yaml_event_t event;
    map_t anchors;
    size_t value_count; /* aliased ones included */
    size_t aliased_count;
    unsigned deepest;
} reader_t;

static uint32_t event_line(const reader_t *reader) {
    return (uint32_t)reader->event.start_mark.line + 1;
}

/* The slips that people make most, for which libyaml's own words are no help. */
static const char *hint_for(text_t yaml, text_t offending) {
    if (text_starts(offending, TEXT("\t"))) {
        return " (indent with spaces, not tabs)";
    }
    if (text_contains(offending, TEXT(" *")) || text_contains(offending, TEXT("[*"))) {
        return " (put a value that starts with '*' in quotes)";
    }
    return text_contains(yaml, TEXT(":\xc2\xa0"))
               ? " (a colon in this file is followed by a no-break space)"
               : "";
}

static void report_syntax_error(reader_t *reader) {
    const yaml_parser_t *parser = &reader->parser;
    size_t line = parser->problem_mark.line + 1;
    if (parser->error == YAML_READER_ERROR) {
        for (size_t i = 0; i < parser->problem_offset && i < reader->yaml.size; i++) {
            line += reader->yaml.data[i] == '\n';
        }
    }
    text_t rest = reader->yaml;
    text_t offending = {0};
    for (size_t i = 0; i < line; i++) {
        offending = text_cut(&rest, '\n');
    }
    problems_add(reader->problems, reader->file, (uint32_t)line, "not valid YAML: %s%s: '%.*s'",
                 parser->problem ? parser->problem : "out of memory",
                 hint_for(reader->yaml, offending),
                 TEXT_ARG(text_shorten(text_trim(offending), 100)));
}

static bool advance(reader_t *reader) {
    yaml_event_delete(&reader->event);
    if (!yaml_parser_parse(&reader->parser, &reader->event)) {
        report_syntax_error(reader);
        return false;
    }
    return true;
}

static void type_plain_scalar(value_t *value) {
    static const char *const nulls[] = {"", "~", "null"};
    static const char *const booleans[] = {"false", "true"};
    text_t text = value->text;
    int boolean = text_index(text, booleans, COUNT_OF(booleans));
    if (text_index(text, nulls, COUNT_OF(nulls)) >= 0) {
        *value = (value_t){.type = VALUE_NULL};
    } else if (boolean >= 0) {
        value->type = VALUE_BOOLEAN;
        value->integer = boolean;
    } else if (text_to_integer(text, &value->integer)) {
        value->type = VALUE_INTEGER;
    } else if (strspn(text.data, "+-.0123456789eE") == text.size) {
        char *end = NULL;
        value->real = strtod(text.data, &end);
        value->type = end == text.data + text.size ? VALUE_REAL : VALUE_STRING;
    }
}

static void read_scalar(reader_t *reader, value_t *value) {
    const yaml_event_t *event = &reader->event;
    text_t text = {(const char *)event->data.scalar.value, event->data.scalar.length};
    *value = (value_t){.type = VALUE_STRING, .text = arena_copy(reader->arena, text)};
    if (event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && !event->data.scalar.tag) {
        type_plain_scalar(value);
    }
}

static bool within_depth(reader_t *reader, unsigned depth) {
    reader->deepest = depth > reader->deepest ? depth : reader->deepest;
    if (depth > LIMIT_YAML_DEPTH) {
        problems_add(reader->problems, reader->file, event_line(reader),
                     "YAML nested beyond the limit of %d levels", LIMIT_YAML_DEPTH);
    }
    return depth <= LIMIT_YAML_DEPTH;
}

static bool read_alias(reader_t *reader, unsigned depth, value_t *value) {
    const char *name = (const char *)reader->event.data.alias.anchor;
    const anchor_t *anchor = map_get(&reader->anchors, text_from(name));
    if (!anchor) {
        problems_add(reader->problems, reader->file, event_line(reader),
                     "unknown alias '*%s': quote a text that starts with '*'", name);
        return false;
    }
    *value = anchor->value;
    reader->value_count += anchor->weight;
    reader->aliased_count += anchor->weight;
    if (reader->aliased_count > LIMIT_YAML_ALIAS_VALUES) {
        problems_add(reader->problems, reader->file, event_line(reader),
                     "YAML aliases stand for more than the limit of %d values",
                     LIMIT_YAML_ALIAS_VALUES);
        return false;
    }
    return within_depth(reader, depth + anchor->height);
}

static bool read_value(reader_t *reader, unsigned depth, value_t *value);

/* Reads the member that the current event, its key, begins. */
static bool read_member(reader_t *reader, unsigned depth, map_t *keys, value_t *member) {
    uint32_t line = event_line(reader);
    value_t key = {0};
    if (!read_value(reader, depth, &key) || !advance(reader) ||
        !read_value(reader, depth, member)) {
        return false;
    }
    if (text_starts(key.text, TEXT("\u00a0"))) {
        problems_add(reader->problems, reader->file, line,
                     "not valid YAML: indent with plain spaces, not no-break spaces");
        return false;
    }
    if (map_get(keys, key.text)) {
        problems_add(reader->problems, reader->file, line, "key '%.*s' is given twice",
                     TEXT_ARG(key.text));
    }
    map_put(reader->arena, keys, key.text, reader);
    member->key = key.text;
    member->line = line & LINE_MASK;
    return true;
}

static bool read_container(reader_t *reader, unsigned depth, value_t *value) {
    bool is_mapping = reader->event.type == YAML_MAPPING_START_EVENT;
    values_t items = {0};
    map_t keys = {0};
    while (within_depth(reader, depth + 1) && advance(reader)) {
        if (reader->event.type == (is_mapping ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT)) {
            *value = (value_t){.type = is_mapping ? VALUE_OBJECT : VALUE_ARRAY,
                               .items = items.items,
                               .count = items.count};
            return true;
        }
        value_t item = {0};
        if (!(is_mapping ? read_member(reader, depth + 1, &keys, &item)
                         : read_value(reader, depth + 1, &item))) {
            break;
        }
        LIST_PUSH(reader->arena, &items, item);
    }
    return false;
}

static const yaml_char_t *anchor_name(const yaml_event_t *event) {
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return event->data.scalar.anchor;
    case YAML_SEQUENCE_START_EVENT:
        return event->data.sequence_start.anchor;
    case YAML_MAPPING_START_EVENT:
        return event->data.mapping_start.anchor;
    default:
        return NULL;
    }
}

/* Reads the value that the current event begins. */
static bool read_value(reader_t *reader, unsigned depth, value_t *value) {
    uint32_t line = event_line(reader);
    text_t name = arena_copy(reader->arena, text_from((const char *)anchor_name(&reader->event)));
    size_t count_before = reader->value_count++;
    if (reader->event.type == YAML_SCALAR_EVENT) {
        read_scalar(reader, value);
    } else if (!(reader->event.type == YAML_ALIAS_EVENT ? read_alias
                                                        : read_container)(reader, depth, value)) {
        return false;
    }
    value->line = line & LINE_MASK;
    if (name.size) {
        anchor_t *anchor = map_obtain(reader->arena, &reader->anchors, name, sizeof *anchor);
        *anchor = (anchor_t){*value, reader->value_count - count_before, reader->deepest - depth};
    }
    return true;
}

static const value_t *read_documents(reader_t *reader) {
    values_t documents = {0};
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT) {
            value_t *array = ARENA_NEW(reader->arena, value_t);
            *array =
                (value_t){.type = VALUE_ARRAY, .items = documents.items, .count = documents.count};
            return array;
        }
        if (reader->event.type == YAML_DOCUMENT_START_EVENT) {
            value_t document = {0};
            if (!advance(reader) || !read_value(reader, 0, &document)) {
                break;
            }
            LIST_PUSH(reader->arena, &documents, document);
        }
    }
    return NULL;
}

const value_t *value_parse_yaml(arena_t *arena, text_t file, text_t yaml, problems_t *problems) {
    reader_t reader = {.arena = arena, .file = file, .yaml = yaml, .problems = problems};
    if (!yaml_parser_initialize(&reader.parser)) {
        memory_exhausted();
    }
    yaml_parser_set_input_string(&reader.parser,
                                 (const unsigned char *)(yaml.size ? yaml.data : ""), yaml.size);
    const value_t *documents = read_documents(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return documents;
}
