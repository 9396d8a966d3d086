/* An input is a case folder, or else the files that one parser might read as one stream. */
#include "pipeline/replay/inputs.h"

#include "base/file.h"
#include "base/map.h"
#include "ingest/rotation.h"
#include "pipeline/case_file.h"

#include <fnmatch.h>
#include <sys/stat.h>

typedef struct {
    text_t folder;
    const char *path; /* of its case file; NULL when there is no case */
} case_folder_t;

typedef struct {
    arena_t *arena;
    arena_t scratch;
    map_t roots;   /* the paths that were given, as text_folder spells them */
    map_t numbers; /* of the inputs, from 1, by name */
    map_t cases;   /* the answers of find_case, by folder */
    inputs_t *inputs;
} divider_t;

static void add_root(divider_t *divider, text_t path) {
    while (text_ends(path, TEXT("/"))) {
        path.size--;
    }
    text_t root = arena_format(&divider->scratch, "%.*s/", TEXT_ARG(path));
    text_take(&root, TEXT("./"));
    map_put(&divider->scratch, &divider->roots, root, divider);
}

/* The nearest case folder, looking no higher than the path that was given. */
static case_folder_t find_case(divider_t *divider, text_t folder) {
    case_folder_t *found = map_get(&divider->cases, folder);
    if (found) {
        return *found;
    }
    found = map_obtain(&divider->scratch, &divider->cases, folder, sizeof *found);
    const char *path = arena_copy(&divider->scratch, text_or(folder, TEXT("."))).data;
    found->folder = folder;
    found->path = file_is_folder(path) ? case_file_find(divider->arena, path) : NULL;
    if (!found->path && folder.size && !map_get(&divider->roots, folder)) {
        *found = find_case(divider, text_folder(text_slice(folder, 0, folder.size - 1)));
    }
    return *found;
}

/* Files that each hold a piece of one session share an input, as do the rotations of a log. */
static text_t group_of(divider_t *divider, text_t name) {
    const char *base = text_basename(name).data;
    if (base && (fnmatch("event-[0-9]*.json", base, 0) == 0 ||
                 fnmatch("+([0-9]).json", base, FNM_EXTMATCH) == 0)) {
        return text_or(text_folder(name), TEXT("./"));
    }
    return text_contains(text_basename(name), TEXT(".json"))
               ? name
               : rotation_of(divider->arena, name).log;
}

static void add_file(divider_t *divider, evidence_file_t file) {
    arena_t *arena = divider->arena;
    text_t own = arena_format(&divider->scratch, "%.*s/", TEXT_ARG(file.name));
    case_folder_t home = map_get(&divider->roots, own) ? (case_folder_t){0}
                                                       : find_case(divider, text_folder(file.name));
    text_t name = home.path ? text_or(home.folder, TEXT("./")) : group_of(divider, file.name);
    uint32_t *number = map_obtain(&divider->scratch, &divider->numbers, name, sizeof *number);
    if (!*number) {
        input_files_t input = {.name = name, .files = {ARENA_NEW(arena, evidence_file_t), 0, 1}};
        if (home.path) {
            input.prefix = home.folder;
            input.case_path = home.path;
        }
        LIST_PUSH(arena, divider->inputs, input);
        *number = divider->inputs->count;
    }
    input_files_t *input = &divider->inputs->items[*number - 1];
    file.name = text_skip(file.name, input->prefix.size);
    LIST_PUSH(arena, &input->files, file);
}

bool replay_inputs_find(arena_t *arena, texts_t paths, const char *output, inputs_t *inputs,
                        failure_t *failure) {
    divider_t divider = {.arena = arena, .inputs = inputs};
    file_search_t search = {.output = output};
    LIST_EACH (const text_t, given, paths) {
        bool names_case = files_is_case_file(text_basename(*given)) && file_exists(given->data);
        text_t path = names_case ? text_from(path_folder(arena, given->data)) : *given;
        LIST_PUSH(arena, &search.paths, path);
        add_root(&divider, path);
    }
    evidence_files_t files = {0};
    bool found = files_find(arena, &search, &files, failure);
    LIST_EACH (const evidence_file_t, file, files) {
        add_file(&divider, *file);
    }
    arena_release(&divider.scratch);
    return found;
}

uint32_t replay_input_shard(const input_files_t *input, uint32_t shards) {
    return shards == 1 ? 1 : 1 + (uint32_t)(digest_prefix(digest_of(input->name)) % shards);
}

/* Whoever rewrites a file can put its time of modification back, but not its time of change. */
static void add_state(hasher_t *hasher, const char *path) {
    struct stat state = {0};
    int status = path ? stat(path, &state) : 0;
    int64_t facts[] = {status,
                       state.st_size,
                       state.st_mtim.tv_sec,
                       state.st_mtim.tv_nsec,
                       state.st_ctim.tv_sec,
                       state.st_ctim.tv_nsec};
    hasher_add(hasher, MAP_KEY(facts));
}

uint64_t replay_input_stamp(const input_files_t *input) {
    hasher_t hasher = {0};
    add_state(&hasher, input->case_path);
    LIST_EACH (const evidence_file_t, file, input->files) {
        hasher_add(&hasher, file->name);
        add_state(&hasher, file->location);
    }
    return digest_prefix(hasher_finish(&hasher));
}
