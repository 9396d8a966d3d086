/* The order of files, as their names give it. */
#include "ingest/rotation.h"

#include "base/list.h"

#include <ctype.h>
#include <limits.h>

#define MOST_NUMBER_DIGITS 5

static const char *const packing_extensions[] = {".gz", ".zst", ".zstd", ".xz", ".bz2"};

static text_t extension_of(text_t path) {
    text_t name = text_basename(path);
    return text_skip(name, text_find_last_byte(name, '.'));
}

/* 20260713 or 2026-07-13, with any time or count after it; or seconds since 1970. */
static bool is_date(text_t text) {
    size_t digits = text_leading(text, isdigit).size;
    bool dashed = digits == 4 && text_starts(text, TEXT("20")) &&
                  text_leading(text_skip(text, 5), isdigit).size == 2 &&
                  text_leading(text_skip(text, 8), isdigit).size == 2;
    return text_made_of(text, "0123456789-_.:TZ") && (dashed || digits >= 8);
}

/* Whether a number after this would be the last of an IPv4 address. */
static bool in_address(text_t before) {
    size_t dot = text_find_last_byte(before, '.');
    text_t last = text_skip(before, dot + 1);
    return dot != TEXT_NOT_FOUND && last.size > 0 && text_leading(last, isdigit).size == last.size;
}

/* Takes a date or a number from the end of `*stem`. */
static bool take_suffix(text_t *stem, rotation_t *rotation) {
    text_t name = text_basename(*stem);
    for (size_t i = 1; i < name.size; i++) {
        text_t suffix = text_skip(name, i + 1);
        bool numbered = name.data[i] == '.' && !in_address(text_slice(name, 0, i)) &&
                        suffix.size <= MOST_NUMBER_DIGITS &&
                        text_leading(suffix, isdigit).size == suffix.size;
        if (numbered ? text_to_integer(suffix, &rotation->number)
                     : strchr(".-_", name.data[i]) && is_date(suffix)) {
            rotation->date = numbered ? (text_t){0} : suffix;
            stem->size -= suffix.size + 1;
            return true;
        }
    }
    return false;
}

rotation_t rotation_of(arena_t *arena, text_t path) {
    /* Only an archive can hold a longer name, and searching one takes quadratic time. */
    if (text_basename(path).size > NAME_MAX) {
        return (rotation_t){.log = path, .number = -1};
    }
    while (text_index(extension_of(path), packing_extensions, COUNT_OF(packing_extensions)) >= 0) {
        path.size -= extension_of(path).size;
    }
    rotation_t rotation = {.log = path, .number = -1};
    text_t extension = extension_of(path);
    text_t stem = text_slice(path, 0, path.size - extension.size);
    if (!take_suffix(&rotation.log, &rotation) && take_suffix(&stem, &rotation)) {
        rotation.log = arena_format(arena, "%.*s%.*s", TEXT_ARG(stem), TEXT_ARG(extension));
    }
    return rotation;
}

int rotation_compare(const rotation_t *a, const rotation_t *b) {
    if (a->date.size > 0 && b->date.size > 0) {
        return natural_compare(a->date, b->date);
    }
    int order = COMPARE(b->date.size, a->date.size);
    return order ? order : COMPARE(b->number, a->number);
}

/* Takes a run of digits, giving it without leading zeros; or else takes one byte. */
static text_t take_piece(text_t *text) {
    size_t digits = text_leading(*text, isdigit).size;
    text_t piece = text_take_bytes(text, digits ? digits : 1);
    while (piece.size > 1 && text_take(&piece, TEXT("0"))) {
    }
    return piece;
}

int natural_compare(text_t a, text_t b) {
    text_t a_rest = a;
    text_t b_rest = b;
    while (a_rest.size > 0 && b_rest.size > 0) {
        text_t a_piece = take_piece(&a_rest);
        text_t b_piece = take_piece(&b_rest);
        bool numbers =
            text_leading(a_piece, isdigit).size > 0 && text_leading(b_piece, isdigit).size > 0;
        int order = numbers ? COMPARE(a_piece.size, b_piece.size) : 0;
        order = order ? order : text_compare(a_piece, b_piece);
        if (order) {
            return order;
        }
    }
    int order = COMPARE(a_rest.size, b_rest.size);
    return order ? order : text_compare(a, b);
}
