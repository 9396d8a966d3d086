/* Compiling and matching text with wildcards. */
#include "detect/sigma/wildcard.h"

#include "base/buffer.h"

#include <ctype.h>

#define LONGEST_CHARACTER 4

symbols_t symbols_parse(arena_t *arena, text_t value) {
    symbols_t symbols = {.items = arena_alloc(arena, value.size, sizeof(uint16_t))};
    for (size_t i = 0; i < value.size; i++) {
        uint16_t symbol = (uint8_t)value.data[i];
        int next = i + 1 < value.size ? value.data[i + 1] : 0;
        if (symbol == '\\' && (next == '*' || next == '?' || next == '\\')) {
            symbol = (uint8_t)value.data[++i];
        } else if (symbol == '*') {
            symbol = SYMBOL_RUN;
        } else if (symbol == '?') {
            symbol = SYMBOL_ONE;
        }
        symbols.items[symbols.count++] = symbol;
    }
    return symbols;
}

symbols_t symbols_quote(arena_t *arena, text_t bytes) {
    symbols_t symbols = {.items = arena_alloc(arena, bytes.size, sizeof(uint16_t))};
    for (size_t i = 0; i < bytes.size; i++) {
        symbols.items[symbols.count++] = (uint8_t)bytes.data[i];
    }
    return symbols;
}

bool symbols_to_bytes(arena_t *arena, symbols_t symbols, text_t *bytes) {
    char *data = arena_alloc(arena, symbols.count + 1, 1);
    for (uint32_t i = 0; i < symbols.count; i++) {
        if (symbols.items[i] >= SYMBOL_RUN) {
            return false;
        }
        data[i] = (char)symbols.items[i];
    }
    *bytes = (text_t){data, symbols.count};
    return true;
}

static bool is_word_symbol(uint16_t symbol) {
    return symbol < SYMBOL_RUN && (isalnum(symbol) || symbol == '_');
}

void symbols_loosen_dashes(symbols_t symbols) {
    for (uint32_t i = 0; i + 1 < symbols.count; i++) {
        bool is_dash = symbols.items[i] == '-' || symbols.items[i] == '/';
        bool starts_word = i == 0 || !is_word_symbol(symbols.items[i - 1]);
        if (is_dash && starts_word && is_word_symbol(symbols.items[i + 1])) {
            symbols.items[i] = SYMBOL_DASH;
        }
    }
}

static piece_t piece_of(arena_t *arena, const uint16_t *symbols, uint32_t count, bool folded) {
    piece_t piece = {.symbols = {arena_alloc(arena, count, sizeof *symbols), count, count}};
    for (uint32_t i = 0; i < count; i++) {
        bool fold = folded && symbols[i] < SYMBOL_RUN;
        piece.symbols.items[i] = fold ? (uint16_t)tolower(symbols[i]) : symbols[i];
    }
    symbols_to_bytes(arena, piece.symbols, &piece.plain);
    return piece;
}

wildcard_t wildcard_compile(arena_t *arena, symbols_t symbols, bool open_start, bool open_end,
                            bool folded) {
    wildcard_t wildcard = {
        .open_start = open_start || (symbols.count && symbols.items[0] == SYMBOL_RUN),
        .open_end = open_end || (symbols.count && symbols.items[symbols.count - 1] == SYMBOL_RUN),
    };
    uint32_t start = 0;
    for (uint32_t end = 0; end <= symbols.count; end++) {
        if (end < symbols.count && symbols.items[end] != SYMBOL_RUN) {
            continue;
        }
        if (end > start) {
            piece_t piece = piece_of(arena, symbols.items + start, end - start, folded);
            LIST_PUSH(arena, &wildcard.pieces, piece);
            wildcard.least_size += end - start;
        }
        start = end + 1;
    }
    wildcard.is_exact = !wildcard.open_start && !wildcard.open_end && wildcard.pieces.count == 1 &&
                        wildcard.pieces.items[0].plain.size;
    return wildcard;
}

/* The bytes that `symbol` takes from the start of `text`, or 0. */
static size_t symbol_width(uint16_t symbol, text_t text) {
    static const text_t dashes[] = {TEXT_INIT("-"), TEXT_INIT("/"), TEXT_INIT("\u2013"),
                                    TEXT_INIT("\u2014"), TEXT_INIT("\u2015")};
    if (!text.size) {
        return 0;
    }
    if (symbol == SYMBOL_ONE) {
        size_t width = text_utf8_length(text);
        return width ? width : 1;
    }
    for (size_t i = 0; symbol == SYMBOL_DASH && i < COUNT_OF(dashes); i++) {
        if (text_starts(text, dashes[i])) {
            return dashes[i].size;
        }
    }
    return symbol == (uint8_t)text.data[0];
}

/* Where a piece that starts at `start` ends, or TEXT_NOT_FOUND. */
static size_t piece_end(const piece_t *piece, text_t text, size_t start) {
    if (piece->plain.size) {
        bool fits = text_starts(text_skip(text, start), piece->plain);
        return fits ? start + piece->plain.size : TEXT_NOT_FOUND;
    }
    LIST_EACH (const uint16_t, symbol, piece->symbols) {
        size_t width = symbol_width(*symbol, text_skip(text, start));
        if (!width) {
            return TEXT_NOT_FOUND;
        }
        start += width;
    }
    return start;
}

/* The first place at or after `from` where a piece fits, and with `last` also ends the text. */
static size_t piece_find(const piece_t *piece, text_t text, size_t from, bool last) {
    if (piece->plain.size && !last) {
        size_t found = text_find(text_skip(text, from), piece->plain);
        return found == TEXT_NOT_FOUND ? found : from + found;
    }
    size_t widest =
        piece->plain.size ? piece->plain.size : (size_t)piece->symbols.count * LONGEST_CHARACTER;
    if (last && text.size - from > widest) {
        from = text.size - widest;
    }
    for (size_t start = from; start < text.size; start++) {
        bool inside_character = !piece->plain.size && (text.data[start] & 0xC0) == 0x80;
        size_t end = inside_character ? TEXT_NOT_FOUND : piece_end(piece, text, start);
        if (last ? end == text.size : end != TEXT_NOT_FOUND) {
            return start;
        }
    }
    return TEXT_NOT_FOUND;
}

size_t wildcard_match(const wildcard_t *wildcard, text_t text) {
    if (!wildcard->pieces.count) {
        return wildcard->open_start || wildcard->open_end || !text.size ? 0 : TEXT_NOT_FOUND;
    }
    size_t first = 0;
    size_t end = 0;
    for (uint32_t i = 0; i < wildcard->pieces.count; i++) {
        const piece_t *piece = &wildcard->pieces.items[i];
        bool last = i + 1 == wildcard->pieces.count && !wildcard->open_end;
        size_t start = i == 0 && !wildcard->open_start ? 0 : piece_find(piece, text, end, last);
        end = start == TEXT_NOT_FOUND ? start : piece_end(piece, text, start);
        if (end == TEXT_NOT_FOUND) {
            return TEXT_NOT_FOUND;
        }
        first = i == 0 ? start : first;
    }
    return wildcard->open_end || end == text.size ? first : TEXT_NOT_FOUND;
}

/* Ends the run that is being gathered, and keeps it if it is the longest yet. */
static void end_run(arena_t *arena, buffer_t *run, text_t *longest) {
    if (run->size > longest->size) {
        *longest = arena_lower(arena, buffer_text(run));
    }
    run->size = 0;
}

text_t wildcard_literal(arena_t *arena, const wildcard_t *wildcard) {
    text_t longest = {0};
    buffer_t run = {0};
    if (!wildcard->open_start) {
        buffer_add_byte(&run, '\0');
    }
    for (uint32_t i = 0; i < wildcard->pieces.count; i++) {
        LIST_EACH (const uint16_t, symbol, wildcard->pieces.items[i].symbols) {
            if (*symbol < SYMBOL_RUN) {
                buffer_add_byte(&run, (char)*symbol);
            } else {
                end_run(arena, &run, &longest);
            }
        }
        if (i + 1 == wildcard->pieces.count && !wildcard->open_end) {
            buffer_add_byte(&run, '\0');
        }
        end_run(arena, &run, &longest);
    }
    buffer_release(&run);
    return longest;
}
