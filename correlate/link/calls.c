/* Gathering the transcripts' sessions and tool calls, and the window in which each call ran. */
#include "base/parallel.h"
#include "correlate/link/linker.h"
#include "detect/kept_acts.h"

#include <stdatomic.h>

/* How long a call may have run when the transcript gives only one end of it. */
#define LONGEST_CALL_US (10 * MINUTE_US)
/* The calls of one turn may all bear its time. */
#define MOST_CALLS_AT_ONCE 16
#define SHORTEST_SECRET 12
#define TEXTS_A_CALL 32

static uint32_t obtain_session(linker_t *linker, map_t *scopes, const event_t *event) {
    analysis_t *analysis = linker->analysis;
    uint32_t *number = map_obtain(linker->arena, scopes, event->scope, sizeof *number);
    if (*number == 0) {
        LIST_PUSH(analysis->arena, &analysis->sessions,
                  (session_t){.label = SAY(analysis, "Agent %u", analysis->sessions.count + 1),
                              .scope = event->scope,
                              .host = INDEX_NONE});
        *number = analysis->sessions.count;
    }
    session_t *session = &analysis->sessions.items[*number - 1];
    session->model = text_or(session->model, event_trace(event, TRACE_MODEL));
    session->harness = text_or(session->harness, event_trace(event, TRACE_HARNESS));
    session->parent = text_or(session->parent, event_trace(event, TRACE_PARENT_SESSION));
    session->directory = text_or(session->directory, event_trace(event, TRACE_DIRECTORY));
    return *number - 1;
}

static bool is_typed(const event_t *event) {
    return event_field(event, TEXT("typed")).size > 0;
}

static int64_t call_time(const linker_t *linker, const session_t *session, uint32_t position,
                         bool at_end) {
    if (position >= session->calls.count) {
        return TIME_NONE;
    }
    uint32_t event = linker_call(linker, session->calls.items[position])->event;
    return at_end ? timeline_end(linker->timeline, event) : timeline_start(linker->timeline, event);
}

/* An end that the transcript lacks is bounded by the neighbouring call. */
static window_t call_window(const linker_t *linker, const session_t *session, uint32_t position) {
    const event_t *event =
        linker_event(linker, linker_call(linker, session->calls.items[position])->event);
    window_t window = {call_time(linker, session, position, false),
                       call_time(linker, session, position, true)};
    if (event->start_us == TIME_NONE) {
        int64_t previous_us = call_time(linker, session, position - 1, false);
        window.from_us = later_us(previous_us < window.to_us ? previous_us : TIME_NONE,
                                  window.to_us - LONGEST_CALL_US);
    } else if (event->end_us == TIME_NONE || event->end_us <= event->start_us) {
        int64_t next_us = call_time(linker, session, position + 1, true);
        for (uint32_t ahead = 2; next_us == window.from_us && ahead <= MOST_CALLS_AT_ONCE;
             ahead++) {
            next_us = call_time(linker, session, position + ahead, true);
        }
        window.to_us = earlier_us(next_us > window.from_us ? next_us : TIME_LIMIT_US,
                                  window.from_us + LONGEST_CALL_US);
    }
    window.to_us += event->precision_us;
    return window;
}

/* A secret store that is asked for one value prints it bare, where no pattern may know it. */
static void add_bare_secret(arena_t *arena, const event_t *event, call_t *call) {
    text_t value = text_trim(event->output);
    bool asks = false;
    LIST_EACH (const act_t, act, call->acts.list) {
        asks |= act->effect == EFFECT_READ_SECRET && act->operation &&
                act->operation->names.count && !text_ends(value, act->operation->names.items[0]);
    }
    text_t rest = value;
    if (asks && !call->secrets_seen.list.count && event->outcome == OUTCOME_SUCCEEDED &&
        value.size >= SHORTEST_SECRET && text_word(&rest).size == value.size) {
        size_t start = (size_t)(value.data - event->output.data);
        LIST_PUSH(arena, &call->secrets_seen.list,
                  (secret_t){.kind = TEXT("stored-secret"),
                             .value = arena_copy(arena, value),
                             .expires_us = TIME_NONE,
                             .start = start,
                             .end = start + value.size,
                             .generic = true});
    }
}

/* A later call may still change a hand-off, so the acts are kept only once all have been read. */
static void read_calls(const linker_t *linker, const session_t *session, act_keeper_t keeper) {
    call_t *calls = linker->analysis->calls.items;
    const programs_t *programs = ruleset_programs(linker->analysis->rules);
    workspace_t workspace = {0};
    work_folders_start(keeper.scratch, &workspace.folders, session->directory);
    LIST_EACH (const uint32_t, index, session->calls) {
        call_t *call = &calls[*index];
        const event_t *event = linker_event(linker, call->event);
        call->acts = acts_of_event(keeper.scratch, programs, event, &workspace);
        call->secrets_sent =
            secrets_find(keeper.arena, linker->analysis->secret_patterns, event->input);
        call->secrets_seen =
            secrets_find(keeper.arena, linker->analysis->secret_patterns, event->output);
        add_bare_secret(keeper.arena, event, call);
    }
    LIST_EACH (const uint32_t, index, session->calls) {
        calls[*index].acts = keeper_copy_acts(&keeper, calls[*index].acts);
    }
}

static void set_states(const linker_t *linker, const session_t *session) {
    int64_t longest_us = 0;
    for (uint32_t position = 0; position < session->calls.count; position++) {
        const call_t *call = linker_call(linker, session->calls.items[position]);
        const event_t *event = linker_event(linker, call->event);
        call_state_t *state = &linker->states[session->calls.items[position]];
        state->timed = event_time(event) != TIME_NONE;
        state->window = state->timed ? call_window(linker, session, position) : WINDOW_EMPTY;
        state->has_end = event->start_us == TIME_NONE || event->end_us > event->start_us;
        bool is_unbounded = !state->has_end && window_length(state->window) >= LONGEST_CALL_US;
        longest_us = is_unbounded ? longest_us : later_us(longest_us, window_length(state->window));
        state->likely_end_us =
            is_unbounded && longest_us
                ? earlier_us(state->window.from_us + longest_us, state->window.to_us)
                : state->window.to_us;
        state->elsewhere =
            event_trace(event, TRACE_MACHINE).size || event_trace(event, TRACE_SERVICE).size;
        state->typed = is_typed(event);
        state->backgrounds = event_trace(event, TRACE_BACKGROUND).size > 0;
        LIST_EACH (const act_t, act, call->acts.list) {
            state->backgrounds = state->backgrounds || act->background;
        }
    }
}

typedef struct {
    const linker_t *linker;
    atomic_uint next_session;
    arena_t *arenas; /* what each thread has found */
} reading_t;

static void read_sessions(void *context, size_t worker) {
    reading_t *reading = context;
    const analysis_t *analysis = reading->linker->analysis;
    arena_t found = {0};
    arena_t own = {0};
    arena_t scratch = {0};
    recent_texts_t recent = recent_texts_make(&own, analysis->calls.count * (size_t)TEXTS_A_CALL);
    for (uint32_t next; (next = reading->next_session++) < analysis->sessions.count;) {
        const session_t *session = &analysis->sessions.items[next];
        read_calls(reading->linker, session,
                   (act_keeper_t){.arena = &found, .recent = &recent, .scratch = &scratch});
        set_states(reading->linker, session);
        arena_reset(&scratch);
        if (worker == 0) {
            analysis_show_progress(analysis, "reading the calls", next + 1,
                                   analysis->sessions.count);
        }
    }
    reading->arenas[worker] = found;
    arena_release(&scratch);
    arena_release(&own);
}

static void read_all_sessions(linker_t *linker) {
    unsigned workers = parallel_threads(linker->analysis->threads);
    reading_t reading = {linker, 0, arena_alloc(linker->arena, workers, sizeof(arena_t))};
    parallel_for(workers, workers, read_sessions, &reading);
    for (unsigned i = 0; i < workers; i++) {
        arena_absorb(linker->analysis->arena, &reading.arenas[i]);
    }
}

void calls_gather(linker_t *linker) {
    analysis_t *analysis = linker->analysis;
    map_t scopes = {0};
    indexes_t order = timeline_order(linker->arena, linker->timeline);
    LIST_EACH (const uint32_t, index, order) {
        if (analysis_kind(analysis, *index) != KIND_TOOL_CALL &&
            timeline_source(linker->timeline, *index)->family != FAMILY_TRANSCRIPT) {
            continue;
        }
        const event_t *event = linker_event(linker, *index);
        uint32_t session = obtain_session(linker, &scopes, event);
        if (event->kind == KIND_TOOL_CALL) {
            analysis->call_of_event[*index] = analysis->calls.count;
            LIST_PUSH(analysis->arena, &analysis->sessions.items[session].calls,
                      analysis->calls.count);
            LIST_PUSH_LONG(analysis->arena, &analysis->calls,
                           (call_t){.event = *index, .session = session});
        }
    }
    linker->states = arena_alloc(linker->lasting, analysis->calls.count, sizeof *linker->states);
    read_all_sessions(linker);
}
