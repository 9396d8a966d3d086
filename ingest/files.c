/* Finding the files that may be evidence. */
#include "ingest/files.h"

#include "base/map.h"
#include "ingest/own_output.h"

#include "base/path.h"
#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Met in a folder, these are never evidence. Named on the command line, they are tried. */
static const char *const passed_over[] = {".git", ".DS_Store"};

typedef struct {
    arena_t *arena;
    evidence_files_t *files;
    text_t root; /* resolved, with a closing slash; empty for none */
    struct stat output;
    arena_t scratch;
    map_t seen; /* resolved paths */

    /* Of the path being searched. */
    text_t given;
    text_t resolved;
} finder_t;

bool files_is_case_file(text_t name) {
    return text_equal_nocase(name, TEXT("case.yaml")) || text_equal_nocase(name, TEXT("case.yml"));
}

static bool is_passed_over(const finder_t *finder, const FTSENT *entry) {
    text_t name = text_from(entry->fts_name);
    if (files_is_case_file(name) || text_index(name, passed_over, COUNT_OF(passed_over)) >= 0) {
        return true;
    }
    if (entry->fts_info == FTS_F) {
        return own_output_includes(entry->fts_path);
    }
    return entry->fts_info == FTS_D && entry->fts_statp->st_ino == finder->output.st_ino &&
           entry->fts_statp->st_dev == finder->output.st_dev;
}

static text_t name_of(const finder_t *finder, text_t location) {
    text_t name = location;
    if (finder->root.size > 0 && text_take(&name, finder->root)) {
        return name;
    }
    text_t below = text_skip(location, finder->resolved.size);
    name = arena_format(finder->arena, "%.*s%.*s", TEXT_ARG(finder->given), TEXT_ARG(below));
    text_take(&name, TEXT("./"));
    return name;
}

/* Whether a link leads to something that the search reaches anyway. */
static bool leads_inside(const finder_t *finder, const char *link) {
    char target[PATH_MAX];
    return realpath(link, target) && path_is_below(finder->resolved, text_from(target));
}

static const char *refusal_of(const finder_t *finder, const FTSENT *entry) {
    switch (entry->fts_info) {
    case FTS_F:
        return NULL;
    case FTS_SL:
    case FTS_SLNONE:
        return "a symbolic link, which is not followed";
    case FTS_DNR:
    case FTS_ERR:
    case FTS_NS:
        return arena_format(finder->arena, "cannot open it: %s", strerror(entry->fts_errno)).data;
    default:
        return "not a regular file";
    }
}

static void add_entry(finder_t *finder, const FTSENT *entry) {
    if (entry->fts_info == FTS_D || entry->fts_info == FTS_DP ||
        (entry->fts_info == FTS_SL && leads_inside(finder, entry->fts_path))) {
        return;
    }
    if (map_get(&finder->seen, text_from(entry->fts_path))) {
        return;
    }
    map_put(&finder->scratch, &finder->seen, text_from(entry->fts_path), finder);
    text_t location = arena_copy(finder->arena, text_from(entry->fts_path));
    evidence_file_t file = {
        .name = name_of(finder, location),
        .location = location.data,
        .size = entry->fts_info == FTS_F ? (uint64_t)entry->fts_statp->st_size : 0,
        .refusal = refusal_of(finder, entry),
    };
    LIST_PUSH(finder->arena, finder->files, file);
}

static bool search_path(finder_t *finder, text_t given, failure_t *failure) {
    char resolved[PATH_MAX];
    FTS *tree = NULL;
    if (!realpath(given.data, resolved) ||
        !(tree = fts_open((char *[]){resolved, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL))) {
        return FAIL(failure, "cannot read '%s': %s", given.data, strerror(errno));
    }
    while (given.size > 1 && text_ends(given, TEXT("/"))) {
        given.size--;
    }
    finder->given = given;
    finder->resolved = arena_copy(finder->arena, text_from(resolved));
    for (FTSENT *entry; (entry = fts_read(tree));) {
        if (entry->fts_level > 0 && is_passed_over(finder, entry)) {
            fts_set(tree, entry, FTS_SKIP);
        } else {
            add_entry(finder, entry);
        }
    }
    fts_close(tree);
    return true;
}

static int compare_files(const void *a, const void *b) {
    return text_compare(((const evidence_file_t *)a)->name, ((const evidence_file_t *)b)->name);
}

bool files_find(arena_t *arena, const file_search_t *search, evidence_files_t *files,
                failure_t *failure) {
    finder_t finder = {.arena = arena, .files = files};
    char root[PATH_MAX];
    if (search->root && realpath(search->root, root)) {
        finder.root = arena_format(arena, "%s/", root);
    }
    if (search->output && stat(search->output, &finder.output) != 0) {
        finder.output = (struct stat){0};
    }
    char store[PATH_MAX];
    if (search->store && realpath(search->store, store)) {
        map_put(&finder.scratch, &finder.seen, text_from(store), &finder);
        map_put(&finder.scratch, &finder.seen, arena_format(arena, "%s-journal", store), &finder);
    }
    bool found = true;
    LIST_EACH (const text_t, path, search->paths) {
        found = found && search_path(&finder, *path, failure);
    }
    arena_release(&finder.scratch);
    LIST_SORT(files, compare_files);
    return found;
}

evidence_file_t files_from_memory(text_t name, text_t contents) {
    return (evidence_file_t){.name = name, .contents = contents, .size = contents.size};
}
