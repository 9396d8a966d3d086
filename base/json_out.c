#include "base/json_out.h"

#include "base/memory.h"
#include "base/stamp.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Enough for every figure that sandtrail writes, and few enough that 0.1 prints as 0.1. */
#define REAL_DIGITS 15

static void *allocate(size_t size) {
    return memory_resize(NULL, 1, size);
}

/* So that no jansson call can fail for want of memory. */
__attribute__((constructor)) static void share_memory_policy(void) {
    json_set_alloc_funcs(allocate, free);
}

static json_t *make_string(text_t text) {
    json_t *string = json_stringn(text.size ? text.data : "", text.size);
    if (string) {
        return string;
    }
    buffer_t valid = {0};
    while (text.size) {
        size_t length = text_utf8_length(text);
        buffer_add(&valid, length ? text_slice(text, 0, length) : TEXT("\xef\xbf\xbd"));
        text = text_skip(text, length ? length : 1);
    }
    string = json_stringn(valid.data, valid.size);
    buffer_release(&valid);
    return string;
}

json_t *json_from_text(text_t text) {
    return text.size ? make_string(text) : json_null();
}

json_t *json_from_texts(texts_t texts) {
    json_t *array = json_array();
    LIST_EACH (const text_t, text, texts) {
        json_array_append_new(array, make_string(*text));
    }
    return array;
}

json_t *json_from_time(int64_t us) {
    arena_t arena = {0};
    json_t *string = json_from_text(stamp_format(&arena, us));
    arena_release(&arena);
    return string;
}

static json_t *make_container(const value_t *value) {
    json_t *container = value->type == VALUE_ARRAY ? json_array() : json_object();
    VALUE_EACH (item, value) {
        if (value->type == VALUE_ARRAY) {
            json_array_append_new(container, json_from_value(item));
        } else {
            json_object_setn_new(container, item->key.size ? item->key.data : "", item->key.size,
                                 json_from_value(item));
        }
    }
    return container;
}

json_t *json_from_value(const value_t *value) {
    if (!value) {
        return json_null();
    }
    switch (value->type) {
    case VALUE_BOOLEAN:
        return json_boolean(value->integer);
    case VALUE_INTEGER:
        return json_integer(value->integer);
    case VALUE_REAL:
        return isfinite(value->real) ? json_real(value->real) : json_null();
    case VALUE_STRING:
        return make_string(value->text);
    case VALUE_ARRAY:
    case VALUE_OBJECT:
        return make_container(value);
    default:
        return json_null();
    }
}

json_t *json_from_format(const char *format, ...) {
    char *formatted = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&formatted, format, arguments);
    va_end(arguments);
    if (length < 0) {
        memory_exhausted();
    }
    json_t *string = make_string((text_t){formatted, (size_t)length});
    free(formatted);
    return string;
}

json_t *json_from_members(const json_member_t *members, size_t count) {
    json_t *object = json_object();
    for (size_t i = 0; i < count; i++) {
        json_object_set_new_nocheck(object, members[i].key, members[i].value);
    }
    return object;
}

text_t json_text(const json_t *string) {
    return (text_t){json_string_value(string), json_string_length(string)};
}

text_t json_member_text(const json_t *object, const char *key) {
    return json_text(json_object_get(object, key));
}

static int append_to_buffer(const char *bytes, size_t size, void *buffer) {
    buffer_add(buffer, (text_t){bytes, size});
    return 0;
}

void json_write(buffer_t *out, const json_t *json, unsigned indent) {
    size_t layout = indent ? JSON_INDENT(indent) : JSON_COMPACT;
    json_dump_callback(json, append_to_buffer, out,
                       layout | JSON_ENCODE_ANY | JSON_REAL_PRECISION(REAL_DIGITS));
}
