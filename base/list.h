/* Growable arrays that live in an arena. The zero value is the empty list. Items move when a list
 * grows, so hold indexes, not pointers, while pushing. */
#pragma once

#include "base/arena.h"

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count;                                                                            \
        uint32_t capacity;                                                                         \
    }

/* Appends a value, which may be a compound literal. `list` is a pointer, evaluated many times. */
#define LIST_PUSH(arena, list, ...)                                                                \
    ((list)->items = list_make_room(arena, (list)->items, (list)->count, &(list)->capacity,        \
                                    sizeof *(list)->items),                                        \
     (list)->items[(list)->count] = (__VA_ARGS__), (void)(list)->count++)

/* The same for a list that may get very long, and that was always grown by this in one arena. Its
 * earlier items are freed when it moves, so no copy of the list may be in use. */
#define LIST_PUSH_LONG(arena, list, ...)                                                           \
    ((list)->items = list_make_long_room(arena, (list)->items, (list)->count, &(list)->capacity,   \
                                         sizeof *(list)->items),                                   \
     (list)->items[(list)->count] = (__VA_ARGS__), (void)(list)->count++)

/* Loops with `item` pointing at each element of `list`, which is not a pointer. */
#define LIST_EACH(type, item, list)                                                                \
    for (type *item = (list).items; item && item < (list).items + (list).count; item++)

#define LIST_SORT(list, compare)                                                                   \
    list_sort((list)->items, (list)->count, sizeof *(list)->items, compare)

/* -1, 0 or 1, for writing comparisons. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef LIST(text_t) texts_t;
typedef LIST(uint32_t) indexes_t;

bool texts_contain(texts_t texts, text_t text);
bool indexes_contain(indexes_t indexes, uint32_t wanted);
/* Appends `text`, without copying its bytes, unless it is empty or already there. */
void texts_add_new(arena_t *arena, texts_t *texts, text_t text);
text_t texts_join(arena_t *arena, texts_t texts, const char *separator);
/* The texts that follow, with the C string `separator` between them. Unlike printf's
 * "%.*s", it goes on past a NUL. */
#define JOINED(arena, separator, ...)                                                              \
    texts_join(                                                                                    \
        arena,                                                                                     \
        (texts_t){.items = (text_t[]){__VA_ARGS__}, .count = COUNT_OF(((text_t[]){__VA_ARGS__}))}, \
        separator)

/* For the macros above. */
__attribute__((returns_nonnull)) void *list_grow(arena_t *arena, void *items, uint32_t count,
                                                 uint32_t *capacity, size_t item_size);
__attribute__((returns_nonnull)) void *list_enlarge(arena_t *arena, void *items, uint32_t *capacity,
                                                    size_t item_size);
void list_sort(void *items, size_t count, size_t item_size,
               int (*compare)(const void *, const void *));

static inline void *list_make_room(arena_t *arena, void *items, uint32_t count, uint32_t *capacity,
                                   size_t item_size) {
    return items && count < *capacity ? items : list_grow(arena, items, count, capacity, item_size);
}

static inline void *list_make_long_room(arena_t *arena, void *items, uint32_t count,
                                        uint32_t *capacity, size_t item_size) {
    return items && count < *capacity ? items : list_enlarge(arena, items, capacity, item_size);
}
