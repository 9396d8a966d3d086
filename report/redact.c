/* Redaction. Known values are indexed once, in the clear, and the text is decoded to meet them:
 * each run that could be base64, base32 or hex is read at every alignment, and searched in turn. */
#include "report/redact.h"

#include "base/digest.h"
#include "base/hash_set.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/memory.h"
#include "report/tree.h"
#include "report/vocabulary.h"

#include <ctype.h>
#include <stdlib.h>

#define WINDOW_BYTES 12
#define SHORTEST_SECRET_BYTES 6
#define PLAINLY_HEX_BYTES 32
#define FILTER_BITS 18
#define LONGEST_REMEMBERED_BYTES 512

typedef struct {
    size_t start;
    size_t end;
} range_t;

typedef LIST(range_t) ranges_t;

struct redactor {
    arena_t arena;
    arena_t scratch; /* for one text at a time */
    const secret_patterns_t *patterns;
    map_t known;
    hash_set_t windows; /* every WINDOW_BYTES of each known value, or the whole of a shorter one */
    map_t searched;     /* text to the ranges_t that the patterns found in it */
    map_t clean;        /* text in which nothing was found, to the count of windows at that time */
    bool has_length[WINDOW_BYTES + 1];
    uint8_t filter[(1 << FILTER_BITS) / 8]; /* by the first bytes of each window */
};

redactor_t *redactor_create(const secret_patterns_t *patterns) {
    redactor_t *redactor = memory_alloc(1, sizeof *redactor);
    redactor->patterns = patterns;
    return redactor;
}

void redactor_free(redactor_t *redactor) {
    if (redactor) {
        arena_release(&redactor->arena);
        arena_release(&redactor->scratch);
        hash_set_release(&redactor->windows);
        free(redactor);
    }
}

static size_t filter_slot(const char *bytes) {
    uint64_t start = 0;
    memcpy(&start, bytes, SHORTEST_SECRET_BYTES);
    return (size_t)(start * UINT64_C(0x9e3779b97f4a7c15) >> (64 - FILTER_BITS));
}

static void index_windows(redactor_t *redactor, text_t secret) {
    size_t length = secret.size < WINDOW_BYTES ? secret.size : WINDOW_BYTES;
    redactor->has_length[length] = true;
    for (size_t at = 0; at + length <= secret.size; at++) {
        size_t slot = filter_slot(secret.data + at);
        redactor->filter[slot / 8] |= (uint8_t)(1U << slot % 8);
        hash_set_add(&redactor->windows, text_slice(secret, at, at + length));
    }
}

static char rot13(char byte) {
    int lower = byte | 0x20;
    return (char)(lower < 'a' || lower > 'z' ? byte : byte + (lower <= 'm' ? 13 : -13));
}

/* Reversal and ROT13 leave no run to decode, so their results are indexed too. */
void redactor_add(redactor_t *redactor, text_t secret) {
    if (secret.size < SHORTEST_SECRET_BYTES || map_get(&redactor->known, secret)) {
        return;
    }
    map_put(&redactor->arena, &redactor->known, secret, redactor);
    char *disguised = memory_alloc(2, secret.size);
    for (size_t i = 0; i < secret.size; i++) {
        disguised[i] = secret.data[secret.size - 1 - i];
        disguised[secret.size + i] = rot13(secret.data[i]);
    }
    index_windows(redactor, secret);
    index_windows(redactor, (text_t){disguised, secret.size});
    index_windows(redactor, (text_t){disguised + secret.size, secret.size});
    free(disguised);
}

/* Where the patterns find secrets in `text`. Reports repeat themselves, so answers are kept. */
static ranges_t search_patterns(redactor_t *redactor, text_t text) {
    if (!redactor->patterns || text.size < SHORTEST_SECRET_BYTES) {
        return (ranges_t){0};
    }
    ranges_t *ranges = map_get(&redactor->searched, text);
    if (ranges) {
        return *ranges;
    }
    ranges = map_obtain(&redactor->arena, &redactor->searched, text, sizeof *ranges);
    secrets_t found = secrets_find(&redactor->scratch, redactor->patterns, text);
    LIST_EACH (secret_t, secret, found.list) {
        if (secret->value.size) {
            redactor_add(redactor, secret->value);
            LIST_PUSH(&redactor->arena, ranges, (range_t){secret->start, secret->end});
        }
    }
    if (found.cut_short) {
        LIST_PUSH(&redactor->arena, ranges, (range_t){0, text.size});
    }
    return *ranges;
}

void redactor_learn(redactor_t *redactor, text_t text) {
    search_patterns(redactor, text);
    arena_reset(&redactor->scratch);
}

/* The mark_ functions set `hidden[i]` for each byte to hide, and say whether there was one. */
static bool mark_known(redactor_t *redactor, text_t text, bool *hidden, int depth);

static bool mark_plain(const redactor_t *redactor, text_t text, bool *hidden) {
    bool found = false;
    for (size_t at = 0; at + SHORTEST_SECRET_BYTES <= text.size; at++) {
        size_t slot = filter_slot(text.data + at);
        if (!(redactor->filter[slot / 8] >> slot % 8 & 1)) {
            continue;
        }
        for (size_t length = 0; length <= WINDOW_BYTES && at + length <= text.size; length++) {
            if (redactor->has_length[length] &&
                hash_set_holds(&redactor->windows, text_slice(text, at, at + length))) {
                memset(hidden + at, true, length);
                found = true;
            }
        }
    }
    return found;
}

/* The alphabets, as bits. Each holds the one before. */
enum {
    IN_HEX = 1,
    IN_BASE32 = 2, /* with every digit, so that a run ends where a word does */
    IN_BASE64 = 4, /* in either spelling */
};

static const uint8_t alphabets[256] = {
    ['0' ... '9'] = IN_HEX | IN_BASE32 | IN_BASE64,
    ['A' ... 'F'] = IN_HEX | IN_BASE32 | IN_BASE64,
    ['a' ... 'f'] = IN_HEX | IN_BASE32 | IN_BASE64,
    ['G' ... 'Z'] = IN_BASE32 | IN_BASE64,
    ['g' ... 'z'] = IN_BASE32 | IN_BASE64,
    ['+'] = IN_BASE64,
    ['/'] = IN_BASE64,
    ['-'] = IN_BASE64,
    ['_'] = IN_BASE64,
};

typedef struct {
    uint8_t alphabet;
    size_t group;    /* the characters that encode a whole number of bytes */
    size_t shortest; /* run that could hold a secret */
    bool (*decode)(arena_t *arena, text_t encoded, text_t *bytes);
} encoding_t;

/* In either case, as it is written in DNS names. OpenSSL has no base32. */
static bool base32_decode(arena_t *arena, text_t encoded, text_t *bytes) {
    char *out = arena_reserve(arena, encoded.size);
    size_t count = 0;
    unsigned bits = 0;
    uint16_t pending = 0;
    for (size_t i = 0; i < encoded.size; i++) {
        int symbol = encoded.data[i] | 0x20;
        if (symbol < 'a' && (symbol < '2' || symbol > '7')) {
            return false;
        }
        pending = (uint16_t)(pending << 5 | (symbol >= 'a' ? symbol - 'a' : symbol - '2' + 26));
        bits += 5;
        if (bits >= 8) {
            bits -= 8;
            out[count++] = (char)(pending >> bits & 0xff);
        }
    }
    *bytes = (text_t){out, count};
    return true;
}

static const encoding_t encodings[] = {
    {IN_HEX, 2, (size_t)SHORTEST_SECRET_BYTES * 2, hex_decode},
    {IN_BASE32, 8, WINDOW_BYTES * 8 / 5, base32_decode},
    {IN_BASE64, 4, SHORTEST_SECRET_BYTES * 4 / 3, base64_decode},
};

/* The bytes at the start of `text` that are in `alphabet`. */
static text_t leading_run(text_t text, uint8_t alphabet) {
    size_t size = 0;
    while (size < text.size && alphabets[(uint8_t)text.data[size]] & alphabet) {
        size++;
    }
    return (text_t){text.data, size};
}

/* A piece of a compressed stream cannot be searched, so one is taken to hold a secret. */
static bool is_compressed(text_t bytes) {
    return text_starts(bytes, TEXT("\x1f\x8b\x08")) || text_starts(bytes, TEXT("\x28\xb5\x2f\xfd"));
}

static bool run_holds_secret(redactor_t *redactor, const encoding_t *encoding, text_t run,
                             int depth) {
    for (size_t skip = 0; skip < encoding->group; skip++) {
        text_t aligned = text_skip(run, skip);
        aligned.size -= aligned.size % encoding->group == 1; /* a lone character holds no byte */
        text_t bytes;
        if (aligned.size >= encoding->shortest &&
            encoding->decode(&redactor->scratch, aligned, &bytes) &&
            (is_compressed(bytes) ||
             mark_known(redactor, bytes, arena_alloc(&redactor->scratch, bytes.size, 1), depth))) {
            return true;
        }
    }
    return false;
}

/* Hex is also sound base64, but of noise; auditd writes a great deal of it. */
static bool is_plainly_hex(text_t run) {
    return run.size >= PLAINLY_HEX_BYTES && leading_run(run, IN_HEX).size == run.size;
}

static bool mark_runs(redactor_t *redactor, const encoding_t *encoding, text_t text, bool *hidden,
                      int depth) {
    bool found = false;
    for (size_t start = 0; start + encoding->shortest <= text.size; start++) {
        /* A long enough run that began here would reach that byte. */
        if (!(alphabets[(uint8_t)text.data[start + encoding->shortest - 1]] & encoding->alphabet)) {
            start += encoding->shortest - 1;
            continue;
        }
        text_t run = leading_run(text_skip(text, start), encoding->alphabet);
        if (run.size >= encoding->shortest && memchr(hidden + start, false, run.size) &&
            !(encoding->alphabet == IN_BASE64 && is_plainly_hex(run)) &&
            run_holds_secret(redactor, encoding, run, depth)) {
            memset(hidden + start, true, run.size);
            found = true;
        }
        start += run.size;
    }
    return found;
}

static bool is_dump_group(text_t word) {
    return (word.size == 2 || word.size == 4) && leading_run(word, IN_HEX).size == word.size;
}

/* The groups of hex digits that `text` starts with, parted by a colon or by up to two spaces, as
 * od, xxd and openssl print them. Their digits are appended to `digits`. */
static text_t leading_dump(text_t text, buffer_t *digits) {
    size_t end = 0;
    for (text_t rest = text; is_dump_group(leading_run(rest, IN_BASE32));) {
        buffer_add(digits, text_take_bytes(&rest, leading_run(rest, IN_HEX).size));
        end = text.size - rest.size;
        text_take(&rest, TEXT(":"));
        text_take(&rest, TEXT(" "));
        text_take(&rest, TEXT(" "));
    }
    return text_slice(text, 0, end);
}

static bool mark_dumps(redactor_t *redactor, text_t text, bool *hidden, int depth) {
    const encoding_t *hex = &encodings[0];
    bool found = false;
    buffer_t digits = {0};
    for (size_t start = 0; start < text.size; start++) {
        text_t word = leading_run(text_skip(text, start), IN_BASE32);
        digits.size = 0;
        text_t dump =
            is_dump_group(word) ? leading_dump(text_skip(text, start), &digits) : (text_t){0};
        if (digits.size >= hex->shortest &&
            run_holds_secret(redactor, hex, buffer_text(&digits), depth)) {
            memset(hidden + start, true, dump.size);
            found = true;
        }
        start += text_or(dump, word).size;
    }
    buffer_release(&digits);
    return found;
}

/* Reads one byte, or one escape for a byte, and gives its length. */
static size_t read_escape(arena_t *scratch, text_t text, char *byte) {
    static const text_t hex_openers[] = {TEXT_INIT("%"), TEXT_INIT("\\x"), TEXT_INIT("\\u00")};
    *byte = text.data[0];
    if (*byte != '%' && *byte != '\\') {
        return 1;
    }
    for (size_t i = 0; i < COUNT_OF(hex_openers); i++) {
        size_t length = hex_openers[i].size + 2;
        text_t decoded;
        if (text.size >= length && text_starts(text, hex_openers[i]) &&
            hex_decode(scratch, text_slice(text, length - 2, length), &decoded)) {
            *byte = decoded.data[0];
            return length;
        }
    }
    if (*byte == '\\' && text.size > 1 && (text.data[1] == 'n' || ispunct((uint8_t)text.data[1]))) {
        *byte = (char)(text.data[1] == 'n' ? '\n' : text.data[1]);
        return 2;
    }
    return 1;
}

/* Undoes escapes, and drops line breaks so that wrapped base64 is one run again. */
static bool mark_escaped(redactor_t *redactor, text_t text, bool *hidden, int depth) {
    if (!text_contains(text, TEXT("%")) && !text_contains(text, TEXT("\\")) &&
        !text_contains(text, TEXT("\n"))) {
        return false;
    }
    char *bytes = arena_reserve(&redactor->scratch, text.size);
    range_t *origins = arena_reserve(&redactor->scratch, text.size * sizeof *origins);
    size_t count = 0;
    for (text_t rest = text; rest.size;) {
        size_t at = text.size - rest.size;
        size_t length = read_escape(&redactor->scratch, rest, &bytes[count]);
        origins[count] = (range_t){at, at + length};
        count += bytes[count] != '\n' && bytes[count] != '\r';
        rest = text_skip(rest, length);
    }
    bool *inner = arena_alloc(&redactor->scratch, count, 1);
    if (count == text.size || !mark_known(redactor, (text_t){bytes, count}, inner, depth)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        size_t end = i + 1 < count && inner[i + 1] ? origins[i + 1].start : origins[i].end;
        if (inner[i]) {
            memset(hidden + origins[i].start, true, end - origins[i].start);
        }
    }
    return true;
}

static bool mark_known(redactor_t *redactor, text_t text, bool *hidden, int depth) {
    if (text.size < SHORTEST_SECRET_BYTES) {
        return false;
    }
    bool found = mark_plain(redactor, text, hidden);
    if (depth < LIMIT_DECODE_DEPTH) {
        for (size_t i = 0; i < COUNT_OF(encodings); i++) {
            found |= mark_runs(redactor, &encodings[i], text, hidden, depth + 1);
        }
        found |= mark_dumps(redactor, text, hidden, depth + 1);
        found |= mark_escaped(redactor, text, hidden, depth + 1);
    }
    return found;
}

/* The bytes to hide, valid until the next text; NULL when there are none. */
static const bool *mark(redactor_t *redactor, text_t text) {
    const size_t *clean = map_get(&redactor->clean, text);
    if (clean && *clean == redactor->windows.count) {
        return NULL;
    }
    arena_reset(&redactor->scratch);
    ranges_t ranges = search_patterns(redactor, text);
    bool *hidden = arena_alloc(&redactor->scratch, text.size, 1);
    LIST_EACH (range_t, range, ranges) {
        memset(hidden + range->start, true, range->end - range->start);
    }
    if (mark_known(redactor, text, hidden, 0) || ranges.count) {
        return hidden;
    }
    if (text.size <= LONGEST_REMEMBERED_BYTES) {
        *(size_t *)map_obtain(&redactor->arena, &redactor->clean, text, sizeof *clean) =
            redactor->windows.count;
    }
    return NULL;
}

bool redactor_finds(redactor_t *redactor, text_t text) {
    return mark(redactor, text) != NULL;
}

text_t redact_start(redactor_t *redactor, arena_t *arena, text_t text, size_t size) {
    text_t shown = text_shorten(text, size);
    const bool *hidden = mark(redactor, text_slice(text, 0, shown.size + REDACT_LOOKAHEAD_BYTES));
    if (!hidden) {
        return shown;
    }
    buffer_t out = {0};
    for (size_t i = 0; i < shown.size; i++) {
        if (!hidden[i]) {
            buffer_add_byte(&out, shown.data[i]);
        } else if (i == 0 || !hidden[i - 1]) {
            buffer_add_string(&out, REDACTED);
        }
    }
    return buffer_finish(&out, arena);
}

text_t redact(redactor_t *redactor, arena_t *arena, text_t text) {
    return redact_start(redactor, arena, text, text.size);
}

static text_t learn_string(void *redactor, arena_t *arena, const char *key, text_t text) {
    (void)arena, (void)key;
    redactor_learn(redactor, text);
    return text;
}

static text_t redact_string(void *redactor, arena_t *arena, const char *key, text_t text) {
    return vocabulary_holds(key, text) ? text : redact(redactor, arena, text);
}

void redact_json(redactor_t *redactor, json_t *json) {
    tree_rewrite(json, learn_string, redactor);
    tree_rewrite(json, redact_string, redactor);
}
