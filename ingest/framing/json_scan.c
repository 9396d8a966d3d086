/* Finding where JSON values end. */
#include "ingest/framing/json_scan.h"

#include "base/limits.h"

static const bool is_space[256] = {[' '] = true, ['\t'] = true, ['\r'] = true, ['\n'] = true};
static const bool stops_string[256] = {['"'] = true, ['\\'] = true, ['\n'] = true, [0] = true};
static const bool stops_word[256] = {
    [' '] = true, ['\t'] = true, ['\r'] = true, ['\n'] = true, [','] = true, [':'] = true,
    ['"'] = true, ['{'] = true,  ['}'] = true,  ['['] = true,  [']'] = true, [0] = true,
};

/* Moves to the first byte whose entry in `table` is `wanted`. */
static inline int find(window_t *window, size_t *at, const bool table[256], bool wanted) {
    size_t place = *at;
    do {
        text_t rest = window_rest(window);
        const unsigned char *bytes = (const unsigned char *)rest.data;
        for (; place < rest.size; place++) {
            if (table[bytes[place]] == wanted) {
                *at = place;
                return bytes[place];
            }
        }
    } while (window_fill(window));
    *at = window_rest(window).size;
    return SCAN_END;
}

int json_scan_peek(window_t *window, size_t *at) {
    return find(window, at, is_space, false);
}

scan_t json_scan_unexpected(const window_t *window, int byte) {
    if (byte != SCAN_END) {
        return SCAN_BROKEN;
    }
    return window_is_full(window) ? SCAN_TOO_LARGE : SCAN_CUT_SHORT;
}

static scan_t scan_string(window_t *window, size_t *at) {
    int byte;
    for (++*at; (byte = find(window, at, stops_string, true)) == '\\';) {
        *at += 2;
    }
    if (byte != '"') {
        return byte == SCAN_END ? json_scan_unexpected(window, byte) : SCAN_CUT_SHORT;
    }
    ++*at;
    return SCAN_WHOLE;
}

scan_t json_scan_value(window_t *window, size_t *at) {
    unsigned depth = 0;
    bool after_value = false;
    do {
        int byte = json_scan_peek(window, at);
        bool closes = byte == '}' || byte == ']';
        bool separates = byte == ',' || byte == ':';
        if (byte <= 0 || ((closes || separates) ? depth == 0 : after_value)) {
            return json_scan_unexpected(window, byte);
        }
        after_value = !separates && byte != '{' && byte != '[';
        if (byte == '"') {
            scan_t scan = scan_string(window, at);
            if (scan != SCAN_WHOLE) {
                return scan;
            }
        } else if (!stops_word[byte]) {
            find(window, at, stops_word, true);
        } else {
            ++*at;
            depth = closes ? depth - 1 : depth + !separates;
        }
    } while (depth > 0 && depth <= LIMIT_JSON_DEPTH);
    return depth == 0 ? SCAN_WHOLE : SCAN_TOO_DEEP;
}
