/* Putting texts from evidence together. */
#pragma once

#include "base/list.h"

/* "first<separator>second", or whichever of the two is not empty. */
text_t join_present(arena_t *arena, text_t first, char separator, text_t second);
/* "host:port", with an IPv6 address in brackets. The port may be missing; without a host it is
 * empty. */
text_t join_endpoint(arena_t *arena, text_t host, text_t port);
