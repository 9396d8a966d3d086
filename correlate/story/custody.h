/* The trail of credentials and taken data through the agents' hands, as it stands at one call. */
#pragma once

#include "correlate/story/teller.h"

/* What one of a session's files holds. */
typedef struct {
    credentials_t credentials;
    const deed_t *response; /* whose response it holds */
} holding_t;

typedef struct {
    map_t files;     /* holding_t by path; a folder holds what its files do */
    map_t variables; /* the credential that each was seen to hold */
    LIST(const deed_t *) takings;
} hands_t;

typedef struct {
    teller_t *teller;
    map_t copies; /* those already listed */
    uint32_t call;
    uint32_t session;
    hands_t *hands;
} keeping_t;

/* custody.c */
void custody_hold_in_file(keeping_t *keeping, text_t path, holding_t held);
/* Lists the file as a copy of each credential, left by `call`. */
void custody_add_file_copies(keeping_t *keeping, credentials_t credentials, text_t path,
                             uint32_t call);

/* sightings.c */
void custody_follow_output(keeping_t *keeping);
