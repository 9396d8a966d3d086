/* When the logs show each credential ended, or made to work again. */
#include "correlate/credentials/lifetimes.h"

/* A role's sessions fall with the role. */
static map_t index_by_principal(analysis_t *analysis) {
    map_t index = {0};
    LIST_EACH (credential_t *, credential, analysis->ledger->notable) {
        text_t principal = (*credential)->finding.principal;
        text_t names[] = {principal, text_slice(principal, 0, text_find_last_byte(principal, '/'))};
        for (size_t i = 0; i < COUNT_OF(names) && names[i].size; i++) {
            credentials_t *list = map_obtain(analysis->arena, &index, names[i], sizeof *list);
            credentials_add_new(analysis->arena, list, *credential);
        }
    }
    return index;
}

static bool may_govern(const analysis_t *analysis, const credential_t *credential, uint32_t event) {
    const organisation_t *log_owner = analysis_log_owner(analysis, event);
    const organisation_t *owner = credential->finding.organisation;
    return (!log_owner || !owner || log_owner == owner) &&
           !time_before(timeline_start(analysis->timeline, event), credential->issued_us);
}

static void revoke(analysis_t *analysis, credential_t *credential, uint32_t event) {
    if (!credential || credential->finding.revoked || !may_govern(analysis, credential, event)) {
        return;
    }
    revocation_finding_t *revocation = ARENA_NEW(analysis->arena, revocation_finding_t);
    *revocation = (revocation_finding_t){
        .time_us = timeline_start(analysis->timeline, event),
        .by = analysis_event(analysis, event)->actor,
        .evidence = evidence_of(analysis->arena, event),
    };
    credential->finding.revoked = revocation;
    credential->revoked_by_responder =
        !analysis_is_agents(analysis, event) && !analysis_is_suspects(analysis, event);
}

static void restore(const analysis_t *analysis, credential_t *credential, uint32_t event) {
    if (credential && may_govern(analysis, credential, event)) {
        credential->finding.revoked = NULL;
        credential->revoked_by_responder = false;
    }
}

static void read_trace(analysis_t *analysis, const map_t *by_principal, uint32_t event,
                       const trace_t *trace) {
    const map_t *by_id = &analysis->ledger->by_id;
    if (trace->type == TRACE_CREDENTIAL_REVOKED) {
        revoke(analysis, map_get(by_id, trace->value), event);
    } else if (trace->type == TRACE_CREDENTIAL_RESTORED) {
        restore(analysis, map_get(by_id, trace->value), event);
    }
    bool revokes = trace->type == TRACE_PRINCIPAL_REVOKED;
    const credentials_t *all = revokes || trace->type == TRACE_CREDENTIAL_RESTORED
                                   ? map_get(by_principal, trace->value)
                                   : NULL;
    for (uint32_t i = 0; all && i < all->count; i++) {
        if (revokes) {
            revoke(analysis, all->items[i], event);
        } else {
            restore(analysis, all->items[i], event);
        }
    }
}

/* A log may not show that a request was only a rehearsal, where the command behind it does. */
static map_t find_rehearsals(analysis_t *analysis) {
    map_t rehearsals = {0};
    LIST_EACH (action_t *, action, analysis->actions) {
        if ((*action)->effect == EFFECT_NONE) {
            map_put(analysis->arena, &rehearsals, MAP_KEY((*action)->event), *action);
        }
    }
    return rehearsals;
}

void revocations_find(analysis_t *analysis, indexes_t records) {
    map_t by_principal = index_by_principal(analysis);
    map_t rehearsals = find_rehearsals(analysis);
    LIST_EACH (const uint32_t, event, records) {
        if (map_get(&rehearsals, MAP_KEY(*event))) {
            continue;
        }
        const event_t *record = analysis_event(analysis, *event);
        LIST_EACH (const trace_t, trace, record->traces) {
            read_trace(analysis, &by_principal, *event, trace);
        }
    }
}
