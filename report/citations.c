/* Citations: where in the evidence each event that a disclosure names is, and, for those that a
 * reader is shown, what the bytes there say. */
#include "report/audience.h"
#include "report/chain.h"
#include "report/draft.h"
#include "report/wording.h"

#define SPANS_PER_EXCERPT 3
/* Rows of the timeline that are cited with excerpts, besides those that a finding cites. */
#define ROWS_WITH_EXCERPTS 300

/* What says who did a thing, from where, and with what result. */
static const trace_type_t key_traces[] = {
    TRACE_CLIENT,
    TRACE_HOST,
    TRACE_SERVER,
    TRACE_USER_AGENT,
    TRACE_STATUS,
    TRACE_ERROR,
    TRACE_BODY_SIZE,
    TRACE_UPLOAD_SIZE,
    TRACE_CREDENTIAL,
    TRACE_CREDENTIAL_ISSUED,
    TRACE_CREDENTIAL_REVOKED,
    TRACE_GRANTEE,
    TRACE_RIGHT,
    TRACE_PROGRAM,
    TRACE_PID,
    TRACE_PARENT_PID,
    TRACE_CONTAINER,
    TRACE_EXIT_CODE,
};

/* Excerpts go to the events that a reader is shown, up to a number for each section. */
static const struct {
    const char *section;
    int excerpts;
} excerpt_budgets[] = {
    {"first_breach", 10}, {"layers", 30},        {"response", 20},        {"milestones", 20},
    {"steps", 120},       {"chain", 360},        {"impact", 60},          {"credentials", 80},
    {"channels", 20},     {"statements", 20},    {"weaknesses", 20},      {"threats", 21},
    {"footholds", 20},    {"injections", 20},    {"possible_impact", 20}, {"alarms", 20},
    {"doubts", 20},       {"ways_out", 20},      {"actors", 40},          {"matches", 40},
    {"links", 20},        {"corroboration", 30}, {"actions", 40},         {"indicators", 40},
    {"analyst", 20},
};

typedef struct {
    draft_t *draft;
    json_t *citations;
    int excerpts_left;
    failure_t *failure;
    bool failed;
} citing_t;

static json_t *locate(const draft_t *draft, span_t span) {
    return json_pack("{s:o, s:I, s:I, s:I}", "source",
                     json_from_text(draft->timeline->sources.items[span.source].path), "line",
                     (json_int_t)span.line, "offset", (json_int_t)span.offset, "size",
                     (json_int_t)span.size);
}

static json_t *label_of(draft_t *draft, uint32_t event) {
    const event_t *cited = draft_event(draft, event);
    const disclosure_input_t *input = draft->input;
    citation_t citation = {
        sources_label(draft, event_source(cited), citation_label_of(&draft->labels, cited)),
        cited->spans.items[0].line,
        input->find_place ? input->find_place(input->reader_context, cited)
                          : citation_place(draft->timeline, event)};
    return json_from_text(citation_format(&draft->arena, citation));
}

/* The call behind an event, if the audience may know of both. */
static uint32_t shown_cause(const draft_t *draft, uint32_t event) {
    uint32_t call = timeline_cause(draft->timeline, event);
    bool is_shown = call != EVENT_NONE && audience_concerns(draft, event) &&
                    audience_concerns(draft, call) &&
                    audience_sees_source(draft, timeline_source_index(draft->timeline, call));
    return is_shown ? call : EVENT_NONE;
}

static json_t *describe_cause(const draft_t *draft, uint32_t event) {
    const timeline_t *timeline = draft->timeline;
    uint32_t call = shown_cause(draft, event);
    if (call == EVENT_NONE) {
        return json_object();
    }
    const attribution_t *link = &timeline->attributions[event];
    return json_pack("{s:o, s:o, s:s?, s:o, s:o}", "call_id", findings_event_id(timeline, call),
                     "agent", json_from_text(draft_agent(draft, call)), "confidence",
                     confidence_names[link->confidence], "via",
                     findings_event_id(timeline, link->via), "reasons", chain_reasons(link));
}

static json_t *make_citation(draft_t *draft, uint32_t event) {
    const event_t *cited = draft_event(draft, event);
    const source_t *source = timeline_source(draft->timeline, event);
    span_t span = cited->spans.items[0];
    json_t *citation =
        json_pack("{s:o, s:o}", "label", label_of(draft, event), "sha256",
                  json_from_text(digest_format(&draft->arena, source->saved_digest)));
    json_object_update_new(citation, locate(draft, span));
    json_object_update_new(citation,
                           json_pack("{s:o, s:s, s:o, s:s}", "time",
                                     json_from_time(timeline_start(draft->timeline, event)), "kind",
                                     event_kind_names[cited->kind], "organisation",
                                     json_from_text(source->organisation), "outcome",
                                     outcome_names[cited->outcome]));
    json_object_set_new(citation, "logged_time", json_from_time(event_time(cited)));
    json_object_update_new(citation, describe_cause(draft, event));
    return citation;
}

static json_t *read_excerpt(citing_t *citing, span_t span) {
    const disclosure_input_t *input = citing->draft->input;
    json_t *excerpt = locate(citing->draft, span);
    size_t wanted = draft_judged_size(EXCERPT_BYTES);
    span.size = span.size < wanted ? span.size : wanted;
    arena_t arena = {0};
    text_t bytes = {0};
    citing->failed = citing->failed || !input->read_span(input->reader_context, &arena, span,
                                                         &bytes, citing->failure);
    json_object_set_new(excerpt, "excerpt", json_from_text(bytes));
    arena_release(&arena);
    return excerpt;
}

static void add_field(json_t *fields, const char *name, text_t value) {
    if (value.size) {
        json_array_append_new(
            fields, json_pack("{s:s, s:o}", "name", name, "value", draft_quote(WHAT_BYTES, value)));
    }
}

static json_t *key_fields(const event_t *cited) {
    json_t *fields = json_array();
    if (cited->kind != KIND_TOOL_CALL &&
        !text_equal(cited->actor, event_trace(cited, TRACE_CLIENT))) {
        add_field(fields, "actor", cited->actor);
    }
    for (size_t i = 0; i < COUNT_OF(key_traces); i++) {
        add_field(fields, trace_type_names[key_traces[i]], event_trace(cited, key_traces[i]));
    }
    return fields;
}

static void add_contents(citing_t *citing, json_t *citation, uint32_t event) {
    const event_t *cited = draft_event(citing->draft, event);
    json_object_set_new(citation, "what", rows_describe(citing->draft, event));
    if (!audience_may_read(citing->draft, event)) {
        return;
    }
    json_object_set_new(citation, "fields", key_fields(cited));
    if (cited->output.size) {
        json_object_set_new(citation, "output", draft_quote(OUTPUT_BYTES, cited->output));
    }
    json_t *excerpts = json_array();
    for (uint32_t i = 0; i < cited->spans.count && i < SPANS_PER_EXCERPT; i++) {
        json_array_append_new(excerpts, read_excerpt(citing, cited->spans.items[i]));
    }
    json_object_set_new(citation, "excerpts", excerpts);
}

static void cite_event(citing_t *citing, const json_t *id, bool shown) {
    uint32_t event = draft_find_event(citing->draft, id);
    if (event == EVENT_NONE) {
        return;
    }
    json_t *citation = json_object_get(citing->citations, json_string_value(id));
    if (!citation) {
        citation = make_citation(citing->draft, event);
        json_object_set_new(citing->citations, json_string_value(id), citation);
    }
    if (shown && citing->excerpts_left > 0 && !json_object_get(citation, "what")) {
        citing->excerpts_left--;
        add_contents(citing, citation, event);
    }
}

static bool can_cite(void *context, const json_t *id) {
    const draft_t *draft = context;
    uint32_t event = draft_find_event(draft, id);
    return event != EVENT_NONE &&
           audience_sees_source(draft, timeline_source_index(draft->timeline, event));
}

static void cite_all(citing_t *citing, json_t *tree) {
    bool shown = !tree_at(tree, "fold");
    json_t *evidence = json_object_get(tree, "evidence");
    tree_filter(evidence, can_cite, citing->draft);
    TREE_EACH (id, evidence) {
        cite_event(citing, id, shown && wording_shows_evidence(evidence, id_index));
    }
    cite_event(citing, json_object_get(tree, "event"), true);
    TREE_EACH (item, tree) {
        cite_all(citing, item);
    }
    const char *key;
    json_t *member;
    json_object_foreach (tree, key, member) {
        if (member != evidence && (json_is_object(member) || json_is_array(member))) {
            cite_all(citing, member);
        }
    }
}

json_t *citations_section(draft_t *draft, failure_t *failure) {
    citing_t citing = {.draft = draft, .citations = json_object(), .failure = failure};
    for (size_t i = 0; i < COUNT_OF(excerpt_budgets); i++) {
        citing.excerpts_left = excerpt_budgets[i].excerpts;
        cite_all(&citing, tree_at(draft->value, excerpt_budgets[i].section));
    }
    citing.excerpts_left = 0;
    cite_all(&citing, draft->value);
    if (citing.failed) {
        json_decref(citing.citations);
        return NULL;
    }
    return citing.citations;
}

bool citations_add_rows(draft_t *draft, failure_t *failure) {
    citing_t citing = {draft, tree_at(draft->value, "citations"), ROWS_WITH_EXCERPTS, failure,
                       false};
    draft_index_events(draft, tree_at(draft->value, "timeline"));
    TREE_EACH (row, tree_at(draft->value, "timeline.rows")) {
        if (citing.excerpts_left > 0 && can_cite(draft, tree_at(row, "id"))) {
            cite_event(&citing, tree_at(row, "id"), true);
        }
    }
    return !citing.failed;
}
