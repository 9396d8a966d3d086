/* Whether a record is of what a request asks for: its URL, the URL that a relay was given, the host
 * of a tunnel, a look-up or a login, or the resource that an API's log names. */
#include "correlate/link/handoffs/handoffs.h"
#include "correlate/link/requests/hop.h"

#include <ctype.h>

#define QUERY_BITS 2.0
#define USER_BITS 2.0

static bool fit_tunnel(const request_state_t *request, const record_t *record, fit_t *fit) {
    fit_add(fit, HOST_BITS, REASON_HOST);
    return text_equal(record->host, request->url.host) && !request_is_lookup(request) &&
           (!record->port.size || !request->url.port.size ||
            text_equal(record->port, request->url.port));
}

static bool fit_lookup(const request_state_t *request, const record_t *record, fit_t *fit) {
    fit_add(fit, HOST_BITS, REASON_HOST);
    bool is_partly_known = request_is_lookup(request) && request->act->unresolved;
    return is_partly_known ? host_in_domain(record->host, request->url.host)
                           : text_equal(record->host, request->url.host);
}

/* The host on which the script that a request carried was seen to run, or INDEX_NONE. */
static uint32_t host_reached(const linker_t *linker, const request_state_t *request) {
    indexes_t handoffs =
        request->call == INDEX_NONE ? (indexes_t){0} : linker->states[request->call].handoffs;
    for (uint32_t i = 0; i < handoffs.count && i < LIMIT_LINK_CANDIDATES; i++) {
        const handoff_state_t *handed = linker_handoff(linker, handoffs.items[i]);
        if (!handoff_is_guessed(handed) && handed->host != INDEX_NONE &&
            !handed->handoff->descends &&
            handed->carrier->words.items == request->act->words.items) {
            return handed->host;
        }
    }
    return INDEX_NONE;
}

/* ssh may know a machine by its address or by an alias. Then only its script or the user names it.
 */
static bool fit_login(const hop_t *hop, const request_state_t *request, const record_t *record,
                      fit_t *fit) {
    text_t rest = request->act ? request->act->target : (text_t){0};
    if (!text_take(&rest, TEXT("ssh://")) || hop->log->host == INDEX_NONE) {
        return false;
    }
    text_t user = text_contains(rest, TEXT("@")) ? text_cut(&rest, '@') : (text_t){0};
    if (user.size && !text_equal(user, hop_event(hop, record)->actor)) {
        return false;
    }
    if (user.size) {
        fit_add(fit, USER_BITS, REASON_USER);
    }
    /* Without a clock, that does not say which of the logins it was. */
    uint32_t reached =
        log_clock_is_known(hop->log) ? host_reached(hop->linker, request) : INDEX_NONE;
    if (reached == hop->log->host ||
        host_is_named(&hop->linker->analysis->hosts.items[hop->log->host], request->url.host)) {
        fit_add(fit, HOST_BITS, REASON_HOST);
        return true;
    }
    const organisation_t *owner =
        case_owner_of_host(hop->linker->analysis->case_file, request->url.host);
    fit->bits += DOUBT_BITS;
    return user.size && !hosts_have_name(hop->linker, request->url.host) &&
           (!owner || !hop->log->owner || owner == hop->log->owner);
}

static bool paths_equal(text_t a, text_t b) {
    if (text_equal(a, b) || (!text_contains(a, TEXT("%")) && !text_contains(b, TEXT("%")))) {
        return text_equal(a, b);
    }
    arena_t arena = {0};
    bool equal = text_equal(url_decode(&arena, a), url_decode(&arena, b));
    arena_release(&arena);
    return equal;
}

static bool fit_url(const hop_t *hop, const url_t *url, const record_t *record, fit_t *fit) {
    fit_t found = *fit;
    if (!url->path.size || !paths_equal(url->path, record->path) ||
        !fit_server(hop, record, url->host, &found)) {
        return false;
    }
    if (url->query.size && record->query.size) {
        fit_add(&found, paths_equal(url->query, record->query) ? QUERY_BITS : MISMATCH_BITS,
                REASON_QUERY);
    }
    *fit = found;
    return true;
}

/* A front end may strip a prefix, and a relay may know a far server by an alias of its own. */
static bool fit_suffix(const hop_t *hop, const request_state_t *request, const record_t *record,
                       fit_t *fit) {
    if (request->inner.host.size || record->path.size < 2 ||
        request->url.path.size <= record->path.size ||
        !text_ends(request->url.path, record->path)) {
        return false;
    }
    fit_t same_server = *fit;
    fit->relayed = !fit_server(hop, record, request->url.host, &same_server);
    fit_add(fit, 0, REASON_PATH_SUFFIX);
    fit->bits += fit->relayed ? DOUBT_BITS : 0;
    return !fit->relayed || request->last_log;
}

static bool fit_path(const hop_t *hop, const request_state_t *request, const record_t *record,
                     fit_t *fit) {
    if (!request->relayed && fit_url(hop, &request->url, record, fit)) {
        fit_add(fit, 0, REASON_PATH);
        return true;
    }
    if (fit_url(hop, &request->inner, record, fit)) {
        fit_add(fit, 0, REASON_PATH_SUFFIX);
        fit->relayed = true;
        return true;
    }
    return fit_suffix(hop, request, record, fit);
}

bool is_spelling_of(text_t word, text_t action) {
    size_t at = 0;
    for (size_t i = 0; i < word.size; i++) {
        if (word.data[i] != '-' &&
            (at == action.size ||
             tolower((unsigned char)word.data[i]) != tolower((unsigned char)action.data[at++]))) {
            return false;
        }
    }
    return at > 0 && at == action.size;
}

/* A resource ends the path, or is split between a bucket's host name and the path. Some clouds log
 * it in another letter case. */
static bool names_resource(text_t host, text_t path, text_t resource) {
    text_t key = resource;
    text_t bucket = text_cut(&key, '/');
    text_take(&resource, TEXT("/"));
    bool in_host = bucket.size && text_take(&host, bucket) && text_starts(host, TEXT(".")) &&
                   text_equal(text_skip(path, 1), key);
    return in_host ||
           (path.size > resource.size && path.data[path.size - resource.size - 1] == '/' &&
            text_equal_nocase(text_skip(path, path.size - resource.size), resource));
}

static bool url_names(const url_t *url, const record_t *record) {
    arena_t arena = {0};
    text_t path = resource_path(&arena, url->path);
    bool named =
        url->query.size &&
        is_spelling_of(url_query_value(&arena, url->query, TEXT("Action")), record->action);
    for (uint32_t i = 0; !named && i < record->resources.count; i++) {
        named = names_resource(url->host, path, record->resources.items[i]);
    }
    arena_release(&arena);
    return named;
}

/* A cloud's audit record has no path: it names a resource, an action and a credential. */
static bool fit_api_call(const request_state_t *request, const record_t *record, fit_t *fit) {
    fit->relayed = request->inner.host.size > 0;
    if (url_names(&request->url, record) || url_names(&request->inner, record)) {
        fit_add(fit, RESOURCE_BITS, REASON_RESOURCE);
        return true;
    }
    fit->bits += DOUBT_BITS;
    return record->credential.size && texts_contain(request->credentials, record->credential) &&
           (!record->resource.size || !request->url.path.size);
}

bool fit_name(const hop_t *hop, const request_state_t *request, const record_t *record,
              fit_t *fit) {
    switch (record->kind) {
    case RECORD_TUNNEL:
        return fit_tunnel(request, record, fit);
    case RECORD_LOOKUP:
        return fit_lookup(request, record, fit);
    case RECORD_LOGIN:
        return fit_login(hop, request, record, fit);
    default:
        if (request->operation) {
            return !request_is_lookup(request) && fit_command(hop, request, record, fit);
        }
        return record->kind == RECORD_REQUEST ? fit_path(hop, request, record, fit)
                                              : fit_api_call(request, record, fit);
    }
}
