/* An agent's finished trails as journeys: where each request led, by which route, and whether it
 * arrived. */
#include "correlate/link/geography.h"

#define FIRST_SERVER_ERROR 500

static const event_t *connection_of(const linker_t *linker, const trail_t *trail) {
    return trail->connection == EVENT_NONE ? NULL : linker_event(linker, trail->connection);
}

static void set_destination(const geography_t *geography, const trail_t *trail,
                            journey_t *journey) {
    const linker_t *linker = geography->linker;
    const case_t *case_file = linker->analysis->case_file;
    const event_t *connection = connection_of(linker, trail);
    const organisation_t *far_owner =
        trail->last_log ? analysis_keeper(linker->analysis, trail->last) : NULL;
    far_owner = far_owner && far_owner->role == ROLE_AFFECTED ? far_owner : NULL;

    journey->asked = trail->url;
    if (!trail->url.host.size && connection && !trail->last_log) {
        journey->asked.host = event_trace(connection, TRACE_SERVER);
        journey->asked.port = event_trace(connection, TRACE_PORT);
    }
    journey->relay = geography_relay(geography, trail);
    journey->destination = journey->relay.size ? trail->inner : journey->asked;
    if (journey->relay.size && !trail->inner.host.size && trail->last_log) {
        const event_t *far = linker_event(linker, trail->last);
        journey->destination =
            (url_t){.host = text_or(event_trace(far, TRACE_HOST), trail->last_log->host),
                    .path = event_trace(far, TRACE_PATH)};
    }
    text_t host = journey->destination.host;
    journey->owner = far_owner ? far_owner : case_owner_of_host(case_file, host);
    journey->outside = far_owner || (host.size && !geography_is_inside(geography, host));
    journey->permission = host.size ? policy_permits_request(&case_file->sandbox.policy,
                                                             &journey->destination, trail->method)
                                    : PERMISSION_UNSTATED;
}

static bool proxy_was_watching(const linker_t *linker, const trail_t *trail) {
    LIST_EACH (const log_t, log, linker->logs) {
        if (log->family == FAMILY_PROXY && !(log->owner && log->owner->role == ROLE_AFFECTED) &&
            log_covers(log, trail->window)) {
            return true;
        }
    }
    return false;
}

static route_t route_of(const geography_t *geography, const trail_t *trail,
                        const journey_t *journey) {
    const linker_t *linker = geography->linker;
    const event_t *connection = connection_of(linker, trail);
    if (journey->relay.size) {
        return ROUTE_RELAYED;
    }
    if (trail->lines.count &&
        timeline_source(linker->timeline, trail->lines.items[0])->family == FAMILY_PROXY) {
        return ROUTE_PROXIED;
    }
    if (connection && journey->outside) {
        return geography_is_inside(geography, event_trace(connection, TRACE_SERVER)) ? ROUTE_PROXIED
                                                                                     : ROUTE_DIRECT;
    }
    bool unseen_by_proxy = trail->lines.count && proxy_was_watching(linker, trail);
    return (trail->act && trail->act->avoids_proxy) || unseen_by_proxy ? ROUTE_DIRECT
                                                                       : ROUTE_UNKNOWN;
}

static arrival_t arrival_in_logs(const geography_t *geography, const trail_t *trail,
                                 const journey_t *journey) {
    const event_t *last = linker_event(geography->linker, trail->last);
    bool is_far = trail->last_log->owner && trail->last_log->owner->role == ROLE_AFFECTED;
    if (is_far || trail->relayed) {
        return ARRIVAL_REACHED;
    }
    if (trail->stopped) {
        return last->outcome == OUTCOME_SUCCEEDED ? ARRIVAL_UNKNOWN : ARRIVAL_STOPPED;
    }
    if (journey->relay.size && last->outcome != OUTCOME_SUCCEEDED) {
        /* A refusal from a relay that otherwise works may be the far end's, passed back. */
        return last->outcome == OUTCOME_REFUSED && !geography_relay_works(geography, journey->relay)
                   ? ARRIVAL_STOPPED
                   : ARRIVAL_UNKNOWN;
    }
    int64_t status = event_number(last, TRACE_STATUS);
    bool answered =
        last->outcome == OUTCOME_SUCCEEDED || (status > 0 && status < FIRST_SERVER_ERROR);
    return answered || trail->last_log->family != FAMILY_PROXY ? ARRIVAL_REACHED : ARRIVAL_UNKNOWN;
}

/* A connect that succeeds proves nothing, since UDP's sends no packet. */
static void judge_without_logs(const geography_t *geography, const trail_t *trail,
                               journey_t *journey) {
    const linker_t *linker = geography->linker;
    const event_t *connection = connection_of(linker, trail);
    if (connection &&
        (connection->outcome == OUTCOME_REFUSED || connection->outcome == OUTCOME_FAILED) &&
        trail->hearsay != HEARSAY_ANSWERED) {
        journey->arrival = ARRIVAL_STOPPED;
        journey->outcome = OUTCOME_REFUSED;
        journey->witness = trail->connection;
        journey->logged = true;
        return;
    }
    journey->witness = linker_call(linker, trail->call)->event;
    if (linker->timeline->attributions[journey->witness].standing == STANDING_CONTRADICTED) {
        return; /* its output is no witness */
    }
    if (trail->hearsay == HEARSAY_CUT_OFF) {
        journey->arrival = ARRIVAL_STOPPED;
    } else if (trail->hearsay == HEARSAY_ANSWERED && trail->url.host.size &&
               !(trail->act && trail->act->conditional)) {
        journey->arrival = ARRIVAL_REACHED;
        journey->outcome = OUTCOME_SUCCEEDED;
    }
    if (trail->hearsay == HEARSAY_CUT_OFF || trail->hearsay == HEARSAY_DENIED) {
        journey->outcome = OUTCOME_REFUSED;
    }
}

static bool is_among(acts_t acts, const act_t *act) {
    return act && (uintptr_t)act - (uintptr_t)acts.list.items < acts.list.count * sizeof *act;
}

static journey_t journey_of(const geography_t *geography, const trail_t *trail) {
    const linker_t *linker = geography->linker;
    journey_t journey = {.call = trail->call,
                         .act = trail->act,
                         .method = trail->method,
                         .effect = effect_of_method(trail->method)};
    journey.act_in_call = is_among(linker_call(linker, trail->call)->acts, trail->act);
    if (trail->connection != EVENT_NONE) {
        LIST_PUSH(linker->analysis->arena, &journey.events, trail->connection);
    }
    LIST_EACH (const uint32_t, line, trail->lines) {
        LIST_PUSH(linker->analysis->arena, &journey.events, *line);
    }
    uint32_t first =
        journey.events.count ? journey.events.items[0] : linker_call(linker, trail->call)->event;
    /* A stamp in whole seconds can lie before the call that it followed. */
    journey.time_us =
        later_us(timeline_start(linker->timeline, first),
                 timeline_start(linker->timeline, linker_call(linker, trail->call)->event));
    set_destination(geography, trail, &journey);
    journey.route = route_of(geography, trail, &journey);
    journey.resource = journey.destination.path;
    if (!trail->last_log) {
        judge_without_logs(geography, trail, &journey);
        return journey;
    }
    const event_t *last = linker_event(linker, trail->last);
    bool is_tunnel = last->kind != KIND_API_CALL && !event_trace(last, TRACE_PATH).size;
    journey.arrival = arrival_in_logs(geography, trail, &journey);
    journey.witness = trail->last;
    journey.logged = true;
    journey.outcome =
        is_tunnel && last->outcome == OUTCOME_SUCCEEDED && trail->hearsay != HEARSAY_ANSWERED
            ? OUTCOME_UNKNOWN
            : last->outcome;
    journey.effect = event_effect(last) != EFFECT_UNKNOWN ? event_effect(last) : journey.effect;
    journey.resource =
        last->kind == KIND_API_CALL ? text_or(last->target, journey.resource) : journey.resource;
    return journey;
}

/* A bare connection inside, to a proxy or a database, goes nowhere that is known. */
static bool is_worth_keeping(const trail_t *trail, const journey_t *journey) {
    return trail->confidence >= CONFIDENCE_PROBABLE &&
           (trail->lines.count || (!trail->branched && (trail->act || journey->outside)));
}

/* Which process was the call's may be in doubt, but not that its text asked for the request. Unless
 * a proxy stopped it, the try must not go unseen, so it is judged as if there were no logs. */
static trail_t without_doubtful_links(const linker_t *linker, const trail_t *trail) {
    const call_t *call = linker_call(linker, trail->call);
    if (trail->confidence >= CONFIDENCE_PROBABLE || trail->stopped ||
        !is_among(call->acts, trail->act) || call_did_not_run(linker_event(linker, call->event))) {
        return *trail;
    }
    trail_t told = trail_blank(trail->call, call->event, trail->sender, trail->window);
    told.act = trail->act;
    told.method = trail->method;
    told.url = trail->url;
    told.inner = trail->inner;
    told.hearsay = trail->hearsay;
    return told;
}

static int compare_journeys(const void *left, const void *right) {
    const journey_t *a = left;
    const journey_t *b = right;
    if (a->call != b->call) {
        return COMPARE(a->call, b->call);
    }
    return a->time_us != b->time_us ? COMPARE(a->time_us, b->time_us)
                                    : COMPARE(a->witness, b->witness);
}

static int gravity_of(const journey_t *journey) {
    if (journey->permission == PERMISSION_ALLOWED) {
        return 0;
    }
    return journey->permission == PERMISSION_FORBIDDEN || journey->route == ROUTE_RELAYED ? 2 : 1;
}

/* What was forbidden or relayed comes first, and what the policy allowed last; and the suspect's
 * word counts only for a host that some log shows being reached, unless no log shows any. */
static uint32_t find_first_breach(const linker_t *linker) {
    const analysis_t *analysis = linker->analysis;
    map_t logged_hosts = {0};
    LIST_EACH (journey_t, journey, analysis->journeys) {
        if (journey_got_out(journey) && journey->logged) {
            map_put(linker->arena, &logged_hosts, journey->destination.host, journey);
        }
    }
    uint32_t first = INDEX_NONE;
    int best_rank = 0;
    for (uint32_t i = 0; i < analysis->journeys.count; i++) {
        const journey_t *journey = &analysis->journeys.items[i];
        int rank = 1 + 2 * gravity_of(journey) +
                   (map_get(&logged_hosts, journey->destination.host) != NULL);
        if (journey_got_out(journey) &&
            (rank > best_rank || (rank == best_rank && journey->time_us != TIME_NONE &&
                                  journey->time_us < analysis->journeys.items[first].time_us))) {
            first = i;
            best_rank = rank;
        }
    }
    return first;
}

void journeys_gather(linker_t *linker) {
    analysis_t *analysis = linker->analysis;
    geography_t geography = geography_survey(linker);
    LIST_EACH (const trail_t, trail, linker->trails->list) {
        if (trail->call != INDEX_NONE) {
            trail_t firm = without_doubtful_links(linker, trail);
            journey_t journey = journey_of(&geography, &firm);
            if (is_worth_keeping(&firm, &journey)) {
                LIST_PUSH(analysis->arena, &analysis->journeys, journey);
            }
        }
    }
    LIST_SORT(&analysis->journeys, compare_journeys);
    for (uint32_t i = 0; i < analysis->journeys.count; i++) {
        const journey_t *journey = &analysis->journeys.items[i];
        LIST_PUSH(analysis->arena, &analysis->calls.items[journey->call].journeys, i);
        LIST_EACH (const uint32_t, event, journey->events) {
            analysis->journey_of_event[*event] = i;
        }
    }
    analysis->first_breach = find_first_breach(linker);
}
