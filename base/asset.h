/* Files built into the binary: everything under rulesets/ and report/assets/. */
#pragma once

#include "base/text.h"

typedef struct {
    const char *path; /* from the project's root, such as "rulesets/secrets.yaml" */
    const char *start;
    const char *end;
} asset_t;

/* Sorted by path, and closed by a row of NULLs. cmake/assets.cmake generates it. */
extern const asset_t asset_table[];

text_t asset_contents(const asset_t *asset);
/* Empty when there is no such file. */
text_t asset_get(const char *path);
