/* The disclosure for one affected organisation: which findings concern it, and which names are
 * those of other outside parties. */
#pragma once

#include "report/draft.h"

typedef struct recipient recipient_t;

/* Takes out of the draft what does not concern its addressee. The result lives in its arena. */
recipient_t *recipient_narrow(draft_t *draft);
/* Whether a tool call is part of what happened to the recipient. Takes EVENT_NONE. */
bool recipient_follows(const recipient_t *recipient, uint32_t call);
/* Whether a text holds the name, key, domain, address or account of another outside party. */
bool recipient_must_not_see(const recipient_t *recipient, text_t text);
