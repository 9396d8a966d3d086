/* One Linux audit event with its values decoded, whichever way it was saved: as auditd's lines, in
 * the journal or by LAUREL. */
#pragma once

#include "ingest/host/arguments.h"
#include "model/event.h"

typedef struct {
    text_t type; /* "SYSCALL" */
    fields_t fields;
} audit_record_t;

typedef struct {
    LIST(audit_record_t) records;
    argument_pieces_t pieces; /* of all its EXECVE records */
} audit_t;

/* Appends an empty record, which is valid until the next is added. */
audit_record_t *audit_add_record(arena_t *arena, audit_t *audit, text_t type);
/* The first record of a type, or NULL. */
const audit_record_t *audit_find(const audit_t *audit, text_t type);
/* The first value of a name. Empty when it is absent, as "(null)", "(none)" and "?" also say, or
 * when `record` is NULL. */
text_t audit_value(const audit_record_t *record, text_t name);
#define AUDIT_VALUE(record, name) audit_value(record, TEXT(name))
/* A value written in `base`, with or without "0x" or "0o". */
bool audit_number(text_t value, int base, uint64_t *number);
