/* Adding to a census. Whether a limit has been passed depends only on which events were added, and
 * all else is a sum, a least or a greatest. That is why their order does not matter. */
#include "correlate/actors/census_rows.h"

#define MOST_ROWS 16384
#define MOST_USES 16
#define HOURS_A_DAY 24

static int64_t time_of(const event_t *event) {
    return event_time(event) == TIME_NONE ? TIME_LIMIT_US : event_time(event);
}

static tally_t tally_of(const event_t *event) {
    int64_t us = time_of(event);
    return (tally_t){1, {us, us}, 1U << (uint64_t)us / HOUR_US % HOURS_A_DAY, event->id};
}

__attribute__((always_inline)) static inline void add_to_tally(tally_t *tally, tally_t more) {
    if (!tally->count || !more.count) {
        *tally = more.count ? more : *tally;
        return;
    }
    if (more.period.from_us < tally->period.from_us ||
        (more.period.from_us == tally->period.from_us && more.first_event < tally->first_event)) {
        tally->first_event = more.first_event;
    }
    tally->count += more.count;
    tally->period = window_join(tally->period, more.period);
    tally->hours |= more.hours;
}

void tally_add(tally_t *tally, tally_t more) {
    add_to_tally(tally, more);
}

static text_t last_key(const map_t *map) {
    return map->entries.items[map->entries.count - 1].key;
}

static census_row_t *put_row(census_t *census, principal_t *principal, traits_t traits,
                             tally_t tally) {
    text_t key = traits_key(&census->scratch, traits, principal->coarseness);
    census_row_t *row = map_obtain(&census->arena, &principal->rows, key, sizeof *row);
    if (!row->key.size) {
        row->key = last_key(&principal->rows);
        traits_parse(row->key, &row->traits);
    }
    tally_add(&row->tally, tally);
    arena_reset(&census->scratch);
    return row;
}

static void coarsen_rows(census_t *census, principal_t *principal, uint32_t least) {
    while (principal->coarseness < least ||
           (principal->rows.entries.count > MOST_ROWS && principal->coarseness < COARSEST)) {
        map_t finer = principal->rows;
        principal->rows = (map_t){0};
        principal->coarseness++;
        LIST_EACH (const map_entry_t, entry, finer.entries) {
            const census_row_t *row = entry->value;
            put_row(census, principal, row->traits, row->tally);
        }
    }
}

principal_t *census_add_principal(census_t *census, text_t name, bool is_workload,
                                  uint32_t coarseness) {
    principal_t *principal = map_get(&census->principals, name);
    if (!principal) {
        principal = map_obtain(&census->arena, &census->principals, name, sizeof *principal);
        principal->name = last_key(&census->principals);
    }
    principal->is_workload |= is_workload;
    coarsen_rows(census, principal, coarseness);
    return principal;
}

void census_add_row(census_t *census, principal_t *principal, traits_t traits, tally_t tally) {
    put_row(census, principal, traits, tally);
    coarsen_rows(census, principal, 0);
}

static void add_use(census_t *census, census_credential_t *credential, credential_use_t more) {
    LIST_EACH (credential_use_t, use, credential->uses) {
        if (text_equal(use->address, more.address) && text_equal(use->principal, more.principal)) {
            tally_add(&use->tally, more.tally);
            return;
        }
    }
    credential->has_too_many_uses |= credential->uses.count == MOST_USES;
    if (!credential->has_too_many_uses) {
        more.principal = census_add_principal(census, more.principal, false, 0)->name;
        more.address = arena_copy(&census->arena, more.address);
        LIST_PUSH(&census->arena, &credential->uses, more);
    }
}

static bool was_issued_first(const census_credential_t *one, const census_credential_t *other) {
    if (!one->issue.size || !other->issue.size) {
        return one->issue.size;
    }
    int order = COMPARE(one->issued_us, other->issued_us);
    order = order ? order : text_compare(one->issuer, other->issuer);
    return (order ? order : text_compare(one->issue, other->issue)) < 0;
}

void census_add_credential(census_t *census, text_t id, const census_credential_t *credential) {
    census_credential_t *known =
        map_obtain(&census->arena, &census->credentials, id, sizeof *known);
    known->has_too_many_uses |= credential->has_too_many_uses;
    LIST_EACH (const credential_use_t, use, credential->uses) {
        add_use(census, known, *use);
    }
    known->uses.count = known->has_too_many_uses ? 0 : known->uses.count;
    if (was_issued_first(credential, known)) {
        known->issuer = arena_copy(&census->arena, credential->issuer);
        known->issue = arena_copy(&census->arena, credential->issue);
        known->issued_us = credential->issued_us;
    }
}

void census_add_revocation(census_t *census, text_t revoked, int64_t us) {
    const int64_t *known = map_get(&census->revocations, revoked);
    if (!known || us < *known) {
        *(int64_t *)map_obtain(&census->arena, &census->revocations, revoked, sizeof us) = us;
    }
}

static void add_trace(census_t *census, const event_t *event, text_t principal, traits_t traits,
                      const trace_t *trace) {
    if (trace->type == TRACE_CREDENTIAL) {
        credential_use_t use = {principal, traits.address, tally_of(event)};
        census_add_credential(census, trace->value, &(census_credential_t){.uses = {&use, 1, 1}});
    } else if (trace->type == TRACE_CREDENTIAL_ISSUED) {
        census_add_credential(
            census, trace->value,
            &(census_credential_t){.issuer = principal,
                                   .issue = traits_key(&census->scratch, traits, 0),
                                   .issued_us = time_of(event)});
    } else if (trace->type == TRACE_CREDENTIAL_REVOKED || trace->type == TRACE_PRINCIPAL_REVOKED) {
        census_add_revocation(census, trace->value, time_of(event));
    }
}

static principal_t *principal_of(census_t *census, const event_t *event) {
    return census_add_principal(census, principal_of_event(&census->scratch, event),
                                event_is_workloads(event), 0);
}

void census_add(census_t *census, const event_t *event, family_t family) {
    if (!census_counts(event, family)) {
        return;
    }
    principal_t *principal = principal_of(census, event);
    traits_t traits = traits_of_event(event, principal->name, NULL);
    LIST_EACH (const trace_t, trace, event->traces) {
        add_trace(census, event, principal->name, traits, trace);
    }
    census_add_row(census, principal, traits, tally_of(event));
}

static bool names_credential(const event_t *event) {
    LIST_EACH (const trace_t, trace, event->traces) {
        if (trace->type == TRACE_CREDENTIAL || trace->type == TRACE_CREDENTIAL_ISSUED ||
            trace->type == TRACE_CREDENTIAL_REVOKED || trace->type == TRACE_PRINCIPAL_REVOKED) {
            return true;
        }
    }
    return false;
}

static void add_unnamed(census_t *census, const event_t *event, census_memo_t *memo) {
    if (!memo->nobody) {
        memo->nobody = census_add_principal(census, (text_t){0}, false, 0);
        memo->traits = traits_of_event(event, (text_t){0}, NULL);
    }
    memo->nobody->is_workload |= event_is_workloads(event);
    if (memo->row && memo->coarseness == memo->nobody->coarseness) {
        add_to_tally(&memo->row->tally, tally_of(event));
        return;
    }
    memo->traits.address = event_trace(event, TRACE_CLIENT);
    memo->coarseness = memo->nobody->coarseness;
    census_row_t *row = put_row(census, memo->nobody, memo->traits, tally_of(event));
    memo->row = traits_keep_address(memo->traits, memo->coarseness) ? NULL : row;
    coarsen_rows(census, memo->nobody, 0);
}

void census_add_alike(census_t *census, const event_t *event, family_t family,
                      census_memo_t *memo) {
    if (actor_is_unnamed(event) &&
        (memo->nobody || (census_counts(event, family) && !names_credential(event)))) {
        add_unnamed(census, event, memo);
    } else {
        census_add(census, event, family);
    }
}

/* The rules of a layer or a signal are about a sandbox and its response, not about intruders. */
bool census_prefers(const rule_t *rule, const rule_t *best) {
    if (rule->level < LEVEL_MEDIUM || rule->layer || rule->signal != SIGNAL_NONE) {
        return false;
    }
    if (!best || rule->level != best->level) {
        return !best || rule->level > best->level;
    }
    bool has_step = rule->step.size;
    return has_step != (best->step.size > 0) ? has_step
                                             : text_compare(rule->title, best->title) < 0;
}

void census_add_match(census_t *census, const event_t *event, family_t family, const rule_t *rule) {
    bool is_hosts = family_is_of_host(family) && !event_is_exchange(event) && event->actor.size;
    if ((is_hosts || census_counts(event, family)) && census_prefers(rule, NULL)) {
        principal_t *principal = principal_of(census, event);
        census_add_row(census, principal, traits_of_event(event, principal->name, rule),
                       tally_of(event));
    }
}

void census_merge(census_t *census, const census_t *other) {
    LIST_EACH (const map_entry_t, entry, other->principals.entries) {
        const principal_t *theirs = entry->value;
        principal_t *principal =
            census_add_principal(census, theirs->name, theirs->is_workload, theirs->coarseness);
        LIST_EACH (const map_entry_t, each, theirs->rows.entries) {
            const census_row_t *row = each->value;
            census_add_row(census, principal, row->traits, row->tally);
        }
    }
    LIST_EACH (const map_entry_t, entry, other->credentials.entries) {
        census_add_credential(census, entry->key, entry->value);
    }
    LIST_EACH (const map_entry_t, entry, other->revocations.entries) {
        census_add_revocation(census, entry->key, *(const int64_t *)entry->value);
    }
}

void census_release(census_t *census) {
    arena_release(&census->arena);
    arena_release(&census->scratch);
    *census = (census_t){0};
}
