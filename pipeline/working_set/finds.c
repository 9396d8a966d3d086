#include "pipeline/working_set/finds.h"

/* An index is as quick as a find, and an analyst's entry is known only by its place in a list. */
text_t finds_key(arena_t *arena, const case_t *case_file, const thinned_log_t *log,
                 const want_t *want) {
    if (want->indexed.size || want->kind == WANT_ACTOR) {
        return (text_t){0};
    }
    buffer_t key = {0};
    pack_add_number(&key, log->number);
    pack_add_number(&key, want->kind);
    pack_add_number(&key, want->in_any_part);
    buffer_add(&key, want->value);
    if (want->kind == WANT_SANDBOX) {
        LIST_EACH (const network_t, network, case_file->sandbox.addresses) {
            buffer_add(&key, MAP_KEY(*network));
        }
    }
    return buffer_finish(&key, arena);
}

const find_t *finds_get(const finds_t *finds, text_t key) {
    return map_get(&finds->by_want, key);
}

static find_t *obtain_empty(finds_t *finds, text_t key) {
    find_t *find = map_obtain(&finds->arena, &finds->by_want, key, sizeof *find);
    find->events.count = 0;
    return find;
}

static int compare_numbers(const void *a, const void *b) {
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

void finds_put(finds_t *finds, text_t key, find_t find) {
    find_t *kept = obtain_empty(finds, key);
    kept->complete = find.complete;
    LIST_EACH (const uint32_t, event, find.events) {
        LIST_PUSH(&finds->arena, &kept->events, *event);
    }
    LIST_SORT(&kept->events, compare_numbers);
    finds->has_changed = true;
}

void finds_pack(const finds_t *finds, buffer_t *out) {
    pack_add_number(out, finds->by_want.entries.count);
    LIST_EACH (const map_entry_t, entry, finds->by_want.entries) {
        const find_t *find = entry->value;
        pack_add_number(out, entry->key.size);
        buffer_add(out, entry->key);
        pack_word(out, (uint64_t)find->complete.from_us);
        pack_word(out, (uint64_t)find->complete.to_us);
        pack_add_number(out, find->events.count);
        uint32_t last = 0;
        LIST_EACH (const uint32_t, event, find->events) {
            pack_add_number(out, *event - last);
            last = *event;
        }
    }
}

void finds_unpack(finds_t *finds, packed_t *in, uint32_t limit) {
    for (uint64_t left = packed_number(in); left > 0 && !in->broken; left--) {
        find_t *find = obtain_empty(finds, packed_text(in));
        find->complete.from_us = (int64_t)packed_word(in);
        find->complete.to_us = (int64_t)packed_word(in);
        uint32_t event = 0;
        for (uint64_t events = packed_number(in); events > 0 && !in->broken; events--) {
            event += packed_below(in, limit - event);
            LIST_PUSH(&finds->arena, &find->events, event);
        }
    }
}
