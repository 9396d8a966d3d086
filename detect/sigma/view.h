/* A view: an event as one pass of the rules sees it, be it whole, one act or one native record.
 * Rules name fields; each name is compiled into a column, whose values a view works out on demand.
 */
#pragma once

#include "base/url.h"
#include "base/value.h"
#include "detect/act_words.h"
#include "detect/scanner.h"

#define ACT_NONE (-1)
#define MACHINE_NONE (-1)

typedef enum {
    ORIGIN_DERIVED,
    ORIGIN_TRACE,
    ORIGIN_FACT,
    ORIGIN_NATIVE,
} origin_kind_t;

/* What a field's values stay the same for, and so need working out only once for. */
typedef enum {
    LASTS_VIEW,
    LASTS_COMMAND, /* all the acts that one command implies */
    LASTS_EVENT,
    LASTS_COUNT,
} lasts_t;

/* One place where a field's values are found. */
typedef struct {
    origin_kind_t kind;
    int index;   /* of the derived field, trace type or fact */
    text_t path; /* of a native field */
    lasts_t lasts;
    bool poor_filter; /* it has few values, or long ones: the prefilter prefers any other */
} origin_t;

typedef struct {
    uint32_t number; /* among the ruleset's columns */
    LIST(origin_t) origins;
    lasts_t lasts;    /* the shortest of its origins' */
    bool poor_filter; /* any of them is */
    bool native;      /* any of them is, so that the record must be parsed */
} column_t;

typedef struct {
    text_t text;
    text_t folded; /* in lower case, with a NUL before and after its bytes */
} cell_t;

typedef LIST(cell_t) cells_t;

typedef struct {
    uint64_t serial; /* of the view, command or event that these belong to */
    cells_t cells;
    /* The prefilter's last sieve for these cells, and the rules that it chose. */
    const struct sieve *sieve;
    indexes_t rules;
} cached_t;

typedef struct {
    arena_t *arena; /* for as long as the event is being scanned */
    const subject_t *subject;
    acts_t acts;
    const value_t *json;
    fields_t fields;
    bool json_parsed;
    bool fields_unpacked;

    uint64_t serial;
    uint64_t serials[LASTS_COUNT]; /* of the views with which each began */
    cached_t *cache;               /* one for each column */
    const act_t *act;
    const facts_t *facts;
    fields_t record;
    url_t url;
    location_t location; /* of a logged file */
    int machine;         /* a machine_t, or MACHINE_NONE for what happens on none that is known */
    int act_kind;    /* of the act, or of the one thing that a logged event did; else ACT_NONE */
    bool one_record; /* only `record` is in view, of all the native fields */
    bool url_parsed;

    /* From where a test last matched the event's input, or its output, to the end of that. */
    text_t in_input;
    text_t in_output;
} view_t;

/* Turns the view to a whole event, and forgets any other. */
void view_open(view_t *view, const subject_t *subject);
void view_turn_to_act(view_t *view, const act_t *act);
void view_turn_to_record(view_t *view, fields_t record);
/* The native fields in view. */
fields_t view_fields(view_t *view);

/* Reads "native.PATH", or the name of a derived field, trace or fact. */
bool origin_parse(text_t name, origin_t *origin);
/* The known name that is nearest to an unknown one. */
const char *origin_nearest(text_t name);

/* For view_cached. */
void view_work_out(view_t *view, const column_t *column);

/* Valid until the view is turned. */
static inline cached_t *view_cached(view_t *view, const column_t *column) {
    cached_t *cached = &view->cache[column->number];
    if (cached->serial != view->serials[column->lasts]) {
        view_work_out(view, column);
    }
    return cached;
}

/* Empty when the field is absent. */
static inline cells_t view_cells(view_t *view, const column_t *column) {
    return view_cached(view, column)->cells;
}
