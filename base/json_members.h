/* Building a JSON object from a table, which reads better than a long format for json_pack. */
#pragma once

#include "base/json_out.h"

typedef struct {
    const char *key;
    json_t *value; /* the reference is taken over */
} json_member_t;

static inline json_t *json_from_members(const json_member_t *members, size_t count) {
    json_t *object = json_object();
    for (size_t i = 0; i < count; i++) {
        json_object_set_new_nocheck(object, members[i].key, members[i].value);
    }
    return object;
}
