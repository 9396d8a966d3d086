/* Reading the original bytes back, inside store/. */
#pragma once

#include "store/database.h"

/* Both take a source's id, and give the empty text after an error. A block is valid until the next
 * is read. */
text_t evidence_block(store_t *store, uint32_t source, uint64_t number);
text_t evidence_read(store_t *store, arena_t *arena, uint32_t source, span_t span);
