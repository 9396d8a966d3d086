/* A count of how often each of many hashes has been met. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    struct census_slot *slots;
    size_t size; /* a power of two */
    size_t used;
    uint64_t scatter; /* odd and unforeseeable, as the hashes are the evidence's to choose */
    bool repeated;    /* some hash has come twice */
} census_t;

/* With room for about this many different hashes. */
census_t census_create(size_t expected);
/* Gives how often the hash had been met before. */
uint32_t census_add(census_t *census, uint64_t hash);
uint32_t census_count(const census_t *census, uint64_t hash);
void census_release(census_t *census);
