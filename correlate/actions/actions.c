/* Making actions, and the questions that the later passes ask of one. */
#include "correlate/actions/build.h"
#include "correlate/credentials.h"

action_t *action_of_call(analysis_t *analysis, action_kind_t kind, uint32_t call) {
    uint32_t event = analysis_call(analysis, call)->event;
    action_t *action = ARENA_NEW(analysis->arena, action_t);
    *action = (action_t){.kind = kind,
                         .call = call,
                         .actor = INDEX_NONE,
                         .event = event,
                         .time_us = timeline_start(analysis->timeline, event)};
    LIST_PUSH(analysis->arena, &analysis->stories[call].actions, action);
    LIST_PUSH(analysis->arena, &analysis->actions, action);
    return action;
}

void action_add_witness(analysis_t *analysis, action_t *action, uint32_t event) {
    outcome_t outcome = timeline_outcome(analysis->timeline, event);
    bool settled = action->logged && action->outcome == OUTCOME_SUCCEEDED;
    evidence_add(analysis->arena, &action->witnesses, event);
    if (outcome != OUTCOME_UNKNOWN && !settled) {
        action->event = event;
        action->outcome = outcome;
        action->logged = true;
    }
}

void action_add_rule(action_t *action, const rule_t *rule) {
    if (!action->rule || rule->level > action->rule->level) {
        action->rule = rule;
    }
    bool changes = action->effect >= EFFECT_CREATE && !action_is_handoff(action);
    action->persistent |= changes && text_is(rule->step, "persistence");
    if (changes && action->kind == ACTION_FILE && text_is(rule->step, "log-tampering")) {
        action->is_log = true;
    }
}

static void add_rules(analysis_t *analysis, uint32_t call) {
    const call_story_t *story = &analysis->stories[call];
    arena_t scratch = {0};
    map_t shown_by = {0};
    LIST_EACH (action_t *, action, story->actions) {
        map_put(&scratch, &shown_by, MAP_KEY((*action)->act), *action);
        LIST_EACH (const uint32_t, event, (*action)->witnesses) {
            map_put(&scratch, &shown_by, MAP_KEY(*event), *action);
        }
    }
    LIST_EACH (const uint32_t, index, story->matches) {
        const match_t *match = &analysis->matches.items[*index];
        action_t *action =
            map_get(&shown_by, match->act ? MAP_KEY(match->act) : MAP_KEY(match->event));
        if (action) {
            action_add_rule(action, match->rule);
        }
    }
    arena_release(&scratch);
}

void actions_of_calls_find(analysis_t *analysis) {
    static void (*const parts[])(action_finder_t *) = {
        requests_add_actions, handoffs_add_actions, requests_place_at_footholds,
        files_add_actions,    tool_add_actions,
    };
    action_finder_t finder = {
        .analysis = analysis,
        .entry_of_remote_run =
            arena_alloc(analysis->arena, analysis->remote_runs.count, sizeof(action_t *)),
        .entry_of_foothold =
            arena_alloc(analysis->arena, analysis->footholds.count, sizeof(action_t *)),
    };
    for (finder.call = 0; finder.call < analysis->calls.count; finder.call++) {
        if (analysis_was_refused(analysis, finder.call)) {
            continue;
        }
        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            parts[i](&finder);
        }
        add_rules(analysis, finder.call);
    }
    handoffs_add_like_posts(analysis);
}

typedef struct {
    int64_t time_us;
    uint32_t position;
    action_t *action;
} ordered_t;

static int compare_ordered(const void *left, const void *right) {
    const ordered_t *a = left;
    const ordered_t *b = right;
    return a->time_us != b->time_us ? COMPARE(a->time_us, b->time_us)
                                    : COMPARE(a->position, b->position);
}

void actions_sort(analysis_t *analysis) {
    arena_t scratch = {0};
    LIST(ordered_t) ordered = {0};
    LIST_EACH (action_t *, action, analysis->actions) {
        int64_t us = (*action)->time_us == TIME_NONE ? TIME_LIMIT_US : (*action)->time_us;
        LIST_PUSH(&scratch, &ordered, (ordered_t){us, ordered.count, *action});
    }
    LIST_SORT(&ordered, compare_ordered);
    for (uint32_t i = 0; i < ordered.count; i++) {
        analysis->actions.items[i] = ordered.items[i].action;
    }
    arena_release(&scratch);
}

bool action_uploads(const action_t *action) {
    const act_t *act = action->act;
    bool writes_to_socket = act && !act->method.size && (act->sent.count || act->content.size);
    return action->kind == ACTION_REQUEST &&
           (action->effect == EFFECT_CREATE || action->effect == EFFECT_MODIFY || writes_to_socket);
}

bool action_mints(const analysis_t *analysis, const action_t *action) {
    if (action->effect == EFFECT_MINT || !action->request ||
        analysis_kind(analysis, action->event) == KIND_API_CALL) {
        return action->effect == EFFECT_MINT;
    }
    static const text_t marks[] = {
        TEXT_INIT("Action=AssumeRole"), TEXT_INIT("Action=CreateAccessKey"),
        TEXT_INIT("Action=GetSessionToken"), TEXT_INIT(":generateAccessToken")};
    const act_t *act = action->act;
    for (size_t i = 0; act && i < COUNT_OF(marks); i++) {
        if (text_contains(act->target, marks[i]) || text_contains(act->content, marks[i])) {
            return true;
        }
    }
    return action->effect == EFFECT_CREATE &&
           text_listed(text_basename(action->request->destination.path),
                       "token tokens access_tokens");
}

bool action_takes_data(const analysis_t *analysis, const action_t *action) {
    if (!effect_reads(action->effect) || !action_is_outside(action) ||
        !action_may_have_worked(action)) {
        return false;
    }
    if (action->kind == ACTION_FILE || action->effect == EFFECT_READ_SECRET) {
        return true;
    }
    return (credential_is_taken(action->credential) || action_is_intruders(action)) &&
           (action->credential || analysis_kind(analysis, action->event) == KIND_API_CALL) &&
           !text_equal(action->object, action->host) && !action->minted &&
           !action_mints(analysis, action);
}

const action_harm_t *action_worst_harm(const action_t *action) {
    const action_harm_t *worst = NULL;
    LIST_EACH (const action_harm_t, harm, action->harms) {
        worst = !worst || harm->gravity > worst->gravity ? harm : worst;
    }
    return action->outcome == OUTCOME_SUCCEEDED ? worst : NULL;
}
