/* Help for tests of transcript formats. */
#pragma once

#include "tests/support/reading.h"

/* The one call of a chat transcript. `arguments` is JSON. */
const event_t *call_of(const char *tool, const char *arguments);
/* Each message as "actor action: text", one to a line. */
text_t messages_of(const collection_t *collection);
/* The targets of the "setting" events, joined with '|'. */
text_t settings_of(const collection_t *collection);
/* The call of that number, which must have this input, outcome and output. */
const event_t *check_call(const collection_t *collection, uint32_t index, const char *input,
                          outcome_t outcome, const char *output);
