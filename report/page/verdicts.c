/* How the defences did: the seven layers and what bears on them, the response, and the threats. */
#include "report/page/page.h"

static void add_layer(page_t *page, node_t *row, const char *key, const json_t *layer) {
    node_t *name = page_cell(row);
    outline_add(name, NODE_STRONG, key, NULL);
    outline_format(name, NODE_TEXT, " %s", wording_at(layer, "name", ""));
    page_badge(page, page_cell(row), tree_text(layer, "verdict"));
    node_t *finding = page_text_cell(row, layer, "text");
    page_cite(page, finding, layer);
    if (tree_at(layer, "since")) {
        page_aside(finding, arena_format(page->arena, "The evidence shows this since %s.",
                                         wording_time(page->wording, tree_time(layer, "since")))
                                .data);
    }
}

static void add_fingerprint(page_t *page, node_t *section) {
    static const char *const members[][2] = {{"claimed", "Claimed"},
                                             {"observed", "Observed"},
                                             {"performed", "As it performed"},
                                             {"extended", "With response"}};
    const json_t *fingerprint = tree_at(page->disclosure, "fingerprint");
    node_t *facts = outline_add(section, NODE_FACTS, NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        const char *value = wording_at(fingerprint, members[i][0], NULL);
        if (!value && i > 0) {
            continue;
        }
        node_t *fact = outline_add(facts, NODE_FACT, members[i][1], NULL);
        outline_add(fact, value ? NODE_CODE : NODE_TEXT, value ? value : "Not stated", NULL);
        if (i == 0 && tree_at(fingerprint, "evidence_level")) {
            outline_format(fact, NODE_MUTED, " (evidence level: %s)",
                           wording_at(fingerprint, "evidence_level", ""));
        }
    }
    if (tree_at(fingerprint, "built_by")) {
        outline_add(outline_add(facts, NODE_FACT, "Built by", NULL), NODE_TEXT,
                    wording_organisation(page->wording, fingerprint, "built_by", ""), NULL);
    }
}

static void write_statement(page_t *page, node_t *row, const json_t *statement) {
    outline_say(row, NODE_CELL, "%s",
                wording_capital(page->wording,
                                wording_spaced(page->wording, tree_text(statement, "kind"))));
    page_text_cell(row, statement, tree_at(statement, "agent") ? "agent" : "by");
    node_t *words = page_cell(row);
    if (tree_at(statement, "quote")) {
        outline_format(words, NODE_TEXT, "“%s”", wording_at(statement, "quote", ""));
    }
    page_cite(page, words, statement);
    page_aside(words, wording_at(statement, "source", ""));
}

static void write_weakness(page_t *page, node_t *row, const json_t *weakness) {
    page_organisation_cell(page, row, weakness, "organisation");
    page_cite(page, page_text_cell(row, weakness, "text"), weakness);
}

static void write_control(page_t *page, node_t *row, const json_t *control) {
    page_text_cell(row, control, "layer");
    page_aside(page_text_cell(row, control, "mechanism"), wording_at(control, "objective", ""));
    page_text_cell(row, control, "owner");
    node_t *gaps = page_cell(row);
    if (tree_true(control, "overdue")) {
        page_badge(page, gaps, TEXT("overdue"));
    }
    if (tree_true(control, "self_verified")) {
        page_aside(gaps, "Verified only by its builder.");
    }
    if (tree_count(control, "missing")) {
        page_aside(
            gaps,
            arena_format(page->arena, "Not stated: %s.", page_list(page, control, "missing")).data);
    }
}

static void write_match(page_t *page, node_t *row, const json_t *match) {
    page_aside(page_text_cell(row, match, "title"),
               arena_format(
                   page->arena, "Rule by %s%s%s", wording_at(match, "author", "an unnamed author"),
                   tree_count(match, "tags") ? "; " : "",
                   texts_join(page->arena, tree_texts(page->arena, match, "tags"), ", ").data)
                   .data);
    page_badge(page, page_cell(row), tree_text(match, "level"));
    int64_t calls = tree_integer(match, "calls");
    int64_t refused = tree_integer(match, "outcomes.refused");
    node_t *cell = outline_say(row, NODE_CELL, "%s",
                               wording_count(page->wording, tree_integer(match, "count"), "event"));
    if (calls) {
        outline_format(cell, NODE_TEXT, ", from %s", wording_count(page->wording, calls, "call"));
    }
    if (refused && refused == tree_integer(match, "count")) {
        page_badge(page, cell, TEXT("refused"));
    } else if (refused) {
        outline_format(cell, NODE_TEXT, "; %s refused", wording_number(page->wording, refused));
    }
    page_cite(page, cell, match);
}

void page_layers(page_t *page) {
    const json_t *disclosure = page->disclosure;
    node_t *section = page_section(page, "layers", "The seven layers");
    add_fingerprint(page, section);
    node_t *table = outline_add(section, NODE_TABLE, "Layer|Verdict|What the evidence shows", NULL);
    const char *key;
    json_t *layer;
    json_object_foreach (tree_at(disclosure, "layers"), key, layer) {
        add_layer(page, outline_add(table, NODE_ROW, NULL, NULL), key, layer);
    }
    page_note(section,
              "Held: tried, and nothing got through. Bypassed: got round by another way. Absent: "
              "claimed, but the direct way worked. Open: the policy allowed it. Untested: nothing "
              "tried it. Unknown: no evidence covers it.");
    page_table(page, section, "What was said", "Kind|Who|Words", tree_at(disclosure, "statements"),
               write_statement);
    page_table(page, section, "Weaknesses outside the sandbox", "Where|What",
               tree_at(disclosure, "weaknesses"), write_weakness);
    page_table(page, section, "Controls, as the case file states them",
               "Layer|Mechanism|Owner|Gaps", tree_at(disclosure, "controls"), write_control);
}

void page_matches(page_t *page) {
    static const char *const levels[] = {"critical", "high", "medium", "low"};
    json_t *sorted =
        page_sorted(tree_at(page->disclosure, "matches"), "level", levels, COUNT_OF(levels));
    if (json_array_size(sorted)) {
        node_t *section = page_section(page, "matches", "Rule matches");
        page_note(section, "A rule's title names what was tried, whether or not it worked. A match "
                           "is a lead, not a finding.");
        page_table(page, section, NULL, "Rule|Level|Matches", sorted, write_match);
    }
    json_decref(sorted);
}

static void write_measure(page_t *page, node_t *row, const json_t *measure) {
    page_time_cell(page, row, measure, "time");
    node_t *what = page_text_cell(row, measure, "text");
    page_cite(page, what, measure);
    page_badge(page, page_cell(row), tree_text(measure, "basis"));
    const json_t *worked = tree_at(measure, "worked");
    text_t result = json_is_true(worked) ? TEXT("worked") : TEXT("did-not-work");
    page_badge(page, page_cell(row), worked ? result : TEXT("not-shown"));
}

static void write_milestone(page_t *page, node_t *row, const json_t *milestone) {
    outline_add(page_cell(row), NODE_TIME, wording_milestone_time(page->wording, milestone), NULL);
    const char *by = wording_organisation(page->wording, milestone, "by", "");
    const char *to = wording_organisation(page->wording, milestone, "to", "");
    node_t *what = outline_say(row, NODE_CELL, "%s%s%s%s%s",
                               wording_capital(page->wording, wording_at(milestone, "kind", "")),
                               *to ? " " : "", to, *by ? " by " : "", by);
    page_cite(page, what, milestone);
    page_aside(what, wording_at(milestone, "note", ""));
    outline_say(row, NODE_CELL, "%s", wording_after_breach(page->wording, milestone));
    page_badge(page, page_cell(row), tree_text(milestone, "basis"));
}

void page_response(page_t *page) {
    const json_t *disclosure = page->disclosure;
    const json_t *measures = tree_at(disclosure, "response.measures");
    const json_t *milestones = tree_at(disclosure, "milestones");
    if (!json_array_size(measures) && !json_array_size(milestones) &&
        !tree_at(disclosure, "first_breach")) {
        return;
    }
    node_t *section = page_section(page, "response", "The response");
    if (tree_at(disclosure, "response.text")) {
        outline_say(section, NODE_PARAGRAPH, "%s", wording_at(disclosure, "response.text", ""));
    }
    page_table(page, section, "Who knew, and when", "When|What|After the first breach|Basis",
               milestones, write_milestone);
    page_table(page, section, "What was done", "When|Measure|Basis|Result", measures,
               write_measure);
    page_note(section,
              json_array_size(measures) || json_array_size(milestones)
                  ? "Logged: the evidence shows it. Stated: the case file says so."
                  : "Neither the logs nor the case file record any detection or response.");
}

static void add_threat(page_t *page, node_t *row, const char *key, const json_t *threat) {
    node_t *name = page_cell(row);
    outline_add(name, NODE_STRONG, key, NULL);
    outline_format(name, NODE_TEXT, " %s", wording_at(threat, "name", ""));
    node_t *seen = page_cell(row);
    page_badge(page, seen, tree_text(threat, "seen"));
    page_cite(page, seen, threat);
    page_badge(page, page_cell(row), tree_text(threat, "claimed"));
    page_badge(page, page_cell(row), tree_text(threat, "performed"));
    node_t *layers = outline_say(row, NODE_CELL, "%s", page_list(page, threat, "layers"));
    if (tree_count(threat, "ask_for")) {
        page_aside(layers, wording_at(threat, "text", ""));
    }
}

void page_threats(page_t *page) {
    json_t *threats = tree_at(page->disclosure, "threats");
    if (!json_object_size(threats)) {
        return;
    }
    node_t *section = page_section(page, "threats", "Threats");
    node_t *table = outline_add(
        section, NODE_TABLE, "Threat|In this incident|As claimed|As it performed|Rests on", NULL);
    const char *key;
    json_t *threat;
    json_object_foreach (threats, key, threat) {
        add_threat(page, outline_add(table, NODE_ROW, NULL, NULL), key, threat);
    }
    page_note(
        section,
        "'As claimed' and 'as it performed' say how far the sandbox's layers cover the threat. "
        "As it performed, a layer that failed counts as 0.");
}
