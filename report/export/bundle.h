/* A STIX 2.1 bundle under construction, shared by the incident's objects and its Attack Flow. */
#pragma once

#include "base/json_out.h"
#include "base/stamp.h"

typedef struct {
    arena_t arena;
    const json_t *disclosure;
    json_t *objects;
    text_t seed; /* what makes this bundle's ids its own */
    text_t created;
    text_t modified;
    text_t author; /* ids that every object refers to */
    text_t marking;
} bundle_t;

/* Starts with the TLP marking and the author. */
void bundle_init(bundle_t *bundle, const json_t *disclosure);
/* Appends the whole bundle to `out`, and releases it. */
void bundle_finish(bundle_t *bundle, buffer_t *out);

/* The same type and key give the same id in every revision of a disclosure. */
text_t bundle_id(bundle_t *bundle, const char *type, text_t key);
/* Adds an object with the common properties and those of `properties`, which it takes over. Null
 * and empty ones are left out, as STIX demands. The result is borrowed. */
json_t *bundle_add(bundle_t *bundle, const char *type, text_t key, json_t *properties);
/* A timestamp with the three decimals that STIX wants; empty for TIME_NONE. */
text_t bundle_time(bundle_t *bundle, int64_t us);
/* External references for an item's `evidence`: each file, line and digest. */
json_t *bundle_references(const bundle_t *bundle, const json_t *item);

/* Adds the disclosure's steps as an Attack Flow, if it has any. */
void attack_flow_add(bundle_t *bundle);
