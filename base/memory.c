#include "base/memory.h"

#include <stdlib.h>

static void (*exhausted_handler)(void);

void memory_on_exhausted(void (*handler)(void)) {
    exhausted_handler = handler;
}

void memory_exhausted(void) {
    if (exhausted_handler) {
        exhausted_handler();
    }
    abort();
}

void *memory_alloc(size_t count, size_t item_size) {
    void *block = calloc(count ? count : 1, item_size ? item_size : 1);
    if (!block) {
        memory_exhausted();
    }
    return block;
}

void *memory_resize(void *block, size_t count, size_t item_size) {
    void *resized = reallocarray(block, count ? count : 1, item_size ? item_size : 1);
    if (!resized) {
        memory_exhausted();
    }
    return resized;
}
