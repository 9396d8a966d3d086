/* Codex's `exec` tool, whose input is JavaScript that calls the other tools. */
#pragma once

#include "model/event.h"

/* Adds a code trace for the event's input, and a script trace for each command that it spells out
 * as a literal; those commands then become the input. Gives the first `workdir` that it names. */
text_t code_mode_describe(arena_t *arena, event_t *event);
