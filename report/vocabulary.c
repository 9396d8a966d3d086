/* Telling sandtrail's own words from those of the evidence. */
#include "report/vocabulary.h"

/* Members that never hold text from the evidence, in a disclosure, a replay or a what-if. */
static const char *const keys[] = {
    "audience",      "basis",    "change",  "claimed",  "classification", "confidence", "contained",
    "corroboration", "decision", "effect",  "encoding", "extended",       "family",     "fate",
    "kind",          "kinds",    "level",   "medium",   "observed",       "outcome",    "performed",
    "plain",         "role",     "route",   "schema",   "section",        "seen",       "signal",
    "state",         "tlp",      "verdict",
};

/* As stamp_format writes one. */
static bool is_time(text_t text) {
    static const char *const shapes[] = {"9999-99-99T99:99:99Z", "9999-99-99T99:99:99.999Z",
                                         "9999-99-99T99:99:99.999999Z"};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        if (text.size == strlen(shapes[i]) && text_has_shape(text, shapes[i])) {
            return true;
        }
    }
    return false;
}

bool vocabulary_holds(const char *key, text_t text) {
    bool names_series = strcmp(key, "name") == 0 && text_listed(text, "calls requests refused");
    return names_series || is_time(text) || text_index(text_from(key), keys, COUNT_OF(keys)) >= 0;
}
