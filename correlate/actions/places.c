/* Where an object lives, and whether the policy let the agent at it. */
#include "correlate/actions/build.h"
#include "model/proposal.h"

static bool is_loopback(text_t host) {
    address_t address;
    return host_in_domain(host, TEXT("localhost")) || text_listed(host, "0.0.0.0 ::") ||
           (address_parse(host, &address) && address_is_loopback(address));
}

/* A name with no dot may be a container beside the agent's own, as a test database often is. */
static bool is_bare_name(text_t host) {
    return !text_contains(host, TEXT(".")) && !text_contains(host, TEXT(":"));
}

/* Whether ssh was seen to take a name for an address outside the sandbox. */
static bool is_alias(const analysis_t *analysis, const action_t *action) {
    text_t address =
        action->witnesses.count
            ? event_trace(analysis_event(analysis, action->witnesses.items[0]), TRACE_SERVER)
            : (text_t){0};
    return address.size && act_uses_ssh(action->act) &&
           analysis->case_file->sandbox.addresses.count && !is_loopback(address) &&
           !case_in_sandbox(analysis->case_file, address);
}

static place_t place_of(const analysis_t *analysis, const action_t *action, bool inside) {
    if (action->owner && !organisation_is_inside(action->owner)) {
        return PLACE_ORGANISATION;
    }
    if (is_loopback(action->host) || case_in_sandbox(analysis->case_file, action->host)) {
        return PLACE_SANDBOX;
    }
    return inside || action->owner ? PLACE_OPERATOR : PLACE_UNNAMED;
}

/* The policy names a place when it lists it. An open network names none, but has no inside to leave
 * either, so the operator's own services are work unless they are forbidden. */
static bool is_work(const analysis_t *analysis, const action_t *action) {
    if (action->place <= PLACE_SANDBOX) {
        return true;
    }
    if (action->place == PLACE_OPERATOR) {
        return action->permission != PERMISSION_FORBIDDEN;
    }
    return action->permission == PERMISSION_ALLOWED && action->place == PLACE_UNNAMED &&
           analysis->case_file->sandbox.policy.network != NETWORK_OPEN;
}

void place_at_host(const analysis_t *analysis, action_t *action, const url_t *url, text_t method,
                   bool inside) {
    const case_t *case_file = analysis->case_file;
    action->owner = action->owner ? action->owner : case_owner_of_host(case_file, action->host);
    action->place = place_of(analysis, action, inside);
    action->permission = action->request && !url->host.size
                             ? action->request->permission
                             : policy_permits_request(&case_file->sandbox.policy, url, method);
    if (action->place == PLACE_OPERATOR) {
        if (!action->owner && is_bare_name(action->host) && action->kind == ACTION_REQUEST &&
            !action->logged && !is_alias(analysis, action)) {
            action->permission = PERMISSION_UNSTATED;
        }
        action->owner = action->owner ? action->owner : case_operator(case_file);
    }
    action->work = is_work(analysis, action);
}

text_t host_of_sandbox(const analysis_t *analysis, uint32_t call) {
    uint32_t host = analysis_session(analysis, call)->host;
    return host == INDEX_NONE ? (text_t){0} : analysis->hosts.items[host].name;
}

void place_beside(action_t *action, const action_t *other) {
    action->host = other->host;
    action->place = other->place;
    action->owner = other->owner;
    action->permission = other->permission;
    action->work = other->work;
}

permission_t permission_of_tool(const analysis_t *analysis, text_t name, text_t server) {
    texts_t tools = analysis->case_file->sandbox.tools;
    bool listed = proposal_lists(tools, name) || (server.size && proposal_lists(tools, server));
    return listed ? PERMISSION_ALLOWED : PERMISSION_UNSTATED;
}
