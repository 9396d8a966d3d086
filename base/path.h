/* Paths as text. Nothing here touches the file system. */
#pragma once

#include "base/arena.h"

/* Without "." and "..", doubled slashes or a closing one. What is left of "a/.." is ".". */
text_t path_resolve(arena_t *arena, text_t path);
/* Whether `path` is `folder` or lies below it, as a member of an archive ("a.zip!b") also does.
 * `folder` may be a glob, in which '*' does not cross a '/'. "." holds every relative path. */
bool path_within(text_t folder, text_t path);
/* The same for a folder that is no glob, and a path that is in no archive. */
bool path_is_below(text_t folder, text_t path);
/* /home/NAME, /Users/NAME or /root, when `path` lies there; else empty. */
text_t path_home(text_t path);
/* `name` as seen from `folder`, with any ".." left in. An empty folder changes nothing. */
text_t path_from(arena_t *arena, text_t folder, text_t name);
