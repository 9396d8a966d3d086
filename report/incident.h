/* The `incident` section: what names a disclosure, labels it and dates it. */
#pragma once

#include "report/draft.h"

json_t *incident_section(draft_t *draft);
/* The event that a case is known by, which later evidence seldom changes: the first call that got
 * out, else the first step, else the first event. EVENT_NONE when there are no events. */
uint32_t incident_anchor(const draft_t *draft);
