/* The text of one audit record: its header, and the fields of its body. */
#pragma once

#include "ingest/host/audit.h"

/* The header lies within this many bytes of the start of a line. */
#define AUDIT_HEADER_BYTES 512

typedef struct {
    text_t lead;  /* whatever stands before the header: a dmesg time, a syslog tag */
    text_t node;  /* empty when it names none */
    text_t type;  /* a name, where the number is a known one */
    text_t stamp; /* "1798205884.120:415", or "08/16/24 14:44:02.459:415" from `ausearch -i` */
    text_t time;  /* the two halves of the stamp */
    uint32_t serial;
    bool interpreted; /* by `ausearch -i`: nothing is quoted or in hex */
    text_t body;
} audit_line_t;

bool audit_line_parse(text_t text, audit_line_t *line);

/* The last header that was parsed. The records of an event differ in theirs only by their types, so
 * most need no parsing. The zero value is ready for use. */
typedef struct {
    char bytes[AUDIT_HEADER_BYTES];
    text_t before_type;
    text_t after_type;
    audit_line_t line; /* it and the two above point into `bytes` */
} audit_header_t;

/* Keeps the header of `line`, which was parsed from `text`. */
void audit_header_keep(audit_header_t *header, text_t text, const audit_line_t *line);
/* False unless `text` has the kept header, with any type. `*line` then points into both. */
bool audit_header_repeats(const audit_header_t *header, text_t text, audit_line_t *line);

/* The name of a type written as "1300" or "UNKNOWN[1300]"; anything else is returned as it is. */
text_t audit_type_name(text_t type);
/* Adds the record in `line->body` to `audit`, which then points into it. */
void audit_line_read(arena_t *arena, const audit_line_t *line, audit_t *audit);
