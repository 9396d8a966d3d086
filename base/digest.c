#include "base/digest.h"

#include "base/lanes.h"
#include "base/memory.h"

/* Every event's id is a digest of a few hundred bytes. EVP's set-up for each costs more than the
 * hashing, so this uses the plain functions that OpenSSL 3 still ships. */
#define OPENSSL_API_COMPAT 0x10100000L
#include <limits.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <stdlib.h>

static const unsigned char *bytes_of(text_t text) {
    return (const unsigned char *)(text.data ? text.data : "");
}

void hasher_add(hasher_t *hasher, text_t bytes) {
    if (!hasher->context) {
        hasher->context = memory_alloc(1, sizeof *hasher->context);
        SHA256_Init(hasher->context);
    }
    SHA256_Update(hasher->context, bytes_of(bytes), bytes.size);
}

digest_t hasher_finish(hasher_t *hasher) {
    digest_t digest;
    hasher_add(hasher, TEXT(""));
    SHA256_Final(digest.bytes, hasher->context);
    free(hasher->context);
    hasher->context = NULL;
    return digest;
}

digest_t digest_of(text_t bytes) {
    SHA256_CTX context;
    digest_t digest;
    SHA256_Init(&context);
    SHA256_Update(&context, bytes_of(bytes), bytes.size);
    SHA256_Final(digest.bytes, &context);
    return digest;
}

digest_t digest_keyed(text_t key, text_t bytes) {
    digest_t digest;
    if (!HMAC(EVP_sha256(), bytes_of(key), (int)key.size, bytes_of(bytes), bytes.size, digest.bytes,
              NULL)) {
        memory_exhausted();
    }
    return digest;
}

uint64_t digest_prefix(digest_t digest) {
    uint64_t prefix = 0;
    for (size_t i = 0; i < sizeof prefix; i++) {
        prefix = prefix << 8 | digest.bytes[i];
    }
    return prefix;
}

text_t digest_format(arena_t *arena, digest_t digest) {
    return hex_encode(arena, (text_t){(const char *)digest.bytes, sizeof digest.bytes});
}

text_t hex_encode(arena_t *arena, text_t bytes) {
    static const char digits[] = "0123456789abcdef";
    char *hex = arena_reserve(arena, 2 * bytes.size + 1);
    for (size_t i = 0; i < bytes.size; i++) {
        hex[2 * i] = digits[bytes_of(bytes)[i] >> 4];
        hex[2 * i + 1] = digits[bytes_of(bytes)[i] & 15];
    }
    hex[2 * bytes.size] = '\0';
    return (text_t){hex, 2 * bytes.size};
}

/* Decodes LANES digits. False when any is not one. */
static bool hex_decode_lanes(const char *digits, char *out) {
    lanes_t bytes = lanes_load(digits);
    lane_truths_t is_letter = lanes_between(bytes | ' ', 'a', 'f');
    lanes_t nibbles = (bytes & 15) + ((lanes_t)is_letter & 9);
    /* Each pair of lanes, read as one number, holds a byte's two halves. */
    typedef uint16_t pairs_t __attribute__((vector_size(LANES)));
    typedef uint8_t decoded_t __attribute__((vector_size(LANES / 2)));
    pairs_t pairs = (pairs_t)nibbles;
    pairs = BYTE_ORDER == LITTLE_ENDIAN ? pairs << 4 | pairs >> 8 : pairs >> 4 | pairs;
    decoded_t decoded = __builtin_convertvector(pairs, decoded_t);
    memcpy(out, &decoded, sizeof decoded);
    return !lanes_any(~(is_letter | lanes_between(bytes, '0', '9')));
}

bool hex_decode(arena_t *arena, text_t hex, text_t *bytes) {
    if (hex.size % 2) {
        return false;
    }
    char *decoded = arena_reserve(arena, hex.size / 2 + LANES);
    size_t whole = hex.size / LANES * LANES;
    for (size_t at = 0; at < whole; at += LANES) {
        if (!hex_decode_lanes(hex.data + at, decoded + at / 2)) {
            return false;
        }
    }
    char last[LANES]; /* its padding decodes to the closing NUL */
    text_put(memset(last, '0', sizeof last), text_slice(text_skip(hex, whole), 0, LANES - 1));
    if (!hex_decode_lanes(last, decoded + whole / 2)) {
        return false;
    }
    *bytes = (text_t){decoded, hex.size / 2};
    return true;
}

text_t base64_encode(arena_t *arena, text_t bytes) {
    if (bytes.size > INT_MAX / 2) {
        memory_exhausted();
    }
    unsigned char *encoded = arena_reserve(arena, (bytes.size + 2) / 3 * 4 + 1);
    int size = EVP_EncodeBlock(encoded, bytes_of(bytes), (int)bytes.size);
    return (text_t){(const char *)encoded, (size_t)size};
}

/* Respells LANES digits in the standard alphabet. False when any is white space or padding. */
static bool base64_respell_lanes(const char *digits, unsigned char *out) {
    lanes_t bytes = lanes_load(digits);
    bytes ^= ((lanes_t)(bytes == '-') & ('-' ^ '+')) | ((lanes_t)(bytes == '_') & ('_' ^ '/'));
    memcpy(out, &bytes, sizeof bytes);
    return !lanes_any((bytes <= ' ') | (bytes == '='));
}

bool base64_decode(arena_t *arena, text_t encoded, text_t *bytes) {
    while (encoded.size && strchr("=\r\n", encoded.data[encoded.size - 1])) {
        encoded.size--;
    }
    /* libcrypto takes only whole groups of four in the standard alphabet. */
    unsigned char *standard = arena_reserve(arena, encoded.size + 4);
    size_t count = 0;
    while (count + LANES <= encoded.size &&
           base64_respell_lanes(encoded.data + count, standard + count)) {
        count += LANES;
    }
    for (size_t i = count; i < encoded.size; i++) {
        unsigned char byte = bytes_of(encoded)[i];
        if (byte == '=' || byte == ' ' || byte == '\t') {
            return false;
        }
        if (byte != '\n' && byte != '\r') {
            standard[count++] = byte == '-' ? '+' : byte == '_' ? '/' : byte;
        }
    }
    memset(standard + count, 'A', 4);
    size_t padded = (count + 3) / 4 * 4;
    unsigned char *decoded = arena_reserve(arena, padded / 4 * 3 + 1);
    if (count % 4 == 1 || padded > INT_MAX ||
        (count && EVP_DecodeBlock(decoded, standard, (int)padded) < 0)) {
        return false;
    }
    decoded[count * 3 / 4] = '\0';
    *bytes = (text_t){(const char *)decoded, count * 3 / 4};
    return true;
}
