#include "detect/kept_acts.h"

/* Many acts may share one text, which is not worth reading again for each if it is this long. */
#define LONG_TEXT_BYTES 512

typedef enum {
    ORIGINAL_TEXT,
    ORIGINAL_TEXTS,
    ORIGINAL_OPERATION,
    ORIGINAL_HANDOFF,
} original_t;

/* It holds NULL until the copy has been made. */
static const void **place_of_copy(act_keeper_t *keeper, original_t kind, const void *original,
                                  size_t size) {
    const uintptr_t key[] = {kind, (uintptr_t)original, size};
    return map_obtain(keeper->scratch, &keeper->copies, MAP_KEY(key), sizeof(void *));
}

text_t keeper_copy_text(act_keeper_t *keeper, text_t text) {
    if (text.size < LONG_TEXT_BYTES) {
        return text.data ? recent_texts_copy(keeper->recent, keeper->arena, text) : text;
    }
    const void **place = place_of_copy(keeper, ORIGINAL_TEXT, text.data, text.size);
    if (!*place) {
        *place = recent_texts_copy(keeper->recent, keeper->arena, text).data;
    }
    return (text_t){*place, text.size};
}

static void copy_each(act_keeper_t *keeper, text_t *const *texts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        *texts[i] = keeper_copy_text(keeper, *texts[i]);
    }
}

static texts_t copy_list(act_keeper_t *keeper, texts_t texts) {
    if (!texts.count) {
        return (texts_t){0};
    }
    const void **place = place_of_copy(keeper, ORIGINAL_TEXTS, texts.items, texts.count);
    if (!*place) {
        text_t *items = arena_reserve(keeper->arena, texts.count * sizeof *items);
        for (uint32_t i = 0; i < texts.count; i++) {
            items[i] = keeper_copy_text(keeper, texts.items[i]);
        }
        *place = items;
    }
    return (texts_t){(text_t *)*place, texts.count, texts.count};
}

static const operation_t *copy_operation(act_keeper_t *keeper, const operation_t *operation) {
    const void **place = place_of_copy(keeper, ORIGINAL_OPERATION, operation, 0);
    if (!*place) {
        operation_t *copy = ARENA_NEW(keeper->arena, operation_t);
        *copy = *operation;
        text_t *const texts[] = {&copy->service, &copy->type, &copy->scope};
        copy_each(keeper, texts, COUNT_OF(texts));
        copy->actions = copy_list(keeper, operation->actions);
        copy->names = copy_list(keeper, operation->names);
        *place = copy;
    }
    return *place;
}

static mounts_t copy_mounts(act_keeper_t *keeper, mounts_t mounts) {
    mounts_t copy = {0};
    LIST_EACH (const mount_t, original, mounts) {
        mount_t mount = *original;
        text_t *const texts[] = {&mount.path, &mount.source.name, &mount.source.path};
        copy_each(keeper, texts, COUNT_OF(texts));
        LIST_PUSH(keeper->arena, &copy, mount);
    }
    return copy;
}

static const handoff_t *copy_handoff(act_keeper_t *keeper, const handoff_t *handoff) {
    if (!handoff) {
        return NULL;
    }
    const void **place = place_of_copy(keeper, ORIGINAL_HANDOFF, handoff, 0);
    if (!*place) {
        handoff_t *copy = ARENA_NEW(keeper->arena, handoff_t);
        *place = copy;
        *copy = *handoff;
        text_t *const texts[] = {&copy->launcher, &copy->name, &copy->script};
        copy_each(keeper, texts, COUNT_OF(texts));
        copy->mounts = copy_mounts(keeper, handoff->mounts);
        copy->outer = copy_handoff(keeper, handoff->outer);
    }
    return *place;
}

void keeper_spare(act_keeper_t *keeper, const handoff_t *handoff) {
    if (handoff) {
        *place_of_copy(keeper, ORIGINAL_HANDOFF, handoff, 0) = handoff;
    }
}

act_t keeper_copy_act(act_keeper_t *keeper, const act_t *act) {
    act_t copy = *act;
    text_t *const texts[] = {&copy.written, &copy.program, &copy.target,
                             &copy.method,  &copy.client,  &copy.saved,
                             &copy.content, &copy.headers, &copy.machine_name};
    copy_each(keeper, texts, COUNT_OF(texts));
    copy.words = copy_list(keeper, act->words);
    copy.sent = copy_list(keeper, act->sent);
    copy.operation = act->operation ? copy_operation(keeper, act->operation) : NULL;
    copy.handoff = copy_handoff(keeper, act->handoff);
    copy.starts = copy_handoff(keeper, act->starts);
    return copy;
}

acts_t keeper_copy_acts(act_keeper_t *keeper, acts_t acts) {
    acts_t copy = acts;
    copy.list.items = arena_reserve(keeper->arena, acts.list.count * sizeof(act_t));
    copy.list.capacity = acts.list.count;
    for (uint32_t i = 0; i < acts.list.count; i++) {
        copy.list.items[i] = keeper_copy_act(keeper, &acts.list.items[i]);
    }
    copy.work_folders.list = copy_list(keeper, acts.work_folders.list);
    return copy;
}
