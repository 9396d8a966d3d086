#include "ingest/members.h"

const value_t *members_first(const value_t *value, const char *const *paths) {
    for (; value && *paths; paths++) {
        const value_t *found = value_at(value, *paths);
        if (found && found->type != VALUE_NULL) {
            return found;
        }
    }
    return NULL;
}

text_t members_first_text(const value_t *value, const char *const *paths) {
    text_t text = {0};
    for (; value && *paths && !text.size; paths++) {
        text = value_text(value, *paths);
    }
    return text;
}
