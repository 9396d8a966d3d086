/* The appendices: the timeline, the files of evidence, and the records that the report cites. */
#include "report/page/page.h"

/* Bytes of excerpts on one page, which keeps it to a few megabytes however they must be escaped. */
#define EXCERPT_BUDGET ((size_t)500 * 1000)

static void add_source_line(page_t *page, node_t *cell, const json_t *event) {
    if (tree_at(wording_citation(page->wording, tree_at(event, "id")), "what")) {
        page_link(page, cell, tree_at(event, "id"));
    } else {
        const json_t *source = map_get(&page->sources, tree_text(event, "source"));
        outline_format(cell, NODE_MUTED, "%s:%lld", wording_at(source, "label", ""),
                       (long long)tree_integer(event, "line"));
    }
}

static void add_event(page_t *page, node_t *table, const json_t *event) {
    text_t facets = arena_format(page->arena, "kind:%s outcome:%s", wording_at(event, "kind", ""),
                                 wording_at(event, "outcome", ""));
    node_t *row = outline_add(table, NODE_ROW, NULL, facets.data);
    page_time_cell(page, row, event, "time");
    page_text_cell(row, event, tree_at(event, "agent") ? "agent" : "actor");
    node_t *what = page_code_cell(row, event, "what");
    if (tree_is(event, "outcome", "refused") || tree_is(event, "outcome", "failed")) {
        page_badge(page, what, tree_text(event, "outcome"));
    }
    if (tree_is(event, "corroboration", "contradicted")) {
        page_badge(page, what, tree_text(event, "corroboration"));
    }
    if (tree_integer(event, "count") > 1) {
        outline_format(what, NODE_MUTED, " (%s times)",
                       wording_number(page->wording, tree_integer(event, "count")));
    }
    add_source_line(page, page_cell(row), event);
}

void page_timeline(page_t *page) {
    const json_t *timeline = tree_at(page->disclosure, "timeline");
    if (!tree_count(timeline, "rows")) {
        return;
    }
    node_t *section = page_section(page, "timeline", "Timeline");
    int64_t events = tree_integer(timeline, "events");
    int64_t omitted = tree_integer(timeline, "omitted");
    node_t *lead = outline_say(
        section, NODE_PARAGRAPH, "%s: %s.", wording_count(page->wording, events, "event"),
        tree_count(page->disclosure, "agents") ? "the tool calls, and the requests traced to them"
                                               : "what the logs record, whoever did it");
    if ((int64_t)tree_count(timeline, "rows") < events - omitted) {
        outline_add(lead, NODE_TEXT, " Repeats, by any agent, are folded into their first row.",
                    NULL);
    }
    if (omitted) {
        outline_format(lead, NODE_TEXT,
                       " For length, %s of the later ones are left out; "
                       "'sandtrail events' lists all.",
                       wording_number(page->wording, omitted));
    }
    node_t *table = outline_add(section, NODE_TABLE, "Time|Who|What|Record", "filtered");
    TREE_EACH (event, tree_at(timeline, "rows")) {
        add_event(page, table, event);
    }
}

static void write_source(page_t *page, node_t *row, const json_t *source) {
    page_aside(page_text_cell(row, source, "label"),
               wording_organisation(page->wording, source, "organisation", ""));
    node_t *file = page_code_cell(row, source, "path");
    outline_add(file, NODE_BREAK, NULL, NULL);
    outline_add(file, NODE_CODE, wording_at(source, "sha256", ""), NULL);
    page_aside(outline_say(row, NODE_CELL, "%s", wording_at(source, "format", "not read")),
               wording_count(page->wording, tree_integer(source, "size"), "byte"));
    node_t *account =
        outline_say(row, NODE_CELL, "%s",
                    wording_count(page->wording, tree_integer(source, "events"), "event"));
    page_aside(account,
               arena_format(page->arena, "%s: %s skipped, %s damaged",
                            wording_count(page->wording, tree_integer(source, "records"), "record"),
                            wording_number(page->wording, tree_integer(source, "skipped")),
                            wording_number(page->wording, tree_integer(source, "damaged")))
                   .data);
}

/* Damage is listed place by place. Sound records that make no event are summed by reason. */
static void add_notes(page_t *page, node_t *section) {
    node_t *table = NULL;
    size_t count = 0;
    map_t skipped = {0};
    TREE_EACH (source, tree_at(page->disclosure, "sources")) {
        TREE_EACH (note, tree_at(source, "notes")) {
            if (tree_is(note, "kind", "skipped")) {
                *(int64_t *)map_obtain(page->arena, &skipped, tree_text(note, "reason"),
                                       sizeof(int64_t)) += tree_integer(note, "count");
            } else if (++count <= PAGE_MOST_ROWS) {
                if (!table) {
                    outline_add(section, NODE_SUBHEADING, "Damage, gaps and assumptions", NULL);
                    table = outline_add(section, NODE_TABLE, "File|Kind|Reason|Records", NULL);
                }
                node_t *row = outline_add(table, NODE_ROW, NULL, NULL);
                node_t *place = page_text_cell(row, source, "label");
                if (tree_integer(note, "line")) {
                    outline_format(place, NODE_TEXT, ":%lld",
                                   (long long)tree_integer(note, "line"));
                }
                page_badge(page, page_cell(row), tree_text(note, "kind"));
                page_text_cell(row, note, "reason");
                outline_say(row, NODE_CELL, "%s",
                            wording_number(page->wording, tree_integer(note, "count")));
            }
        }
    }
    page_note_omitted(page, section, count);
    texts_t reasons = {0};
    LIST_EACH (map_entry_t, entry, skipped.entries) {
        LIST_PUSH(page->arena, &reasons,
                  arena_format(page->arena, "%.*s (%s)", TEXT_ARG(entry->key),
                               wording_number(page->wording, *(int64_t *)entry->value)));
    }
    if (reasons.count) {
        page_note(section, arena_format(page->arena, "Sound records that were skipped: %s.",
                                        wording_list(page->wording, reasons, 20))
                               .data);
    }
}

static const char *clock_in_words(page_t *page, const json_t *clock) {
    if (!clock || tree_is(clock, "basis", "reference")) {
        return clock ? "The reference" : "";
    }
    if (tree_is(clock, "basis", "too-few-traces")) {
        return "Not corrected: too little to go by";
    }
    double correction_s = 0 - json_number_value(tree_at(clock, "offset_s"));
    const char *amount =
        correction_s == 0 ? "None needed" : arena_format(page->arena, "%+g s", correction_s).data;
    if (tree_is(clock, "basis", "stated")) {
        return arena_format(page->arena, "%s, as the case file states", amount).data;
    }
    return arena_format(
               page->arena, "%s (± %g s, from %s)", amount,
               json_number_value(tree_at(clock, "uncertainty_s")),
               wording_count(page->wording, tree_integer(clock, "votes"), "matching record"))
        .data;
}

static void write_coverage(page_t *page, node_t *row, const json_t *coverage) {
    page_code_cell(row, coverage, "stream");
    node_t *period = outline_say(
        row, NODE_CELL, "%s",
        wording_period(page->wording, tree_time(coverage, "from"), tree_time(coverage, "to")));
    TREE_EACH (gap, tree_at(coverage, "gaps")) {
        if (gap_index < 5) {
            page_aside(period, wording_at(gap, "text", ""));
        }
    }
    const json_t *source =
        tree_find(tree_at(page->disclosure, "sources"), "stream", tree_text(coverage, "stream"));
    outline_say(row, NODE_CELL, "%s",
                clock_in_words(page, tree_find(tree_at(page->disclosure, "clocks"), "source",
                                               tree_text(source, "path"))));
}

void page_evidence(page_t *page) {
    const json_t *sources = tree_at(page->disclosure, "sources");
    if (!json_array_size(sources)) {
        return;
    }
    node_t *section = page_section(page, "evidence", "The evidence");
    page_table(page, section, "What each log covers", "Log|Period and gaps|Correction to its clock",
               tree_at(page->disclosure, "coverage"), write_coverage);
    page_table(page, section, "The files", "Cited as|File and SHA-256|Format|Read", sources,
               write_source);
    add_notes(page, section);
}

static void add_excerpts(page_t *page, node_t *details, const json_t *citation, size_t *spent) {
    if (tree_at(citation, "output")) {
        page_note(details, "The result, as the transcript has it:");
        outline_add_text(details, NODE_VERBATIM, tree_text(citation, "output"));
        *spent += tree_text(citation, "output").size;
    }
    TREE_EACH (excerpt, tree_at(citation, "excerpts")) {
        page_note(details, arena_format(page->arena, "The original, redacted, from line %lld:",
                                        (long long)tree_integer(excerpt, "line"))
                               .data);
        outline_add_text(details, NODE_VERBATIM, tree_text(excerpt, "excerpt"));
        *spent += tree_text(excerpt, "excerpt").size;
    }
}

static void add_record(page_t *page, node_t *group, const map_entry_t *entry, size_t *spent) {
    const json_t *citation = entry->value;
    node_t *details = outline_add(group, NODE_DETAILS, NULL,
                                  arena_format(page->arena, "e-%.*s", TEXT_ARG(entry->key)).data);
    node_t *summary = outline_add(details, NODE_SUMMARY, NULL, NULL);
    outline_add(summary, NODE_STRONG, wording_at(citation, "label", ""), NULL);
    outline_add(summary, NODE_TEXT, " ", NULL);
    outline_add(summary, NODE_CODE, wording_at(citation, "what", wording_at(citation, "kind", "")),
                NULL);
    node_t *place = outline_add(details, NODE_PARAGRAPH, NULL, "note");
    int64_t offset = tree_integer(citation, "offset");
    outline_add(place, NODE_CODE, wording_at(citation, "source", ""), NULL);
    outline_format(place, NODE_TEXT,
                   ", line %lld, bytes %lld to %lld, at %s. Event %.*s. File's SHA-256 ",
                   (long long)tree_integer(citation, "line"), (long long)offset,
                   (long long)offset + tree_integer(citation, "size"),
                   wording_at(citation, "time", "an unknown time"), TEXT_ARG(entry->key));
    outline_add(place, NODE_CODE, wording_at(citation, "sha256", ""), NULL);
    if (*spent < EXCERPT_BUDGET) {
        add_excerpts(page, outline_add(details, NODE_EXTRA, NULL, NULL), citation, spent);
    }
}

static int compare_records(const void *left, const void *right) {
    const map_entry_t *a = left;
    const map_entry_t *b = right;
    int order = text_compare(tree_text(a->value, "source"), tree_text(b->value, "source"));
    order =
        order ? order : COMPARE(tree_integer(a->value, "offset"), tree_integer(b->value, "offset"));
    return order ? order : text_compare(a->key, b->key);
}

/* It comes last, and so may sort the map that nothing will look into again. */
void page_records(page_t *page) {
    if (!page->cited.entries.count) {
        return;
    }
    node_t *section = page_section(page, "records", "Cited records");
    page_note(section, "Lines and bytes count from the start of the unpacked file. With the store, "
                       "'sandtrail explain' shows any event whole.");
    node_t *group = outline_add(section, NODE_GROUP, NULL, "records");
    size_t spent = 0;
    LIST_SORT(&page->cited.entries, compare_records);
    LIST_EACH (map_entry_t, entry, page->cited.entries) {
        add_record(page, group, entry, &spent);
    }
    if (spent >= EXCERPT_BUDGET) {
        page_note(outline_add(section, NODE_EXTRA, NULL, NULL),
                  "For length, the later records have no excerpt here; disclosure.json has more.");
    }
}
