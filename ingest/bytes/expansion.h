/* The limits on how far one saved file may unpack. All the layers of its packing draw on them. */
#pragma once

#include "base/text.h"

typedef struct {
    uint64_t packed_size;
    const uint64_t *packed_so_far; /* the bytes of it that have been read */
    uint64_t bytes;
    uint64_t lines;
} expansion_t;

/* Counts newly unpacked bytes. Those past a limit are cut from `*unpacked`, and the result then
 * says which limit; otherwise it is NULL. */
const char *expansion_admit(expansion_t *expansion, text_t *unpacked);
