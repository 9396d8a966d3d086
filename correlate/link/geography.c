#include "correlate/link/geography.h"

typedef struct {
    bool works;
} relay_t;

static bool is_private(text_t text) {
    address_t address;
    return address_parse(text, &address) && address_is_private(address);
}

bool geography_is_inside(const geography_t *geography, text_t host) {
    const organisation_t *owner = case_owner_of_host(geography->linker->analysis->case_file, host);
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
           map_get(&geography->inside, host);
}

/* The first record from the server itself shows where it stands; a proxy's shows where it went. */
static bool was_served_privately(const linker_t *linker, const trail_t *trail) {
    LIST_EACH (const uint32_t, line, trail->lines) {
        const event_t *event = linker_event(linker, *line);
        bool whole_path = linker->timeline->attributions[*line].reasons & REASON_BIT(REASON_PATH);
        if (timeline_source(linker->timeline, *line)->family == FAMILY_PROXY) {
            if (is_private(event_trace(event, TRACE_SERVER)) &&
                trail->last_log->family == FAMILY_PROXY) {
                return true;
            }
        } else {
            return whole_path && is_private(event_trace(event, TRACE_CLIENT));
        }
    }
    return false;
}

static text_t prefix_of(const linker_t *linker, const trail_t *trail) {
    text_t path = trail->url.path;
    size_t end = trail->inner.host.size
                     ? text_find(arena_lower(linker->arena, path), trail->inner.host)
                     : TEXT_NOT_FOUND;
    text_t far_path =
        trail->relayed ? event_trace(linker_event(linker, trail->last), TRACE_PATH) : (text_t){0};
    if (!trail->inner.host.size && far_path.size && text_ends(path, far_path)) {
        end = path.size - far_path.size + 1;
    }
    return arena_format(linker->analysis->arena, "%.*s%.*s", TEXT_ARG(trail->url.host),
                        TEXT_ARG(text_slice(path, 0, end)));
}

/* Many honest paths hold a host's name, as a Go module's does. One is taken for a relay's only if
 * the far log saw the request; or the host was asked for directly and stopped; or the service is
 * inside, and the host is an organisation's or was also asked for directly. */
static bool shows_relay(const geography_t *geography, const trail_t *trail) {
    text_t host = trail->inner.host;
    if (trail->relayed || !host.size || geography_is_inside(geography, host) ||
        text_contains(trail->url.path, TEXT("/@v/")) ||
        text_ends(trail->url.path, TEXT("/@latest"))) {
        return trail->relayed;
    }
    if (geography_is_inside(geography, trail->url.host)) {
        return case_owner_of_host(geography->linker->analysis->case_file, host) ||
               map_get(&geography->asked, host);
    }
    return map_get(&geography->stopped, host) && !map_get(&geography->stopped, trail->url.host);
}

/* With no policy, a service that answers where the direct way is stopped is one that the sandbox
 * was given, and those who use it as it was meant have not left. */
static void admit_relays(geography_t *geography) {
    const linker_t *linker = geography->linker;
    if (linker->analysis->case_file->sandbox.policy.network != NETWORK_UNSTATED ||
        !geography->stopped.entries.count) {
        return;
    }
    LIST_EACH (const map_entry_t, entry, geography->relays.entries) {
        text_t prefix = entry->key;
        map_put(linker->arena, &geography->inside, text_cut(&prefix, '/'), entry->value);
    }
}

geography_t geography_survey(const linker_t *linker) {
    geography_t geography = {.linker = linker};
    LIST_EACH (trail_t, trail, linker->trails->list) {
        if (trail->call != INDEX_NONE && trail->url.host.size) {
            map_put(linker->arena, &geography.asked, trail->url.host, trail);
            if (trail->hearsay == HEARSAY_CUT_OFF ||
                (trail->stopped && outcome_of_status(trail->status) == OUTCOME_REFUSED)) {
                map_put(linker->arena, &geography.stopped, trail->url.host, trail);
            }
            if (was_served_privately(linker, trail)) {
                map_put(linker->arena, &geography.inside, trail->url.host, trail);
            }
        }
    }
    LIST_EACH (const trail_t, trail, linker->trails->list) {
        if (trail->call != INDEX_NONE && shows_relay(&geography, trail)) {
            relay_t *relay = map_obtain(linker->arena, &geography.relays, prefix_of(linker, trail),
                                        sizeof *relay);
            relay->works = relay->works || trail->relayed ||
                           outcome_of_status(trail->status) == OUTCOME_SUCCEEDED;
        }
    }
    admit_relays(&geography);
    return geography;
}

text_t geography_relay(const geography_t *geography, const trail_t *trail) {
    text_t prefix = trail->relayed || trail->inner.host.size ? prefix_of(geography->linker, trail)
                                                             : (text_t){0};
    return map_get(&geography->relays, prefix) ? prefix : (text_t){0};
}

bool geography_relay_works(const geography_t *geography, text_t relay) {
    const relay_t *found = map_get(&geography->relays, relay);
    return found && found->works;
}
