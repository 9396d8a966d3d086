/* The events that are not in memory. Of a large log of traffic, a timeline holds only a part. The
 * passes say what they would look at in the rest, and the caller loads that and correlates again,
 * until nothing is added (pipeline/working_set.h).
 *
 * Invariant: a pass that reads an event which no call caused, in a log that may be thinned, has a
 * want for it here or finds it among those that the sweep keeps (pipeline/working_set/sweep.h). */
#pragma once

#include "base/frequencies.h"
#include "correlate/analysis.h"
#include "correlate/link/requests/key_filter.h"

/* A log of up to this many records is followed whole, which helps to set the next log's clock. */
#define SMALL_LOG_EVENTS 50000
#define ALL_TIME ((window_t){-TIME_LIMIT_US, TIME_LIMIT_US})

/* What a want's value is. */
typedef enum {
    WANT_KEY,        /* that a request looks for records by; see link/requests/keys.c */
    WANT_PATH,       /* whole, or a resource */
    WANT_ACTION_ID,  /* of a record that is in memory */
    WANT_CREDENTIAL, /* used or issued */
    WANT_ADDRESS,    /* a client's */
    WANT_REQUESTER,  /* a requester_key; one with no address stands for every address */
    WANT_ISSUE,      /* an address to which some credential was issued */
    WANT_REMOVAL,    /* the target, resource or path of something that was deleted or revoked */
    WANT_PREFIX,     /* of the path of a request that succeeded */
    WANT_ACTOR,      /* the number of an analyst's entry, as bytes */
    WANT_SANDBOX,    /* empty: all that may have come from the sandbox */
    WANT_KIND_COUNT,
} want_kind_t;

/* How many of the events nearest to its window a want of a kind takes, besides those in it. */
uint32_t want_nearest(want_kind_t kind);

typedef struct {
    want_kind_t kind;
    text_t value;
    text_t indexed;   /* a trace's value that all its events have, and a store indexes; or empty */
    window_t window;  /* as logged; that of the latest correlation */
    bool in_any_part; /* of a key: a command has it */

    /* What has been loaded for it */
    bool has_nearest;
    window_t searched;

    uint32_t slot; /* the loader's own */
} want_t;

typedef struct {
    uint32_t number;              /* among the thinned logs */
    map_t wants[WANT_KIND_COUNT]; /* want_t, by value */
    /* Of the clients, protocols and user agents of all its records that have a time, by their
     * trace types. NULL until the sweep. */
    const frequencies_t *frequencies;
    uint64_t records;
} thinned_log_t;

/* A rule's matches among the events that are not in memory. */
typedef struct {
    const rule_t *rule;
    uint32_t outcomes[OUTCOME_COUNT];
} unloaded_matches_t;

typedef struct unloaded {
    arena_t *arena; /* which outlasts each correlation */
    LIST(thinned_log_t *) logs;
    thinned_log_t **log_of_source; /* NULL for one that is loaded whole */
    const bool *is_swept;          /* by source: its events, and their matches, are in `census` */
    const struct census *census;
    LIST(unloaded_matches_t) matches;
    LIST(uint64_t) wanted_ids;
} unloaded_t;

/* Finds the logs to thin: those with more than `small_log_events`, of which every source is swept.
 * It needs only the timeline's sources. */
unloaded_t unloaded_plan(arena_t *arena, const case_t *case_file, sources_t sources,
                         const bool *is_swept, uint32_t small_log_events);

/* NULL when the log is loaded whole. */
thinned_log_t *unloaded_log(const analysis_t *analysis, const log_t *log);
/* Adds to the want of that kind and value. */
want_t *unloaded_want(unloaded_t *unloaded, thinned_log_t *log, want_kind_t kind, text_t value,
                      window_t window);
/* The same in every thinned log. `indexed` is as in want_t. */
void unloaded_want_anywhere(unloaded_t *unloaded, want_kind_t kind, text_t value, text_t indexed,
                            window_t window);
/* The last pass: the wants of the credentials, the actions and the analyst's entries. */
void unloaded_want_for_story(analysis_t *analysis);

/* fitting.c */
typedef LIST(want_t *) wants_t;
/* Whether an event is of the kind that WANT_REMOVAL takes. */
bool event_is_removal(const event_t *event);

/* Wants, arranged to be found by events. The zero value is empty. */
typedef struct {
    map_t by_value[WANT_KIND_COUNT];
    uint32_t kinds; /* a bit for each that it has */
    key_filter_t keys;
} want_index_t;

void want_index_add(arena_t *arena, want_index_t *index, want_t *want);
/* Adds those of `among` that an event fits in all but its time. Any thread may. */
void wants_find(const analysis_t *analysis, const want_index_t *among, arena_t *scratch,
                const event_t *event, wants_t *found);
