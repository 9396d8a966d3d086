/* The order of the sections, the two writers that render them, and the parts that they share. */
#include "report/page/page.h"

#include "report/writer.h"

static void (*const sections[])(page_t *page) = {
    page_opening,      page_changes,  page_actions, page_chain,       page_actors,   page_activity,
    page_layers,       page_response, page_threats, page_credentials, page_impact,   page_unknowns,
    page_declarations, page_matches,  page_method,  page_timeline,    page_evidence, page_records,
};

static void write_page(buffer_t *out, const json_t *disclosure,
                       void (*render)(buffer_t *out, const node_t *document)) {
    arena_t arena = {0};
    wording_t wording = {&arena, disclosure};
    const char *title = wording_at(disclosure, "incident.title", "Agent sandbox incident");
    text_t heading = arena_format(&arena, "%s · Disclosure %s, revision %lld", title,
                                  wording_at(disclosure, "incident.id", ""),
                                  (long long)tree_integer(disclosure, "incident.revision"));
    page_t page = {
        .wording = &wording,
        .disclosure = disclosure,
        .arena = &arena,
        .document = outline_start(&arena, heading, tree_text(disclosure, "incident.tlp")),
    };
    TREE_EACH (source, tree_at(disclosure, "sources")) {
        map_put(&arena, &page.sources, tree_text(source, "path"), source);
    }
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        sections[i](&page);
    }
    render(out, page.document);
    arena_release(&arena);
}

static void write_html(buffer_t *out, const disclosure_t *disclosure) {
    write_page(out, disclosure->value, outline_write_html);
}

static void write_markdown(buffer_t *out, const disclosure_t *disclosure) {
    write_page(out, disclosure->value, outline_write_markdown);
}

const writer_t writer_html = {
    .name = "html",
    .file = "disclosure.html",
    .summary = "the report, to open in a browser",
    .write = write_html,
};

const writer_t writer_markdown = {
    .name = "markdown",
    .file = "disclosure.md",
    .summary = "the same, for a repository or a ticket",
    .write = write_markdown,
};

node_t *page_section(page_t *page, const char *anchor, const char *heading) {
    return outline_add(page->document, NODE_SECTION, heading, anchor);
}

void page_note(node_t *parent, const char *text) {
    outline_say(parent, NODE_PARAGRAPH, "%s", text)->name = TEXT("note");
}

void page_note_omitted(page_t *page, node_t *parent, size_t count) {
    if (count > PAGE_MOST_ROWS) {
        page_note(parent, arena_format(
                              page->arena, "These are the first %d of %s; disclosure.json has all.",
                              PAGE_MOST_ROWS, wording_number(page->wording, (int64_t)count))
                              .data);
    }
}

void page_table(page_t *page, node_t *parent, const char *subheading, const char *columns,
                const json_t *items, row_writer_t *write_row) {
    if (!json_array_size(items)) {
        return;
    }
    if (subheading) {
        outline_add(parent, NODE_SUBHEADING, subheading, NULL);
    }
    node_t *table = outline_add(parent, NODE_TABLE, columns, NULL);
    for (size_t i = 0; i < json_array_size(items) && i < PAGE_MOST_ROWS; i++) {
        write_row(page, outline_add(table, NODE_ROW, NULL, NULL), json_array_get(items, i));
    }
    page_note_omitted(page, parent, json_array_size(items));
}

json_t *page_sorted(const json_t *items, const char *member, const char *const *order,
                    size_t count) {
    json_t *sorted = json_array();
    for (size_t place = 0; place <= count; place++) {
        TREE_EACH (item, items) {
            int index = text_index(tree_text(item, member), order, count);
            if ((index < 0 ? count : (size_t)index) == place) {
                json_array_append(sorted, item);
            }
        }
    }
    return sorted;
}

node_t *page_cell(node_t *row) {
    return outline_add(row, NODE_CELL, NULL, NULL);
}

static node_t *cell_of(node_t *row, node_kind_t kind, text_t text) {
    node_t *cell = page_cell(row);
    if (text.size) {
        outline_add_text(cell, kind, text);
    }
    return cell;
}

node_t *page_text_cell(node_t *row, const json_t *item, const char *path) {
    return cell_of(row, NODE_TEXT, tree_text(item, path));
}

node_t *page_code_cell(node_t *row, const json_t *item, const char *path) {
    return cell_of(row, NODE_CODE, tree_text(item, path));
}

node_t *page_time_cell(page_t *page, node_t *row, const json_t *item, const char *path) {
    int64_t us = tree_time(item, path);
    return cell_of(row, NODE_TIME,
                   text_from(us == TIME_NONE ? "" : wording_time(page->wording, us)));
}

node_t *page_organisation_cell(page_t *page, node_t *row, const json_t *item, const char *path) {
    return cell_of(row, NODE_TEXT, text_from(wording_organisation(page->wording, item, path, "")));
}

/* Tones are the defender's: a refusal is good news. */
static const char *tone_of(text_t word) {
    static const char *const bad[] = {"bypassed", "absent",        "occurred", "may-be-live",
                                      "deleted",  "not-addressed", "sent-out", "contradicted",
                                      "critical", "high",          "overdue",  "did-not-work"};
    static const char *const warn[] = {"open",     "attempted", "partial",  "changed",
                                       "possible", "damaged",   "unread",   "gap",
                                       "limit",    "rewritten", "rejected", "suspect"};
    static const char *const good[] = {"held",    "refused", "addressed",
                                       "revoked", "expired", "worked"};
    if (text_index(word, bad, COUNT_OF(bad)) >= 0) {
        return "bad";
    }
    if (text_index(word, warn, COUNT_OF(warn)) >= 0) {
        return "warn";
    }
    return text_index(word, good, COUNT_OF(good)) >= 0 ? "good" : "plain";
}

static void separate(node_t *parent) {
    if (parent->last && parent->last->kind != NODE_BREAK) {
        outline_add(parent, NODE_TEXT, " ", NULL);
    }
}

void page_badge(page_t *page, node_t *parent, text_t word) {
    if (word.size) {
        separate(parent);
        outline_add(parent, NODE_BADGE, wording_spaced(page->wording, word), tone_of(word));
    }
}

void page_aside(node_t *parent, const char *text) {
    if (*text) {
        if (parent->last) {
            outline_add(parent, NODE_BREAK, NULL, NULL);
        }
        outline_add(parent, NODE_MUTED, text, NULL);
    }
}

void page_link(page_t *page, node_t *parent, const json_t *id) {
    const json_t *citation = wording_citation(page->wording, id);
    if (citation) {
        map_put(page->arena, &page->cited, json_text(id), (void *)citation);
        outline_add(parent, NODE_LINK, wording_at(citation, "label", ""),
                    arena_format(page->arena, "e-%s", json_string_value(id)).data);
    }
}

void page_cite(page_t *page, node_t *parent, const json_t *item) {
    const json_t *evidence = tree_at(item, "evidence");
    texts_t shown = {0};
    TREE_EACH (id, evidence) {
        text_t label = tree_text(wording_citation(page->wording, id), "label");
        if (wording_shows_evidence(evidence, id_index) && !texts_contain(shown, label)) {
            LIST_PUSH(page->arena, &shown, label);
            separate(parent);
            page_link(page, parent, id);
        }
    }
}

const char *page_list(page_t *page, const json_t *item, const char *path) {
    return wording_list(page->wording, tree_texts(page->arena, item, path), 6);
}

const json_t *page_way(page_t *page, const json_t *step) {
    return tree_find(tree_at(page->disclosure, "chain"), "step", json_text(wording_step_id(step)));
}

const char *page_step_title(page_t *page, const json_t *step) {
    texts_t kinds = {0};
    TREE_EACH (kind, tree_at(step, "kinds")) {
        static const char *const better[][2] = {
            {"re-entry", "got back in"},
            {"third-party", "third party reached"},
            {"canary-used", "planted credential used"},
            {"denied", "refused by the destination"},
            {"background", "process left running"},
        };
        const char *words = wording_spaced(page->wording, json_text(kind));
        for (size_t i = 0; i < COUNT_OF(better); i++) {
            words = text_is(json_text(kind), better[i][0]) ? better[i][1] : words;
        }
        bool plain = tree_is(kind, "", "reached") || tree_is(kind, "", "credential-used");
        if (!plain || tree_count(step, "kinds") == 1) {
            LIST_PUSH(page->arena, &kinds, text_from(words));
        }
    }
    return wording_capital(page->wording, texts_join(page->arena, kinds, ", ").data);
}
