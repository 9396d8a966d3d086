/* The picture of the chain. Time runs down the page, one step a row. There is a lane for each agent
 * and for each log, grouped by organisation, and a dot wherever a log saw the step. */
#include "report/page/page.h"

enum {
    WIDTH = 1080,
    LEFT = 74,
    LANES_WIDTH = 660,
    WIDEST_LANE = 104,
    TOP = 50,
    ROW = 27,
    MOST_AGENT_LANES = 3,
    MOST_LOG_LANES = 7,
    MOST_MILESTONES = 12,
    CHARACTER = 7, /* about, in pixels */
};

typedef enum {
    LANE_AGENT,
    LANE_PROXY,
    LANE_OPERATOR,
    LANE_OTHER_PARTY,
    LANE_UNLOGGED,
} lane_rank_t;

typedef struct {
    lane_rank_t rank;
    const char *group;
    const char *key;
    const char *name;
    uint32_t arrival; /* keeps the sort stable */
} lane_t;

typedef struct {
    page_t *page;
    LIST(const json_t *) steps;
    LIST(lane_t) lanes;
    bool agents_merged;
    int lane_width;
    int y;
    buffer_t rows;
} picture_t;

static int find_lane(const picture_t *picture, const char *key) {
    for (uint32_t i = 0; i < picture->lanes.count; i++) {
        if (strcmp(picture->lanes.items[i].key, key) == 0) {
            return (int)i;
        }
    }
    return -1;
}

static void add_lane(picture_t *picture, lane_t lane) {
    int known = find_lane(picture, lane.key);
    if (known < 0) {
        lane.arrival = picture->lanes.count;
        LIST_PUSH(picture->page->arena, &picture->lanes, lane);
    }
}

static const json_t *hops_of(const picture_t *picture, const json_t *step) {
    return tree_at(page_way(picture->page, step), "hops");
}

/* The files of one organisation in one format share a lane. The key is NULL for a hop that is not a
 * request. */
static lane_t lane_of_hop(const picture_t *picture, const json_t *hop) {
    page_t *page = picture->page;
    const json_t *citation = wording_citation(page->wording, tree_at(hop, "event"));
    const json_t *source = map_get(&page->sources, tree_text(citation, "source"));
    if (!tree_is(citation, "kind", "request") && !tree_is(citation, "kind", "api_call")) {
        return (lane_t){0};
    }
    text_t owner = tree_text(source, "organisation");
    bool operators = text_equal(owner, tree_text(wording_operator(page->wording), "key"));
    lane_rank_t rank = tree_is(source, "family", "proxy") ? LANE_PROXY : LANE_OPERATOR;
    const char *format = wording_at(source, "format", "");
    const char *label = wording_at(source, "label", "");
    return (lane_t){
        .rank = operators ? rank : LANE_OTHER_PARTY,
        .group = wording_organisation(page->wording, source, "organisation", "Logs"),
        .key = arena_format(page->arena, "log %.*s %s %s", TEXT_ARG(owner), format,
                            owner.size ? "" : label)
                   .data,
        .name = strpbrk(label, ".(") ? format : label,
    };
}

static const char *agent_key(const picture_t *picture, const json_t *step) {
    return picture->agents_merged
               ? "agents"
               : arena_format(picture->page->arena, "agent %s", wording_who(step, "")).data;
}

/* Whether a step got through to an outside party whose own log is not in the evidence. */
static bool ends_unlogged(const picture_t *picture, const json_t *step) {
    if (!tree_at(step, "host") || !tree_is(step, "outcome", "succeeded")) {
        return false;
    }
    TREE_EACH (hop, hops_of(picture, step)) {
        if (lane_of_hop(picture, hop).rank == LANE_OTHER_PARTY) {
            return false;
        }
    }
    const json_t *runner = wording_operator(picture->page->wording);
    return tree_at(step, "organisation")
               ? !text_equal(tree_text(step, "organisation"), tree_text(runner, "key"))
               : runner && tree_lists(step, "kinds", "third-party");
}

static int compare_lanes(const void *left, const void *right) {
    const lane_t *a = left;
    const lane_t *b = right;
    int groups = strcmp(a->group, b->group);
    if (a->rank != b->rank) {
        return COMPARE(a->rank, b->rank);
    }
    return groups ? groups : COMPARE(a->arrival, b->arrival);
}

static void lay_out_lanes(picture_t *picture) {
    texts_t agents = {0};
    LIST_EACH (const json_t *, step, picture->steps) {
        texts_add_new(picture->page->arena, &agents, text_from(wording_who(*step, "")));
    }
    picture->agents_merged = agents.count > MOST_AGENT_LANES;
    LIST_EACH (const json_t *, step, picture->steps) {
        add_lane(picture, (lane_t){LANE_AGENT, tree_at(*step, "call_id") ? "Sandbox" : "Suspects",
                                   agent_key(picture, *step),
                                   picture->agents_merged ? "all" : wording_who(*step, ""), 0});
    }
    uint32_t most = picture->lanes.count + MOST_LOG_LANES;
    bool any_unlogged = false;
    LIST_EACH (const json_t *, step, picture->steps) {
        TREE_EACH (hop, hops_of(picture, *step)) {
            lane_t lane = lane_of_hop(picture, hop);
            if (lane.key && picture->lanes.count < most) {
                add_lane(picture, lane);
            }
        }
        any_unlogged = any_unlogged || ends_unlogged(picture, *step);
    }
    if (any_unlogged) {
        add_lane(picture, (lane_t){LANE_UNLOGGED, "Outside", "unlogged", "no log", 0});
    }
    LIST_SORT(&picture->lanes, compare_lanes);
    int even = LANES_WIDTH / (int)(picture->lanes.count ? picture->lanes.count : 1);
    picture->lane_width = even < WIDEST_LANE ? even : WIDEST_LANE;
}

static int lane_left(const picture_t *picture, int lane) {
    return LEFT + lane * picture->lane_width;
}

static int lane_middle(const picture_t *picture, int lane) {
    return lane_left(picture, lane) + picture->lane_width / 2;
}

static int captions_left(const picture_t *picture) {
    return lane_left(picture, (int)picture->lanes.count) + 12;
}

static void draw_caption(picture_t *picture, const char *attributes, const char *caption) {
    int left = captions_left(picture);
    svg_text(&picture->rows, left, picture->y + 4, attributes,
             svg_fit(picture->page->arena, caption, (size_t)(WIDTH - left) * 10 / 62));
}

/* A date, where there is one, goes above the time. */
static void draw_time(picture_t *picture, const char *when) {
    text_t time = text_from(when);
    text_t first = text_cut(&time, ' ');
    svg_text(&picture->rows, 0, picture->y + (time.size ? -2 : 4), "class=\"soft\"", first);
    if (time.size) {
        svg_text(&picture->rows, 0, picture->y + 10, "class=\"soft\"", time);
    }
}

static void draw_line(picture_t *picture, const char *style, int from_x, int to_x) {
    buffer_format(&picture->rows, "<line class=\"%s\" x1=\"%d\" x2=\"%d\" y1=\"%d\" y2=\"%d\"/>",
                  style, from_x, to_x, picture->y, picture->y);
}

static void draw_circle(picture_t *picture, const char *style, int x, int radius) {
    buffer_format(&picture->rows, "<circle class=\"%s\" cx=\"%d\" cy=\"%d\" r=\"%d\"/>", style, x,
                  picture->y, radius);
}

static void draw_cross(picture_t *picture, int x) {
    buffer_format(&picture->rows, "<path class=\"stop\" d=\"M%d %dl10 10m0-10l-10 10\"/>", x - 5,
                  picture->y - 5);
}

static void draw_way(picture_t *picture, const json_t *step, int start, bool breach) {
    uint32_t seen = 0;
    int furthest = start;
    TREE_EACH (hop, hops_of(picture, step)) {
        const char *key = lane_of_hop(picture, hop).key;
        int lane = key ? find_lane(picture, key) : -1;
        seen |= lane < 0 ? 0 : 1U << lane;
        furthest = lane > furthest ? lane : furthest;
    }
    bool refused = tree_is(step, "outcome", "refused");
    int end_x = lane_middle(picture, furthest);
    end_x += refused && furthest == start ? picture->lane_width / 2 - 4 : 0;
    draw_line(picture, breach ? "way breach" : "way", lane_middle(picture, start), end_x);
    if (ends_unlogged(picture, step)) {
        int x = lane_middle(picture, find_lane(picture, "unlogged"));
        draw_line(picture, "way dashed", end_x, x);
        draw_circle(picture, "open", x, 4);
    }
    for (int lane = 0; lane <= furthest - refused; lane++) {
        if (seen >> lane & 1) {
            draw_circle(picture, breach ? "breach" : "dot", lane_middle(picture, lane), 4);
        }
    }
    if (refused) {
        draw_cross(picture, end_x);
    }
}

static void draw_step(picture_t *picture, const json_t *step, uint32_t number) {
    page_t *page = picture->page;
    bool breach =
        tree_lists(step, "kinds", "first-breach") || tree_lists(step, "kinds", "re-entry");
    int start = find_lane(picture, agent_key(picture, step));
    if (tree_at(step, "time")) {
        draw_time(picture, wording_time(page->wording, tree_time(step, "time")));
    }
    draw_way(picture, step, start, breach);
    buffer_format(&picture->rows, "<a href=\"#step-%u\" tabindex=\"-1\">", number);
    draw_circle(picture, breach ? "breach" : "dot", lane_middle(picture, start), 10);
    svg_text(&picture->rows, lane_middle(picture, start), picture->y + 4, "class=\"number\"",
             arena_integer(page->arena, number));
    const char *host = wording_at(step, "host", "");
    draw_caption(
        picture, breach ? "class=\"breach\"" : "",
        arena_format(page->arena, "%s%s%s", page_step_title(page, step), *host ? " · " : "", host)
            .data);
    buffer_add_string(&picture->rows, "</a>\n");
    picture->y += ROW;
}

static void draw_milestone(picture_t *picture, const json_t *milestone) {
    page_t *page = picture->page;
    const char *by = wording_organisation(page->wording, milestone, "by", "");
    draw_time(picture, wording_milestone_time(page->wording, milestone));
    draw_line(picture, "response dashed", LEFT, captions_left(picture) - 12);
    draw_caption(picture, "class=\"response\"",
                 arena_format(page->arena, "◆ %s%s%s (%s)",
                              wording_capital(page->wording, wording_at(milestone, "kind", "")),
                              *by ? " by " : "", by, wording_at(milestone, "basis", "stated"))
                     .data);
    picture->y += ROW;
}

/* Whether a stated milestone only repeats the logged one after it. */
static bool is_echo(const json_t *stated, const json_t *next) {
    return tree_is(stated, "basis", "stated") && tree_is(next, "basis", "logged") &&
           json_equal(tree_at(stated, "kind"), tree_at(next, "kind")) &&
           json_equal(tree_at(stated, "by"), tree_at(next, "by")) &&
           tree_time(stated, "time") / SECOND_US == tree_time(next, "time") / SECOND_US;
}

static void draw_rows(picture_t *picture) {
    const json_t *milestones = tree_at(picture->page->disclosure, "milestones");
    size_t count = json_array_size(milestones);
    count = count < MOST_MILESTONES ? count : MOST_MILESTONES;
    size_t next = 0;
    for (uint32_t i = 0; i <= picture->steps.count; i++) {
        const json_t *step = i < picture->steps.count ? picture->steps.items[i] : NULL;
        int64_t us = step ? tree_time(step, "time") : INT64_MAX;
        for (; next < count && tree_time(json_array_get(milestones, next), "time") < us; next++) {
            if (!is_echo(json_array_get(milestones, next), json_array_get(milestones, next + 1))) {
                draw_milestone(picture, json_array_get(milestones, next));
            }
        }
        if (step) {
            draw_step(picture, step, i + 1);
        }
    }
}

static void draw_lanes(const picture_t *picture, buffer_t *out, int height) {
    arena_t *arena = picture->page->arena;
    const lane_t *lanes = picture->lanes.items;
    int count = (int)picture->lanes.count;
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && strcmp(lanes[end].group, lanes[first].group) == 0) {
            end++;
        }
        int left = lane_left(picture, first) + 2;
        int width = (end - first) * picture->lane_width - 4;
        buffer_format(out, "<rect class=\"lane\" x=\"%d\" width=\"%d\" height=\"%d\" rx=\"4\"/>",
                      left, width, height);
        svg_text(out, left + width / 2, 18, "class=\"name\" text-anchor=\"middle\"",
                 svg_fit(arena, lanes[first].group, (size_t)width / CHARACTER));
    }
    for (int lane = 0; lane < count; lane++) {
        int x = lane_middle(picture, lane);
        svg_text(out, x, 35, "class=\"soft\" text-anchor=\"middle\"",
                 svg_fit(arena, lanes[lane].name, (size_t)picture->lane_width / (CHARACTER - 1)));
        buffer_format(out, "<line class=\"axis\" x1=\"%d\" x2=\"%d\" y1=\"42\" y2=\"%d\"/>\n", x, x,
                      height);
    }
}

void page_draw_swimlanes(page_t *page, node_t *parent) {
    picture_t picture = {.page = page, .y = TOP + ROW / 2};
    TREE_EACH (step, tree_at(page->disclosure, "steps")) {
        if (!tree_at(step, "fold") && picture.steps.count < PAGE_MOST_ROWS) {
            LIST_PUSH(page->arena, &picture.steps, step);
        }
    }
    lay_out_lanes(&picture);
    draw_rows(&picture);

    buffer_t out = {0};
    buffer_format(&out,
                  "<figure tabindex=\"0\"><svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"The "
                  "steps across organisations. The list below gives the same in words.\">\n",
                  WIDTH, picture.y);
    draw_lanes(&picture, &out, picture.y - ROW / 4);
    buffer_add(&out, buffer_finish(&picture.rows, page->arena));
    buffer_add_string(&out, "</svg><figcaption>Each row is one step, followed "
                            "through the logs. ● a log recorded it; ✕ refused there; ○ no log from "
                            "the far end; ◆ the response.</figcaption></figure>");
    outline_add_text(parent, NODE_FIGURE, buffer_finish(&out, page->arena));
}
