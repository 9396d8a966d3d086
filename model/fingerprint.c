/* Printing, comparing and composing fingerprints. */
#include "model/fingerprint.h"

#include "base/buffer.h"

#include <inttypes.h>

const char *const layer_ids[LAYER_COUNT] = {"L1", "L2", "L3", "L4", "L5", "L6", "L7"};

const char *const layer_names[LAYER_COUNT] = {
    [LAYER_COMPUTE] = "Compute isolation",      [LAYER_RESOURCES] = "Resource limits",
    [LAYER_FILESYSTEM] = "Filesystem boundary", [LAYER_NETWORK] = "Network boundary",
    [LAYER_CREDENTIALS] = "Credentials",        [LAYER_ACTIONS] = "Action governance",
    [LAYER_OBSERVABILITY] = "Observability",
};

const char *const score_order_names[ORDER_COUNT] = {"same", "stronger", "weaker", "undetermined"};

bool score_is_unknown(score_t score) {
    return score.low == 0 && score.high == STRENGTH_MAX;
}

text_t score_format(arena_t *arena, score_t score) {
    const char *mark = score.failed ? "!" : "";
    if (score.unaddressed || score_is_unknown(score)) {
        return arena_format(arena, "%c%s", score.unaddressed ? '-' : '?', mark);
    }
    if (score.low != score.high) {
        return arena_format(arena, "%d-%d%s", score.low, score.high, mark);
    }
    if (score.has_granularity) {
        return arena_format(arena, "%d.%d%s", score.low, score.granularity, mark);
    }
    return arena_format(arena, "%d%s", score.low, mark);
}

score_order_t score_compare(score_t a, score_t b) {
    if (a.low > b.high) {
        return ORDER_STRONGER;
    }
    if (a.high < b.low) {
        return ORDER_WEAKER;
    }
    return a.low == a.high && b.low == b.high ? ORDER_SAME : ORDER_UNDETERMINED;
}

fingerprint_t fingerprint_unknown(void) {
    fingerprint_t unknown = {0};
    for (layer_t layer = 0; layer < LAYER_COUNT; layer++) {
        unknown.layers[layer] = SCORE_UNKNOWN;
    }
    return unknown;
}

/* In the largest unit that loses nothing. */
static void add_delay(buffer_t *out, int64_t us) {
    static const struct {
        int64_t us;
        char letter;
    } units[] = {{DAY_US, 'd'}, {HOUR_US, 'h'}, {MINUTE_US, 'm'}, {SECOND_US, 's'}};
    us -= us % SECOND_US;
    size_t unit = 0;
    while (unit + 1 < COUNT_OF(units) && (us == 0 || us % units[unit].us != 0)) {
        unit++;
    }
    buffer_format(out, "/H:%" PRId64 "%c", us / units[unit].us, units[unit].letter);
}

text_t fingerprint_format(arena_t *arena, const fingerprint_t *fingerprint,
                          fingerprint_form_t form) {
    buffer_t out = {0};
    for (layer_t layer = 0; layer < LAYER_COUNT; layer++) {
        buffer_add_string(&out, layer ? "/" : "");
        if (form == FINGERPRINT_LONG) {
            buffer_format(&out, "%s:", layer_ids[layer]);
        }
        buffer_add(&out, score_format(arena, fingerprint->layers[layer]));
    }
    if (fingerprint->has_response) {
        buffer_format(&out, "/R:%s", score_format(arena, fingerprint->response).data);
    }
    if (fingerprint->has_delay) {
        add_delay(&out, fingerprint->delay_us);
    }
    return buffer_finish(&out, arena);
}

text_t fingerprint_format_plain(arena_t *arena, const fingerprint_t *fingerprint) {
    fingerprint_t plain = fingerprint_design(fingerprint);
    plain.has_response = false;
    for (layer_t layer = 0; layer < LAYER_COUNT; layer++) {
        if (plain.layers[layer].low != plain.layers[layer].high) {
            return (text_t){0};
        }
    }
    return fingerprint_format(arena, &plain, FINGERPRINT_COMPACT);
}

fingerprint_t fingerprint_design(const fingerprint_t *fingerprint) {
    fingerprint_t design = *fingerprint;
    for (layer_t layer = 0; layer < LAYER_COUNT; layer++) {
        design.layers[layer].failed = false;
    }
    design.response.failed = false;
    design.has_delay = false;
    design.delay_us = 0;
    return design;
}

fingerprint_t fingerprint_performed(const fingerprint_t *fingerprint) {
    fingerprint_t performed = *fingerprint;
    for (layer_t layer = 0; layer < LAYER_COUNT; layer++) {
        if (performed.layers[layer].failed) {
            performed.layers[layer] = (score_t){0};
        }
    }
    return performed;
}

/* Orders scores by their least strength, and then by granularity. */
static int rank(score_t score) {
    return score.low * (GRANULARITY_MAX + 2) + (score.has_granularity ? score.granularity + 1 : 0);
}

static score_t score_compose(score_t a, score_t b) {
    score_t stack = rank(a) >= rank(b) ? a : b;
    stack.high = a.high > b.high ? a.high : b.high;
    stack.unaddressed = a.unaddressed && b.unaddressed;
    if (stack.low != stack.high) {
        stack.has_granularity = false;
        stack.granularity = 0;
    }
    return stack;
}

fingerprint_t fingerprint_compose(const fingerprint_t *a, const fingerprint_t *b) {
    fingerprint_t stack = a->has_response ? *a : *b;
    for (layer_t layer = 0; layer < LAYER_COUNT; layer++) {
        stack.layers[layer] = score_compose(a->layers[layer], b->layers[layer]);
    }
    if (a->has_response && b->has_response) {
        stack.response = score_compose(a->response, b->response);
    }
    return fingerprint_design(&stack);
}
