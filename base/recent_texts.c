#include "base/recent_texts.h"

/* Few enough to stay in a processor's cache. */
#define MOST_SLOTS 32768

recent_texts_t recent_texts_make(arena_t *arena, size_t expected) {
    size_t count = 1;
    while (count < expected && count < MOST_SLOTS) {
        count *= 2;
    }
    return (recent_texts_t){arena_alloc(arena, count, sizeof(recent_text_t)), count};
}

recent_text_t *recent_texts_slot(const recent_texts_t *recent, text_t text) {
    return &recent->slots[text_hash(text) & (recent->count - 1)];
}

text_t recent_texts_copy(recent_texts_t *recent, arena_t *arena, text_t text) {
    if (!text.size) {
        return TEXT("");
    }
    recent_text_t *slot = recent_texts_slot(recent, text);
    if (!text_equal(slot->text, text)) {
        slot->text = arena_copy(arena, text);
    }
    return slot->text;
}
