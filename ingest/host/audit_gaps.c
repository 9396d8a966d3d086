/* Following each host's serial numbers. Events are written a little out of order, so a jump is a
 * gap only if the serials that it passed over have still not come some while later. */
#include "ingest/host/audit_gaps.h"

#define OPEN_JUMPS 16

typedef struct {
    uint32_t first;
    uint32_t last;
    uint32_t missing;
    span_t span; /* of the record after it */
} jump_t;

typedef struct {
    bool counting;
    uint32_t highest;
    int64_t latest_us;
    jump_t jumps[OPEN_JUMPS]; /* a ring; a slot with nothing missing is free */
    uint32_t next_jump;
    bool stopped;

} host_t;

static void report(parser_t *parser, jump_t *jump) {
    if (jump->missing) {
        parser_note(parser, jump->span, NOTE_GAP,
                    "audit serial numbers jump: events were lost, removed or filtered out");
    }
    jump->missing = 0;
}

static void report_all(parser_t *parser, host_t *host) {
    for (uint32_t i = 0; i < OPEN_JUMPS; i++) {
        report(parser, &host->jumps[(host->next_jump + i) % OPEN_JUMPS]);
    }
}

static bool fill_jump(host_t *host, uint32_t serial) {
    for (jump_t *jump = host->jumps; jump < host->jumps + OPEN_JUMPS; jump++) {
        if (jump->missing && jump->first <= serial && serial <= jump->last) {
            jump->missing--;
            return true;
        }
    }
    return false;
}

static void follow_serial(parser_t *parser, host_t *host, const audit_arrival_t *arrival) {
    uint32_t step = arrival->serial - host->highest; /* wraps, as serials do */
    if (host->counting && (step == 0 || step > INT32_MAX)) {
        if (fill_jump(host, arrival->serial) || arrival->time_us <= host->latest_us + SECOND_US) {
            return;
        }
        report_all(parser, host);
        parser_note(parser, arrival->span, NOTE_GAP,
                    "audit serial numbers start again: the host was rebooted");
    } else if (host->counting && step > 1) {
        jump_t *jump = &host->jumps[host->next_jump++ % OPEN_JUMPS];
        report(parser, jump);
        *jump = (jump_t){host->highest + 1, arrival->serial - 1, step - 1, arrival->span};
    }
    host->counting = true;
    host->highest = arrival->serial;
    host->latest_us = arrival->time_us > host->latest_us ? arrival->time_us : host->latest_us;
}

/* The daemon numbers its own records apart from the kernel's. */
static void follow_daemon(parser_t *parser, host_t *host, const audit_arrival_t *arrival) {
    if (text_is(arrival->type, "DAEMON_END") || text_is(arrival->type, "DAEMON_ABORT")) {
        host->stopped = true;

    } else if (host->stopped && text_is(arrival->type, "DAEMON_START")) {
        host->stopped = false;
        parser_note(parser, arrival->span, NOTE_GAP,
                    "the audit daemon had been stopped: nothing was written meanwhile");
    }
}

void audit_gaps_observe(parser_t *parser, audit_gaps_t *gaps, const audit_arrival_t *arrival) {
    host_t *host = map_obtain(parser_arena(parser), &gaps->hosts, arrival->host, sizeof(host_t));
    if (text_starts(arrival->type, TEXT("DAEMON_"))) {
        follow_daemon(parser, host, arrival);
    } else {
        follow_serial(parser, host, arrival);
    }
}

void audit_gaps_finish(parser_t *parser, audit_gaps_t *gaps) {
    LIST_EACH (map_entry_t, entry, gaps->hosts.entries) {
        report_all(parser, entry->value);
    }
}
