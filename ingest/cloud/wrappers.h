/* Finds audit records inside whatever delivered them: an S3 file, CloudWatch, EventBridge, an
 * Event Hub, Pub/Sub or a log store's export. Wrappers nest, and some hold a record as a string. */
#pragma once

#include "ingest/parser.h"

/* The `detail` of a format whose probe and parse are the two functions below. */
typedef struct {
    /* Whether a value is one of the format's own records. */
    probe_t (*recognise)(const value_t *value);
    /* `record` has the bytes and value of the innermost record, and the span of the outermost.
     * `wrapper` is the object that held it, or NULL. */
    void (*read)(parser_t *parser, const record_t *record, const value_t *wrapper);
    /* Optional. Sound JSON for the first part of a record that its wrapper cut short, or empty. */
    text_t (*mend)(arena_t *arena, text_t cut);
    /* Why a record of some other kind is skipped. */
    const char *foreign;
} wrapped_format_t;

probe_t wrapped_probe(const format_t *format, const record_t *record, arena_t *scratch);
void wrapped_parse(parser_t *parser, const record_t *record);
