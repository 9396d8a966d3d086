/* Help for tests that make a timeline by hand, or look through one. */
#pragma once

#include "ingest/collect.h"
#include "model/timeline.h"
#include "tests/support/harness.h"

void timeline_append(timeline_t *timeline, event_t event);
/* Its sources, and all its events unpacked. */
collection_t collection_of(const timeline_t *timeline);
