/* Telling people what became of their evidence. */
#pragma once

#include "base/map.h"
#include "cli/cli.h"
#include "model/case.h"
#include "model/timeline.h"

/* Warns of unread files, damage, limits, conflicts and rewritten logs, each with its place. With
 * `paths`, only for the sources that are its keys. A long list is cut short, and says so. */
void evidence_warn(arena_t *arena, sources_t sources, const map_t *paths);
/* Warns of each path in the case file that names no source, since its entry then does nothing. */
void evidence_warn_of_idle_paths(const case_t *case_file, sources_t sources);

/* A source's account, as `sources --json` prints it. Times are on the operator's clock. */
json_t *evidence_account(arena_t *arena, const timeline_t *timeline, uint32_t source);
/* "damaged, line 12 (3 records): the reason" */
text_t evidence_describe_note(arena_t *arena, const note_t *note);
