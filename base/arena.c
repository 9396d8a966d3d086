#include "base/arena.h"

#include "base/limits.h"
#include "base/memory.h"

#include <inttypes.h>
#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>

#define ALIGNMENT 8
#define FIRST_PAGE_BYTES (4 * KIB)
#define LARGEST_PAGE_BYTES MIB
/* A larger block that does not fit in the first page gets a page of its own. */
#define SMALL_BLOCK_BYTES (LARGEST_PAGE_BYTES / 4)

/* The first page is the one being filled. Room that is not handed out is poisoned, so that ASan
 * sees overruns and use after a reset. */
struct arena_page {
    struct arena_page *older;
    size_t size;
    char bytes[];
};

static struct arena_page *page_insert(struct arena_page **place, size_t size) {
    struct arena_page *page = memory_resize(NULL, 1, sizeof *page + size);
    page->older = *place;
    page->size = size;
    ASAN_POISON_MEMORY_REGION(page->bytes, size);
    *place = page;
    return page;
}

static void pages_free(struct arena_page *page) {
    while (page) {
        struct arena_page *older = page->older;
        free(page);
        page = older;
    }
}

static char *take(arena_t *arena, size_t size) {
    if (!arena->pages || size > arena->left) {
        if (arena->pages && size > SMALL_BLOCK_BYTES) {
            return page_insert(&arena->pages->older, size)->bytes;
        }
        size_t grown = arena->pages ? arena->pages->size * 2 : FIRST_PAGE_BYTES;
        grown = grown < LARGEST_PAGE_BYTES ? grown : LARGEST_PAGE_BYTES;
        arena->left = grown > size ? grown : size;
        arena->next = page_insert(&arena->pages, arena->left)->bytes;
    }
    char *room = arena->next;
    arena->next += size;
    arena->left -= size;
    return room;
}

static size_t aligned(size_t size) {
    if (size > SIZE_MAX / 2) {
        memory_exhausted();
    }
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

void *arena_reserve(arena_t *arena, size_t size) {
    char *room = take(arena, aligned(size));
    ASAN_UNPOISON_MEMORY_REGION(room, size);
    return room;
}

void arena_shrink(arena_t *arena, void *block, size_t size, size_t smaller) {
    ASAN_POISON_MEMORY_REGION((char *)block + smaller, size - smaller);
    if ((char *)block + aligned(size) == arena->next) {
        arena->next = (char *)block + aligned(smaller);
        arena->left += aligned(size) - aligned(smaller);
    }
}

/* The link to the page that holds this block and nothing else, or NULL. */
static struct arena_page **find_own_page(const arena_t *arena, const void *block, size_t size) {
    if (size <= SMALL_BLOCK_BYTES || !arena->pages) {
        return NULL;
    }
    struct arena_page **place = &arena->pages->older;
    while (*place && (*place)->bytes != block) {
        place = &(*place)->older;
    }
    return *place && (*place)->size == aligned(size) ? place : NULL;
}

void *arena_enlarge(arena_t *arena, void *block, size_t size, size_t larger) {
    struct arena_page **place = find_own_page(arena, block, size);
    if (place) {
        *place = memory_resize(*place, 1, sizeof **place + aligned(larger));
        (*place)->size = aligned(larger);
        return (*place)->bytes;
    }
    char *room = arena_reserve(arena, larger);
    text_put(room, (text_t){block, size});
    ASAN_POISON_MEMORY_REGION(block, size);
    return room;
}

void arena_absorb(arena_t *arena, arena_t *other) {
    if (!arena->pages) {
        *arena = *other;
    } else if (other->pages) {
        struct arena_page *oldest = other->pages;
        while (oldest->older) {
            oldest = oldest->older;
        }
        oldest->older = arena->pages->older;
        arena->pages->older = other->pages;
    }
    *other = (arena_t){0};
}

void *arena_alloc(arena_t *arena, size_t count, size_t item_size) {
    size_t size = 0;
    if (__builtin_mul_overflow(count, item_size, &size)) {
        memory_exhausted();
    }
    return memset(arena_reserve(arena, size), 0, size);
}

static char *copy_bytes(arena_t *arena, text_t text) {
    char *copy = arena_reserve(arena, text.size + 1);
    if (text.size) {
        memcpy(copy, text.data, text.size);
    }
    copy[text.size] = '\0';
    return copy;
}

text_t arena_copy(arena_t *arena, text_t text) {
    return text.size ? (text_t){copy_bytes(arena, text), text.size} : TEXT("");
}

text_t arena_lower(arena_t *arena, text_t text) {
    char *copy = arena_reserve(arena, text.size + 1);
    *text_put_lower(copy, text) = '\0';
    return (text_t){copy, text.size};
}

/* Parsers call this for most events, where printf would be a tenth of their time. */
text_t arena_integer(arena_t *arena, int64_t number) {
    char digits[20];
    size_t start = sizeof digits;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do {
        digits[--start] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (number < 0) {
        digits[--start] = '-';
    }
    return arena_copy(arena, (text_t){digits + start, sizeof digits - start});
}

text_t arena_vformat(arena_t *arena, const char *format, va_list arguments) {
    char small[256];
    va_list trial;
    va_copy(trial, arguments);
    int length = vsnprintf(small, sizeof small, format, trial);
    va_end(trial);
    size_t size = length > 0 ? (size_t)length : 0;
    if (size < sizeof small) {
        return arena_copy(arena, (text_t){small, size});
    }
    char *large = arena_reserve(arena, size + 1);
    vsnprintf(large, size + 1, format, arguments);
    return (text_t){large, size};
}

text_t arena_format(arena_t *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_t text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

const char *arena_count(arena_t *arena, uint64_t count, const char *noun) {
    return arena_format(arena, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s").data;
}

void arena_reset(arena_t *arena) {
    struct arena_page *page = arena->pages;
    if (!page || page->size > LARGEST_PAGE_BYTES) {
        arena_release(arena);
        return;
    }
    pages_free(page->older);
    page->older = NULL;
    ASAN_POISON_MEMORY_REGION(page->bytes, page->size - arena->left);
    *arena = (arena_t){page, page->bytes, page->size};
}

void arena_release(arena_t *arena) {
    pages_free(arena->pages);
    *arena = (arena_t){0};
}
