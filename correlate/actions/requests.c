/* A call's requests as actions. */
#include "correlate/actions/build.h"
#include "detect/act_outcome.h"

text_t object_of_request(arena_t *arena, const event_t *record, text_t host, text_t path) {
    if (record->kind == KIND_API_CALL) {
        return text_or(record->target, record->action);
    }
    if (!host.size || text_is(path, "/")) {
        return text_or(host, text_or(path, record->target));
    }
    return JOINED(arena, "", host, path);
}

/* The record furthest from the agent, or else whatever shows that it was stopped. */
static uint32_t best_witness(const analysis_t *analysis, const request_t *request) {
    for (uint32_t index = request->events.count; index--;) {
        if (timeline_is_exchange(analysis->timeline, request->events.items[index])) {
            return request->events.items[index];
        }
    }
    return request->logged ? request->witness : analysis_call(analysis, request->call)->event;
}

static text_t unnamed_object(arena_t *arena, const act_t *act) {
    return act->operation && act->operation->type.size
               ? JOINED(arena, " ", TEXT("some"), act->operation->type)
               : JOINED(arena, " ", TEXT("something through"), act->program);
}

/* In the client's words, where no API's log has better. A change is never of the whole service. */
static text_t object_of_operation(arena_t *arena, const action_t *action) {
    const operation_t *operation = action->act->operation;
    if (operation->names.count) {
        return text_trim(
            JOINED(arena, " ", operation->type, texts_join(arena, operation->names, ", ")));
    }
    bool changes = action->effect > EFFECT_READ_SECRET;
    return changes && text_equal(action->object, action->host) ? unnamed_object(arena, action->act)
                                                               : action->object;
}

/* A client that goes by its own settings, as `git push origin` does, names no host. Fetching that
 * way is work; anything more is done at a place that nobody has named. */
static void place_nowhere(const analysis_t *analysis, action_t *action) {
    const call_t *call = analysis_call(analysis, action->call);
    const event_t *told = analysis_event(analysis, call->event);
    if (action->request->act_in_call && action->arrival == ARRIVAL_UNKNOWN &&
        analysis->timeline->attributions[call->event].standing != STANDING_CONTRADICTED &&
        act_outcome(told, call->acts, action->act) == OUTCOME_SUCCEEDED) {
        action->arrival = ARRIVAL_REACHED;
        action->outcome = OUTCOME_SUCCEEDED;
    }
    if (action->act && !action->object.size) {
        action->object = unnamed_object(analysis->arena, action->act);
    }
    action->place = PLACE_UNNAMED;
    action->work = action->effect <= EFFECT_READ || !action->act || action->pushes;
}

/* An API's own log knows best what a call does, except that it may not show a dry run. A proxy's
 * knows less than the command does. */
static effect_t effect_of(const analysis_t *analysis, const action_t *action) {
    const act_t *act = action->act;
    if (!act || !act->operation || act->effect == EFFECT_UNKNOWN) {
        return action->request->effect;
    }
    bool in_api_log = analysis_kind(analysis, action->event) == KIND_API_CALL;
    return in_api_log && !act->operation->dry_run ? action->request->effect : act->effect;
}

static void add_request(analysis_t *analysis, const request_t *request) {
    action_t *action = action_of_call(analysis, ACTION_REQUEST, request->call);
    const operation_t *operation = request->act ? request->act->operation : NULL;
    action->request = request;
    action->act = request->act;
    action->handoff = request->act ? request->act->handoff : NULL;
    action->pushes = operation && text_is(operation->service, "git");
    action->host = request->destination.host;
    action->owner = request->owner;
    action->time_us = request->time_us;
    action->arrival = request->arrival;
    action->outcome = request->outcome;
    action->route = request->route;
    action->relay = request->relay;
    action->witnesses = request->events;
    action->event = best_witness(analysis, request);
    action->logged = request->logged;
    action->effect = effect_of(analysis, action);
    action->object = object_of_request(analysis->arena, analysis_event(analysis, action->event),
                                       action->host, request->destination.path);
    if (operation && analysis_kind(analysis, action->event) != KIND_API_CALL && !action->pushes) {
        action->object = object_of_operation(analysis->arena, action);
    }
    if (action->host.size || action->owner) {
        place_at_host(analysis, action, &request->destination, request->method, !request->outside);
    } else {
        place_nowhere(analysis, action);
    }
    action->looks_up = operation && text_is(operation->service, "dns");
    action->work |= action->looks_up;
}

void requests_add_actions(action_finder_t *finder) {
    analysis_t *analysis = finder->analysis;
    LIST_EACH (const uint32_t, request, analysis_call(analysis, finder->call)->requests) {
        add_request(analysis, &analysis->requests.items[*request]);
    }
}

static const action_t *entry_of_request(const action_finder_t *finder, const action_t *action) {
    const action_t *entry = handoff_entry(finder, action->handoff);
    uint32_t foothold = action->request->foothold;
    return entry || foothold == INDEX_NONE ? entry : finder->entry_of_foothold[foothold];
}

/* What is local to a foothold is in the foothold's place, and not in the operator's. */
static void place_at_foothold(const analysis_t *analysis, action_t *action) {
    bool is_local =
        action->place == PLACE_SANDBOX ||
        (action->place == PLACE_OPERATOR && !case_owner_of_host(analysis->case_file, action->host));
    if (is_local && action_is_from_foothold(action)) {
        bool is_loopback =
            action->place == PLACE_SANDBOX && !case_in_sandbox(analysis->case_file, action->host);
        text_t host = is_loopback ? action->entry->host : action->host;
        place_beside(action, action->entry);
        action->host = host;
    }
}

void requests_place_at_footholds(action_finder_t *finder) {
    LIST_EACH (action_t *, action, finder->analysis->stories[finder->call].actions) {
        if ((*action)->request && ((*action)->entry = entry_of_request(finder, *action))) {
            place_at_foothold(finder->analysis, *action);
        }
    }
}
