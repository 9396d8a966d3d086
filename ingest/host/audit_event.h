/* From the records of an audit event to what it means. */
#pragma once

#include "ingest/host/audit.h"

/* Fills in all of `event` but its spans, id, scope and times. `audit` has a record at least. */
void audit_describe(arena_t *arena, audit_t *audit, event_t *event);
