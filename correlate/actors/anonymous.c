/* Which requests with no credential are a suspect's. Only an address that was new when the suspect
 * came can tell, and within it a client: a user agent and a protocol version. A client that was
 * there long before is someone else. Reading an open page is what anyone behind the address would
 * do, so it is put down to nobody. */
#include "correlate/actors/finder.h"
#include "correlate/analyst.h"

/* How long before and after its signed-in requests a suspect is looked for. */
#define MARGIN_US DAY_US

typedef struct {
    bool is_earlier;
    indexes_t events; /* within the margin */
} client_t;

typedef struct {
    actor_draft_t *draft;
    window_t visit;
    map_t clients;
} visited_t;

static map_t find_visited(actor_finder_t *finder, arena_t *arena) {
    const analysis_t *analysis = finder->analysis;
    map_t visited = {0};
    LIST_EACH (const map_entry_t, entry, finder->drafts.entries) {
        actor_draft_t *draft = entry->value;
        window_t visit = WINDOW_EMPTY;
        LIST_EACH (const uint32_t, event, draft->events) {
            int64_t us = timeline_start(analysis->timeline, *event);
            visit = us == TIME_NONE ? visit : window_join(visit, (window_t){us, us});
        }
        LIST_EACH (const uint32_t, event, draft->events) {
            text_t address = event_trace(analysis_event(analysis, *event), TRACE_CLIENT);
            if (party_whole(map_get(&finder->parties.by_address, address)) == draft->party &&
                !map_get(&visited, address)) {
                *(visited_t *)map_obtain(arena, &visited, address, sizeof(visited_t)) =
                    (visited_t){.draft = draft, .visit = window_widen(visit, MARGIN_US)};
            }
        }
    }
    return visited;
}

static void add_request(actor_finder_t *finder, arena_t *arena, visited_t *visited,
                        uint32_t event) {
    const analysis_t *analysis = finder->analysis;
    const event_t *record = analysis_event(analysis, event);
    int64_t us = timeline_start(analysis->timeline, event);
    bool is_free = analysis->actor_of_event[event] == INDEX_NONE &&
                   !analyst_clears(analysis, event) &&
                   analysis->timeline->attributions[event].call == EVENT_NONE;
    text_t key = JOINED(&finder->scratch, "\n", event_trace(record, TRACE_USER_AGENT),
                        event_trace(record, TRACE_PROTOCOL));
    client_t *client = map_obtain(arena, &visited->clients, key, sizeof *client);
    arena_reset(&finder->scratch);
    client->is_earlier |= us != TIME_NONE && us < visited->visit.from_us;
    if (is_free && window_holds(visited->visit, us)) {
        LIST_PUSH(arena, &client->events, event);
    }
}

static bool does_more_than_browse(const event_t *record) {
    return record->kind == KIND_API_CALL || record->outcome == OUTCOME_REFUSED ||
           event_effect(record) > EFFECT_READ;
}

/* Of a client that was there before, only what a rule notes is taken. */
static void join_clients(actor_finder_t *finder, const visited_t *visited) {
    actor_draft_t *draft = visited->draft;
    LIST_EACH (const map_entry_t, entry, visited->clients.entries) {
        const client_t *client = entry->value;
        LIST_EACH (const uint32_t, event, client->events) {
            if (map_get(&finder->rules, MAP_KEY(*event)) ||
                (!client->is_earlier &&
                 does_more_than_browse(analysis_event(finder->analysis, *event)))) {
                finder_assign(finder, draft->party, *event);
                draft->joined++;
            } else {
                draft->beside++;
            }
        }
    }
}

void anonymous_join(actor_finder_t *finder) {
    const analysis_t *analysis = finder->analysis;
    arena_t arena = {0};
    map_t visited = find_visited(finder, &arena);
    LIST_EACH (const uint32_t, event, analysis->order) {
        if (!visited.entries.count || !timeline_is_exchange(analysis->timeline, *event)) {
            continue;
        }
        const event_t *record = analysis_event(analysis, *event);
        visited_t *address = map_get(&visited, event_trace(record, TRACE_CLIENT));
        if (address && census_counts(record, timeline_source(analysis->timeline, *event)->family) &&
            actor_is_anonymous(record)) {
            add_request(finder, &arena, address, *event);
        }
    }
    LIST_EACH (const map_entry_t, entry, visited.entries) {
        join_clients(finder, entry->value);
    }
    arena_release(&arena);
}
