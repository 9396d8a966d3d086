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
    for (size_t i = 0; i < title.size; i++) {
        spaced[i] = (char)(title.data[i] ? title.data[i] : ' ');
    }
    return (text_t){spaced, title.size};
}

static void add_field(arena_t *arena, fields_t *fields, field_t field) {
    if (text_is(field.name, "proctitle")) {
        field.value = with_spaces(arena, field.value);
    }
    if (!text_is(field.name, "key")) {
        LIST_PUSH(arena, fields, field);
        return;
    }
    while (field.value.size) { /* byte 1 joins the keys of a rule that has several */
        text_t key = text_cut(&field.value, '\1');
        LIST_PUSH(arena, fields, (field_t){field.name, key});
    }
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
        LIST_EACH (const field_t, field, record->fields) {
            if (!says_nothing(field)) {
                add_field(arena, &fields, *field);
            }
        }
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
