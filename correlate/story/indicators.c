/* Indicators: the values by which an organisation can find an agent or an intruder in its other
 * logs. Each is taken from that organisation's own records, so it may be shown all of them. */
#include "correlate/actors.h"
#include "correlate/story.h"

/* For each kind and organisation. */
#define MOST_INDICATORS 50

typedef struct {
    analysis_t *analysis;
    arena_t scratch;
    map_t found;
    map_t counts;
    LIST(indicator_finding_t *) of_kind[INDICATOR_KIND_COUNT];
} lister_t;

static void add(lister_t *lister, indicator_kind_t kind, text_t value, uint32_t event,
                bool shared) {
    analysis_t *analysis = lister->analysis;
    const organisation_t *owner = analysis_log_owner(analysis, event);
    text_t list = JOINED(&lister->scratch, " ", MAP_KEY(kind), owner ? owner->key : (text_t){0});
    text_t key = JOINED(&lister->scratch, " ", list, value);
    uint32_t *count = map_obtain(analysis->arena, &lister->counts, list, sizeof *count);
    indicator_finding_t *indicator = map_get(&lister->found, key);
    if (!value.size || (!indicator && *count == MOST_INDICATORS)) {
        return;
    }
    if (!indicator) {
        ++*count;
        indicator = map_obtain(analysis->arena, &lister->found, key, sizeof *indicator);
        *indicator = (indicator_finding_t){
            .kind = kind,
            .agent = analysis_name_call(analysis, analysis->call_of_event[event]).agent,
            .actor = analysis_name_actor(analysis, analysis->actor_of_event[event]),
            .organisation = owner};
        indicator->values[kind] = value;
        LIST_PUSH(analysis->arena, &lister->of_kind[kind], indicator);
    }
    indicator->shared |= shared;
    activity_add(analysis->arena, &indicator->activity, event,
                 timeline_start(analysis->timeline, event),
                 timeline_outcome(analysis->timeline, event));
}

static void add_record(lister_t *lister, uint32_t event) {
    const analysis_t *analysis = lister->analysis;
    const event_t *record = analysis_event(analysis, event);
    unsigned marks = analysis->marks_of_event[event];
    text_t address = event_trace(record, TRACE_CLIENT);
    const organisation_t *holder = case_owner_of_host(analysis->case_file, address);
    text_t id = event_trace(record, TRACE_CREDENTIAL);
    const credential_t *credential = map_get(&analysis->ledger->by_id, id);
    add(lister, INDICATOR_ADDRESS, address, event,
        (marks & MARK_ORDINARY_ADDRESS) ||
            (holder && holder == analysis_log_owner(analysis, event)));
    add(lister, INDICATOR_CREDENTIAL, id, event,
        (marks & MARK_ORDINARY_PRINCIPAL) && !(credential && credential->minted_in));
    add(lister, INDICATOR_CREDENTIAL, event_trace(record, TRACE_CREDENTIAL_ISSUED), event, false);
    add(lister, INDICATOR_ACCOUNT, actor_is_anonymous(record) ? (text_t){0} : record->actor, event,
        marks & MARK_ORDINARY_PRINCIPAL);
    add(lister, INDICATOR_CLIENT, event_trace(record, TRACE_USER_AGENT), event,
        marks & MARK_ORDINARY_PROGRAM);
    text_t grantee = event_trace(record, TRACE_GRANTEE);
    if (!text_is(grantee, "everyone") && !text_equal(grantee, record->actor)) {
        add(lister, INDICATOR_ACCOUNT, grantee, event, marks & MARK_ORDINARY_GRANTEE);
    }
    arena_reset(&lister->scratch);
}

/* The operator's own proxies and relays know the sandbox already. */
static bool is_at_destination(const analysis_t *analysis, const action_t *action, uint32_t event) {
    return census_counts(analysis_event(analysis, event),
                         timeline_source(analysis->timeline, event)->family) &&
           (event == action->event || !analysis_is_own_log(analysis, event)) &&
           (action->place == PLACE_OPERATOR || !analysis_is_own_log(analysis, event));
}

static bool makes_object(const action_t *action) {
    const action_harm_t *harm = action_worst_harm(action);
    bool makes = action->effect == EFFECT_CREATE || action_uploads(action) ||
                 (action->effect == EFFECT_GRANT && text_contains(action->object, TEXT(" ")));
    return harm && harm->harm != HARM_READ && makes;
}

void indicators_list(analysis_t *analysis) {
    lister_t lister = {.analysis = analysis};
    LIST_EACH (action_t *, each, analysis->actions) {
        const action_t *action = *each;
        if (!action_got_out(action) || action->admission == ADMITTED_BY_RULE ||
            action->admission == ADMITTED_BY_DOUBTFUL_LINK) {
            continue;
        }
        LIST_EACH (const uint32_t, event, action->witnesses) {
            if (is_at_destination(analysis, action, *event)) {
                add_record(&lister, *event);
            }
        }
        if (makes_object(action) && is_at_destination(analysis, action, action->event)) {
            add(&lister, INDICATOR_OBJECT, analysis_event(analysis, action->event)->target,
                action->event, false);
        }
    }
    for (indicator_kind_t kind = 0; kind < INDICATOR_KIND_COUNT; kind++) {
        LIST_EACH (indicator_finding_t *, indicator, lister.of_kind[kind]) {
            LIST_PUSH(analysis->arena, &analysis->findings.indicators, *indicator);
        }
    }
    arena_release(&lister.scratch);
}
