/* Reading events from their packs. Each thread has its own reader; they take turns at the
 * connection only to copy rows out, and decode side by side. */
#pragma once

#include "store/catalog.h"
#include "store/events.h"

typedef struct event_reader event_reader_t;

/* On the store's own thread. It must be freed before the catalog is forgotten. */
event_reader_t *reader_create(store_t *store);
/* Takes NULL. */
void reader_free(event_reader_t *reader);

/* From now on, reader_get gives each event a memo. */
void reader_lend_memos(event_reader_t *reader, memos_t memos);
/* Says which of a pack's events will be asked for, or NULL for all. When they are many, its rows
 * are fetched at once, which is quicker. */
void reader_prepare(event_reader_t *reader, const listed_pack_t *pack, const event_set_t *wanted);
/* Valid until the next call. NULL for a duplicate, for a number that is no event's, and after an
 * error. */
const stored_event_t *reader_get(event_reader_t *reader, uint32_t number, read_flags_t flags);
/* Whether a pack's rows are those that were written. */
bool reader_check_pack(event_reader_t *reader, const listed_pack_t *pack, uint32_t *batches);
