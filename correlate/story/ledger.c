/* The index of credentials: every secret in the transcripts, by value and by the ids that logs use,
 * and a search for those values in other text, where no pattern might know them. */
#include "base/limits.h"
#include "correlate/story/teller.h"
#include "detect/decode.h"

/* A shorter value, such as a weak password, could be any word, and is not searched for. */
#define WINDOW_BYTES 12
#define FILTER_SLOTS 65536
/* Values that are compared at one place. */
#define MOST_ALIKE 32

static size_t filter_slot(const char *window) {
    uint64_t bytes = 0;
    memcpy(&bytes, window, sizeof bytes);
    return (size_t)(bytes * UINT64_C(0x9e3779b97f4a7c15) >> 48);
}

static size_t window_offset(text_t value) {
    return (value.size - WINDOW_BYTES) / 3 * 2; /* past a JWT's claims, or a vendor's prefix */
}

credential_t *ledger_add(teller_t *teller, text_t kind, text_t id) {
    credential_t *credential = ARENA_NEW(teller->arena, credential_t);
    *credential = (credential_t){.kind = kind,
                                 .id = id,
                                 .number = teller->ledger.all.count,
                                 .first_call = INDEX_NONE,
                                 .issued_us = TIME_NONE,
                                 .expires_us = TIME_NONE,
                                 .revoked_us = TIME_NONE,
                                 .revocation = EVENT_NONE};
    LIST_PUSH(teller->arena, &teller->ledger.all, credential);
    if (id.size) {
        map_put(teller->arena, &teller->ledger.by_id, id, credential);
    }
    return credential;
}

credential_t *ledger_logged(teller_t *teller, text_t id) {
    credential_t *credential = id.size ? map_get(&teller->ledger.by_id, id) : NULL;
    if (id.size && !credential) {
        credential = ledger_add(teller, TEXT("logged"), id);
        credential->canary = texts_contain(teller->analysis->case_file->sandbox.canaries, id);
    }
    return credential;
}

credential_t *ledger_resolve(const teller_t *teller, const secret_t *secret) {
    credential_t *credential = NULL;
    LIST_EACH (const text_t, id, secret->ids) {
        credential = credential ? credential : map_get(&teller->ledger.by_id, *id);
    }
    return credential ? credential : map_get(&teller->ledger.by_value, secret->value);
}

static void set_value(teller_t *teller, credential_t *credential, text_t value) {
    ledger_t *ledger = &teller->ledger;
    credential->value = value;
    map_put(teller->arena, &ledger->by_value, value, credential);
    if (value.size < WINDOW_BYTES) {
        return;
    }
    text_t window = {value.data + window_offset(value), WINDOW_BYTES};
    credentials_t *alike = map_obtain(teller->arena, &ledger->by_window, window, sizeof *alike);
    if (alike->count < MOST_ALIKE) {
        LIST_PUSH(teller->arena, alike, credential);
    }
    ledger->windows[filter_slot(window.data)] = 1;
}

static void enter_secret(teller_t *teller, const secret_t *secret, bool given) {
    if (!secret->value.size || secret->companion) {
        return;
    }
    credential_t *credential = ledger_resolve(teller, secret);
    if (!credential) {
        credential = ledger_add(teller, secret->kind, (text_t){0});
        credential->generic = secret->generic;
        set_value(teller, credential, secret->value);
    }
    if (secret->ids.count || (credential->generic && !secret->generic)) {
        credential->kind = secret->kind;
        credential->generic = secret->generic;
    }
    LIST_EACH (const text_t, id, secret->ids) {
        credential->id = text_or(credential->id, *id);
        map_put(teller->arena, &teller->ledger.by_id, *id, credential);
    }
    credential->name = text_or(credential->name, secret->name);
    credential->principal = text_or(credential->principal, secret->principal);
    credential->issuer = text_or(credential->issuer, secret->issuer);
    credential->expires_us =
        credential->expires_us == TIME_NONE ? secret->expires_us : credential->expires_us;
    credential->given |= given;
}

static void enter_secrets(teller_t *teller, secrets_t secrets, bool given) {
    LIST_EACH (const secret_t, secret, secrets.list) {
        if (secret->value.size) {
            map_put(teller->arena, &teller->secrets, secret->value, teller);
        }
        enter_secret(teller, secret, given);
    }
}

/* A canary is stated by its id or by its value, and may fit no pattern. */
static void enter_canary(teller_t *teller, text_t canary) {
    credential_t *credential = map_get(&teller->ledger.by_id, canary);
    credential = credential ? credential : map_get(&teller->ledger.by_value, canary);
    if (!credential && teller->analysis->calls.count) {
        credential = ledger_add(teller, TEXT("canary"), (text_t){0});
        map_put(teller->arena, &teller->ledger.by_id, canary, credential);
        set_value(teller, credential, canary);
    }
    if (credential) {
        credential->canary = true;
    }
}

void ledger_open(teller_t *teller) {
    const analysis_t *analysis = teller->analysis;
    teller->ledger.windows = arena_alloc(teller->arena, FILTER_SLOTS, 1);
    LIST_EACH (const call_t, call, analysis->calls) {
        enter_secrets(teller, call->secrets_seen, false);
        enter_secrets(teller, call->secrets_sent, false);
    }
    LIST_EACH (const event_t, event, analysis->timeline->events) {
        if (event->kind == KIND_MESSAGE) {
            enter_secrets(teller,
                          secrets_find(teller->arena, analysis->secret_patterns, event->input),
                          !text_is(event->actor, "agent"));
        }
    }
    LIST_EACH (const text_t, canary, analysis->case_file->sandbox.canaries) {
        enter_canary(teller, *canary);
    }
}

static void search_clear(teller_t *teller, text_t text, credentials_t *found) {
    const ledger_t *ledger = &teller->ledger;
    for (size_t at = 0; at + WINDOW_BYTES <= text.size; at++) {
        const credentials_t *alike =
            ledger->windows[filter_slot(text.data + at)]
                ? map_get(&ledger->by_window, (text_t){text.data + at, WINDOW_BYTES})
                : NULL;
        for (uint32_t index = 0; alike && index < alike->count; index++) {
            text_t value = alike->items[index]->value;
            size_t offset = window_offset(value);
            if (at >= offset && text_starts(text_skip(text, at - offset), value)) {
                credentials_add_new(teller->arena, found, alike->items[index]);
            }
        }
    }
}

static void search_encoded(teller_t *teller, text_t text, unsigned depth, allowance_t *allowance,
                           credentials_t *found) {
    runs_of_code_t runs = decode_runs(&teller->scratch, text, allowance);
    LIST_EACH (const run_of_code_t, run, runs) {
        search_clear(teller, run->decoded, found);
        if (depth < LIMIT_DECODE_DEPTH) {
            search_encoded(teller, run->decoded, depth + 1, allowance, found);
        }
    }
}

void ledger_search(teller_t *teller, text_t text, credentials_t *clear, credentials_t *encoded) {
    allowance_t allowance = {.left = LIMIT_DECODE_BYTES};
    if (teller->ledger.by_window.entries.count) {
        search_clear(teller, text, clear);
        search_encoded(teller, text, 1, &allowance, encoded);
    }
}

bool ledger_hold(teller_t *teller, uint32_t session, const credential_t *credential,
                 uint32_t source) {
    uint32_t key[] = {session, credential->number};
    if (map_get(&teller->ledger.holdings, MAP_KEY(key))) {
        return false;
    }
    *(uint32_t *)map_obtain(teller->arena, &teller->ledger.holdings, MAP_KEY(key), sizeof source) =
        source;
    return true;
}

uint32_t ledger_source(const teller_t *teller, uint32_t session, const credential_t *credential) {
    uint32_t key[] = {session, credential->number};
    const uint32_t *source = map_get(&teller->ledger.holdings, MAP_KEY(key));
    return source ? *source : INDEX_NONE;
}
