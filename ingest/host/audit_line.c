/* The header of an audit record, in each of the ways that it is written:
 *
 *   node=web1 type=SYSCALL msg=audit(1798205884.120:415): arch=c000003e ...      auditd
 *   [ 12.345678] audit: type=1400 audit(1798205884.120:415): apparmor=...        dmesg
 *   type=SYSCALL msg=audit(12/25/26 13:38:04.120:415) : arch=x86_64 ...          ausearch -i */
#include "ingest/host/audit_line.h"

/* From linux/audit.h and libaudit.h. */
static const struct {
    int number;
    const char *name;
} types[] = {
    {1006, "LOGIN"},
    {1100, "USER_AUTH"},
    {1101, "USER_ACCT"},
    {1103, "CRED_ACQ"},
    {1104, "CRED_DISP"},
    {1105, "USER_START"},
    {1106, "USER_END"},
    {1107, "USER_AVC"},
    {1108, "USER_CHAUTHTOK"},
    {1110, "CRED_REFR"},
    {1112, "USER_LOGIN"},
    {1114, "ADD_USER"},
    {1115, "DEL_USER"},
    {1116, "ADD_GROUP"},
    {1123, "USER_CMD"},
    {1124, "USER_TTY"},
    {1127, "SYSTEM_BOOT"},
    {1128, "SYSTEM_SHUTDOWN"},
    {1130, "SERVICE_START"},
    {1131, "SERVICE_STOP"},
    {1200, "DAEMON_START"},
    {1201, "DAEMON_END"},
    {1202, "DAEMON_ABORT"},
    {1203, "DAEMON_CONFIG"},
    {1205, "DAEMON_ROTATE"},
    {1206, "DAEMON_RESUME"},
    {1300, "SYSCALL"},
    {1302, "PATH"},
    {1304, "SOCKETCALL"},
    {1305, "CONFIG_CHANGE"},
    {1306, "SOCKADDR"},
    {1307, "CWD"},
    {1309, "EXECVE"},
    {1319, "TTY"},
    {1320, "EOE"},
    {1321, "BPRM_FCAPS"},
    {1322, "CAPSET"},
    {1323, "MMAP"},
    {1325, "NETFILTER_CFG"},
    {1326, "SECCOMP"},
    {1327, "PROCTITLE"},
    {1330, "KERN_MODULE"},
    {1334, "BPF"},
    {1336, "URINGOP"},
    {1337, "OPENAT2"},
    {1400, "AVC"},
    {1404, "MAC_STATUS"},
    {1501, "APPARMOR_AUDIT"},
    {1502, "APPARMOR_ALLOWED"},
    {1503, "APPARMOR_DENIED"},
    {1700, "ANOM_PROMISCUOUS"},
    {1701, "ANOM_ABEND"},
    {2000, "KERNEL"},
};

text_t audit_type_name(text_t type) {
    if (!type.size || (type.data[0] > '9' && type.data[0] != 'U')) {
        return type;
    }
    text_t digits = type;
    if (text_take(&digits, TEXT("UNKNOWN["))) {
        digits = text_cut(&digits, ']');
    }
    int64_t number;
    if (text_to_integer(digits, &number)) {
        for (size_t i = 0; i < COUNT_OF(types); i++) {
            if (types[i].number == number) {
                return text_from(types[i].name);
            }
        }
    }
    return type;
}

/* Removes the last word of `*text` if it is `key` and a value, and returns the value. */
static inline text_t take_last(text_t *text, text_t key) {
    size_t end = text->size;
    while (end && text->data[end - 1] == ' ') {
        end--;
    }
    size_t start = end;
    while (start && text->data[start - 1] != ' ') {
        start--;
    }
    text_t word = text_slice(*text, start, end);
    if (!text_starts(word, key)) {
        return (text_t){0};
    }
    text->size = start;
    return text_skip(word, key.size);
}

/* The offset of "audit(". Looking for its bracket is quicker than looking for the whole. */
static size_t find_opening(text_t text) {
    for (text_t rest = text; rest.size;) {
        text_t before = text_cut(&rest, '(');
        if (rest.size && text_ends(before, TEXT("audit"))) {
            return text.size - rest.size - strlen("audit(");
        }
    }
    return TEXT_NOT_FOUND;
}

static bool parse_stamp(audit_line_t *line) {
    size_t colon = text_find_last_byte(line->stamp, ':');
    int64_t serial;
    if (colon == TEXT_NOT_FOUND || !text_to_integer(text_skip(line->stamp, colon + 1), &serial) ||
        serial < 0 || serial > UINT32_MAX) {
        return false;
    }
    line->serial = (uint32_t)serial;
    line->time = text_slice(line->stamp, 0, colon);
    line->interpreted = text_find_byte(line->time, ' ') != TEXT_NOT_FOUND;
    return text_find_byte(line->time, '.') != TEXT_NOT_FOUND;
}

bool audit_line_parse(text_t text, audit_line_t *line) {
    size_t at = find_opening(text_slice(text, 0, AUDIT_HEADER_BYTES));
    if (at == TEXT_NOT_FOUND) {
        return false;
    }
    text_t rest = text_skip(text, at + strlen("audit("));
    size_t close = text_find_byte(text_slice(rest, 0, AUDIT_HEADER_BYTES), ')');
    *line = (audit_line_t){.lead = text_slice(text, 0, at), .stamp = text_slice(rest, 0, close)};
    if (close == TEXT_NOT_FOUND || !parse_stamp(line)) {
        return false;
    }
    line->body = text_skip(rest, close + 1);
    if (!text_take(&line->body, TEXT(":"))) {
        text_take(&line->body, TEXT(" :"));
    }
    take_last(&line->lead, TEXT("msg="));
    line->type = audit_type_name(take_last(&line->lead, TEXT("type=")));
    line->node = take_last(&line->lead, TEXT("node="));
    if (!line->node.size) {
        line->node = take_last(&line->lead, TEXT("host="));
    }
    return line->type.size > 0;
}

/* The same part of a copy of `original`; empty when `part` is. */
static text_t same_part(text_t part, text_t original, const char *copy) {
    return part.size ? (text_t){copy + (part.data - original.data), part.size} : (text_t){0};
}

void audit_header_keep(audit_header_t *header, text_t text, const audit_line_t *line) {
    size_t type_start = (uintptr_t)line->type.data - (uintptr_t)text.data;
    text_t whole = text_slice(text, 0, text.size - line->body.size);
    header->before_type.size = 0;
    /* A type that was logged as a number is not in `text`. */
    if (type_start >= whole.size || whole.size > sizeof header->bytes ||
        !text_ends(whole, TEXT(":"))) {
        return;
    }
    text_t copy = {memcpy(header->bytes, whole.data, whole.size), whole.size};
    header->before_type = text_slice(copy, 0, type_start);
    header->after_type = text_skip(copy, type_start + line->type.size);
    header->line = *line;
    text_t *parts[] = {&header->line.lead, &header->line.node, &header->line.stamp,
                       &header->line.time};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        *parts[i] = same_part(*parts[i], text, header->bytes);
    }
}

bool audit_header_repeats(const audit_header_t *header, text_t text, audit_line_t *line) {
    if (!header->before_type.size || !text_take(&text, header->before_type)) {
        return false;
    }
    size_t size = 0;
    while (size < text.size &&
           ((text.data[size] >= 'A' && text.data[size] <= 'Z') || text.data[size] == '_')) {
        size++;
    }
    text_t type = text_take_bytes(&text, size);
    if (!type.size || !text_take(&text, header->after_type)) {
        return false;
    }
    *line = header->line;
    line->type = type;
    line->body = text;
    return true;
}
