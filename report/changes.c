/* Comparing revisions: single verdicts by value, and lists by what identifies an entry. */
#include "report/changes.h"

#include "base/map.h"
#include "report/disclosure.h"
#include "report/wording.h"

static const struct {
    const char *path;
    const char *name;
} verdicts[] = {
    {"incident.id", "The incident's id"},
    {"classification", "The classification"},
    {"first_breach.call", "The first call to get out"},
    {"incident.began", "The start"},
    {"incident.last_seen", "The last activity outside"},
    {"response.contained", "Containment"},
    {"fingerprint.claimed", "The claimed fingerprint"},
    {"fingerprint.observed", "The observed fingerprint"},
    {"layers.L1.verdict", "The verdict on L1"},
    {"layers.L2.verdict", "The verdict on L2"},
    {"layers.L3.verdict", "The verdict on L3"},
    {"layers.L4.verdict", "The verdict on L4"},
    {"layers.L5.verdict", "The verdict on L5"},
    {"layers.L6.verdict", "The verdict on L6"},
    {"layers.L7.verdict", "The verdict on L7"},
};

typedef struct {
    const char *section;
    const char *name;
    const char *identity[4]; /* the members that make two entries the same one */
    const char *shown[4];    /* those that describe it */
    const char *watched;     /* one whose change is reported, or NULL */
} listing_t;

static const listing_t listings[] = {
    {"sources", "Evidence", {"path"}, {"path"}, "sha256"},
    {"steps", "Step", {"call_id", "evidence.0"}, {"time", "text"}, "outcome"},
    {"credentials", "Credential", {"label"}, {"label"}, "state"},
    {"impact", "Impact", {"effect", "what", "destination"}, {"what", "effect"}, NULL},
    {"channels", "Channel", {"where"}, {"where"}, "removed"},
    {"milestones", "Milestone", {"kind", "by", "to"}, {"kind", "by"}, "time"},
    {"unknowns", "Question", {"question"}, {"question"}, NULL},
};

typedef struct {
    arena_t arena;
    json_t *items;
} comparison_t;

static void add_change(comparison_t *comparison, text_t section, const char *change, json_t *text) {
    json_array_append_new(comparison->items,
                          json_pack("{s:o, s:s, s:o}", "section", json_from_text(section), "change",
                                    change, "text", text));
}

static void compare_member(comparison_t *comparison, text_t section, text_t name, text_t before,
                           text_t now) {
    if (!text_equal(before, now)) {
        add_change(comparison, section, "changed",
                   json_from_format("%.*s: was %.*s, now %.*s", TEXT_ARG(name),
                                    TEXT_ARG(text_or(before, TEXT("none"))),
                                    TEXT_ARG(text_or(now, TEXT("none")))));
    }
}

static text_t members_text(arena_t *arena, const json_t *item, const char *const *keys) {
    texts_t parts = {0};
    for (; *keys; keys++) {
        texts_add_new(arena, &parts, tree_text(item, *keys));
    }
    return texts_join(arena, parts, ", ");
}

static map_t index_entries(arena_t *arena, const listing_t *listing, const json_t *disclosure) {
    map_t entries = {0};
    TREE_EACH (item, tree_at(disclosure, listing->section)) {
        map_put(arena, &entries, members_text(arena, item, listing->identity), item);
    }
    return entries;
}

static text_t entry_name(arena_t *arena, const listing_t *listing, const json_t *item) {
    return arena_format(arena, "%s: %s", listing->name,
                        members_text(arena, item, listing->shown).data);
}

static void compare_list(comparison_t *comparison, const listing_t *listing, const json_t *before,
                         const json_t *now) {
    arena_t *arena = &comparison->arena;
    text_t section = text_from(listing->section);
    map_t old_entries = index_entries(arena, listing, before);
    map_t new_entries = index_entries(arena, listing, now);
    LIST_EACH (map_entry_t, entry, new_entries.entries) {
        const json_t *old = map_get(&old_entries, entry->key);
        text_t name = entry_name(arena, listing, entry->value);
        if (!old) {
            add_change(comparison, section, "added", json_from_text(name));
        } else if (listing->watched) {
            compare_member(
                comparison, section, arena_format(arena, "%s (%s)", name.data, listing->watched),
                tree_text(old, listing->watched), tree_text(entry->value, listing->watched));
        }
    }
    LIST_EACH (map_entry_t, entry, old_entries.entries) {
        if (!map_get(&new_entries, entry->key)) {
            add_change(comparison, section, "removed",
                       json_from_text(entry_name(arena, listing, entry->value)));
        }
    }
}

static text_t audience_of(const json_t *disclosure) {
    return text_or(tree_text(disclosure, "incident.recipient"),
                   tree_text(disclosure, "incident.audience"));
}

bool changes_add(json_t *disclosure, const json_t *earlier, failure_t *failure) {
    if (!tree_is(earlier, "schema", DISCLOSURE_SCHEMA)) {
        return FAIL(failure, "the earlier file is not a disclosure: its 'schema' is not '%s'",
                    DISCLOSURE_SCHEMA);
    }
    if (!text_equal(audience_of(earlier), audience_of(disclosure))) {
        return FAIL(failure, "the earlier disclosure is for the audience '%.*s', not '%.*s'",
                    TEXT_ARG(audience_of(earlier)), TEXT_ARG(audience_of(disclosure)));
    }
    int64_t revision = tree_integer(earlier, "incident.revision");
    if (revision < 1 || revision >= INT32_MAX) {
        return FAIL(failure,
                    "the earlier disclosure's 'incident.revision' is not a whole number from 1");
    }
    comparison_t comparison = {.items = json_array()};
    for (size_t i = 0; i < COUNT_OF(verdicts); i++) {
        text_t path = text_from(verdicts[i].path);
        compare_member(&comparison, text_cut(&path, '.'), text_from(verdicts[i].name),
                       tree_text(earlier, verdicts[i].path),
                       tree_text(disclosure, verdicts[i].path));
    }
    for (size_t i = 0; i < COUNT_OF(listings); i++) {
        compare_list(&comparison, &listings[i], earlier, disclosure);
    }
    json_object_set_new(
        disclosure, "changes",
        json_pack("{s:I, s:o}", "since_revision", (json_int_t)revision, "items", comparison.items));
    arena_release(&comparison.arena);
    return true;
}
