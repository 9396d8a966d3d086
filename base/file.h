/* Whole files and folders. Evidence is streamed by ingest/, not read through here. */
#pragma once

#include "base/failure.h"

#include <stdio.h>

/* Reads a regular file of at most `limit` bytes into `arena`. */
MUST_CHECK bool file_read(arena_t *arena, const char *path, size_t limit, text_t *contents,
                          failure_t *failure);
/* Writes beside `path`, syncs and renames, so that the file appears whole or not at all. */
MUST_CHECK bool file_write(const char *path, text_t contents, failure_t *failure);
/* The same in two steps, for files that belong together. A step that fails leaves no draft. */
MUST_CHECK bool file_write_draft(const char *path, text_t contents, failure_t *failure);
/* A draft that is written piece by piece. After an error, adding gives false and closing says why.
 */
typedef struct {
    const char *path;
    FILE *stream;
    int error;
} file_draft_t;
file_draft_t file_open_draft(const char *path);
bool file_add_to_draft(file_draft_t *draft, text_t bytes);
MUST_CHECK bool file_close_draft(file_draft_t *draft, failure_t *failure);
MUST_CHECK bool file_publish_draft(const char *path, failure_t *failure);
void file_discard_draft(const char *path);
bool file_exists(const char *path);
bool file_is_folder(const char *path);

/* Makes a folder and any missing parents. */
MUST_CHECK bool folder_make(const char *path, failure_t *failure);
/* Appends the paths of the regular files at or below `path`, sorted. Follows no link below it. */
MUST_CHECK bool folder_list(arena_t *arena, const char *path, texts_t *paths, failure_t *failure);

/* Both return C strings in `arena`. */
const char *path_join(arena_t *arena, const char *folder, const char *name);
const char *path_folder(arena_t *arena, const char *path);
