/* Reading a script leaves several times more in its arena than its acts need. A keeper copies the
 * acts alone, so that the rest can be freed. What two acts shared, their copies share. */
#pragma once

#include "base/recent_texts.h"
#include "detect/acts.h"

typedef struct {
    arena_t *arena; /* of the copies */
    recent_texts_t *recent;
    arena_t
        *scratch; /* which must not outlast the originals, since `copies` knows them by address */
    map_t copies;
} act_keeper_t;

/* `handoff` may be NULL, and lasts as long as the copies will. They go on pointing to it. */
void keeper_spare(act_keeper_t *keeper, const handoff_t *handoff);
text_t keeper_copy_text(act_keeper_t *keeper, text_t text);
act_t keeper_copy_act(act_keeper_t *keeper, const act_t *act);
acts_t keeper_copy_acts(act_keeper_t *keeper, acts_t acts);
