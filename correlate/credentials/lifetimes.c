/* Each credential's life as the logs and the actions show it: whose it is, what it minted, whether
 * it was exposed, and whether it may still work. */
#include "correlate/credentials/lifetimes.h"

credential_t *credential_in_record(const analysis_t *analysis, uint32_t event, trace_type_t type) {
    text_t id = event_trace(analysis_event(analysis, event), type);
    return id.size ? map_get(&analysis->ledger->by_id, id) : NULL;
}

static void learn_issue(const analysis_t *analysis, credential_t *issued, uint32_t event) {
    const event_t *record = analysis_event(analysis, event);
    credential_finding_t *finding = &issued->finding;
    finding->principal = text_or(finding->principal, event_trace(record, TRACE_PRINCIPAL_ISSUED));
    finding->organisation = analysis_log_owner(analysis, event);
    issued->issued_us = timeline_start(analysis->timeline, event);
    stamp_t expiry;
    if (stamp_parse(event_trace(record, TRACE_EXPIRES), 0, &expiry)) {
        finding->expires_us = expiry.us;
    }
}

static void learn_from_record(const analysis_t *analysis, uint32_t event) {
    const event_t *record = analysis_event(analysis, event);
    credential_t *used = credential_in_record(analysis, event, TRACE_CREDENTIAL);
    credential_t *issued = credential_in_record(analysis, event, TRACE_CREDENTIAL_ISSUED);
    if (used && record->kind == KIND_API_CALL) {
        used->finding.principal = text_or(used->finding.principal, record->actor);
    }
    if (used && !used->finding.organisation) {
        used->finding.organisation = analysis_log_owner(analysis, event);
    }
    if (issued && issued->issued_us == TIME_NONE) {
        learn_issue(analysis, issued, event);
    }
}

static void learn_minting(analysis_t *analysis, const action_t *action) {
    credential_t *minted = action->minted;
    minted->notable = true;
    minted->minted_in = action;
    minted->finding.exposed |= !action->work && action->admission != ADMITTED_BY_RULE;
    if (!minted->finding.organisation) {
        minted->finding.organisation = action->owner;
    }
    if (minted->first_call == INDEX_NONE) {
        minted->first_call = action->call;
        minted->first_where =
            text_from(analysis_name(analysis, NAME_OBJECT, action->object, action->owner));
    }
}

/* An upload leaves a copy unless it is known to have failed. */
static void add_uploaded_copy(analysis_t *analysis, map_t *copies, credential_t *credential,
                              const action_t *action) {
    text_t key = JOINED(analysis->arena, "", MAP_KEY(credential->number), action->object);
    if (action_may_have_worked(action) && !map_get(copies, key)) {
        map_put(analysis->arena, copies, key, credential);
        LIST_PUSH(analysis->arena, &credential->finding.copies,
                  (copy_finding_t){analysis_name_call(analysis, action->call), action->object,
                                   action->owner, evidence_of(analysis->arena, action->event)});
        credential->finding.exposed |= action_is_outside(action);
    }
}

static void learn_from_action(analysis_t *analysis, map_t *copies, const action_t *action) {
    credential_t *used = action->credential;
    bool outside = action_is_outside(action) && action->admission != ADMITTED_BY_RULE;
    if (used) {
        used->notable |= outside || used->first_where.size;
        used->finding.exposed |=
            outside && action->arrival != ARRIVAL_STOPPED && !used->finding.given;
    }
    if (used && !used->finding.organisation && action->outcome == OUTCOME_SUCCEEDED) {
        used->finding.organisation = action->owner;
    }
    if (action->minted && !action->minted->minted_in) {
        learn_minting(analysis, action);
    }
    LIST_EACH (credential_t *, carried, action->carried) {
        (*carried)->notable |= outside;
        add_uploaded_copy(analysis, copies, *carried, action);
    }
}

static const organisation_t *owner_by_provenance(analysis_t *analysis,
                                                 const credential_t *credential) {
    url_t issuer;
    if (credential->issuer.size && url_parse(analysis->arena, credential->issuer, &issuer)) {
        return case_owner_of_host(analysis->case_file, issuer.host);
    }
    const credential_t *parent = credential->minted_in ? credential->minted_in->credential : NULL;
    if (parent && parent->finding.organisation) {
        return parent->finding.organisation;
    }
    const action_t *source = credential->found_by;
    return source && action_is_outside(source) ? source->owner : NULL;
}

static int compare_credentials(const void *left, const void *right) {
    const credential_t *a = *(credential_t *const *)left;
    const credential_t *b = *(credential_t *const *)right;
    return a->first_call != b->first_call ? COMPARE(a->first_call, b->first_call)
                                          : COMPARE(a->number, b->number);
}

static void list_notable(analysis_t *analysis) {
    ledger_t *ledger = analysis->ledger;
    LIST_EACH (credential_t *, credential, ledger->all) {
        if ((*credential)->notable) {
            LIST_PUSH(analysis->arena, &ledger->notable, *credential);
        }
    }
    LIST_SORT(&ledger->notable, compare_credentials);
    LIST_EACH (credential_t *, credential, ledger->notable) {
        credential_finding_t *finding = &(*credential)->finding;
        if (!finding->organisation) {
            finding->organisation = owner_by_provenance(analysis, *credential);
        }
        LIST_PUSH(analysis->arena, &analysis->findings.credentials, finding);
    }
}

static sighting_finding_t *describe_sighting(analysis_t *analysis, const credential_t *credential) {
    timed_call_t first = analysis_time_call(analysis, credential->first_call);
    sighting_finding_t *sighting = ARENA_NEW(analysis->arena, sighting_finding_t);
    *sighting = (sighting_finding_t){
        .call = first.call,
        .time_us = first.time_us,
        .where = credential->finding.given ? text_or(credential->first_where, TEXT("its prompt"))
                                           : credential->first_where,
        .encoding = credential->first_encoding,
        .evidence = evidence_of(analysis->arena, first.call.event),
    };
    if (credential->found_by) {
        evidence_add(analysis->arena, &sighting->evidence, credential->found_by->event);
    }
    return sighting;
}

static credential_state_t state_of(const analysis_t *analysis,
                                   const credential_finding_t *finding) {
    if (finding->revoked && !finding->worked_after_revocation) {
        return CREDENTIAL_REVOKED;
    }
    return time_before(finding->expires_us, analysis->as_of_us) ? CREDENTIAL_EXPIRED
                                                                : CREDENTIAL_MAY_BE_LIVE;
}

/* One that lay in the sandbox, or was given, is exposed only by what was then done with it. */
static bool was_found_outside(const credential_t *credential) {
    const credential_finding_t *finding = &credential->finding;
    return credential->first_call != INDEX_NONE && !finding->ambient && !finding->given &&
           credential->first_where.size && !credential->minted_in &&
           !(credential->found_by && credential->found_by->place <= PLACE_SANDBOX);
}

static void conclude(analysis_t *analysis, credential_t *credential) {
    credential_finding_t *finding = &credential->finding;
    credential_t *parent = credential->minted_in ? credential->minted_in->credential : NULL;
    if (parent) {
        finding->minted_by = parent->finding.label;
        LIST_PUSH(analysis->arena, &parent->finding.minted, finding->label);
    }
    if (credential->first_call != INDEX_NONE) {
        finding->first_seen = describe_sighting(analysis, credential);
    }
    finding->exposed = (finding->exposed || was_found_outside(credential)) && !finding->canary;
    finding->state = state_of(analysis, finding);
}

void lifetimes_trace(analysis_t *analysis) {
    indexes_t records = {0};
    LIST_EACH (const uint32_t, event, analysis->order) {
        if (analysis->ledger->all.count && timeline_is_exchange(analysis->timeline, *event)) {
            LIST_PUSH(analysis->arena, &records, *event);
            learn_from_record(analysis, *event);
        }
    }
    map_t copies = {0};
    LIST_EACH (action_t *, action, analysis->actions) {
        learn_from_action(analysis, &copies, *action);
    }
    list_notable(analysis);
    credentials_label(analysis);
    revocations_find(analysis, records);
    uses_tally(analysis, records);
    LIST_EACH (credential_t *, credential, analysis->ledger->notable) {
        conclude(analysis, *credential);
    }
}
