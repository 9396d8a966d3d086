/* When each organisation first acted against the incident: a logged revocation of a credential in
 * the ledger, or a remediation or containment that the case file states. */
#pragma once

#include "correlate/story/teller.h"

typedef struct {
    const teller_t *teller;
    int64_t began_us; /* when the outside was first reached */
    map_t by_organisation;
    map_t by_stream; /* those read on the clock of one log */
} remediations_t;

remediations_t remediations_learn(const teller_t *teller);
/* Whether `by` acted while the incident was under way, and before the deed. With no transcript, the
 * logs' clocks have not been compared, so only a time from the deed's own log counts. */
bool remediated_before(const remediations_t *remediations, const organisation_t *by,
                       const deed_t *deed);
