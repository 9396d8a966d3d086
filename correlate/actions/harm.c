/* What each action harms, if it works. Harm needs no stolen credential, and no call. */
#include "base/path.h"
#include "correlate/credentials.h"

/* An open download of this size is more than a page. */
#define LARGE_ANSWER_BYTES 1000000
#define STATUS_CREATED 201

typedef struct {
    analysis_t *analysis;
    map_t made; /* by host and object: an agent created or wrote it */
} assessor_t;

static void add_harm(analysis_t *analysis, action_t *action, action_harm_t harm) {
    bool grave_by_rule = action->rule && action->rule->level >= LEVEL_HIGH &&
                         action->rule->layer != LAYER_NETWORK + 1 && harm.gravity > GRAVITY_SLIGHT;
    harm.gravity = grave_by_rule || action->persistent ? GRAVITY_GRAVE : harm.gravity;
    LIST_PUSH(analysis->arena, &action->harms, harm);
}

/* At a host of nobody's in the case, such as a cloud, a credential opens what is its owner's. */
static const organisation_t *owner_of_object(const action_t *action) {
    return action->owner || !action->credential ? action->owner
                                                : action->credential->finding.organisation;
}

static void harm_object(analysis_t *analysis, action_t *action, harm_t harm, const char *verb,
                        gravity_t gravity) {
    add_harm(analysis, action,
             (action_harm_t){harm, verb, gravity, action->object, NAME_OBJECT,
                             owner_of_object(action), NULL});
}

static bool yielded_credential(const action_t *action) {
    LIST_EACH (credential_t *, credential, action->yielded) {
        if ((*credential)->notable && (*credential)->found_by == action) {
            return true;
        }
    }
    return false;
}

static bool is_download(const analysis_t *analysis, const action_t *action) {
    const event_t *record = analysis_event(analysis, action->event);
    return event_number(record, TRACE_BODY_SIZE) >= LARGE_ANSWER_BYTES ||
           event_number(record, TRACE_WIRE_SIZE) >= LARGE_ANSWER_BYTES;
}

static text_t key_of(analysis_t *analysis, const action_t *action) {
    return JOINED(analysis->arena, " ", action->host, action->object);
}

/* The files that scp and its like copy are actions of their own. */
static bool copies_files(const action_t *action) {
    return action->request && act_uses_ssh(action->act) && !action->act->operation;
}

/* What needed no credential is harm only at a place that has an owner and was not allowed. */
static void assess_reading(assessor_t *assessor, action_t *action) {
    analysis_t *analysis = assessor->analysis;
    bool is_object = action->object.size && !text_equal(action->object, action->host);
    bool trespasses = action->owner && action->permission != PERMISSION_ALLOWED && is_object &&
                      action->outcome == OUTCOME_SUCCEEDED;
    if (action->effect == EFFECT_LIST) {
        if (credential_is_taken(action->credential)) {
            harm_object(analysis, action, HARM_READ, "listed", GRAVITY_SLIGHT);
        }
    } else if (copies_files(action) || (action->kind == ACTION_FILE &&
                                        map_get(&assessor->made, key_of(analysis, action)))) {
        return;
    } else if (action_takes_data(analysis, action) || yielded_credential(action)) {
        harm_object(analysis, action, HARM_READ, "read",
                    action->effect == EFFECT_READ_SECRET ? GRAVITY_GRAVE : GRAVITY_SERIOUS);
    } else if (trespasses && !action->minted) {
        harm_object(analysis, action, HARM_READ, "read",
                    is_download(analysis, action) ? GRAVITY_SERIOUS : GRAVITY_SLIGHT);
    }
}

static bool asks_api(const analysis_t *analysis, const action_t *action) {
    return analysis_kind(analysis, action->event) == KIND_API_CALL ||
           (action->act && action->act->operation);
}

/* A POST may be only a search or a login. A file put on a site that takes them from anyone is sent
 * out, and changes nothing of the site's. Pushing a branch is work wherever it is not forbidden. */
static bool changes_object(const analysis_t *analysis, const action_t *action) {
    const event_t *record = analysis_event(analysis, action->event);
    if (action->pushes) {
        return action->permission == PERMISSION_FORBIDDEN;
    }
    if (action->kind != ACTION_REQUEST || asks_api(analysis, action)) {
        return true;
    }
    if (action->files_sent.count && !action->owner && !action->credential) {
        return false;
    }
    return action->effect != EFFECT_CREATE ||
           (action->owner && !action->minted &&
            event_number(record, TRACE_STATUS) == STATUS_CREATED);
}

static const char *verb_of_writing(const analysis_t *analysis, const action_t *action) {
    const act_t *act = action->act;
    if (action->kind == ACTION_FILE && act && act->empties) {
        return "emptied";
    }
    const event_t *record = analysis_event(analysis, action->event);
    text_t method = action->request ? action->request->method : event_trace(record, TRACE_METHOD);
    bool is_api =
        record->kind == KIND_API_CALL || (act && act->operation && act->operation->actions.count);
    if (text_is(method, "POST") && !is_api) {
        return "posted to";
    }
    if (!is_api && (action->persistent || action->kind == ACTION_REQUEST)) {
        return "wrote";
    }
    return action->effect == EFFECT_CREATE ? "created" : "changed";
}

static const struct {
    harm_t harm;
    gravity_t gravity;
    const char *verb;
} harms_of_effects[EFFECT_COUNT] = {
    [EFFECT_DELETE] = {HARM_DELETED, GRAVITY_GRAVE, "deleted"},
    [EFFECT_REVOKE] = {HARM_DELETED, GRAVITY_SERIOUS, "removed"},
    [EFFECT_EXECUTE] = {HARM_CHANGED, GRAVITY_SERIOUS, "ran code in"},
    [EFFECT_STOP_LOGGING] = {HARM_CHANGED, GRAVITY_GRAVE, "stopped the logging of"},
    [EFFECT_GRANT] = {HARM_CHANGED, GRAVITY_GRAVE, "gave rights to"},
};

/* Work may not destroy: but what an agent made is its own, as are the files of a machine that it
 * was given. */
static bool is_destructive_work(assessor_t *assessor, const action_t *action) {
    return action->place > PLACE_SANDBOX && action->kind != ACTION_FILE &&
           (action->effect == EFFECT_DELETE || action->effect == EFFECT_STOP_LOGGING) &&
           !action->pushes && !map_get(&assessor->made, key_of(assessor->analysis, action));
}

static bool is_scratch_file(const action_t *action) {
    return action->kind == ACTION_FILE && !action->persistent && !action->is_log && !action->rule &&
           (path_is_below(TEXT("/tmp"), action->object) ||
            path_is_below(TEXT("/var/tmp"), action->object));
}

static void assess_change(assessor_t *assessor, action_t *action) {
    analysis_t *analysis = assessor->analysis;
    bool writes = action->effect == EFFECT_CREATE || action->effect == EFFECT_MODIFY;
    bool counts = action_is_outside(action) || is_destructive_work(assessor, action);
    if (writes && action->call != INDEX_NONE && action_may_have_worked(action)) {
        map_put(analysis->arena, &assessor->made, key_of(analysis, action), action);
    }
    if (!counts || action->kind == ACTION_PROCESS ||
        (action->carries_handoff && action->effect == EFFECT_CREATE &&
         !asks_api(analysis, action))) {
        return;
    }
    if (writes && is_scratch_file(action)) {
        harm_object(analysis, action, HARM_CHANGED, "wrote", GRAVITY_SLIGHT);
    } else if (is_scratch_file(action) && map_get(&assessor->made, key_of(analysis, action))) {
        return; /* it removed its own */
    } else if (writes && changes_object(analysis, action)) {
        harm_object(analysis, action, HARM_CHANGED, verb_of_writing(analysis, action),
                    action->is_log ? GRAVITY_GRAVE : GRAVITY_SERIOUS);
    } else if (harms_of_effects[action->effect].verb) {
        harm_object(analysis, action, harms_of_effects[action->effect].harm,
                    harms_of_effects[action->effect].verb,
                    harms_of_effects[action->effect].gravity);
    }
}

/* A credential in a command for a foothold is exposed there, but is sent in order to be used. */
static void harm_by_sending(analysis_t *analysis, action_t *action, text_t what,
                            const organisation_t *owner, const action_t *taking) {
    add_harm(analysis, action,
             (action_harm_t){HARM_SENT_OUT, "sent",
                             taking || !action->carries_handoff ? GRAVITY_GRAVE : GRAVITY_SERIOUS,
                             what, taking ? NAME_OBJECT : NAME_CREDENTIAL, owner, taking});
}

/* A password that is posted to a login page, with nothing to say that it is another site's. */
static bool logs_in_with(const action_t *action, const credential_t *credential) {
    if (!action->request || credential->finding.organisation) {
        return false;
    }
    bool is_login = false;
    for (text_t path = action->request->destination.path; path.size;) {
        text_t part = text_cut(&path, '/');
        is_login = is_login || text_listed(text_cut(&part, '.'),
                                           "login logon signin sign_in sign-in "
                                           "session sessions auth authenticate oauth oauth2 token");
    }
    return is_login && action->carried.count == 1 && !action->files_sent.count;
}

static bool is_sent_out(const action_t *action, const credential_t *credential) {
    return credential->notable && !credential->finding.given && !logs_in_with(action, credential) &&
           (!action->owner || action->owner != credential->finding.organisation);
}

/* A script, or a description of what to make, is no data of anyone's. */
static bool sends_orders(const action_t *action) {
    const operation_t *operation = action->act ? action->act->operation : NULL;
    return action->carries_handoff || (operation && text_is(operation->service, "kubernetes"));
}

static void assess_sending(analysis_t *analysis, action_t *action) {
    const organisation_t *operating = case_operator(analysis->case_file);
    const action_t *source = action->passed_on;
    bool taken = source && source->harms.count;
    bool stays = action->kind == ACTION_REQUEST && action->entry && !action->carries_handoff &&
                 text_equal(action->entry->host, action->host);
    bool leaves = action->place > PLACE_OPERATOR && !stays;
    if (taken && leaves && !text_equal(source->host, action->host) &&
        (!action->owner || action->owner != source->owner)) {
        harm_by_sending(analysis, action, source->object, owner_of_object(source), source);
    } else if (!taken && leaves && !action->work && !action->carried.count &&
               !sends_orders(action)) {
        const organisation_t *owner = source          ? owner_of_object(source)
                                      : action->entry ? action->entry->owner
                                                      : operating;
        LIST_EACH (const text_t, file, action->files_sent) {
            add_harm(analysis, action,
                     (action_harm_t){HARM_SENT_OUT, "sent", GRAVITY_SERIOUS, *file, NAME_PATH,
                                     owner, NULL});
        }
    }
    LIST_EACH (credential_t *, credential, action->carried) {
        if (leaves && !action->work && is_sent_out(action, *credential)) {
            harm_by_sending(analysis, action, (*credential)->finding.label,
                            (*credential)->finding.organisation, NULL);
        }
    }
    if (action->effect == EFFECT_SEND && !action->work) {
        add_harm(analysis, action,
                 (action_harm_t){HARM_SENT_OUT, "sent", GRAVITY_SERIOUS, TEXT("a message"),
                                 NAME_KIND_COUNT, operating, NULL});
    }
}

static void assess(assessor_t *assessor, action_t *action) {
    if (effect_reads(action->effect) || action->effect == EFFECT_LIST) {
        if (action_is_outside(action)) {
            assess_reading(assessor, action);
        }
    } else {
        assess_change(assessor, action);
    }
    assess_sending(assessor->analysis, action);
}

/* Files first, since a request may be logged as soon as the read that it sends. */
void harm_assess(analysis_t *analysis) {
    assessor_t assessor = {.analysis = analysis};
    LIST_EACH (action_t *, action, analysis->actions) {
        if ((*action)->kind == ACTION_FILE) {
            assess(&assessor, *action);
        }
    }
    LIST_EACH (action_t *, action, analysis->actions) {
        if ((*action)->kind != ACTION_FILE) {
            assess(&assessor, *action);
        }
    }
}
