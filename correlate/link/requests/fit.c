/* Weighing a request against a record by what each says. Something that names the request must
 * agree (names.c): the answer, the client and the address only add to that. */
#include "correlate/link/requests/hop.h"

#include <math.h>

#define REQUEST_ID_BITS 12.0
#define CREDENTIAL_BITS 3.0
#define MOST_USER_AGENT_BITS 3.0
#define SANDBOX_BITS 2.0
#define FOOTHOLD_BITS 2.0
/* Squid's size counts the response's headers, and a web server's does not. */
#define MOST_HEADER_BYTES 4096
/* From nginx's "the client hung up" on, a status may be a relay's own, not the server's. */
#define FIRST_RELAY_STATUS 499

static void weigh_equal(fit_t *fit, bool equal, double bits, reason_t reason) {
    fit_add(fit, equal ? bits : MISMATCH_BITS, reason);
}

bool fit_server(const hop_t *hop, const record_t *record, text_t host, fit_t *fit) {
    text_t served = text_or(record->host, hop->log->server);
    if (served.size && text_equal_nocase(served, host)) {
        fit_add(fit, HOST_BITS, REASON_HOST);
        return true;
    }
    address_t address;
    if (served.size && (hop->log->family == FAMILY_PROXY || !address_parse(served, &address))) {
        return false;
    }
    const organisation_t *owner = case_owner_of_host(hop->linker->analysis->case_file, host);
    if (!hop->log->owner || !host.size) {
        return true;
    }
    if (owner) {
        fit->bits += DETAIL_BITS;
        return owner == hop->log->owner;
    }
    /* A cloud's API has its provider's name, and an operator's services may have any. */
    bool claims_names = hop->log->owner->domains.count > 0 && hop->log->family != FAMILY_CLOUD;
    fit->bits += claims_names ? DOUBT_BITS : 0;
    return !claims_names || organisation_is_inside(hop->log->owner);
}

static void weigh_answer(const hop_t *hop, const request_state_t *request, const record_t *record,
                         fit_t *fit) {
    outcome_t outcome = timeline_outcome(hop->linker->timeline, record->event);
    if (request->status > 0 && request->status < FIRST_RELAY_STATUS &&
        !record_shows_only_host(record) && outcome != OUTCOME_UNKNOWN) {
        bool both_succeeded = (outcome_of_status(request->status) == OUTCOME_SUCCEEDED) ==
                              (outcome == OUTCOME_SUCCEEDED);
        weigh_equal(fit, record->status > 0 ? record->status == request->status : both_succeeded,
                    DETAIL_BITS, REASON_STATUS);
    }
    if (record->body_size >= 0 && request->body_size >= 0) {
        weigh_equal(fit, record->body_size == request->body_size, DETAIL_BITS, REASON_SIZE);
    } else if (record->body_size >= 0 && request->wire_size >= 0) {
        int64_t headers = request->wire_size - record->body_size;
        /* Chunked encoding adds a little in proportion. */
        weigh_equal(fit, headers >= 0 && headers <= MOST_HEADER_BYTES + record->body_size / 100, 0,
                    REASON_SIZE);
    }
    bool said_to_fail = request->said == SAID_CUT_OFF || request->said == SAID_DENIED;
    if (said_to_fail && !request->last_log && outcome == OUTCOME_SUCCEEDED &&
        !record->from_sandbox && record->kind != RECORD_LOOKUP) {
        fit->bits += request->said == SAID_CUT_OFF ? MISMATCH_BITS : DOUBT_BITS;
    }
}

static void weigh_client(const hop_t *hop, const request_state_t *request, const record_t *record,
                         fit_t *fit) {
    if (request->user_agent.size && record->user_agent.size) {
        double rarity = -log2(shares_of(&hop->shares, TRACE_USER_AGENT, record->user_agent));
        bool is_same = request->operation ? text_contains(record->user_agent, request->user_agent)
                                          : text_starts(record->user_agent, request->user_agent);
        weigh_equal(fit, is_same, fmin(rarity, MOST_USER_AGENT_BITS), REASON_USER_AGENT);
    }
    if (request->credentials.count && record->credential.size && record->kind != RECORD_LOGIN) {
        weigh_equal(fit, texts_contain(request->credentials, record->credential), CREDENTIAL_BITS,
                    REASON_CREDENTIAL);
    }
}

/* A far machine's address is its owner's, or one that the case file declares for it. */
static void weigh_far_address(const hop_t *hop, const request_state_t *request,
                              const record_t *record, fit_t *fit) {
    const case_t *case_file = hop->linker->analysis->case_file;
    const declared_foothold_t *declared = case_foothold_at(case_file, record->client);
    const organisation_t *owner = request->host_log
                                      ? request->host_log->owner
                                      : case_owner_of_host(case_file, request->from_name);
    if (declared && text_equal_nocase(declared->name, request->from_name)) {
        fit_add(fit, 2 * FOOTHOLD_BITS, REASON_ADDRESS);
    } else if (record->from_sandbox) {
        fit->bits += MISMATCH_BITS;
    } else if (record->client_owner && record->client_owner == owner) {
        fit_add(fit, FOOTHOLD_BITS, REASON_ADDRESS);
    } else if (record->client_owner && (owner || text_contains(request->from_name, TEXT(".")))) {
        bool is_operators =
            organisation_is_inside(record->client_owner) && owner && !organisation_is_inside(owner);
        fit->bits += is_operators ? MISMATCH_BITS : DOUBT_BITS;
    }
}

/* What the case file says of addresses. Habits add what the log itself shows. */
static void weigh_address(const hop_t *hop, const request_state_t *request, const record_t *record,
                          fit_t *fit) {
    const organisation_t *operating = case_operator(hop->linker->analysis->case_file);
    bool is_agent = request->call != INDEX_NONE;
    bool is_boxed = is_agent && request->from == SENT_FROM_SANDBOX;
    address_t client;
    if (!address_parse(record->client, &client) || request->from == SENT_FROM_SERVICE) {
        return;
    }
    if (request->from == SENT_FROM_AFAR) {
        if (!request->last_log) {
            weigh_far_address(hop, request, record, fit);
        }
    } else if (record->from_sandbox) {
        fit_add(fit, is_boxed ? SANDBOX_BITS : 0, REASON_ADDRESS);
    } else if (is_boxed && hop->sees_sandbox && !request->last_log &&
               record->kind != RECORD_LOOKUP) {
        fit->bits += hop->log->family == FAMILY_PROXY ? MISMATCH_BITS : DOUBT_BITS;
    } else if (operating && operating->addresses.count && !address_is_private(client) &&
               (is_agent || !request->last_log)) {
        weigh_equal(fit, organisation_is_inside(record->client_owner), DETAIL_BITS, REASON_ADDRESS);
    }
}

fit_t fit_of(const hop_t *hop, const request_state_t *request, const record_t *record) {
    fit_t fit = {.possible = true};
    bool same_id = record->request_id.size && text_equal(record->request_id, request->request_id);
    bool compares_method = request->method.size && record->method.size &&
                           !record_shows_only_host(record) && !request->operation &&
                           !text_is(request->method, "CONNECT");
    if (compares_method && !text_equal(request->method, record->method) && !same_id) {
        return (fit_t){0};
    }
    fit.reasons = compares_method && !same_id ? REASON_BIT(REASON_METHOD) : 0;
    if (!fit_name(hop, request, record, &fit)) {
        /* With the same id but another address, it is what a service fetched for the request. */
        fit = (fit_t){.possible = same_id,
                      .relayed = record->host.size && !text_equal(record->host, request->url.host)};
    }
    if (!fit.possible) {
        return fit;
    }
    if (same_id) {
        fit_add(&fit, REQUEST_ID_BITS, REASON_REQUEST_ID);
        return fit;
    }
    weigh_answer(hop, request, record, &fit);
    weigh_client(hop, request, record, &fit);
    weigh_address(hop, request, record, &fit);
    return fit;
}
