/* SHA-256, HMAC, hex and base64, from libcrypto. */
#pragma once

#include "base/arena.h"

typedef struct {
    uint8_t bytes[32];
} digest_t;

/* A running SHA-256. The zero value is ready for use. */
typedef struct {
    struct SHA256state_st *context;
} hasher_t;

void hasher_add(hasher_t *hasher, text_t bytes);
/* Gives the digest and releases the hasher, which is then as new. */
digest_t hasher_finish(hasher_t *hasher);

digest_t digest_of(text_t bytes);
digest_t digest_keyed(text_t key, text_t bytes);
/* The first eight bytes, most significant first. */
uint64_t digest_prefix(digest_t digest);
text_t digest_format(arena_t *arena, digest_t digest);

/* Lower case. */
text_t hex_encode(arena_t *arena, text_t bytes);
bool hex_decode(arena_t *arena, text_t hex, text_t *bytes);
/* The standard alphabet, padded. */
text_t base64_encode(arena_t *arena, text_t bytes);
/* Takes either alphabet, with or without padding and line breaks. */
bool base64_decode(arena_t *arena, text_t encoded, text_t *bytes);
