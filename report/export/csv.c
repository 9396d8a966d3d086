/* The timeline as RFC 4180 CSV in which a spreadsheet finds nothing to execute. */
#include "report/export/exports.h"
#include "report/tree.h"

static const char *const columns[] = {
    "time", "organisation", "kind",          "actor",  "what", "outcome", "agent",
    "call", "confidence",   "corroboration", "source", "line", "id",      "call_id",
};

/* What begins a formula; some spreadsheets take the full-width forms too. */
static const char *const formula_starts[] = {"=", "+", "-", "@", "＝", "＋", "－", "＠"};

typedef struct {
    buffer_t *out;
    text_t tlp;
} export_t;

static bool starts_formula(text_t text) {
    while (text_take(&text, TEXT(" ")) || text_take(&text, TEXT("\""))) {
    }
    for (size_t i = 0; i < COUNT_OF(formula_starts); i++) {
        if (text_starts(text, text_from(formula_starts[i]))) {
            return true;
        }
    }
    return false;
}

/* An apostrophe makes a formula text. One goes after a semicolon too, since a spreadsheet that
 * expects semicolons starts a cell there. Control characters become escapes, so a row is a line. */
static void write_cell(buffer_t *out, text_t text) {
    buffer_add_byte(out, '"');
    for (size_t i = 0; i < text.size; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if ((i == 0 || text.data[i - 1] == ';') && starts_formula(text_skip(text, i))) {
            buffer_add_byte(out, '\'');
        }
        if (byte == '"') {
            buffer_add_string(out, "\"\"");
        } else if (byte == '\n') {
            buffer_add_string(out, "\\n");
        } else if (byte < ' ' || byte == 0x7f) {
            buffer_format(out, "\\x%02x", byte);
        } else {
            buffer_add_byte(out, (char)byte);
        }
    }
    buffer_add_byte(out, '"');
}

static void write_row(void *context, const json_t *row) {
    export_t *export = context;
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        const json_t *cell = tree_at(row, columns[i]);
        if (json_is_integer(cell)) {
            json_write(export->out, cell, 0);
        } else {
            write_cell(export->out, json_text(cell));
        }
        buffer_add_byte(export->out, ',');
    }
    write_cell(export->out, export->tlp);
    buffer_add_string(export->out, "\r\n");
}

static void write_csv(buffer_t *out, const disclosure_t *disclosure) {
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        buffer_format(out, "%s,", columns[i]);
    }
    buffer_add_string(out, "tlp\r\n");
    export_t export = {out, tree_text(disclosure->value, "incident.tlp")};
    disclosure_each_row(disclosure, write_row, &export);
}

const writer_t writer_csv = {
    .name = "csv",
    .file = "timeline.csv",
    .summary = "the timeline, for a spreadsheet",
    .is_export = true,
    .write = write_csv,
};
