/* The part of a disclosure that is read first. Both are composed from a disclosure that is already
 * redacted and fitted to its audience, and from nothing else. */
#pragma once

#include "base/json_out.h"

/* The `actions` section: what to revoke and what to clean up, and who can. */
json_t *actions_compose(const json_t *disclosure);
/* The `summary` section. It reads `actions`. */
json_t *summary_compose(const json_t *disclosure);
