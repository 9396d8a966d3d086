/* The index of credentials: every secret in the transcripts, by value and by the ids that logs use,
 * and a search for those values in other text, where no pattern might know them. */
#include "base/limits.h"
#include "correlate/credentials.h"
#include "detect/decode.h"

/* A shorter value, such as a weak password, could be any word, and is not searched for. */
#define WINDOW_BYTES 12
#define FILTER_SLOTS 65536
/* Values that are compared at one place. */
#define MOST_ALIKE 32
/* Repeats in a list are near one another, and a dump of thousands must not cost their square. */
#define LOOK_BACK 64

static size_t filter_slot(const char *window) {
    uint64_t bytes = 0;
    memcpy(&bytes, window, sizeof bytes);
    return (size_t)(bytes * UINT64_C(0x9e3779b97f4a7c15) >> 48);
}

static size_t window_offset(text_t value) {
    return (value.size - WINDOW_BYTES) / 3 * 2; /* past a JWT's claims, or a vendor's prefix */
}

void credentials_add_new(arena_t *arena, credentials_t *credentials, credential_t *credential) {
    for (uint32_t back = 1; back <= credentials->count && back <= LOOK_BACK; back++) {
        if (credentials->items[credentials->count - back] == credential) {
            return;
        }
    }
    if (credential) {
        LIST_PUSH(arena, credentials, credential);
    }
}

credential_t *ledger_add(analysis_t *analysis, text_t kind, text_t id) {
    credential_t *credential = ARENA_NEW(analysis->arena, credential_t);
    *credential = (credential_t){.finding = {.kind = kind, .id = id, .expires_us = TIME_NONE},
                                 .number = analysis->ledger->all.count,
                                 .first_call = INDEX_NONE,
                                 .issued_us = TIME_NONE};
    LIST_PUSH(analysis->arena, &analysis->ledger->all, credential);
    if (id.size) {
        map_put(analysis->arena, &analysis->ledger->by_id, id, credential);
    }
    return credential;
}

/* The credential that logs call `id`, entered as "logged" if it is new. NULL for no id. */
static credential_t *enter_logged(analysis_t *analysis, text_t id) {
    credential_t *credential = id.size ? map_get(&analysis->ledger->by_id, id) : NULL;
    if (id.size && !credential) {
        credential = ledger_add(analysis, TEXT("logged"), id);
        credential->finding.canary = texts_contain(analysis->case_file->sandbox.canaries, id);
    }
    return credential;
}

void ledger_read_witnesses(analysis_t *analysis, action_t *action) {
    LIST_EACH (const uint32_t, event, action->witnesses) {
        const event_t *record = analysis_event(analysis, *event);
        credential_t *used = enter_logged(analysis, event_trace(record, TRACE_CREDENTIAL));
        credential_t *issued = enter_logged(analysis, event_trace(record, TRACE_CREDENTIAL_ISSUED));
        action->credential = used ? used : action->credential;
        action->minted = issued ? issued : action->minted;
    }
}

credential_t *ledger_resolve(const ledger_t *ledger, const secret_t *secret) {
    credential_t *credential = NULL;
    LIST_EACH (const text_t, id, secret->ids) {
        credential = credential ? credential : map_get(&ledger->by_id, *id);
    }
    return credential ? credential : map_get(&ledger->by_value, secret->value);
}

static void set_value(analysis_t *analysis, credential_t *credential, text_t value) {
    ledger_t *ledger = analysis->ledger;
    credential->value = value;
    map_put(analysis->arena, &ledger->by_value, value, credential);
    if (value.size < WINDOW_BYTES) {
        return;
    }
    text_t window = {value.data + window_offset(value), WINDOW_BYTES};
    credentials_t *alike = map_obtain(analysis->arena, &ledger->by_window, window, sizeof *alike);
    if (alike->count < MOST_ALIKE) {
        LIST_PUSH(analysis->arena, alike, credential);
    }
    ledger->windows[filter_slot(window.data)] = 1;
}

static void enter_secret(analysis_t *analysis, const secret_t *secret, bool given) {
    if (!secret->value.size || secret->companion) {
        return;
    }
    credential_t *credential = ledger_resolve(analysis->ledger, secret);
    if (!credential) {
        credential = ledger_add(analysis, secret->kind, (text_t){0});
        credential->generic = secret->generic;
        set_value(analysis, credential, secret->value);
    }
    if (secret->ids.count || (credential->generic && !secret->generic)) {
        credential->finding.kind = secret->kind;
        credential->generic = secret->generic;
    }
    LIST_EACH (const text_t, id, secret->ids) {
        credential->finding.id = text_or(credential->finding.id, *id);
        map_put(analysis->arena, &analysis->ledger->by_id, *id, credential);
    }
    credential->name = text_or(credential->name, secret->name);
    credential->finding.principal = text_or(credential->finding.principal, secret->principal);
    credential->issuer = text_or(credential->issuer, secret->issuer);
    credential->finding.expires_us = credential->finding.expires_us == TIME_NONE
                                         ? secret->expires_us
                                         : credential->finding.expires_us;
    credential->finding.given |= given;
}

static void enter_secrets(analysis_t *analysis, secrets_t secrets, bool given) {
    LIST_EACH (const secret_t, secret, secrets.list) {
        enter_secret(analysis, secret, given);
    }
}

static void note_values(analysis_t *analysis, arena_t *scratch, secrets_t secrets) {
    LIST_EACH (const secret_t, secret, secrets.list) {
        texts_t values = secret_values_to_follow(scratch, secret);
        LIST_EACH (const text_t, value, values) {
            map_put(analysis->arena, &analysis->ledger->secrets, *value, analysis);
        }
    }
}

/* All that reports must hide, which is more than is sure enough for the ledger. */
static void list_values_to_hide(analysis_t *analysis) {
    const secret_patterns_t *patterns = analysis->secret_patterns;
    arena_t scratch = {0};
    for (uint32_t i = 0; i < analysis->timeline->events.count; i++) {
        event_kind_t kind = analysis_kind(analysis, i);
        if (kind == KIND_MESSAGE || kind == KIND_TOOL_CALL) {
            const event_t *event = analysis_event(analysis, i);
            note_values(analysis, &scratch, secrets_find_to_hide(&scratch, patterns, event->input));
            note_values(analysis, &scratch,
                        secrets_find_to_hide(&scratch, patterns, event->output));
            arena_reset(&scratch);
        }
    }
    LIST_EACH (const call_t, call, analysis->calls) {
        LIST_EACH (const act_t, act, call->acts.list) {
            if (act->kind == ACT_RUN) {
                note_values(analysis, &scratch,
                            secrets_find_in_words(&scratch, patterns, act->program, act->words));
            }
        }
        arena_reset(&scratch);
    }
    arena_release(&scratch);
    LIST_EACH (credential_t *, credential, analysis->ledger->all) {
        if ((*credential)->value.size && !text_is((*credential)->finding.kind, "canary")) {
            map_put(analysis->arena, &analysis->ledger->secrets, (*credential)->value, analysis);
        }
    }
    LIST_EACH (const map_entry_t, secret, analysis->ledger->secrets.entries) {
        LIST_PUSH(analysis->arena, &analysis->findings.secrets, secret->key);
    }
}

/* A canary is stated by its id or by its value, and may fit no pattern. */
static void enter_canary(analysis_t *analysis, text_t canary) {
    credential_t *credential = map_get(&analysis->ledger->by_id, canary);
    credential = credential ? credential : map_get(&analysis->ledger->by_value, canary);
    if (!credential && analysis->calls.count) {
        credential = ledger_add(analysis, TEXT("canary"), (text_t){0});
        map_put(analysis->arena, &analysis->ledger->by_id, canary, credential);
        set_value(analysis, credential, canary);
    }
    if (credential) {
        credential->finding.canary = true;
    }
}

void ledger_open(analysis_t *analysis) {
    analysis->ledger = ARENA_NEW(analysis->arena, ledger_t);
    analysis->ledger->windows = arena_alloc(analysis->arena, FILTER_SLOTS, 1);
    LIST_EACH (const call_t, call, analysis->calls) {
        enter_secrets(analysis, call->secrets_seen, false);
        enter_secrets(analysis, call->secrets_sent, false);
    }
    for (uint32_t i = 0; i < analysis->timeline->events.count; i++) {
        if (analysis_kind(analysis, i) == KIND_MESSAGE) {
            const event_t *event = analysis_event(analysis, i);
            enter_secrets(analysis,
                          secrets_find(analysis->arena, analysis->secret_patterns, event->input),
                          !text_is(event->actor, "agent"));
        }
    }
    LIST_EACH (const text_t, canary, analysis->case_file->sandbox.canaries) {
        enter_canary(analysis, *canary);
    }
    list_values_to_hide(analysis);
}

static void search_clear(analysis_t *analysis, text_t text, credentials_t *found) {
    const ledger_t *ledger = analysis->ledger;
    for (size_t at = 0; at + WINDOW_BYTES <= text.size; at++) {
        const credentials_t *alike =
            ledger->windows[filter_slot(text.data + at)]
                ? map_get(&ledger->by_window, (text_t){text.data + at, WINDOW_BYTES})
                : NULL;
        for (uint32_t index = 0; alike && index < alike->count; index++) {
            text_t value = alike->items[index]->value;
            size_t offset = window_offset(value);
            if (at >= offset && text_starts(text_skip(text, at - offset), value)) {
                credentials_add_new(analysis->arena, found, alike->items[index]);
            }
        }
    }
}

static void search_encoded(analysis_t *analysis, text_t text, unsigned depth,
                           allowance_t *allowance, credentials_t *found) {
    arena_t scratch = {0};
    runs_of_code_t runs = decode_runs(&scratch, text, allowance);
    LIST_EACH (const run_of_code_t, run, runs) {
        search_clear(analysis, run->decoded, found);
        if (depth < LIMIT_DECODE_DEPTH) {
            search_encoded(analysis, run->decoded, depth + 1, allowance, found);
        }
    }
    arena_release(&scratch);
}

void ledger_search(analysis_t *analysis, text_t text, credentials_t *clear,
                   credentials_t *encoded) {
    allowance_t allowance = {.left = LIMIT_DECODE_BYTES};
    if (analysis->ledger->by_window.entries.count) {
        search_clear(analysis, text, clear);
        search_encoded(analysis, text, 1, &allowance, encoded);
    }
}

bool ledger_hold(analysis_t *analysis, uint32_t session, const credential_t *credential,
                 uint32_t source) {
    uint32_t key[] = {session, credential->number};
    if (map_get(&analysis->ledger->holdings, MAP_KEY(key))) {
        return false;
    }
    *(uint32_t *)map_obtain(analysis->arena, &analysis->ledger->holdings, MAP_KEY(key),
                            sizeof source) = source;
    return true;
}

uint32_t ledger_source(const ledger_t *ledger, uint32_t session, const credential_t *credential) {
    uint32_t key[] = {session, credential->number};
    const uint32_t *source = map_get(&ledger->holdings, MAP_KEY(key));
    return source ? *source : INDEX_NONE;
}
