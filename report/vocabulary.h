/* The strings of a result that sandtrail chose itself: verdicts, kinds, states and times. Redaction
 * and audiences leave these alone. They hold nothing from the evidence, and later passes decide by
 * them, so an agent that used "deleted" as a password could otherwise hide what it deleted. */
#pragma once

#include "base/text.h"

/* Whether `text`, the value of a member called `key`, is one of them. */
bool vocabulary_holds(const char *key, text_t text);
