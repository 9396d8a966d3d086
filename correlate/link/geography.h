/* What the case file and all the trails together show of hosts: which are inside, and which relay.
 */
#pragma once

#include "correlate/link/trail.h"

typedef struct {
    const linker_t *linker;
    map_t inside;  /* hosts that were served from, or to, a private address */
    map_t asked;   /* hosts that an agent asked for by name */
    map_t stopped; /* those of them for which a request was stopped */
    map_t relays;  /* whether each works, by host and path prefix */
} geography_t;

geography_t geography_survey(const linker_t *linker);
/* Whether a host is the sandbox's own or the operator's. */
bool geography_is_inside(const geography_t *geography, text_t host);
/* The host and path prefix through which the trail asked for another host; empty when it did not.
 */
text_t geography_relay(const geography_t *geography, const trail_t *trail);
/* Whether any request through that relay was seen to succeed, or to arrive. */
bool geography_relay_works(const geography_t *geography, text_t relay);
