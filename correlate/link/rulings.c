/* The analyst's last word: links that the case file confirms or rejects. */
#include "correlate/link/linker.h"

/* A ruling, with the events that its names stand for. */
typedef struct {
    const ruling_t *ruling;
    uint32_t call; /* INDEX_NONE for any */
} resolved_t;

typedef LIST(resolved_t) resolved_list_t;

static uint32_t find_event(const linker_t *linker, text_t name, bool is_call) {
    for (uint32_t event = 0; name.size && event < linker->timeline->events.count; event++) {
        if ((timeline_kind(linker->timeline, event) == KIND_TOOL_CALL) == is_call &&
            timeline_names(linker->timeline, event, name)) {
            return event;
        }
    }
    return EVENT_NONE;
}

/* False when a name stands for nothing in the evidence. */
static bool resolve(const linker_t *linker, const ruling_t *ruling, uint32_t *event,
                    uint32_t *call) {
    uint32_t call_event = find_event(linker, ruling->call, true);
    *event = find_event(linker, ruling->event, false);
    *call = call_event == EVENT_NONE ? INDEX_NONE : linker->analysis->call_of_event[call_event];
    return *event != EVENT_NONE &&
           (*call != INDEX_NONE || (!ruling->confirmed && ruling->call.size == 0));
}

void rulings_gather(linker_t *linker) {
    LIST_EACH (const ruling_t, ruling, linker->analysis->case_file->rulings) {
        uint32_t event = 0;
        uint32_t call = 0;
        if (resolve(linker, ruling, &event, &call)) {
            resolved_list_t *list =
                map_obtain(linker->lasting, &linker->rulings, MAP_KEY(event), sizeof *list);
            LIST_PUSH(linker->lasting, list, (resolved_t){ruling, call});
        }
    }
}

static resolved_list_t rulings_on(const linker_t *linker, uint32_t event) {
    const resolved_list_t *list = map_get(&linker->rulings, MAP_KEY(event));
    return list ? *list : (resolved_list_t){0};
}

uint32_t ruling_confirmed(const linker_t *linker, uint32_t event) {
    resolved_list_t list = rulings_on(linker, event);
    LIST_EACH (const resolved_t, resolved, list) {
        if (resolved->ruling->confirmed) {
            return resolved->call;
        }
    }
    return INDEX_NONE;
}

bool ruling_allows(const linker_t *linker, uint32_t event, uint32_t call) {
    resolved_list_t list = rulings_on(linker, event);
    LIST_EACH (const resolved_t, resolved, list) {
        bool named = resolved->call == call || resolved->call == INDEX_NONE;
        if (resolved->ruling->confirmed ? !named : named && call != INDEX_NONE) {
            return false;
        }
    }
    return true;
}

/* The steps before have heeded rulings where they weigh candidates; this settles all the rest. */
void rulings_enforce(linker_t *linker) {
    LIST_EACH (const map_entry_t, entry, linker->rulings.entries) {
        uint32_t event = 0;
        memcpy(&event, entry->key.data, sizeof event);
        attribution_t *link = &linker->timeline->attributions[event];
        uint32_t found =
            link->call == EVENT_NONE ? INDEX_NONE : linker->analysis->call_of_event[link->call];
        uint32_t confirmed = ruling_confirmed(linker, event);
        if (confirmed != INDEX_NONE &&
            (found != confirmed || link->confidence != CONFIDENCE_CERTAIN)) {
            link_set(linker, event, linker_call(linker, confirmed)->event, confirmed,
                     CONFIDENCE_CERTAIN, 0);
        } else if (!ruling_allows(linker, event, found)) {
            link_set(linker, event, EVENT_NONE, INDEX_NONE, CONFIDENCE_NONE, 0);
        }
        link->reasons |= REASON_BIT(REASON_ANALYST);
    }
}

void rulings_describe(const linker_t *linker) {
    analysis_t *analysis = linker->analysis;
    LIST_EACH (const ruling_t, ruling, analysis->case_file->rulings) {
        uint32_t event = 0;
        uint32_t call = 0;
        bool applied = resolve(linker, ruling, &event, &call);
        ruling_finding_t finding = {
            .decision = ruling->confirmed ? TEXT("confirmed") : TEXT("rejected"),
            .reason = ruling->reason,
            .applied = applied,
            .evidence = evidence_of(analysis->arena, event),
            .call = analysis_name_call(analysis, call),
        };
        LIST_PUSH(analysis->arena, &analysis->findings.links.analyst, finding);
        if (!applied) {
            text_t name = event == EVENT_NONE ? ruling->event : ruling->call;
            analysis_ask(
                analysis, NULL, "links",
                SAY(analysis,
                    "What is '%s'? The case file rules on a link with it, but the evidence "
                    "holds nothing of that name, so the ruling was not applied.",
                    analysis_name(analysis, NAME_RUN, name, NULL)));
        }
    }
}
