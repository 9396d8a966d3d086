/* Keeping a source's account beyond the stream that made it. */
#include "model/account.h"

source_t source_copy(arena_t *arena, const source_t *source) {
    source_t copy = *source;
    copy.path = arena_copy(arena, source->path);
    copy.stream = arena_copy(arena, source->stream);
    copy.format = arena_copy(arena, source->format);
    copy.organisation = arena_copy(arena, source->organisation);
    memset(&copy.notes, 0, sizeof copy.notes);
    LIST_EACH (const note_t, note, source->notes) {
        note_t kept = *note;
        kept.reason = arena_copy(arena, note->reason);
        LIST_PUSH(arena, &copy.notes, kept);
    }
    return copy;
}
