/* Keeping a source's account beyond the stream that made it. */
#pragma once

#include "model/source.h"

/* A deep copy. */
source_t source_copy(arena_t *arena, const source_t *source);
