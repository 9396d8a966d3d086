/* Reading the original bytes back, inside store/. */
#pragma once

#include "store/database.h"

/* The id of the source at `index` among those sorted by path. */
uint32_t evidence_source_id(store_t *store, uint32_t index);
/* A block of the source with that id, valid until the next is read. Empty after an error. */
text_t evidence_block(store_t *store, uint32_t source, uint64_t number);
