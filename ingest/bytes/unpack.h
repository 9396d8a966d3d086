/* Unpacking a file, by its content, down to its leaves: the files that are neither compressed nor
 * archives. Nothing is written to disk. */
#pragma once

#include "ingest/bytes/input.h"

typedef struct {
    /* Its place in each archive that holds it, as "!outer.tar!inner.log". Empty outside any. */
    text_t member;
    size_t innermost; /* the length of the part of `member` that names the archive around it */
    uint32_t number;  /* from 0, in the order of the walk */
    input_t *input;   /* its trouble also says why a leaf has no bytes at all */
} leaf_t;

/* Gives each leaf to `visit`, which reads as much of it as it likes, until that returns false.
 * Damage to an archive itself is a leaf too, named as the archive. */
void unpack_walk(saved_input_t *saved, bool (*visit)(void *context, const leaf_t *leaf),
                 void *context);
/* Whether an input begins as text does, so that it is its own only leaf. */
bool unpack_is_plain(input_t *input);
