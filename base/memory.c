#include "base/memory.h"

#include "base/limits.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define HUGE_PAGE_BYTES (2 * MIB)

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

void *memory_alloc_table(size_t count, size_t item_size) {
    size_t size = 0;
    if (__builtin_mul_overflow(count, item_size, &size) || size < HUGE_PAGE_BYTES) {
        return memory_alloc(count, item_size);
    }
    void *block = NULL;
    if (posix_memalign(&block, HUGE_PAGE_BYTES, size) != 0) {
        memory_exhausted();
    }
    madvise(block, size, MADV_HUGEPAGE);
    return memset(block, 0, size);
}

void *memory_resize(void *block, size_t count, size_t item_size) {
    void *resized = reallocarray(block, count ? count : 1, item_size ? item_size : 1);
    if (!resized) {
        memory_exhausted();
    }
    return resized;
}

void memory_give_back(void) {
    malloc_trim(0);
}
