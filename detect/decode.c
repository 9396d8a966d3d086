/* Most long words are no encoding of anything, so a few bytes of each are tried before the whole.
 */
#include "detect/decode.h"

#include "base/buffer.h"
#include "base/digest.h"
#include "base/lanes.h"
#include "base/limits.h"
#include "base/url.h"

#include <ctype.h>
#define ZLIB_CONST
#include <zlib.h>

#define SHORTEST_BASE64 16
#define SHORTEST_HEX 24
/* A run goes on past a line break only after a line as long as encoders make them. */
#define SHORTEST_WRAPPED_LINE 60

static const text_t gzip_magic = TEXT_INIT("\x1f\x8b\x08");

typedef struct {
    arena_t *arena;
    text_t text;
    allowance_t *allowance;
    runs_of_code_t runs;
} decoder_t;

bool decode_is_text(text_t bytes) {
    for (size_t at = 0; at < bytes.size; at++) {
        if (!isprint((uint8_t)bytes.data[at]) && !isspace((uint8_t)bytes.data[at])) {
            return false;
        }
    }
    return true;
}

/* As much of `text` as the allowance still covers. */
static text_t afford(decoder_t *decoder, text_t text) {
    allowance_t *allowance = decoder->allowance;
    allowance->exhausted |= text.size > allowance->left;
    text = text_slice(text, 0, allowance->left);
    allowance->left -= text.size;
    return text;
}

static void add_run(decoder_t *decoder, size_t start, size_t end, text_t encoding, text_t decoded) {
    decoded = afford(decoder, decoded);
    if (decoded.size) {
        LIST_PUSH(decoder->arena, &decoder->runs, (run_of_code_t){start, end, encoding, decoded});
    }
}

/* A stream that is cut off or damaged gives what came before. */
static text_t inflate_gzip(decoder_t *decoder) {
    text_t packed = text_slice(decoder->text, 0, LIMIT_DECODE_BYTES);
    z_stream stream = {.next_in = (const Bytef *)packed.data, .avail_in = (uInt)packed.size};
    buffer_t out = {0};
    int status = inflateInit2(&stream, 16 + MAX_WBITS);
    while (status == Z_OK && out.size <= decoder->allowance->left) {
        stream.avail_out = 16 * KIB;
        stream.next_out = (Bytef *)buffer_reserve(&out, stream.avail_out);
        status = inflate(&stream, Z_NO_FLUSH);
        out.size = stream.total_out;
    }
    inflateEnd(&stream);
    return buffer_finish(&out, decoder->arena);
}

static bool is_base64(char byte) {
    return (unsigned)((byte | 0x20) - 'a') < 26 || (unsigned)(byte - '/') <= '9' - '/' ||
           byte == '+' || byte == '-' || byte == '_';
}

/* A bit for each of the next LANES bytes of which is_base64 is false. */
static uint64_t gaps_in_base64(const char *next) {
    _Static_assert(LANES == SHORTEST_BASE64, "one look rules out the shortest run");
    lanes_t bytes = lanes_load(next);
    return lanes_bits(~(lanes_between(bytes | 0x20, 'a', 'z') | lanes_between(bytes, '/', '9') |
                        (bytes == '+') | (bytes == '-') | (bytes == '_')));
}

static size_t end_of_digits(text_t text, size_t at) {
    for (; at + LANES <= text.size; at += LANES) {
        uint64_t gaps = gaps_in_base64(text.data + at);
        if (gaps) {
            return at + (size_t)__builtin_ctzll(gaps);
        }
    }
    while (at < text.size && is_base64(text.data[at])) {
        at++;
    }
    return at;
}

/* Where the run that begins at `start` ends. Its digits go to `joined` if it has several lines. */
static size_t end_of_run(text_t text, size_t start, buffer_t *joined) {
    for (size_t at = start, line = start;; line = at) {
        at = end_of_digits(text, at);
        text_t rest = text_skip(text, at);
        bool wraps = at - line >= SHORTEST_WRAPPED_LINE && (at - line) % 4 == 0 &&
                     (text_take(&rest, TEXT("\n")) || text_take(&rest, TEXT("\r\n")) ||
                      text_take(&rest, TEXT("\\n"))) &&
                     rest.size && is_base64(rest.data[0]);
        if (wraps || joined->size) {
            buffer_add(joined, text_slice(text, line, at));
        }
        if (!wraps) {
            return at;
        }
        at = text.size - rest.size;
    }
}

/* How far it is to just after the last of some gaps. */
static size_t past_gaps(uint64_t gaps) {
    return (size_t)(64 - __builtin_clzll(gaps));
}

/* It may overlook runs shorter than SHORTEST_HEX. */
static text_t longest_hex(text_t digits) {
    text_t longest = {0};
    for (size_t start = 0; start + SHORTEST_HEX <= digits.size;) {
        lanes_t bytes = lanes_load(digits.data + start);
        uint64_t gaps =
            lanes_bits(~(lanes_between(bytes | 0x20, 'a', 'f') | lanes_between(bytes, '0', '9')));
        text_t run = gaps ? (text_t){0} : text_leading(text_skip(digits, start), isxdigit);
        longest = run.size > longest.size ? run : longest;
        start += gaps ? past_gaps(gaps) : run.size;
    }
    return longest;
}

typedef struct {
    text_t name;
    bool (*decode)(arena_t *arena, text_t encoded, text_t *bytes);
    size_t group;    /* digits that stand for whole bytes */
    size_t shortest; /* also the size of the sample */
    text_t gzip_starts[2];
} code_t;

static const code_t hex = {
    TEXT_INIT("hex"), hex_decode, 2, SHORTEST_HEX, {TEXT_INIT("1f8b08"), TEXT_INIT("1F8B08")}};
static const code_t base64 = {
    TEXT_INIT("base64"), base64_decode, 4, SHORTEST_BASE64, {TEXT_INIT("H4sI")}};

/* The offset from which `digits` decode to something readable, or TEXT_NOT_FOUND. A run may have
 * other letters in front, such as a URL's path, so each alignment is tried on its middle. */
static size_t find_alignment(arena_t *arena, const code_t *code, text_t digits) {
    for (size_t row = 0; row < COUNT_OF(code->gzip_starts) && code->gzip_starts[row].size; row++) {
        size_t at = text_find(text_slice(digits, 0, 256), code->gzip_starts[row]);
        if (at != TEXT_NOT_FOUND) {
            return at;
        }
    }
    size_t middle = (digits.size - code->shortest) / 2 / code->group * code->group;
    for (size_t shift = 0; shift < code->group; shift++) {
        text_t sample = text_slice(digits, middle + shift, middle + shift + code->shortest);
        if (sample.size == code->shortest && code->decode(arena, sample, &sample) &&
            decode_is_text(sample)) {
            return shift;
        }
    }
    return TEXT_NOT_FOUND;
}

static bool try_code(decoder_t *decoder, const code_t *code, text_t digits, size_t start,
                     size_t end) {
    if (digits.size < code->shortest) {
        return false;
    }
    digits = text_skip(digits, find_alignment(decoder->arena, code, digits));
    digits = text_slice(digits, 0, 2 * decoder->allowance->left + 2 * code->group);
    digits.size -= digits.size % code->group == 1;
    text_t decoded = {0};
    if (!digits.size || !code->decode(decoder->arena, digits, &decoded)) {
        return false;
    }
    add_run(decoder, start, end, code->name, decoded);
    return true;
}

static bool has_capital(text_t digits) {
    size_t at = 0;
    while (at < digits.size && (unsigned)(digits.data[at] - 'A') >= 26) {
        at++;
    }
    return at < digits.size;
}

static void find_digit_runs(decoder_t *decoder) {
    text_t text = decoder->text;
    buffer_t joined = {0};
    for (size_t start = 0;
         start + SHORTEST_BASE64 <= text.size && !decoder->allowance->exhausted;) {
        uint64_t gaps = gaps_in_base64(text.data + start);
        if (gaps) {
            start += past_gaps(gaps);
            continue;
        }
        joined.size = 0;
        size_t end = end_of_run(text, start, &joined);
        text_t digits = text_or(buffer_text(&joined), text_slice(text, start, end));
        while (end < text.size && text.data[end] == '=') {
            end++;
        }
        if (!try_code(decoder, &hex, longest_hex(digits), start, end) && has_capital(digits)) {
            try_code(decoder, &base64, digits, start, end);
        }
        start = end;
    }
    buffer_release(&joined);
}

static bool ends_word(char byte) {
    return (uint8_t)byte <= ' ' || byte == '"' || byte == '\'' || byte == '<' || byte == '>';
}

static void find_percent_runs(decoder_t *decoder) {
    text_t text = decoder->text;
    size_t end = 0;
    for (size_t next; (next = text_find_byte(text_skip(text, end), '%')) != TEXT_NOT_FOUND &&
                      !decoder->allowance->exhausted;) {
        size_t start = end + next;
        end = start + 1;
        if (start + 2 >= text.size || !isxdigit((uint8_t)text.data[start + 1]) ||
            !isxdigit((uint8_t)text.data[start + 2])) {
            continue;
        }
        while (start && !ends_word(text.data[start - 1])) {
            start--;
        }
        while (end < text.size && !ends_word(text.data[end])) {
            end++;
        }
        add_run(decoder, start, end, TEXT("percent"),
                url_decode(decoder->arena, text_slice(text, start, end)));
    }
}

runs_of_code_t decode_runs(arena_t *arena, text_t text, allowance_t *allowance) {
    decoder_t decoder = {.arena = arena, .text = text, .allowance = allowance};
    if (text_starts(text, gzip_magic)) {
        add_run(&decoder, 0, text.size, TEXT("gzip"), inflate_gzip(&decoder));
    } else {
        find_digit_runs(&decoder);
        find_percent_runs(&decoder);
    }
    return decoder.runs;
}
