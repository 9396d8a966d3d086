/* Building JSON with jansson from our own types. Each json_from_ returns a new reference. */
#pragma once

#include "base/buffer.h"
#include "base/value.h"

#include <jansson.h>

/* A string, with invalid UTF-8 as U+FFFD; null for the empty text. */
json_t *json_from_text(text_t text);
/* An array of strings. */
json_t *json_from_texts(texts_t texts);
/* RFC 3339, or null for TIME_NONE. */
json_t *json_from_time(int64_t us);
json_t *json_from_value(const value_t *value);
/* A string made as by printf, with invalid UTF-8 as U+FFFD. */
__attribute__((format(printf, 1, 2))) json_t *json_from_format(const char *format, ...);

typedef struct {
    const char *key;
    json_t *value; /* the reference is taken over */
} json_member_t;

/* An object from a table, which reads better than a long format for json_pack. */
json_t *json_from_members(const json_member_t *members, size_t count);

/* A view of a string; empty for anything else. */
text_t json_text(const json_t *string);
/* The same for a member of an object. */
text_t json_member_text(const json_t *object, const char *key);

/* Appends `json` with keys in order of insertion: on one line when `indent` is 0. */
void json_write(buffer_t *out, const json_t *json, unsigned indent);
