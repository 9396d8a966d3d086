/* Views of bytes. A text does not own its bytes, may hold NULs or invalid UTF-8, and is not
 * terminated. The zero value is the empty text, which also stands for "absent". */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t size;
} text_t;

/* A string literal as a text: TEXT in expressions, TEXT_INIT in static initialisers. */
#define TEXT_INIT(literal)                                                                         \
    { "" literal, sizeof(literal) - 1 }
#define TEXT(literal) ((text_t)TEXT_INIT(literal))
/* The two arguments that "%.*s" takes. */
#define TEXT_ARG(text) (int)(text).size, (text).size ? (text).data : ""
#define TEXT_NOT_FOUND SIZE_MAX
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* NULL gives the empty text. */
static inline text_t text_from(const char *string) {
    return (text_t){string, string ? strlen(string) : 0};
}

static inline bool text_equal(text_t a, text_t b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool text_is(text_t text, const char *string) {
    return text_equal(text, text_from(string));
}

/* Bytes [start, end), both clamped to the text. */
static inline text_t text_slice(text_t text, size_t start, size_t end) {
    end = end < text.size ? end : text.size;
    return start <= end && text.data ? (text_t){text.data + start, end - start} : (text_t){0};
}

static inline text_t text_skip(text_t text, size_t count) {
    return text_slice(text, count, text.size);
}

/* Removes the first `count` bytes of `*rest`, or as many as it has, and gives them. */
static inline text_t text_take_bytes(text_t *rest, size_t count) {
    text_t taken = text_slice(*rest, 0, count);
    *rest = text_skip(*rest, taken.size);
    return taken;
}

static inline bool text_starts(text_t text, text_t prefix) {
    return text_equal(text_slice(text, 0, prefix.size), prefix);
}

static inline bool text_ends(text_t text, text_t suffix) {
    return text.size >= suffix.size && text_equal(text_skip(text, text.size - suffix.size), suffix);
}

/* Removes `prefix` from `*text` if it is there. */
static inline bool text_take(text_t *text, text_t prefix) {
    if (!text_starts(*text, prefix)) {
        return false;
    }
    *text = text_skip(*text, prefix.size);
    return true;
}

/* The first of the two that is not empty. */
static inline text_t text_or(text_t first, text_t second) {
    return first.size ? first : second;
}

/* Whether `text` starts as `shape` does, in which '9' is any digit, 'A' an upper-case letter and
 * 'a' a lower-case one. */
static inline bool text_has_shape(text_t text, const char *shape) {
    if (text.size < strlen(shape)) {
        return false;
    }
    for (size_t i = 0; shape[i]; i++) {
        char byte = text.data[i];
        bool fits = shape[i] == '9'   ? byte >= '0' && byte <= '9'
                    : shape[i] == 'A' ? byte >= 'A' && byte <= 'Z'
                    : shape[i] == 'a' ? byte >= 'a' && byte <= 'z'
                                      : byte == shape[i];
        if (!fits) {
            return false;
        }
    }
    return true;
}

/* Copies `text` to `out`, and gives the place after it. Most texts of an event are so short that
 * calling memcpy costs more than the copy, so those are moved as two words that overlap. */
__attribute__((always_inline)) static inline char *text_put(char *out, text_t text) {
    size_t size = text.size;
    if (size > 16) {
        memcpy(out, text.data, size);
    } else if (size >= 8) {
        memcpy(out, text.data, 8);
        memcpy(out + size - 8, text.data + size - 8, 8);
    } else if (size >= 4) {
        memcpy(out, text.data, 4);
        memcpy(out + size - 4, text.data + size - 4, 4);
    } else if (size > 0) {
        out[0] = text.data[0];
        out[size / 2] = text.data[size / 2];
        out[size - 1] = text.data[size - 1];
    }
    return out + size;
}

/* As text_put, with ASCII letters in lower case. */
char *text_put_lower(char *out, text_t text);

/* Ignores the case of ASCII letters. */
bool text_equal_nocase(text_t a, text_t b);
/* Byte order, as strcmp gives it. */
int text_compare(text_t a, text_t b);

/* These give an offset, or TEXT_NOT_FOUND. */
size_t text_find(text_t text, text_t needle);
size_t text_find_byte(text_t text, char byte);
size_t text_find_last_byte(text_t text, char byte);
bool text_contains(text_t text, text_t needle);
size_t text_count_byte(text_t text, char byte);

/* Without ASCII white space at either end. */
text_t text_trim(text_t text);
/* What precedes the first `separator`, leaving in `*rest` what follows it. Without a separator it
 * gives everything and leaves `*rest` empty. */
text_t text_cut(text_t *rest, char separator);
/* The next run of bytes that are not white space, leaving in `*rest` what follows it. */
text_t text_word(text_t *rest);
/* The bytes at the start for which `belongs`, a function such as isdigit, holds. */
text_t text_leading(text_t text, int (*belongs)(int));
/* What follows the last '/'. */
text_t text_basename(text_t path);
/* What precedes that: up to and including the last '/'. */
text_t text_folder(text_t path);

/* The position of `text` among `names`, ignoring case, or -1. NULL names are passed over. */
int text_index(text_t text, const char *const *names, size_t count);
/* Whether `word` is in `list`, whose words are parted by single spaces. */
bool text_listed(text_t word, const char *list);
/* Whether every byte of `text` is among `bytes`. */
bool text_made_of(text_t text, const char *bytes);
/* The whole text as a decimal integer with an optional sign; false on anything else or overflow. */
bool text_to_integer(text_t text, int64_t *number);
/* For hash tables only. It differs in each process, so that evidence cannot be written to collide:
 * never keep one, or put things in its order. */
uint64_t text_hash(text_t text);

/* The length of the valid UTF-8 sequence that `text` starts with, or 0. */
size_t text_utf8_length(text_t text);
/* The code point of one valid UTF-8 sequence. */
uint32_t text_code_point(text_t sequence);
/* At most `size` bytes, not ending inside a UTF-8 sequence. */
text_t text_shorten(text_t text, size_t size);
