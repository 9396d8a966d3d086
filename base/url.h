/* Taking URLs apart, with libcurl's URL API. */
#pragma once

#include "base/arena.h"

typedef struct {
    text_t host; /* lower case and normalised, without brackets */
    text_t port; /* the scheme's default when missing */
    text_t path; /* still percent-encoded; at least "/" */
    text_t query;
} url_t;

/* The parts live in `arena`. */
bool url_parse(arena_t *arena, text_t text, url_t *url);
/* Undoes percent-encoding. '+' stays as it is. */
text_t url_decode(arena_t *arena, text_t text);
/* The decoded value of the first parameter called `name`, or the empty text. */
text_t url_query_value(arena_t *arena, text_t query, text_t name);
