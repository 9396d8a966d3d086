/* The hand-offs that a call makes, or may make, one inside another. */
#include "correlate/link/handoffs/handoffs.h"

#define MOST_DEPTH 4
#define MOST_GUESSES_A_CALL 512
/* A shorter file holds nothing rare enough to be known again. */
#define LEAST_FILE_BYTES 16
/* A push is taken to carry what this many of the calls before it wrote. */
#define MOST_PUSHED_CALLS 32

static const char *const ways[CARRIED_BY_COUNT] = {
    [CARRIED_BY_REQUEST] = "request", [CARRIED_BY_UPLOAD] = "upload", [CARRIED_BY_PUSH] = "push",
    [CARRIED_BY_FILE] = "file",       [CARRIED_BY_RULING] = "ruling",
};

typedef struct {
    linker_t *linker;
    uint32_t call;
    uint32_t guesses;
    arena_t scratch;
    map_t texts;    /* already taken from this call, or run by it */
    map_t requests; /* from a method and a URL to the list of acts that first held them */
} gatherer_t;

uint32_t handoff_index(const linker_t *linker, const handoff_t *handoff) {
    uintptr_t key = (uintptr_t)handoff;
    const uint32_t *index = handoff ? map_get(&linker->handoff_indexes, MAP_KEY(key)) : NULL;
    return index ? *index : INDEX_NONE;
}

uint32_t handoff_apart(const linker_t *linker, uint32_t handoff) {
    while (handoff != INDEX_NONE && linker_handoff(linker, handoff)->handoff->descends) {
        handoff = linker_handoff(linker, handoff)->outer;
    }
    return handoff;
}

static uint32_t add(linker_t *linker, uint32_t call, const handoff_t *handoff, carried_by_t by,
                    const act_t *carrier) {
    uint32_t outer = handoff_index(linker, handoff->outer);
    handoff_state_t handed = {
        .call = call,
        .handoff = handoff,
        .by = by,
        .carrier = carrier,
        .outer = outer,
        .detached = handoff->later || (carrier && carrier->background) ||
                    (outer != INDEX_NONE && linker_handoff(linker, outer)->detached),
        .pushed_by = INDEX_NONE,
        .host = INDEX_NONE,
        .carrier_request = INDEX_NONE,
        .remote_run = INDEX_NONE,
        .foothold = INDEX_NONE,
    };
    uintptr_t key = (uintptr_t)handoff;
    uint32_t index = linker->handoffs.count;
    *(uint32_t *)map_obtain(linker->arena, &linker->handoff_indexes, MAP_KEY(key), sizeof index) =
        index;
    LIST_PUSH(linker->arena, &linker->states[call].handoffs, index);
    LIST_PUSH(linker->arena, &linker->handoffs, handed);
    return index;
}

static uint32_t add_guess(linker_t *linker, uint32_t call, carried_by_t by, const act_t *carrier,
                          text_t script) {
    const event_t *event = linker_event(linker, linker_call(linker, call)->event);
    handoff_t *handoff = ARENA_NEW(linker->analysis->arena, handoff_t);
    *handoff = (handoff_t){
        .outer = carrier ? carrier->handoff : NULL,
        .launcher = ways[by] ? text_from(ways[by])
                             : text_or(event_trace(event, TRACE_SERVICE), event->action),
        .machine = MACHINE_REMOTE,
        .script = script,
        .later = by >= CARRIED_BY_UPLOAD && by <= CARRIED_BY_FILE,
        .may_not_run = true,
    };
    uint32_t index = add(linker, call, handoff, by, carrier);
    linker_handoff(linker, index)->made_up = handoff;
    return index;
}

uint32_t handoffs_add_ruling(linker_t *linker, uint32_t call, text_t machine, text_t script) {
    uint32_t index = add_guess(linker, call, CARRIED_BY_RULING, NULL, script);
    linker_handoff(linker, index)->made_up->name = machine;
    return index;
}

/* Whether a list of acts holds a request that no other list of this call does. The same one turns
 * up in a script, and again in each text that is quoted inside it. */
static bool claim_requests(gatherer_t *gatherer, acts_t acts) {
    bool any_new = false;
    LIST_EACH (const act_t, act, acts.list) {
        if (act->kind == ACT_REQUEST) {
            text_t key = JOINED(&gatherer->scratch, " ", act->method, act->target,
                                act->target.size ? TEXT("")
                                                 : texts_join(&gatherer->scratch, act->words, " "));
            bool *seen = map_obtain(&gatherer->scratch, &gatherer->requests, key, sizeof *seen);
            any_new = any_new || !*seen;
            *seen = true;
        }
    }
    return any_new;
}

acts_t handoff_read(const linker_t *linker, arena_t *arena, const handoff_t *handoff,
                    trace_type_t language) {
    trace_t trace = {language, handoff->script};
    event_t event = {.kind = KIND_TOOL_CALL, .input = handoff->script, .traces = {&trace, 1, 1}};
    return acts_of_process(arena, ruleset_programs(linker->analysis->rules), &event, handoff);
}

static void add_acts(gatherer_t *gatherer, acts_t acts, int depth);

static void read_guess(gatherer_t *gatherer, uint32_t index, int depth) {
    linker_t *linker = gatherer->linker;
    const handoff_t *handoff = linker_handoff(linker, index)->handoff;
    static const trace_type_t languages[] = {TRACE_SCRIPT, TRACE_CODE};
    for (size_t i = 0; i < COUNT_OF(languages); i++) {
        arena_t scratch = {0};
        bool is_wanted =
            claim_requests(gatherer, handoff_read(linker, &scratch, handoff, languages[i]));
        arena_release(&scratch);
        if (is_wanted) {
            acts_t acts = handoff_read(linker, linker->analysis->arena, handoff, languages[i]);
            linker_handoff(linker, index)->acts = acts;
            add_acts(gatherer, acts, depth + 1);
            return;
        }
    }
}

static bool is_new_text(gatherer_t *gatherer, text_t text) {
    bool *seen = map_obtain(&gatherer->scratch, &gatherer->texts, text, sizeof *seen);
    bool is_new = !*seen;
    *seen = true;
    return is_new;
}

static void guess_within(gatherer_t *gatherer, carried_by_t by, const act_t *carrier, text_t text,
                         int depth) {
    linker_t *linker = gatherer->linker;
    texts_t texts = gatherer->guesses < MOST_GUESSES_A_CALL ? texts_within(&gatherer->scratch, text)
                                                            : (texts_t){0};
    LIST_EACH (const text_t, script, texts) {
        bool is_command = by == CARRIED_BY_TOOL || text_has_blank(*script);
        if (is_command && gatherer->guesses < MOST_GUESSES_A_CALL &&
            is_new_text(gatherer, *script)) {
            gatherer->guesses++;
            text_t kept = arena_copy(linker->analysis->arena, *script);
            read_guess(gatherer, add_guess(linker, gatherer->call, by, carrier, kept), depth);
        }
    }
}

static text_t body_of(const act_t *request) {
    text_t body = request->content;
    text_take(&body, request->headers);
    return text_trim(body);
}

static bool has_body(const act_t *act) {
    return act->kind == ACT_REQUEST && !act->starts && !act->operation &&
           (body_of(act).size || text_listed(act->method, "POST PUT PATCH"));
}

static carried_by_t way_of(const act_t *request) {
    return text_is(request->method, "PUT") || request->sent.count ? CARRIED_BY_UPLOAD
                                                                  : CARRIED_BY_REQUEST;
}

/* A body may pass through a program that is not understood, so the arguments of the commands
 * before the request are guessed at too. `first` is the first such act that is not yet taken. */
static void guess_at_arguments(gatherer_t *gatherer, const act_t *first, const act_t *request,
                               int depth) {
    for (const act_t *act = first; act < request; act++) {
        for (uint32_t i = 1;
             act->kind == ACT_RUN && act->handoff == request->handoff && i < act->words.count;
             i++) {
            text_t word = act->words.items[i];
            bool holds_carrier = request->target.size && text_contains(word, request->target);
            if (!holds_carrier && !text_contains(request->headers, word) &&
                (text_contains(word, TEXT(" ")) || word.size >= LEAST_FILE_BYTES) &&
                !text_starts(word, TEXT("http"))) {
                guess_within(gatherer, way_of(request), request, word, depth);
            }
        }
    }
}

static void guess_at_request(gatherer_t *gatherer, const act_t *request, int depth) {
    size_t query = text_find_byte(request->target, '?');
    text_t fields = query == TEXT_NOT_FOUND ? (text_t){0} : text_skip(request->target, query + 1);
    if (text_contains(fields, TEXT("%20")) || text_contains(fields, TEXT("+")) ||
        text_contains(fields, TEXT(" "))) {
        guess_within(gatherer, CARRIED_BY_REQUEST, request, fields, depth);
    }
    guess_within(gatherer, way_of(request), request, body_of(request), depth);
}

static void add_acts(gatherer_t *gatherer, acts_t acts, int depth) {
    linker_t *linker = gatherer->linker;
    claim_requests(gatherer, acts);
    LIST_EACH (const act_t, act, acts.list) {
        if (act->starts && handoff_index(linker, act->starts) == INDEX_NONE) {
            add(linker, gatherer->call, act->starts, CARRIED_BY_LAUNCHER, act);
            is_new_text(gatherer, text_trim(act->starts->script));
        }
    }
    const act_t *untaken = acts.list.items;
    for (uint32_t i = 0; depth < MOST_DEPTH && i < acts.list.count; i++) {
        const act_t *act = &acts.list.items[i];
        if (act->kind == ACT_REQUEST && !act->starts && !act_uses_ssh(act)) {
            guess_at_request(gatherer, act, depth);
        }
        if (has_body(act)) {
            guess_at_arguments(gatherer, untaken, act, depth);
            untaken = act;
        }
    }
    LIST_EACH (const act_t, act, acts.list) {
        if (act->kind == ACT_WRITE && !act->starts && act->content.size >= LEAST_FILE_BYTES &&
            linker->analysis->hosts.count && is_new_text(gatherer, text_trim(act->content))) {
            add_guess(linker, gatherer->call, CARRIED_BY_FILE, act, act->content);
        }
    }
}

static bool is_written_file(const handoff_state_t *handed) {
    return handed->outer == INDEX_NONE && handed->handoff->script.size &&
           (handed->by == CARRIED_BY_FILE ||
            (handed->by == CARRIED_BY_LAUNCHER && handed->handoff->may_not_run));
}

/* A CI service runs what a branch's files say, once the branch is pushed. */
static void guess_at_push(gatherer_t *gatherer, const act_t *push) {
    linker_t *linker = gatherer->linker;
    indexes_t calls =
        linker->analysis->sessions.items[linker_call(linker, gatherer->call)->session].calls;
    uint32_t end = calls.count;
    while (calls.items[end - 1] != gatherer->call) {
        end--;
    }
    text_t script = {0};
    for (uint32_t at = end > MOST_PUSHED_CALLS ? end - MOST_PUSHED_CALLS : 0; at + 1 < end; at++) {
        LIST_EACH (const uint32_t, index, linker->states[calls.items[at]].handoffs) {
            handoff_state_t *written = linker_handoff(linker, *index);
            if (is_written_file(written) && script.size < LIMIT_HANDED_TEXT_BYTES / 2) {
                written->pushed_by =
                    written->pushed_by == INDEX_NONE ? gatherer->call : written->pushed_by;
                script =
                    JOINED(&gatherer->scratch, "\n", script,
                           text_shorten(written->handoff->script, LIMIT_HANDED_TEXT_BYTES / 2));
            }
        }
    }
    if (script.size) {
        add_guess(linker, gatherer->call, CARRIED_BY_PUSH, push,
                  arena_copy(linker->analysis->arena, script));
    }
}

void handoffs_add_call(linker_t *linker, uint32_t index) {
    const call_t *call = linker_call(linker, index);
    const event_t *event = linker_event(linker, call->event);
    if (call_did_not_run(event)) {
        return;
    }
    gatherer_t gatherer = {.linker = linker, .call = index};
    add_acts(&gatherer, call->acts, 0);
    LIST_EACH (const act_t, act, call->acts.list) {
        if (act->operation && act->effect == EFFECT_MODIFY &&
            text_is(act->operation->service, "git") && linker->analysis->hosts.count) {
            guess_at_push(&gatherer, act);
        }
    }
    bool is_unknown_tool = call->acts.list.count == 0 && event_effect(event) == EFFECT_UNKNOWN &&
                           !event_trace(event, TRACE_SCRIPT).size &&
                           !event_trace(event, TRACE_CODE).size;
    if ((linker->states[index].elsewhere && !event_trace(event, TRACE_MACHINE).size) ||
        is_unknown_tool) {
        guess_within(&gatherer, CARRIED_BY_TOOL, NULL, event->input, 0);
    }
    arena_release(&gatherer.scratch);
}

void handoffs_add_process(linker_t *linker, uint32_t call, uint32_t exec, uint32_t under) {
    gatherer_t gatherer = {.linker = linker, .call = call};
    claim_requests(&gatherer, linker_call(linker, call)->acts);
    indexes_t known = linker->states[call].handoffs;
    if (known.count >= MOST_GUESSES_A_CALL) {
        arena_release(&gatherer.scratch);
        return;
    }
    LIST_EACH (const uint32_t, index, known) {
        is_new_text(&gatherer, text_trim(linker_handoff(linker, *index)->handoff->script));
    }
    add_acts(&gatherer,
             acts_of_process(linker->analysis->arena, ruleset_programs(linker->analysis->rules),
                             linker_event(linker, exec),
                             under == INDEX_NONE ? NULL : linker_handoff(linker, under)->handoff),
             0);
    arena_release(&gatherer.scratch);
}
