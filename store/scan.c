/* Going through a selection of events, pack by pack. */
#include "base/parallel.h"
#include "store/packs/reader.h"

#include <stdlib.h>

/* Put in order at a time, at least. */
#define ROUND_PACKS 16
#define EVENTS_HELD 1024

typedef struct {
    store_t *store;
    const catalog_t *catalog;
    const selection_t *selection;
    arena_t arena;
    indexes_t packs; /* that may hold selected events */
    unsigned workers;
    event_reader_t **readers; /* one for each worker */

    visit_t visit;
    void *context;
    atomic_uint next; /* among `packs` */
    uint32_t end;
} scan_t;

/* The earliest and latest that any of the source's clocks make of a pack's times. */
static window_t corrected_period(const catalog_t *catalog, const listed_pack_t *pack) {
    const map_t *clocks = &catalog->timeline.clocks[pack->source];
    window_t logged = pack->summary.logged;
    window_t period = clocks->entries.count ? WINDOW_EMPTY : logged;
    for (uint32_t i = 0; i < clocks->entries.count && window_length(logged) >= 0; i++) {
        const log_clock_t *clock = clocks->entries.items[i].value;
        period = window_join(period, clock_correct_window(clock, logged));
        LIST_EACH (const clock_segment_t, step, clock->segments) {
            if (window_holds(logged, step->from_us)) {
                window_t around = {step->from_us - 1, step->from_us};
                period = window_join(period, clock_correct_window(clock, around));
            }
        }
    }
    return period;
}

static bool may_hold(const scan_t *scan, const listed_pack_t *pack) {
    const selection_t *selection = scan->selection;
    return (!selection->sources || selection->sources[pack->source]) &&
           (!selection->kinds || selection->kinds & pack->summary.kinds) &&
           (!selection->events ||
            event_set_next(selection->events, pack->first_event, pack_end(pack)) != EVENT_NONE) &&
           (!selection->period ||
            windows_meet(*selection->period, corrected_period(scan->catalog, pack)));
}

static void scan_start(scan_t *scan, store_t *store, const selection_t *selection) {
    *scan = (scan_t){.store = store, .catalog = catalog_of(store), .selection = selection};
    for (uint32_t i = 0; i < scan->catalog->packs.count; i++) {
        if (may_hold(scan, &scan->catalog->packs.items[i])) {
            LIST_PUSH(&scan->arena, &scan->packs, i);
        }
    }
    scan->workers = selection->workers ? selection->workers : 1;
    scan->readers = arena_alloc(&scan->arena, scan->workers, sizeof *scan->readers);
    for (unsigned i = 0; i < scan->workers; i++) {
        scan->readers[i] = reader_create(store);
        reader_lend_memos(scan->readers[i], selection->memos);
    }
}

static void scan_release(scan_t *scan) {
    for (unsigned i = 0; i < scan->workers; i++) {
        reader_free(scan->readers[i]);
    }
    arena_release(&scan->arena);
}

static bool meets(window_t period, const stored_event_t *stored) {
    int64_t start_us = stored_start(stored);
    return start_us != TIME_NONE && start_us <= period.to_us &&
           stored_end(stored) >= period.from_us;
}

static void offer(scan_t *scan, unsigned worker, uint32_t number) {
    const selection_t *selection = scan->selection;
    const stored_event_t *stored = reader_get(scan->readers[worker], number, selection->flags);
    if (stored && (!selection->kinds || selection->kinds >> stored->event.kind & 1) &&
        (!selection->period || meets(*selection->period, stored)) &&
        (!selection->passes || selection->passes(selection->context, worker, stored))) {
        scan->visit(scan->context, worker, stored);
    }
}

static void scan_pack(scan_t *scan, unsigned worker, const listed_pack_t *pack) {
    const event_set_t *wanted = scan->selection->events;
    uint32_t from = pack->first_event;
    uint32_t to = pack_end(pack);
    reader_prepare(scan->readers[worker], pack, wanted);
    for (uint32_t number = from; !wanted && number < to; number++) {
        offer(scan, worker, number);
    }
    if (wanted) {
        EVENT_SET_EACH (number, wanted, from, to) {
            offer(scan, worker, number);
        }
    }
}

static void work(void *context, size_t worker) {
    scan_t *scan = context;
    for (uint32_t next; !scan->store->failed && (next = scan->next++) < scan->end;) {
        scan_pack(scan, (unsigned)worker, &scan->catalog->packs.items[scan->packs.items[next]]);
        if (worker == 0 && scan->selection->progress) {
            const char *stage = scan->selection->stage;
            scan->selection->progress(stage ? stage : "searching", next + 1, scan->packs.count);
        }
    }
}

static void scan_packs(scan_t *scan, uint32_t from, uint32_t to) {
    scan->next = from;
    scan->end = to;
    unsigned workers = to - from < scan->workers ? to - from : scan->workers;
    parallel_for(workers, scan->workers, work, scan);
}

void store_scan(store_t *store, const selection_t *selection, visit_t visit, void *context) {
    scan_t scan;
    scan_start(&scan, store, selection);
    scan.visit = visit;
    scan.context = context;
    scan_packs(&scan, 0, scan.packs.count);
    scan_release(&scan);
}

static void add_number(void *found, unsigned worker, const stored_event_t *stored) {
    (void)worker;
    event_set_add(found, stored->number);
}

void store_gather(store_t *store, const selection_t *selection, event_set_t *found) {
    event_set_reserve(found, store_event_limit(store));
    store_scan(store, selection, add_number, found);
}

/* Putting events in order. Packs are taken by their earliest times, and an event is due once no
 * pack that is still to come can hold an earlier one. */

typedef struct {
    int64_t time_us;
    uint64_t offset;
    uint32_t source;
    uint32_t part;
    uint32_t number;
} position_t;

static void note_place(void *found, unsigned worker, const stored_event_t *stored) {
    int64_t time_us = stored_start(stored);
    const event_t *event = &stored->event;
    position_t place = {time_us == TIME_NONE ? INT64_MAX : time_us, event->spans.items[0].offset,
                        event_source(event), event->part, stored->number};
    buffer_add((buffer_t *)found + worker, MAP_KEY(place));
}

static int compare_places(const void *first, const void *second) {
    const position_t *a = first;
    const position_t *b = second;
    int order = COMPARE(a->time_us, b->time_us);
    order = order ? order : COMPARE(a->source, b->source);
    order = order ? order : COMPARE(a->offset, b->offset);
    return order ? order : COMPARE(a->part, b->part);
}

static int compare_starts(const void *a, const void *b, void *starts_us) {
    const int64_t *starts = starts_us;
    return COMPARE(starts[*(const uint32_t *)a], starts[*(const uint32_t *)b]);
}

static int compare_numbers(const void *a, const void *b) {
    return COMPARE((*(const position_t *const *)a)->number,
                   (*(const position_t *const *)b)->number);
}

/* Moves the places before `limit_us` to the end of `due`; with INT64_MAX, all of them. */
static void take_due(buffer_t *waiting, int64_t limit_us, buffer_t *due) {
    position_t *places = (position_t *)waiting->data;
    size_t kept = 0;
    for (size_t i = 0; i < waiting->size / sizeof *places; i++) {
        if (places[i].time_us < limit_us || limit_us == INT64_MAX) {
            buffer_add(due, MAP_KEY(places[i]));
        } else {
            places[kept++] = places[i];
        }
    }
    waiting->size = kept * sizeof *places;
}

/* Events of several logs alternate, so each group is read in the order of its numbers. */
static bool visit_group(store_t *store, const position_t *places, size_t count,
                        bool (*visit)(void *context, const stored_event_t *stored), void *context) {
    arena_t arena = {0};
    const position_t *by_number[EVENTS_HELD];
    const stored_event_t *events[EVENTS_HELD];
    for (size_t i = 0; i < count; i++) {
        by_number[i] = &places[i];
    }
    list_sort(by_number, count, sizeof *by_number, compare_numbers);
    for (size_t i = 0; i < count; i++) {
        events[by_number[i] - places] =
            store_event(store, &arena, by_number[i]->number, READ_BRIEF);
    }
    bool wanted = true;
    for (size_t i = 0; wanted && i < count; i++) {
        wanted = events[i] && visit(context, events[i]);
    }
    arena_release(&arena);
    return wanted;
}

/* By pack. */
static int64_t *sort_packs(scan_t *scan) {
    int64_t *starts_us = arena_alloc(&scan->arena, scan->catalog->packs.count, sizeof *starts_us);
    LIST_EACH (const uint32_t, pack, scan->packs) {
        starts_us[*pack] =
            corrected_period(scan->catalog, &scan->catalog->packs.items[*pack]).from_us;
    }
    if (scan->packs.count > 0) {
        qsort_r(scan->packs.items, scan->packs.count, sizeof(uint32_t), compare_starts, starts_us);
    }
    return starts_us;
}

void store_scan_in_order(store_t *store, const selection_t *selection,
                         bool (*visit)(void *context, const stored_event_t *stored),
                         void *context) {
    scan_t scan;
    scan_start(&scan, store, selection);
    const int64_t *starts_us = sort_packs(&scan);
    buffer_t *waiting = arena_alloc(&scan.arena, scan.workers, sizeof *waiting);
    buffer_t due = {0};
    scan.visit = note_place;
    scan.context = waiting;
    bool wanted = true;
    for (size_t from = 0, round = ROUND_PACKS; wanted && from < scan.packs.count;) {
        size_t to = from + round < scan.packs.count ? from + round : scan.packs.count;
        scan_packs(&scan, (uint32_t)from, (uint32_t)to);
        from = to;
        due.size = 0;
        round = ROUND_PACKS * (size_t)scan.workers;
        for (unsigned i = 0; i < scan.workers; i++) {
            take_due(&waiting[i],
                     to < scan.packs.count ? starts_us[scan.packs.items[to]] : INT64_MAX, &due);
            /* So that going over those that wait takes no longer than finding them did. */
            round += waiting[i].size / sizeof(position_t) / PACK_EVENTS;
        }
        position_t *places = (position_t *)due.data;
        size_t count = due.size / sizeof *places;
        list_sort(places, count, sizeof *places, compare_places);
        for (size_t i = 0; wanted && i < count; i += EVENTS_HELD) {
            wanted = visit_group(store, places + i,
                                 count - i < EVENTS_HELD ? count - i : EVENTS_HELD, visit, context);
        }
    }
    for (unsigned i = 0; i < scan.workers; i++) {
        buffer_release(&waiting[i]);
    }
    buffer_release(&due);
    scan_release(&scan);
}
