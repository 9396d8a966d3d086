/* A growable run of bytes on the heap, for building output. The zero value is empty. Set `size` to
 * 0 to reuse one. */
#pragma once

#include "base/arena.h"

typedef struct {
    char *data;
    size_t size;
    size_t capacity;
} buffer_t;

/* For buffer_reserve. */
void buffer_grow(buffer_t *buffer, size_t extra);

/* Makes room for `extra` more bytes and returns where they go; the caller advances `size`. */
__attribute__((returns_nonnull)) static inline char *buffer_reserve(buffer_t *buffer,
                                                                    size_t extra) {
    if (!buffer->data || extra > buffer->capacity - buffer->size) {
        buffer_grow(buffer, extra);
    }
    return buffer->data + buffer->size;
}

void buffer_add(buffer_t *buffer, text_t text);
void buffer_add_string(buffer_t *buffer, const char *string);
void buffer_add_byte(buffer_t *buffer, char byte);
__attribute__((format(printf, 2, 3))) void buffer_format(buffer_t *buffer, const char *format, ...);

/* Valid until the buffer next changes. */
static inline text_t buffer_text(const buffer_t *buffer) {
    return (text_t){buffer->data, buffer->size};
}

/* Copies the contents into `arena` and releases the buffer. */
text_t buffer_finish(buffer_t *buffer, arena_t *arena);
void buffer_release(buffer_t *buffer);
