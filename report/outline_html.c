/* An outline as one HTML page, in the frame of report/assets/page.html. The policy allows only the
 * page's own styles and script, by their digests. */
#include "base/asset.h"
#include "base/digest.h"
#include "report/escape.h"
#include "report/outline.h"

/* In these, $t stands for a node's text and $n for its name, escaped; $h for its text as it is. */
static const struct {
    const char *open;
    const char *close;
} markup[NODE_KIND_COUNT] = {
    [NODE_DOCUMENT] = {"", ""},
    [NODE_TITLE] = {"<h1>", "</h1>\n"},
    [NODE_SECTION] = {"<section id=\"$n\">\n<h2>$t</h2>\n", "</section>\n"},
    [NODE_SUBHEADING] = {"<h3>$t", "</h3>\n"},
    [NODE_PARAGRAPH] = {"<p class=\"$n\">", "</p>\n"},
    [NODE_LIST] = {"<ul>\n", "</ul>\n"},
    [NODE_ITEM] = {"<li>", "</li>\n"},
    [NODE_FACTS] = {"<dl class=\"$n\">\n", "</dl>\n"},
    [NODE_FACT] = {"<div><dt>$t</dt><dd>", "</dd></div>\n"},
    [NODE_TABLE] = {"<table class=\"$n\">\n", "</tbody></table>\n"},
    [NODE_ROW] = {"<tr class=\"$n\">", "</tr>\n"},
    [NODE_CELL] = {"<td>", "</td>"},
    [NODE_DETAILS] = {"<details id=\"$n\">", "</details>\n"},
    [NODE_SUMMARY] = {"<summary>", "</summary>\n"},
    [NODE_VERBATIM] = {"<pre>$t", "</pre>\n"},
    [NODE_GROUP] = {"<div class=\"$n\">\n", "</div>\n"},
    [NODE_EXTRA] = {"<div>", "</div>\n"},
    [NODE_FIGURE] = {"$h", "\n"},
    [NODE_TEXT] = {"$t", ""},
    [NODE_STRONG] = {"<strong>$t", "</strong>"},
    [NODE_MUTED] = {"<small>$t", "</small>"},
    [NODE_CODE] = {"<code>$t", "</code>"},
    [NODE_TIME] = {"<span class=\"time\">$t", "</span>"},
    [NODE_BADGE] = {"<span class=\"badge $n\">$t", "</span>"},
    [NODE_LINK] = {"<a class=\"ref\" href=\"#$n\">$t", "</a>"},
    [NODE_BREAK] = {"<br>", ""},
};

static void write_markup(buffer_t *out, const char *pattern, const node_t *node) {
    for (; *pattern; pattern++) {
        if (*pattern != '$') {
            buffer_add_byte(out, *pattern);
        } else if (*++pattern == 'h') {
            buffer_add(out, node->text);
        } else {
            escape_html(out, *pattern == 't' ? node->text : node->name);
        }
    }
}

static void write_node(buffer_t *out, const node_t *node);

static void write_children(buffer_t *out, const node_t *node) {
    for (const node_t *child = node->first; child; child = child->next) {
        write_node(out, child);
    }
}

/* Each cell carries its column's name, which a narrow screen shows in place of the heading. */
static void write_table(buffer_t *out, const node_t *table) {
    buffer_add_string(out, "<thead><tr>");
    for (text_t columns = table->text; columns.size;) {
        buffer_add_string(out, "<th scope=\"col\">");
        escape_html(out, text_cut(&columns, '|'));
        buffer_add_string(out, "</th>");
    }
    buffer_add_string(out, "</tr></thead><tbody>\n");
    for (const node_t *row = table->first; row; row = row->next) {
        write_markup(out, markup[NODE_ROW].open, row);
        text_t columns = table->text;
        for (const node_t *cell = row->first; cell; cell = cell->next) {
            buffer_add_string(out, "<td data-th=\"");
            escape_html(out, text_cut(&columns, '|'));
            buffer_add_string(out, "\">");
            write_children(out, cell);
            buffer_add_string(out, markup[NODE_CELL].close);
        }
        buffer_add_string(out, markup[NODE_ROW].close);
    }
}

static void write_node(buffer_t *out, const node_t *node) {
    write_markup(out, markup[node->kind].open, node);
    if (node->kind == NODE_TABLE) {
        write_table(out, node);
    } else {
        write_children(out, node);
    }
    buffer_add_string(out, markup[node->kind].close);
}

static void write_contents(buffer_t *out, const node_t *document) {
    for (const node_t *node = document->first; node; node = node->next) {
        if (node->kind == NODE_SECTION) {
            write_markup(out, "<li><a href=\"#$n\">$t</a></li>", node);
        }
    }
}

static void write_digest(buffer_t *out, text_t contents) {
    arena_t arena = {0};
    digest_t digest = digest_of(contents);
    buffer_add(out,
               base64_encode(&arena, (text_t){(const char *)digest.bytes, sizeof digest.bytes}));
    arena_release(&arena);
}

/* The label also goes in the margins of each printed page, which only a style can reach. */
static void make_styles(buffer_t *styles, text_t label) {
    buffer_add(styles, asset_get("report/assets/report.css"));
    buffer_add_string(styles, ":root { --label: \"");
    for (size_t i = 0; i < label.size; i++) {
        buffer_format(styles, "\\%x ", (uint8_t)label.data[i]);
    }
    buffer_add_string(styles, "\"; }\n");
}

static void fill_slot(buffer_t *out, text_t slot, const node_t *document, text_t styles) {
    text_t script = asset_get("report/assets/report.js");
    if (text_is(slot, "title") || text_is(slot, "label")) {
        escape_html(out, text_is(slot, "title") ? document->text : document->name);
    } else if (text_is(slot, "styles") || text_is(slot, "script")) {
        buffer_add(out, text_is(slot, "styles") ? styles : script);
    } else if (text_is(slot, "styles-digest") || text_is(slot, "script-digest")) {
        write_digest(out, text_is(slot, "styles-digest") ? styles : script);
    } else if (text_is(slot, "contents")) {
        write_contents(out, document);
    } else {
        write_node(out, document);
    }
}

void outline_write_html(buffer_t *out, const node_t *document) {
    buffer_t styles = {0};
    make_styles(&styles, document->name);
    text_t page = asset_get("report/assets/page.html");
    for (size_t at; (at = text_find(page, TEXT("{{"))) != TEXT_NOT_FOUND;) {
        buffer_add(out, text_slice(page, 0, at));
        page = text_skip(page, at + 2);
        fill_slot(out, text_cut(&page, '}'), document, buffer_text(&styles));
        text_take(&page, TEXT("}"));
    }
    buffer_add(out, page);
    buffer_release(&styles);
}
