/* Linux audit records in the output of `journalctl -o json`. See systemd.journal-fields(7).
 *
 *   {"_TRANSPORT":"audit","_AUDIT_ID":"415","_AUDIT_TYPE":"1300","_HOSTNAME":"web1",
 *    "_SOURCE_REALTIME_TIMESTAMP":"1798205884120000","MESSAGE":"SYSCALL arch=c000003e ..."}
 *
 * The journal takes the stamp out of the message, so it is put together again here. */
#include "ingest/host/audit_groups.h"

#include <inttypes.h>

/* A message that is not printable text is exported as an array of bytes. */
static text_t message_of(arena_t *arena, const value_t *entry) {
    const value_t *message = value_at(entry, "MESSAGE");
    if (!value_is(message, VALUE_ARRAY)) {
        return value_text(message, "");
    }
    char *bytes = arena_reserve(arena, message->count + 1);
    for (uint32_t i = 0; i < message->count; i++) {
        bytes[i] = (char)value_integer(&message->items[i], "", '?');
    }
    return (text_t){bytes, message->count};
}

static bool rebuild_line(arena_t *arena, const value_t *entry, audit_line_t *line) {
    int64_t serial = value_integer(entry, "_AUDIT_ID", -1);
    int64_t time_us = value_integer(entry, "_SOURCE_REALTIME_TIMESTAMP", -1);
    if (serial < 0 || serial > UINT32_MAX || time_us < 0) {
        return false;
    }
    *line = (audit_line_t){.serial = (uint32_t)serial, .body = message_of(arena, entry)};
    line->node = value_text(entry, "_HOSTNAME");
    line->stamp = arena_format(arena, "%" PRId64 ".%03" PRId64 ":%" PRId64, time_us / SECOND_US,
                               time_us % SECOND_US / MILLISECOND_US, serial);
    line->time = text_slice(line->stamp, 0, text_find_byte(line->stamp, ':'));
    line->type = text_word(&line->body);
    text_take(&line->type, TEXT("AUDIT")); /* "AUDIT1337", for a type that systemd cannot name */
    line->type = audit_type_name(line->type);
    return line->type.size > 0;
}

/* Records also reach the journal whole: from the kernel's log, or from auditd's syslog plugin. */
static bool find_line(arena_t *arena, const value_t *entry, audit_line_t *line) {
    text_t transport = value_text(entry, "_TRANSPORT");
    if (text_is(transport, "audit") || value_has(entry, "_AUDIT_ID")) {
        return rebuild_line(arena, entry, line);
    }
    bool trusted = text_is(transport, "kernel") || text_is(value_text(entry, "_UID"), "0");
    return trusted && audit_line_parse(message_of(arena, entry), line);
}

static probe_t probe_journal(const format_t *format, const record_t *record, arena_t *scratch) {
    (void)format;
    audit_line_t line;
    if (find_line(scratch, record->json, &line)) {
        return PROBE_SURE;
    }
    return value_has(record->json, "__REALTIME_TIMESTAMP") ? PROBE_WEAK : PROBE_NO;
}

static void parse_journal(parser_t *parser, const record_t *record) {
    audit_line_t line;
    if (find_line(parser_scratch(parser), record->json, &line)) {
        audit_groups_add(parser, record, &line, value_text(record->json, "_HOSTNAME"));
    } else if (text_is(value_text(record->json, "_TRANSPORT"), "audit")) {
        parser_damage(parser, record, "an audit entry with no serial number, time or type");
    } else {
        parser_skip(parser, record, "a journal entry that is not an audit record");
    }
}

const format_t format_auditd_journal = {
    .name = "auditd-journal",
    .title = "Linux audit records in the systemd journal",
    .family = FAMILY_HOST,
    .framing = FRAMING_JSON,
    .probe = probe_journal,
    .parse = parse_journal,
    .finish = audit_groups_finish,
    .state_size = sizeof(audit_groups_t),
};
