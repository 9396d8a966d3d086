/* The processes that the host logs show, and their parents. A pid is reused, so one pid may be many
 * processes; and a process that forks without exec may never be logged, yet be named as a parent.
 */
#pragma once

#include "correlate/link/linker.h"

#define INIT_PID 1
/* No real tree is deeper, and looking no further keeps a forged one cheap. */
#define MOST_ANCESTORS 64
/* The kernel stamps an exec from a clock that moves in ticks, so it can look this much early. */
#define EXEC_EARLY_US (10 * MILLISECOND_US)

typedef struct {
    const log_t *log;
    text_t host;
    int64_t pid;
    int64_t parent_pid;    /* at its first record */
    uint32_t parent;       /* always an earlier process, or INDEX_NONE */
    uint32_t parent_event; /* the parent's latest exec when this one appeared, or EVENT_NONE */
    indexes_t events;      /* in time order; none when it is only named as a parent */
    window_t seen;

    /* Found by attribution */
    uint32_t call;       /* with any confidence, or INDEX_NONE */
    uint32_t linked;     /* the event that carries the link from its call or its parent */
    uint32_t harness_of; /* the session whose calls it starts, or INDEX_NONE */
    standing_t standing; /* housekeeping or unreported */
    uint32_t session;    /* for those two, or INDEX_NONE */

    /* While the forest grows */
    uint32_t latest_exec;
    int64_t latest_parent_pid;
} process_t;

typedef struct forest {
    LIST(process_t) processes; /* in order of appearance */
    /* From a script's text to the moments_t of the execs that were given it. */
    map_t scripts;
    uint32_t *process_of_event; /* INDEX_NONE where there is none */
} forest_t;

static inline process_t *linker_process(const linker_t *linker, uint32_t process) {
    return &linker->forest->processes.items[process];
}

/* The first value of a trace among a process's events. */
text_t process_trace(const linker_t *linker, const process_t *process, trace_type_t type);
bool process_descends_from(const linker_t *linker, uint32_t process, uint32_t ancestor);
/* Equal for the children of one pid on one host. */
text_t process_parent_key(arena_t *arena, const process_t *process);

/* adoption.c: links a process that descent cannot, to one of the `open` calls whose text or
 * circumstances fit. False when none does. */
bool process_adopt(linker_t *linker, uint32_t process, indexes_t open, bool housekeeping_near);
