/* A table of bounded size, kept as two generations of which the older is dropped. */
#include "ingest/transcripts/recall.h"

#include "base/limits.h"

memo_t *recall_memo(recall_t *recall, text_t scope, text_t name, text_t detail) {
    if (recall->recent.map.entries.count >= LIMIT_RECALLED_KEYS) {
        arena_release(&recall->older.arena);
        recall->older = recall->recent;
        memset(&recall->recent, 0, sizeof recall->recent);
    }
    uint64_t key[] = {text_hash(scope), text_hash(name), text_hash(detail)};
    uint32_t known = recall->recent.map.entries.count;
    memo_t *memo =
        map_obtain(&recall->recent.arena, &recall->recent.map, MAP_KEY(key), sizeof *memo);
    if (recall->recent.map.entries.count > known) {
        const memo_t *older = map_get(&recall->older.map, MAP_KEY(key));
        *memo = older ? *older : (memo_t){0};
    }
    return memo;
}

void recall_release(recall_t *recall) {
    arena_release(&recall->recent.arena);
    arena_release(&recall->older.arena);
}
