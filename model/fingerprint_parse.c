/* Reading fingerprints: 4/4/4/0/2/-/2, L1:4.1/L2:?/…/L7:1-2, and either with /R:2/H:11h. */
#include "base/duration.h"
#include "model/fingerprint.h"

/* The places that a label can name, after the layers'. */
enum {
    PART_RESPONSE = LAYER_COUNT,
    PART_DELAY,
    PART_COUNT
};

static bool take_digit(text_t *rest, int most, int *digit) {
    if (!rest->size || rest->data[0] < '0' || rest->data[0] > '0' + most) {
        return false;
    }
    *digit = rest->data[0] - '0';
    *rest = text_skip(*rest, 1);
    return true;
}

/* Word processors turn a hyphen into an en dash, an em dash or a minus sign. */
static bool take_dash(text_t *rest) {
    return text_take(rest, TEXT("-")) || text_take(rest, TEXT("\u2013")) ||
           text_take(rest, TEXT("\u2014")) || text_take(rest, TEXT("\u2212"));
}

static bool take_strength(text_t *rest, score_t *score) {
    if (text_take(rest, TEXT("?"))) {
        *score = SCORE_UNKNOWN;
        return true;
    }
    if (take_dash(rest)) {
        score->unaddressed = true;
        return true;
    }
    if (!take_digit(rest, STRENGTH_MAX, &score->low)) {
        return false;
    }
    score->high = score->low;
    if (text_take(rest, TEXT("."))) {
        score->has_granularity = true;
        return take_digit(rest, GRANULARITY_MAX, &score->granularity);
    }
    return !take_dash(rest) ||
           (take_digit(rest, STRENGTH_MAX, &score->high) && score->low <= score->high);
}

bool score_parse(text_t text, score_t *score, failure_t *failure) {
    text_t rest = text_trim(text);
    *score = (score_t){0};
    bool sound = take_strength(&rest, score);
    score->failed = text_take(&rest, TEXT("!"));
    if (!sound || rest.size) {
        return FAIL(failure,
                    "bad score '%.*s'; write a strength from 0 to 4, one with a granularity from 0 "
                    "to 3 (2.1), a range (0-1), '-' or '?', and then '!' if it failed",
                    TEXT_ARG(text_shorten(text_trim(text), 40)));
    }
    return true;
}

static bool read_part(int part, text_t text, fingerprint_t *fingerprint, failure_t *failure) {
    if (part == PART_DELAY) {
        fingerprint->has_delay = true;
        if (!duration_parse(text, &fingerprint->delay_us) || fingerprint->delay_us < 0) {
            return FAIL(failure, "bad time '%.*s' after 'H:'; write one such as 29s, 11h or 4d",
                        TEXT_ARG(text_shorten(text, 40)));
        }
        return true;
    }
    if (part == PART_RESPONSE) {
        fingerprint->has_response = true;
        return score_parse(text, &fingerprint->response, failure);
    }
    return score_parse(text, &fingerprint->layers[part], failure);
}

/* Finds which place a part fills, by its label or else its position, and takes the label off. */
static bool place_part(text_t *text, int position, int *part, failure_t *failure) {
    static const char *const labels[PART_COUNT] = {"L1", "L2", "L3", "L4", "L5",
                                                   "L6", "L7", "R",  "H"};
    if (!text_contains(*text, TEXT(":"))) {
        *part = position;
        return position < LAYER_COUNT ||
               FAIL(failure, "too many parts in the fingerprint; it has seven, then R: and H:");
    }
    text_t label = text_trim(text_cut(text, ':'));
    *part = text_index(label, labels, PART_COUNT);
    return *part >= 0 || FAIL(failure, "unknown label '%.*s'; use L1 to L7, R or H",
                              TEXT_ARG(text_shorten(label, 40)));
}

bool fingerprint_parse(text_t text, fingerprint_t *fingerprint, failure_t *failure) {
    *fingerprint = (fingerprint_t){0};
    bool given[PART_COUNT] = {0};
    text_t rest = text_trim(text);
    if (!text_contains(rest, TEXT("/"))) {
        return FAIL(failure, "not a fingerprint: '%.*s'; write seven parts, as in 2/-/2/2/2/-/2",
                    TEXT_ARG(text_shorten(rest, 40)));
    }
    for (int position = 0; rest.size; position++) {
        text_t written = text_cut(&rest, '/');
        int part = 0;
        if (!place_part(&written, position, &part, failure) ||
            !read_part(part, written, fingerprint, failure)) {
            return false;
        }
        if (given[part]) {
            return FAIL(failure, "part %d of the fingerprint repeats an earlier one", position + 1);
        }
        given[part] = true;
    }
    for (layer_t layer = 0; layer < LAYER_COUNT; layer++) {
        if (!given[layer]) {
            return FAIL(failure, "missing %s in the fingerprint; write '?' for what is not known",
                        layer_ids[layer]);
        }
    }
    return true;
}
