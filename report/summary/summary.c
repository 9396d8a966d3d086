/* The summary: a headline and nine labelled lines, always the same nine. */
#include "report/summary.h"

#include "report/summary/line.h"

static const struct {
    const char *label;
    void (*say)(line_t *line);
} lines[] = {
    {"Way out", say_way_out}, {"Access", say_access}, {"Harm", say_harm},
    {"Return", say_return},   {"Revoke", say_revoke}, {"Clean up", say_clean_up},
    {"Knew", say_knew},       {"Layers", say_layers}, {"Unknown", say_unknown},
};

/* An independent log is better than the transcript, and the affected party's is best. */
static int weight_as_witness(const json_t *citation, const json_t *grounds) {
    bool exchange = tree_is(citation, "kind", "request") || tree_is(citation, "kind", "api_call");
    bool own = text_equal(tree_text(citation, "organisation"), tree_text(grounds, "organisation"));
    return citation ? 1 + !tree_is(citation, "kind", "tool_call") + exchange + (exchange && own)
                    : 0;
}

static void cite(line_t *line, const json_t *grounds) {
    json_t *best = NULL;
    int best_weight = 0;
    TREE_EACH (id, tree_at(grounds, "evidence")) {
        int weight = weight_as_witness(wording_citation(line->wording, id), grounds);
        if (weight > best_weight) {
            best = id;
            best_weight = weight;
        }
    }
    if (best) {
        buffer_format(&line->text, " [%s]",
                      wording_at(wording_citation(line->wording, best), "label", ""));
        json_array_append_new(line->evidence, json_copy(best));
    }
}

void line_say(line_t *line, const json_t *grounds, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_t sentence = arena_vformat(line->arena, format, arguments);
    va_end(arguments);
    sentence.size -= text_ends(sentence, TEXT("."));
    buffer_add_string(&line->text, line->text.size ? " " : "");
    buffer_add(&line->text, sentence);
    cite(line, grounds);
    buffer_add_byte(&line->text, '.');
}

bool line_sees_all(const line_t *line) {
    return tree_count(line->disclosure, "agents") && !tree_at(line->disclosure, "unexplained");
}

void line_say_none(line_t *line, const char *none) {
    if (line_sees_all(line) && wording_is_narrowed(line->wording)) {
        line_say(line, NULL, "Nothing seen that concerns %s",
                 wording_organisation(line->wording, line->disclosure, "incident.recipient", ""));
    } else if (line_sees_all(line)) {
        line_say(line, NULL, "%s", none);
    } else if (tree_count(line->disclosure, "agents")) {
        line_say(line, NULL, "Not known while a transcript may be missing");
    } else if (wording_event_count(line->wording)) {
        line_say(line, NULL, "Not known without a transcript");
    } else {
        line_say(line, NULL, "Not known without logs");
    }
}

const json_t *line_step(const line_t *line, const char *kind) {
    TREE_EACH (step, tree_at(line->disclosure, "steps")) {
        if (tree_lists(step, "kinds", kind)) {
            return step;
        }
    }
    return NULL;
}

int64_t line_count_steps(const line_t *line, const char *kind) {
    int64_t count = 0;
    TREE_EACH (step, tree_at(line->disclosure, "steps")) {
        count += tree_lists(step, "kinds", kind);
    }
    return count;
}

static json_t *compose_line(const wording_t *wording, const char *label, void (*say)(line_t *)) {
    line_t line = {wording, wording->disclosure, wording->arena, {0}, json_array()};
    say(&line);
    return json_pack("{s:s, s:o, s:o}", "label", label, "text",
                     json_from_text(buffer_finish(&line.text, wording->arena)), "evidence",
                     line.evidence);
}

json_t *summary_compose(const json_t *disclosure) {
    arena_t arena = {0};
    wording_t wording = {&arena, disclosure};
    json_t *composed = json_array();
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        json_array_append_new(composed, compose_line(&wording, lines[i].label, lines[i].say));
    }
    json_t *headline = compose_line(&wording, "", say_headline);
    json_t *summary =
        json_pack("{s:O, s:o}", "headline", tree_at(headline, "text"), "lines", composed);
    json_decref(headline);
    arena_release(&arena);
    return summary;
}
