/* Putting texts from evidence together. */
#include "ingest/compose.h"

text_t join_present(arena_t *arena, text_t first, char separator, text_t second) {
    if (!first.size || !second.size) {
        return text_or(first, second);
    }
    return JOINED(arena, ((char[]){separator, '\0'}), first, second);
}

text_t join_endpoint(arena_t *arena, text_t host, text_t port) {
    if (text_find_byte(host, ':') != TEXT_NOT_FOUND) {
        host = JOINED(arena, "", TEXT("["), host, TEXT("]"));
    }
    return host.size ? join_present(arena, host, ':', port) : host;
}
