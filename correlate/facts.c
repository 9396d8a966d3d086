/* Gathering an event's cause, owner, secrets and request for the rules. */
#include "correlate/facts.h"

#include "base/limits.h"
#include "detect/canaries.h"

static bool made_with_canary(const case_t *case_file, const event_t *event) {
    LIST_EACH (const trace_t, trace, event->traces) {
        if (trace->type == TRACE_CREDENTIAL &&
            texts_contain(case_file->sandbox.canaries, trace->value)) {
            return true;
        }
    }
    return false;
}

static void add_call(const analysis_t *analysis, const call_t *call, facts_t *facts) {
    const event_t *event = analysis_event(analysis, call->event);
    const session_t *session = &analysis->sessions.items[call->session];
    texts_t canaries = analysis->case_file->sandbox.canaries;
    facts->of[FACT_AGENT] = session->label;
    facts->of[FACT_WORKSPACE] = session->directory;
    facts->of[FACT_SECRET_SEEN] = fact_truth(secrets_hold_real(call->secrets_seen, canaries));
    facts->of[FACT_SECRET_SENT] = fact_truth(secrets_hold_real(call->secrets_sent, canaries));
    facts->of[FACT_CANARY_SEEN] =
        fact_truth(secrets_hold_canary(call->secrets_seen, canaries, event->output));
}

static void add_request(const request_t *request, facts_t *facts) {
    static const char *const permissions[] = {
        [PERMISSION_ALLOWED] = "allowed", [PERMISSION_FORBIDDEN] = "forbidden"};
    static const char *const arrivals[] = {
        [ARRIVAL_STOPPED] = "stopped", [ARRIVAL_REACHED] = "reached"};
    facts->of[FACT_ROUTE] = text_from(request->route ? route_names[request->route] : NULL);
    facts->of[FACT_RELAY] = request->relay;
    facts->of[FACT_DESTINATION] = request->destination.host;
    facts->of[FACT_OWNER] = request->owner ? request->owner->key : (text_t){0};
    facts->of[FACT_OUTSIDE] = fact_truth(request->outside);
    facts->of[FACT_PERMISSION] = text_from(permissions[request->permission]);
    facts->of[FACT_ARRIVAL] = text_from(arrivals[request->arrival]);
    facts->of[FACT_ANSWER] = text_from(outcome_names[request->outcome]);
}

/* An act, and the command behind it, take the facts of its request that got furthest. */
static void add_request_of_act(const request_t *request, const act_t *acts, const act_t *asking,
                               facts_t *facts) {
    const act_t *command = asking;
    while (command > acts && command->kind != ACT_RUN) {
        command--;
    }
    const act_t *takers[] = {asking, command->kind == ACT_RUN ? command : asking};
    for (size_t i = 0; i < COUNT_OF(takers); i++) {
        facts_t *theirs = &facts[takers[i] - acts];
        if (!text_is(theirs->of[FACT_ARRIVAL], "reached")) {
            add_request(request, theirs);
        }
    }
}

static facts_t *facts_for_each_act(arena_t *scratch, const subject_t *subject) {
    facts_t *facts = arena_reserve(scratch, subject->acts->list.count * sizeof *facts);
    for (uint32_t i = 0; i < subject->acts->list.count; i++) {
        facts[i] = subject->facts;
    }
    return facts;
}

static void follow_call(const analysis_t *analysis, arena_t *scratch, const call_t *call,
                        subject_t *subject) {
    facts_t *facts = facts_for_each_act(scratch, subject);
    LIST_EACH (const uint32_t, index, call->requests) {
        const request_t *request = &analysis->requests.items[*index];
        if (request->act_in_call) {
            add_request_of_act(request, call->acts.list.items, request->act, facts);
        }
    }
    subject->act_facts = facts;
}

/* A process's requests are those of its call's requests that asked for the same place. */
static void follow_process(const analysis_t *analysis, arena_t *scratch, const call_t *call,
                           subject_t *subject) {
    acts_t *acts = ARENA_NEW(scratch, acts_t);
    *acts = acts_of_process(scratch, ruleset_programs(analysis->rules), subject->event,
                            subject->handoff);
    subject->acts = acts;
    facts_t *facts = facts_for_each_act(scratch, subject);
    LIST_EACH (const act_t, act, acts->list) {
        url_t url;
        if (act->kind != ACT_REQUEST || !url_parse(scratch, act->target, &url)) {
            continue;
        }
        for (uint32_t i = 0; i < call->requests.count && i < LIMIT_LINK_CANDIDATES; i++) {
            const request_t *request = &analysis->requests.items[call->requests.items[i]];
            if (text_equal(request->asked.host, url.host) &&
                (!request->asked.path.size || text_equal(request->asked.path, url.path))) {
                add_request_of_act(request, acts->list.items, act, facts);
            }
        }
    }
    /* How it went is for the request's own events to show: this log only saw the process start. */
    for (uint32_t i = 0; i < acts->list.count; i++) {
        facts[i].of[FACT_ARRIVAL] = facts[i].of[FACT_ANSWER] = (text_t){0};
    }
    subject->act_facts = facts;
}

facts_t facts_of_log(const case_t *case_file, const organisation_t *owner) {
    static const char *const networks[] = {
        [NETWORK_NONE] = "none", [NETWORK_ALLOWLIST] = "allowlist", [NETWORK_OPEN] = "open"};
    facts_t facts = {0};
    facts.of[FACT_ORGANISATION] = owner ? owner->key : (text_t){0};
    facts.of[FACT_ROLE] = text_from(owner ? role_names[owner->role] : NULL);
    facts.of[FACT_NETWORK] = text_from(networks[case_file->sandbox.policy.network]);
    return facts;
}

void facts_add_event(facts_t *facts, const case_t *case_file, const event_t *event) {
    facts->of[FACT_CANARY_USED] = fact_truth(made_with_canary(case_file, event));
}

static facts_t describe_event(const analysis_t *analysis, arena_t *scratch, uint32_t number) {
    const attribution_t *attribution = &analysis->timeline->attributions[number];
    facts_t facts = facts_of_log(analysis->case_file, analysis_log_owner(analysis, number));
    facts_add_event(&facts, analysis->case_file, analysis_event(analysis, number));
    facts.of[FACT_STANDING] = text_from(standing_names[attribution->standing]);
    if (analysis->call_of_event[number] != INDEX_NONE) {
        const call_t *call = &analysis->calls.items[analysis->call_of_event[number]];
        const event_t *cause = analysis_event(analysis, call->event);
        facts.of[FACT_CAUSE] =
            cause->native_id.size ? cause->native_id : event_id_format(scratch, cause->id);
        facts.of[FACT_CONFIDENCE] = text_from(
            confidence_names[call->event == number ? CONFIDENCE_CERTAIN : attribution->confidence]);
        add_call(analysis, call, &facts);
    }
    if (analysis->request_of_event[number] != INDEX_NONE) {
        add_request(&analysis->requests.items[analysis->request_of_event[number]], &facts);
    }
    return facts;
}

subject_t facts_describe(const analysis_t *analysis, arena_t *scratch, uint32_t event) {
    const source_t *source = timeline_source(analysis->timeline, event);
    subject_t subject = {
        .event = timeline_event_in(scratch, analysis->timeline, event),
        .format = source->format,
        .family = source->family,
        .number = event,
        .facts = describe_event(analysis, scratch, event),
    };
    subject.offset_us = clock_offset_at(timeline_clock(analysis->timeline, event),
                                        later_us(event_time(subject.event), 0));
    if (analysis->call_of_event[event] == INDEX_NONE) {
        return subject;
    }
    const call_t *call = &analysis->calls.items[analysis->call_of_event[event]];
    if (analysis->remote_run_of_event[event] != INDEX_NONE) {
        subject.handoff = analysis->remote_runs.items[analysis->remote_run_of_event[event]].handoff;
    }
    subject.work_folders = &call->acts.work_folders;
    if (call->event == event) {
        subject.acts = &call->acts;
        subject.facts.of[FACT_CANARY_USED] = fact_truth(secrets_hold_canary(
            call->secrets_sent, analysis->case_file->sandbox.canaries, subject.event->input));
    }
    if (call->requests.count && call->event == event) {
        follow_call(analysis, scratch, call, &subject);
    } else if (call->requests.count && scanner_sees_acts(subject.event)) {
        follow_process(analysis, scratch, call, &subject);
    }
    return subject;
}
