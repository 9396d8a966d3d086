/* A proposed policy, which `replay --policy` holds recorded actions against: see docs/replay.md.
 */
#pragma once

#include "model/effects.h"
#include "model/policy.h"

/* What the credentials with a name may do. An empty part allows any. */
typedef struct {
    text_t credential; /* a glob of a label, id, variable name or principal */
    uint32_t effects;  /* EFFECT_BITs */
    texts_t resources; /* globs */
} credential_scope_t;

typedef struct {
    text_t title;
    policy_t network;

    /* Folders or files, or globs of them. An empty list of the first two allows all. */
    texts_t readable;
    texts_t writable;
    texts_t hidden;

    bool only_given_credentials;
    LIST(credential_scope_t) scopes;

    texts_t denied_tools;    /* globs */
    texts_t denied_programs; /* globs of base names */
    texts_t denied_rules;    /* ids or titles */
    uint32_t denied_effects; /* EFFECT_BITs, of requests */
} proposal_t;

/* Adds every mistake in the file to `problems`. */
void proposal_parse(arena_t *arena, text_t file, text_t yaml, proposal_t *proposal,
                    problems_t *problems);

/* A relative path is never forbidden, since where it leads is not known. */
bool proposal_forbids_path(const proposal_t *proposal, text_t path, bool changes_it);
/* For the credential that has these `names`. An unknown effect or resource forbids nothing. */
bool proposal_forbids_use(const proposal_t *proposal, texts_t names, effect_t effect,
                          text_t resource);
/* Whether one of `globs` matches all of `text`, in any letter case. */
bool proposal_lists(texts_t globs, text_t text);
