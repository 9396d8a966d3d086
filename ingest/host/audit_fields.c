/* Choosing the fields that rules see. What is left out stays in the evidence. */
#include "ingest/host/audit_fields.h"

/* A file's capabilities and device when it has none, and the names that enrichment gives to ids,
 * would be half of an event's fields. */
static bool says_nothing(const field_t *field) {
    char first = field->name.data[0];
    if (first >= 'A' && first <= 'Z') {
        return !text_is(field->name, "UID") && !text_is(field->name, "AUID");
    }
    return !field->value.size ||
           (text_starts(field->name, TEXT("cap_")) && text_is(field->value, "0")) ||
           (text_is(field->name, "rdev") && text_is(field->value, "00:00"));
}

static text_t with_spaces(arena_t *arena, text_t title) {
    char *spaced = arena_reserve(arena, title.size);
    char *end = text_put(spaced, title);
    for (char *nul = spaced; (nul = memchr(nul, '\0', (size_t)(end - nul)));) {
        *nul++ = ' ';
    }
    return (text_t){spaced, title.size};
}

/* Byte 1 joins the keys of a rule that has several. */
static fields_t add_keys(arena_t *arena, fields_t fields, field_t keys) {
    while (keys.value.size) {
        text_t key = text_cut(&keys.value, '\1');
        LIST_PUSH(arena, &fields, (field_t){keys.name, key});
    }
    return fields;
}

static fields_t add_record(arena_t *arena, fields_t fields, fields_t own) {
    LIST_EACH (const field_t, field, own) {
        if (says_nothing(field)) {
            continue;
        }
        if (text_is(field->name, "key")) {
            fields = add_keys(arena, fields, *field);
        } else if (text_is(field->name, "proctitle")) {
            LIST_PUSH(arena, &fields, (field_t){field->name, with_spaces(arena, field->value)});
        } else {
            LIST_PUSH(arena, &fields, *field);
        }
    }
    return fields;
}

static text_t argument_name(arena_t *arena, uint32_t index) {
    static const char names[] = "a0a1a2a3a4a5a6a7a8a9";
    return index < 10 ? (text_t){names + 2 * (size_t)index, 2} : arena_format(arena, "a%u", index);
}

fields_t audit_fields(arena_t *arena, const audit_t *audit, text_t call, texts_t arguments) {
    fields_t fields = {.capacity = arguments.count + 1};
    LIST_EACH (const audit_record_t, record, audit->records) {
        fields.capacity += record->fields.count + 1;
    }
    fields.items = arena_reserve(arena, fields.capacity * sizeof(field_t));

    bool had_arguments = false;
    LIST_EACH (const audit_record_t, record, audit->records) {
        bool is_exec = text_is(record->type, "EXECVE");
        if (is_exec && had_arguments) {
            continue;
        }
        LIST_PUSH(arena, &fields, (field_t){TEXT("type"), record->type});
        fields = add_record(arena, fields, record->fields);
        if (call.size && text_is(record->type, "SYSCALL")) {
            LIST_PUSH(arena, &fields, (field_t){TEXT("SYSCALL"), call});
        }
        for (uint32_t i = 0; is_exec && i < arguments.count; i++) {
            LIST_PUSH(arena, &fields, (field_t){argument_name(arena, i), arguments.items[i]});
        }
        had_arguments |= is_exec;
    }
    return fields;
}
