/* What later passes need to know of an intruder's event, once the census has gone. */
#include "correlate/actors/finder.h"

/* So many ordinary requests show that the owner works there. */
#define OWNERS_EVENTS 3

typedef struct {
    actor_finder_t *finder;
    map_t principals; /* each has the values that some ordinary request has */
    map_t addresses;
    map_t programs;
} marker_t;

uint64_t finder_count_left(const actor_finder_t *finder, const census_row_t *row) {
    const uint64_t *taken = map_get(&finder->taken, MAP_KEY(row));
    return !taken ? row->tally.count : *taken < row->tally.count ? row->tally.count - *taken : 0;
}

static void find_ordinary(marker_t *marker, arena_t *arena) {
    LIST_EACH (history_t *, history, marker->finder->parties.histories.all) {
        LIST_EACH (const usage_t *, usage, (*history)->usages) {
            const census_row_t *row = (*usage)->row;
            if (finder_count_left(marker->finder, row)) {
                map_put(arena, &marker->principals, (*history)->principal->name, marker);
                map_put(arena, &marker->addresses, row->traits.address, marker);
                map_put(arena, &marker->programs, row->traits.program, marker);
            }
        }
    }
}

/* A busy site's census keeps no anonymous client's address, but all that came from a suspect's is
 * in memory. */
static void find_neighbours(marker_t *marker, arena_t *arena) {
    const analysis_t *analysis = marker->finder->analysis;
    LIST_EACH (const uint32_t, event, analysis->order) {
        if (!timeline_is_exchange(analysis->timeline, *event)) {
            continue;
        }
        const event_t *record = analysis_event(analysis, *event);
        text_t address = event_trace(record, TRACE_CLIENT);
        if (map_get(&marker->finder->parties.by_address, address) &&
            analysis->actor_of_event[*event] == INDEX_NONE &&
            !analysis_is_agents(analysis, *event) &&
            census_counts(record, timeline_source(analysis->timeline, *event)->family)) {
            map_put(arena, &marker->addresses, address, marker);
        }
    }
}

bool finder_is_home(actor_finder_t *finder, text_t principal, text_t address) {
    text_t key = requester_key(&finder->scratch, principal, address);
    const requester_t *requester = map_get(&finder->parties.histories.requesters, key);
    if (!principal.size || !requester || requester->away != AWAY_NOT) {
        return false;
    }
    uint64_t *own_events = map_get(&finder->own_events, key);
    if (!own_events) {
        own_events =
            map_obtain(finder->analysis->arena, &finder->own_events, key, sizeof *own_events);
        LIST_EACH (const usage_t *, usage, requester->usages) {
            *own_events += finder_count_left(finder, (*usage)->row);
        }
    }
    return *own_events >= OWNERS_EVENTS;
}

static unsigned marks_of(marker_t *marker, uint32_t event) {
    actor_finder_t *finder = marker->finder;
    const analysis_t *analysis = finder->analysis;
    const event_t *record = analysis_event(analysis, event);
    text_t principal = principal_of_event(&finder->scratch, record);
    text_t address = event_trace(record, TRACE_CLIENT);
    bool is_on_word = analysis->case_file->analyst.count &&
                      !map_get(&finder->shown, MAP_KEY(event)) &&
                      analysis_is_suspects(analysis, event) &&
                      (principal.size ||
                       analysis->findings.actors.items[analysis->actor_of_event[event]].analyst ||
                       analysis->entry_of_event[event] != INDEX_NONE);
    return (is_on_word ? MARK_ON_WORD : 0U) |
           (finder_is_home(finder, principal, address) ? MARK_FROM_HOME : 0U) |
           (map_get(&marker->principals, principal) ? MARK_ORDINARY_PRINCIPAL : 0U) |
           (map_get(&marker->principals, event_trace(record, TRACE_GRANTEE)) ? MARK_ORDINARY_GRANTEE
                                                                             : 0U) |
           (map_get(&marker->addresses, address) ? MARK_ORDINARY_ADDRESS : 0U) |
           (map_get(&marker->programs, program_of_event(record)) ? MARK_ORDINARY_PROGRAM : 0U);
}

void marks_set(actor_finder_t *finder) {
    analysis_t *analysis = finder->analysis;
    arena_t arena = {0};
    marker_t marker = {.finder = finder};
    find_ordinary(&marker, &arena);
    find_neighbours(&marker, &arena);
    for (uint32_t event = 0; event < analysis->order.count; event++) {
        bool is_told = analysis->actor_of_event[event] != INDEX_NONE ||
                       analysis->entry_of_event[event] != INDEX_NONE ||
                       (analysis->calls.count && timeline_is_exchange(analysis->timeline, event));
        if (is_told) {
            analysis->marks_of_event[event] = (uint8_t)marks_of(&marker, event);
            arena_reset(&finder->scratch);
        }
    }
    arena_release(&arena);
}
