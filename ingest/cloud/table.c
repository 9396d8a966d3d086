/* Reads CSV, with commas or as a spreadsheet saves it again. A quoted cell may span lines; a quote
 * that does not close into a whole row damages only the line that it is on. */
#include "ingest/cloud/table.h"

#include "base/json_out.h"
#include "base/limits.h"

#include <ctype.h>

#define MOST_ROW_LINES 64
#define WORD_GAPS " -_"

/* Takes a quoted cell from the start of `*rest`; false when it is never closed. */
static bool take_quoted(arena_t *arena, text_t *rest, text_t *cell) {
    buffer_t unquoted = {0};
    bool closed = false;
    while (text_take(rest, TEXT("\""))) {
        if (closed) {
            buffer_add_byte(&unquoted, '"');
        }
        closed = text_find_byte(*rest, '"') != TEXT_NOT_FOUND;
        buffer_add(&unquoted, text_cut(rest, '"'));
    }
    *cell = buffer_finish(&unquoted, arena);
    return closed;
}

static bool split_row(arena_t *arena, text_t line, char separator, texts_t *cells) {
    for (bool more = true; more;) {
        text_t quoted = {0};
        if (text_starts(line, TEXT("\"")) && !take_quoted(arena, &line, &quoted)) {
            return false;
        }
        more = text_find_byte(line, separator) != TEXT_NOT_FOUND;
        text_t bare = text_cut(&line, separator);
        LIST_PUSH(arena, cells, text_trim(text_or(quoted, bare)));
    }
    return true;
}

/* Whatever the letter case, and whatever stands between the words. */
static bool same_heading(text_t written, const char *name) {
    for (size_t i = 0; i < written.size; i++) {
        unsigned char byte = (unsigned char)written.data[i];
        name += strspn(name, WORD_GAPS);
        if (!byte ||
            (!strchr(WORD_GAPS, byte) && tolower(byte) != tolower((unsigned char)*name++))) {
            return false;
        }
    }
    return !*name;
}

/* Turns headings into paths; false unless all the required ones are there. */
static bool name_columns(const column_t *columns, texts_t headings) {
    for (const column_t *column = columns; column->heading; column++) {
        bool found = false;
        LIST_EACH (text_t, heading, headings) {
            if (same_heading(*heading, column->heading)) {
                *heading = text_from(column->path);
                found = true;
            }
        }
        if (column->required && !found) {
            return false;
        }
    }
    return true;
}

/* Whether `line` is a header. If so, fills in `table`, with lists in `arena`. */
static bool read_header(arena_t *arena, const table_format_t *format, text_t line, table_t *table) {
    if (line.size > 64 * KIB || text_contains(line, TEXT("{"))) {
        return false;
    }
    for (const char *separator = ",;\t"; *separator; separator++) {
        texts_t cells = {0};
        if (split_row(arena, line, *separator, &cells) && name_columns(format->columns, cells)) {
            table->paths = cells;
            table->separator = *separator;
            return true;
        }
    }
    return false;
}

static json_t *json_from_cell(arena_t *arena, text_t cell) {
    if (text_equal_nocase(cell, TEXT("true")) || text_equal_nocase(cell, TEXT("false"))) {
        return json_boolean(cell.size == strlen("true"));
    }
    const value_t *list = text_starts(cell, TEXT("[")) ? value_parse_json(arena, cell, NULL) : NULL;
    return list ? json_from_value(list) : json_from_text(cell);
}

/* Takes over `value`. Dots past the first stay in the key, so that headings cannot nest deeply. */
static void set_path(json_t *object, text_t path, json_t *value) {
    text_t key = text_cut(&path, '.');
    if (path.size) {
        if (!json_is_object(json_object_getn(object, key.data, key.size))) {
            json_object_setn_new(object, key.data, key.size, json_object());
        }
        object = json_object_getn(object, key.data, key.size);
        key = path;
    }
    json_object_setn_new(object, key.data, key.size, value);
}

static text_t row_as_json(arena_t *arena, texts_t paths, texts_t cells) {
    json_t *object = json_object();
    for (uint32_t i = 0; i < paths.count && i < cells.count; i++) {
        if (paths.items[i].size && cells.items[i].size) {
            set_path(object, paths.items[i], json_from_cell(arena, cells.items[i]));
        }
    }
    buffer_t out = {0};
    json_write(&out, object, 0);
    json_decref(object);
    return buffer_finish(&out, arena);
}

/* A spreadsheet saves a long number, such as an account id or a time, as "1.11122E+11". */
static bool is_rounded(text_t cell) {
    text_t digits = text_cut(&cell, 'E');
    return digits.size && text_made_of(digits, "0123456789.,") && text_take(&cell, TEXT("+")) &&
           cell.size == 2 && text_made_of(cell, "0123456789");
}

static void drop_rounded(parser_t *parser, const record_t *record, texts_t cells) {
    LIST_EACH (text_t, cell, cells) {
        if (is_rounded(*cell)) {
            *cell = (text_t){0};
            parser_note(parser, record->span, NOTE_DAMAGED,
                        "a number that a spreadsheet rounded, as in 1.2E+11, was left out; ask for "
                        "the original export");
        }
    }
}

static void read_row(parser_t *parser, const record_t *record, texts_t paths, texts_t cells) {
    arena_t *arena = parser_scratch(parser);
    const table_format_t *format = parser_format(parser)->detail;
    drop_rounded(parser, record, cells);
    record_t row = *record;
    row.bytes = row_as_json(arena, paths, cells);
    row.json = value_parse_json(arena, row.bytes, NULL);
    if (row.json && !value_count(row.json)) {
        parser_skip(parser, record, "an empty row");
    } else if (!row.json || cells.count < paths.count) {
        parser_damage(parser, record, "a row has fewer cells than the header");
    } else {
        format->read(parser, &row, NULL);
    }
}

/* Reads the held lines one by one. */
static void give_up_held(parser_t *parser, table_t *table) {
    LIST_EACH (record_t, line, table->held) {
        texts_t cells = {0};
        if (split_row(parser_scratch(parser), line->bytes, table->separator, &cells)) {
            read_row(parser, line, table->paths, cells);
        } else {
            parser_damage(parser, line, "a quoted cell is not closed");
        }
    }
}

/* Whether the held lines are done with, as one row or otherwise. */
static bool read_held(parser_t *parser, table_t *table) {
    arena_t *arena = parser_scratch(parser);
    texts_t lines = {0};
    LIST_EACH (record_t, line, table->held) {
        LIST_PUSH(arena, &lines, line->bytes);
    }
    texts_t cells = {0};
    bool closed = split_row(arena, texts_join(arena, lines, "\n"), table->separator, &cells);
    if (!closed && lines.count < MOST_ROW_LINES) {
        return false;
    }
    if (closed && cells.count == table->paths.count) {
        record_t row = table->held.items[0];
        span_t last = table->held.items[lines.count - 1].span;
        row.span.size = last.offset + last.size - row.span.offset;
        read_row(parser, &row, table->paths, cells);
    } else {
        give_up_held(parser, table);
    }
    return true;
}

static void forget_held(table_t *table) {
    arena_release(&table->held_arena);
    memset(&table->held, 0, sizeof table->held);
}

static void read_line(parser_t *parser, const record_t *record, table_t *table) {
    texts_t cells = {0};
    if (!table->held.count &&
        split_row(parser_scratch(parser), record->bytes, table->separator, &cells)) {
        read_row(parser, record, table->paths, cells);
        return;
    }
    record_t line = {.bytes = arena_copy(&table->held_arena, record->bytes), .span = record->span};
    LIST_PUSH(&table->held_arena, &table->held, line);
    if (read_held(parser, table)) {
        forget_held(table);
    }
}

probe_t table_probe(const format_t *format, const record_t *record, arena_t *scratch) {
    table_t table = {0};
    return read_header(scratch, format->detail, record->bytes, &table) ? PROBE_SURE : PROBE_NO;
}

/* Names the required columns, for a file whose header lacks one and so is never found. */
static const char *headless_reason(arena_t *arena, const column_t *columns) {
    texts_t required = {0};
    for (const column_t *column = columns; column->heading; column++) {
        if (column->required) {
            LIST_PUSH(arena, &required, text_from(column->heading));
        }
    }
    return arena_format(arena, "a line above any header with the columns %s",
                        texts_join(arena, required, ", ").data)
        .data;
}

/* Within one file a header keeps its separator. Split at another, a cell that a client wrote could
 * pass for one. */
static bool is_header(parser_t *parser, const record_t *record, const table_t *table) {
    table_t found = {0};
    bool first = !table->paths.count || table->source != record->span.source;
    return read_header(parser_scratch(parser), parser_format(parser)->detail, record->bytes,
                       &found) &&
           (first || found.separator == table->separator);
}

void table_parse(parser_t *parser, const record_t *record) {
    table_t *table = parser_state(parser);
    const table_format_t *format = parser_format(parser)->detail;
    if (table->held.count && table->held.items[0].span.source != record->span.source) {
        give_up_held(parser, table);
        forget_held(table);
    }
    if (!table->held.count && is_header(parser, record, table)) {
        arena_reset(&table->arena);
        read_header(&table->arena, format, arena_lower(&table->arena, record->bytes), table);
        table->source = record->span.source;
        parser_skip(parser, record, "the header");
    } else if (!table->paths.count) {
        parser_skip(parser, record, headless_reason(parser_scratch(parser), format->columns));
    } else {
        read_line(parser, record, table);
    }
}

void table_finish(parser_t *parser) {
    table_t *table = parser_state(parser);
    give_up_held(parser, table);
    forget_held(table);
    arena_release(&table->arena);
}
