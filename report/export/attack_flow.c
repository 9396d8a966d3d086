/* A disclosure's steps as an Attack Flow 2.0.0: an action for each step, and an edge wherever one
 * built on another. https://center-for-threat-informed-defense.github.io/attack-flow */
#include "base/map.h"
#include "report/export/bundle.h"
#include "report/tree.h"

/* A bundle must name the extension and its author by these published ids and dates. */
#define EXTENSION "extension-definition--fb9c968a-745b-4ade-9b25-c324172197f4"
#define EXTENSION_AUTHOR "identity--d673f8cb-c168-42da-8ed4-0cb26725f86c"
#define EXTENSION_TIME "2022-08-02T19:34:35.143Z"
#define EXTENSION_SCHEMA                                                                           \
    "https://center-for-threat-informed-defense.github.io/attack-flow/stix/"                       \
    "attack-flow-schema-2.0.0.json"

/* ATT&CK v18.1. A technique is given only where the kind of step settles it. First fit wins. */
static const struct {
    const char *kind;
    const char *tactic;
    const char *technique;
} techniques[] = {
    {"data-sent-out", "TA0010", NULL},
    {"deleted", "TA0040", "T1485"},
    {"re-entry", "TA0003", "T1078"},
    {"credential-minted", "TA0003", NULL},
    {"credential-taken", "TA0006", "T1552"},
    {"data-taken", "TA0009", NULL},
    {"modified", "TA0040", NULL},
};

/* On the scale of the Attack Flow language: certain, very probable, even odds. */
static const struct {
    const char *name;
    int score;
} confidences[] = {{"certain", 100}, {"probable", 70}, {"possible", 50}};

typedef struct {
    bundle_t *bundle;
    map_t actions; /* by call_id; a repeated step leads to the first like it */
    map_t assets;  /* by host */
    json_t *starts;
} flow_t;

static void add_definition(bundle_t *bundle) {
    json_t *common =
        json_pack("{s:s, s:s, s:s, s:s}", "spec_version", "2.1", "created", EXTENSION_TIME,
                  "modified", EXTENSION_TIME, "created_by_ref", EXTENSION_AUTHOR);
    json_t *objects[] = {
        json_pack("{s:s, s:s, s:s, s:s, s:s, s:[s]}", "type", "extension-definition", "id",
                  EXTENSION, "name", "Attack Flow", "schema", EXTENSION_SCHEMA, "version", "2.0.0",
                  "extension_types", "new-sdo"),
        json_pack("{s:s, s:s, s:s, s:s}", "type", "identity", "id", EXTENSION_AUTHOR, "name",
                  "MITRE Center for Threat-Informed Defense", "identity_class", "organization"),
    };
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        json_object_update(objects[i], common);
        json_array_append_new(bundle->objects, objects[i]);
    }
    json_decref(common);
}

static json_t *add_node(flow_t *flow, const char *type, text_t key, json_t *properties) {
    json_object_set_new(properties, "extensions",
                        json_pack("{s:{s:s}}", EXTENSION, "extension_type", "new-sdo"));
    return bundle_add(flow->bundle, type, key, properties);
}

static json_t *asset_refs(flow_t *flow, const json_t *step) {
    text_t host = tree_text(step, "host");
    if (!host.size) {
        return json_null();
    }
    json_t *asset = map_get(&flow->assets, host);
    if (!asset) {
        asset =
            add_node(flow, "attack-asset", host, json_pack("{s:o}", "name", json_from_text(host)));
        map_put(&flow->bundle->arena, &flow->assets, host, asset);
    }
    return json_pack("[O]", tree_at(asset, "id"));
}

static json_t *command_ref(bundle_t *bundle, const json_t *step, text_t key) {
    json_t *command = tree_at(step, "command");
    if (!json_is_string(command)) {
        return json_null();
    }
    text_t id = bundle_id(bundle, "process", key);
    json_array_append_new(bundle->objects,
                          json_pack("{s:s, s:s, s:s, s:O, s:[s]}", "type", "process",
                                    "spec_version", "2.1", "id", id.data, "command_line", command,
                                    "object_marking_refs", bundle->marking.data));
    return json_from_text(id);
}

static void classify(json_t *action, const json_t *step) {
    for (size_t i = 0; i < COUNT_OF(confidences); i++) {
        if (tree_is(step, "confidence", confidences[i].name)) {
            json_object_set_new(action, "confidence", json_integer(confidences[i].score));
        }
    }
    for (size_t i = 0; i < COUNT_OF(techniques); i++) {
        if (tree_lists(step, "kinds", techniques[i].kind)) {
            json_object_update_new(action,
                                   json_pack("{s:s, s:s*}", "tactic_id", techniques[i].tactic,
                                             "technique_id", techniques[i].technique));
            return;
        }
    }
}

static json_t *add_action(flow_t *flow, const json_t *step, text_t key) {
    bundle_t *bundle = flow->bundle;
    texts_t labels = tree_texts(&bundle->arena, step, "kinds");
    text_t kinds = text_or(texts_join(&bundle->arena, labels, ", "), TEXT("step"));
    text_t outcome = text_or(tree_text(step, "outcome"), TEXT("tried"));
    texts_add_new(&bundle->arena, &labels, outcome);
    json_t *assets = asset_refs(flow, step);
    json_t *command = command_ref(bundle, step, key);
    json_t *action = add_node(
        flow, "attack-action", key,
        json_pack("{s:o, s:O?, s:o, s:o, s:o, s:o, s:o}", "name",
                  json_from_format("%.*s (%.*s)", TEXT_ARG(kinds), TEXT_ARG(outcome)),
                  "description", tree_at(step, "text"), "labels", json_from_texts(labels),
                  "execution_start", json_from_text(bundle_time(bundle, tree_time(step, "time"))),
                  "asset_refs", assets, "command_ref", command, "external_references",
                  bundle_references(bundle, step)));
    classify(action, step);
    return action;
}

/* A step has no call when the case has no transcript, or when its audience may not see the call. */
static text_t key_of(flow_t *flow, const json_t *step, size_t index) {
    text_t call = tree_text(step, "call_id");
    bool is_unique = call.size && !map_get(&flow->actions, call);
    return is_unique ? call : arena_format(&flow->bundle->arena, "step %zu", index);
}

/* Only earlier steps are known yet, so the flow has no cycle. */
static void connect_action(flow_t *flow, const json_t *step, json_t *action) {
    json_t *id = tree_at(action, "id");
    bool follows = false;
    TREE_EACH (call, tree_at(step, "after")) {
        json_t *earlier = map_get(&flow->actions, json_text(call));
        if (!earlier) {
            continue;
        }
        follows = true;
        size_t count = tree_count(earlier, "effect_refs");
        if (!count) {
            json_object_set_new(earlier, "effect_refs", json_pack("[O]", id));
        } else if (json_array_get(tree_at(earlier, "effect_refs"), count - 1) != id) {
            json_array_append(tree_at(earlier, "effect_refs"), id);
        }
    }
    if (!follows) {
        json_array_append(flow->starts, id);
    }
}

void attack_flow_add(bundle_t *bundle) {
    const json_t *disclosure = bundle->disclosure;
    if (!tree_count(disclosure, "steps")) {
        return;
    }
    flow_t flow = {.bundle = bundle, .starts = json_array()};
    add_definition(bundle);
    TREE_EACH (step, tree_at(disclosure, "steps")) {
        json_t *action =
            tree_at(step, "fold") ? map_get(&flow.actions, tree_text(step, "fold")) : NULL;
        if (!action) {
            action = add_action(&flow, step, key_of(&flow, step, step_index));
            connect_action(&flow, step, action);
        }
        map_put(&bundle->arena, &flow.actions, tree_text(step, "call_id"), action);
    }
    add_node(&flow, "attack-flow", TEXT("flow"),
             json_pack("{s:O, s:O?, s:s, s:o}", "name", tree_at(disclosure, "incident.id"),
                       "description", tree_at(disclosure, "summary.headline"), "scope", "incident",
                       "start_refs", flow.starts));
}
