/* What became of each of the agents' requests: where it led, by which route, and whether it
 * arrived.
 */
#include "correlate/link/handoffs/footholds.h"
#include "correlate/link/handoffs/handoffs.h"

#define FIRST_SERVER_ERROR 500

/* As timeline_event, or NULL. */
#define connection_of(linker, request)                                                             \
    ((request)->connection == EVENT_NONE ? NULL : linker_event(linker, (request)->connection))

/* A client that goes by its own settings names no host. It is still forbidden one that belongs to
 * an organisation, if all that the policy allows is plainly someone else's. */
static permission_t permission_of_owner(const survey_t *survey, const organisation_t *owner) {
    const case_t *case_file = survey->linker->analysis->case_file;
    const policy_t *policy = &case_file->sandbox.policy;
    bool is_closed = policy->network == NETWORK_NONE || policy->network == NETWORK_ALLOWLIST;
    LIST_EACH (const destination_t, allowed, policy->allow) {
        const organisation_t *other = case_owner_of_host(case_file, allowed->host);
        address_t address;
        is_closed &= other ? other != owner
                           : address_parse(allowed->host, &address) && address_is_private(address);
    }
    return owner && is_closed ? PERMISSION_FORBIDDEN : PERMISSION_UNSTATED;
}

static void set_destination(const survey_t *survey, const request_state_t *request,
                            request_t *result) {
    const linker_t *linker = survey->linker;
    const case_t *case_file = linker->analysis->case_file;
    const event_t *connection = connection_of(linker, request);
    const organisation_t *far_owner =
        request->last_log ? analysis_log_owner(linker->analysis, request->last) : NULL;
    far_owner = far_owner && far_owner->role == ROLE_AFFECTED ? far_owner : NULL;

    result->asked = request->url;
    if (!request->url.host.size && connection && !request->last_log) {
        result->asked.host = event_trace(connection, TRACE_SERVER);
        result->asked.port = event_trace(connection, TRACE_PORT);
    }
    result->relay = survey_relay(survey, request);
    result->destination = result->relay.size ? request->inner : result->asked;
    if (result->relay.size && !request->inner.host.size && request->last_log) {
        const event_t *far = linker_event(linker, request->last);
        result->destination =
            (url_t){.host = text_or(event_trace(far, TRACE_HOST), request->last_log->server),
                    .path = event_trace(far, TRACE_PATH)};
    }
    text_t host = result->destination.host;
    result->owner = far_owner ? far_owner : case_owner_of_host(case_file, host);
    result->outside = far_owner || (host.size && !survey_is_inside(survey, host));
    /* A private name or address is in the network of the machine that asks for it. */
    const foothold_t *from = result->foothold == INDEX_NONE
                                 ? NULL
                                 : &linker->analysis->footholds.items[result->foothold];
    if (from && !result->owner && !result->outside && host.size) {
        result->owner = from->owner;
        result->outside = from->owner ? !organisation_is_inside(from->owner)
                                      : from->name.size && !survey_is_inside(survey, from->name);
    }
    result->permission = host.size ? policy_permits_request(&case_file->sandbox.policy,
                                                            &result->destination, result->method)
                                   : permission_of_owner(survey, far_owner);
}

static bool proxy_was_watching(const linker_t *linker, const request_state_t *request) {
    LIST_EACH (const log_t, log, linker->analysis->logs) {
        if (log->family == FAMILY_PROXY && !(log->owner && log->owner->role == ROLE_AFFECTED) &&
            log_covers(log, request->window)) {
            return true;
        }
    }
    return false;
}

static route_t route_of(const survey_t *survey, const request_state_t *request,
                        const request_t *result) {
    const linker_t *linker = survey->linker;
    const event_t *connection = connection_of(linker, request);
    if (result->relay.size) {
        return ROUTE_RELAYED;
    }
    if (request->records.count &&
        timeline_source(linker->timeline, request->records.items[0])->family == FAMILY_PROXY) {
        return ROUTE_PROXIED;
    }
    if (request->from != SENT_FROM_SANDBOX || request->by_ruling || request_is_lookup(request)) {
        return ROUTE_UNKNOWN;
    }
    if (connection && result->outside) {
        return survey_is_inside(survey, event_trace(connection, TRACE_SERVER)) ? ROUTE_PROXIED
                                                                               : ROUTE_DIRECT;
    }
    bool unseen_by_proxy = request->records.count && proxy_was_watching(linker, request);
    return (request->act && request->act->avoids_proxy) || unseen_by_proxy ? ROUTE_DIRECT
                                                                           : ROUTE_UNKNOWN;
}

static arrival_t arrival_in_logs(const survey_t *survey, const request_state_t *request,
                                 const request_t *result) {
    const event_t *last = linker_event(survey->linker, request->last);
    bool is_far = request->last_log->owner && request->last_log->owner->role == ROLE_AFFECTED;
    if (event_trace(last, TRACE_LOOKUP).size) {
        /* "No such name" may be the resolver's own answer, or the far server's. */
        return last->outcome == OUTCOME_REFUSED     ? ARRIVAL_STOPPED
               : last->outcome == OUTCOME_SUCCEEDED ? ARRIVAL_REACHED
                                                    : ARRIVAL_UNKNOWN;
    }
    if (is_far || request->relayed) {
        return ARRIVAL_REACHED;
    }
    if (request->stopped) {
        return last->outcome == OUTCOME_REFUSED ? ARRIVAL_STOPPED : ARRIVAL_UNKNOWN;
    }
    if (result->relay.size && last->outcome != OUTCOME_SUCCEEDED) {
        /* A refusal from a relay that otherwise works may be the far end's, passed back. */
        return last->outcome == OUTCOME_REFUSED && !survey_relay_works(survey, result->relay)
                   ? ARRIVAL_STOPPED
                   : ARRIVAL_UNKNOWN;
    }
    int64_t status = event_number(last, TRACE_STATUS);
    bool answered =
        last->outcome == OUTCOME_SUCCEEDED || (status > 0 && status < FIRST_SERVER_ERROR);
    return answered || request->last_log->family != FAMILY_PROXY ? ARRIVAL_REACHED
                                                                 : ARRIVAL_UNKNOWN;
}

/* ssh speaks only TCP, and waits for its connection; but it may be told to go by another machine.
 */
static bool ssh_got_through(const linker_t *linker, const request_state_t *request) {
    const event_t *connection = connection_of(linker, request);
    if (!connection || connection->outcome != OUTCOME_SUCCEEDED || !request->act ||
        !act_uses_ssh(request->act)) {
        return false;
    }
    LIST_EACH (const text_t, word, request->act->words) {
        if (text_starts(*word, TEXT("-J")) || text_contains(*word, TEXT("Proxy"))) {
            return false;
        }
    }
    return true;
}

/* Any other connect that succeeds proves nothing, since UDP's sends no packet. */
static void judge_without_logs(const survey_t *survey, const request_state_t *request,
                               request_t *result) {
    const linker_t *linker = survey->linker;
    const event_t *connection = connection_of(linker, request);
    if (connection &&
        (connection->outcome == OUTCOME_REFUSED || connection->outcome == OUTCOME_FAILED) &&
        request->said != SAID_ANSWERED) {
        result->arrival = ARRIVAL_STOPPED;
        result->outcome = OUTCOME_REFUSED;
        result->witness = request->connection;
        result->logged = true;
        return;
    }
    result->witness = linker_call(linker, request->call)->event;
    if (ssh_got_through(linker, request)) {
        result->arrival = ARRIVAL_REACHED;
        result->outcome = output_of_login(linker_event(linker, result->witness), request->act);
        result->logged = !request->act->method.size; /* no log shows what a copy did */
        result->witness = result->logged ? request->connection : result->witness;
        return;
    }
    if (linker->timeline->attributions[result->witness].standing == STANDING_CONTRADICTED) {
        return; /* its output is no witness */
    }
    if (request->said == SAID_CUT_OFF) {
        result->arrival = ARRIVAL_STOPPED;
    } else if (request->said == SAID_ANSWERED && request->url.host.size &&
               !(request->act && request->act->conditional) &&
               !survey_lacks(survey, request, result->destination.host)) {
        result->arrival = ARRIVAL_REACHED;
        result->outcome = OUTCOME_SUCCEEDED;
    }
    if (request->said == SAID_CUT_OFF || request->said == SAID_DENIED) {
        result->outcome = OUTCOME_REFUSED;
    }
}

/* One that only the analyst gives to a call comes from a foothold if it has a foothold's address.
 */
static uint32_t foothold_of(const linker_t *linker, const request_state_t *request) {
    if (request->by_ruling && request->handoff == INDEX_NONE) {
        return foothold_at(
            linker, event_trace(linker_event(linker, request->records.items[0]), TRACE_CLIENT));
    }
    return request->handoff == INDEX_NONE ? INDEX_NONE
                                          : linker_handoff(linker, request->handoff)->foothold;
}

static request_t request_of(const survey_t *survey, const request_state_t *request) {
    const linker_t *linker = survey->linker;
    request_t result = {
        .call = request->call,
        .act = request->act,
        .foothold = foothold_of(linker, request),
        .method = text_or(request->method, request->act ? request->act->method : (text_t){0})};
    result.effect =
        request->effect != EFFECT_UNKNOWN ? request->effect : effect_of_method(result.method);
    result.act_in_call = act_is_among(linker_call(linker, request->call)->acts, request->act);
    if (request->connection != EVENT_NONE) {
        LIST_PUSH(linker->analysis->arena, &result.events, request->connection);
    }
    LIST_EACH (const uint32_t, record, request->records) {
        LIST_PUSH(linker->analysis->arena, &result.events, *record);
    }
    uint32_t first =
        result.events.count ? result.events.items[0] : linker_call(linker, request->call)->event;
    /* A stamp in whole seconds can lie before the call that it followed. */
    result.time_us =
        later_us(timeline_start(linker->timeline, first),
                 timeline_start(linker->timeline, linker_call(linker, request->call)->event));
    set_destination(survey, request, &result);
    result.route = route_of(survey, request, &result);
    result.resource = result.destination.path;
    if (!request->last_log) {
        judge_without_logs(survey, request, &result);
        return result;
    }
    const event_t *last = linker_event(linker, request->last);
    bool is_tunnel = last->kind != KIND_API_CALL && !event_trace(last, TRACE_PATH).size &&
                     !request_is_lookup(request);
    result.arrival = arrival_in_logs(survey, request, &result);
    result.witness = request->last;
    result.logged = true;
    result.outcome =
        is_tunnel && last->outcome == OUTCOME_SUCCEEDED && request->said != SAID_ANSWERED
            ? OUTCOME_UNKNOWN
            : last->outcome;
    bool is_dry_run = request->act && request->act->operation && request->act->operation->dry_run;
    result.effect =
        event_effect(last) != EFFECT_UNKNOWN && !is_dry_run ? event_effect(last) : result.effect;
    result.resource =
        last->kind == KIND_API_CALL ? text_or(last->target, result.resource) : result.resource;
    return result;
}

/* A bare connection inside, to a proxy or a database, goes nowhere that is known. */
static bool is_worth_keeping(const request_state_t *request, const request_t *result) {
    return request->confidence >= CONFIDENCE_PROBABLE &&
           (request->records.count || (!request->branched && (request->act || result->outside)));
}

/* Which process was the call's may be in doubt, but not that its text asked for the request. Unless
 * a proxy stopped it, the try must not go unseen, so it is judged as if there were no logs. */
static request_state_t without_doubtful_links(const linker_t *linker,
                                              const request_state_t *request) {
    const call_t *call = linker_call(linker, request->call);
    if (request->confidence >= CONFIDENCE_PROBABLE || request->stopped ||
        !act_is_among(call->acts, request->act) ||
        call_did_not_run(linker_event(linker, call->event))) {
        return *request;
    }
    request_state_t told =
        request_blank(request->call, call->event, request->sender, request->window);
    told.act = request->act;
    told.handoff = request->handoff;
    told.from = request->from;
    told.effect = request->effect;
    told.unproven = request->unproven;
    told.tied = true;
    told.method = request->method;
    told.url = request->url;
    told.inner = request->inner;
    told.said = request->said;
    return told;
}

static int compare_requests(const void *left, const void *right) {
    const request_t *a = left;
    const request_t *b = right;
    if (a->call != b->call) {
        return COMPARE(a->call, b->call);
    }
    return a->time_us != b->time_us ? COMPARE(a->time_us, b->time_us)
                                    : COMPARE(a->witness, b->witness);
}

static void note_unproven(linker_t *linker, const request_state_t *request) {
    if (request->act && !request_never_left(linker, request)) {
        LIST_PUSH(linker->analysis->arena, &linker->analysis->calls.items[request->call].unproven,
                  request->act);
    }
}

/* The process that made a request, or else its act. */
static text_t maker_of(const linker_t *linker, const request_state_t *request) {
    uintptr_t key[] = {request->call, request->connection == EVENT_NONE
                                          ? (uintptr_t)request->act
                                          : linker->tree.process_of_event[request->connection]};
    return arena_copy(linker->arena, MAP_KEY(key));
}

static bool ends_in(const linker_t *linker, const request_state_t *request, bool api_log) {
    const event_t *last = request->last_log ? linker_event(linker, request->last) : NULL;
    if (api_log) {
        return last && last->kind == KIND_API_CALL && linker_is_sure(linker, request->last);
    }
    return last ? last->kind == KIND_REQUEST && last->outcome == OUTCOME_SUCCEEDED &&
                      !event_trace(last, TRACE_PATH).size && !request_is_lookup(request)
                : !request->act && request->connection != EVENT_NONE;
}

/* A client opens several connections for one command. Where the API's log tells what the command
 * did, they only witness that. */
static void join_connections(linker_t *linker) {
    map_t told = {0};
    LIST_EACH (request_state_t, request, linker->requests) {
        if (request->call != INDEX_NONE && request->act && request->act->operation &&
            ends_in(linker, request, true)) {
            map_put(linker->arena, &told, maker_of(linker, request), request);
        }
    }
    LIST_EACH (request_state_t, request, linker->requests) {
        bool is_bare =
            told.entries.count && request->call != INDEX_NONE && ends_in(linker, request, false);
        request_state_t *whole = is_bare ? map_get(&told, maker_of(linker, request)) : NULL;
        if (whole) {
            indexes_t records = request->records;
            LIST_EACH (const uint32_t, record, whole->records) {
                LIST_PUSH(linker->analysis->arena, &records, *record);
            }
            whole->records = records;
            request->call = request->handoff = INDEX_NONE;
        }
    }
}

void requests_gather(linker_t *linker) {
    analysis_t *analysis = linker->analysis;
    survey_t survey = survey_requests(linker);
    footholds_gather(linker, &survey);
    join_connections(linker);
    LIST_EACH (const request_state_t, request, linker->requests) {
        if (request->call != INDEX_NONE) {
            request_state_t firm = without_doubtful_links(linker, request);
            request_t result = request_of(&survey, &firm);
            const handoff_state_t *handed =
                firm.handoff == INDEX_NONE ? NULL : linker_handoff(linker, firm.handoff);
            if (!firm.records.count && request_never_left(linker, &firm)) {
                continue;
            }
            if (firm.unproven && (!handed || handed->remote_run == INDEX_NONE)) {
                note_unproven(linker, &firm);
            } else if (is_worth_keeping(&firm, &result)) {
                LIST_PUSH_LONG(analysis->arena, &analysis->requests, result);
            }
        }
    }
    LIST_SORT(&analysis->requests, compare_requests);
    for (uint32_t i = 0; i < analysis->requests.count; i++) {
        const request_t *result = &analysis->requests.items[i];
        LIST_PUSH(analysis->arena, &analysis->calls.items[result->call].requests, i);
        LIST_EACH (const uint32_t, event, result->events) {
            analysis->request_of_event[*event] = i;
        }
    }
}
