/* The conveyor carries pieces from the workers that fill them to the one thread that writes them.
 * Whoever has nothing else to do seals them on the way, so that even a single file keeps several
 * processors busy. It holds a bounded number, so a slow disk slows the workers. */
#pragma once

#include "store/writing.h"

typedef struct conveyor conveyor_t;

conveyor_t *conveyor_create(unsigned workers);
void conveyor_free(conveyor_t *conveyor);

/* A worker hands over a piece, or NULL, and may be made to seal it. */
void conveyor_put(conveyor_t *conveyor, piece_t *piece, sealer_t *sealer);
/* A worker has no more to put. It may stay to seal the others' pieces. */
void conveyor_retire(conveyor_t *conveyor, sealer_t *sealer);
/* The writer takes a sealed piece; NULL when all have been taken and every worker has retired. */
piece_t *conveyor_take(conveyor_t *conveyor, sealer_t *sealer);
