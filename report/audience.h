/* Audiences. An affected organisation gets what concerns it, and nothing that names another
 * outside party. The public gets the findings under pseudonyms, and no words of the evidence. The
 * operator and its supplier get everything. */
#pragma once

#include "report/draft.h"

#define WITHHELD "[withheld]"

/* Sets the draft's audience from its input, and takes out the findings that are not for it. */
MUST_CHECK bool audience_narrow(draft_t *draft, failure_t *failure);

/* Whether the audience may know of a file, and so be pointed into it. */
bool audience_sees_source(const draft_t *draft, uint32_t source);
/* Whether an event belongs in the audience's timeline. */
bool audience_concerns(const draft_t *draft, uint32_t event);
/* Whether the audience may read an event's original bytes. */
bool audience_may_read(const draft_t *draft, uint32_t event);
/* Whether a text names a party that the audience must not learn of. */
bool audience_withholds(const draft_t *draft, text_t text);
