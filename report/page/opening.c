/* The first screen, what changed since the last revision, and what to do now. */
#include "report/page/page.h"

static const char *tone_of_case(const json_t *disclosure) {
    if (tree_is(disclosure, "classification", "escape") ||
        tree_is(disclosure, "classification", "misconfiguration")) {
        return "bad";
    }
    return tree_is(disclosure, "classification", "contained") ||
                   tree_is(disclosure, "classification", "no-attempt-seen")
               ? "good"
               : "warn";
}

static void add_headline(page_t *page) {
    text_t rest = tree_text(page->disclosure, "summary.headline");
    text_t status = text_cut(&rest, '.');
    node_t *paragraph = outline_add(page->document, NODE_PARAGRAPH, NULL, "status");
    outline_add_text(paragraph, NODE_BADGE, status)->name =
        text_from(tone_of_case(page->disclosure));
    outline_say(page->document, NODE_TITLE, "%.*s", TEXT_ARG(text_trim(rest)));
}

/* A line's text holds its citations in order, each as "[label]". */
static void add_line(page_t *page, node_t *facts, const json_t *line) {
    node_t *fact = outline_add_text(facts, NODE_FACT, tree_text(line, "label"));
    text_t rest = tree_text(line, "text");
    TREE_EACH (id, tree_at(line, "evidence")) {
        text_t mark = arena_format(page->arena, "[%s]",
                                   wording_at(wording_citation(page->wording, id), "label", ""));
        size_t at = text_find(rest, mark);
        if (at != TEXT_NOT_FOUND) {
            outline_add_text(fact, NODE_TEXT, text_slice(rest, 0, at));
            page_link(page, fact, id);
            rest = text_skip(rest, at + mark.size);
        }
    }
    outline_add_text(fact, NODE_TEXT, rest);
}

static void add_fingerprints(page_t *page, node_t *side) {
    node_t *table = outline_add(side, NODE_TABLE, "Layer|Claimed|Observed|Verdict", NULL);
    const char *key;
    json_t *layer;
    json_object_foreach (tree_at(page->disclosure, "layers"), key, layer) {
        node_t *row = outline_add(table, NODE_ROW, NULL, NULL);
        text_t name = tree_text(layer, "name");
        text_t first_word = text_word(&name);
        outline_say(row, NODE_CELL, "%s %.*s", key, TEXT_ARG(first_word));
        outline_say(row, NODE_CELL, "%s", wording_at(layer, "claimed", "?"));
        outline_say(row, NODE_CELL, "%s", wording_at(layer, "observed", "?"));
        page_badge(page, page_cell(row), tree_text(layer, "verdict"));
    }
    page_note(side, "Strength runs from 0, none, to 4, structural. A range is what the logs bound; "
                    "! failed here; ? not known; - not addressed.");
}

static void add_audience(page_t *page) {
    const json_t *incident = tree_at(page->disclosure, "incident");
    const char *audience = "";
    if (tree_is(incident, "audience", "public")) {
        audience = " This is the public version: hosts, addresses, accounts, paths and people have "
                   "pseudonyms, and the evidence is cited but not quoted.";
    } else if (tree_at(incident, "recipient")) {
        audience = arena_format(page->arena, " This version is for %s, and holds what concerns it.",
                                wording_organisation(page->wording, incident, "recipient", ""))
                       .data;
    }
    page_note(page->document,
              arena_format(page->arena,
                           "%s. Times are UTC, on the operator's clock. Brackets cite a file and "
                           "line of the evidence.%s",
                           page->document->text.data, audience)
                  .data);
}

void page_opening(page_t *page) {
    add_headline(page);
    node_t *glance = outline_add(page->document, NODE_GROUP, NULL, "glance");
    node_t *facts = outline_add(glance, NODE_FACTS, NULL, "summary");
    TREE_EACH (line, tree_at(page->disclosure, "summary.lines")) {
        add_line(page, facts, line);
    }
    add_fingerprints(page, outline_add(glance, NODE_GROUP, NULL, "side"));
    add_audience(page);
}

static void write_change(page_t *page, node_t *row, const json_t *change) {
    page_badge(page, page_cell(row), tree_text(change, "change"));
    page_text_cell(row, change, "text");
}

void page_changes(page_t *page) {
    const json_t *changes = tree_at(page->disclosure, "changes");
    if (!changes) {
        return;
    }
    node_t *section = page_section(page, "changes", "What changed");
    outline_say(section, NODE_PARAGRAPH, "Since revision %lld: %s.",
                (long long)tree_integer(changes, "since_revision"),
                wording_count(page->wording, (int64_t)tree_count(changes, "items"), "change"));
    page_table(page, section, NULL, "Change|What", tree_at(changes, "items"), write_change);
}

static void write_action(page_t *page, node_t *row, const json_t *action) {
    outline_say(row, NODE_CELL, "%s",
                wording_organisation(page->wording, action, "organisation", "Its owner"));
    const char *text = wording_at(action, "text", "");
    if (tree_is(action, "kind", "revoke")) {
        node_t *cell = page_cell(row);
        outline_add(cell, NODE_STRONG, "Revoke", NULL);
        outline_format(cell, NODE_TEXT, " %s", text);
    } else {
        outline_say(row, NODE_CELL, "%s", wording_capital(page->wording, text));
    }
    page_cite(page, page_cell(row), action);
}

void page_actions(page_t *page) {
    const json_t *actions = tree_at(page->disclosure, "actions");
    if (json_array_size(actions)) {
        node_t *section = page_section(page, "actions", "What to do now");
        page_note(section, "The evidence does not show these done. They may have been since.");
        page_table(page, section, NULL, "Who|What|Grounds", actions, write_action);
    }
}
