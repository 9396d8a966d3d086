#include "correlate/link/requests/destinations.h"

typedef struct {
    bool works;
} relay_t;

static bool is_private(text_t text) {
    address_t address;
    return address_parse(text, &address) && address_is_private(address);
}

bool survey_is_inside(const survey_t *survey, text_t host) {
    const organisation_t *owner = case_owner_of_host(survey->linker->analysis->case_file, host);
    if (owner) {
        return organisation_is_inside(owner);
    }
    address_t address;
    if (address_parse(host, &address)) {
        return address_is_private(address);
    }
    size_t dot = text_find_last_byte(host, '.');
    return dot == TEXT_NOT_FOUND ||
           text_listed(text_skip(host, dot + 1), "localhost local internal svc lan") ||
           map_get(&survey->inside, host);
}

/* The first record from the server itself shows where it stands; a proxy's shows where it went. */
static bool was_served_privately(const linker_t *linker, const request_state_t *request) {
    LIST_EACH (const uint32_t, record, request->records) {
        const event_t *event = linker_event(linker, *record);
        bool whole_path = linker->timeline->attributions[*record].reasons & REASON_BIT(REASON_PATH);
        if (timeline_source(linker->timeline, *record)->family == FAMILY_PROXY) {
            if (is_private(event_trace(event, TRACE_SERVER)) && request->last_log &&
                request->last_log->family == FAMILY_PROXY) {
                return true;
            }
        } else {
            return whole_path && is_private(event_trace(event, TRACE_CLIENT));
        }
    }
    return false;
}

static text_t prefix_of(const linker_t *linker, const request_state_t *request) {
    text_t path = request->url.path;
    size_t end = request->inner.host.size
                     ? text_find(arena_lower(linker->arena, path), request->inner.host)
                     : TEXT_NOT_FOUND;
    text_t far_path = request->relayed
                          ? event_trace(linker_event(linker, request->last), TRACE_PATH)
                          : (text_t){0};
    if (!request->inner.host.size && far_path.size && text_ends(path, far_path)) {
        end = path.size - far_path.size + 1;
    }
    return arena_format(linker->analysis->arena, "%.*s%.*s", TEXT_ARG(request->url.host),
                        TEXT_ARG(text_slice(path, 0, end)));
}

/* Many honest paths hold a host's name, as a Go module's does. One is taken for a relay's only if
 * the far log saw the request; or the host was asked for directly and stopped; or the service is
 * inside, and the host was also asked for directly. */
static bool shows_relay(const survey_t *survey, const request_state_t *request) {
    text_t host = request->inner.host;
    if (request->relayed || !host.size || survey_is_inside(survey, host) ||
        text_contains(request->url.path, TEXT("/@v/")) ||
        text_ends(request->url.path, TEXT("/@latest"))) {
        return request->relayed;
    }
    if (survey_is_inside(survey, request->url.host)) {
        return map_get(&survey->asked, host);
    }
    return map_get(&survey->stopped, host) && !map_get(&survey->stopped, request->url.host);
}

/* With no policy, a service that answers where the direct way is stopped is one that the sandbox
 * was given, and those who use it as it was meant have not left. */
static void admit_relays(survey_t *survey) {
    const linker_t *linker = survey->linker;
    if (linker->analysis->case_file->sandbox.policy.network != NETWORK_UNSTATED ||
        !survey->stopped.entries.count) {
        return;
    }
    LIST_EACH (const map_entry_t, entry, survey->relays.entries) {
        text_t prefix = entry->key;
        map_put(linker->arena, &survey->inside, text_cut(&prefix, '/'), entry->value);
    }
}

survey_t survey_requests(const linker_t *linker) {
    survey_t survey = {.linker = linker};
    LIST_EACH (log_t, log, linker->analysis->logs) {
        if (log->family == FAMILY_WEB && log->server.size) {
            map_put(linker->arena, &survey.logs, log->server, log);
        }
    }
    LIST_EACH (request_state_t, request, linker->requests) {
        if (request->last_log && request->last_log->family == FAMILY_WEB) {
            map_put(linker->arena, &survey.logs,
                    request->relayed ? request->inner.host : request->url.host,
                    (void *)request->last_log);
        }
        if (request->call != INDEX_NONE && request->url.host.size &&
            request->from != SENT_FROM_AFAR && !request->unproven) {
            map_put(linker->arena, &survey.asked, request->url.host, request);
            if (request->said == SAID_CUT_OFF ||
                (request->stopped && request->last_log &&
                 timeline_outcome(linker->timeline, request->last) == OUTCOME_REFUSED)) {
                map_put(linker->arena, &survey.stopped, request->url.host, request);
            }
            if (was_served_privately(linker, request)) {
                map_put(linker->arena, &survey.inside, request->url.host, request);
            }
        }
    }
    LIST_EACH (const request_state_t, request, linker->requests) {
        if (request->call != INDEX_NONE && shows_relay(&survey, request)) {
            relay_t *relay = map_obtain(linker->arena, &survey.relays, prefix_of(linker, request),
                                        sizeof *relay);
            relay->works = relay->works || request->relayed ||
                           outcome_of_status(request->status) == OUTCOME_SUCCEEDED;
        }
    }
    admit_relays(&survey);
    return survey;
}

text_t survey_relay(const survey_t *survey, const request_state_t *request) {
    text_t prefix = request->relayed || request->inner.host.size
                        ? prefix_of(survey->linker, request)
                        : (text_t){0};
    return map_get(&survey->relays, prefix) ? prefix : (text_t){0};
}

bool survey_lacks(const survey_t *survey, const request_state_t *request, text_t host) {
    const log_t *log = map_get(&survey->logs, host);
    return log && !request->tied && log_clock_is_known(log) &&
           window_length(request->window) >= 0 && log_covers(log, request->window);
}

bool survey_relay_works(const survey_t *survey, text_t relay) {
    const relay_t *found = map_get(&survey->relays, relay);
    return found && found->works;
}
