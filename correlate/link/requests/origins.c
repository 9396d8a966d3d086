/* Where requests begin: at a process whose arguments or connections show one, or, where no host's
 * log shows it, at the text of the call or of a hand-off. */
#include "correlate/link/clocks/clocks.h"
#include "correlate/link/handoffs/handoffs.h"
#include "correlate/link/requests/clients.h"
#include "correlate/link/requests/request.h"
#include "detect/kept_acts.h"
#include "detect/shell_words.h"

/* How soon a request is usually logged after its connection, its exec, or a call that leaves it
 * for later. */
#define CONNECTED_DELAY_US (30 * MILLISECOND_US)
#define STARTED_DELAY_US (120 * MILLISECOND_US)
#define BACKGROUND_DELAY_US (6 * SECOND_US)
/* How long a process is given to finish when no call's return bounds it. */
#define UNBOUNDED_US (30 * SECOND_US)
#define DNS_PORT 53
#define MOST_COMPARED 64

typedef LIST(const act_t *) request_acts_t;

/* The requests that one program is written to make, to one target or to any. */
typedef struct {
    indexes_t places; /* in `written` */
    uint32_t next;    /* those before it are taken */
} queue_t;

typedef struct {
    linker_t *linker;
    arena_t *scratch;
    act_keeper_t keeper; /* for what a process's arguments ask for, which is read into `scratch` */
    uint32_t call;
    request_acts_t
        written; /* the requests in the call's text; NULL once a process accounts for one */
    map_t queues;
    said_t said;
    said_t said_afar; /* of those made under a hand-off whose output the call shows */
    searched_t searched;
} origin_t;

static void add_requests_of(arena_t *arena, request_acts_t *found, acts_t acts) {
    LIST_EACH (const act_t, act, acts.list) {
        if (act->kind == ACT_REQUEST) {
            LIST_PUSH(arena, found, act);
        }
    }
}

static indexes_t connections_of(const origin_t *origin, const process_t *process) {
    indexes_t connections = {0};
    bool is_pending = false; /* the last one */
    text_t last_target = {0};
    LIST_EACH (const uint32_t, index, process->events) {
        if (timeline_kind(origin->linker->timeline, *index) != KIND_CONNECTION) {
            continue;
        }
        const event_t *event = linker_event(origin->linker, *index);
        if (!event_trace(event, TRACE_SERVER).size || event_number(event, TRACE_PORT) == DNS_PORT ||
            text_is(event->action, "accept")) {
            continue;
        }
        /* A program may ask how its connection went by connecting again. */
        bool settles = is_pending && event->outcome == OUTCOME_SUCCEEDED &&
                       text_equal(last_target, event->target);
        connections.count -= settles;
        LIST_PUSH(origin->scratch, &connections, *index);
        is_pending = event->outcome == OUTCOME_UNKNOWN;
        last_target = event->target;
    }
    return connections;
}

static const handoff_t *handoff_over(const linker_t *linker, uint32_t event) {
    uint32_t handoff = linker->handoff_of_event[event];
    return handoff == INDEX_NONE ? NULL : linker_handoff(linker, handoff)->handoff;
}

/* The requests in a process's own arguments. A shell's, or a prefix's such as timeout, are left to
 * the program that it starts, and those of a script that it hands off to whatever runs that. */
static request_acts_t requests_in_arguments(origin_t *origin, const event_t *exec,
                                            const handoff_t *under, text_t program) {
    const linker_t *linker = origin->linker;
    request_acts_t found = {0};
    if (event_trace(exec, TRACE_SCRIPT).size) {
        return found;
    }
    keeper_spare(&origin->keeper, under);
    acts_t acts =
        acts_of_process(origin->scratch, ruleset_programs(linker->analysis->rules), exec, under);
    LIST_EACH (act_t, act, acts.list) {
        if (act->kind == ACT_REQUEST && act->handoff == under &&
            text_equal(act->program, program)) {
            /* A request goes on pointing to these two, whichever act it ends up with. */
            act->method = keeper_copy_text(&origin->keeper, act->method);
            act->client = keeper_copy_text(&origin->keeper, act->client);
            LIST_PUSH(origin->scratch, &found, act);
        }
    }
    return found;
}

/* `target` may be NULL, for any. */
static queue_t *queue_of(origin_t *origin, text_t program, const text_t *target) {
    text_t key = target ? JOINED(origin->scratch, " ", program, *target) : program;
    queue_t *queue = map_obtain(origin->scratch, &origin->queues, key, sizeof *queue);
    while (queue->next < queue->places.count &&
           !origin->written.items[queue->places.items[queue->next]]) {
        queue->next++;
    }
    return queue;
}

static const act_t **first_waiting(origin_t *origin, text_t program, const text_t *target) {
    const queue_t *queue = queue_of(origin, program, target);
    return queue->next < queue->places.count
               ? &origin->written.items[queue->places.items[queue->next]]
               : NULL;
}

static bool ask_the_same(const act_t *a, const act_t *b) {
    const operation_t *left = a->operation;
    const operation_t *right = b->operation;
    bool same = right && a->effect == b->effect && text_equal(left->type, right->type) &&
                left->names.count == right->names.count &&
                left->actions.count == right->actions.count;
    for (uint32_t i = 0; same && i < left->names.count; i++) {
        same = text_equal(left->names.items[i], right->names.items[i]);
    }
    return same &&
           (!left->actions.count || text_equal(left->actions.items[0], right->actions.items[0]));
}

/* A client's commands have no URL to tell them apart, and a shell may give its own pid to the last.
 */
static const act_t **find_command(origin_t *origin, const act_t *seen) {
    const queue_t *queue = queue_of(origin, seen->program, NULL);
    const act_t **alike = NULL;
    for (uint32_t i = queue->next; i < queue->places.count && i < queue->next + MOST_COMPARED;
         i++) {
        const act_t **written = &origin->written.items[queue->places.items[i]];
        if (*written && ask_the_same(seen, *written)) {
            return written;
        }
        alike =
            !alike && *written && text_equal((*written)->method, seen->method) ? written : alike;
    }
    return alike;
}

static act_t *keep_act(origin_t *origin, const act_t *seen) {
    act_t *kept = ARENA_NEW(origin->keeper.arena, act_t);
    *kept = keeper_copy_act(&origin->keeper, seen);
    return kept;
}

/* The call's own account of a request is the fuller: it knows redirections and files. What it could
 * not expand, the process shows. */
static const act_t *take_written(origin_t *origin, const act_t *seen) {
    const act_t **written = seen->operation ? find_command(origin, seen)
                                            : first_waiting(origin, seen->program, &seen->target);
    if (!written) {
        return keep_act(origin, seen);
    }
    const act_t *act = *written;
    *written = NULL;
    if (!seen->operation || !seen->operation->names.count || ask_the_same(seen, act)) {
        return act;
    }
    act_t *both = keep_act(origin, seen);
    both->sent = act->sent;
    both->saved = act->saved;
    return both;
}

/* An interpreter's arguments do not show the code that it was given on its standard input. */
static request_acts_t take_written_by(origin_t *origin, text_t program, const handoff_t *under) {
    request_acts_t taken = {0};
    for (const act_t **written; (written = first_waiting(origin, program, NULL));) {
        bool is_elsewhere = !under != !(*written)->handoff;
        if (is_elsewhere ||
            (taken.items && taken.items[0]->words.items != (*written)->words.items)) {
            break;
        }
        LIST_PUSH(origin->scratch, &taken, *written);
        *written = NULL;
    }
    return taken;
}

static request_state_t begin_at(const origin_t *origin, const process_t *process, uint32_t event) {
    linker_t *linker = origin->linker;
    int64_t at_us = timeline_start(linker->timeline, event);
    int64_t returned_us = origin->call == INDEX_NONE
                              ? TIME_NONE
                              : linker->states[origin->call].window.to_us +
                                    log_clock_slack_us(linker_log(linker, event));
    uint32_t apart = handoff_apart(linker, linker->handoff_of_event[event]);
    bool in_call = returned_us > at_us && !linker->states[origin->call].backgrounds &&
                   (apart == INDEX_NONE || !linker_handoff(linker, apart)->detached);
    request_state_t request =
        request_blank(origin->call, event, (text_t){0},
                      (window_t){at_us, in_call ? returned_us : at_us + UNBOUNDED_US});
    const host_t *host = &linker->analysis->hosts.items[process->host];
    if (origin->call != INDEX_NONE) {
        request_locate(linker, &request, linker->handoff_of_event[event], process->host);
    } else if (host->runs_sandboxes || !host->owner || organisation_is_inside(host->owner)) {
        request.sender =
            arena_format(linker->arena, "host %u user %.*s", process->host,
                         TEXT_ARG(process_trace(&linker->tree, process, TRACE_USER_ID)));
    } else {
        request.from = SENT_FROM_AFAR;
        request.sender = arena_format(linker->arena, "host %u", process->host);
    }
    bool connected = timeline_kind(linker->timeline, event) == KIND_CONNECTION;
    request.connection = connected ? event : EVENT_NONE;
    request.host_log = linker_log(linker, event);
    request.slack_us = log_clock_slack_us(request.host_log);
    request.anchor_us = at_us;
    request.delay_us = connected ? CONNECTED_DELAY_US : STARTED_DELAY_US;
    request.delay_us = later_us(request.delay_us, linker_event(linker, event)->precision_us);
    request.confidence = linker->timeline->attributions[event].confidence;
    request.said = !in_call ? SAID_NOTHING : apart == INDEX_NONE ? origin->said : origin->said_afar;
    return request;
}

static void add_request(linker_t *linker, request_state_t request) {
    if (request.call != INDEX_NONE && request.act && linker->states[request.call].handoffs.count) {
        uintptr_t key = (uintptr_t)request.act;
        *(uint32_t *)map_obtain(linker->arena, &linker->request_of_act, MAP_KEY(key),
                                sizeof(uint32_t)) = linker->requests.count;
    }
    LIST_PUSH_LONG(linker->arena, &linker->requests, request);
}

static void begin_at_arguments(origin_t *origin, const process_t *process, indexes_t connections,
                               request_acts_t acts, bool were_seen) {
    linker_t *linker = origin->linker;
    for (uint32_t i = 0; i < acts.count; i++) {
        uint32_t last = connections.count
                            ? connections.items[i < connections.count ? i : connections.count - 1]
                            : process->latest_exec;
        request_state_t request = begin_at(origin, process, last);
        request_spell_out(linker, &origin->searched, &request, acts.items[i]);
        request.act = were_seen ? take_written(origin, acts.items[i]) : acts.items[i];
        if (request.operation && request.act != acts.items[i]) {
            /* A client's environment and its files are not among its arguments. */
            texts_t credentials = request.credentials;
            request_spell_out(linker, &origin->searched, &request, request.act);
            request.credentials = credentials.count ? credentials : request.credentials;
        }
        request.anchor_us = i == 0 || i < connections.count ? request.anchor_us : TIME_NONE;
        /* The log outranks the output, unless the client went on to try another address. */
        outcome_t connected = timeline_outcome(linker->timeline, last);
        if (request.said == SAID_ANSWERED && connections.count <= acts.count &&
            (connected == OUTCOME_REFUSED || connected == OUTCOME_FAILED)) {
            request.said = SAID_NOTHING;
        }
        add_request(linker, request);
    }
}

/* scp, rsync and git leave the connection to an ssh of their own, which asks for nothing more. */
static bool connects_for_parent(origin_t *origin, const process_t *process, indexes_t connections) {
    linker_t *linker = origin->linker;
    bool found = false;
    for (uint32_t back = 1; back <= linker->requests.count && back <= LIMIT_LINK_CANDIDATES;
         back++) {
        request_state_t *request = &linker->requests.items[linker->requests.count - back];
        if (request->call == origin->call && request->last == process->parent_event &&
            act_uses_ssh(request->act)) {
            if (connections.items) {
                request->last = request->connection = connections.items[connections.count - 1];
            }
            found = true;
        }
    }
    return found;
}

static void begin_at_process(origin_t *origin, const process_t *process) {
    linker_t *linker = origin->linker;
    indexes_t connections = connections_of(origin, process);
    request_acts_t acts = {0};
    if (process->latest_exec != EVENT_NONE) {
        const event_t *exec = client_exec(linker, origin->scratch, process);
        const handoff_t *under = handoff_over(linker, process->latest_exec);
        text_t command = event_trace(exec, TRACE_COMMAND);
        bool names_url = text_contains(command, TEXT("://"));
        text_t program = text_basename(text_word(&command));
        bool is_client =
            map_get(&ruleset_programs(linker->analysis->rules)->clients, program) != NULL;
        if (!connections.count && !names_url && !origin->written.count && !is_client) {
            return;
        }
        if (text_is(program, "ssh") && connects_for_parent(origin, process, connections)) {
            return;
        }
        request_acts_t seen = requests_in_arguments(origin, exec, under, program);
        acts = seen.count ? seen : take_written_by(origin, program, under);
        begin_at_arguments(origin, process, connections, acts, seen.count > 0);
    }
    request_state_t told = {0};
    if (acts.count < connections.count && origin->call != INDEX_NONE &&
        process->latest_exec != EVENT_NONE) {
        text_t command = event_trace(linker_event(linker, process->latest_exec), TRACE_COMMAND);
        request_note_arguments(linker, &told, shell_split(origin->scratch, command));
    }
    for (uint32_t i = acts.count; i < connections.count && origin->call != INDEX_NONE; i++) {
        request_state_t request = begin_at(origin, process, connections.items[i]);
        request.given = told.given;
        request.open_ended = true;
        request.said = acts.count ? request.said : SAID_NOTHING;
        add_request(linker, request);
    }
}

static request_state_t begin_at_call(origin_t *origin, uint32_t handoff) {
    linker_t *linker = origin->linker;
    const call_state_t *state = &linker->states[origin->call];
    request_state_t request = request_blank(origin->call, linker_call(linker, origin->call)->event,
                                            (text_t){0}, state->window);
    request_locate(linker, &request, handoff, INDEX_NONE);
    request.confidence = state->timed ? CONFIDENCE_CERTAIN : CONFIDENCE_PROBABLE;
    return request;
}

static void time_by_handoffs(const linker_t *linker, request_state_t *request) {
    for (uint32_t index = request->handoff; index != INDEX_NONE;
         index = linker_handoff(linker, index)->outer) {
        const handoff_state_t *handed = linker_handoff(linker, index);
        sent_when_t when = handed->handoff->repeats     ? SENT_AGAIN_AND_AGAIN
                           : handoff_is_guessed(handed) ? SENT_MAYBE_LATER
                           : handed->handoff->later     ? SENT_LATER
                                                        : SENT_IN_WINDOW;
        request->when = when > request->when ? when : request->when;
        request->unproven = request->unproven || handed->handoff->may_not_run;
    }
}

static void begin_at_text(origin_t *origin, const act_t *act) {
    linker_t *linker = origin->linker;
    const call_state_t *state = &linker->states[origin->call];
    request_state_t request = begin_at_call(origin, handoff_index(linker, act->handoff));
    request_spell_out(linker, &origin->searched, &request, act);
    time_by_handoffs(linker, &request);
    if (request.when != SENT_IN_WINDOW) {
        request.said = SAID_NOTHING;
    } else if (act->background ||
               event_trace(linker_event(linker, request.last), TRACE_BACKGROUND).size) {
        request.anchor_us = state->timed ? state->window.from_us : TIME_NONE;
        request.delay_us = BACKGROUND_DELAY_US;
        request.window.to_us += BACKGROUND_US;
    } else {
        request.said =
            act->handoff && origin->said == SAID_NOTHING ? origin->said_afar : origin->said;
        request.anchor_us =
            state->likely_end_us < state->window.to_us ? state->window.from_us : TIME_NONE;
        request.delay_us = state->likely_end_us - state->window.from_us;
    }
    add_request(linker, request);
}

/* A service's tool names what it acts on, and a program that is not understood may be given a
 * credential. An API's log may show either. */
static void begin_at_names(origin_t *origin) {
    linker_t *linker = origin->linker;
    const call_t *call = linker_call(linker, origin->call);
    const event_t *event = linker_event(linker, call->event);
    operation_t operation = {0};
    request_state_t request = begin_at_call(origin, INDEX_NONE);
    LIST_EACH (const trace_t, trace, event->traces) {
        if (trace->type == TRACE_RESOURCE) {
            LIST_PUSH(linker->arena, &operation.names, trace->value);
            request.from = SENT_FROM_SERVICE;
            request.effect = event_effect(event);
        }
    }
    bool runs_code = event_trace(event, TRACE_CODE).size > 0;
    LIST_EACH (const act_t, act, call->acts.list) {
        runs_code = runs_code || act->opaque != OPAQUE_NO ||
                    text_starts(act->program, TEXT("python")) || text_is(act->program, "node");
    }
    LIST_EACH (const secret_t, secret, call->secrets_sent.list) {
        for (uint32_t i = 0; runs_code && i < secret->ids.count; i++) {
            texts_add_new(linker->arena, &request.credentials, secret->ids.items[i]);
        }
    }
    if (operation.names.count || request.credentials.count) {
        request.operation =
            memcpy(ARENA_NEW(linker->arena, operation_t), &operation, sizeof operation);
        request.unproven = true;
        add_request(linker, request);
    }
}

/* One output cannot speak for requests to several hosts. */
static bool goes_to_one_place(arena_t *arena, request_acts_t acts) {
    url_t first = {0};
    LIST_EACH (const act_t *, act, acts) {
        url_t url = {0};
        if (acts.count > 1 && url_parse(arena, (*act)->target, &url) && first.host.size &&
            !text_equal(first.host, url.host)) {
            return false;
        }
        first = first.host.size ? first : url;
    }
    return true;
}

/* Whether a host's log shows the shell that was given an act, and all from then until the call
 * returned. A program that such a log does not show did not run. */
static bool was_watched(const origin_t *origin, const act_t *act) {
    const linker_t *linker = origin->linker;
    const call_state_t *state = &linker->states[origin->call];
    uint32_t apart = handoff_apart(linker, handoff_index(linker, act->handoff));
    uint32_t shell = state->shell;
    if (apart != INDEX_NONE) {
        indexes_t evidence = linker_handoff(linker, apart)->evidence;
        shell = evidence.count ? linker->tree.process_of_event[evidence.items[0]] : INDEX_NONE;
    }
    if (shell == INDEX_NONE || act->builtin) {
        return false;
    }
    int64_t from_us = linker_process(linker, shell)->seen.from_us;
    const log_t *log = process_log(linker, linker_process(linker, shell));
    return log->family == FAMILY_HOST &&
           log_covers(log, (window_t){from_us, later_us(from_us, state->window.to_us)});
}

/* ssh or a tool prints what its script printed, which speaks for that script's requests. */
static said_t what_is_said_afar(const origin_t *origin) {
    const linker_t *linker = origin->linker;
    const call_t *call = linker_call(linker, origin->call);
    request_acts_t far = {0};
    acts_t acts = call->acts;
    LIST_EACH (const act_t *, each, origin->written) {
        const act_t *act = *each;
        if (act_uses_ssh(act) && act->method.size == 0) {
            continue;
        }
        uint32_t apart = handoff_apart(linker, handoff_index(linker, act->handoff));
        const handoff_state_t *handed = apart == INDEX_NONE ? NULL : linker_handoff(linker, apart);
        if (!handed || handed->by > CARRIED_BY_TOOL || handed->detached) {
            return SAID_NOTHING;
        }
        acts = !far.count && handoff_is_guessed(handed) ? handed->acts : acts;
        LIST_PUSH(origin->scratch, &far, act);
    }
    return far.items && goes_to_one_place(origin->scratch, far)
               ? output_says(linker_event(linker, call->event), acts, far.items[0])
               : SAID_NOTHING;
}

static void gather_written(origin_t *origin) {
    const linker_t *linker = origin->linker;
    const call_t *call = linker_call(linker, origin->call);
    add_requests_of(origin->scratch, &origin->written, call->acts);
    if (origin->written.count && goes_to_one_place(origin->scratch, origin->written)) {
        origin->said =
            output_says(linker_event(linker, call->event), call->acts, origin->written.items[0]);
    }
    LIST_EACH (const uint32_t, handoff, linker->states[origin->call].handoffs) {
        const handoff_state_t *handed = linker_handoff(linker, *handoff);
        /* A file is read as a script only once it is seen to be run as one. */
        bool is_run_file = handed->by == CARRIED_BY_FILE && handed->evidence.count;
        add_requests_of(origin->scratch, &origin->written,
                        is_run_file ? handoff_read(linker, linker->analysis->arena, handed->handoff,
                                                   TRACE_SCRIPT)
                                    : handed->acts);
    }
    origin->said_afar = what_is_said_afar(origin);
    for (uint32_t i = 0; linker->states[origin->call].processes.count && i < origin->written.count;
         i++) {
        const act_t *act = origin->written.items[i];
        queue_t *queues[] = {queue_of(origin, act->program, NULL),
                             queue_of(origin, act->program, &act->target)};
        for (size_t j = 0; j < COUNT_OF(queues); j++) {
            LIST_PUSH(origin->scratch, &queues[j]->places, i);
        }
    }
}

static void begin_for_call(origin_t *origin) {
    linker_t *linker = origin->linker;
    const call_t *call = linker_call(linker, origin->call);
    gather_written(origin);
    LIST_EACH (const uint32_t, process, linker->states[origin->call].processes) {
        begin_at_process(origin, linker_process(linker, *process));
    }
    if (call_did_not_run(linker_event(linker, call->event))) {
        return;
    }
    LIST_EACH (const act_t *, act, origin->written) {
        if (*act && !was_watched(origin, *act)) {
            begin_at_text(origin, *act);
        }
    }
    if (!origin->written.count) {
        begin_at_names(origin);
    }
}

/* A launcher's request, such as ssh's, is the act after the one that makes the hand-off. */
static void find_carrier(const linker_t *linker, handoff_state_t *handed) {
    acts_t acts = linker_call(linker, handed->call)->acts;
    const act_t *act = handed->carrier;
    while (act_is_among(acts, act) && act->kind != ACT_REQUEST && act_is_among(acts, act + 1) &&
           act[1].words.items == act->words.items) {
        act++;
    }
    uintptr_t key = (uintptr_t)act;
    const uint32_t *request = map_get(&linker->request_of_act, MAP_KEY(key));
    handed->carrier_request = request ? *request : INDEX_NONE;
}

void requests_begin(linker_t *linker) {
    arena_t scratch = {0};
    recent_texts_t recent = recent_texts_make(linker->arena, linker->tree.processes.count);
    origin_t blank = {
        .linker = linker,
        .scratch = &scratch,
        .keeper = {.arena = linker->analysis->arena, .recent = &recent, .scratch = &scratch},
        .call = INDEX_NONE,
    };
    for (uint32_t call = 0; call < linker->analysis->calls.count; call++) {
        origin_t origin = blank;
        origin.call = call;
        begin_for_call(&origin);
        arena_reset(&scratch);
    }
    LIST_EACH (const process_t, process, linker->tree.processes) {
        if (state_of(linker, process)->call == INDEX_NONE) {
            origin_t origin = blank;
            begin_at_process(&origin, process);
            arena_reset(&scratch);
        }
    }
    LIST_EACH (handoff_state_t, handed, linker->handoffs) {
        find_carrier(linker, handed);
    }
    arena_release(&scratch);
}
