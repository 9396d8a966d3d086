#include "base/value.h"

#include "base/json_out.h"

#include <math.h>

const value_t *value_follow(const value_t *value, text_t path) {
    while (value && path.size) {
        text_t step = text_cut(&path, '.');
        int64_t index = 0;
        if (value->type == VALUE_ARRAY && text_to_integer(step, &index)) {
            value = value_item(value, (size_t)index);
        } else {
            value = value_member(value, step);
        }
    }
    return value;
}

bool value_is_true(const value_t *value, const char *path) {
    const value_t *found = value_at(value, path);
    return value_is(found, VALUE_BOOLEAN) && found->integer;
}

int64_t value_integer(const value_t *value, const char *path, int64_t fallback) {
    const value_t *found = value_at(value, path);
    if (value_is(found, VALUE_INTEGER)) {
        return found->integer;
    }
    if (value_is(found, VALUE_REAL) && fabs(found->real) < 0x1p63 &&
        found->real == floor(found->real)) {
        return (int64_t)found->real;
    }
    int64_t number = 0;
    return value_is(found, VALUE_STRING) && text_to_integer(found->text, &number) ? number
                                                                                  : fallback;
}

text_t value_spell(arena_t *arena, const value_t *value) {
    if (!value || value->type == VALUE_NULL) {
        return (text_t){0};
    }
    if (value->text.size || value->type == VALUE_STRING) {
        return value->text;
    }
    if (value->type == VALUE_INTEGER) {
        return arena_integer(arena, value->integer);
    }
    if (value->type == VALUE_REAL) {
        return arena_format(arena, "%.16g", value->real);
    }
    json_t *json = json_from_value(value);
    buffer_t spelled = {0};
    json_write(&spelled, json, 0);
    json_decref(json);
    return buffer_finish(&spelled, arena);
}
