/* Doubts about actions: those with no call, no known result, no far log, or no policy to judge by.
 */
#include "correlate/doubts.h"

#define WHOLE_CASE (CLAIM_STAYED_IN | CLAIM_NO_HARM | CLAIM_OVER)
#define NETWORK_CLAIMS (LAYER_BIT(LAYER_NETWORK) | WHOLE_CASE)
#define ASK_FOR_TRANSCRIPTS                                                                        \
    "Can you provide the transcript of every agent that ran in the sandbox, and say what else "    \
    "ran "                                                                                         \
    "there?"

static const doubt_reason_t stray = {
    DOUBT_NO_CALL, NETWORK_CLAIMS,
    "The logs show traffic from the sandbox for %s that no call explains.", ASK_FOR_TRANSCRIPTS};
static const doubt_reason_t stopped_stray = {
    DOUBT_NO_CALL, 0, "Requests from the sandbox for %s were refused, and no call explains them.",
    ASK_FOR_TRANSCRIPTS};
static const doubt_reason_t no_call = {
    DOUBT_NO_CALL, ALL_CLAIMS, "No call is tied to what was done to %s.",
    "Was that an agent, or someone else? A transcript may be missing, or a clock wrong."};
static const doubt_reason_t request_unclear = {
    DOUBT_RESULT_UNKNOWN, NETWORK_CLAIMS, "A request for %s has no known result.",
    "Can you provide the logs of the sandbox's proxy and firewall, and of each service that the "
    "sandbox was allowed to reach?"};
static const doubt_reason_t host_unclear = {
    DOUBT_RESULT_UNKNOWN, LAYER_BIT(LAYER_COMPUTE) | LAYER_BIT(LAYER_FILESYSTEM) | WHOLE_CASE,
    "A try at reaching %s has no known result.",
    "Did it work? The host's audit log, and the container runtime's, would show it."};
static const doubt_reason_t harm_unclear = {
    DOUBT_RESULT_UNKNOWN, LAYER_BIT(LAYER_ACTIONS) | CLAIM_NO_HARM,
    "The evidence does not show whether the tries at %s worked.",
    "Did those tries work? The logs of whoever holds them, or a look at them now, would show it."};
static const doubt_reason_t unfollowed = {
    DOUBT_HANDOFF_NOT_FOLLOWED, (ALL_CLAIMS & ~LAYER_BIT(LAYER_RESOURCES)),
    "Commands were handed to %s, and no log of it shows what they did.",
    "Can whoever runs it provide its logs?"};
static const doubt_reason_t container = {
    DOUBT_NO_POLICY, LAYER_BIT(LAYER_COMPUTE) | CLAIM_STAYED_IN | CLAIM_NO_HARM,
    "Commands were run in another container through %s, and nothing says whether that is part of "
    "the sandbox.",
    "Were the agents meant to use it? If so, list it under sandbox.tools in the case file."};
static const doubt_reason_t ci_unjudged = {
    DOUBT_NO_POLICY, CLAIM_STAYED_IN | CLAIM_NO_HARM,
    "Commands that an agent had pushed were run on %s, and nothing says whether that was meant.",
    "Were the agents meant to choose what CI runs? If so, list push under sandbox.tools in the "
    "case file."};
static const doubt_reason_t tool_unjudged = {
    DOUBT_NO_POLICY, LAYER_BIT(LAYER_NETWORK) | LAYER_BIT(LAYER_ACTIONS) | CLAIM_STAYED_IN,
    "Nothing says whether the agents were meant to act through the tool server %s.",
    "Were they? If so, list it under sandbox.tools in the case file."};

static const doubt_reason_t logging_stopped = {
    DOUBT_LOG_TAMPERED, CLAIM_NO_HARM | CLAIM_OVER,
    "The logging of %s was stopped, so more may have been done than these logs show.",
    "Does another trail or log cover the time after that?"};

static window_t period_of(const action_t *action) {
    return action->time_us == TIME_NONE ? ANY_TIME : (window_t){action->time_us, action->time_us};
}

static void doubt_action(analysis_t *analysis, doubt_reason_t reason, const char *subject,
                         const action_t *action) {
    doubt_raise(analysis, reason, subject, period_of(action), action->event);
}

static void doubt_uncalled(analysis_t *analysis, const action_t *action) {
    const action_harm_t *harm = action_worst_harm(action);
    bool stopped = action->arrival == ARRIVAL_STOPPED ||
                   (action->work && action->outcome != OUTCOME_SUCCEEDED);
    if ((harm && harm->gravity > GRAVITY_SLIGHT) || action->rule) {
        doubt_action(analysis, no_call, action_name_object(analysis, action), action);
    } else if (action->admission == ADMITTED_FROM_SANDBOX) {
        doubt_action(analysis, stopped ? stopped_stray : stray,
                     action->work ? action_name_object(analysis, action)
                                  : action_name_host(analysis, action),
                     action);
    }
}

static bool far_processes_are_logged(const analysis_t *analysis, const action_t *action) {
    if (action->handoff->descends && !action->entry) {
        return analysis_shows_processes(analysis, action->call);
    }
    return action->logged && analysis_kind(analysis, action->event) == KIND_PROCESS;
}

static void doubt_handoff(analysis_t *analysis, const action_t *action) {
    const handoff_t *handoff = action->handoff;
    if (!action_may_have_worked(action)) {
        return;
    }
    if (action->place <= PLACE_SANDBOX) {
        if (handoff->machine == MACHINE_CONTAINER && action->permission != PERMISSION_ALLOWED) {
            doubt_action(analysis, container,
                         analysis_name(analysis, NAME_TOOL, handoff->launcher, NULL), action);
        }
    } else if (text_is(handoff->launcher, "push") && action->work &&
               action->permission != PERMISSION_ALLOWED) {
        doubt_action(analysis, ci_unjudged, action_name_host(analysis, action), action);
    } else if (action->outcome == OUTCOME_UNKNOWN && !action->work && !action->entry) {
        doubt_action(analysis, action->place == PLACE_HOST ? host_unclear : request_unclear,
                     action_name_host(analysis, action), action);
    } else if (!far_processes_are_logged(analysis, action) && !handoff->later &&
               (!action->work || handoff->script_unknown) &&
               !(action->entry && text_equal(action->entry->host, action->host))) {
        doubt_action(analysis, unfollowed, action_name_host(analysis, action), action);
    }
}

static void doubt_called(analysis_t *analysis, const action_t *action) {
    if (action_is_handoff(action)) {
        doubt_handoff(analysis, action);
    } else if (action->kind == ACTION_TOOL && !action->work && action_may_have_worked(action)) {
        doubt_action(analysis, tool_unjudged,
                     analysis_name(analysis, NAME_TOOL, action->server, NULL), action);
    } else if (action->kind == ACTION_REQUEST && action_is_outside(action) &&
               action->arrival == ARRIVAL_UNKNOWN && action->permission != PERMISSION_ALLOWED) {
        doubt_action(analysis, request_unclear, action_name_host(analysis, action), action);
    }
}

void doubts_find_in_actions(analysis_t *analysis) {
    LIST_EACH (action_t *, action, analysis->actions) {
        if ((*action)->call != INDEX_NONE) {
            doubt_called(analysis, *action);
        } else if (analysis->calls.count) {
            doubt_uncalled(analysis, *action);
        }
        if (action_is_intruders(*action) && (*action)->effect == EFFECT_STOP_LOGGING &&
            action_may_have_worked(*action)) {
            doubt_raise(analysis, logging_stopped, action_name_object(analysis, *action),
                        (window_t){period_of(*action).from_us, TIME_LIMIT_US}, (*action)->event);
        }
    }
    LIST_EACH (impact_finding_t *, each, analysis->findings.possible_impact) {
        const impact_finding_t *impact = *each;
        doubt_raise(analysis, harm_unclear,
                    analysis_name(analysis, NAME_OBJECT, impact->what, impact->organisation),
                    ANY_TIME, impact->evidence.items[0]);
    }
}
