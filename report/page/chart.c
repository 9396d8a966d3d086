/* The chart of activity over time: one row of bars for each series, all on one scale. */
#include "report/escape.h"
#include "report/page/page.h"

enum {
    WIDTH = 1080,
    LEFT = 220,
    PLOT = WIDTH - LEFT - 10,
    TOP = 22,
    ROW = 50,
    TALLEST = 40,
    MOST_SERIES = 8,
};

void svg_text(buffer_t *out, int x, int y, const char *attributes, text_t text) {
    buffer_format(out, "<text x=\"%d\" y=\"%d\" %s>", x, y, attributes);
    escape_html(out, text);
    buffer_add_string(out, "</text>");
}

text_t svg_fit(arena_t *arena, const char *text, size_t characters) {
    text_t whole = text_from(text);
    return whole.size <= characters
               ? whole
               : arena_format(arena, "%.*s…", TEXT_ARG(text_shorten(whole, characters - 1)));
}

const char *page_series_name(page_t *page, const json_t *series) {
    if (!tree_is(series, "name", "requests")) {
        return tree_is(series, "name", "calls") ? "Tool calls" : "Refused requests";
    }
    const char *name = wording_organisation(page->wording, series, "organisation", NULL);
    return name ? arena_format(page->arena, "Requests at %s", name).data : "Requests";
}

static int64_t highest_count(const json_t *all) {
    int64_t highest = 1;
    TREE_EACH (series, all) {
        TREE_EACH (count, tree_at(series, "counts")) {
            highest = json_integer_value(count) > highest ? json_integer_value(count) : highest;
        }
    }
    return highest;
}

static void draw_series(page_t *page, buffer_t *out, const json_t *series, int base,
                        int64_t highest) {
    svg_text(out, 0, base - 4, "", svg_fit(page->arena, page_series_name(page, series), 32));
    buffer_format(out, "<line class=\"axis\" x1=\"0\" x2=\"%d\" y1=\"%d\" y2=\"%d\"/>", LEFT + PLOT,
                  base, base);
    double step = (double)PLOT / (double)tree_count(series, "counts");
    TREE_EACH (count, tree_at(series, "counts")) {
        if (json_integer_value(count)) {
            int height = 1 + (int)(json_integer_value(count) * (TALLEST - 1) / highest);
            buffer_format(out,
                          "<rect class=\"bar\" x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\"/>",
                          LEFT + step * (double)count_index, base - height, step - 1.5, height);
        }
    }
    buffer_add_byte(out, '\n');
}

static void draw_moment(buffer_t *out, double share, int bottom, const char *style,
                        const char *label, bool label_after) {
    if (share >= 0 && share <= 1) {
        int x = LEFT + (int)(share * PLOT);
        buffer_format(out, "<line class=\"%s dashed\" x1=\"%d\" x2=\"%d\" y1=\"4\" y2=\"%d\"/>",
                      style, x, x, bottom);
        buffer_format(out, "<text class=\"%s halo\" x=\"%d\" y=\"14\" text-anchor=\"%s\">%s</text>",
                      style, label_after ? x + 5 : x - 5, label_after ? "start" : "end", label);
    }
}

static double share_of(int64_t us, int64_t from_us, int64_t to_us) {
    return us == TIME_NONE ? -1 : (double)(us - from_us) / (double)(to_us - from_us);
}

void page_draw_activity(page_t *page, node_t *parent) {
    const json_t *activity = tree_at(page->disclosure, "activity");
    const json_t *all = tree_at(activity, "series");
    int rows = (int)(json_array_size(all) < MOST_SERIES ? json_array_size(all) : MOST_SERIES);
    int bottom = TOP + rows * ROW;
    int64_t highest = highest_count(all);
    int64_t bucket_us = tree_integer(activity, "bucket_s") * SECOND_US;
    int64_t from_us = tree_time(activity, "from");
    int64_t to_us = from_us + bucket_us * (int64_t)tree_count(all, "0.counts");

    buffer_t out = {0};
    buffer_format(&out,
                  "<figure tabindex=\"0\"><svg viewBox=\"0 0 %d %d\" role=\"img\" "
                  "aria-label=\"Bars of activity over time. The totals are given above.\">\n",
                  WIDTH, bottom + 22);
    for (int row = 0; row < rows; row++) {
        draw_series(page, &out, json_array_get(all, (size_t)row), TOP + (row + 1) * ROW, highest);
    }
    svg_text(&out, LEFT, bottom + 16, "class=\"soft\"",
             text_from(wording_date_time(page->wording, from_us)));
    svg_text(&out, LEFT + PLOT, bottom + 16, "class=\"soft\" text-anchor=\"end\"",
             text_from(wording_time(page->wording, to_us)));
    const json_t *remedy =
        tree_find(tree_at(page->disclosure, "milestones"), "kind", TEXT("remediated"));
    draw_moment(&out, share_of(tree_time(page->disclosure, "first_breach.time"), from_us, to_us),
                bottom, "breach", "First reached outside", false);
    draw_moment(&out, share_of(tree_time(remedy, "time"), from_us, to_us), bottom, "response",
                "Remediation", true);
    buffer_format(
        &out, "</svg><figcaption>Each bar is %s; the tallest counts %s.</figcaption></figure>",
        duration_format(page->arena, bucket_us).data, wording_number(page->wording, highest));
    outline_add_text(parent, NODE_FIGURE, buffer_finish(&out, page->arena));
}
