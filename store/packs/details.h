/* The details of one event: see store/packs/pack.h. */
#pragma once

#include "store/packs/pack.h"

/* Appends nothing for an event that has none. `exact` adds its texts and traces. */
void details_add(buffer_t *details, uint32_t index, const event_t *event, bool exact);
/* Adds them to an event that has its first span. */
bool details_decode(arena_t *arena, text_t details, event_t *event);
/* Whether decoding takes more from them than spans, JSON and fields. */
bool details_are_exact(text_t details);
