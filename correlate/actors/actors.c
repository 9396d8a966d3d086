/* From the parties that the census shows to the actors of the findings: which event is whose. */
#include "correlate/actors/finder.h"
#include "correlate/analyst.h"
#include "correlate/credentials.h"
#include "correlate/unloaded.h"

/* An actor lists this many values of each kind. */
#define MOST_LISTED 16

static family_t family_of(const analysis_t *analysis, uint32_t event) {
    return timeline_source(analysis->timeline, event)->family;
}

/* A correlation's rule speaks for its last event only where no other rule says more. */
static void find_rules(actor_finder_t *finder) {
    LIST_EACH (const match_t, match, finder->analysis->matches) {
        if (census_prefers(match->rule, map_get(&finder->rules, MAP_KEY(match->event)))) {
            map_put(finder->analysis->arena, &finder->rules, MAP_KEY(match->event),
                    (void *)match->rule);
        }
    }
}

static void take_census(const actor_finder_t *finder, census_t *census) {
    const analysis_t *analysis = finder->analysis;
    const unloaded_t *unloaded = analysis->unloaded;
    if (unloaded) {
        census_merge(census, unloaded->census);
    }
    for (uint32_t event = 0; event < analysis->order.count; event++) {
        if (unloaded && unloaded->is_swept[timeline_source_index(analysis->timeline, event)]) {
            continue;
        }
        const rule_t *rule = map_get(&finder->rules, MAP_KEY(event));
        census_add(census, analysis_event(analysis, event), family_of(analysis, event));
        if (rule) {
            census_add_match(census, analysis_event(analysis, event), family_of(analysis, event),
                             rule);
        }
    }
}

/* Whether the census has it, as a request or as a match. */
static bool is_counted(const actor_finder_t *finder, uint32_t event) {
    const analysis_t *analysis = finder->analysis;
    return (timeline_is_exchange(analysis->timeline, event) &&
            census_counts(analysis_event(analysis, event), family_of(analysis, event))) ||
           (family_is_of_host(family_of(analysis, event)) &&
            map_get(&finder->rules, MAP_KEY(event)));
}

static bool may_be_calls(const analysis_t *analysis, uint32_t event) {
    return analysis->timeline->attributions[event].call != EVENT_NONE ||
           analysis_is_agents(analysis, event);
}

static void take_from_rows(actor_finder_t *finder, uint32_t event) {
    arena_t *scratch = &finder->scratch;
    const event_t *record = analysis_event(finder->analysis, event);
    const rule_t *rule = map_get(&finder->rules, MAP_KEY(event));
    const census_row_t *rows[] = {census_find_row(finder->census, scratch, record, NULL),
                                  rule ? census_find_row(finder->census, scratch, record, rule)
                                       : NULL};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        ++*(uint64_t *)map_obtain(finder->analysis->arena, &finder->taken, MAP_KEY(rows[i]),
                                  sizeof(uint64_t));
    }
    arena_reset(scratch);
}

static void set_aside(actor_finder_t *finder, bool (*is_aside)(const analysis_t *, uint32_t)) {
    LIST_EACH (const uint32_t, event, finder->analysis->order) {
        if (is_aside(finder->analysis, *event) && is_counted(finder, *event)) {
            take_from_rows(finder, *event);
        }
    }
}

static bool is_only_cleared(const analysis_t *analysis, uint32_t event) {
    return analyst_clears(analysis, event) && !may_be_calls(analysis, event);
}

static party_t *party_by_evidence(actor_finder_t *finder, const parties_t *parties,
                                  uint32_t event) {
    party_t *party = party_of_event(parties, finder->census, &finder->scratch,
                                    analysis_event(finder->analysis, event),
                                    map_get(&finder->rules, MAP_KEY(event)));
    arena_reset(&finder->scratch);
    return party;
}

/* Judges as if the analyst had said nothing, to learn what their word changes. */
static void note_analysts_part(actor_finder_t *finder) {
    analysis_t *analysis = finder->analysis;
    arena_t arena = {0};
    case_t silent = *analysis->case_file;
    silent.analyst.count = 0;
    parties_t parties = parties_judge(&arena, finder->census, &silent, &finder->taken);
    leads_want_parties(finder, &parties);
    LIST_EACH (const uint32_t, event, analysis->order) {
        const party_t *party = is_counted(finder, *event) && !may_be_calls(analysis, *event)
                                   ? party_by_evidence(finder, &parties, *event)
                                   : NULL;
        if (party && !analyst_leaves_out(analysis, *event) &&
            party->assessment == ASSESSMENT_SUSPECT) {
            map_put(analysis->arena, &finder->shown, MAP_KEY(*event), finder);
        }
    }
    arena_release(&arena);
}

actor_draft_t *finder_assign(actor_finder_t *finder, party_t *party, uint32_t event) {
    actor_draft_t *draft =
        map_obtain(finder->analysis->arena, &finder->drafts, MAP_KEY(party), sizeof *draft);
    draft->party = party;
    LIST_PUSH(finder->analysis->arena, &draft->events, event);
    finder->analysis->actor_of_event[event] = 0; /* until the actors have their order */
    take_from_rows(finder, event);
    return draft;
}

static party_t *party_by_word(const actor_finder_t *finder, uint32_t event) {
    return analyst_decides(finder->analysis, event, ANALYST_HOSTILE)
               ? party_whole(finder->parties.of_entry[finder->analysis->entry_of_event[event]])
               : NULL;
}

/* One whom the analyst calls hostile is the suspect that has any of the same events. */
static void join_hostile(actor_finder_t *finder) {
    LIST_EACH (const uint32_t, event, finder->analysis->order) {
        party_t *hostile = party_by_word(finder, *event);
        party_t *party = hostile ? party_by_evidence(finder, &finder->parties, *event) : NULL;
        if (party) {
            party_join(finder->analysis->arena, hostile, party);
        }
    }
}

static void assign_events(actor_finder_t *finder) {
    const analysis_t *analysis = finder->analysis;
    LIST_EACH (const uint32_t, event, analysis->order) {
        party_t *party = party_by_word(finder, *event);
        if (!party && is_counted(finder, *event) && !may_be_calls(analysis, *event) &&
            !analyst_clears(analysis, *event)) {
            party = party_by_evidence(finder, &finder->parties, *event);
        }
        if (party) {
            finder_assign(finder, party, *event);
        }
    }
}

static void list_value(analysis_t *analysis, texts_t *values, text_t value) {
    if (values->count < MOST_LISTED) {
        texts_add_new(analysis->arena, values, value);
    }
}

void finder_list_event(actor_finder_t *finder, uint32_t index, uint32_t event) {
    analysis_t *analysis = finder->analysis;
    actor_finding_t *actor = &analysis->findings.actors.items[index];
    const event_t *record = analysis_event(analysis, event);
    list_value(analysis, &actor->addresses, event_trace(record, TRACE_CLIENT));
    list_value(analysis, &actor->credentials, event_trace(record, TRACE_CREDENTIAL));
    list_value(analysis, &actor->user_agents, event_trace(record, TRACE_USER_AGENT));
    list_value(analysis, &actor->protocols, event_trace(record, TRACE_PROTOCOL));
    if (!event_is_exchange(record)) {
        list_value(analysis, &actor->principals, principal_of_event(analysis->arena, record));
    } else if (!actor_is_anonymous(record)) {
        list_value(analysis, &actor->principals, record->actor);
    }
    activity_add(analysis->arena, &actor->activity, event,
                 timeline_start(analysis->timeline, event), record->outcome);
    analysis->actor_of_event[event] = index;
}

static int compare_drafts(const void *left, const void *right) {
    const actor_draft_t *a = *(actor_draft_t *const *)left;
    const actor_draft_t *b = *(actor_draft_t *const *)right;
    if (a->party->assessment != b->party->assessment) {
        return COMPARE(b->party->assessment, a->party->assessment);
    }
    return a->points != b->points ? COMPARE(b->points, a->points)
                                  : COMPARE(a->events.items[0], b->events.items[0]);
}

/* Anonymous events were added last. */
static void sort_events(actor_finder_t *finder, actor_draft_t *draft) {
    moments_t moments = {0};
    LIST_EACH (const uint32_t, event, draft->events) {
        int64_t us = timeline_start(finder->analysis->timeline, *event);
        LIST_PUSH(&finder->scratch, &moments,
                  (moment_t){us == TIME_NONE ? TIME_LIMIT_US : us, *event});
    }
    moments_sort(&moments);
    for (uint32_t i = 0; i < moments.count; i++) {
        draft->events.items[i] = moments.items[i].index;
    }
    arena_reset(&finder->scratch);
}

text_t finder_next_label(actor_finder_t *finder, bool is_suspect) {
    return SAY(finder->analysis, "%s %u", is_suspect ? "Suspect" : "Actor",
               ++finder->labelled[is_suspect]);
}

static void list_draft(actor_finder_t *finder, const actor_draft_t *draft) {
    analysis_t *analysis = finder->analysis;
    uint32_t index = analysis->findings.actors.count;
    bool is_suspect = draft->party->assessment == ASSESSMENT_SUSPECT;
    LIST_PUSH(analysis->arena, &analysis->findings.actors,
              (actor_finding_t){.label = finder_next_label(finder, is_suspect),
                                .suspect = is_suspect,
                                .assessment = draft->party->assessment,
                                .analyst = is_suspect && analysis->case_file->analyst.count});
    actor_finding_t *actor = &analysis->findings.actors.items[index];
    LIST_EACH (const uint32_t, event, draft->events) {
        finder_list_event(finder, index, *event);
        actor->analyst &= !map_get(&finder->shown, MAP_KEY(*event));
    }
    if (actor->addresses.count) {
        actor->organisation = case_owner_of_host(analysis->case_file, actor->addresses.items[0]);
    }
    draft_describe(finder, draft, actor);
}

static void list_drafts(actor_finder_t *finder) {
    LIST(actor_draft_t *) drafts = {0};
    LIST_EACH (const map_entry_t, entry, finder->drafts.entries) {
        actor_draft_t *draft = entry->value;
        sort_events(finder, draft);
        LIST_EACH (const sign_t, sign, draft->party->signs) {
            draft->points += sign->points;
        }
        LIST_PUSH(finder->analysis->arena, &drafts, draft);
    }
    LIST_SORT(&drafts, compare_drafts);
    LIST_EACH (actor_draft_t *, draft, drafts) {
        list_draft(finder, *draft);
    }
}

void actors_find(analysis_t *analysis) {
    census_t census = {0};
    arena_t judging = {0};
    actor_finder_t finder = {.analysis = analysis, .census = &census};
    analysis->actor_of_event = analysis_no_indexes(analysis->arena, analysis->order.count);
    analysis->marks_of_event = arena_alloc(analysis->arena, analysis->order.count, sizeof(uint8_t));
    find_rules(&finder);
    take_census(&finder, &census);
    set_aside(&finder, may_be_calls);
    if (analysis->case_file->analyst.count) {
        note_analysts_part(&finder);
        set_aside(&finder, is_only_cleared);
    }
    finder.parties = parties_judge(&judging, finder.census, analysis->case_file, &finder.taken);
    leads_want_parties(&finder, &finder.parties);
    if (finder.parties.all.count) {
        join_hostile(&finder);
        assign_events(&finder);
        anonymous_join(&finder);
        list_drafts(&finder);
    }
    marks_set(&finder);
    if (!analysis->calls.count) {
        others_list(&finder);
    }
    if (!analysis->calls.count && !finder.labelled[true]) {
        blind_spots_raise(&finder);
    }
    arena_release(&finder.scratch);
    arena_release(&judging);
    census_release(&census);
}

void actors_name_credentials(analysis_t *analysis) {
    LIST_EACH (actor_finding_t, actor, analysis->findings.actors) {
        LIST_EACH (text_t, id, actor->credentials) {
            const credential_t *credential = map_get(&analysis->ledger->by_id, *id);
            *id = credential ? text_or(credential->finding.label, *id) : *id;
        }
    }
}
