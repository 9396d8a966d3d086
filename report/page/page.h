/* The disclosure as a document for people. Each section adds to one outline, from the disclosure
 * value alone, and leaves itself out when it has nothing to say. */
#pragma once

#include "base/map.h"
#include "report/outline.h"
#include "report/wording.h"

/* A list shows this many entries; disclosure.json holds the rest. */
#define PAGE_MOST_ROWS 60

typedef struct {
    const wording_t *wording;
    const json_t *disclosure;
    arena_t *arena;
    node_t *document;
    map_t cited;   /* event id to citation, for each that the page links to */
    map_t sources; /* path to the item of `sources` */
} page_t;

typedef void row_writer_t(page_t *page, node_t *row, const json_t *item);

node_t *page_section(page_t *page, const char *anchor, const char *heading);
/* A table with a row for each item, and a note of any left out. Adds nothing, not even the
 * subheading, when there are none. `subheading` may be NULL. */
void page_table(page_t *page, node_t *parent, const char *subheading, const char *columns,
                const json_t *items, row_writer_t *write_row);
/* A new array of the items, by the place of their `member` among `order`; others come last. */
json_t *page_sorted(const json_t *items, const char *member, const char *const *order,
                    size_t count);
/* A remark in smaller type. */
void page_note(node_t *parent, const char *text);
void page_note_omitted(page_t *page, node_t *parent, size_t count);

node_t *page_cell(node_t *row);
node_t *page_text_cell(node_t *row, const json_t *item, const char *path);
node_t *page_code_cell(node_t *row, const json_t *item, const char *path);
node_t *page_time_cell(page_t *page, node_t *row, const json_t *item, const char *path);
node_t *page_organisation_cell(page_t *page, node_t *row, const json_t *item, const char *path);

/* A word of the vocabulary, in its tone. Adds nothing for the empty text. */
void page_badge(page_t *page, node_t *parent, text_t word);
/* A second line in a cell, in smaller type. Adds nothing for the empty text. */
void page_aside(node_t *parent, const char *text);
/* A link to one event's record, and links to the first of an item's `evidence`. */
void page_link(page_t *page, node_t *parent, const json_t *id);
void page_cite(page_t *page, node_t *parent, const json_t *item);
/* The strings of an array as a list in words. */
const char *page_list(page_t *page, const json_t *item, const char *path);
/* A step's entry in `chain`, or NULL. */
const json_t *page_way(page_t *page, const json_t *step);
/* The kinds of a step, in words. */
const char *page_step_title(page_t *page, const json_t *step);

/* What a series of `activity` counts. */
const char *page_series_name(page_t *page, const json_t *series);

/* The sections, in order. */
void page_opening(page_t *page);
void page_changes(page_t *page);
void page_actions(page_t *page);
void page_chain(page_t *page);
void page_actors(page_t *page);
void page_activity(page_t *page);
void page_layers(page_t *page);
void page_response(page_t *page);
void page_threats(page_t *page);
void page_credentials(page_t *page);
void page_impact(page_t *page);
void page_unknowns(page_t *page);
void page_declarations(page_t *page);
void page_matches(page_t *page);
void page_method(page_t *page);
void page_timeline(page_t *page);
void page_evidence(page_t *page);
void page_records(page_t *page);

/* The figures, as SVG. */
void page_draw_swimlanes(page_t *page, node_t *parent);
void page_draw_activity(page_t *page, node_t *parent);
/* Appends a text element. */
void svg_text(buffer_t *out, int x, int y, const char *attributes, text_t text);
/* At most `characters` of a text, with an ellipsis if that is not all. */
text_t svg_fit(arena_t *arena, const char *text, size_t characters);
