/* Heap memory. Running out is not an error that callers handle: these functions never return NULL.
 * They call the handler, which must not return, or else abort. Release with free(). */
#pragma once

#include <stddef.h>

void memory_on_exhausted(void (*handler)(void));
_Noreturn void memory_exhausted(void);

/* Zeroed room for `count` items. */
__attribute__((returns_nonnull)) void *memory_alloc(size_t count, size_t item_size);
/* The same for a table that is used at random. A large one asks for huge pages, which spare each
 * look-up a walk through the page tables. */
__attribute__((returns_nonnull)) void *memory_alloc_table(size_t count, size_t item_size);
/* As realloc: added room is not zeroed. */
__attribute__((returns_nonnull)) void *memory_resize(void *block, size_t count, size_t item_size);

/* Returns freed memory to the system. What one thread has freed, another cannot otherwise use. */
void memory_give_back(void);
