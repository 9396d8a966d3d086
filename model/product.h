/* Scored products, from the taxonomy's products.yaml or from the JSON that its probe writes. */
#pragma once

#include "base/settings.h"
#include "model/fingerprint.h"

/* How a score was established, weakest first. */
typedef enum {
    EVIDENCE_UNSTATED,
    EVIDENCE_INFERRED,
    EVIDENCE_DOCS,
    EVIDENCE_SOURCE_CODE,
    EVIDENCE_VERIFIED,
    EVIDENCE_LEVEL_COUNT,
} evidence_level_t;

/* NULL for EVIDENCE_UNSTATED. */
extern const char *const evidence_level_names[EVIDENCE_LEVEL_COUNT];

typedef struct {
    text_t name;
    fingerprint_t fingerprint;
    evidence_level_t evidence_level;
    texts_t portability;
    text_t notes[LAYER_COUNT]; /* a product's notes, or the mechanisms that the probe detected */
} product_t;

typedef LIST(product_t) products_t;

/* Reads either kind of file, told apart by content; a probe's holds one product. Keys that we do
 * not use are passed over, since these formats are not ours. */
products_t products_parse(const settings_t *settings, text_t contents);
/* Ignores letter case. Fails naming the nearest. */
const product_t *products_find(arena_t *arena, products_t products, text_t name,
                               failure_t *failure);
/* The two composed, with the weaker evidence level and the portability that they share. */
product_t product_stack(arena_t *arena, const product_t *a, const product_t *b);
