#include "base/list.h"

#include "base/memory.h"

#include <stdlib.h>

static uint32_t next_capacity(uint32_t count) {
    if (count > UINT32_MAX / 2) {
        memory_exhausted();
    }
    return count < 2 ? 4 : count * 2;
}

void *list_grow(arena_t *arena, void *items, uint32_t count, uint32_t *capacity, size_t item_size) {
    *capacity = next_capacity(count);
    void *grown = arena_reserve(arena, *capacity * item_size);
    return items ? memcpy(grown, items, count * item_size) : grown;
}

void *list_enlarge(arena_t *arena, void *items, uint32_t *capacity, size_t item_size) {
    size_t size = *capacity * item_size;
    *capacity = next_capacity(*capacity);
    return arena_enlarge(arena, items, size, *capacity * item_size);
}

void list_sort(void *items, size_t count, size_t item_size,
               int (*compare)(const void *, const void *)) {
    /* Most lists that come from logs are in order already. */
    size_t ordered = 1;
    while (ordered < count && compare((char *)items + (ordered - 1) * item_size,
                                      (char *)items + ordered * item_size) <= 0) {
        ordered++;
    }
    if (ordered < count) {
        qsort(items, count, item_size, compare);
    }
}

bool texts_contain(texts_t texts, text_t text) {
    LIST_EACH (const text_t, item, texts) {
        if (text_equal(*item, text)) {
            return true;
        }
    }
    return false;
}

void texts_add_new(arena_t *arena, texts_t *texts, text_t text) {
    if (text.size && !texts_contain(*texts, text)) {
        LIST_PUSH(arena, texts, text);
    }
}

text_t texts_join(arena_t *arena, texts_t texts, const char *separator) {
    text_t between = text_from(separator);
    size_t room = 1;
    LIST_EACH (const text_t, text, texts) {
        room += text->size + between.size;
    }
    char *start = arena_reserve(arena, room);
    char *end = start;
    for (uint32_t i = 0; i < texts.count; i++) {
        end = text_put(i ? text_put(end, between) : end, texts.items[i]);
    }
    *end = '\0';
    return (text_t){start, (size_t)(end - start)};
}

bool indexes_contain(indexes_t indexes, uint32_t wanted) {
    LIST_EACH (uint32_t, index, indexes) {
        if (*index == wanted) {
            return true;
        }
    }
    return false;
}
