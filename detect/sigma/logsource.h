/* Log sources: which events a Sigma `logsource` stands for, and what its field names mean. They are
 * data: YAML files with a top-level `logsources:` key, such as rulesets/logsources.yaml. */
#pragma once

#include "base/settings.h"
#include "detect/sigma/prefilter.h"

/* Events that a log source sees. The masks have a bit for each value; an empty part admits any. */
typedef struct {
    unsigned kinds;
    unsigned families;
    texts_t formats;
    unsigned acts; /* when empty it sees whole events, and no act */
} sight_t;

typedef struct {
    texts_t names; /* as logsource_name gives them */
    LIST(sight_t) sights;
    const value_t *fields; /* from a rule's name for a field to ours, one or many */
    bool native;           /* names that are not mapped are the record's own */
    text_t record_field;   /* rules see an event record by record, each opening with this field */

    prefilter_t prefilter;
} logsource_t;

typedef struct {
    LIST(logsource_t *) list;
    map_t columns; /* by the names of their origins, so that log sources share them */
} logsources_t;

void logsources_add(logsources_t *logsources, const settings_t *settings, const value_t *document);
/* A `logsource` mapping in one spelling: "product: linux, category: process_creation". */
text_t logsource_name(const settings_t *settings, const value_t *mapping);
/* The last that was added under this name, or NULL. */
logsource_t *logsources_find(const logsources_t *logsources, text_t name);
/* NULL when the log source has no such field. The empty name is the search for keywords. */
const column_t *logsources_column(arena_t *arena, logsources_t *logsources,
                                  const logsource_t *logsource, text_t field);

/* What a log source sees of one event. */
typedef struct {
    bool whole;
    unsigned acts;
} seen_t;

seen_t logsource_sees(const logsource_t *logsource, const subject_t *subject);
