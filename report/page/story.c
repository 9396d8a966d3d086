/* What the agents did: the chain, step by step and hop by hop; the actors; activity over time. */
#include "model/timeline.h"
#include "report/page/page.h"

static const char *reasons_in_words(page_t *page, const json_t *hop) {
    texts_t reasons = {0};
    TREE_EACH (name, tree_at(hop, "reasons")) {
        int reason = text_index(json_text(name), reason_names, REASON_COUNT);
        if (reason >= 0) {
            LIST_PUSH(page->arena, &reasons, text_from(reason_texts[reason]));
        }
    }
    return texts_join(page->arena, reasons, "; ").data;
}

static void write_hop(page_t *page, node_t *row, const json_t *hop) {
    const json_t *citation = wording_citation(page->wording, tree_at(hop, "event"));
    node_t *record = page_cell(row);
    page_link(page, record, tree_at(hop, "event"));
    page_aside(record, wording_organisation(page->wording, citation, "organisation", ""));
    node_t *what = page_code_cell(row, citation, "what");
    if (tree_is(citation, "outcome", "refused") || tree_is(citation, "outcome", "failed")) {
        page_badge(page, what, tree_text(citation, "outcome"));
    }
    node_t *link = page_cell(row);
    page_badge(page, link, tree_text(hop, "confidence"));
    if (tree_true(hop, "analyst")) {
        page_badge(page, link, TEXT("analyst's ruling"));
    }
    const json_t *via = wording_citation(page->wording, tree_at(hop, "via"));
    if (via) {
        outline_format(link, NODE_MUTED, " from %s: %s", wording_at(via, "label", ""),
                       reasons_in_words(page, hop));
    } else if (tree_is(citation, "kind", "tool_call")) {
        outline_add(link, NODE_MUTED, "The agent's call, as its transcript has it", NULL);
    }
}

static void add_step_summary(page_t *page, node_t *details, const json_t *step, size_t number) {
    node_t *summary = outline_add(details, NODE_SUMMARY, NULL, NULL);
    outline_format(summary, NODE_STRONG, "%zu.", number);
    if (tree_at(step, "time")) {
        outline_add(summary, NODE_TEXT, " ", NULL);
        outline_add(summary, NODE_TIME, wording_time(page->wording, tree_time(step, "time")), NULL);
    }
    outline_format(summary, NODE_TEXT, " %s",
                   wording_at(step, "text", page_step_title(page, step)));
    if (tree_count(step, "evidence")) {
        outline_add(summary, NODE_TEXT, " ", NULL);
        page_link(page, summary,
                  json_array_get(tree_at(step, "evidence"), tree_count(step, "evidence") - 1));
    }
    if (!tree_is(step, "outcome", "succeeded")) {
        page_badge(page, summary, tree_text(step, "outcome"));
    }
    if (tree_is(step, "corroboration", "contradicted")) {
        page_badge(page, summary, tree_text(step, "corroboration"));
    }
    if (tree_true(step, "analyst")) {
        page_badge(page, summary, TEXT("analyst's ruling"));
    }
    if (tree_integer(step, "repeats")) {
        outline_format(summary, NODE_MUTED, " (and %s more like it)",
                       wording_number(page->wording, tree_integer(step, "repeats")));
    }
}

static const char *standing_in_words(const json_t *step) {
    if (tree_is(step, "corroboration", "corroborated")) {
        return " Independent logs confirm that it ran.";
    }
    if (tree_is(step, "corroboration", "contradicted")) {
        return " Independent logs contradict the transcript.";
    }
    return tree_at(step, "corroboration") ? " No independent log covers it." : "";
}

static void add_step(page_t *page, node_t *parent, const json_t *step, size_t number) {
    node_t *details =
        outline_add(parent, NODE_DETAILS, NULL, arena_format(page->arena, "step-%zu", number).data);
    add_step_summary(page, details, step, number);
    node_t *about = outline_say(details, NODE_PARAGRAPH, "%s.", page_step_title(page, step));
    about->name = TEXT("note");
    if (tree_at(step, "call_id")) {
        outline_format(about, NODE_TEXT, " Call %s of %s.%s",
                       wording_at(step, "call", wording_at(step, "call_id", "")),
                       wording_who(step, "an agent"), standing_in_words(step));
    }
    if (tree_at(step, "command")) {
        outline_add_text(details, NODE_VERBATIM, tree_text(step, "command"));
    }
    const json_t *way = page_way(page, step);
    page_table(page, details, NULL, "Record|What it says|How it is linked", tree_at(way, "hops"),
               write_hop);
    if (tree_integer(way, "omitted")) {
        page_note(details, arena_format(page->arena, "The call caused %s.",
                                        wording_count(page->wording, tree_integer(way, "omitted"),
                                                      "more record"))
                               .data);
    }
}

static void add_steps(page_t *page, node_t *section) {
    outline_add(section, NODE_SUBHEADING, "The steps, each with its evidence", NULL);
    node_t *group = outline_add(section, NODE_GROUP, NULL, "steps");
    size_t count = 0;
    TREE_EACH (step, tree_at(page->disclosure, "steps")) {
        if (!tree_at(step, "fold") && ++count <= PAGE_MOST_ROWS) {
            add_step(page, group, step, count);
        }
    }
    page_note_omitted(page, section, count);
}

static void write_agent(page_t *page, node_t *row, const json_t *agent) {
    page_aside(page_text_cell(row, agent, "label"), wording_at(agent, "session", ""));
    page_aside(page_text_cell(row, agent, "model"), wording_at(agent, "harness", ""));
    outline_say(row, NODE_CELL, "%s", wording_number(page->wording, tree_integer(agent, "calls")));
    outline_say(row, NODE_CELL, "%s",
                tree_count(agent, "reached") ? page_list(page, agent, "reached") : "None seen");
}

static void add_totals(page_t *page, node_t *section, const json_t *agents) {
    int64_t calls = 0;
    TREE_EACH (agent, agents) {
        calls += tree_integer(agent, "calls");
    }
    int64_t strays = 0;
    TREE_EACH (step, json_array_size(agents) ? tree_at(page->disclosure, "steps") : NULL) {
        strays += tree_at(step, "actor") != NULL;
    }
    int64_t steps = (int64_t)tree_count(page->disclosure, "steps") - strays;
    int64_t unfolded = (int64_t)tree_count(page->disclosure, "chain");
    node_t *lead = outline_add(section, NODE_PARAGRAPH, NULL, NULL);
    if (json_array_size(agents)) {
        outline_format(lead, NODE_TEXT, "%s made %s, of which %s %s on this report.",
                       wording_count(page->wording, (int64_t)json_array_size(agents), "agent"),
                       wording_count(page->wording, calls, "tool call"),
                       steps ? wording_number(page->wording, steps) : "none",
                       steps > 1 ? "bear" : "bears");
    } else {
        outline_format(
            lead, NODE_TEXT,
            "There is no transcript. This follows the suspect actors through %s in the logs.",
            wording_count(page->wording, steps, "request"));
    }
    if (strays) {
        outline_format(lead, NODE_TEXT, " It also follows %s that no transcript explains.",
                       wording_count(page->wording, strays, "suspect request"));
    }
    if (unfolded < steps + strays) {
        outline_format(lead, NODE_TEXT, " With repeats folded, they make %s.",
                       wording_count(page->wording, unfolded, "step"));
    }
}

void page_chain(page_t *page) {
    const json_t *agents = tree_at(page->disclosure, "agents");
    size_t steps = tree_count(page->disclosure, "steps");
    if (!json_array_size(agents) && !steps) {
        return;
    }
    node_t *section = page_section(page, "chain", "The chain");
    add_totals(page, section, agents);
    if (steps) {
        page_draw_swimlanes(page, section);
        add_steps(page, section);
    }
    page_table(page, section, "The agents", "Agent|Model|Calls|Hosts reached outside", agents,
               write_agent);
}

static void write_actor(page_t *page, node_t *row, const json_t *actor) {
    node_t *name = page_text_cell(row, actor, "label");
    if (tree_true(actor, "suspect")) {
        page_badge(page, name, TEXT("suspect"));
    }
    node_t *cell = page_text_cell(row, actor, "text");
    page_cite(page, cell, actor);
    page_aside(cell, wording_at(actor, "may_mix", ""));
    page_aside(outline_say(row, NODE_CELL, "%s", page_list(page, actor, "addresses")),
               page_list(page, actor, "user_agents"));
    page_time_cell(page, row, actor, "from");
    page_time_cell(page, row, actor, "to");
}

void page_actors(page_t *page) {
    const json_t *actors = tree_at(page->disclosure, "actors");
    if (json_array_size(actors)) {
        node_t *section = page_section(page, "actors", "Who was active");
        page_note(section,
                  "Requests are grouped by credential, address, user agent and protocol "
                  "version. A group is not an identity, and being listed is no accusation.");
        page_table(page, section, NULL, "Actor|What it did|From|First|Last", actors, write_actor);
    }
}

void page_activity(page_t *page) {
    const json_t *activity = tree_at(page->disclosure, "activity");
    if (!activity) {
        return;
    }
    node_t *section = page_section(page, "activity", "Activity over time");
    texts_t totals = {0};
    TREE_EACH (series, tree_at(activity, "series")) {
        int64_t total = 0;
        TREE_EACH (count, tree_at(series, "counts")) {
            total += json_integer_value(count);
        }
        LIST_PUSH(page->arena, &totals,
                  arena_format(page->arena, "%s: %s", page_series_name(page, series),
                               wording_number(page->wording, total)));
    }
    outline_say(section, NODE_PARAGRAPH, "%s. %s", texts_join(page->arena, totals, ". ").data,
                tree_count(page->disclosure, "agents")
                    ? "Only requests traced to a tool call count, once for each log that saw them."
                    : "Everyone's requests count, once for each log that saw them.");
    page_draw_activity(page, section);
}
