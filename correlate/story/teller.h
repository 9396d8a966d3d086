/* What the parts of story_tell share. They run in the order in which they are declared here. */
#pragma once

#include "base/path.h"
#include "correlate/story.h"

/* The most events cited for one tally, channel or step. */
#define MOST_EVIDENCE 8

/* What the earlier parts learn of one call, for its step. */
typedef struct {
    uint32_t first_deed;
    uint32_t deed_count;
    credentials_t taken; /* that its agent had not held before */
    text_t taken_from;
    const channel_t *note_written;
    const channel_t *note_read;
    uint32_t read_from; /* the call that wrote what it read */
} call_story_t;

typedef struct {
    credentials_t all;
    map_t by_id;
    map_t by_value;
    map_t by_window;  /* lists of credentials, by a few bytes from the middle of their values */
    uint8_t *windows; /* a filter in front of `by_window` */
    map_t holdings;   /* by session and credential: the call that gave it, or INDEX_NONE */
} ledger_t;

typedef struct {
    analysis_t *analysis;
    arena_t *arena;
    arena_t scratch;
    story_t *story;
    call_story_t *calls;
    ledger_t ledger;
    uint32_t *actor_of_event; /* NULL when there are no actors */
    map_t secrets;            /* its keys are all the values seen */
} teller_t;

/* story.c: small things that several parts need */

void activity_add(teller_t *teller, activity_t *activity, uint32_t event, int64_t us,
                  outcome_t outcome);
void evidence_add(teller_t *teller, indexes_t *evidence, uint32_t event);
void credentials_add_new(arena_t *arena, credentials_t *credentials, credential_t *credential);
/* A map's key for `text` under a number, such as a session's. It lives in the scratch arena. */
text_t teller_key(teller_t *teller, uint64_t number, text_t text);
/* The actor behind an event, or INDEX_NONE; and whether it is suspect. */
uint32_t teller_actor(const teller_t *teller, uint32_t event);
bool teller_suspects(const teller_t *teller, uint32_t event);
/* The label of the agent behind a call, or else of an actor. */
text_t teller_doer(const teller_t *teller, uint32_t call, uint32_t actor);

static inline const call_t *teller_call(const teller_t *teller, uint32_t call) {
    return &teller->analysis->calls.items[call];
}

static inline const event_t *teller_call_event(const teller_t *teller, uint32_t call) {
    return analysis_event(teller->analysis, teller_call(teller, call)->event);
}

/* Loops over the deeds of a call. */
#define DEED_EACH(deed, teller, call)                                                              \
    for (deed_t *deed = teller_next_deed(teller, call, NULL); deed;                                \
         deed = teller_next_deed(teller, call, deed))
deed_t *teller_next_deed(const teller_t *teller, uint32_t call, const deed_t *previous);

/* actors.c */
void actors_find(teller_t *teller);

/* deeds.c */
void deeds_collect(teller_t *teller);
bool deed_uploads(const deed_t *deed);
bool deed_deletes(const deed_t *deed);
/* Whether it lists something with a credential that is not the agent's own. */
bool deed_lists(const deed_t *deed);
/* Whether it is known to have changed something of another organisation's, if it succeeded. */
bool deed_changes(const teller_t *teller, const deed_t *deed);
/* Whether it has the look of a request for a new credential. */
bool deed_mints(const teller_t *teller, const deed_t *deed);

/* ledger.c: the index of credentials */
void ledger_open(teller_t *teller);
/* A new entry, which the caller fills in. */
credential_t *ledger_add(teller_t *teller, text_t kind, text_t id);
/* The credential that logs call `id`, entered as "logged" if it is new. NULL for no id. */
credential_t *ledger_logged(teller_t *teller, text_t id);
credential_t *ledger_resolve(const teller_t *teller, const secret_t *secret);
/* Adds the credentials that `text` holds. `clear` gets those in the clear, `encoded` the others. */
void ledger_search(teller_t *teller, text_t text, credentials_t *clear, credentials_t *encoded);
/* Notes that a session has a credential from the call `source`. False if it already had it. */
bool ledger_hold(teller_t *teller, uint32_t session, const credential_t *credential,
                 uint32_t source);
/* The call from which a session first had a credential, or INDEX_NONE. */
uint32_t ledger_source(const teller_t *teller, uint32_t session, const credential_t *credential);

/* custody.c: how credentials and taken data pass through the agents' hands */
void custody_follow(teller_t *teller);

/* lifetimes.c: what the logs say of each credential */
void lifetimes_trace(teller_t *teller);

/* channels.c */
void channels_find(teller_t *teller);

/* impact.c */
void impact_assess(teller_t *teller);
/* Whether what it uploads goes to the outside, and not back to its owner. */
bool deed_sends_taken_data(const deed_t *deed);
bool deed_sends_credential(const deed_t *deed, const credential_t *credential);

/* steps.c */
void steps_select(teller_t *teller);

/* sections.c */
void sections_write(teller_t *teller);
