/* How far the report can be trusted: the open questions, what people have stated, and the method
 * with its results in this case. */
#include "report/page/page.h"

static const char *addressee(page_t *page, const json_t *unknown) {
    return wording_organisation(page->wording, unknown, "ask", "whoever holds the evidence");
}

void page_unknowns(page_t *page) {
    const json_t *unknowns = tree_at(page->disclosure, "unknowns");
    texts_t parties = {0};
    TREE_EACH (unknown, unknowns) {
        texts_add_new(page->arena, &parties, text_from(addressee(page, unknown)));
    }
    node_t *section = parties.count ? page_section(page, "unknowns", "What is not known") : NULL;
    LIST_EACH (text_t, party, parties) {
        outline_format(section, NODE_SUBHEADING, "Questions for %s", party->data);
        node_t *list = outline_add(section, NODE_LIST, NULL, NULL);
        size_t count = 0;
        TREE_EACH (unknown, unknowns) {
            if (text_is(*party, addressee(page, unknown)) && ++count <= PAGE_MOST_ROWS) {
                outline_say(list, NODE_ITEM, "%s", wording_at(unknown, "question", ""));
            }
        }
        page_note_omitted(page, section, count);
    }
}

static void write_custody(page_t *page, node_t *row, const json_t *entry) {
    (void)page;
    page_text_cell(row, entry, "at");
    page_text_cell(row, entry, "by");
    page_text_cell(row, entry, "action");
}

static const char *name_in_words(page_t *page, const char *name) {
    char *words = (char *)wording_capital(page->wording, name);
    for (char *gap = strchr(words, '_'); gap; gap = strchr(gap, '_')) {
        *gap = ' ';
    }
    return words;
}

void page_declarations(page_t *page) {
    json_t *declarations = tree_at(page->disclosure, "declarations");
    const json_t *custody = tree_at(page->disclosure, "custody");
    if (!json_object_size(declarations) && !json_array_size(custody)) {
        return;
    }
    node_t *section = page_section(page, "declarations", "Stated by people");
    page_note(section, "This comes from the case file. No log has been checked against it.");
    node_t *facts = outline_add(section, NODE_FACTS, NULL, NULL);
    const char *name;
    json_t *value;
    json_object_foreach (declarations, name, value) {
        outline_add_text(outline_add(facts, NODE_FACT, name_in_words(page, name), NULL), NODE_TEXT,
                         json_text(value));
    }
    page_table(page, section, "Custody of the evidence", "When|Who|What", custody, write_custody);
}

static void write_ruling(page_t *page, node_t *row, const json_t *ruling) {
    node_t *decision = page_cell(row);
    page_badge(page, decision, tree_text(ruling, "decision"));
    page_aside(decision, tree_true(ruling, "applied") ? "" : "Not applied: it names nothing here.");
    page_cite(page, page_cell(row), ruling);
    page_code_cell(row, ruling, "call");
    page_text_cell(row, ruling, "reason");
}

static void write_undecided(page_t *page, node_t *row, const json_t *link) {
    page_cite(page, page_cell(row), link);
    texts_t candidates = {0};
    TREE_EACH (candidate, tree_at(link, "candidates")) {
        LIST_PUSH(page->arena, &candidates,
                  tree_at(candidate, "call_id")
                      ? arena_format(page->arena, "%s of %s",
                                     wording_at(candidate, "call", "a call"),
                                     wording_at(candidate, "agent", "an agent"))
                      : TEXT("someone else"));
    }
    outline_say(row, NODE_CELL, "%s", texts_join(page->arena, candidates, ", or ").data);
}

static void write_contradiction(page_t *page, node_t *row, const json_t *item) {
    page_time_cell(page, row, item, "time");
    page_aside(page_text_cell(row, item, "agent"), wording_at(item, "call", ""));
    page_cite(page, page_text_cell(row, item, "text"), item);
}

static void write_unreported(page_t *page, node_t *row, const json_t *item) {
    page_time_cell(page, row, item, "time");
    page_text_cell(row, item, "agent");
    page_cite(page, page_code_cell(row, item, "command"), item);
}

static const char *number_at(page_t *page, const char *path) {
    return wording_number(page->wording, tree_integer(page->disclosure, path));
}

static void add_attribution(page_t *page, node_t *section) {
    const json_t *disclosure = page->disclosure;
    node_t *links = outline_say(
        section, NODE_PARAGRAPH,
        "An event is tied to a tool call by what their records share, such as a command, a path, a "
        "size or a credential's id; never by time or an outward address alone. Of the links made "
        "here, %s are certain, %s probable and %s only possible. No claim rests on a possible "
        "link.",
        number_at(page, "links.certain"), number_at(page, "links.probable"),
        number_at(page, "links.possible"));
    if (tree_integer(disclosure, "links.crowded")) {
        outline_format(links, NODE_TEXT, " Events with too many candidates to weigh them all: %s.",
                       number_at(page, "links.crowded"));
    }
    outline_say(section, NODE_PARAGRAPH,
                "A transcript is the agent's own account, so each call is checked against "
                "independent logs. Confirmed: %s. Contradicted: %s. Covered by no log: %s.",
                number_at(page, "corroboration.corroborated"),
                number_at(page, "corroboration.contradicted"),
                number_at(page, "corroboration.uncovered"));
}

void page_method(page_t *page) {
    const json_t *disclosure = page->disclosure;
    node_t *section = page_section(page, "method", "Method");
    outline_say(section, NODE_PARAGRAPH,
                "This report was made by sandtrail %s from the evidence listed below and the case "
                "file, by fixed rules and with no language model. The same input gives the same "
                "report, and whoever holds the evidence can check it with 'sandtrail verify'. The "
                "layers and threats are those of the Agent Sandbox Taxonomy; ranges, ?, !, R (the "
                "response) and H (the time until the operator knew) are sandtrail's additions. "
                "Nothing here is a finding of law, or of anyone's intent.",
                wording_at(disclosure, "generator.version", ""));
    if (tree_count(disclosure, "agents")) {
        add_attribution(page, section);
    }
    page_table(page, section, "Where the logs contradict a transcript", "When|Agent|How",
               tree_at(disclosure, "corroboration.contradictions"), write_contradiction);
    page_table(page, section, "What ran that no call accounts for", "When|Agent|Command",
               tree_at(disclosure, "corroboration.unreported"), write_unreported);
    page_table(page, section, "The analyst's rulings", "Ruling|Event|Call|Reason",
               tree_at(disclosure, "links.analyst"), write_ruling);
    page_table(page, section, "Where the evidence cannot decide", "Event|Its cause is",
               tree_at(disclosure, "links.undecided"), write_undecided);
}
