#include "pipeline/documents.h"

#include "base/file.h"

bool document_read(arena_t *arena, const char *path, size_t limit, text_t *contents,
                   failure_t *failure) {
    if (!file_read(arena, path, limit, contents, failure)) {
        return false;
    }
    text_take(contents, TEXT("\xef\xbb\xbf"));
    return true;
}

bool document_is_yaml(text_t path) {
    text_t extension = text_skip(path, text_find_last_byte(path, '.'));
    return text_equal_nocase(extension, TEXT(".yaml")) ||
           text_equal_nocase(extension, TEXT(".yml"));
}
