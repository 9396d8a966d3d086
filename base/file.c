#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_open_file(arena_t *arena, int file, const char *path, size_t limit,
                           text_t *contents, failure_t *failure) {
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) {
        return FAIL(failure, "cannot read '%s': not a regular file", path);
    }
    size_t size = (size_t)status.st_size;
    if (size > limit) {
        return FAIL(failure, "cannot read '%s': larger than the limit of %zu bytes", path, limit);
    }
    char *bytes = arena_reserve(arena, size + 1);
    size_t done = 0;
    for (ssize_t count = 1; count > 0 && done < size; done += (size_t)count) {
        count = read(file, bytes + done, size - done);
        if (count < 0) {
            return FAIL(failure, "cannot read '%s': %s", path, strerror(errno));
        }
    }
    bytes[done] = '\0';
    *contents = (text_t){bytes, done};
    return true;
}

bool file_read(arena_t *arena, const char *path, size_t limit, text_t *contents,
               failure_t *failure) {
    /* Without O_NONBLOCK, opening a FIFO would wait for a writer. */
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) {
        return FAIL(failure, "cannot read '%s': %s", path, strerror(errno));
    }
    bool done = read_open_file(arena, file, path, limit, contents, failure);
    close(file);
    return done;
}

static const char *draft_of(arena_t *arena, const char *path) {
    return arena_format(arena, "%s.partial", path).data;
}

static bool abandon_draft(const char *path, failure_t *failure) {
    failure_set(failure, "cannot write '%s': %s", path, strerror(errno));
    file_discard_draft(path);
    return false;
}

file_draft_t file_open_draft(const char *path) {
    arena_t arena = {0};
    file_discard_draft(path);
    file_draft_t draft = {path, fopen(draft_of(&arena, path), "wxe"), 0};
    draft.error = draft.stream ? 0 : errno;
    arena_release(&arena);
    return draft;
}

bool file_add_to_draft(file_draft_t *draft, text_t bytes) {
    if (!draft->error && bytes.size && fwrite(bytes.data, bytes.size, 1, draft->stream) != 1) {
        draft->error = errno;
    }
    return !draft->error;
}

bool file_close_draft(file_draft_t *draft, failure_t *failure) {
    if (!draft->error && (fflush(draft->stream) != 0 || fsync(fileno(draft->stream)) != 0)) {
        draft->error = errno;
    }
    if (draft->stream && fclose(draft->stream) != 0 && !draft->error) {
        draft->error = errno;
    }
    errno = draft->error;
    return !draft->error || abandon_draft(draft->path, failure);
}

bool file_write_draft(const char *path, text_t contents, failure_t *failure) {
    file_draft_t draft = file_open_draft(path);
    file_add_to_draft(&draft, contents);
    return file_close_draft(&draft, failure);
}

bool file_publish_draft(const char *path, failure_t *failure) {
    arena_t arena = {0};
    bool done = rename(draft_of(&arena, path), path) == 0 || abandon_draft(path, failure);
    arena_release(&arena);
    return done;
}

void file_discard_draft(const char *path) {
    arena_t arena = {0};
    unlink(draft_of(&arena, path));
    arena_release(&arena);
}

bool file_write(const char *path, text_t contents, failure_t *failure) {
    return file_write_draft(path, contents, failure) && file_publish_draft(path, failure);
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool file_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool folder_make(const char *path, failure_t *failure) {
    if (file_is_folder(path)) {
        return true;
    }
    arena_t arena = {0};
    const char *parent = path_folder(&arena, path);
    bool has_parent = strcmp(parent, path) == 0 || folder_make(parent, failure);
    arena_release(&arena);
    if (has_parent && mkdir(path, 0777) != 0 && !(errno == EEXIST && file_is_folder(path))) {
        return FAIL(failure, "cannot make the folder '%s': %s", path, strerror(errno));
    }
    return has_parent;
}

static int compare_names(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool folder_list(arena_t *arena, const char *path, texts_t *paths, failure_t *failure) {
    char *roots[] = {(char *)path, NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_names);
    if (!walk) {
        return FAIL(failure, "cannot read '%s': %s", path, strerror(errno));
    }
    bool done = true;
    for (const FTSENT *entry = fts_read(walk); entry && done; entry = fts_read(walk)) {
        if (entry->fts_info == FTS_F) {
            LIST_PUSH(arena, paths, arena_copy(arena, text_from(entry->fts_path)));
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR ||
                   entry->fts_info == FTS_NS) {
            done =
                FAIL(failure, "cannot read '%s': %s", entry->fts_path, strerror(entry->fts_errno));
        }
    }
    fts_close(walk);
    return done;
}

const char *path_join(arena_t *arena, const char *folder, const char *name) {
    const char *slash = text_ends(text_from(folder), TEXT("/")) ? "" : "/";
    return arena_format(arena, "%s%s%s", folder, slash, name).data;
}

const char *path_folder(arena_t *arena, const char *path) {
    size_t size = strlen(path) + 1;
    return dirname(memcpy(arena_reserve(arena, size), path, size));
}
