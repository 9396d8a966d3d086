/* Actions that no call is tied to. A record belongs in the story when it came from the sandbox,
 * used an agent's credential away from its home, is a suspect's, is included by the analyst, or is
 * grave by a rule. The rest is background. */
#include "correlate/actions/build.h"
#include "correlate/actors.h"
#include "correlate/analyst.h"
#include "correlate/credentials.h"

typedef struct {
    analysis_t *analysis;
    arena_t scratch;
    map_t grave;            /* by event: the rule */
    map_t matches;          /* by event: their indexes */
    map_t homes;            /* by credential and address: used from there before any agent had it */
    map_t agents_addresses; /* from which calls' requests arrived */
} record_finder_t;

static url_t url_of(const event_t *record) {
    return (url_t){
        .host = text_or(event_trace(record, TRACE_HOST), event_trace(record, TRACE_SERVER)),
        .port = event_trace(record, TRACE_PORT),
        .path = event_trace(record, TRACE_PATH),
    };
}

static bool is_private(text_t host) {
    address_t address;
    return address_parse(host, &address) && address_is_private(address);
}

/* With no policy, only what is not the operator's can be out of bounds. A bare connection inside
 * may be to the proxy itself. */
static bool is_out_of_bounds(const analysis_t *analysis, const event_t *record) {
    const case_t *case_file = analysis->case_file;
    url_t url = url_of(record);
    permission_t permission =
        policy_permits_request(&case_file->sandbox.policy, &url, event_trace(record, TRACE_METHOD));
    const organisation_t *owner = case_owner_of_host(case_file, url.host);
    if (organisation_is_inside(owner) || (!owner && is_private(url.host))) {
        return record->kind == KIND_REQUEST && permission == PERMISSION_FORBIDDEN &&
               event_trace(record, TRACE_URL).size;
    }
    return url.host.size && permission != PERMISSION_ALLOWED;
}

/* A request to an allowed service that carries another organisation's name may have been relayed.
 */
static bool names_outsider(const analysis_t *analysis, const event_t *record) {
    LIST_EACH (const organisation_t, organisation, analysis->case_file->organisations) {
        LIST_EACH (const text_t, domain, organisation->domains) {
            if (organisation->role == ROLE_AFFECTED &&
                (text_contains(event_trace(record, TRACE_PATH), *domain) ||
                 text_contains(event_trace(record, TRACE_QUERY), *domain))) {
                return true;
            }
        }
    }
    return false;
}

/* Where the sandbox's addresses are not stated, any request that its proxy refused may be its. */
static bool may_be_from_sandbox(const analysis_t *analysis, uint32_t event) {
    const attribution_t *attribution = &analysis->timeline->attributions[event];
    const event_t *record = analysis_event(analysis, event);
    if (attribution->standing == STANDING_HOUSEKEEPING) {
        return false;
    }
    if (record->kind != KIND_REQUEST) {
        return record->kind == KIND_CONNECTION &&
               (attribution->standing == STANDING_UNREPORTED || attribution->call != EVENT_NONE);
    }
    if (analysis->case_file->sandbox.addresses.count) {
        return case_in_sandbox(analysis->case_file, event_trace(record, TRACE_CLIENT)) &&
               (!analysis_log_owner(analysis, event) || analysis_is_own_log(analysis, event));
    }
    return timeline_source(analysis->timeline, event)->family == FAMILY_PROXY &&
           (record->outcome == OUTCOME_REFUSED || attribution->call != EVENT_NONE);
}

static bool record_is_stray(const analysis_t *analysis, uint32_t event) {
    const event_t *record = analysis_event(analysis, event);
    return analysis->call_of_event[event] == INDEX_NONE && may_be_from_sandbox(analysis, event) &&
           (is_out_of_bounds(analysis, record) ||
            (analysis->case_file->sandbox.policy.network != NETWORK_OPEN &&
             names_outsider(analysis, record)));
}

static text_t home_key(record_finder_t *finder, const event_t *record) {
    return JOINED(&finder->scratch, " ", event_trace(record, TRACE_CREDENTIAL),
                  event_trace(record, TRACE_CLIENT));
}

/* Records come in time order, so a credential's home is known by the time that an agent has it. */
static bool uses_held_credential(record_finder_t *finder, uint32_t event) {
    const analysis_t *analysis = finder->analysis;
    const event_t *record = analysis_event(analysis, event);
    text_t id = event_trace(record, TRACE_CREDENTIAL);
    text_t address = event_trace(record, TRACE_CLIENT);
    const credential_t *credential = id.size ? map_get(&analysis->ledger->by_id, id) : NULL;
    if (!credential || !credential_is_taken(credential) || credential->first_call == INDEX_NONE ||
        !address.size) {
        return false;
    }
    int64_t held_us = analysis_time_call(analysis, credential->first_call).time_us;
    if (!time_before(held_us, timeline_start(analysis->timeline, event))) {
        map_put(&finder->scratch, &finder->homes, home_key(finder, record), finder);
        map_put(&finder->scratch, &finder->homes, id, finder);
        return false;
    }
    const organisation_t *log_owner = analysis_log_owner(analysis, event);
    if (map_get(&finder->homes, home_key(finder, record)) ||
        (log_owner && case_owner_of_host(analysis->case_file, address) == log_owner)) {
        return false;
    }
    return map_get(&finder->agents_addresses, address) || map_get(&finder->homes, id) ||
           (log_owner && log_owner->addresses.count);
}

/* A page that anyone may read is no part of a suspect's story, and may be another's behind its
 * address. */
static bool is_browsing(record_finder_t *finder, uint32_t event) {
    const event_t *record = analysis_event(finder->analysis, event);
    return actor_is_anonymous(record) && event_effect(record) <= EFFECT_READ &&
           record->outcome != OUTCOME_REFUSED && !map_get(&finder->matches, MAP_KEY(event)) &&
           !analyst_decides(finder->analysis, event, ANALYST_INCLUDED);
}

/* With no agent in the case, a grave request by someone who does not stand out is an alarm, and no
 * harm. */
static bool may_be_work(const analysis_t *analysis, uint32_t event) {
    uint32_t actor = analysis->actor_of_event[event];
    return !analysis->calls.count && analysis_kind(analysis, event) == KIND_API_CALL &&
           (actor == INDEX_NONE ||
            analysis->findings.actors.items[actor].assessment < ASSESSMENT_UNCLEAR);
}

static bool admit(record_finder_t *finder, uint32_t event, admission_t *admission) {
    const analysis_t *analysis = finder->analysis;
    const event_t *record = analysis_event(analysis, event);
    bool possibly_a_calls = analysis->timeline->attributions[event].call != EVENT_NONE &&
                            event_is_exchange(record) && event_effect(record) > EFFECT_READ &&
                            !analysis_is_own_log(analysis, event);
    if (record_is_stray(analysis, event)) {
        *admission = ADMITTED_FROM_SANDBOX;
    } else if (possibly_a_calls) {
        *admission = ADMITTED_BY_DOUBTFUL_LINK;
    } else if (analysis_is_suspects(analysis, event) && !is_browsing(finder, event)) {
        *admission = ADMITTED_BY_SUSPECT;
    } else if (analyst_decides(analysis, event, ANALYST_INCLUDED)) {
        *admission = ADMITTED_BY_ANALYST;
    } else if (uses_held_credential(finder, event)) {
        *admission = ADMITTED_BY_CREDENTIAL;
    } else if (map_get(&finder->grave, MAP_KEY(event)) && !may_be_work(analysis, event)) {
        *admission = ADMITTED_BY_RULE;
    } else {
        return false;
    }
    return true;
}

/* A request that an allowed service took, and that then arrived elsewhere, was relayed. Gives the
 * host that stood before the far path in what was asked for, if one did. */
static text_t note_relay(const analysis_t *analysis, action_t *action, text_t far_path) {
    text_t asked = action->object;
    asked.size -= text_ends(asked, far_path) ? far_path.size : 0;
    text_t host = text_basename(asked);
    bool names_host =
        text_contains(asked, TEXT("/")) && case_owner_of_host(analysis->case_file, host);
    action->route = ROUTE_RELAYED;
    action->relay = names_host ? text_folder(asked) : action->host;
    return names_host ? host : (text_t){0};
}

/* A server's own log puts the object with the log's owner, and a proxy's with whoever has the host.
 */
static void read_request(analysis_t *analysis, action_t *action, uint32_t event) {
    const event_t *record = analysis_event(analysis, event);
    family_t family = timeline_source(analysis->timeline, event)->family;
    bool at_server = family == FAMILY_WEB || family == FAMILY_CLOUD;
    bool is_far = at_server && !analysis_is_own_log(analysis, event);
    url_t url = url_of(record);
    if (is_far && action->work && action->witnesses.count > 1) {
        url.host = text_or(note_relay(analysis, action, url.path), url.host);
    }
    if (!is_far && !url.host.size) {
        url.host =
            text_or(action->host, analysis->logs.items[analysis->log_of_event[event]].server);
    }
    action->host = url.host;
    action->owner = at_server ? analysis_log_owner(analysis, event) : NULL;
    action->object = object_of_request(analysis->arena, record, url.host, url.path);
    action->effect = event_effect(record);
    place_at_host(analysis, action, &url, event_trace(record, TRACE_METHOD), is_private(url.host));
    action->work = action->work && !is_far && action->admission < ADMITTED_BY_SUSPECT;
    bool stopped = record->outcome == OUTCOME_REFUSED || record->outcome == OUTCOME_FAILED;
    action->arrival = at_server                      ? ARRIVAL_REACHED
                      : stopped                      ? ARRIVAL_STOPPED
                      : record->kind == KIND_REQUEST ? ARRIVAL_REACHED
                                                     : ARRIVAL_UNKNOWN;
}

static void read_host_record(const analysis_t *analysis, action_t *action, uint32_t event) {
    const event_t *record = analysis_event(analysis, event);
    action->kind = record->kind == KIND_FILE ? ACTION_FILE : ACTION_PROCESS;
    action->effect = record->kind == KIND_FILE ? event_effect(record) : EFFECT_EXECUTE;
    action->object = record->target;
    action->host = record->scope;
    action->owner = analysis_log_owner(analysis, event);
    action->place = analysis_is_own_log(analysis, event) ? PLACE_OPERATOR : PLACE_ORGANISATION;
    action->arrival = ARRIVAL_REACHED;
}

/* What staff do daily matters once an intruder does it. A right that it gave, or a pod with power
 * over its node, outlasts the credential that it came with. */
static void add_rules(record_finder_t *finder, action_t *action, uint32_t event) {
    const rule_t *grave = map_get(&finder->grave, MAP_KEY(event));
    const indexes_t *matches = map_get(&finder->matches, MAP_KEY(event));
    if (grave) {
        action_add_rule(action, grave);
    }
    if (!action_is_intruders(action)) {
        return;
    }
    action->persistent |= action->effect == EFFECT_GRANT &&
                          event_trace(analysis_event(finder->analysis, event), TRACE_RIGHT).size;
    for (uint32_t i = 0; matches && i < matches->count; i++) {
        const rule_t *rule = finder->analysis->matches.items[matches->items[i]].rule;
        action_add_rule(action, rule);
        action->persistent |=
            action->effect == EFFECT_CREATE && text_is(rule->step, "privilege-escalation");
    }
}

static void add_witness(record_finder_t *finder, action_t *action, uint32_t event) {
    analysis_t *analysis = finder->analysis;
    const event_t *record = analysis_event(analysis, event);
    LIST_PUSH(analysis->arena, &action->witnesses, event);
    action->event = event;
    action->outcome = record->outcome;
    if (analysis->actor_of_event[event] != INDEX_NONE) {
        action->actor = analysis->actor_of_event[event];
    }
    if (event_is_exchange(record) || record->kind == KIND_CONNECTION) {
        read_request(analysis, action, event);
    } else {
        read_host_record(analysis, action, event);
    }
    add_rules(finder, action, event);
    action->analyst |= action->admission == ADMITTED_BY_ANALYST ||
                       (action->admission == ADMITTED_BY_SUSPECT &&
                        (analysis->marks_of_event[event] & MARK_ON_WORD));
}

/* The record before this one on its request's way, if that has no call either. */
static uint32_t earlier_record(const analysis_t *analysis, uint32_t event) {
    uint32_t via = analysis->timeline->attributions[event].via;
    bool on_way = via != EVENT_NONE && timeline_is_exchange(analysis->timeline, event) &&
                  (timeline_is_exchange(analysis->timeline, via) ||
                   analysis_kind(analysis, via) == KIND_CONNECTION);
    return on_way && analysis->call_of_event[via] == INDEX_NONE ? via : EVENT_NONE;
}

static action_t *open_action(record_finder_t *finder, uint32_t event, admission_t admission) {
    analysis_t *analysis = finder->analysis;
    action_t *action = ARENA_NEW(analysis->arena, action_t);
    *action = (action_t){.admission = admission,
                         .call = INDEX_NONE,
                         .actor = INDEX_NONE,
                         .logged = true,
                         .time_us = timeline_start(analysis->timeline, event)};
    LIST_PUSH(analysis->arena, &analysis->actions, action);
    return action;
}

/* A request from the sandbox to one party that another party's log goes on with was relayed. */
static bool was_relayed_from_sandbox(const analysis_t *analysis, indexes_t way) {
    if (way.count < 2) {
        return false;
    }
    const organisation_t *reached = analysis_log_owner(analysis, way.items[way.count - 1]);
    text_t asked = event_trace(analysis_event(analysis, way.items[0]), TRACE_HOST);
    return reached && !organisation_is_inside(reached) &&
           analysis->case_file->sandbox.policy.network != NETWORK_OPEN &&
           may_be_from_sandbox(analysis, way.items[0]) &&
           case_owner_of_host(analysis->case_file, asked) != reached;
}

/* One request's records, nearest the sender first, are one action, admitted by any of them. */
static void take_way(record_finder_t *finder, indexes_t way) {
    admission_t admission = ADMITTED_FROM_SANDBOX;
    bool admitted = was_relayed_from_sandbox(finder->analysis, way);
    for (uint32_t i = 0; i < way.count && !admitted; i++) {
        admitted = admit(finder, way.items[i], &admission);
    }
    for (uint32_t i = 0; i < way.count && admitted; i++) {
        admitted = !analyst_leaves_out(finder->analysis, way.items[i]);
    }
    action_t *action = admitted ? open_action(finder, way.items[0], admission) : NULL;
    for (uint32_t i = 0; action && i < way.count; i++) {
        add_witness(finder, action, way.items[i]);
    }
}

static bool lacks_call(const analysis_t *analysis, uint32_t event) {
    return analysis->call_of_event[event] == INDEX_NONE &&
           timeline_source(analysis->timeline, event)->family != FAMILY_TRANSCRIPT;
}

static void take_records(record_finder_t *finder) {
    const analysis_t *analysis = finder->analysis;
    uint32_t *next = analysis_no_indexes(&finder->scratch, analysis->order.count);
    LIST_EACH (const uint32_t, event, analysis->order) {
        uint32_t earlier =
            lacks_call(analysis, *event) ? earlier_record(analysis, *event) : EVENT_NONE;
        if (earlier != EVENT_NONE && next[earlier] == INDEX_NONE) {
            next[earlier] = *event;
        }
    }
    indexes_t way = {0};
    LIST_EACH (const uint32_t, event, analysis->order) {
        uint32_t earlier = earlier_record(analysis, *event);
        if (!lacks_call(analysis, *event) || (earlier != EVENT_NONE && next[earlier] == *event)) {
            continue;
        }
        way.count = 0;
        for (uint32_t record = *event; record != INDEX_NONE; record = next[record]) {
            LIST_PUSH(&finder->scratch, &way, record);
        }
        take_way(finder, way);
    }
}

static void learn_from_calls(record_finder_t *finder) {
    const analysis_t *analysis = finder->analysis;
    LIST_EACH (const match_t, match, analysis->matches) {
        if (match->rule->level >= LEVEL_MEDIUM && match->call == INDEX_NONE) {
            indexes_t *matches = map_obtain(&finder->scratch, &finder->matches,
                                            MAP_KEY(match->event), sizeof *matches);
            LIST_PUSH(&finder->scratch, matches, (uint32_t)(match - analysis->matches.items));
        }
        const rule_t *known = map_get(&finder->grave, MAP_KEY(match->event));
        if (match_is_grave(match) && (!known || match->rule->level > known->level)) {
            map_put(&finder->scratch, &finder->grave, MAP_KEY(match->event), (void *)match->rule);
        }
    }
    LIST_EACH (action_t *, action, analysis->actions) {
        text_t address = event_trace(analysis_event(analysis, (*action)->event), TRACE_CLIENT);
        if (address.size && !(*action)->entry) {
            map_put(&finder->scratch, &finder->agents_addresses, address, finder);
        }
    }
}

/* What an intruder made, and the same log then shows removed. Only a target that says what type of
 * thing it is will do: a bare name may be a user, of whom only a key was removed. */
static void find_undone(record_finder_t *finder) {
    const analysis_t *analysis = finder->analysis;
    map_t made = {0};
    LIST_EACH (action_t *, action, analysis->actions) {
        if (action_is_intruders(*action) && action_object_has_type(*action) &&
            ((*action)->effect == EFFECT_CREATE || (*action)->effect == EFFECT_GRANT)) {
            map_put(&finder->scratch, &made, analysis_event(analysis, (*action)->event)->target,
                    *action);
        }
    }
    for (uint32_t i = 0; i < analysis->order.count && made.entries.count; i++) {
        uint32_t event = analysis->order.items[i];
        const event_t *record = analysis_event(analysis, event);
        action_t *action = map_get(&made, record->target);
        bool removes =
            event_effect(record) == EFFECT_DELETE || event_effect(record) == EFFECT_REVOKE;
        if (action && removes && record->outcome == OUTCOME_SUCCEEDED &&
            analysis->log_of_event[event] == analysis->log_of_event[action->event] &&
            time_before(action->time_us, timeline_start(analysis->timeline, event))) {
            action->undone = true;
        }
    }
}

void actions_of_records_find(analysis_t *analysis) {
    record_finder_t finder = {.analysis = analysis};
    uint32_t first = analysis->actions.count;
    learn_from_calls(&finder);
    take_records(&finder);
    for (uint32_t i = first; i < analysis->actions.count; i++) {
        ledger_read_witnesses(analysis, analysis->actions.items[i]);
    }
    actions_sort(analysis);
    find_undone(&finder);
    arena_release(&finder.scratch);
}
