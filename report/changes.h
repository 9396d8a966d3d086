/* What changed between two revisions of a disclosure. */
#pragma once

#include "base/failure.h"
#include "base/json_out.h"

/* Sets the `changes` of `disclosure`. Fails when `earlier` is not a disclosure, or was for another
 * audience: comparing with that would tell this audience what it must not know. */
MUST_CHECK bool changes_add(json_t *disclosure, const json_t *earlier, failure_t *failure);
