/* The files that people hand to sandtrail besides evidence: case files, rules, keys and reports. */
#pragma once

#include "base/failure.h"

/* As file_read, but without the byte order mark that some editors add. */
MUST_CHECK bool document_read(arena_t *arena, const char *path, size_t limit, text_t *contents,
                              failure_t *failure);
/* Whether a path ends in .yaml or .yml, in any case. */
bool document_is_yaml(text_t path);
