/* The scripts that agent harnesses put around a tool call's command before giving it to a shell. */
#pragma once

#include "ingest/host/arguments.h"

/* When `script` has the shape of a known wrapper at both ends, gives the command inside it, as the
 * transcript spells it, and returns the harness's name; otherwise NULL. Of a large wrapper, only
 * the ends are decoded. */
const char *wrapper_unwrap(arena_t *arena, const argument_t *script, text_t *command);
