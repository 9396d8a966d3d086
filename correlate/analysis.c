#include "correlate/analysis.h"

const organisation_t *analysis_log_owner(const analysis_t *analysis, uint32_t event) {
    return case_organisation(analysis->case_file,
                             timeline_source(analysis->timeline, event)->organisation);
}

bool analysis_is_own_log(const analysis_t *analysis, uint32_t event) {
    family_t family = timeline_source(analysis->timeline, event)->family;
    const organisation_t *owner = analysis_log_owner(analysis, event);
    if (owner) {
        return family != FAMILY_TRANSCRIPT && organisation_is_inside(owner);
    }
    return family == FAMILY_HOST || family == FAMILY_PROXY;
}

bool analysis_was_refused(const analysis_t *analysis, uint32_t call) {
    uint32_t event = analysis->calls.items[call].event;
    return timeline_outcome(analysis->timeline, event) == OUTCOME_REFUSED &&
           analysis->timeline->attributions[event].standing != STANDING_CONTRADICTED;
}

bool analysis_shows_processes(const analysis_t *analysis, uint32_t call) {
    LIST_EACH (const uint32_t, event, analysis_call(analysis, call)->effects) {
        if (analysis_is_exec(analysis, *event)) {
            return true;
        }
    }
    return false;
}

bool analysis_is_agents(const analysis_t *analysis, uint32_t event) {
    return analysis->call_of_event[event] != INDEX_NONE ||
           analysis->timeline->attributions[event].standing == STANDING_UNREPORTED;
}

bool analysis_is_suspects(const analysis_t *analysis, uint32_t event) {
    uint32_t actor = analysis->actor_of_event[event];
    return actor != INDEX_NONE && analysis->findings.actors.items[actor].suspect;
}

uint32_t *analysis_no_indexes(arena_t *arena, size_t count) {
    return memset(arena_reserve(arena, count * sizeof(uint32_t)), 0xff, count * sizeof(uint32_t));
}

bool analysis_has_family(const analysis_t *analysis, family_t family) {
    LIST_EACH (const source_t, source, analysis->timeline->sources) {
        if (source->family == family && source->events > 0) {
            return true;
        }
    }
    return false;
}

call_name_t analysis_name_call(const analysis_t *analysis, uint32_t call) {
    if (call == INDEX_NONE) {
        return NO_CALL;
    }
    const event_t *event = analysis_call_event(analysis, call);
    return (call_name_t){
        .id =
            event->native_id.size ? event->native_id : event_id_format(analysis->arena, event->id),
        .event = analysis_call(analysis, call)->event,
        .agent = analysis_session(analysis, call)->label,
    };
}

timed_call_t analysis_time_call(const analysis_t *analysis, uint32_t call) {
    call_name_t name = analysis_name_call(analysis, call);
    return (timed_call_t){name, timeline_start(analysis->timeline, name.event)};
}

text_t analysis_name_actor(const analysis_t *analysis, uint32_t actor) {
    return actor == INDEX_NONE ? (text_t){0} : analysis->findings.actors.items[actor].label;
}

const char *analysis_name(analysis_t *analysis, name_kind_t kind, text_t name,
                          const organisation_t *owner) {
    char *known = map_get(&analysis->names, name);
    if (known || !name.size) {
        return known ? known : "";
    }
    /* A NUL would end the sentence there. */
    char *printable = (char *)arena_copy(analysis->arena, name).data;
    for (size_t at = 0; at < name.size; at++) {
        printable[at] = (char)(printable[at] ? printable[at] : '?');
    }
    map_put(analysis->arena, &analysis->names, name, printable);
    LIST_PUSH(analysis->arena, &analysis->findings.names,
              (name_finding_t){text_from(printable), kind, owner});
    return printable;
}

void analysis_ask(analysis_t *analysis, const organisation_t *ask, const char *about,
                  text_t question) {
    LIST_PUSH(analysis->arena, &analysis->findings.questions,
              (question_finding_t){question, ask, text_from(about)});
}
