#include "base/json_repair.h"

#include <ctype.h>

#define REPLACEMENT_ESCAPE "\\ufffd"
#define UNICODE_ESCAPE_BYTES ((size_t)6)

typedef enum {
    NOT_SURROGATE,
    HIGH_SURROGATE,
    LOW_SURROGATE,
} surrogate_t;

static surrogate_t leading_surrogate(text_t text) {
    if (text.size < UNICODE_ESCAPE_BYTES || !text_take(&text, TEXT("\\u")) ||
        tolower((unsigned char)text.data[0]) != 'd') {
        return NOT_SURROGATE;
    }
    int digit = tolower((unsigned char)text.data[1]);
    if (digit >= 'c' && digit <= 'f') {
        return LOW_SURROGATE;
    }
    return digit == '8' || digit == '9' || digit == 'a' || digit == 'b' ? HIGH_SURROGATE
                                                                        : NOT_SURROGATE;
}

/* Each of these copies the piece that `rest` starts with, and gives its length. */
static size_t copy_escape(buffer_t *out, text_t rest) {
    surrogate_t first = leading_surrogate(rest);
    bool paired = first == HIGH_SURROGATE &&
                  leading_surrogate(text_skip(rest, UNICODE_ESCAPE_BYTES)) == LOW_SURROGATE;
    if (first != NOT_SURROGATE && !paired) {
        buffer_add_string(out, REPLACEMENT_ESCAPE);
        return UNICODE_ESCAPE_BYTES;
    }
    text_t escape = text_slice(rest, 0, paired ? 2 * UNICODE_ESCAPE_BYTES : 2);
    buffer_add(out, escape);
    return escape.size;
}

static size_t copy_character(buffer_t *out, text_t rest) {
    unsigned char byte = (unsigned char)rest.data[0];
    size_t length = text_utf8_length(rest);
    /* A raw line break is left to fail: it shows where a record was cut. */
    if (byte < ' ' && byte != '\n') {
        buffer_format(out, "\\u%04x", byte);
    } else {
        buffer_add(out, length ? text_slice(rest, 0, length) : TEXT(REPLACEMENT_ESCAPE));
    }
    return length ? length : 1;
}

static size_t copy_string(buffer_t *out, text_t rest) {
    buffer_add_byte(out, '"');
    size_t at = 1;
    while (at < rest.size && rest.data[at] != '"') {
        at += (rest.data[at] == '\\' ? copy_escape : copy_character)(out, text_skip(rest, at));
    }
    buffer_add(out, text_slice(rest, at, at + 1));
    return at + 1;
}

static bool is_huge_integer(text_t word) {
    int64_t number = 0;
    bool digits_only = word.size > 1;
    for (size_t i = word.data[0] == '-'; i < word.size; i++) {
        digits_only = digits_only && isdigit((unsigned char)word.data[i]);
    }
    return digits_only && !text_to_integer(word, &number);
}

static size_t copy_word(buffer_t *out, text_t rest) {
    static const char *const not_numbers[] = {"NaN", "Infinity", "-Infinity"};
    size_t length = 0;
    while (length < rest.size &&
           (isalnum((unsigned char)rest.data[length]) || rest.data[length] == '-' ||
            rest.data[length] == '+' || rest.data[length] == '.')) {
        length++;
    }
    text_t word = text_slice(rest, 0, length ? length : 1);
    if (text_index(word, not_numbers, COUNT_OF(not_numbers)) >= 0) {
        buffer_add_string(out, "null");
    } else if (is_huge_integer(word)) {
        buffer_format(out, "\"%.*s\"", TEXT_ARG(word));
    } else {
        buffer_add(out, word);
    }
    return word.size;
}

bool json_repair(buffer_t *out, text_t json) {
    size_t start = out->size;
    text_t rest = json;
    text_take(&rest, TEXT("\xef\xbb\xbf"));
    while (rest.size) {
        rest = text_skip(rest, (rest.data[0] == '"' ? copy_string : copy_word)(out, rest));
    }
    return !text_equal(text_skip(buffer_text(out), start), json);
}
