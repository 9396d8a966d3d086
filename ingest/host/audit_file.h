/* The files that a system call named, and what it meant to do to them. */
#pragma once

#include "ingest/host/syscalls.h"

/* The paths in its PATH records, absolute where the event allows. A parent directory is given only
 * when nothing else is named. */
texts_t audit_file_paths(arena_t *arena, const audit_t *audit, const syscall_t *call);
effect_t audit_file_effect(const audit_t *audit, const syscall_t *call);
