/* What the files that build a census share. */
#pragma once

#include "correlate/actors/census.h"

#define COARSEST 5

/* traits.c */
bool actor_is_unnamed(const event_t *event);
bool event_is_workloads(const event_t *event);
/* `rule` may be NULL. */
traits_t traits_of_event(const event_t *event, text_t principal, const rule_t *rule);
bool traits_keep_address(traits_t traits, uint32_t coarseness);
/* The key of the row that holds such events at a coarseness. */
text_t traits_key(arena_t *arena, traits_t traits, uint32_t coarseness);
/* The texts are views of `key`. False when it is no key. */
bool traits_parse(text_t key, traits_t *traits);

/* census.c. Each adds to what is there, and copies what it keeps. */
principal_t *census_add_principal(census_t *census, text_t name, bool is_workload,
                                  uint32_t coarseness);
void census_add_row(census_t *census, principal_t *principal, traits_t traits, tally_t tally);
void census_add_credential(census_t *census, text_t id, const census_credential_t *credential);
void census_add_revocation(census_t *census, text_t revoked, int64_t us);
