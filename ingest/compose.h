/* Putting texts from evidence together. Unlike printf's "%.*s", these go on past a NUL. */
#pragma once

#include "base/list.h"

/* The texts that follow, with the C string `separator` between them. */
#define JOINED(arena, separator, ...)                                                              \
    texts_join(                                                                                    \
        arena,                                                                                     \
        (texts_t){.items = (text_t[]){__VA_ARGS__}, .count = COUNT_OF(((text_t[]){__VA_ARGS__}))}, \
        separator)

/* "first<separator>second", or whichever of the two is not empty. */
text_t join_present(arena_t *arena, text_t first, char separator, text_t second);
/* "host:port", with an IPv6 address in brackets. The port may be missing; without a host it is
 * empty. */
text_t join_endpoint(arena_t *arena, text_t host, text_t port);
