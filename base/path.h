/* Paths as text. Nothing here touches the file system. */
#pragma once

#include "base/arena.h"

/* Without "." and "..", doubled slashes or a closing one. What is left of "a/.." is ".". */
text_t path_resolve(arena_t *arena, text_t path);
/* Whether `path` is `folder` or lies below it, as a member of an archive ("a.zip!b") also does.
 * `folder` may be a glob, in which '*' does not cross a '/'. "." holds every relative path. */
bool path_within(text_t folder, text_t path);
