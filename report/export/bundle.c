/* STIX 2.1's common properties, ids and markings. Nothing is random and no clock is read, so one
 * disclosure always gives one bundle. */
#include "report/export/bundle.h"

#include "base/digest.h"
#include "report/tree.h"

#define REFERENCES_PER_OBJECT 8

/* The fixed ids of TLP 2.0, from OASIS's common objects. The first is the default. */
#define TLP_EXTENSION "extension-definition--60a3c5c5-0d10-413e-aab3-9e08dde9e88d"
static const struct {
    const char *label;
    const char *level;
    const char *uuid;
} markings[] = {
    {"TLP:AMBER+STRICT", "amber+strict", "939a9414-2ddd-4d32-a0cd-375ea402b003"},
    {"TLP:CLEAR", "clear", "94868c89-83c2-464b-929b-a1a8aa3c8487"},
    {"TLP:GREEN", "green", "bab4a63c-aed9-4cf5-a766-dfca5abac2bb"},
    {"TLP:AMBER", "amber", "55d920b0-5e8b-4f79-9ee9-91f868d9b421"},
    {"TLP:RED", "red", "e828b379-4e03-4974-9ac4-e53a884c97c1"},
};

text_t bundle_time(bundle_t *bundle, int64_t us) {
    if (us == TIME_NONE) {
        return (text_t){0};
    }
    text_t seconds = text_slice(stamp_format(&bundle->arena, us), 0, strlen("2026-01-01T00:00:00"));
    return arena_format(&bundle->arena, "%.*s.%03dZ", TEXT_ARG(seconds),
                        (int)(us % SECOND_US / MILLISECOND_US));
}

text_t bundle_id(bundle_t *bundle, const char *type, text_t key) {
    digest_t digest =
        digest_keyed(bundle->seed, arena_format(&bundle->arena, "%s %.*s", type, TEXT_ARG(key)));
    digest.bytes[6] = (uint8_t)((digest.bytes[6] & 0x0f) | 0x40); /* UUID version 4 */
    digest.bytes[8] = (uint8_t)((digest.bytes[8] & 0x3f) | 0x80);
    const char *hex = digest_format(&bundle->arena, digest).data;
    return arena_format(&bundle->arena, "%s--%.8s-%.4s-%.4s-%.4s-%.12s", type, hex, hex + 8,
                        hex + 12, hex + 16, hex + 20);
}

json_t *bundle_add(bundle_t *bundle, const char *type, text_t key, json_t *properties) {
    json_t *object =
        json_pack("{s:s, s:s, s:s, s:s, s:s, s:s, s:[s]}", "type", type, "spec_version", "2.1",
                  "id", bundle_id(bundle, type, key).data, "created", bundle->created.data,
                  "modified", bundle->modified.data, "created_by_ref", bundle->author.data,
                  "object_marking_refs", bundle->marking.data);
    const char *name;
    json_t *value;
    json_object_foreach (properties, name, value) {
        if (!json_is_null(value) && !(json_is_array(value) && !json_array_size(value))) {
            json_object_set(object, name, value);
        }
    }
    json_decref(properties);
    json_array_append_new(bundle->objects, object);
    return object;
}

json_t *bundle_references(const bundle_t *bundle, const json_t *item) {
    json_t *references = json_array();
    TREE_EACH (id, tree_at(item, "evidence")) {
        const json_t *citation =
            json_object_get(tree_at(bundle->disclosure, "citations"), json_string_value(id));
        if (citation && json_array_size(references) < REFERENCES_PER_OBJECT) {
            json_t *place = json_from_format(
                "%.*s, line %lld; SHA-256 %.*s", TEXT_ARG(tree_text(citation, "source")),
                (long long)tree_integer(citation, "line"), TEXT_ARG(tree_text(citation, "sha256")));
            json_array_append_new(references,
                                  json_pack("{s:s, s:O, s:o}", "source_name", "evidence",
                                            "external_id", id, "description", place));
        }
    }
    return references;
}

static void add_marking(bundle_t *bundle) {
    size_t chosen = 0;
    for (size_t i = 0; i < COUNT_OF(markings); i++) {
        chosen = tree_is(bundle->disclosure, "incident.tlp", markings[i].label) ? i : chosen;
    }
    bundle->marking = arena_format(&bundle->arena, "marking-definition--%s", markings[chosen].uuid);
    json_array_append_new(bundle->objects,
                          json_pack("{s:s, s:s, s:s, s:s, s:s, s:{s:{s:s, s:s}}}", "type",
                                    "marking-definition", "spec_version", "2.1", "id",
                                    bundle->marking.data, "created", "2022-10-01T00:00:00.000Z",
                                    "name", markings[chosen].label, "extensions", TLP_EXTENSION,
                                    "extension_type", "property-extension", "tlp_2_0",
                                    markings[chosen].level));
}

void bundle_init(bundle_t *bundle, const json_t *disclosure) {
    *bundle = (bundle_t){.disclosure = disclosure, .objects = json_array()};
    int64_t from_us = tree_time(disclosure, "period.from");
    from_us = from_us == TIME_NONE ? 0 : from_us;
    int64_t as_of_us = tree_time(disclosure, "period.as_of");
    /* A receiver keeps the version that was modified last, so each revision must be later. */
    int64_t revision = tree_integer(disclosure, "incident.revision");
    int64_t later_us = revision > 1 && revision < INT32_MAX ? (revision - 1) * MILLISECOND_US : 0;
    bundle->created = bundle_time(bundle, from_us);
    bundle->modified = bundle_time(bundle, (as_of_us > from_us ? as_of_us : from_us) + later_us);
    bundle->seed = arena_format(
        &bundle->arena, "%.*s %.*s %.*s %s", TEXT_ARG(tree_text(disclosure, "incident.id")),
        TEXT_ARG(tree_text(disclosure, "incident.audience")),
        TEXT_ARG(tree_text(disclosure, "incident.recipient")), bundle->created.data);
    add_marking(bundle);
    bundle->author = bundle_id(bundle, "identity", TEXT("generator"));
    bundle_add(bundle, "identity", TEXT("generator"),
               json_pack("{s:s, s:s}", "name", "sandtrail", "identity_class", "system"));
}

void bundle_finish(bundle_t *bundle, buffer_t *out) {
    json_t *whole =
        json_pack("{s:s, s:s, s:o}", "type", "bundle", "id",
                  bundle_id(bundle, "bundle", bundle->modified).data, "objects", bundle->objects);
    json_write(out, whole, 1);
    buffer_add_byte(out, '\n');
    json_decref(whole);
    arena_release(&bundle->arena);
}
