#include "pipeline/case_file.h"

#include "base/file.h"
#include "base/limits.h"

#define CASE_DOCUMENT "case.yaml"

bool case_file_load(arena_t *arena, store_t *store, const char *path, case_t *case_file,
                    failure_t *failure) {
    text_t yaml = {0};
    if (!(path ? file_read(arena, path, LIMIT_SETTINGS_BYTES, &yaml, failure)
               : store_get_document(store, arena, CASE_DOCUMENT, &yaml, failure))) {
        return false;
    }
    problems_t problems = {.arena = arena};
    case_parse(arena, text_from(path ? path : CASE_DOCUMENT), yaml, case_file, &problems);
    return problems_none(&problems, failure) &&
           (!path || store_put_document(store, CASE_DOCUMENT, yaml, failure));
}
