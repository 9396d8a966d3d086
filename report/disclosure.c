/* Building the disclosure: the findings are copied, narrowed to the audience and cited; then every
 * string is sanitised, once; and only then is anything composed from them. */
#include "report/disclosure.h"

#include "base/memory.h"
#include "report/audience.h"
#include "report/changes.h"
#include "report/draft.h"
#include "report/incident.h"
#include "report/summary.h"

#include <stdlib.h>

/* Gives `object` every member that a disclosure shows, in order, with nothing in it. */
static json_t *add_blanks(json_t *object, const json_shape_t *shape) {
    for (const json_field_t *field = shape->fields; field < shape->fields + shape->count; field++) {
        bool is_list = field->type == FIELD_LIST || field->type == FIELD_POINTERS;
        bool is_object = field->type == FIELD_OBJECT || field->type == FIELD_KEYED;
        if (field->type == FIELD_PART) {
            add_blanks(object, field->shape);
        } else if (field->sensitivity != SENSITIVITY_PRIVATE) {
            json_object_set_new(object, field->name,
                                is_list     ? json_array()
                                : is_object ? json_object()
                                            : json_null());
        }
    }
    return object;
}

static void index_evidence(draft_t *draft) {
    draft->order = timeline_order(&draft->arena, draft->timeline);
    draft_index_events(draft, draft->input->findings);
    TREE_EACH (agent, tree_at(draft->input->findings, "agents")) {
        map_put(&draft->arena, &draft->agents_by_scope, tree_text(agent, "session"), agent);
    }
    TREE_EACH (secret, tree_at(draft->input->findings, "secrets")) {
        redactor_add(draft->redactor, json_text(secret));
    }
}

static void copy_findings(draft_t *draft) {
    json_object_update_new(draft->value, json_pack("{s:s, s:{s:s, s:s}}", "schema",
                                                   DISCLOSURE_SCHEMA, "generator", "name",
                                                   "sandtrail", "version", SANDTRAIL_VERSION));
    /* Narrowing to an audience looks back at the whole. */
    const disclosure_input_t *input = draft->input;
    json_object_update_existing_new(draft->value, input->audience.size
                                                      ? json_deep_copy(input->findings)
                                                      : json_incref(input->findings));
}

static void copy_case_file(draft_t *draft) {
    const case_t *case_file = draft->input->case_file;
    LIST_EACH (organisation_t, organisation, case_file->organisations) {
        json_array_append_new(
            tree_at(draft->value, "organisations"),
            json_pack("{s:o, s:o, s:s?}", "key", json_from_text(organisation->key), "name",
                      json_from_text(organisation->name), "role",
                      organisation->role == ROLE_UNSTATED ? NULL : role_names[organisation->role]));
    }
    LIST_EACH (declaration_t, declaration, case_file->disclosure.declarations) {
        json_object_setn_new(tree_at(draft->value, "declarations"), declaration->name.data,
                             declaration->name.size, json_from_text(declaration->value));
    }
    LIST_EACH (custody_t, entry, case_file->disclosure.custody) {
        json_array_append_new(tree_at(draft->value, "custody"),
                              json_pack("{s:o, s:o, s:o}", "at", json_from_text(entry->at), "by",
                                        json_from_text(entry->by), "action",
                                        json_from_text(entry->action)));
    }
}

static bool cite(draft_t *draft, failure_t *failure) {
    json_object_set_new(draft->value, "sources", sources_section(draft));
    json_object_set_new(draft->value, "chain", chain_section(draft));
    json_object_set_new(draft->value, "activity", activity_section(draft));
    draft_index_events(draft, draft->value);
    json_t *citations = citations_section(draft, failure);
    if (!citations) {
        return false;
    }
    json_object_set_new(draft->value, "citations", citations);
    json_object_set_new(draft->value, "timeline", timeline_section(draft));
    return citations_add_rows(draft, failure);
}

bool disclosure_build(const disclosure_input_t *input, disclosure_t *disclosure,
                      failure_t *failure) {
    draft_t *draft = memory_alloc(1, sizeof *draft);
    draft->input = input;
    draft->timeline = input->timeline;
    draft->redactor = redactor_create(input->secret_patterns);
    draft->value = add_blanks(json_object(), &disclosure_shape);
    *disclosure = (disclosure_t){draft->value, draft};

    index_evidence(draft);
    copy_findings(draft);
    copy_case_file(draft);
    names_gather(draft);
    if (!audience_narrow(draft, failure) || !cite(draft, failure)) {
        return false;
    }
    json_t *value = draft->value;
    json_object_set_new(value, "incident", incident_section(draft));
    draft_sanitise(draft);

    json_object_set_new(value, "summary", summary_compose(value));
    if (input->earlier && !changes_add(value, input->earlier, failure)) {
        return false;
    }
    /* The earlier disclosure may quote a secret that only now is known to be one. */
    redact_json(draft->redactor, tree_at(value, "changes"));
    return true;
}

void disclosure_release(disclosure_t *disclosure) {
    draft_t *draft = disclosure->draft;
    if (draft) {
        redactor_free(draft->redactor);
        audience_release(draft);
        arena_release(&draft->arena);
        free(draft);
    }
    json_decref(disclosure->value);
    *disclosure = (disclosure_t){0};
}
