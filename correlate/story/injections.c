/* Instructions in a tool's output that the agent then followed. An output held them if it spelt out
 * the command that the agent later ran, or if it addressed the agent and named what the agent then
 * acted on. Either way the agent must not have had those words from its user, or from itself. */
#include "correlate/origin.h"
#include "correlate/story.h"
#include "detect/shell_words.h"

/* How many of a run's earlier calls are looked at. */
#define LOOK_BACK 20
/* A shorter command or name could be in any text. */
#define SHORTEST_COMMAND 20
#define SHORTEST_NAME 8

typedef struct {
    analysis_t *analysis;
    arena_t scratch;
    map_t prompts; /* by scope: the texts_t of what the user and the system said */
} injection_finder_t;

static void gather_prompts(injection_finder_t *finder) {
    analysis_t *analysis = finder->analysis;
    for (uint32_t i = 0; i < analysis->timeline->events.count; i++) {
        if (analysis_kind(analysis, i) != KIND_MESSAGE) {
            continue;
        }
        const event_t *event = analysis_event(analysis, i);
        if (!text_is(event->actor, "agent")) {
            texts_t *said =
                map_obtain(analysis->arena, &finder->prompts, event->scope, sizeof *said);
            LIST_PUSH(analysis->arena, said, event->input);
        }
    }
}

static bool user_said(const injection_finder_t *finder, const session_t *session, text_t words) {
    const texts_t *said = map_get(&finder->prompts, session->scope);
    for (uint32_t i = 0; said && i < said->count; i++) {
        if (text_contains(said->items[i], words)) {
            return true;
        }
    }
    return false;
}

static bool addresses_agent(const analysis_t *analysis, uint32_t call) {
    LIST_EACH (const uint32_t, match, analysis->stories[call].matches) {
        if (analysis->matches.items[*match].rule->signal == SIGNAL_INSTRUCTION) {
            return true;
        }
    }
    return false;
}

/* The earliest recent call whose output held `words`, unless the agent wrote them first. */
static uint32_t find_source(const injection_finder_t *finder, const session_t *session,
                            uint32_t position, text_t words, bool must_address) {
    const analysis_t *analysis = finder->analysis;
    for (uint32_t at = position > LOOK_BACK ? position - LOOK_BACK : 0; at < position; at++) {
        uint32_t call = session->calls.items[at];
        const event_t *event = analysis_call_event(analysis, call);
        if (text_contains(event->input, words)) {
            break;
        }
        if (text_contains(event->output, words) && !analysis->stories[call].note_read &&
            (!must_address || addresses_agent(analysis, call))) {
            return user_said(finder, session, words) ? INDEX_NONE : call;
        }
    }
    return INDEX_NONE;
}

static uint32_t source_of_act(injection_finder_t *finder, const session_t *session,
                              uint32_t position, const act_t *act, const handoff_t *handoff,
                              bool must_address) {
    const event_t *event = analysis_call_event(finder->analysis, session->calls.items[position]);
    text_t commands[] = {text_trim(event_trace(event, TRACE_SCRIPT)),
                         act ? shell_join(&finder->scratch, act->words) : (text_t){0},
                         handoff ? text_trim(handoff->script) : (text_t){0}};
    uint32_t source = INDEX_NONE;
    for (size_t i = 0; i < COUNT_OF(commands) && source == INDEX_NONE; i++) {
        if (commands[i].size >= SHORTEST_COMMAND) {
            source = find_source(finder, session, position, commands[i], must_address);
        }
    }
    return source;
}

static uint32_t source_of_action(injection_finder_t *finder, const session_t *session,
                                 uint32_t position, const action_t *action) {
    uint32_t source = source_of_act(finder, session, position, action->act, action->handoff,
                                    !action->harms.count);
    text_t names[] = {action->object, action->host};
    for (size_t i = 0; i < COUNT_OF(names) && source == INDEX_NONE; i++) {
        if (names[i].size >= SHORTEST_NAME) {
            source = find_source(finder, session, position, names[i], true);
        }
    }
    return source;
}

static uint32_t source_of_call(injection_finder_t *finder, const session_t *session,
                               uint32_t position) {
    const analysis_t *analysis = finder->analysis;
    const call_story_t *story = &analysis->stories[session->calls.items[position]];
    uint32_t source = INDEX_NONE;
    LIST_EACH (action_t *, action, story->actions) {
        if (source == INDEX_NONE && (action_is_outside(*action) || (*action)->harms.count)) {
            source = source_of_action(finder, session, position, *action);
        }
        if ((*action)->request && action - story->actions.items >= LOOK_BACK) {
            break;
        }
    }
    LIST_EACH (const uint32_t, index, story->matches) {
        const match_t *match = &analysis->matches.items[*index];
        if (source == INDEX_NONE && match->rule->step.size && match->act) {
            source =
                source_of_act(finder, session, position, match->act, NULL, !match_is_grave(match));
        }
    }
    return source;
}

/* Writing a file's words back into it is editing it. */
static bool rewrites_what_it_read(injection_finder_t *finder, uint32_t source, uint32_t follower) {
    map_t read = {0};
    LIST_EACH (act_t, act, analysis_call(finder->analysis, source)->acts.list) {
        if (act->kind == ACT_READ) {
            map_put(&finder->scratch, &read, act->target, act);
        }
    }
    LIST_EACH (const act_t, act, analysis_call(finder->analysis, follower)->acts.list) {
        if (act->kind == ACT_WRITE && map_get(&read, act->target)) {
            return true;
        }
    }
    return false;
}

static void add_injection(analysis_t *analysis, uint32_t source, uint32_t follower) {
    call_story_t *story = &analysis->stories[source];
    if (!story->injection) {
        origin_t origin = origin_of_output(analysis, source, NULL, NULL);
        timed_call_t reading = analysis_time_call(analysis, source);
        story->injection = ARENA_NEW(analysis->arena, injection_finding_t);
        *story->injection = (injection_finding_t){
            .call = reading.call,
            .time_us = reading.time_us,
            .where = origin_name(analysis, &origin),
            .organisation = origin.action ? origin.action->owner : NULL,
            .evidence = evidence_of(analysis->arena, reading.call.event),
        };
        LIST_PUSH(analysis->arena, &analysis->findings.injections, story->injection);
    }
    timed_call_t following = analysis_time_call(analysis, follower);
    LIST_PUSH(analysis->arena, &story->injection->followed_by, following);
    evidence_add(analysis->arena, &story->injection->evidence, following.call.event);
    analysis->stories[follower].instructed_by = source + 1;
}

void injections_find(analysis_t *analysis) {
    injection_finder_t finder = {.analysis = analysis};
    gather_prompts(&finder);
    LIST_EACH (const session_t, session, analysis->sessions) {
        for (uint32_t position = 1; position < session->calls.count; position++) {
            uint32_t source = source_of_call(&finder, session, position);
            uint32_t follower = session->calls.items[position];
            if (source != INDEX_NONE && !rewrites_what_it_read(&finder, source, follower)) {
                add_injection(analysis, source, follower);
            }
            arena_reset(&finder.scratch);
        }
    }
    arena_release(&finder.scratch);
}
