/* The other side of ingest/parser.h: how ingest/read.c drives one stream's parser. */
#pragma once

#include "ingest/parser.h"
#include "ingest/read.h"

parser_t *parser_open(const stream_t *stream, const case_t *case_file, const sink_t *sink);
/* Moves on to the stream's next entry, and gives its account. */
source_t *parser_next_source(parser_t *parser);
/* The two callbacks of a framer; `parser` is the parser_t. */
bool parser_accept(void *parser, const record_t *record, const char *list);
void parser_reject(void *parser, span_t span, note_kind_t kind, const char *reason);
/* Finishes the format's work, gives the sink the account, and frees the parser. */
void parser_close(parser_t *parser);
