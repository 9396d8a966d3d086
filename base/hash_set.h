/* A set of texts that keeps only their hashes: far smaller and quicker than a map, for uses that
 * can bear a false "present" once in 2^64. The zero value is empty. */
#pragma once

#include "base/text.h"

typedef struct {
    uint64_t *slots;
    size_t slot_count;
    size_t count;
} hash_set_t;

void hash_set_add(hash_set_t *set, text_t text);
bool hash_set_holds(const hash_set_t *set, text_t text);
void hash_set_release(hash_set_t *set);
