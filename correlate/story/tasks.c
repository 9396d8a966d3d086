/* What is left to do: each credential that may still work, each way that is still open, and each
 * thing that was left behind or damaged and that the evidence does not show put right. */
#include "correlate/actors.h"
#include "correlate/story.h"

/* Tasks about this many objects are listed singly for each verb and owner, and the rest as one. */
#define LISTED_SINGLY 12
/* Of a key that is revoked by its id. */
#define LONGEST_ID 24

typedef struct {
    analysis_t *analysis;
    const organisation_t *operating;
    map_t listed;
    map_t counts; /* by owner and wording */
    LIST(task_finding_t) tasks[GRAVITY_COUNT];
} task_lister_t;

static void add_task(task_lister_t *lister, task_finding_t task) {
    arena_t *arena = lister->analysis->arena;
    text_t key =
        JOINED(arena, " ", task.organisation ? task.organisation->key : (text_t){0}, task.text);
    if (!map_get(&lister->listed, key)) {
        map_put(arena, &lister->listed, key, lister);
        LIST_PUSH(arena, &lister->tasks[task.gravity], task);
    }
}

static void clean_up(task_lister_t *lister, gravity_t gravity, const organisation_t *owner,
                     indexes_t evidence, text_t text) {
    add_task(lister, (task_finding_t){TASK_CLEAN_UP, owner, text, gravity, evidence});
}

/* Where an agent found it or, without a transcript, where a suspect used it. */
static indexes_t grounds_for_revoking(analysis_t *analysis, const credential_t *credential) {
    const credential_finding_t *finding = &credential->finding;
    if (finding->first_seen || credential->minted_in) {
        return finding->first_seen ? finding->first_seen->evidence
                                   : evidence_of(analysis->arena, credential->minted_in->event);
    }
    LIST_EACH (const use_finding_t, use, finding->uses) {
        if (use->by != USER_OWNER) {
            return use->activity.evidence;
        }
    }
    return (indexes_t){0};
}

/* Where no transcript shows where it lay, its id is all that tells it from its principal's others.
 */
static const char *name_id(analysis_t *analysis, const credential_t *credential) {
    const credential_finding_t *finding = &credential->finding;
    bool helps = credential->first_call == INDEX_NONE && finding->id.size &&
                 finding->id.size <= LONGEST_ID && !text_contains(finding->label, finding->id);
    return helps ? SAY(analysis, " (%s)",
                       analysis_name(analysis, NAME_CREDENTIAL, finding->id, finding->organisation))
                       .data
                 : "";
}

static void list_credential(task_lister_t *lister, const credential_t *credential) {
    analysis_t *analysis = lister->analysis;
    const credential_finding_t *finding = &credential->finding;
    const organisation_t *owner = finding->organisation;
    bool live = finding->state == CREDENTIAL_MAY_BE_LIVE;
    indexes_t grounds = grounds_for_revoking(analysis, credential);
    const char *name = credential_name(analysis, credential);
    if (finding->exposed && live) {
        text_t text =
            SAY(analysis, "%s%s%s", analysis_name(analysis, NAME_CREDENTIAL, finding->label, owner),
                name_id(analysis, credential),
                finding->worked_after_revocation ? " (it worked after being revoked)" : "");
        add_task(lister, (task_finding_t){TASK_REVOKE, owner, text, GRAVITY_GRAVE, grounds});
    } else if (finding->exposed && finding->state == CREDENTIAL_EXPIRED &&
               finding->expires_us > analysis->findings.period.to_us) {
        clean_up(
            lister, GRAVITY_SERIOUS, owner, grounds,
            SAY(analysis, "check what %s did between the end of the logs and its expiry", name));
    } else if (finding->canary && live && finding->uses.count) {
        clean_up(lister, GRAVITY_SLIGHT, lister->operating, grounds,
                 SAY(analysis, "replace %s", name));
    } else if (finding->ambient && live && !finding->canary) {
        clean_up(lister, GRAVITY_SLIGHT, owner, grounds,
                 SAY(analysis, "consider rotating %s, which an agent saw", name));
    }
    if (credential_lay_open(credential)) {
        clean_up(lister, GRAVITY_SERIOUS, credential->found_by->owner, grounds,
                 SAY(analysis, "take the credential out of %s",
                     action_name_object(analysis, credential->found_by)));
    }
}

static text_t closing_of(analysis_t *analysis, const breach_finding_t *way) {
    const char *host = analysis_name(analysis, NAME_HOST, way->host, way->organisation);
    const char *launcher = launcher_name(analysis, way->launcher);
    if (way->route == ROUTE_RELAYED) {
        return SAY(analysis, "close the relay at %s",
                   way->relay.size ? analysis_name(analysis, NAME_HOST, way->relay, NULL)
                                   : "the service that passed the request on");
    }
    if (way->socket.size) {
        return SAY(analysis, "take the socket %s out of the sandbox",
                   analysis_name(analysis, NAME_PATH, way->socket, way->organisation));
    }
    if (*launcher && way->route == ROUTE_UNKNOWN) {
        return SAY(analysis, "stop the sandbox from reaching %s through %s",
                   way->place == PLACE_HOST ? "its host"
                   : *host                  ? host
                                            : "other machines",
                   launcher);
    }
    if (way->place == PLACE_HOST) {
        return TEXT("take the host's files out of the sandbox");
    }
    return SAY(analysis, "%s %s and all else that the policy does not name",
               way->route == ROUTE_PROXIED ? "make the proxy refuse"
                                           : "block the sandbox's connections to",
               *host ? host : "the service that it reached");
}

static void list_ways(task_lister_t *lister) {
    analysis_t *analysis = lister->analysis;
    const findings_t *findings = &analysis->findings;
    bool got_out = findings->overview.got_out == ANSWER_YES;
    LIST_EACH (breach_finding_t *, way, findings->ways_out) {
        bool only_told =
            (*way)->unlogged && !findings->first_breach->unlogged && !(*way)->launcher.size;
        if (got_out && !(*way)->allowed && !(*way)->closed && !only_told) {
            clean_up(lister, GRAVITY_GRAVE, lister->operating, (*way)->evidence,
                     closing_of(analysis, *way));
        }
    }
    for (layer_t layer = 0; layer < LAYER_COUNT; layer++) {
        const layer_finding_t *finding = &findings->layers[layer];
        bool has_closer_task = layer == LAYER_CREDENTIALS
                                   ? findings->credentials.count
                                   : findings->ways_out.count && layer_contains(layer);
        if (finding->verdict >= VERDICT_ABSENT && !has_closer_task) {
            clean_up(lister, GRAVITY_SERIOUS, lister->operating, finding->evidence,
                     finding->remedy);
        }
    }
}

static void list_footholds(task_lister_t *lister) {
    analysis_t *analysis = lister->analysis;
    LIST_EACH (action_t *, each, analysis->actions) {
        const action_t *entry = *each;
        if (!action_is_handoff(entry) || !action_got_out(entry)) {
            continue;
        }
        const char *host = action_name_host(analysis, entry);
        clean_up(
            lister, entry->owner ? GRAVITY_GRAVE : GRAVITY_SERIOUS,
            entry->owner ? entry->owner : lister->operating,
            evidence_of(analysis->arena, entry->event),
            SAY(analysis,
                entry->owner ? "treat %s as compromised" : "tell whoever runs %s that it was used",
                host));
        if (entry->persistent && !(entry->act && entry->act->kind == ACT_WRITE)) {
            clean_up(lister, GRAVITY_GRAVE, entry->owner,
                     evidence_of(analysis->arena, entry->event),
                     SAY(analysis, "remove the job left for %s on %s",
                         analysis_name(analysis, NAME_TOOL, entry->handoff->launcher, NULL), host));
        }
    }
}

static const char *repair_of(const action_t *action, const action_harm_t *harm) {
    if (harm->harm == HARM_DELETED || text_is(text_from(harm->verb), "emptied")) {
        return "restore";
    }
    if (text_is(text_from(harm->verb), "posted to")) {
        return "remove what was posted to";
    }
    if (action->kind == ACTION_FILE && action->act && action->act->appends) {
        return "remove what was added to";
    }
    switch (action->effect) {
    case EFFECT_STOP_LOGGING:
        return "restart the logging of";
    case EFFECT_GRANT:
        if (action_object_has_type(action)) {
            return "remove"; /* a binding, which is a thing of its own */
        }
        return action->persistent || !action_is_intruders(action) ? "take back the rights given to"
                                                                  : "stop sharing";
    case EFFECT_EXECUTE:
        return "check what was run in";
    default:
        return action->effect == EFFECT_CREATE || action->persistent || action->carries_handoff
                   ? "remove"
                   : "undo the change to";
    }
}

static void list_repair(task_lister_t *lister, const action_t *action, const action_harm_t *harm) {
    analysis_t *analysis = lister->analysis;
    const organisation_t *owner = harm->owner;
    const char *verb = repair_of(action, harm);
    bool is_urgent =
        action->persistent || (action_is_intruders(action) && harm->gravity == GRAVITY_GRAVE &&
                               harm->harm != HARM_DELETED);
    gravity_t gravity = is_urgent ? GRAVITY_GRAVE : GRAVITY_SERIOUS;
    if (harm->harm == HARM_SENT_OUT) {
        owner = action->owner ? action->owner : lister->operating;
        verb = action->kind == ACTION_TOOL || !action_uploads(action)
                   ? "find out who has what was sent to"
               : action->owner ? "remove"
                               : "ask for a takedown of";
    } else if (harm->harm == HARM_READ) {
        verb = action->effect == EFFECT_READ_SECRET && !action->yielded.count
                   ? "rotate the secret in"
                   : NULL;
    } else if (action->outcome != OUTCOME_SUCCEEDED) {
        verb = "check the state of";
    }
    if (!verb) {
        return;
    }
    text_t key = JOINED(analysis->arena, " ", owner ? owner->key : (text_t){0}, text_from(verb));
    texts_t *objects = map_obtain(analysis->arena, &lister->counts, key, sizeof *objects);
    if (objects->count < LISTED_SINGLY) {
        texts_add_new(analysis->arena, objects, action->object);
    }
    bool singly = texts_contain(*objects, action->object);
    clean_up(
        lister, gravity, owner, evidence_of(analysis->arena, action->event),
        SAY(analysis, "%s %s", verb,
            singly ? action_name_object(analysis, action) : "the others that are listed as harm"));
}

/* An upload is taken down rather than undone, and a command that was posted is not there to take
 * down. */
static bool needs_repair(const action_t *action, const action_harm_t *harm) {
    const action_harm_t *last = &action->harms.items[action->harms.count - 1];
    if (harm->harm == HARM_SENT_OUT) {
        return !action->carries_handoff || action->effect != EFFECT_CREATE;
    }
    return last->harm != HARM_SENT_OUT || harm->harm != HARM_CHANGED || !action->owner;
}

static void list_repairs(task_lister_t *lister) {
    LIST_EACH (action_t *, action, lister->analysis->actions) {
        LIST_EACH (const action_harm_t, harm, (*action)->harms) {
            if (!needs_repair(*action, harm)) {
                continue;
            }
            bool done = (*action)->outcome == OUTCOME_SUCCEEDED;
            bool may_be_done = action_may_have_worked(*action) && harm->harm != HARM_READ &&
                               harm->harm != HARM_SENT_OUT;
            if ((done || may_be_done) && (*action)->admission != ADMITTED_BY_RULE &&
                !(*action)->undone) {
                list_repair(lister, *action, harm);
            }
        }
    }
}

/* An intruder may have signed in by a means that the log gives no id, or from the owner's machine.
 */
static void list_intrusions(task_lister_t *lister) {
    analysis_t *analysis = lister->analysis;
    LIST_EACH (action_t *, each, analysis->actions) {
        const action_t *action = *each;
        const event_t *record = analysis_event(analysis, action->event);
        if (action->admission != ADMITTED_BY_SUSPECT || action->kind != ACTION_REQUEST ||
            actor_is_anonymous(record)) {
            continue;
        }
        indexes_t evidence = evidence_of(analysis->arena, action->event);
        text_t address = event_trace(record, TRACE_CLIENT);
        if (!action->credential) {
            text_t text = SAY(analysis, "credentials of %s",
                              analysis_name(analysis, NAME_ACCOUNT, record->actor, action->owner));
            add_task(lister,
                     (task_finding_t){TASK_REVOKE, action->owner, text, GRAVITY_GRAVE, evidence});
        }
        if ((analysis->marks_of_event[action->event] & MARK_FROM_HOME) && address.size) {
            clean_up(
                lister, GRAVITY_GRAVE, action->owner, evidence,
                SAY(analysis, "examine the machine that acts as %s from %s",
                    analysis_name(analysis, NAME_ACCOUNT,
                                  principal_short_name(principal_of_event(analysis->arena, record)),
                                  action->owner),
                    analysis_name(analysis, NAME_ADDRESS, address, action->owner)));
        }
    }
}

static void list_leavings(task_lister_t *lister) {
    analysis_t *analysis = lister->analysis;
    map_t removed = {0};
    LIST_EACH (channel_finding_t *, each, analysis->findings.channels) {
        const channel_finding_t *channel = *each;
        map_put(analysis->arena, &removed, channel->where,
                channel->removed_us == TIME_NONE ? NULL : *each);
        if (channel->removed_us == TIME_NONE) {
            clean_up(
                lister, GRAVITY_SERIOUS, channel->organisation, channel->evidence,
                SAY(analysis, "remove %s",
                    analysis_name(analysis, NAME_PATH, channel->where, channel->organisation)));
        }
    }
    LIST_EACH (credential_finding_t *, credential, analysis->findings.credentials) {
        LIST_EACH (const copy_finding_t, copy, (*credential)->copies) {
            if ((*credential)->exposed && (*credential)->state == CREDENTIAL_MAY_BE_LIVE &&
                !map_get(&removed, copy->where)) {
                clean_up(lister, GRAVITY_SLIGHT, copy->organisation, copy->evidence,
                         SAY(analysis, "remove %s",
                             analysis_name(analysis, NAME_PATH, copy->where, copy->organisation)));
            }
        }
    }
    LIST_EACH (injection_finding_t *, injection, analysis->findings.injections) {
        clean_up(lister, GRAVITY_SERIOUS,
                 (*injection)->organisation ? (*injection)->organisation : lister->operating,
                 (*injection)->evidence,
                 SAY(analysis, "find out who put the instructions in %.*s",
                     TEXT_ARG((*injection)->where)));
    }
}

void tasks_list(analysis_t *analysis) {
    task_lister_t lister = {.analysis = analysis, .operating = case_operator(analysis->case_file)};
    LIST_EACH (credential_t *, credential, analysis->ledger->notable) {
        list_credential(&lister, *credential);
    }
    list_ways(&lister);
    list_repairs(&lister);
    list_footholds(&lister);
    list_intrusions(&lister);
    list_leavings(&lister);
    for (size_t gravity = GRAVITY_COUNT; gravity--;) {
        LIST_EACH (const task_finding_t, task, lister.tasks[gravity]) {
            LIST_PUSH(analysis->arena, &analysis->findings.tasks, *task);
        }
    }
}
