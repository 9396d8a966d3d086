/* The results of correlation, inside store/. */
#pragma once

#include "store/database.h"

/* Fills in the offsets and attributions of a prepared timeline. */
void results_load(store_t *store, arena_t *arena, timeline_t *timeline);
