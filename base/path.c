/* Resolving and matching paths as text. */
#include "base/path.h"

#include "base/list.h"

#include <fnmatch.h>
#include <limits.h>

text_t path_resolve(arena_t *arena, text_t path) {
    bool absolute = text_starts(path, TEXT("/"));
    texts_t parts = {0};
    while (path.size) {
        text_t part = text_cut(&path, '/');
        bool up = text_is(part, "..");
        if (up && parts.count && !text_is(parts.items[parts.count - 1], "..")) {
            parts.count--;
        } else if (part.size && !text_is(part, ".") && !(up && absolute)) {
            LIST_PUSH(arena, &parts, part);
        }
    }
    text_t joined = texts_join(arena, parts, "/");
    return absolute ? JOINED(arena, "/", TEXT(""), joined) : text_or(joined, TEXT("."));
}

static bool name_fits(text_t glob, text_t name) {
    char pattern[NAME_MAX + 1] = {0};
    char subject[NAME_MAX + 1] = {0};
    if (!glob.size || !name.size || glob.size > NAME_MAX || name.size > NAME_MAX) {
        return text_equal(glob, name);
    }
    memcpy(pattern, glob.data, glob.size);
    memcpy(subject, name.data, name.size);
    return text_equal(glob, name) || fnmatch(pattern, subject, 0) == 0;
}

static text_t next_name(text_t *path) {
    size_t size = 0;
    while (size < path->size && path->data[size] != '/' && path->data[size] != '!') {
        size++;
    }
    text_t name = text_slice(*path, 0, size);
    *path = text_skip(*path, size + 1);
    return name;
}

bool path_within(text_t folder, text_t path) {
    if (text_is(folder, ".")) {
        return !text_starts(path, TEXT("/"));
    }
    bool within = folder.size > 0;
    while (within && folder.size) {
        within = path.size && name_fits(next_name(&folder), next_name(&path));
    }
    return within;
}

bool path_is_below(text_t folder, text_t path) {
    if (text_ends(folder, TEXT("/"))) {
        folder.size--;
    }
    return text_take(&path, folder) && (!path.size || path.data[0] == '/');
}

text_t path_home(text_t path) {
    text_t rest = path;
    if (path_is_below(TEXT("/root"), path)) {
        return TEXT("/root");
    }
    if (!text_take(&rest, TEXT("/home/")) && !text_take(&rest, TEXT("/Users/"))) {
        return (text_t){0};
    }
    size_t start = path.size - rest.size;
    return text_slice(path, 0, start + text_cut(&rest, '/').size);
}

text_t path_from(arena_t *arena, text_t folder, text_t name) {
    if (!folder.size || text_starts(name, TEXT("/"))) {
        return name;
    }
    text_take(&name, TEXT("./"));
    if (!name.size || text_is(name, ".")) {
        return folder;
    }
    return JOINED(arena, text_ends(folder, TEXT("/")) ? "" : "/", folder, name);
}
