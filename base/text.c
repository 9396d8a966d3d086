#include "base/text.h"

#include "base/lanes.h"

#include <stdlib.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

/* memmem fills a table before each search, which costs more than most searches do. It is used for
 * longer needles than this, which could not be compared at every place in linear time. */
#define LONGEST_PLAIN_NEEDLE 64
#define MOST_ROUNDS UINT8_MAX

static bool is_space(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static int lower(char byte) {
    return byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte;
}

static lanes_t lower_lanes(lanes_t bytes) {
    return bytes + ((lanes_t)lanes_between(bytes, 'A', 'Z') & ('a' - 'A'));
}

/* Of a text of `half` to twice `half` bytes, as two words that overlap. */
__attribute__((always_inline)) static inline void put_lower_halves(char *out, text_t text,
                                                                   size_t half) {
    typedef uint64_t halves_t __attribute__((vector_size(LANES)));
    uint64_t first = 0;
    uint64_t last = 0;
    memcpy(&first, text.data, half);
    memcpy(&last, text.data + text.size - half, half);
    halves_t halves = (halves_t)lower_lanes((lanes_t)(halves_t){first, last});
    first = halves[0];
    last = halves[1];
    memcpy(out + text.size - half, &last, half);
    memcpy(out, &first, half);
}

static void put_lower_lanes(char *out, const char *bytes) {
    lanes_t lowered = lower_lanes(lanes_load(bytes));
    memcpy(out, &lowered, sizeof lowered);
}

char *text_put_lower(char *out, text_t text) {
    if (text.size >= LANES) {
        for (size_t at = 0; at + LANES < text.size; at += LANES) {
            put_lower_lanes(out + at, text.data + at);
        }
        put_lower_lanes(out + text.size - LANES, text.data + text.size - LANES);
    } else if (text.size >= sizeof(uint64_t)) {
        put_lower_halves(out, text, sizeof(uint64_t));
    } else if (text.size >= sizeof(uint32_t)) {
        put_lower_halves(out, text, sizeof(uint32_t));
    } else {
        for (size_t at = 0; at < text.size; at++) {
            out[at] = (char)lower(text.data[at]);
        }
    }
    return out + text.size;
}

bool text_equal_nocase(text_t a, text_t b) {
    if (a.size != b.size) {
        return false;
    }
    for (size_t i = 0; i < a.size; i++) {
        if (a.data[i] != b.data[i] && lower(a.data[i]) != lower(b.data[i])) {
            return false;
        }
    }
    return true;
}

int text_compare(text_t a, text_t b) {
    size_t shared = a.size < b.size ? a.size : b.size;
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

static size_t offset_of(text_t text, const char *found) {
    return found ? (size_t)(found - text.data) : TEXT_NOT_FOUND;
}

/* A bit for each of the next LANES places at which the needle's first and last bytes both fit. */
static uint64_t likely_starts(const char *next, text_t needle) {
    size_t last = needle.size - 1;
    return lanes_bits((lanes_load(next) == (uint8_t)needle.data[0]) &
                      (lanes_load(next + last) == (uint8_t)needle.data[last]));
}

/* The needle could start at `places` places, which are at least LANES. */
static size_t find_in_lanes(text_t text, size_t places, text_t needle) {
    for (size_t next = 0; next < places; next += LANES) {
        size_t at = next + LANES <= places ? next : places - LANES;
        for (uint64_t starts = likely_starts(text.data + at, needle); starts;
             starts &= starts - 1) {
            size_t start = at + (size_t)__builtin_ctzll(starts);
            if (memcmp(text.data + start, needle.data, needle.size) == 0) {
                return start;
            }
        }
    }
    return TEXT_NOT_FOUND;
}

size_t text_find(text_t text, text_t needle) {
    if (needle.size == 0 || needle.size > text.size) {
        return needle.size ? TEXT_NOT_FOUND : 0;
    }
    if (needle.size > LONGEST_PLAIN_NEEDLE) {
        return offset_of(text, memmem(text.data, text.size, needle.data, needle.size));
    }
    size_t places = text.size - needle.size + 1;
    if (places >= LANES) {
        return find_in_lanes(text, places, needle);
    }
    for (size_t at = 0; at < places; at++) {
        if (text.data[at] == needle.data[0] && text_starts(text_skip(text, at), needle)) {
            return at;
        }
    }
    return TEXT_NOT_FOUND;
}

size_t text_find_byte(text_t text, char byte) {
    return offset_of(text, text.size ? memchr(text.data, byte, text.size) : NULL);
}

size_t text_find_last_byte(text_t text, char byte) {
    return offset_of(text, text.size ? memrchr(text.data, byte, text.size) : NULL);
}

/* Of up to MOST_ROUNDS times LANES bytes, so that no lane's count overflows. */
static size_t count_in_lanes(const char *bytes, size_t rounds, char byte) {
    lanes_t counts = {0};
#pragma GCC unroll 4
    for (size_t round = 0; round < rounds; round++) {
        counts -= (lanes_t)(lanes_load(bytes + round * LANES) == (uint8_t)byte);
    }
    size_t count = 0;
    for (size_t lane = 0; lane < LANES; lane++) {
        count += counts[lane];
    }
    return count;
}

size_t text_count_byte(text_t text, char byte) {
    size_t count = 0;
    while (text.size >= LANES) {
        size_t rounds = text.size / LANES < MOST_ROUNDS ? text.size / LANES : MOST_ROUNDS;
        count += count_in_lanes(text.data, rounds, byte);
        text = text_skip(text, rounds * LANES);
    }
    for (size_t at = 0; at < text.size; at++) {
        count += text.data[at] == byte;
    }
    return count;
}

bool text_contains(text_t text, text_t needle) {
    return text_find(text, needle) != TEXT_NOT_FOUND;
}

text_t text_trim(text_t text) {
    size_t start = 0;
    size_t end = text.size;
    while (start < end && is_space(text.data[start])) {
        start++;
    }
    while (end > start && is_space(text.data[end - 1])) {
        end--;
    }
    return text_slice(text, start, end);
}

text_t text_cut(text_t *rest, char separator) {
    size_t at = text_find_byte(*rest, separator);
    text_t head = text_slice(*rest, 0, at);
    *rest = text_skip(*rest, at == TEXT_NOT_FOUND ? rest->size : at + 1);
    return head;
}

text_t text_word(text_t *rest) {
    size_t start = 0;
    while (start < rest->size && is_space(rest->data[start])) {
        start++;
    }
    size_t end = start;
    while (end < rest->size && !is_space(rest->data[end])) {
        end++;
    }
    text_t word = text_slice(*rest, start, end);
    *rest = text_skip(*rest, end);
    return word;
}

text_t text_leading(text_t text, int (*belongs)(int)) {
    size_t size = 0;
    while (size < text.size && belongs((unsigned char)text.data[size])) {
        size++;
    }
    return text_slice(text, 0, size);
}

text_t text_basename(text_t path) {
    size_t slash = text_find_last_byte(path, '/');
    return slash == TEXT_NOT_FOUND ? path : text_skip(path, slash + 1);
}

text_t text_folder(text_t path) {
    return text_slice(path, 0, path.size - text_basename(path).size);
}

int text_index(text_t text, const char *const *names, size_t count) {
    int initial = text.size ? lower(text.data[0]) : 0;
    for (size_t i = 0; i < count; i++) {
        if (names[i] && lower(names[i][0]) == initial &&
            text_equal_nocase(text, text_from(names[i]))) {
            return (int)i;
        }
    }
    return -1;
}

bool text_listed(text_t word, const char *list) {
    if (!word.size || !word.data[0]) {
        return false;
    }
    for (const char *at = list; (at = strchr(at, word.data[0])); at++) {
        size_t same = 1;
        while (same < word.size && at[same] > ' ' && at[same] == word.data[same]) {
            same++;
        }
        if (same == word.size && at[same] <= ' ' && (at == list || at[-1] == ' ')) {
            return true;
        }
    }
    return false;
}

bool text_made_of(text_t text, const char *bytes) {
    for (size_t i = 0; i < text.size; i++) {
        if (!text.data[i] || !strchr(bytes, text.data[i])) {
            return false;
        }
    }
    return true;
}

bool text_to_integer(text_t text, int64_t *number) {
    bool negative = text_take(&text, TEXT("-"));
    if (!negative) {
        text_take(&text, TEXT("+"));
    }
    int64_t sum = 0;
    for (size_t i = 0; i < text.size; i++) {
        int digit = text.data[i] - '0';
        if (digit < 0 || digit > 9 || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, negative ? -digit : digit, &sum)) {
            return false;
        }
    }
    if (text.size) {
        *number = sum;
    }
    return text.size > 0;
}

static uint64_t hash_seed;

__attribute__((constructor)) static void draw_hash_seed(void) {
    arc4random_buf(&hash_seed, sizeof hash_seed);
}

uint64_t text_hash(text_t text) {
    return XXH3_64bits_withSeed(text.size ? text.data : "", text.size, hash_seed);
}

size_t text_utf8_length(text_t text) {
    /* RFC 3629, section 4. The second byte's range rules out overlong forms and surrogates. */
    static const struct {
        unsigned char last_lead, length, second_low, second_high;
    } forms[] = {
        {0x7f, 1, 0, 0},       {0xc1, 0, 0, 0},       {0xdf, 2, 0x80, 0xbf}, {0xe0, 3, 0xa0, 0xbf},
        {0xec, 3, 0x80, 0xbf}, {0xed, 3, 0x80, 0x9f}, {0xef, 3, 0x80, 0xbf}, {0xf0, 4, 0x90, 0xbf},
        {0xf3, 4, 0x80, 0xbf}, {0xf4, 4, 0x80, 0x8f}, {0xff, 0, 0, 0},
    };
    if (text.size == 0) {
        return 0;
    }
    const unsigned char *bytes = (const unsigned char *)text.data;
    size_t form = 0;
    while (bytes[0] > forms[form].last_lead) {
        form++;
    }
    if (forms[form].length > text.size) {
        return 0;
    }
    for (size_t i = 1; i < forms[form].length; i++) {
        if (bytes[i] < (i == 1 ? forms[form].second_low : 0x80) ||
            bytes[i] > (i == 1 ? forms[form].second_high : 0xbf)) {
            return 0;
        }
    }
    return forms[form].length;
}

uint32_t text_code_point(text_t sequence) {
    uint32_t code = (unsigned char)sequence.data[0];
    code &= sequence.size == 1 ? 0x7fU : 0x7fU >> sequence.size;
    for (size_t i = 1; i < sequence.size; i++) {
        code = code << 6 | ((unsigned char)sequence.data[i] & 0x3fU);
    }
    return code;
}

text_t text_shorten(text_t text, size_t size) {
    for (int back = 0; back < 3 && size > 0 && size < text.size; back++) {
        if ((text.data[size] & 0xc0) != 0x80) {
            break;
        }
        size--;
    }
    return text_slice(text, 0, size);
}
