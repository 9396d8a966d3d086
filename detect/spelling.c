#include "detect/spelling.h"

#include <ctype.h>

/* Any word this short is plain: "k8s", "x86", "2024". */
#define SHORT_WORD 4
#define LONGEST_PLAIN_PART 16
#define MOST_CONSONANTS_IN_A_ROW 5

#define SHORTEST_RANDOM_WORD 8
#define FEWEST_RANDOM_CHANGES 3
#define MOST_BYTES_PER_RANDOM_CHANGE 6

text_t spelling_next_word(text_t *rest) {
    size_t start = 0;
    while (start < rest->size && !spelling_in_word(rest->data[start])) {
        start++;
    }
    size_t end = start;
    while (end < rest->size && spelling_in_word(rest->data[end])) {
        end++;
    }
    text_t word = text_slice(*rest, start, end);
    *rest = text_skip(*rest, end);
    return word;
}

size_t spelling_changes(text_t text) {
    enum {
        OTHER,
        DIGIT,
        SMALL,
        CAPITAL,
        CLASS_COUNT
    };
    static const uint8_t classes[UINT8_MAX + 1] = {
        ['0' ... '9'] = DIGIT, ['a' ... 'z'] = SMALL, ['A' ... 'Z'] = CAPITAL};
    static const bool is_change[CLASS_COUNT][CLASS_COUNT] = {
        [DIGIT] = {[SMALL] = true, [CAPITAL] = true},
        [SMALL] = {[DIGIT] = true, [CAPITAL] = true},
        [CAPITAL] = {[DIGIT] = true},
    };
    size_t changes = 0;
    for (size_t at = 1; at < text.size; at++) {
        changes += is_change[classes[(uint8_t)text.data[at - 1]]][classes[(uint8_t)text.data[at]]];
    }
    return changes;
}

static bool can_be_spoken(text_t letters) {
    size_t consonants = 0;
    for (size_t at = 0; at < letters.size && consonants <= MOST_CONSONANTS_IN_A_ROW; at++) {
        consonants = strchr("aeiouy", letters.data[at] | 0x20) ? 0 : consonants + 1;
    }
    return letters.size <= LONGEST_PLAIN_PART && consonants <= MOST_CONSONANTS_IN_A_ROW;
}

static int is_small(int byte) {
    return islower(byte) || byte >= 0x80;
}

/* Capitals alone, or parts of three letters or more that each may begin with one; then a number. */
static bool word_is_plain(text_t word) {
    if (word.size <= SHORT_WORD) {
        return true;
    }
    text_t part = text_leading(word, isupper);
    if (part.size > 1) {
        word = can_be_spoken(part) ? text_skip(word, part.size) : word;
    }
    while (word.size && !isdigit((uint8_t)word.data[0])) {
        part = text_take_bytes(&word, 1 + text_leading(text_skip(word, 1), is_small).size);
        if (part.size < 3 || !can_be_spoken(part)) {
            return false;
        }
    }
    return word.size <= SHORT_WORD && text_leading(word, isdigit).size == word.size;
}

bool spelling_is_plain(text_t text) {
    if (spelling_changes(text) > FEWEST_RANDOM_CHANGES + text.size / LONGEST_PLAIN_PART) {
        return false;
    }
    for (text_t word; (word = spelling_next_word(&text)).size;) {
        if (!word_is_plain(word)) {
            return false;
        }
    }
    return true;
}

/* As "getUserByName" is: no digits, and half of it in runs of three small letters or more. */
static bool is_made_of_words(text_t word) {
    size_t in_runs = 0;
    for (text_t rest = word; rest.size; rest = text_skip(rest, 1)) {
        size_t run = text_take_bytes(&rest, text_leading(rest, islower).size).size;
        in_runs += run >= 3 ? run : 0;
        if (rest.size && isdigit((uint8_t)rest.data[0])) {
            return false;
        }
    }
    return 2 * in_runs >= word.size;
}

bool spelling_is_random(text_t text) {
    for (text_t word; (word = spelling_next_word(&text)).size;) {
        size_t changes = word.size >= SHORTEST_RANDOM_WORD ? spelling_changes(word) : 0;
        if (changes >= FEWEST_RANDOM_CHANGES &&
            changes * MOST_BYTES_PER_RANDOM_CHANGE >= word.size && !word_is_plain(word) &&
            !is_made_of_words(word)) {
            return true;
        }
    }
    return false;
}
