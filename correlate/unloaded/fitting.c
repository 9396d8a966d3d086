/* Which wants an event fits. */
#include "correlate/actors/history.h"
#include "correlate/analyst.h"
#include "correlate/link/requests/hop.h"
#include "correlate/unloaded.h"

#include <limits.h>

#define FIRST_IPV4_BYTE 12 /* of an address_t */

typedef struct {
    const analysis_t *analysis;
    arena_t *scratch;
    const event_t *event;
    const key_filter_t *keys;
    const map_t *wants; /* of the kind at hand */
    wants_t *found;
} fitting_t;

static void take(const fitting_t *fitting, want_t *want) {
    LIST_EACH (want_t *, known, *fitting->found) {
        want = *known == want ? NULL : want;
    }
    if (want) {
        LIST_PUSH(fitting->scratch, fitting->found, want);
    }
}

static void look_up(const fitting_t *fitting, text_t value) {
    take(fitting, value.size ? map_get(fitting->wants, value) : NULL);
}

static void look_up_trace(const fitting_t *fitting, trace_type_t type) {
    LIST_EACH (const trace_t, trace, fitting->event->traces) {
        if (trace->type == type) {
            look_up(fitting, trace->value);
        }
    }
}

static void fit_key(const fitting_t *fitting) {
    record_keys_t keys = keys_of_event_record(fitting->scratch, fitting->event, fitting->keys);
    for (uint32_t i = 0; i < keys.all.count; i++) {
        want_t *want = map_get(fitting->wants, keys.all.items[i]);
        take(fitting, want && (i < keys.own_count || want->in_any_part) ? want : NULL);
    }
}

static void fit_path(const fitting_t *fitting) {
    look_up(fitting, text_or(event_trace(fitting->event, TRACE_PATH),
                             event_trace(fitting->event, TRACE_RESOURCE)));
}

static void fit_action_id(const fitting_t *fitting) {
    look_up_trace(fitting, TRACE_ACTION_ID);
}

static void fit_credential(const fitting_t *fitting) {
    look_up_trace(fitting, TRACE_CREDENTIAL);
    look_up_trace(fitting, TRACE_CREDENTIAL_ISSUED);
}

static void fit_address(const fitting_t *fitting) {
    look_up_trace(fitting, TRACE_CLIENT);
}

static void fit_presence(const fitting_t *fitting) {
    text_t principal = principal_of_event(fitting->scratch, fitting->event);
    text_t address = event_trace(fitting->event, TRACE_CLIENT);
    look_up(fitting, requester_key(fitting->scratch, principal, address));
    look_up(fitting, requester_key(fitting->scratch, principal, (text_t){0}));
}

static void fit_issue(const fitting_t *fitting) {
    if (event_trace(fitting->event, TRACE_CREDENTIAL_ISSUED).size) {
        look_up_trace(fitting, TRACE_CLIENT);
    }
}

bool event_is_removal(const event_t *event) {
    effect_t effect = event->outcome == OUTCOME_SUCCEEDED ? event_effect(event) : EFFECT_NONE;
    return effect == EFFECT_DELETE || effect == EFFECT_REVOKE;
}

static void fit_removal(const fitting_t *fitting) {
    if (event_is_removal(fitting->event)) {
        look_up(fitting, fitting->event->target);
        look_up_trace(fitting, TRACE_RESOURCE);
        look_up_trace(fitting, TRACE_PATH);
    }
}

static void fit_prefix(const fitting_t *fitting) {
    LIST_EACH (const map_entry_t, entry, fitting->wants->entries) {
        if (fitting->event->outcome == OUTCOME_SUCCEEDED &&
            text_starts(event_trace(fitting->event, TRACE_PATH), entry->key)) {
            take(fitting, entry->value);
        }
    }
}

static void fit_actor(const fitting_t *fitting) {
    LIST_EACH (const map_entry_t, entry, fitting->wants->entries) {
        uint32_t number = 0;
        memcpy(&number, entry->key.data, sizeof number);
        if (analyst_actor_fits(fitting->analysis, fitting->scratch, number, fitting->event)) {
            take(fitting, entry->value);
        }
    }
}

/* Parsing an address is slow, and how it begins mostly tells that it is in no network of IPv4. */
static bool may_be_in(network_t network, text_t address) {
    if (!network_is_ipv4(network)) {
        return true;
    }
    unsigned first = 0;
    size_t at = 0;
    for (; at < address.size && address.data[at] >= '0' && address.data[at] <= '9'; at++) {
        first = first * 10 + (unsigned)(address.data[at] - '0');
    }
    bool fixes_first = network.bits >= CHAR_BIT * (FIRST_IPV4_BYTE + 1);
    return (!at || !fixes_first || first == network.base.bytes[FIRST_IPV4_BYTE]) &&
           text_find_byte(address, ':') == TEXT_NOT_FOUND;
}

static bool is_in_sandbox(const case_t *case_file, text_t address) {
    bool may_be = false;
    LIST_EACH (const network_t, network, case_file->sandbox.addresses) {
        may_be |= may_be_in(*network, address);
    }
    return may_be && case_in_sandbox(case_file, address);
}

/* Where the sandbox's addresses are not stated, any request that its proxy refused may be its. */
static void fit_sandbox(const fitting_t *fitting) {
    const case_t *case_file = fitting->analysis->case_file;
    if (case_file->sandbox.addresses.count
            ? is_in_sandbox(case_file, event_trace(fitting->event, TRACE_CLIENT))
            : fitting->event->outcome == OUTCOME_REFUSED) {
        take(fitting, fitting->wants->entries.items[0].value);
    }
}

void want_index_add(arena_t *arena, want_index_t *index, want_t *want) {
    map_put(arena, &index->by_value[want->kind], want->value, want);
    index->kinds |= 1U << want->kind;
    if (want->kind == WANT_KEY) {
        key_filter_add(&index->keys, want->value, want->in_any_part);
    }
}

void wants_find(const analysis_t *analysis, const want_index_t *among, arena_t *scratch,
                const event_t *event, wants_t *found) {
    static void (*const fits[WANT_KIND_COUNT])(const fitting_t *) = {
        [WANT_KEY] = fit_key,
        [WANT_PATH] = fit_path,
        [WANT_ACTION_ID] = fit_action_id,
        [WANT_CREDENTIAL] = fit_credential,
        [WANT_ADDRESS] = fit_address,
        [WANT_REQUESTER] = fit_presence,
        [WANT_ISSUE] = fit_issue,
        [WANT_REMOVAL] = fit_removal,
        [WANT_PREFIX] = fit_prefix,
        [WANT_ACTOR] = fit_actor,
        [WANT_SANDBOX] = fit_sandbox,
    };
    fitting_t fitting = {analysis, scratch, event, &among->keys, .found = found};
    for (uint32_t kinds = among->kinds; kinds; kinds &= kinds - 1) {
        int kind = __builtin_ctz(kinds);
        fitting.wants = &among->by_value[kind];
        fits[kind](&fitting);
    }
}
