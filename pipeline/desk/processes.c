/* A host's log may be far too large to load. One pass over it keeps only the pids of the records
 * near the event, and of the last exec under each pid before those. The records that may be of its
 * relatives are then loaded, and the linker's own parentage says which are. */
#include "pipeline/desk/processes.h"

#include "correlate/analysis.h"
#include "correlate/link/processes/tree.h"
#include "pipeline/desk/describe.h"
#include "pipeline/desk/names.h"

#define NEAR_US HOUR_US
/* For the other children of its ancestors. */
#define SIBLINGS_US (2 * MINUTE_US)
#define SIBLINGS_SHOWN 3

typedef struct {
    int64_t time_us;
    int64_t pid;
    int64_t parent_pid;
    uint32_t number;
} pid_record_t;

typedef struct {
    store_t *store;
    arena_t arena;
    const stored_event_t *focus;
    window_t near;
    LIST(pid_record_t) records;
    map_t earlier_execs; /* of pid_record_t, by pid */

    timeline_t timeline;
    process_tree_t tree;
    indexes_t *children; /* by process */
    uint32_t marked;
} finder_t;

static const source_t *source_of(store_t *store, const event_t *event) {
    return &store_sources(store)->sources.items[event_source(event)];
}

static bool is_of_process(store_t *store, const stored_event_t *stored) {
    return family_is_of_host(source_of(store, &stored->event)->family) &&
           event_number(&stored->event, TRACE_PID) >= 0 && stored_start(stored) != TIME_NONE;
}

static bool keep_first_of_process(void *context, const stored_event_t *stored) {
    finder_t *finder = context;
    if (is_of_process(finder->store, stored)) {
        finder->focus = store_event(finder->store, &finder->arena, stored->number, READ_BRIEF);
    }
    return !finder->focus;
}

static void find_focus(finder_t *finder, uint32_t number) {
    store_t *store = finder->store;
    for (int step = 0; step < MOST_ANCESTORS && !finder->focus; step++) {
        const stored_event_t *stored = store_event(store, &finder->arena, number, READ_BRIEF);
        if (!stored) {
            return;
        }
        finder->focus = is_of_process(store, stored) ? stored : NULL;
        const attribution_t *link = &stored->cause->attribution;
        number = link->link_confidence >= CONFIDENCE_PROBABLE ? link->via : EVENT_NONE;
        if (stored->event.kind == KIND_TOOL_CALL) {
            event_set_t caused = {0};
            store_find_caused(store, stored->number, &caused);
            store_scan_in_order(store, &(selection_t){.events = &caused}, keep_first_of_process,
                                finder);
            event_set_release(&caused);
            return;
        }
    }
}

static void note_record(void *context, unsigned worker, const stored_event_t *stored) {
    (void)worker;
    finder_t *finder = context;
    const event_t *event = &stored->event;
    pid_record_t record = {stored_start(stored), event_number(event, TRACE_PID),
                           event_number(event, TRACE_PARENT_PID), stored->number};
    if (!text_equal(event->scope, finder->focus->event.scope)) {
        return;
    }
    if (record.time_us >= finder->near.from_us || event->kind == KIND_CONTROL) {
        LIST_PUSH(&finder->arena, &finder->records, record);
    } else if (event_is_exec(event)) {
        pid_record_t *last =
            map_obtain(&finder->arena, &finder->earlier_execs, MAP_KEY(record.pid), sizeof *last);
        *last = last->number && last->time_us > record.time_us ? *last : record;
    }
}

static void gather_records(finder_t *finder) {
    sources_t sources = store_sources(finder->store)->sources;
    text_t stream = source_of(finder->store, &finder->focus->event)->stream;
    bool *chosen = arena_alloc(&finder->arena, sources.count, sizeof *chosen);
    for (uint32_t i = 0; i < sources.count; i++) {
        chosen[i] = text_equal(sources.items[i].stream, stream);
    }
    window_t period = {-TIME_LIMIT_US, finder->near.to_us};
    store_scan(finder->store, &(selection_t){.sources = chosen, .period = &period}, note_record,
               finder);
}

static bool holds(const map_t *pids, int64_t pid) {
    return map_get(pids, MAP_KEY(pid));
}

static void add_pid(finder_t *finder, map_t *pids, int64_t pid) {
    if (pid >= 0) {
        map_put(&finder->arena, pids, MAP_KEY(pid), finder);
    }
}

/* Pids are reused, so these are more than its true relatives. */
static void choose_relatives(finder_t *finder, event_set_t *chosen) {
    int64_t at_us = stored_start(finder->focus);
    map_t up = {0};
    map_t down = {0};
    add_pid(finder, &up, event_number(&finder->focus->event, TRACE_PID));
    add_pid(finder, &down, event_number(&finder->focus->event, TRACE_PID));
    for (uint32_t known = 0, round = 0;
         known < up.entries.count + down.entries.count && round < MOST_ANCESTORS; round++) {
        known = up.entries.count + down.entries.count;
        LIST_EACH (const pid_record_t, record, finder->records) {
            add_pid(finder, &up, holds(&up, record->pid) ? record->parent_pid : -1);
            add_pid(finder, &down, holds(&down, record->parent_pid) ? record->pid : -1);
        }
        for (uint32_t i = 0; i < up.entries.count; i++) {
            const pid_record_t *exec = map_get(&finder->earlier_execs, up.entries.items[i].key);
            if (exec) {
                add_pid(finder, &up, exec->parent_pid);
                event_set_add(chosen, exec->number);
            }
        }
    }
    LIST_EACH (const pid_record_t, record, finder->records) {
        bool is_sibling =
            holds(&up, record->parent_pid) &&
            window_holds(window_widen((window_t){at_us, at_us}, SIBLINGS_US), record->time_us);
        bool may_be_boot = record->pid < 0;
        if (holds(&up, record->pid) || holds(&down, record->pid) || is_sibling || may_be_boot) {
            event_set_add(chosen, record->number);
        }
    }
}

static void build_tree(finder_t *finder) {
    finder->tree = process_tree_of_timeline(&finder->arena, &finder->timeline);
    finder->children = arena_alloc(&finder->arena, finder->tree.processes.count, sizeof(indexes_t));
    for (uint32_t i = 0; i < finder->tree.processes.count; i++) {
        uint32_t parent = finder->tree.processes.items[i].parent;
        if (parent != PROCESS_NONE) {
            LIST_PUSH(&finder->arena, &finder->children[parent], i);
        }
    }
    for (uint32_t i = 0; i < finder->timeline.events.count; i++) {
        if (store_number_of_held(finder->store, &finder->timeline.events.items[i]) ==
            finder->focus->number) {
            finder->marked = finder->tree.process_of_event[i];
        }
    }
}

static const stored_event_t *stored_at(finder_t *finder, uint32_t event) {
    return store_event(finder->store, &finder->arena,
                       store_number_of_held(finder->store, &finder->timeline.events.items[event]),
                       READ_BRIEF);
}

/* A process that is only named as a parent has nothing but its pid. */
static json_t *describe_process(finder_t *finder, uint32_t index, bool with_events) {
    static const stored_cause_t no_cause;
    static const stored_event_t unlogged = {.cause = &no_cause};
    const process_t *process = &finder->tree.processes.items[index];
    const stored_event_t *shown = NULL;
    if (process->events.count > 0) {
        shown = stored_at(finder, process->latest_exec != EVENT_NONE ? process->latest_exec
                                                                     : process->events.items[0]);
    }
    json_t *events = json_array();
    for (uint32_t i = 0; with_events && i < process->events.count; i++) {
        json_array_append_new(
            events, describe_briefly(finder->store, stored_at(finder, process->events.items[i])));
    }
    const stored_event_t *known = shown ? shown : &unlogged;
    const attribution_t *attribution = &known->cause->attribution;
    const json_member_t members[] = {
        {"pid", json_integer(process->pid)},
        {"parent_pid", process->parent_pid < 0 ? json_null() : json_integer(process->parent_pid)},
        {"user", json_from_text(known->event.actor)},
        {"command", json_from_text(text_or(event_trace(&known->event, TRACE_COMMAND),
                                           event_trace(&known->event, TRACE_PROGRAM)))},
        {"event", describe_briefly(finder->store, shown)},
        {"marked", json_boolean(index == finder->marked)},
        {"cause", json_from_text(known->cause->call_name)},
        {"confidence", json_from_text(text_from(confidence_names[attribution->confidence]))},
        {"standing", json_from_text(text_from(standing_names[attribution->standing]))},
        {"events", events},
        {"children", json_array()},
        {"other_children", json_integer(finder->children[index].count)},
    };
    return json_from_members(members, COUNT_OF(members));
}

static void add_child(json_t *parent, json_t *child) {
    json_t *others = json_object_get(parent, "other_children");
    json_integer_set(others, json_integer_value(others) - 1);
    json_array_append_new(json_object_get(parent, "children"), child);
}

static json_t *describe_descendants(finder_t *finder, uint32_t index, int depth) {
    json_t *process = describe_process(finder, index, true);
    for (uint32_t i = 0; depth < MOST_ANCESTORS && i < finder->children[index].count; i++) {
        add_child(process,
                  describe_descendants(finder, finder->children[index].items[i], depth + 1));
    }
    return process;
}

static json_t *describe_family(finder_t *finder) {
    json_t *below = describe_descendants(finder, finder->marked, 0);
    uint32_t child = finder->marked;
    for (int step = 0;
         step < MOST_ANCESTORS && finder->tree.processes.items[child].parent != PROCESS_NONE;
         step++) {
        uint32_t index = finder->tree.processes.items[child].parent;
        json_t *parent = describe_process(finder, index, false);
        indexes_t children = finder->children[index];
        uint32_t place = 0;
        while (children.items[place] != child) {
            place++;
        }
        uint32_t around = step == 0 ? SIBLINGS_SHOWN : 0;
        for (uint32_t i = place > around ? place - around : 0;
             i <= place + around && i < children.count; i++) {
            add_child(parent,
                      i == place ? below : describe_process(finder, children.items[i], false));
        }
        below = parent;
        child = index;
    }
    return below;
}

static json_t *find_processes(finder_t *finder, failure_t *failure) {
    int64_t at_us = stored_start(finder->focus);
    finder->near = window_widen((window_t){at_us, at_us}, NEAR_US);
    gather_records(finder);
    event_set_t chosen = {0};
    choose_relatives(finder, &chosen);
    event_set_add(&chosen, finder->focus->number);
    bool loaded =
        store_load_events(finder->store, &finder->arena, (loading_t){&chosen, .with_results = true},
                          &finder->timeline, failure);
    event_set_release(&chosen);
    if (!loaded) {
        return NULL;
    }
    build_tree(finder);
    return json_pack("{s:o, s:o, s:o, s:o, s:o}", "event",
                     describe_briefly(finder->store, finder->focus), "host",
                     json_from_text(finder->focus->event.scope), "from",
                     json_from_time(finder->near.from_us), "to", json_from_time(finder->near.to_us),
                     "root", describe_family(finder));
}

json_t *processes_around(store_t *store, text_t name, failure_t *failure) {
    finder_t finder = {.store = store};
    uint32_t number = 0;
    json_t *found = NULL;
    if (names_find_event(store, name, &number, failure)) {
        find_focus(&finder, number);
        if (finder.focus) {
            found = find_processes(&finder, failure);
        } else if (store_done(store, failure)) {
            failure_set(failure, "no host's log shows a process behind '%.*s'", TEXT_ARG(name));
        }
    }
    arena_release(&finder.arena);
    return found;
}
