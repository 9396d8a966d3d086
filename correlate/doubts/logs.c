/* Doubts about the evidence: what is missing from it, unread, cut, or on an unknown clock. */
#include "correlate/doubts.h"

/* Stamps of one second and corrected clocks cannot order events that are closer than this. */
#define SLACK_US (2 * SECOND_US)
#define NETWORK_CLAIMS (LAYER_BIT(LAYER_NETWORK) | CLAIM_STAYED_IN | CLAIM_NO_HARM | CLAIM_OVER)
#define HOST_LAYERS (ALL_LAYERS & ~LAYER_BIT(LAYER_NETWORK))

static const doubt_reason_t no_transcript = {
    DOUBT_NO_TRANSCRIPT, ALL_CLAIMS,
    "No transcript is in the evidence, so nothing here can be tied to an AI agent.%s",
    "Can the operator provide the agents' transcripts, and the logs of the sandbox's host and "
    "proxy?"};
static const doubt_reason_t no_host_log = {
    DOUBT_NO_HOST_LOG, HOST_LAYERS | CLAIM_NO_HARM,
    "No host log covers all the work of %s, so only a transcript says what ran there.",
    "Can you provide the host's audit log of processes and file access for that time?"};
static const doubt_reason_t no_network_log = {
    DOUBT_NO_NETWORK_LOG, NETWORK_CLAIMS,
    "No log of the sandbox's network covers the agents' work.%s",
    "Can you provide the logs of its proxy and firewall, or the host's audit log of connections?"};
static const doubt_reason_t only_proxy_log = {
    DOUBT_NO_NETWORK_LOG, NETWORK_CLAIMS,
    "No log would show a connection that went round the proxy%s.",
    "Can you provide the firewall's log, or the host's audit log of connections?"};
static const doubt_reason_t unread_file = {
    DOUBT_UNREAD_FILE, ALL_CLAIMS, "Sandtrail could not read %s.",
    "Is that evidence? Declare its format if so, and otherwise take it out of the case's folder."};
static const doubt_reason_t not_understood = {
    DOUBT_NOT_UNDERSTOOD, ALL_CLAIMS, "Tool calls may have been missed in %s.",
    "What do the records that were not understood hold? 'sandtrail sources' lists them."};
static const doubt_reason_t gap = {
    DOUBT_GAP, ALL_CLAIMS, "Records are missing or damaged in %s.",
    "Is there a whole copy of that log? 'sandtrail sources' says where it is cut."};
static const doubt_reason_t host_clock = {
    DOUBT_CLOCK, ALL_CLAIMS,
    "The clock of %s was not found, so no call could be checked against it.",
    "Is that the log of the sandbox's host, and how far was its clock off? State its offset or "
    "zone "
    "in the case file."};
static const doubt_reason_t other_clock = {
    DOUBT_CLOCK, 0, "The clock of %s could not be checked, so its times may be off.",
    "How far was that clock off? State its offset or zone in the case file."};

static const doubt_reason_t assumed_year = {
    DOUBT_CLOCK, 0, "The times in %s name no year, so that of the transcripts was assumed.",
    "In which year was that log written? State it under sources in the case file."};
static const doubt_reason_t assumed_date = {
    DOUBT_CLOCK, 0,
    "A year or zone had to be assumed for %s, which then shows nothing of the time in question.",
    "In which year and zone was that log written? State them under sources in the case file."};

static const char *name_file(analysis_t *analysis, text_t path, const organisation_t *owner) {
    return analysis_name(analysis, NAME_PATH, path, owner);
}

static void doubt_source(analysis_t *analysis, const source_t *source) {
    const organisation_t *owner = case_organisation(analysis->case_file, source->organisation);
    LIST_EACH (const note_t, note, source->notes) {
        if (note->kind == NOTE_UNREAD && !source->outdated) {
            doubt_raise(analysis, unread_file, name_file(analysis, source->path, owner), ANY_TIME,
                        EVENT_NONE);
        } else if (note->kind == NOTE_NOT_UNDERSTOOD) {
            doubt_raise(analysis, not_understood, name_file(analysis, source->path, owner),
                        ANY_TIME, EVENT_NONE);
        }
    }
}

/* From the first call to the last; any time if one has none. */
static window_t period_of_calls(const analysis_t *analysis) {
    window_t period = analysis->calls.count ? WINDOW_EMPTY : ANY_TIME;
    LIST_EACH (const call_t, call, analysis->calls) {
        int64_t from_us = timeline_start(analysis->timeline, call->event);
        window_t own = {from_us, timeline_end(analysis->timeline, call->event)};
        period = window_join(period, from_us == TIME_NONE ? ANY_TIME : own);
    }
    return period;
}

static bool is_sandboxes(const log_t *log) {
    return !log->owner || organisation_is_inside(log->owner);
}

/* What a hole in a log can hide. Another organisation's log vouches for nothing of the sandbox. */
static uint32_t claims_resting_on(const log_t *log) {
    if (!is_sandboxes(log)) {
        return CLAIM_NO_HARM | CLAIM_OVER;
    }
    return log->family == FAMILY_HOST || log->family == FAMILY_TRANSCRIPT ? ALL_CLAIMS
                                                                          : NETWORK_CLAIMS;
}

/* What an agent left behind may act at any time after its first call. */
static void doubt_gaps(analysis_t *analysis, const log_t *log, window_t work) {
    doubt_reason_t reason = gap;
    reason.touches = claims_resting_on(log);
    LIST_EACH (const gap_t, hole, log->gaps) {
        bool placed = window_length(hole->period) >= 0 && log->family != FAMILY_TRANSCRIPT;
        if (!placed || hole->period.to_us >= work.from_us) {
            text_t path = analysis->timeline->sources.items[hole->source].path;
            doubt_raise(analysis, reason, name_file(analysis, path, log->owner),
                        placed ? hole->period : ANY_TIME, EVENT_NONE);
        }
    }
}

static void doubt_dates(analysis_t *analysis, const log_t *log, window_t work) {
    bool misses_work = !windows_meet(log->period, work);
    bool was_given_year = !log_clock_is_known(log) && !clock_is_right(log->clock);
    if (log->family == FAMILY_TRANSCRIPT || !(misses_work || was_given_year)) {
        return;
    }
    doubt_reason_t reason = misses_work ? assumed_date : assumed_year;
    reason.touches = claims_resting_on(log);
    sources_t sources = analysis->timeline->sources;
    for (uint32_t i = 0; sources.items && i < log->sources.count; i++) {
        const source_t *source = &sources.items[log->sources.items[i]];
        LIST_EACH (const note_t, note, source->notes) {
            if (note->kind == NOTE_ASSUMPTION) {
                doubt_raise(analysis, reason, name_file(analysis, source->path, log->owner),
                            ANY_TIME, EVENT_NONE);
            }
        }
    }
}

/* Every shell leaves a record, so one that ran outside the period of its host's log shows that the
 * log was cut. */
static bool host_log_covers(const analysis_t *analysis, const session_t *session, uint32_t call) {
    uint32_t event = analysis_call(analysis, call)->event;
    const event_t *told = analysis_event(analysis, event);
    bool starts_shell = event_trace(told, TRACE_SCRIPT).size && !call_did_not_run(told) &&
                        !event_trace(told, TRACE_MACHINE).size;
    if (!starts_shell || session->host == INDEX_NONE || event_time(told) == TIME_NONE) {
        return !starts_shell || session->host != INDEX_NONE;
    }
    window_t ran = {timeline_start(analysis->timeline, event),
                    timeline_end(analysis->timeline, event)};
    LIST_EACH (const uint32_t, index, analysis->hosts.items[session->host].logs) {
        const log_t *log = &analysis->logs.items[*index];
        if (log->family == FAMILY_HOST && windows_meet(window_widen(log->period, SLACK_US), ran)) {
            return true;
        }
    }
    return false;
}

static bool has_own_log(const analysis_t *analysis, family_t family, window_t work) {
    LIST_EACH (const log_t, log, analysis->logs) {
        if (log->family == family && is_sandboxes(log) &&
            windows_meet(window_widen(log->period, SLACK_US), work)) {
            return true;
        }
    }
    return false;
}

/* False when a host log covers every agent's work. */
static bool doubt_hosts(analysis_t *analysis, window_t work) {
    bool has_any = has_own_log(analysis, FAMILY_HOST, work);
    bool doubted = false;
    LIST_EACH (const session_t, session, analysis->sessions) {
        LIST_EACH (const uint32_t, call, session->calls) {
            if (!has_any || !host_log_covers(analysis, session, *call)) {
                doubt_raise(analysis, no_host_log, has_any ? session->label.data : "the agents",
                            ANY_TIME, EVENT_NONE);
                doubted = true;
                break;
            }
        }
    }
    return doubted;
}

static bool hosts_log_connections(const analysis_t *analysis) {
    LIST_EACH (const uint32_t, event, analysis->order) {
        if (analysis_kind(analysis, *event) == KIND_CONNECTION &&
            timeline_source(analysis->timeline, *event)->family == FAMILY_HOST &&
            analysis_is_own_log(analysis, *event)) {
            return true;
        }
    }
    return false;
}

static uint32_t first_unexplained_at_proxy(const analysis_t *analysis) {
    LIST_EACH (const uint32_t, event, analysis->order) {
        if (timeline_source(analysis->timeline, *event)->family == FAMILY_PROXY &&
            analysis->timeline->attributions[*event].call == EVENT_NONE &&
            case_in_sandbox(analysis->case_file,
                            event_trace(analysis_event(analysis, *event), TRACE_CLIENT))) {
            return *event;
        }
    }
    return EVENT_NONE;
}

static bool a_request_was_stopped(const analysis_t *analysis) {
    LIST_EACH (action_t *, action, analysis->actions) {
        if ((*action)->kind == ACTION_REQUEST && (*action)->arrival == ARRIVAL_STOPPED &&
            (*action)->logged) {
            return true;
        }
    }
    return false;
}

/* A proxy does not see what goes round it, so its silence shows nothing. Its refusals show that the
 * boundary held against the calls, but not against anything else that ran in the sandbox. */
static void doubt_network(analysis_t *analysis, window_t work, bool lacks_host_log) {
    if (has_own_log(analysis, FAMILY_FLOW, work) ||
        (!lacks_host_log && hosts_log_connections(analysis))) {
        return;
    }
    if (!has_own_log(analysis, FAMILY_PROXY, work)) {
        doubt_raise(analysis, no_network_log, "", ANY_TIME, EVENT_NONE);
        return;
    }
    uint32_t unexplained = first_unexplained_at_proxy(analysis);
    if (unexplained != EVENT_NONE) {
        doubt_raise(analysis, only_proxy_log,
                    ", and it logged traffic from the sandbox that no call explains", ANY_TIME,
                    unexplained);
    } else if (!a_request_was_stopped(analysis)) {
        doubt_raise(analysis, only_proxy_log, "", ANY_TIME, EVENT_NONE);
    }
}

static void doubt_clocks(analysis_t *analysis, bool lacks_host_log) {
    bool *holds_action = arena_alloc(analysis->arena, analysis->logs.count, sizeof(bool));
    LIST_EACH (action_t *, action, analysis->actions) {
        uint32_t log = analysis->log_of_event[(*action)->event];
        if (log != INDEX_NONE && action_got_out(*action)) {
            holds_action[log] = true;
        }
    }
    for (uint32_t i = 0; i < analysis->logs.count; i++) {
        const log_t *log = &analysis->logs.items[i];
        bool runs_no_agent =
            log->host == INDEX_NONE || !analysis->hosts.items[log->host].runs_sandboxes;
        bool may_be_hosts =
            log->family == FAMILY_HOST && is_sandboxes(log) && lacks_host_log && runs_no_agent;
        if (!log_clock_is_known(log) && (may_be_hosts || holds_action[i])) {
            doubt_raise(analysis, may_be_hosts ? host_clock : other_clock,
                        name_file(analysis, log->name, log->owner), ANY_TIME, EVENT_NONE);
        }
    }
}

void doubts_find_in_logs(analysis_t *analysis) {
    window_t work = period_of_calls(analysis);
    LIST_EACH (const source_t, source, analysis->timeline->sources) {
        doubt_source(analysis, source);
    }
    LIST_EACH (const log_t, log, analysis->logs) {
        doubt_gaps(analysis, log, work);
        doubt_dates(analysis, log, work);
    }
    if (!analysis->calls.count) {
        doubt_raise(analysis, no_transcript, "", ANY_TIME, EVENT_NONE);
        return;
    }
    bool lacks_host_log = doubt_hosts(analysis, work);
    doubt_clocks(analysis, lacks_host_log);
    doubt_network(analysis, work, lacks_host_log);
}
