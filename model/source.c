#include "model/source.h"

const char *const family_names[FAMILY_COUNT] = {
    [FAMILY_NONE] = "none", [FAMILY_TRANSCRIPT] = "transcript",
    [FAMILY_HOST] = "host", [FAMILY_PROXY] = "proxy",
    [FAMILY_WEB] = "web",   [FAMILY_CLOUD] = "cloud",
    [FAMILY_FLOW] = "flow",
};

const char *const note_kind_names[NOTE_KIND_COUNT] = {
    [NOTE_SKIPPED] = "skipped",
    [NOTE_DAMAGED] = "damaged",
    [NOTE_DUPLICATE] = "duplicate",
    [NOTE_ASSUMPTION] = "assumption",
    [NOTE_GAP] = "gap",
    [NOTE_LIMIT] = "limit",
    [NOTE_UNREAD] = "unread",
    [NOTE_REWRITTEN] = "rewritten",
    [NOTE_CONFLICT] = "conflict",
};
