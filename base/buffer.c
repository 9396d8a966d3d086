#include "base/buffer.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define SMALLEST_CAPACITY 256

void buffer_grow(buffer_t *buffer, size_t extra) {
    if (extra > SIZE_MAX / 4) {
        memory_exhausted();
    }
    size_t doubled = buffer->data ? buffer->capacity * 2 : SMALLEST_CAPACITY;
    size_t needed = buffer->size + extra;
    buffer->capacity = doubled > needed ? doubled : needed;
    buffer->data = memory_resize(buffer->data, buffer->capacity, 1);
}

void buffer_add(buffer_t *buffer, text_t text) {
    if (text.size) {
        text_put(buffer_reserve(buffer, text.size), text);
        buffer->size += text.size;
    }
}

void buffer_add_string(buffer_t *buffer, const char *string) {
    buffer_add(buffer, text_from(string));
}

void buffer_add_byte(buffer_t *buffer, char byte) {
    *buffer_reserve(buffer, 1) = byte;
    buffer->size++;
}

void buffer_format(buffer_t *buffer, const char *format, ...) {
    for (size_t room = SMALLEST_CAPACITY;;) {
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf(buffer_reserve(buffer, room), room, format, arguments);
        va_end(arguments);
        size_t size = length > 0 ? (size_t)length : 0;
        if (size < room) {
            buffer->size += size;
            return;
        }
        room = size + 1;
    }
}

text_t buffer_finish(buffer_t *buffer, arena_t *arena) {
    text_t copy = arena_copy(arena, buffer_text(buffer));
    buffer_release(buffer);
    return copy;
}

void buffer_release(buffer_t *buffer) {
    free(buffer->data);
    *buffer = (buffer_t){0};
}
