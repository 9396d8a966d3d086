/* The fields of an audit record. A string that a process controls is "quoted", or else in hex.
 * User-space records nest a second list in msg='...', and an enriched log adds names in capitals
 * after byte 0x1d. Words that are no field, as in "avc: denied { read } for", go in `text`. */
#include "ingest/host/audit_line.h"

#include "base/digest.h"
#include "ingest/host/audit_stops.h"

#include <ctype.h>

typedef struct {
    arena_t *arena;
    const audit_line_t *line;
    const char *at;
    const char *end;
    bool nested; /* inside msg='...' */
} reader_t;

static text_t between(const char *start, const char *end) {
    return (text_t){start, (size_t)(end - start)};
}

/* rsyslog spells the 0x1d as "#035". */
static bool at_escaped_separator(const reader_t *reader) {
    return *reader->at == '#' && text_starts(between(reader->at, reader->end), TEXT("#035"));
}

static bool skip_separators(reader_t *reader) {
    while (reader->at < reader->end) {
        if (at_escaped_separator(reader)) {
            reader->at += strlen("#035");
        } else if (*reader->at == '\'') {
            reader->nested = false;
            reader->at++;
        } else if ((unsigned char)*reader->at <= ' ' || *reader->at == ',') {
            reader->at++;
        } else {
            return true;
        }
    }
    return false;
}

/* Up to an '=' or the end of the word. */
static text_t read_name(reader_t *reader) {
    const char *start = reader->at;
    while (reader->at < reader->end && (uint8_t)*reader->at > ' ' && *reader->at != '=') {
        reader->at++;
    }
    return between(start, reader->at);
}

static bool take_byte(reader_t *reader, char byte) {
    bool found = reader->at < reader->end && *reader->at == byte;
    reader->at += found;
    return found;
}

static text_t read_until(reader_t *reader, char closing) {
    const char *found = memchr(reader->at, closing, (size_t)(reader->end - reader->at));
    text_t value = between(reader->at, found ? found : reader->end);
    reader->at += value.size;
    take_byte(reader, closing);
    return value;
}

static text_t read_bare(reader_t *reader) {
    const char *start = reader->at;
    for (stops_t stops = stops_from(start, reader->end);;) {
        reader->at = stops_next(&stops);
        if (reader->at == reader->end || (uint8_t)*reader->at <= ' ' ||
            (*reader->at == '\'' && reader->nested) || at_escaped_separator(reader)) {
            return between(start, reader->at);
        }
    }
}

/* An interpreted value may hold spaces, so it runs until a word that `is_name` accepts. */
static text_t read_spaced(reader_t *reader, bool (*is_name)(text_t)) {
    const char *start = reader->at;
    const char *end = read_bare(reader).size + start;
    for (reader_t ahead = *reader; take_byte(&ahead, ' '); *reader = ahead) {
        text_t word = read_bare(&ahead);
        size_t equals = text_find_byte(word, '=');
        if (equals != TEXT_NOT_FOUND && is_name(text_slice(word, 0, equals))) {
            break;
        }
        end = word.size ? ahead.at : end;
    }
    return between(start, end);
}

static bool is_field_name(text_t name) {
    return name.size && isalpha((unsigned char)name.data[0]);
}

/* Most values are numbers, and so look like hex: the name is all there is to go by. */
__attribute__((always_inline)) static inline bool is_encoded(text_t name) {
    switch (name.data[0]) {
    case 'a':
        return text_is(name, "acct");
    case 'c':
        return text_is(name, "comm") || text_is(name, "cwd") || text_is(name, "cmd");
    case 'd':
        return text_is(name, "data");
    case 'e':
        return text_is(name, "exe");
    case 'k':
        return text_is(name, "key");
    case 'n':
        return text_is(name, "name");
    case 'o':
        return text_is(name, "ocomm");
    case 'p':
        return text_is(name, "proctitle") || text_is(name, "path") || text_is(name, "profile");
    default:
        return false;
    }
}

static text_t read_value(reader_t *reader, text_t name) {
    if (take_byte(reader, '"')) {
        return read_until(reader, '"');
    }
    if (reader->at < reader->end && *reader->at == '{' && text_equal_nocase(name, TEXT("saddr"))) {
        reader->at++;
        return text_trim(read_until(reader, '}'));
    }
    if (reader->line->interpreted) {
        return read_spaced(reader, is_field_name);
    }
    text_t value = read_bare(reader);
    text_t decoded;
    return is_encoded(name) && hex_decode(reader->arena, value, &decoded) ? decoded : value;
}

/* "a1" or "a1[2]" */
static bool parse_piece_name(text_t name, argument_piece_t *piece) {
    int64_t argument;
    int64_t place = 0;
    if (!text_take(&name, TEXT("a")) || !text_to_integer(text_cut(&name, '['), &argument) ||
        (name.size && !text_to_integer(text_cut(&name, ']'), &place))) {
        return false;
    }
    *piece = (argument_piece_t){.argument = (uint32_t)argument, .place = (uint32_t)place};
    return true;
}

static bool is_argument_name(text_t name) {
    argument_piece_t piece;
    return parse_piece_name(text_cut(&name, '_'), &piece);
}

/* Judged by its start, since reading all of a long one would double the time taken. */
static bool looks_hex(text_t value) {
    for (size_t i = 0; i < value.size && i < 16; i++) {
        if (!isxdigit((unsigned char)value.data[i]) || islower((unsigned char)value.data[i])) {
            return false;
        }
    }
    return true;
}

static void read_piece(reader_t *reader, argument_piece_t *piece) {
    if (reader->line->interpreted) {
        piece->text = read_spaced(reader, is_argument_name);
    } else if (take_byte(reader, '"')) {
        piece->text = read_until(reader, '"');
    } else {
        piece->text = read_until(reader, ' ');
        piece->hex = looks_hex(piece->text);
    }
}

/* Some exports run two records of an event together on one line. */
static bool take_second_header(reader_t *reader, text_t name) {
    if (!text_is(name, "type") || reader->nested) {
        return false;
    }
    text_t rest = between(reader->at, reader->end);
    if (!text_take(&rest, TEXT(" msg=audit(")) || !text_take(&rest, reader->line->stamp) ||
        !text_take(&rest, TEXT("):"))) {
        return false;
    }
    reader->at = rest.data;
    return true;
}

/* Adds `word` to the record's `text` field if that is its last, or else starts one. */
static void add_free_word(arena_t *arena, audit_record_t *record, text_t word) {
    field_t *last = record->fields.count ? &record->fields.items[record->fields.count - 1] : NULL;
    bool follows = last && text_is(last->name, "text") && last->value.data &&
                   (uintptr_t)word.data - (uintptr_t)last->value.data <= last->value.size + 2;
    if (follows) {
        last->value = between(last->value.data, word.data + word.size);
    } else {
        LIST_PUSH(arena, &record->fields, (field_t){TEXT("text"), word});
    }
}

/* Reads on while fields are of the usual kind: one space, then name=value or name="value", with
 * nothing to decode. It is only a short cut through read_field. */
static void read_plain_fields(reader_t *reader, audit_record_t *record) {
    const char *end = reader->end;
    stops_t stops = stops_from(reader->at, end);
    const char *at = stops_next(&stops);
    if (at != reader->at) {
        return;
    }
    fields_t fields = record->fields;
    while (fields.count < fields.capacity && end - at > 1 && *at == ' ' && at[1] >= 'A') {
        const char *equals = stops_next(&stops);
        if (end - equals < 2 || *equals != '=' || equals[1] == '{') {
            break;
        }
        const char *stop = stops_next(&stops);
        field_t field = {between(at + 1, equals), between(equals + 1, stop)};
        if (equals[1] == '"') {
            const char *quote = stops_next(&stops);
            stop = stops_next(&stops);
            if (quote == end || *quote != '"' || stop != quote + 1) {
                break;
            }
            field.value = between(equals + 2, quote);
        } else if (is_encoded(field.name)) {
            break;
        }
        if ((stop < end && *stop != ' ') || text_is(field.name, "type")) {
            break;
        }
        fields.items[fields.count++] = field;
        at = stop;
    }
    record->fields.count = fields.count;
    reader->at = at;
}

static void read_field(reader_t *reader, audit_t *audit, audit_record_t *record) {
    text_t name = read_name(reader);
    argument_piece_t piece;
    if (!take_byte(reader, '=') || !name.size) {
        add_free_word(reader->arena, record, name);
    } else if (text_is(record->type, "EXECVE") && parse_piece_name(name, &piece)) {
        read_piece(reader, &piece);
        LIST_PUSH(reader->arena, &audit->pieces, piece);
    } else if (text_is(name, "msg") && take_byte(reader, '\'')) {
        reader->nested = true;
    } else {
        text_t value = read_value(reader, name);
        if (take_second_header(reader, name)) {
            audit_add_record(reader->arena, audit, audit_type_name(value));
        } else {
            LIST_PUSH(reader->arena, &record->fields, (field_t){name, value});
        }
    }
}

void audit_line_read(arena_t *arena, const audit_line_t *line, audit_t *audit) {
    reader_t reader = {arena, line, line->body.data, line->body.data + line->body.size, false};
    audit_add_record(arena, audit, line->type);
    for (;;) {
        audit_record_t *record = &audit->records.items[audit->records.count - 1];
        if (reader.at < reader.end && !line->interpreted && !text_is(record->type, "EXECVE")) {
            read_plain_fields(&reader, record);
        }
        if (!skip_separators(&reader)) {
            return;
        }
        read_field(&reader, audit, record);
    }
}
