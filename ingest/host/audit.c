/* Looking things up in an audit event. */
#include "ingest/host/audit.h"

#include <errno.h>
#include <stdlib.h>

/* Enough for a SYSCALL record, so that its list need not grow. */
#define USUAL_FIELDS 40

audit_record_t *audit_add_record(arena_t *arena, audit_t *audit, text_t type) {
    field_t *room = arena_reserve(arena, USUAL_FIELDS * sizeof(field_t));
    LIST_PUSH(arena, &audit->records,
              (audit_record_t){type, {.items = room, .capacity = USUAL_FIELDS}});
    return &audit->records.items[audit->records.count - 1];
}

text_t audit_present(text_t value) {
    bool absent = text_is(value, "(null)") || text_is(value, "(none)") || text_is(value, "?");
    return absent ? (text_t){0} : value;
}

bool audit_number(text_t value, int base, uint64_t *number) {
    char digits[24] = {0};
    text_take(&value, TEXT("0o"));
    if (!value.size || value.size >= sizeof digits) {
        return false;
    }
    memcpy(digits, value.data, value.size);
    char *end;
    errno = 0;
    *number = strtoull(digits, &end, base);
    return !errno && end == digits + value.size;
}
