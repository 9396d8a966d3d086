/* Packs: events of one source, encoded one after another with base/packing.h. The encoding is part
 * of the store's version. JSON that is its record's own bytes is left out, as the evidence has it.
 */
#pragma once

#include "base/packing.h"
#include "model/event.h"

void pack_add_event(buffer_t *pack, const event_t *event);
/* Its texts are views of the pack, its lists live in `arena`, and its fields stay packed. False
 * when the bytes are no event. */
bool pack_take_event(packed_t *pack, arena_t *arena, event_t *event);
