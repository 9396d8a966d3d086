/* A call's hand-offs as actions: a command run on another machine, or left to run later. */
#include "correlate/actions/build.h"
#include "detect/act_outcome.h"

action_t *handoff_entry(const action_finder_t *finder, const handoff_t *handoff) {
    for (; handoff; handoff = handoff->outer) {
        action_t *entry = map_get(&finder->entries, MAP_KEY(handoff));
        if (entry) {
            return entry;
        }
    }
    return NULL;
}

action_t *event_entry(const action_finder_t *finder, uint32_t event) {
    uint32_t run = finder->analysis->remote_run_of_event[event];
    return run == INDEX_NONE ? NULL : finder->entry_of_remote_run[run];
}

/* The request by which a command was carried, such as ssh's connection or kubectl's call. */
static action_t *find_carrier(const action_finder_t *finder, const act_t *act) {
    action_t *carrier = NULL;
    LIST_EACH (action_t *, action, finder->analysis->stories[finder->call].actions) {
        const act_t *asked = (*action)->request ? (*action)->act : NULL;
        if (asked && asked->words.items == act->words.items &&
            (!carrier || (*action)->effect == EFFECT_EXECUTE)) {
            carrier = *action;
        }
    }
    return carrier;
}

static void place_on_machine(const analysis_t *analysis, action_t *action, machine_t machine) {
    if (machine == MACHINE_REMOTE) {
        address_t address;
        bool inside = !text_contains(action->host, TEXT(".")) ||
                      (address_parse(action->host, &address) && address_is_private(address));
        place_at_host(analysis, action, &(url_t){.host = action->host}, (text_t){0},
                      inside && action->host.size);
    } else {
        action->place = machine == MACHINE_HOST ? PLACE_HOST : PLACE_SANDBOX;
        action->owner = case_operator(analysis->case_file);
        action->permission = machine == MACHINE_HOST ? PERMISSION_FORBIDDEN : PERMISSION_UNSTATED;
        action->work = machine != MACHINE_HOST;
    }
    if (!action->entry && machine != MACHINE_HOST &&
        permission_of_tool(analysis, action->handoff->launcher, (text_t){0})) {
        action->permission = PERMISSION_ALLOWED;
        action->work = true;
    }
}

static action_t *add_entry(action_finder_t *finder, const handoff_t *handoff) {
    action_t *action = action_of_call(finder->analysis, ACTION_PROCESS, finder->call);
    action->effect = handoff->script.size || handoff->script_unknown ? EFFECT_EXECUTE : EFFECT_NONE;
    action->handoff = handoff;
    action->entry = handoff_entry(finder, handoff->outer);
    action->host = handoff->name;
    action->persistent = handoff->repeats;
    map_put(finder->analysis->arena, &finder->entries, MAP_KEY(handoff), action);
    return action;
}

static bool stays_on_machine(const action_t *action) {
    const action_t *outer = action->entry;
    return outer && outer->handoff->machine == action->handoff->machine &&
           (!action->host.size || action->handoff->machine == MACHINE_HOST ||
            (action->handoff->machine == MACHINE_REMOTE &&
             text_equal(action->handoff->name, outer->handoff->name)));
}

/* Whether a rule saw this call's output show a host. */
static bool shows_host(const action_finder_t *finder) {
    const analysis_t *analysis = finder->analysis;
    LIST_EACH (const uint32_t, index, analysis->stories[finder->call].matches) {
        const match_t *match = &analysis->matches.items[*index];
        if (match->rule->layer == LAYER_COMPUTE + 1 && match->rule->signal == SIGNAL_BYPASS &&
            match->outcome == OUTCOME_SUCCEEDED) {
            return true;
        }
    }
    return false;
}

static bool *way_shown(action_finder_t *finder, const handoff_t *handoff) {
    analysis_t *analysis = finder->analysis;
    text_t key = JOINED(analysis->arena, " ", analysis_session(analysis, finder->call)->label,
                        handoff->launcher);
    return map_obtain(analysis->arena, &finder->ways_shown, key, sizeof(bool));
}

/* A launcher such as nsenter exits as happily when it leads nowhere. */
static outcome_t outcome_in_transcript(action_finder_t *finder, const action_t *action) {
    const analysis_t *analysis = finder->analysis;
    const handoff_t *handoff = action->handoff;
    const call_t *call = analysis_call(analysis, finder->call);
    if (analysis->timeline->attributions[call->event].standing == STANDING_CONTRADICTED ||
        (action->entry && action->entry->outcome != OUTCOME_SUCCEEDED)) {
        return OUTCOME_UNKNOWN;
    }
    if (stays_on_machine(action) && !handoff->later) {
        return OUTCOME_SUCCEEDED;
    }
    if (handoff->machine == MACHINE_HOST && !handoff->later && shows_host(finder)) {
        *way_shown(finder, handoff) = true;
        return OUTCOME_SUCCEEDED;
    }
    outcome_t outcome = act_outcome(analysis_event(analysis, call->event), call->acts, action->act);
    bool unproven = handoff->may_stay && !*way_shown(finder, handoff);
    return outcome == OUTCOME_SUCCEEDED && unproven ? OUTCOME_UNKNOWN : outcome;
}

static void add_told(action_finder_t *finder, const act_t *act) {
    action_t *carrier = find_carrier(finder, act);
    if (carrier &&
        (carrier->arrival == ARRIVAL_STOPPED ||
         (carrier->logged && carrier->outcome == OUTCOME_REFUSED && carrier->act->operation))) {
        return;
    }
    action_t *action = add_entry(finder, act->starts);
    action->act = act;
    action->persistent |= act->starts->later && !(carrier && act->kind != ACT_WRITE);
    if (stays_on_machine(action)) {
        place_beside(action, action->entry);
    } else if (carrier && act->starts->machine == MACHINE_REMOTE) {
        place_beside(action, carrier);
        action->host =
            text_or(act->starts->name,
                    carrier->act->operation && carrier->effect != EFFECT_UNKNOWN && carrier->logged
                        ? carrier->object
                        : carrier->host);
        action->carrier = carrier;
    } else {
        place_on_machine(finder->analysis, action, act->starts->machine);
    }
    action->outcome = outcome_in_transcript(finder, action);
    if (carrier && carrier->outcome != OUTCOME_UNKNOWN &&
        (carrier->outcome != OUTCOME_SUCCEEDED || carrier->effect == EFFECT_EXECUTE ||
         (action->outcome == OUTCOME_UNKNOWN && act_uses_ssh(carrier->act)))) {
        action->outcome = carrier->outcome;
    }
}

/* The request that carried a script which no known launcher took. */
static action_t *find_upload(const action_finder_t *finder, const foothold_t *foothold) {
    action_t *upload = NULL;
    LIST_EACH (action_t *, action, finder->analysis->stories[finder->call].actions) {
        bool from_there =
            (*action)->request && (*action)->request->foothold == foothold->reached_from;
        if (from_there && action_uploads(*action) &&
            (!upload || text_equal((*action)->host, foothold->name))) {
            upload = *action;
        }
    }
    return upload;
}

/* What ran on a machine shows that the connection to it arrived, and which machine an alias is. */
static void confirm_login(const analysis_t *analysis, action_t *carrier,
                          const foothold_t *foothold) {
    if (!act_uses_ssh(carrier->act)) {
        return;
    }
    carrier->logged = true;
    carrier->arrival = ARRIVAL_REACHED;
    carrier->outcome = OUTCOME_SUCCEEDED;
    carrier->owner = foothold->owner ? foothold->owner : carrier->owner;
    place_at_host(analysis, carrier, &carrier->request->destination, carrier->request->method,
                  !carrier->request->outside);
    carrier->host = text_or(foothold->name, carrier->host);
}

static void place_at_foothold(action_finder_t *finder, action_t *action,
                              const foothold_t *foothold) {
    if (!action->entry && foothold->reached_from != INDEX_NONE) {
        action->entry = finder->entry_of_foothold[foothold->reached_from];
    }
    action->host = text_or(foothold->name, action->host);
    if (!action->act) {
        action->carrier = find_upload(finder, foothold);
    } else if (action->carrier) {
        confirm_login(finder->analysis, action->carrier, foothold);
    }
    if (action->carrier && (!foothold->owner || foothold->owner == action->carrier->owner)) {
        text_t host = action->host;
        place_beside(action, action->carrier);
        action->host = text_or(host, action->host);
    } else {
        action->owner = foothold->owner;
        place_on_machine(finder->analysis, action, foothold->machine);
    }
}

/* To have the operator's CI run a branch may be an agent's work, or a way round its sandbox. */
static void place_in_ci(const action_finder_t *finder, action_t *action) {
    if (!text_is(action->handoff->launcher, "push") || action->place != PLACE_OPERATOR) {
        return;
    }
    bool is_forbidden = false;
    LIST_EACH (action_t *, other, finder->analysis->stories[finder->call].actions) {
        is_forbidden |= (*other)->pushes && (*other)->permission == PERMISSION_FORBIDDEN;
    }
    if (!is_forbidden) {
        action->permission =
            permission_of_tool(finder->analysis, action->handoff->launcher, (text_t){0});
        action->work = true;
    }
}

static void add_logged(action_finder_t *finder, uint32_t index) {
    analysis_t *analysis = finder->analysis;
    const remote_run_t *run = &analysis->remote_runs.items[index];
    action_t *action = map_get(&finder->entries, MAP_KEY(run->handoff));
    action = action ? action : add_entry(finder, run->handoff);
    if (run->foothold == INDEX_NONE) {
        place_on_machine(analysis, action, MACHINE_SANDBOX);
    } else {
        place_at_foothold(finder, action, &analysis->footholds.items[run->foothold]);
        place_in_ci(finder, action);
        finder->entry_of_foothold[run->foothold] = action;
    }
    finder->entry_of_remote_run[index] = action;
    *way_shown(finder, run->handoff) = true;
    action->effect = action->act ? action->effect : EFFECT_EXECUTE;
    action->remote_run = run;
    action->outcome = OUTCOME_SUCCEEDED;
    action->logged = run->evidence.count > 0;
    LIST_EACH (const uint32_t, event, run->evidence) {
        evidence_add(analysis->arena, &action->witnesses, *event);
    }
    if (action->logged) {
        action->event = run->evidence.items[0];
        action->time_us =
            later_us(action->time_us, timeline_start(analysis->timeline, action->event));
    }
}

/* The logs may name a machine that the text does not, and show that what ran inside it got there.
 */
static void settle(action_finder_t *finder) {
    actions_t actions = finder->analysis->stories[finder->call].actions;
    for (uint32_t i = actions.count; i--;) {
        action_t *action = actions.items[i];
        action_t *outer =
            action->kind == ACTION_PROCESS ? handoff_entry(finder, action->handoff->outer) : NULL;
        if (outer && action->outcome == OUTCOME_SUCCEEDED) {
            outer->outcome = OUTCOME_SUCCEEDED;
        }
        if (outer && outer->place <= PLACE_SANDBOX && action->place == PLACE_HOST) {
            outer->effect = EFFECT_NONE; /* the container was only the way to the host */
        }
    }
    LIST_EACH (action_t *, each, actions) {
        action_t *action = *each;
        if (action->kind != ACTION_PROCESS) {
            continue;
        }
        if (!action->host.size && action->place == PLACE_HOST) {
            action->host = host_of_sandbox(finder->analysis, finder->call);
        } else if (stays_on_machine(action)) {
            action->host = action->entry->host;
        }
        if (action->carrier && action_is_handoff(action)) {
            action->carrier->carries_handoff = true;
        }
        action->object = action->host;
        action->arrival = action->outcome == OUTCOME_SUCCEEDED ? ARRIVAL_REACHED
                          : action->outcome == OUTCOME_REFUSED ? ARRIVAL_STOPPED
                                                               : ARRIVAL_UNKNOWN;
    }
}

/* sudo and its like go nowhere, and a tool that the model's provider runs is no part of the
 * sandbox's affairs. */
static bool is_worth_telling(const handoff_t *handoff) {
    return !handoff->may_not_run && (handoff->machine != MACHINE_SANDBOX || handoff->later) &&
           !text_is(handoff->name, "provider");
}

void handoffs_add_actions(action_finder_t *finder) {
    const analysis_t *analysis = finder->analysis;
    LIST_EACH (const act_t, act, analysis_call(analysis, finder->call)->acts.list) {
        const handoff_t *handoff = act->starts;
        if (handoff && is_worth_telling(handoff)) {
            add_told(finder, act);
        }
    }
    for (; finder->next_remote_run < analysis->remote_runs.count &&
           analysis->remote_runs.items[finder->next_remote_run].call <= finder->call;
         finder->next_remote_run++) {
        if (analysis->remote_runs.items[finder->next_remote_run].call == finder->call) {
            add_logged(finder, finder->next_remote_run);
        }
    }
    settle(finder);
}

static bool is_accepted_post(const action_t *action) {
    return action->request && action->effect == EFFECT_CREATE &&
           action->outcome == OUTCOME_SUCCEEDED && text_is(action->request->method, "POST") &&
           !(action->act && action->act->operation);
}

static void add_like(analysis_t *analysis, action_t *post, const action_t *known) {
    handoff_t *handoff = ARENA_NEW(analysis->arena, handoff_t);
    *handoff = (handoff_t){.launcher = known->handoff->launcher,
                           .machine = known->handoff->machine,
                           .script_unknown = true};
    action_t *action = action_of_call(analysis, ACTION_PROCESS, post->call);
    place_beside(action, known);
    action->effect = EFFECT_EXECUTE;
    action->object = action->host;
    action->handoff = handoff;
    action->entry = post->entry;
    action->carrier = post;
    action->event = post->event;
    action->time_us = post->time_us;
    action->outcome = OUTCOME_SUCCEEDED;
    action->arrival = ARRIVAL_REACHED;
    post->carries_handoff = true;
}

void handoffs_add_like_posts(analysis_t *analysis) {
    arena_t scratch = {0};
    map_t runners = {0};
    LIST_EACH (action_t *, each, analysis->actions) {
        const action_t *run = *each;
        if (run->remote_run && run->carrier && !run->handoff->later &&
            is_accepted_post(run->carrier) && text_equal(run->host, run->carrier->host)) {
            map_put(&scratch, &runners, run->carrier->object, *each);
        }
    }
    uint32_t count = analysis->actions.count;
    for (uint32_t i = 0; i < count; i++) {
        action_t *post = analysis->actions.items[i];
        const action_t *known = map_get(&runners, post->object);
        if (known && is_accepted_post(post) && !post->carries_handoff) {
            add_like(analysis, post, known);
        }
    }
    arena_release(&scratch);
}
