/* The records of security modules:
 *
 *   AVC      avc:  denied  { read } for  pid=1 name="shadow" tclass=file permissive=0
 *   AVC      apparmor="DENIED" operation="open" name="/etc/shadow" requested_mask="r"
 *   SECCOMP  pid=1 sig=31 arch=c000003e syscall=101 code=0x80000000 */
#include "ingest/host/audit_security.h"

#include "ingest/host/syscalls.h"
#include "ingest/traces.h"

/* SECCOMP_RET_USER_NOTIF. It and all above it but KILL_PROCESS may let the call go on. */
#define SECCOMP_FIRST_LENIENT 0x7fc00000U
#define SECCOMP_KILL_PROCESS 0x80000000U

static const struct {
    const char *permission; /* SELinux's */
    char letter;            /* in AppArmor's mask */
    effect_t effect;
} accesses[] = {
    {"unlink", 'd', EFFECT_DELETE}, {"create", 'c', EFFECT_CREATE},   {"write", 'w', EFFECT_MODIFY},
    {"append", 'a', EFFECT_MODIFY}, {"execute", 'x', EFFECT_EXECUTE}, {"read", 'r', EFFECT_READ},
};

static bool seccomp_denied(text_t code) {
    static const char *const lenient[] = {"log", "allow", "trace", "user-notify"};
    uint64_t number;
    if (audit_number(code, 16, &number)) {
        return number < SECCOMP_FIRST_LENIENT || number >= SECCOMP_KILL_PROCESS;
    }
    return text_index(code, lenient, COUNT_OF(lenient)) < 0;
}

static decision_t decision_in(const audit_record_t *record) {
    if (text_is(record->type, "SECCOMP")) {
        return (decision_t){record, "seccomp", seccomp_denied(AUDIT_VALUE(record, "code"))};
    }
    if (text_starts(record->type, TEXT("APPARMOR_"))) {
        return (decision_t){record, "AppArmor", text_ends(record->type, TEXT("DENIED"))};
    }
    if (!text_ends(record->type, TEXT("AVC"))) {
        return (decision_t){0};
    }
    text_t verdict = AUDIT_VALUE(record, "apparmor");
    if (verdict.size) {
        return (decision_t){record, "AppArmor", text_is(verdict, "DENIED")};
    }
    LIST_EACH (const field_t, field, record->fields) {
        if (text_is(field->name, "text") && text_contains(field->value, TEXT(" denied "))) {
            return (decision_t){record, "SELinux",
                                !text_is(AUDIT_VALUE(record, "permissive"), "1")};
        }
    }
    return (decision_t){record, "SELinux", false};
}

decision_t audit_decision(const audit_t *audit) {
    decision_t first = {0};
    LIST_EACH (const audit_record_t, record, audit->records) {
        decision_t decision = decision_in(record);
        if (decision.denied) {
            return decision;
        }
        first = first.record ? first : decision;
    }
    return first;
}

/* What stands between SELinux's braces. */
static text_t permissions(const audit_record_t *record) {
    text_t rest = AUDIT_VALUE(record, "text");
    text_cut(&rest, '{');
    return text_trim(text_cut(&rest, '}'));
}

static effect_t effect_asked(const audit_record_t *record) {
    text_t mask = AUDIT_VALUE(record, "requested_mask");
    for (size_t i = 0; i < COUNT_OF(accesses); i++) {
        if (text_find_byte(mask, accesses[i].letter) != TEXT_NOT_FOUND ||
            text_contains(permissions(record), text_from(accesses[i].permission))) {
            return accesses[i].effect;
        }
    }
    return EFFECT_UNKNOWN;
}

static bool is_about_file(const audit_record_t *record) {
    text_t class = AUDIT_VALUE(record, "tclass");
    return text_ends(class, TEXT("file")) || text_is(class, "dir") ||
           AUDIT_VALUE(record, "fsuid").size;
}

void audit_describe_decision(arena_t *arena, const decision_t *decision, event_t *event) {
    const audit_record_t *record = decision->record;
    text_t destination = AUDIT_VALUE(record, "daddr");
    event->action = text_or(AUDIT_VALUE(record, "operation"), permissions(record));
    event->target = text_or(AUDIT_VALUE(record, "path"), AUDIT_VALUE(record, "name"));
    if (text_is(record->type, "SECCOMP")) {
        event->action = syscall_identify(record).name;
    } else if (destination.size) {
        event->kind = KIND_CONNECTION;
        event->target = destination;
        traces_add_server(arena, event, destination);
        event_add_trace(arena, event, TRACE_PORT, AUDIT_VALUE(record, "dest"));
    } else if (event->target.size && is_about_file(record)) {
        event->kind = KIND_FILE;
        event_add_trace(arena, event, TRACE_FILE, event->target);
        event_add_effect(arena, event, effect_asked(record));
    }
}
