/* The transcript against the logs. A call is contradicted only where a host's log shows its
 * session's other shells, was recording throughout, and yet shows that this one did not run as
 * told. */
#include "correlate/link/forest.h"

/* Fewer shells than this do not show that the log sees all of a session's. */
#define LEAST_SHELLS_SEEN 2
#define SLACK_US (100 * MILLISECOND_US)

typedef struct {
    const log_t *log;     /* the one that shows its shells */
    moments_t unreported; /* its processes that no call accounts for */
} watch_t;

typedef struct {
    linker_t *linker;
    watch_t *watches; /* for each session */
    json_t *contradictions;
    json_t *unreported;
} checker_t;

static json_t *describe_unreported(const linker_t *linker, const process_t *process) {
    const session_t *session =
        process->session == INDEX_NONE ? NULL : &linker->analysis->sessions.items[process->session];
    text_t command = text_or(process_trace(linker, process, TRACE_SCRIPT),
                             process_trace(linker, process, TRACE_COMMAND));
    return json_pack("{s:o,s:o,s:o,s:o}", "agent",
                     session ? json_from_text(session->label) : json_null(), "time",
                     json_from_time(process->seen.from_us), "command", json_from_text(command),
                     "evidence", findings_evidence_of(linker->timeline, process->events.items[0]));
}

static void watch_sessions(checker_t *checker) {
    linker_t *linker = checker->linker;
    for (uint32_t call = 0; call < linker->analysis->calls.count; call++) {
        if (linker->runs[call].root != INDEX_NONE) {
            checker->watches[linker_call(linker, call)->session].log =
                linker_process(linker, linker->runs[call].root)->log;
        }
    }
    LIST_EACH (const process_t, process, linker->forest->processes) {
        bool inherited = process->parent != INDEX_NONE &&
                         linker_process(linker, process->parent)->standing == STANDING_UNREPORTED;
        if (process->standing != STANDING_UNREPORTED || inherited) {
            continue;
        }
        json_array_append_new(checker->unreported, describe_unreported(linker, process));
        if (process->session != INDEX_NONE) {
            LIST_PUSH(linker->arena, &checker->watches[process->session].unreported,
                      (moment_t){process->seen.from_us, process->events.items[0]});
        }
    }
}

static bool should_be_logged(const checker_t *checker, uint32_t call) {
    const linker_t *linker = checker->linker;
    const run_t *run = &linker->runs[call];
    uint32_t session = linker_call(linker, call)->session;
    const event_t *event = linker_event(linker, linker_call(linker, call)->event);
    /* A script that starts commands, rather than being one, may not have started them. */
    bool ran = !call_did_not_run(event) && event->end_us != TIME_NONE &&
               !event_trace(event, TRACE_CODE).size;
    window_t starting = {run->window.from_us, run->window.to_us - event->precision_us};
    return ran && event_trace(event, TRACE_SCRIPT).size && run->timed && !run->typed &&
           !run->crowded && linker->shells_seen[session] >= LEAST_SHELLS_SEEN &&
           log_covers(checker->watches[session].log, starting);
}

static void contradict(checker_t *checker, uint32_t call, const char *text, uint32_t witness) {
    const linker_t *linker = checker->linker;
    uint32_t events[] = {linker_call(linker, call)->event, witness};
    json_t *entry = analysis_name_call(linker->analysis, call, json_object());
    json_object_set_new(entry, "time", json_from_time(timeline_start(linker->timeline, events[0])));
    json_object_set_new(entry, "text", json_string(text));
    json_object_set_new(
        entry, "evidence",
        findings_evidence(linker->timeline, (indexes_t){events, COUNT_OF(events), 0}));
    json_array_append_new(checker->contradictions, entry);
}

static standing_t check_call(checker_t *checker, uint32_t call) {
    const linker_t *linker = checker->linker;
    const run_t *run = &linker->runs[call];
    const call_t *found = linker_call(linker, call);
    bool has_shell =
        run->root != INDEX_NONE &&
        timeline_cause(linker->timeline, linker_process(linker, run->root)->linked) == found->event;
    if (has_shell && call_did_not_run(linker_event(linker, found->event))) {
        contradict(checker, call,
                   "The transcript says that this call did not run, but the host's log shows its "
                   "shell starting.",
                   linker_process(linker, run->root)->linked);
        return STANDING_CONTRADICTED;
    }
    if (run->root != INDEX_NONE || !should_be_logged(checker, call)) {
        return found->effects.count ? STANDING_CORROBORATED : STANDING_UNCOVERED;
    }
    moments_t instead = moments_within(checker->watches[found->session].unreported,
                                       window_widen(run->window, SLACK_US));
    if (instead.count) {
        contradict(
            checker, call,
            "The host's log shows the harness running another command at the time of this call.",
            instead.items[0].index);
    } else {
        contradict(checker, call,
                   "The host's log shows this session's other commands, and none for this call.",
                   EVENT_NONE);
    }
    return STANDING_CONTRADICTED;
}

void corroboration_check(linker_t *linker) {
    checker_t checker = {
        linker, arena_alloc(linker->arena, linker->analysis->sessions.count, sizeof(watch_t)),
        json_array(), json_array()};
    int counts[STANDING_COUNT] = {0};
    watch_sessions(&checker);
    for (uint32_t call = 0; call < linker->analysis->calls.count; call++) {
        standing_t standing = check_call(&checker, call);
        linker->timeline->attributions[linker_call(linker, call)->event].standing = standing;
        counts[standing]++;
    }
    json_object_set_new(linker->analysis->findings, "corroboration",
                        json_pack("{s:i,s:i,s:i,s:o,s:o}", "corroborated",
                                  counts[STANDING_CORROBORATED], "contradicted",
                                  counts[STANDING_CONTRADICTED], "uncovered",
                                  counts[STANDING_UNCOVERED], "contradictions",
                                  checker.contradictions, "unreported", checker.unreported));
}
