#include "correlate/link/processes/tree.h"

#include "correlate/analysis.h"
#include "detect/shell_words.h"

/* After this long in silence, a pid that starts a program is taken to have been reused. */
#define IDLE_US MINUTE_US

typedef struct {
    arena_t *arena;
    process_tree_t *tree;
    uint32_t host;
    arena_t scratch;
    map_t pids; /* from a pid to its latest process's index plus one */
} builder_t;

text_t process_trace(const process_tree_t *tree, const process_t *process, trace_type_t type) {
    LIST_EACH (const uint32_t, event, process->events) {
        text_t value = event_trace(timeline_event(tree->timeline, *event), type);
        if (value.size || *event == process->latest_exec) {
            return value;
        }
    }
    return (text_t){0};
}

bool process_descends_from(const process_tree_t *tree, uint32_t process, uint32_t ancestor) {
    for (int step = 0; step < MOST_ANCESTORS && process != PROCESS_NONE; step++) {
        process = tree->processes.items[process].parent;
        if (process == ancestor) {
            return process != PROCESS_NONE;
        }
    }
    return false;
}

static process_t *process_at(const builder_t *builder, uint32_t index) {
    return &builder->tree->processes.items[index];
}

static uint32_t *pid_slot(builder_t *builder, int64_t pid) {
    return map_obtain(&builder->scratch, &builder->pids, MAP_KEY(pid), sizeof(uint32_t));
}

static uint32_t holder_of(builder_t *builder, int64_t pid) {
    return pid < 0 ? PROCESS_NONE : *pid_slot(builder, pid) - 1;
}

static uint32_t add_process(builder_t *builder, int64_t pid, int64_t at_us) {
    process_t process = {
        .host = builder->host,
        .pid = pid,
        .parent_pid = -1,
        .parent = PROCESS_NONE,
        .parent_event = EVENT_NONE,
        .latest_exec = EVENT_NONE,
        .latest_parent_pid = -1,
        .seen = {at_us, at_us},
    };
    LIST_PUSH_LONG(builder->arena, &builder->tree->processes, process);
    *pid_slot(builder, pid) = builder->tree->processes.count;
    return builder->tree->processes.count - 1;
}

static bool is_shell(text_t program) {
    return shell_is_named(program) || text_is(text_basename(program), "busybox");
}

/* Whether a record with a known pid comes from the same process as those before it. */
static bool continues(builder_t *builder, uint32_t index, const event_t *event, int64_t at_us) {
    const process_t *process = process_at(builder, index);
    bool idle = at_us - process->seen.to_us > IDLE_US;
    if (process->events.count == 0) {
        return !idle;
    }
    const event_t *last =
        timeline_event(builder->tree->timeline, process->events.items[process->events.count - 1]);
    text_t program = event_trace(last, TRACE_PROGRAM);
    int64_t parent_pid = event_number(event, TRACE_PARENT_PID);
    uint32_t parent = holder_of(builder, parent_pid);
    if (parent_pid > INIT_PID && parent_pid != process->latest_parent_pid &&
        process->latest_parent_pid >= 0) {
        /* An orphan goes to an ancestor, which is older than it. */
        if (parent != PROCESS_NONE ? parent > index : idle) {
            return false;
        }
    } else if (parent != PROCESS_NONE && parent > index &&
               process_at(builder, parent)->seen.from_us > process->seen.to_us &&
               process_at(builder, parent)->latest_exec != EVENT_NONE && idle) {
        return false;
    }
    if (!idle) {
        return true;
    }
    if (event_is_exec(event)) {
        return is_shell(program) && !is_shell(event_trace(event, TRACE_PROGRAM));
    }
    text_t now = event_trace(event, TRACE_PROGRAM);
    return !now.size || !program.size || text_equal(now, program);
}

static uint32_t obtain_parent(builder_t *builder, const event_t *event, int64_t at_us) {
    int64_t pid = event_number(event, TRACE_PARENT_PID);
    if (pid < 0 || pid == event_number(event, TRACE_PID)) {
        return PROCESS_NONE;
    }
    uint32_t parent = holder_of(builder, pid);
    const process_t *known = parent == PROCESS_NONE ? NULL : process_at(builder, parent);
    if (!known || (known->events.count == 0 && at_us - known->seen.to_us > IDLE_US)) {
        return add_process(builder, pid, at_us);
    }
    return parent;
}

static void set_parent(builder_t *builder, uint32_t index, uint32_t parent, const event_t *event) {
    process_t *process = process_at(builder, index);
    process->parent_pid = event_number(event, TRACE_PARENT_PID);
    if (parent < index) {
        process_t *found = process_at(builder, parent);
        found->seen.to_us = later_us(found->seen.to_us, process->seen.from_us);
        process->parent = parent;
        process->parent_event = found->latest_exec;
    }
}

static void add_event(builder_t *builder, const moment_t *moment, const event_t *event) {
    int64_t pid = event_number(event, TRACE_PID);
    int64_t parent_pid = event_number(event, TRACE_PARENT_PID);
    uint32_t index = holder_of(builder, pid);
    if (index == PROCESS_NONE || !continues(builder, index, event, moment->at_us)) {
        uint32_t parent = obtain_parent(builder, event, moment->at_us);
        index = add_process(builder, pid, moment->at_us);
        set_parent(builder, index, parent, event);
    } else if (process_at(builder, index)->parent_pid < 0) {
        set_parent(builder, index, holder_of(builder, parent_pid), event);
    }
    process_t *process = process_at(builder, index);
    LIST_PUSH(builder->arena, &process->events, moment->index);
    process->seen.to_us = moment->at_us;
    process->latest_parent_pid = parent_pid;
    process->latest_exec = event_is_exec(event) ? moment->index : process->latest_exec;
    builder->tree->process_of_event[moment->index] = index;
}

process_tree_t process_tree_begin(arena_t *arena, const timeline_t *timeline) {
    return (process_tree_t){.timeline = timeline,
                            .process_of_event = analysis_no_indexes(arena, timeline->events.count)};
}

void process_tree_add_host(arena_t *arena, process_tree_t *tree, uint32_t host, moments_t events) {
    builder_t builder = {.arena = arena, .tree = tree, .host = host};
    LIST_EACH (const moment_t, moment, events) {
        const event_t *event = timeline_event(tree->timeline, moment->index);
        if (event->kind == KIND_CONTROL && text_is(event->action, "boot")) {
            builder.pids = (map_t){0};
        } else if (event_number(event, TRACE_PID) >= 0 ||
                   (event->kind == KIND_PROCESS && event_trace(event, TRACE_COMMAND).size)) {
            add_event(&builder, moment, event);
        }
    }
    arena_release(&builder.scratch);
}

process_tree_t process_tree_of_timeline(arena_t *arena, const timeline_t *timeline) {
    arena_t scratch = {0};
    map_t streams = {0}; /* each a map from a scope to its moments_t */
    for (uint32_t event = 0; event < timeline->events.count; event++) {
        const source_t *source = timeline_source(timeline, event);
        if (family_is_of_host(source->family) && timeline_start(timeline, event) != TIME_NONE) {
            map_t *scopes = map_obtain(&scratch, &streams, source->stream, sizeof *scopes);
            moments_t *events = map_obtain(&scratch, scopes, timeline_event(timeline, event)->scope,
                                           sizeof *events);
            LIST_PUSH(&scratch, events, (moment_t){timeline_start(timeline, event), event});
        }
    }
    process_tree_t tree = process_tree_begin(arena, timeline);
    uint32_t host = 0;
    LIST_EACH (const map_entry_t, stream, streams.entries) {
        LIST_EACH (const map_entry_t, scope, ((const map_t *)stream->value)->entries) {
            moments_sort(scope->value);
            process_tree_add_host(arena, &tree, host++, *(moments_t *)scope->value);
        }
    }
    arena_release(&scratch);
    return tree;
}
