/* Which program a process runs, as a call's text would name it. */
#pragma once

#include "correlate/link/processes/processes.h"

/* A copy of a process's latest exec. Where the kernel gave a known client to its interpreter, as in
 * `python3 /usr/bin/aws s3 ls`, the copy's command begins at the client. */
const event_t *client_exec(const linker_t *linker, arena_t *arena, const process_t *process);
