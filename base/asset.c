#include "base/asset.h"

text_t asset_contents(const asset_t *asset) {
    return (text_t){asset->start, (size_t)(asset->end - asset->start)};
}

text_t asset_get(const char *path) {
    for (const asset_t *asset = asset_table; asset->path; asset++) {
        if (strcmp(asset->path, path) == 0) {
            return asset_contents(asset);
        }
    }
    return (text_t){0};
}
