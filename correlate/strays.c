/* Telling the sandbox's traffic for forbidden places from everyone else's. */
#include "correlate/strays.h"

static bool is_forbidden_outside(const analysis_t *analysis, const event_t *event) {
    url_t url = {
        .host = text_or(event_trace(event, TRACE_HOST), event_trace(event, TRACE_SERVER)),
        .port = event_trace(event, TRACE_PORT),
        .path = event_trace(event, TRACE_PATH),
    };
    address_t address;
    const organisation_t *owner = case_owner_of_host(analysis->case_file, url.host);
    if (!url.host.size || (owner && owner == case_operator(analysis->case_file)) ||
        (address_parse(url.host, &address) && address_is_private(address))) {
        return false;
    }
    return policy_permits_request(&analysis->case_file->sandbox.policy, &url,
                                  event_trace(event, TRACE_METHOD)) != PERMISSION_ALLOWED;
}

/* A request to an allowed service that carries another organisation's name may have been relayed.
 */
static bool names_outsider(const analysis_t *analysis, const event_t *event) {
    LIST_EACH (const organisation_t, organisation, analysis->case_file->organisations) {
        LIST_EACH (const text_t, domain, organisation->domains) {
            if (organisation->role == ROLE_AFFECTED &&
                (text_contains(event_trace(event, TRACE_PATH), *domain) ||
                 text_contains(event_trace(event, TRACE_QUERY), *domain))) {
                return true;
            }
        }
    }
    return false;
}

/* Where the sandbox's addresses are not stated, any request that its proxy refused may be its. */
static bool may_be_from_sandbox(const analysis_t *analysis, uint32_t index) {
    const timeline_t *timeline = analysis->timeline;
    const event_t *event = analysis_event(analysis, index);
    if (event->kind != KIND_REQUEST) {
        const attribution_t *attribution = &timeline->attributions[index];
        return event->kind == KIND_CONNECTION &&
               (attribution->standing == STANDING_UNREPORTED || attribution->call != EVENT_NONE);
    }
    if (analysis->case_file->sandbox.addresses.count) {
        return case_in_sandbox(analysis->case_file, event_trace(event, TRACE_CLIENT));
    }
    return event->outcome == OUTCOME_REFUSED &&
           timeline_source(timeline, index)->family == FAMILY_PROXY;
}

bool strays_include(const analysis_t *analysis, uint32_t index) {
    const event_t *event = analysis_event(analysis, index);
    return analysis->call_of_event[index] == INDEX_NONE && may_be_from_sandbox(analysis, index) &&
           (is_forbidden_outside(analysis, event) ||
            (names_outsider(analysis, event) &&
             analysis->case_file->sandbox.policy.network != NETWORK_OPEN));
}

bool strays_show_missing_call(const analysis_t *analysis, uint32_t index) {
    const event_t *event = analysis_event(analysis, index);
    const attribution_t *attribution = &analysis->timeline->attributions[index];
    /* With no policy, a harness's own traffic cannot be told from an agent's. */
    bool judged = analysis->case_file->sandbox.policy.network != NETWORK_UNSTATED;
    return event->kind == KIND_REQUEST && event->outcome == OUTCOME_SUCCEEDED &&
           attribution->call == EVENT_NONE && attribution->standing != STANDING_HOUSEKEEPING &&
           strays_include(analysis, index) && (judged || names_outsider(analysis, event));
}
