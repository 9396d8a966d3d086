#include "base/list.h"

#include "base/buffer.h"
#include "base/memory.h"

#include <stdlib.h>

void *list_grow(arena_t *arena, void *items, uint32_t count, uint32_t *capacity, size_t item_size) {
    if (count > UINT32_MAX / 2) {
        memory_exhausted();
    }
    *capacity = count < 2 ? 4 : count * 2;
    void *grown = arena_reserve(arena, *capacity * item_size);
    return items ? memcpy(grown, items, count * item_size) : grown;
}

void list_sort(void *items, size_t count, size_t item_size,
               int (*compare)(const void *, const void *)) {
    if (count > 1) {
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
    buffer_t joined = {0};
    for (uint32_t i = 0; i < texts.count; i++) {
        buffer_add_string(&joined, i ? separator : "");
        buffer_add(&joined, texts.items[i]);
    }
    return buffer_finish(&joined, arena);
}

bool indexes_contain(indexes_t indexes, uint32_t wanted) {
    LIST_EACH (uint32_t, index, indexes) {
        if (*index == wanted) {
            return true;
        }
    }
    return false;
}
