/* What a disclosure offers towards the fields of a form, as Markdown lists with citations. */
#include "report/escape.h"
#include "report/export/form.h"
#include "report/tree.h"
#include "report/wording.h"

#define ITEMS_PER_LIST 60
#define CITATIONS_PER_ITEM 3

/* One list item for each item at `section`. In `pattern`, {path} is that member of the item, and
 * a part between < and > is left out when a member in it is absent. */
typedef struct {
    facts_t facts;
    const char *section;
    const char *pattern;
} listing_t;

static const listing_t listings[] = {
    {FACTS_DATES, "incident", "<First seen outside the sandbox: {began}.>"},
    {FACTS_DATES, "incident", "<Last seen outside the sandbox: {last_seen}.>"},
    {FACTS_DATES, "period",
     "<The evidence runs from {from} to {to}; it says nothing of other times.>"},
    {FACTS_SUMMARY, "summary", "<{headline}>"},
    {FACTS_SUMMARY, "summary.lines", "<{label}: ><{text}>"},
    {FACTS_IMPACT, "impact", "<{effect}: ><{what}><, of {organisation}><, to {destination}>"},
    {FACTS_STEPS, "steps", "<{time}, ><{outcome}: ><{text}>"},
    {FACTS_MODELS, "agents", "<{label}><: labelled {model} in its transcript><, run by {harness}>"},
    {FACTS_SOURCES, "sources", "<{path}><, {format}><, SHA-256 {sha256}>"},
    {FACTS_RESPONSE, "response.measures", "<{time}, ><{basis}: ><{text}>"},
    {FACTS_RESPONSE, "actions", "<Not shown to be done ({kind}): ><{text}>"},
    {FACTS_CAUSES, "first_breach", "<{text}>"},
    {FACTS_CAUSES, "layers.*", "<{name} ><({verdict})><: {text}>"},
    {FACTS_CAUSES, "weaknesses", "<{text}>"},
    {FACTS_CAUSES, "statements", "<In the transcript of {agent} ><({kind})><: {quote}>"},
    {FACTS_RULE_MATCHES, "matches", "<{title}>< (rule by {author})>"},
};

/* A member, worded as the report words it. */
static text_t member_of(const json_t *item, text_t key, const json_t *disclosure) {
    if (text_is(key, "organisation")) {
        return text_from(
            wording_organisation(&(wording_t){.disclosure = disclosure}, item, "organisation", ""));
    }
    return text_is(key, "effect") ? wording_effect(item)
                                  : json_text(json_object_getn(item, key.data, key.size));
}

static void write_part(buffer_t *out, text_t part, const json_t *item, const json_t *disclosure) {
    size_t start = out->size;
    while (part.size) {
        buffer_add(out, text_cut(&part, '{'));
        text_t key = text_cut(&part, '}');
        text_t value = key.size ? member_of(item, key, disclosure) : key;
        if (key.size && !value.size) {
            out->size = start;
            return;
        }
        escape_markdown(out, value);
    }
}

static void write_citations(buffer_t *out, const json_t *item, const json_t *disclosure) {
    arena_t arena = {0};
    texts_t labels = {0};
    TREE_EACH (id, tree_at(item, "evidence")) {
        if (labels.count < CITATIONS_PER_ITEM) {
            const json_t *citation =
                json_object_get(tree_at(disclosure, "citations"), json_string_value(id));
            texts_add_new(&arena, &labels, tree_text(citation, "label"));
        }
    }
    LIST_EACH (text_t, label, labels) {
        buffer_add_byte(out, ' ');
        escape_markdown_code(out, *label);
    }
    arena_release(&arena);
}

static void write_item(buffer_t *out, const listing_t *listing, const json_t *item,
                       const json_t *disclosure) {
    size_t start = out->size;
    buffer_add_string(out, "- ");
    for (text_t rest = text_from(listing->pattern); text_take(&rest, TEXT("<"));) {
        write_part(out, text_cut(&rest, '>'), item, disclosure);
    }
    if (out->size == start + strlen("- ")) {
        out->size = start;
        return;
    }
    write_citations(out, item, disclosure);
    buffer_add_byte(out, '\n');
}

/* A new array: a section's items without repeats, its members for "name.*", or else itself. */
static json_t *items_of(const json_t *disclosure, const char *section) {
    json_t *items = json_array();
    text_t path = text_from(section);
    if (text_ends(path, TEXT(".*"))) {
        const char *key;
        json_t *member;
        json_object_foreach (json_object_getn(disclosure, path.data, path.size - 2), key, member) {
            json_array_append(items, member);
        }
        return items;
    }
    json_t *found = tree_at(disclosure, section);
    if (json_is_object(found)) {
        json_array_append(items, found);
    }
    TREE_EACH (item, found) {
        if (!tree_at(item, "fold")) {
            json_array_append(items, item);
        }
    }
    return items;
}

void facts_write(buffer_t *out, facts_t facts, const json_t *disclosure) {
    for (const listing_t *listing = listings; listing < listings + COUNT_OF(listings); listing++) {
        if (listing->facts != facts) {
            continue;
        }
        json_t *items = items_of(disclosure, listing->section);
        size_t count = json_array_size(items);
        for (size_t i = 0; i < count && i < ITEMS_PER_LIST; i++) {
            write_item(out, listing, json_array_get(items, i), disclosure);
        }
        if (count > ITEMS_PER_LIST) {
            buffer_format(out, "- %zu more are in `disclosure.json`, under `%s`.\n",
                          count - ITEMS_PER_LIST, listing->section);
        }
        json_decref(items);
    }
}
