/* `replay CASE --policy FILE`. */
#pragma once

#include "cli/cli.h"

/* Takes the case from the one operand, and heeds OPTION_JSON, OPTION_RULES and OPTION_THREADS. */
status_t what_if_run(const invocation_t *invocation, const char *policy_path);
