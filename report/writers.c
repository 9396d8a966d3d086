/* The table of output formats. */
#include "report/writer.h"

#include "base/limits.h"
#include "report/export/exports.h"

#define PIECE_BYTES MIB

extern const writer_t writer_html;
extern const writer_t writer_markdown;

static void write_json(buffer_t *out, const disclosure_t *disclosure) {
    json_write(out, disclosure->value, 1);
    buffer_add_byte(out, '\n');
}

static const writer_t writer_json = {
    .name = "json",
    .file = "disclosure.json",
    .summary = "the disclosure, for programs",
    .write = write_json,
};

const writer_t *const writer_table[] = {
    &writer_html, &writer_markdown, &writer_json, &writer_stix, &writer_timesketch,
    &writer_csv,  &writer_eu,       &writer_sb53, NULL,
};

const writer_t *writer_named(text_t name) {
    for (const writer_t *const *writer = writer_table; *writer; writer++) {
        if (text_equal_nocase(name, text_from((*writer)->name))) {
            return *writer;
        }
    }
    return NULL;
}

bool writer_is_wanted(const writer_t *writer, texts_t exports) {
    LIST_EACH (text_t, name, exports) {
        if (writer_named(*name) == writer || text_equal_nocase(*name, TEXT("all"))) {
            return true;
        }
    }
    return !writer->is_export;
}

typedef struct {
    const writer_t *writer;
    const disclosure_t *disclosure;
    bool (*take)(void *context, text_t bytes);
    void *context;
    buffer_t out;
} run_t;

static bool hand_over(run_t *run) {
    text_t bytes = buffer_text(&run->out);
    run->out.size = 0;
    return !bytes.size || run->take(run->context, bytes);
}

static bool add_row(void *context, const json_t *row) {
    run_t *run = context;
    run->writer->write_row(&run->out, run->disclosure, row);
    return run->out.size < PIECE_BYTES || hand_over(run);
}

void writer_run(const writer_t *writer, const disclosure_t *disclosure,
                bool (*take)(void *context, text_t bytes), void *context) {
    run_t run = {writer, disclosure, take, context, {0}};
    if (writer->write) {
        writer->write(&run.out, disclosure);
    }
    if (writer->write_row) {
        disclosure_each_row(disclosure, add_row, &run);
    }
    hand_over(&run);
    buffer_release(&run.out);
}
