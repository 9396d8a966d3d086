/* Reading PATH records and the flags of open. */
#include "ingest/host/audit_file.h"
#include "base/path.h"

/* Linux's values, which are the same on the architectures in syscalls.c. */
enum {
    OPEN_ACCESS = 03,
    OPEN_TRUNCATE = 01000,
    OPEN_PATH_ONLY = 010000000,
    MODE_TYPE = 0170000,
    MODE_DIRECTORY = 0040000,
};

static bool is_working_directory(text_t descriptor) {
    return text_ends(descriptor, TEXT("ffffff9c")) || text_is(descriptor, "AT_FDCWD");
}

/* Where relative paths start; empty when that is a descriptor, whose path is not logged. */
static text_t base_directory(const audit_t *audit, const syscall_t *call) {
    const audit_record_t *syscall = audit_find(audit, TEXT("SYSCALL"));
    text_t first =
        text_is(call->name, "symlinkat") ? AUDIT_VALUE(syscall, "a1") : AUDIT_VALUE(syscall, "a0");
    bool has_second = text_starts(call->name, TEXT("renameat")) || text_is(call->name, "linkat");
    if ((call->takes_directory && !is_working_directory(first)) ||
        (has_second && !is_working_directory(AUDIT_VALUE(syscall, "a2")))) {
        return (text_t){0};
    }
    return AUDIT_VALUE(audit_find(audit, TEXT("CWD")), "cwd");
}

static text_t name_type(const audit_record_t *path) {
    return text_or(AUDIT_VALUE(path, "nametype"), AUDIT_VALUE(path, "objtype"));
}

typedef struct {
    int64_t item;
    text_t name;
} named_t;

static int compare_items(const void *left, const void *right) {
    const named_t *a = left;
    const named_t *b = right;
    return a->item != b->item ? COMPARE(a->item, b->item) : text_compare(a->name, b->name);
}

texts_t audit_file_paths(arena_t *arena, const audit_t *audit, const syscall_t *call) {
    LIST(named_t) names = {0};
    named_t parent = {0};
    LIST_EACH (const audit_record_t, record, audit->records) {
        named_t named = {.name =
                             AUDIT_VALUE(text_is(record->type, "PATH") ? record : NULL, "name")};
        if (!named.name.size) {
            continue;
        }
        text_to_integer(AUDIT_VALUE(record, "item"), &named.item);
        if (text_is(name_type(record), "PARENT")) {
            parent = named;
        } else {
            LIST_PUSH(arena, &names, named);
        }
    }
    if (!names.count && parent.name.size) {
        LIST_PUSH(arena, &names, parent);
    }
    LIST_SORT(&names, compare_items); /* ausearch prints them last first */

    text_t base = base_directory(audit, call);
    texts_t paths = {0};
    LIST_EACH (const named_t, named, names) {
        if (named == names.items || !text_equal(named[-1].name, named->name)) {
            LIST_PUSH(arena, &paths, path_from(arena, base, named->name));
        }
    }
    return paths;
}

static effect_t effect_of_flags(text_t flags, int base) {
    uint64_t bits;
    if (audit_number(flags, base, &bits)) {
        if (bits & OPEN_PATH_ONLY) {
            return EFFECT_NONE;
        }
        return bits & (OPEN_ACCESS | OPEN_TRUNCATE) ? EFFECT_MODIFY : EFFECT_READ;
    }
    if (text_contains(flags, TEXT("O_WRONLY")) || text_contains(flags, TEXT("O_RDWR"))) {
        return EFFECT_MODIFY;
    }
    return text_contains(flags, TEXT("O_RDONLY")) ? EFFECT_READ : EFFECT_UNKNOWN;
}

static effect_t effect_of_open(const audit_t *audit, const syscall_t *call) {
    const audit_record_t *syscall = audit_find(audit, TEXT("SYSCALL"));
    if (text_is(call->name, "openat2")) {
        return effect_of_flags(AUDIT_VALUE(audit_find(audit, TEXT("OPENAT2")), "oflag"), 8);
    }
    return effect_of_flags(audit_value(syscall, call->takes_directory ? TEXT("a2") : TEXT("a1")),
                           16);
}

static bool is_directory(text_t mode) {
    uint64_t bits;
    return audit_number(mode, 8, &bits) ? (bits & MODE_TYPE) == MODE_DIRECTORY
                                        : text_starts(mode, TEXT("dir,"));
}

effect_t audit_file_effect(const audit_t *audit, const syscall_t *call) {
    if (call->role != ROLE_OPEN) {
        return call->effect;
    }
    effect_t effect = effect_of_open(audit, call);
    LIST_EACH (const audit_record_t, record, audit->records) {
        text_t type = name_type(record);
        if (text_is(type, "CREATE")) {
            return EFFECT_CREATE;
        }
        if (effect == EFFECT_READ && text_is(type, "NORMAL") &&
            is_directory(AUDIT_VALUE(record, "mode"))) {
            return EFFECT_LIST;
        }
    }
    return effect;
}
