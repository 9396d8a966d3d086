/* The timeline as JSON Lines that Timesketch imports. It demands a time on every line, so events
 * that have none are left out. */
#include "base/stamp.h"
#include "report/export/exports.h"
#include "report/tree.h"

static json_t *message_of(const json_t *row) {
    text_t who = text_or(tree_text(row, "actor"), tree_text(row, "agent"));
    return json_from_format("%.*s%s%.*s [%.*s]", TEXT_ARG(who), who.size ? ": " : "",
                            TEXT_ARG(text_or(tree_text(row, "what"), tree_text(row, "kind"))),
                            TEXT_ARG(tree_text(row, "outcome")));
}

static json_t *tags_of(const json_t *row) {
    json_t *tags = json_array();
    if (tree_at(row, "call_id")) {
        json_array_append_new(tags, json_string("agent"));
    }
    if (tree_is(row, "outcome", "refused")) {
        json_array_append_new(tags, json_string("refused"));
    }
    if (tree_is(row, "corroboration", "contradicted")) {
        json_array_append_new(tags, json_string("contradicted"));
    }
    return tags;
}

static void write_row(buffer_t *out, const disclosure_t *disclosure, const json_t *row) {
    int64_t us = tree_time(row, "time");
    if (us == TIME_NONE) {
        return;
    }
    arena_t arena = {0};
    text_t time = stamp_format(&arena, us);
    json_t *line = json_pack(
        "{s:o, s:o, s:I, s:s, s:o, s:o, s:O?}", "message", message_of(row), "datetime",
        json_from_format("%.*s+00:00", TEXT_ARG(text_slice(time, 0, time.size - 1))), "timestamp",
        (json_int_t)us, "timestamp_desc", "Event time, on the operator's clock", "data_type",
        json_from_format("sandtrail:%.*s", TEXT_ARG(tree_text(row, "kind"))), "tag", tags_of(row),
        "tlp", tree_at(disclosure->value, "incident.tlp"));
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)row, key, value) {
        if (!json_is_null(value) && strcmp(key, "time") != 0) {
            json_object_set(line, key, value);
        }
    }
    json_write(out, line, 0);
    buffer_add_byte(out, '\n');
    json_decref(line);
    arena_release(&arena);
}

const writer_t writer_timesketch = {
    .name = "timesketch",
    .file = "timeline.timesketch.jsonl",
    .summary = "the timeline, for Timesketch",
    .is_export = true,
    .write_row = write_row,
};
