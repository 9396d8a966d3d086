/* A disclosure as a STIX 2.1 bundle: the incident, its parties, a note on each layer and on each
 * thing to do, the Attack Flow, and a report that holds them all. */
#include "report/export/bundle.h"
#include "report/export/exports.h"
#include "report/tree.h"

static json_t *title_of(const json_t *disclosure) {
    return json_from_text(
        text_or(tree_text(disclosure, "incident.title"), tree_text(disclosure, "incident.id")));
}

static json_t *summary_of(const json_t *disclosure) {
    buffer_t text = {0};
    buffer_add(&text, tree_text(disclosure, "summary.headline"));
    TREE_EACH (line, tree_at(disclosure, "summary.lines")) {
        buffer_format(&text, "\n%.*s: %.*s", TEXT_ARG(tree_text(line, "label")),
                      TEXT_ARG(tree_text(line, "text")));
    }
    json_t *summary = json_from_text(buffer_text(&text));
    buffer_release(&text);
    return summary;
}

static json_t *add_incident(bundle_t *bundle) {
    const json_t *disclosure = bundle->disclosure;
    json_t *incident = bundle_add(
        bundle, "incident", TEXT("incident"),
        json_pack("{s:o, s:o, s:[s, O], s:[{s:s, s:O}]}", "name", title_of(disclosure),
                  "description", summary_of(disclosure), "labels", "ai-sandbox-incident",
                  tree_at(disclosure, "classification"), "external_references", "source_name",
                  "sandtrail", "external_id", tree_at(disclosure, "incident.id")));
    return tree_at(incident, "id");
}

/* "related-to" claims no more than the case file does; the role says how. */
static void add_organisations(bundle_t *bundle, json_t *incident) {
    TREE_EACH (organisation, tree_at(bundle->disclosure, "organisations")) {
        text_t key = arena_format(&bundle->arena, "organisation %.*s",
                                  TEXT_ARG(tree_text(organisation, "key")));
        json_t *role = tree_at(organisation, "role");
        json_t *identity =
            bundle_add(bundle, "identity", key,
                       json_pack("{s:O, s:s, s:[O*]}", "name", tree_at(organisation, "name"),
                                 "identity_class", "organization", "roles", role));
        bundle_add(bundle, "relationship", key,
                   json_pack("{s:s, s:O, s:O, s:O?}", "relationship_type", "related-to",
                             "source_ref", incident, "target_ref", tree_at(identity, "id"),
                             "description", role));
    }
}

static void add_note(bundle_t *bundle, json_t *incident, text_t key, text_t abstract,
                     const json_t *item) {
    bundle_add(bundle, "note", key,
               json_pack("{s:o, s:o, s:[O], s:o}", "abstract", json_from_text(abstract), "content",
                         json_from_text(text_or(tree_text(item, "text"), abstract)), "object_refs",
                         incident, "external_references", bundle_references(bundle, item)));
}

static void add_notes(bundle_t *bundle, json_t *incident) {
    const char *key;
    json_t *layer;
    json_object_foreach (tree_at(bundle->disclosure, "layers"), key, layer) {
        text_t name = tree_text(layer, "name");
        add_note(bundle, incident, text_from(key),
                 arena_format(&bundle->arena, "%s%s%.*s: %.*s", key, name.size ? " " : "",
                              TEXT_ARG(name), TEXT_ARG(tree_text(layer, "verdict"))),
                 layer);
    }
    TREE_EACH (action, tree_at(bundle->disclosure, "actions")) {
        add_note(bundle, incident, arena_format(&bundle->arena, "action %zu", action_index),
                 arena_format(&bundle->arena, "To do: %.*s", TEXT_ARG(tree_text(action, "kind"))),
                 action);
    }
}

static void add_report(bundle_t *bundle) {
    json_t *contents = json_array();
    TREE_EACH (object, bundle->objects) {
        if (tree_at(object, "object_marking_refs")) {
            json_array_append(contents, tree_at(object, "id"));
        }
    }
    bundle_add(bundle, "report", TEXT("report"),
               json_pack("{s:o, s:O?, s:s, s:o}", "name", title_of(bundle->disclosure),
                         "description", tree_at(bundle->disclosure, "summary.headline"),
                         "published", bundle->modified.data, "object_refs", contents));
}

static void write_stix(buffer_t *out, const disclosure_t *disclosure) {
    bundle_t bundle;
    bundle_init(&bundle, disclosure->value);
    json_t *incident = add_incident(&bundle);
    add_organisations(&bundle, incident);
    add_notes(&bundle, incident);
    attack_flow_add(&bundle);
    add_report(&bundle);
    bundle_finish(&bundle, out);
}

const writer_t writer_stix = {
    .name = "stix",
    .file = "disclosure.stix.json",
    .summary = "STIX 2.1, with an Attack Flow",
    .is_export = true,
    .write = write_stix,
};
