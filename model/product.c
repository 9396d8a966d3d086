/* The two data files of the Agent Sandbox Taxonomy.
 *
 *   products:                                   {"probe_version": "1", "product": "Box",
 *     - name: Box                                "L1": {"assessed_strength": 3,
 *       layers: {L1: {s: 3, g: 1, note: …}, …}          "confidence": "verified",
 *       evidence_level: docs                            "detected_mechanism": "…"}, …}
 *
 * A null `s`, and an assessed strength of -1, stand for '-'. The probe's own threat results are not
 * read: they differ from the taxonomy's rules for T3 and T5. */
#include "model/product.h"

const char *const evidence_level_names[EVIDENCE_LEVEL_COUNT] = {
    [EVIDENCE_INFERRED] = "inferred",
    [EVIDENCE_DOCS] = "docs",
    [EVIDENCE_SOURCE_CODE] = "source-code",
    [EVIDENCE_VERIFIED] = "verified",
};

static evidence_level_t weaker(evidence_level_t a, evidence_level_t b) {
    return a < b ? a : b;
}

static score_t read_strength(const settings_t *settings, const value_t *layer, const char *key) {
    int strength = (int)settings_integer(settings, layer, key, -1, STRENGTH_MAX, -1);
    return strength < 0 ? (score_t){.unaddressed = true}
                        : (score_t){.low = strength, .high = strength};
}

/* A layer that the file leaves out is not known. */
static score_t read_listed_score(const settings_t *settings, const value_t *layer) {
    if (!settings_check(settings, layer, NULL, 0)) {
        return SCORE_UNKNOWN;
    }
    score_t score = read_strength(settings, layer, "s");
    if (!score.unaddressed && settings_member(layer, "g")) {
        score.has_granularity = true;
        score.granularity = (int)settings_integer(settings, layer, "g", 0, GRANULARITY_MAX, 0);
    }
    return score;
}

static product_t read_listed(const settings_t *settings, const value_t *entry) {
    product_t product = {0};
    product.name = settings_scalar(settings, settings_require(settings, entry, "name"));
    product.portability = settings_texts(settings, entry, "portability");
    product.evidence_level = (evidence_level_t)settings_choice(
        settings, entry, "evidence_level", NAMES(evidence_level_names), EVIDENCE_UNSTATED);
    const value_t *layers = settings_require(settings, entry, "layers");
    settings_check(settings, layers, NAMES(layer_ids));
    for (layer_t layer = 0; layer < LAYER_COUNT; layer++) {
        const value_t *scored = settings_member(layers, layer_ids[layer]);
        product.fingerprint.layers[layer] = read_listed_score(settings, scored);
        product.notes[layer] = settings_text(settings, scored, "note");
    }
    return product;
}

/* A probe's evidence is as good as its least confident layer. */
static product_t read_probe(const settings_t *settings, const value_t *probe) {
    product_t product = {.fingerprint = fingerprint_unknown(), .evidence_level = EVIDENCE_VERIFIED};
    product.name = text_or(settings_text(settings, probe, "product"), TEXT("probed sandbox"));
    for (layer_t layer = 0; layer < LAYER_COUNT; layer++) {
        const value_t *probed = settings_member(probe, layer_ids[layer]);
        if (!settings_member(probed, "assessed_strength")) {
            continue;
        }
        product.fingerprint.layers[layer] = read_strength(settings, probed, "assessed_strength");
        product.notes[layer] = settings_text(settings, probed, "detected_mechanism");
        int level =
            text_index(settings_text(settings, probed, "confidence"), NAMES(evidence_level_names));
        product.evidence_level =
            weaker(product.evidence_level, level < 0 ? EVIDENCE_INFERRED : (evidence_level_t)level);
    }
    return product;
}

products_t products_parse(const settings_t *settings, text_t contents) {
    products_t products = {0};
    uint32_t problems_before = settings->problems->list.count;
    const value_t *document = settings_document(settings, contents);
    if (settings_member(document, "probe_version") || settings_member(document, "L1")) {
        LIST_PUSH(settings->arena, &products, read_probe(settings, document));
    }
    VALUE_EACH (entry, settings_list(settings, document, "products")) {
        if (settings_check(settings, entry, NULL, 0)) {
            LIST_PUSH(settings->arena, &products, read_listed(settings, entry));
        }
    }
    if (!products.count && settings->problems->list.count == problems_before) {
        settings_problem(settings, NULL,
                         "no scores found; expected a 'products' list, or a probe's 'L1' to 'L7' "
                         "with 'assessed_strength'");
    }
    return products;
}

const product_t *products_find(arena_t *arena, products_t products, text_t name,
                               failure_t *failure) {
    const char **names = arena_alloc(arena, products.count, sizeof *names);
    for (uint32_t i = 0; i < products.count; i++) {
        if (text_equal_nocase(products.items[i].name, name)) {
            return &products.items[i];
        }
        names[i] = arena_copy(arena, products.items[i].name).data;
    }
    failure_set(failure, "unknown product '%.*s'; did you mean '%s'?", TEXT_ARG(name),
                products.count ? nearest_name(name, names, products.count) : "");
    return NULL;
}

product_t product_stack(arena_t *arena, const product_t *a, const product_t *b) {
    product_t stack = {
        .name = arena_format(arena, "%.*s + %.*s", TEXT_ARG(a->name), TEXT_ARG(b->name)),
        .fingerprint = fingerprint_compose(&a->fingerprint, &b->fingerprint),
        .evidence_level = weaker(a->evidence_level, b->evidence_level),
    };
    LIST_EACH (const text_t, tag, a->portability) {
        if (texts_contain(b->portability, *tag)) {
            LIST_PUSH(arena, &stack.portability, *tag);
        }
    }
    for (layer_t layer = 0; layer < LAYER_COUNT; layer++) {
        bool b_gives_it = b->fingerprint.layers[layer].low > a->fingerprint.layers[layer].low;
        stack.notes[layer] = (b_gives_it ? b : a)->notes[layer];
    }
    return stack;
}
