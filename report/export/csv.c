/* The timeline as RFC 4180 CSV in which a spreadsheet finds nothing to execute. */
#include "report/escape.h"
#include "report/export/exports.h"
#include "report/tree.h"

static const char *const columns[] = {
    "time", "organisation", "kind",          "actor",  "what", "outcome", "agent",
    "call", "confidence",   "corroboration", "source", "line", "id",      "call_id",
};

/* What begins a formula; some spreadsheets take the full-width forms too. */
static const char *const formula_starts[] = {"=", "+", "-", "@", "＝", "＋", "－", "＠"};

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

static void disarm_formula(buffer_t *out, text_t cell) {
    if (starts_formula(cell)) {
        buffer_add_byte(out, '\'');
    }
}

static void write_cell_byte(buffer_t *out, text_t text, size_t at) {
    static const char *const escapes[128] = {['"'] = "\"\"", ['\n'] = "\\n", ['\t'] = "\\x09"};
    char byte = text.data[at];
    if (escapes[(uint8_t)byte]) {
        buffer_add_string(out, escapes[(uint8_t)byte]);
    } else {
        buffer_add_byte(out, byte);
    }
    /* A spreadsheet that expects semicolons starts a cell after one. */
    if (byte == ';') {
        disarm_formula(out, text_skip(text, at + 1));
    }
}

/* Control characters become escapes, so a row is a line. */
static void write_cell(buffer_t *out, text_t text) {
    buffer_add_byte(out, '"');
    disarm_formula(out, text);
    escape_visibly(out, text, write_cell_byte);
    buffer_add_byte(out, '"');
}

static void write_row(buffer_t *out, const disclosure_t *disclosure, const json_t *row) {
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        const json_t *cell = tree_at(row, columns[i]);
        if (json_is_integer(cell)) {
            json_write(out, cell, 0);
        } else {
            write_cell(out, json_text(cell));
        }
        buffer_add_byte(out, ',');
    }
    write_cell(out, tree_text(disclosure->value, "incident.tlp"));
    buffer_add_string(out, "\r\n");
}

static void write_heading(buffer_t *out, const disclosure_t *disclosure) {
    (void)disclosure;
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        buffer_format(out, "%s,", columns[i]);
    }
    buffer_add_string(out, "tlp\r\n");
}

const writer_t writer_csv = {
    .name = "csv",
    .file = "timeline.csv",
    .summary = "the timeline, for a spreadsheet",
    .is_export = true,
    .write = write_heading,
    .write_row = write_row,
};
