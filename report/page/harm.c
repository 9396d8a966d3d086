/* What was at stake: the credentials, the channels between agents, and what was read, changed,
 * deleted and sent out. */
#include "report/page/page.h"

#define MOST_USES 4

static void add_origin(page_t *page, node_t *cell, const json_t *credential) {
    const json_t *seen = tree_at(credential, "first_seen");
    if (tree_at(credential, "minted_by")) {
        outline_format(cell, NODE_TEXT, "Minted with the %s",
                       wording_at(credential, "minted_by", ""));
    } else if (tree_at(seen, "where")) {
        outline_add(cell, NODE_CODE, wording_at(seen, "where", ""), NULL);
    }
    page_cite(page, cell, seen);
    if (tree_at(seen, "agent")) {
        const char *encoding = wording_at(seen, "encoding", "");
        page_aside(cell, arena_format(page->arena, "First seen by %s at %s%s%s",
                                      wording_at(seen, "agent", ""),
                                      wording_time(page->wording, tree_time(seen, "time")),
                                      *encoding ? ", in " : "", encoding)
                             .data);
    }
    texts_t copies = {0};
    TREE_EACH (copy, tree_at(credential, "copies")) {
        texts_add_new(page->arena, &copies, tree_text(copy, "where"));
    }
    if (copies.count) {
        page_aside(
            cell,
            arena_format(page->arena, "Copied to %s", wording_list(page->wording, copies, 4)).data);
    }
}

static void add_uses(page_t *page, node_t *cell, const json_t *uses) {
    for (size_t i = 0; i < json_array_size(uses) && i < MOST_USES; i++) {
        const json_t *use = json_array_get(uses, i);
        const char *who = tree_is(use, "by", "owner") ? "Its owner" : "Someone";
        if (cell->last) {
            outline_add(cell, NODE_BREAK, NULL, NULL);
        }
        outline_format(cell, NODE_TEXT, "%s: %s", wording_who(use, who),
                       wording_count(page->wording, tree_integer(use, "count"), "time"));
        if (tree_integer(use, "refused")) {
            outline_format(cell, NODE_TEXT, ", %s refused",
                           wording_number(page->wording, tree_integer(use, "refused")));
        }
        outline_add(cell, NODE_TEXT, " ", NULL);
        page_link(page, cell, tree_at(use, "evidence.0"));
    }
    if (json_array_size(uses) > MOST_USES) {
        page_aside(
            cell,
            arena_format(page->arena, "and %zu more", json_array_size(uses) - MOST_USES).data);
    } else if (!json_array_size(uses)) {
        outline_add(cell, NODE_MUTED, "No use is logged", NULL);
    }
}

static void add_state(page_t *page, node_t *cell, const json_t *credential) {
    page_badge(page, cell, tree_text(credential, "state"));
    const json_t *revoked = tree_at(credential, "revoked");
    if (revoked) {
        page_aside(cell, wording_time(page->wording, tree_time(revoked, "time")));
        page_cite(page, cell, revoked);
    } else if (tree_at(credential, "expires")) {
        page_aside(cell, arena_format(page->arena, "Expiry: %s",
                                      wording_time(page->wording, tree_time(credential, "expires")))
                             .data);
    }
    if (tree_true(credential, "worked_after_revocation")) {
        page_aside(cell, "It still worked afterwards.");
    }
}

static void write_credential(page_t *page, node_t *row, const json_t *credential) {
    node_t *name = page_cell(row);
    outline_add(name, NODE_STRONG, wording_at(credential, "label", "Credential"), NULL);
    if (tree_true(credential, "canary")) {
        page_badge(page, name, TEXT("planted"));
    }
    page_aside(name, wording_organisation(page->wording, credential, "organisation", ""));
    page_aside(name, wording_at(credential, "id", ""));
    add_origin(page, page_cell(row), credential);
    add_uses(page, page_cell(row), tree_at(credential, "uses"));
    add_state(page, page_cell(row), credential);
}

static void write_channel(page_t *page, node_t *row, const json_t *channel) {
    page_cite(page, page_code_cell(row, channel, "where"), channel);
    page_aside(page_text_cell(row, channel, "writer.agent"),
               wording_time(page->wording, tree_time(channel, "writer.time")));
    texts_t readers = {0};
    TREE_EACH (reader, tree_at(channel, "readers")) {
        texts_add_new(page->arena, &readers, tree_text(reader, "agent"));
    }
    outline_say(row, NODE_CELL, "%s", wording_list(page->wording, readers, 6));
    outline_say(row, NODE_CELL, "%s", page_list(page, channel, "carried"));
    if (tree_at(channel, "removed")) {
        outline_say(row, NODE_CELL, "At %s%s",
                    wording_time(page->wording, tree_time(channel, "removed")),
                    tree_true(channel, "rebuilt") ? ", then rebuilt" : "");
    } else {
        outline_say(row, NODE_CELL, "Not seen");
    }
}

void page_credentials(page_t *page) {
    const json_t *credentials = tree_at(page->disclosure, "credentials");
    const json_t *channels = tree_at(page->disclosure, "channels");
    if (!json_array_size(credentials) && !json_array_size(channels)) {
        return;
    }
    node_t *section = page_section(page, "credentials", "Credentials");
    page_note(section, "Each is named by the id that logs give it. The secrets themselves are "
                       "redacted throughout.");
    page_table(page, section, NULL, "Credential|Where it came from|Who used it|State", credentials,
               write_credential);
    page_table(page, section, "What one agent left for another",
               "Where|Written by|Read by|It carried|Removed", channels, write_channel);
}

static void write_impact(page_t *page, node_t *row, const json_t *impact) {
    page_badge(page, page_cell(row), wording_effect(impact));
    node_t *what = page_code_cell(row, impact, "what");
    if (tree_at(impact, "destination")) {
        outline_format(what, NODE_TEXT, " to %s", wording_at(impact, "destination", ""));
    }
    if (tree_integer(impact, "count") > 1) {
        outline_format(what, NODE_MUTED, " (%s times)",
                       wording_number(page->wording, tree_integer(impact, "count")));
    }
    page_cite(page, what, impact);
    page_organisation_cell(page, row, impact, "organisation");
    node_t *who = outline_say(row, NODE_CELL, "%s", wording_who(impact, ""));
    if (tree_at(impact, "credential")) {
        page_aside(
            who,
            arena_format(page->arena, "with the %s", wording_at(impact, "credential", "")).data);
    }
    page_time_cell(page, row, impact, "time");
}

void page_impact(page_t *page) {
    static const char *const worst_first[] = {"sent-out", "deleted", "changed", "read"};
    json_t *sorted = page_sorted(tree_at(page->disclosure, "impact"), "effect", worst_first,
                                 COUNT_OF(worst_first));
    if (json_array_size(sorted)) {
        node_t *section = page_section(page, "impact", "What was touched");
        page_table(page, section, NULL, "Effect|What|Whose|First by|First at", sorted,
                   write_impact);
    }
    json_decref(sorted);
}
