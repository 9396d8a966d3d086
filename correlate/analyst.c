#include "correlate/analyst.h"

#include "correlate/actors/census.h"
#include "correlate/doubts.h"
#include "model/citation.h"

#define MOST_NAMED 3

static const doubt_reason_t overruled = {
    DOUBT_ANALYST, ALL_CLAIMS,
    "The evidence alone would put %s in the story; only the analyst's word leaves that out.",
    "What shows that it was no part of the incident?"};

/* One name of an event in one entry. */
typedef struct {
    uint32_t entry;
    uint32_t place; /* on its line, from 1; or 0 */
    bool is_found;
} mention_t;

typedef LIST(mention_t *) mentions_t;

typedef struct {
    analysis_t *analysis;
    arena_t scratch;
    map_t by_id; /* each of these gives mentions_t */
    map_t by_native_id;
    map_t by_line;
    mentions_t all;
} resolver_t;

static void expect(resolver_t *resolver, map_t *index, text_t key, mention_t *mention) {
    mentions_t *mentions = map_obtain(&resolver->scratch, index, key, sizeof *mentions);
    LIST_PUSH(&resolver->scratch, mentions, mention);
}

static source_labels_t label_sources(const analysis_t *analysis, arena_t *arena) {
    run_parts_t runs = {0};
    LIST_EACH (const session_t, session, analysis->sessions) {
        uint32_t last_source = INDEX_NONE;
        LIST_EACH (const uint32_t, call, session->calls) {
            const event_t *event = analysis_call_event(analysis, *call);
            if (event_source(event) != last_source) {
                last_source = event_source(event);
                LIST_PUSH(arena, &runs, (run_part_t){last_source, event->scope, session->label});
            }
        }
    }
    return citation_label_sources(arena, analysis->timeline->sources, runs);
}

static void expect_name(resolver_t *resolver, const source_labels_t *labels, uint32_t entry,
                        text_t name) {
    mention_t *mention = ARENA_NEW(&resolver->scratch, mention_t);
    uint64_t id = 0;
    citation_t citation;
    mention->entry = entry;
    LIST_PUSH(&resolver->scratch, &resolver->all, mention);
    expect(resolver, &resolver->by_native_id, name, mention);
    if (event_id_parse(name, &id)) {
        expect(resolver, &resolver->by_id, MAP_KEY(id), mention);
    } else if (citation_parse(name, &citation)) {
        uint32_t line[] = {citation_find_source(labels, citation.label), citation.line};
        mention->place = citation.place;
        expect(resolver, &resolver->by_line, MAP_KEY(line), mention);
    }
}

static void count_event(analysis_t *analysis, uint32_t entry, uint32_t event) {
    activity_add(analysis->arena, &analysis->findings.analyst.items[entry].activity, event,
                 timeline_start(analysis->timeline, event),
                 timeline_outcome(analysis->timeline, event));
}

static void decide(analysis_t *analysis, uint32_t entry, uint32_t event) {
    uint32_t *decided = &analysis->entry_of_event[event];
    if (analysis->case_file->analyst.items[entry].kind <= ANALYST_EXCLUDED &&
        (*decided == INDEX_NONE || *decided < entry)) {
        *decided = entry;
    }
    count_event(analysis, entry, event);
}

static void take_mentions(resolver_t *resolver, const map_t *index, text_t key, uint32_t event) {
    const mentions_t *mentions = map_get(index, key);
    for (uint32_t i = 0; mentions && i < mentions->count; i++) {
        mention_t *mention = mentions->items[i];
        uint32_t place = mention->place ? citation_place(resolver->analysis->timeline, event) : 0;
        if (mention->place == place || (mention->place == 1 && !place)) {
            mention->is_found = true;
            decide(resolver->analysis, mention->entry, event);
        }
    }
}

static void find_events(resolver_t *resolver) {
    analysis_t *analysis = resolver->analysis;
    LIST_EACH (const uint32_t, event, analysis->order) {
        const event_t *record = analysis_event(analysis, *event);
        uint32_t line[] = {event_source(record), record->spans.items[0].line};
        take_mentions(resolver, &resolver->by_id, MAP_KEY(record->id), *event);
        take_mentions(resolver, &resolver->by_native_id, record->native_id, *event);
        take_mentions(resolver, &resolver->by_line, MAP_KEY(line), *event);
    }
    LIST_EACH (mention_t *, mention, resolver->all) {
        analysis->findings.analyst.items[(*mention)->entry].applied &= (*mention)->is_found;
    }
}

bool analyst_actor_fits(const analysis_t *analysis, arena_t *scratch, uint32_t entry,
                        const event_t *record) {
    const actor_pattern_t *actor = &analysis->case_file->analyst.items[entry].actor;
    const log_clock_t *clock = timeline_event_clock(analysis->timeline, record);
    return actor_fits_address(actor, event_trace(record, TRACE_CLIENT)) &&
           (!actor->credential.size ||
            text_equal(actor->credential, event_trace(record, TRACE_CREDENTIAL))) &&
           text_starts(event_trace(record, TRACE_USER_AGENT), actor->user_agent) &&
           actor_fits_time(actor, clock_correct(clock, event_time(record))) &&
           (actor_fits_principal(actor, record->actor) ||
            actor_fits_principal(actor, principal_of_event(scratch, record)));
}

/* An agent's events are a call's, whatever is said of their address. */
static void find_actor(analysis_t *analysis, uint32_t entry) {
    arena_t scratch = {0};
    LIST_EACH (const uint32_t, event, analysis->order) {
        family_t family = timeline_source(analysis->timeline, *event)->family;
        bool is_actors =
            family_is_of_host(family) || census_counts(analysis_event(analysis, *event), family);
        if (is_actors && !analysis_is_agents(analysis, *event) &&
            analyst_actor_fits(analysis, &scratch, entry, analysis_event(analysis, *event))) {
            decide(analysis, entry, *event);
        }
        arena_reset(&scratch);
    }
    arena_release(&scratch);
    analyst_finding_t *finding = &analysis->findings.analyst.items[entry];
    finding->applied = finding->activity.count > 0;
}

static text_t name_actor(analysis_t *analysis, const actor_pattern_t *actor) {
    const struct {
        const char *word;
        name_kind_t kind;
        text_t name;
    } parts[] = {{"as", NAME_ACCOUNT, actor->principal},
                 {"with", NAME_CREDENTIAL, actor->credential},
                 {"from", NAME_ADDRESS, actor->address},
                 {"through", NAME_CLIENT, actor->user_agent}};
    text_t subject = TEXT("what was done");
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i].name.size) {
            subject = SAY(analysis, "%s %s %s", subject.data, parts[i].word,
                          analysis_name(analysis, parts[i].kind, parts[i].name, NULL));
        }
    }
    return SAY(analysis, "%s%s", subject.data,
               actor_is_limited_in_time(actor) ? " in a stated period" : "");
}

static text_t name_events(analysis_t *analysis, texts_t events) {
    texts_t names = {0};
    for (uint32_t i = 0; i < events.count && i < MOST_NAMED; i++) {
        LIST_PUSH(analysis->arena, &names,
                  text_from(analysis_name(analysis, NAME_PATH, events.items[i], NULL)));
    }
    text_t listed = texts_join(analysis->arena, names, ", ");
    return !events.count ? (text_t){0}
           : events.count > MOST_NAMED
               ? SAY(analysis, "the events %s and %u more", listed.data, events.count - MOST_NAMED)
               : SAY(analysis, "the event%s %s", events.count > 1 ? "s" : "", listed.data);
}

void analyst_resolve(analysis_t *analysis) {
    const case_t *case_file = analysis->case_file;
    analysis->entry_of_event = analysis_no_indexes(analysis->arena, analysis->order.count);
    if (!case_file->analyst.count) {
        return;
    }
    resolver_t resolver = {.analysis = analysis};
    source_labels_t labels = label_sources(analysis, &resolver.scratch);
    for (uint32_t i = 0; i < case_file->analyst.count; i++) {
        const analyst_entry_t *entry = &case_file->analyst.items[i];
        bool names_actor = analyst_names_actor(entry);
        LIST_PUSH(
            analysis->arena, &analysis->findings.analyst,
            (analyst_finding_t){.kind = entry->kind,
                                .line = entry->line,
                                .subject = names_actor ? name_actor(analysis, &entry->actor)
                                                       : name_events(analysis, entry->events),
                                .text = entry->text,
                                .organisation = case_organisation(case_file, entry->organisation),
                                .applied = true,
                                .activity = {.from_us = TIME_NONE, .to_us = TIME_NONE}});
        if (names_actor) {
            find_actor(analysis, i);
        }
        LIST_EACH (const text_t, name, entry->events) {
            expect_name(&resolver, &labels, i, *name);
        }
    }
    find_events(&resolver);
    arena_release(&resolver.scratch);
}

bool analyst_leaves_out(analysis_t *analysis, uint32_t event) {
    if (!analyst_clears(analysis, event)) {
        return false;
    }
    analyst_finding_t *finding = &analysis->findings.analyst.items[analysis->entry_of_event[event]];
    finding->overrules = true;
    doubt_raise(analysis, overruled, finding->subject.data, ANY_TIME, event);
    return true;
}

/* The one of an action's events that the analyst has cleared, or EVENT_NONE. */
static uint32_t cleared_event_of(const analysis_t *analysis, const action_t *action) {
    LIST_EACH (const uint32_t, event, action->witnesses) {
        if (analyst_clears(analysis, *event)) {
            return *event;
        }
    }
    uint32_t call = analysis_call(analysis, action->call)->event;
    return analyst_clears(analysis, call) ? call : EVENT_NONE;
}

static void exclude_actions(analysis_t *analysis, actions_t *actions) {
    uint32_t kept = 0;
    LIST_EACH (action_t *, action, *actions) {
        uint32_t event = cleared_event_of(analysis, *action);
        if (event == EVENT_NONE) {
            actions->items[kept++] = *action;
        } else if ((*action)->place > PLACE_SANDBOX) {
            analyst_leaves_out(analysis, event);
        }
    }
    actions->count = kept;
}

static void exclude_matches(analysis_t *analysis) {
    uint32_t kept = 0;
    LIST_EACH (const match_t, match, analysis->matches) {
        uint32_t event = match->call == INDEX_NONE || analyst_clears(analysis, match->event)
                             ? match->event
                             : analysis_call(analysis, match->call)->event;
        if (analyst_clears(analysis, event)) {
            if (match_is_grave(match) || rule_tries_layer(match->rule)) {
                analyst_leaves_out(analysis, event);
            }
            continue;
        }
        if (match->call != INDEX_NONE) {
            LIST_PUSH(analysis->arena, &analysis->stories[match->call].matches, kept);
        }
        analysis->matches.items[kept++] = *match;
    }
    analysis->matches.count = kept;
}

void analyst_exclude(analysis_t *analysis) {
    if (!analysis->case_file->analyst.count) {
        return;
    }
    for (uint32_t call = 0; call < analysis->calls.count; call++) {
        exclude_actions(analysis, &analysis->stories[call].actions);
        analysis->stories[call].matches.count = 0;
    }
    exclude_actions(analysis, &analysis->actions);
    exclude_matches(analysis);
}
