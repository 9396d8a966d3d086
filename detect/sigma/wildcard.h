/* Sigma's string values: text with wildcards, matched against the whole of a field. */
#pragma once

#include "base/list.h"

/* A value as a run of symbols: bytes, or one of these. */
enum {
    SYMBOL_RUN = 256, /* any run of characters */
    SYMBOL_ONE,       /* any one character */
    SYMBOL_DASH,      /* '-', '/' or a long dash */
};

typedef LIST(uint16_t) symbols_t;

/* What lies between two runs. */
typedef struct {
    symbols_t symbols;
    text_t plain; /* the same as bytes, when they all are */
} piece_t;

typedef struct {
    LIST(piece_t) pieces;
    bool open_start;
    bool open_end;
    bool is_exact;       /* it matches only texts of `least_size` */
    uint32_t least_size; /* of a text that it matches */
} wildcard_t;

/* Reads '*', '?' and their backslash escapes. */
symbols_t symbols_parse(arena_t *arena, text_t value);
/* Every byte as itself. */
symbols_t symbols_quote(arena_t *arena, text_t bytes);
/* False when there is a wildcard among them. */
bool symbols_to_bytes(arena_t *arena, symbols_t symbols, text_t *bytes);
/* Lets each '-' or '/' that starts a flag stand for any dash. */
void symbols_loosen_dashes(symbols_t symbols);

/* With `folded`, it matches texts that were put in lower case. */
wildcard_t wildcard_compile(arena_t *arena, symbols_t symbols, bool open_start, bool open_end,
                            bool folded);
/* A quick test that rules out most texts without a look at them. */
static inline bool wildcard_admits_size(const wildcard_t *wildcard, size_t size) {
    return wildcard->is_exact ? size == wildcard->least_size : size >= wildcard->least_size;
}
/* Where its first piece starts in `text`, or TEXT_NOT_FOUND. It never backtracks. */
size_t wildcard_match(const wildcard_t *wildcard, text_t text);
/* The longest run of bytes that any match holds, in lower case, with a NUL for each end of the text
 * that the run must touch. */
text_t wildcard_literal(arena_t *arena, const wildcard_t *wildcard);
