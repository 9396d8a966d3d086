/* Events as rows of a timeline, and the choice of rows that a disclosure carries. */
#include "report/audience.h"
#include "report/causes.h"
#include "report/draft.h"

/* Keeps the page quick to open. Past it, repeats are folded and then the latest rows left out. */
#define MOST_ROWS 3000

json_t *rows_describe(const draft_t *draft, uint32_t event) {
    const event_t *described = draft_event(draft, event);
    text_t command =
        text_or(event_trace(described, TRACE_SCRIPT), event_trace(described, TRACE_COMMAND));
    bool runs = described->kind == KIND_TOOL_CALL || described->kind == KIND_PROCESS;
    if (runs && command.size) {
        return draft_quote(WHAT_BYTES, command);
    }
    text_t object = text_or(described->target, described->input);
    buffer_t words = {0};
    buffer_add(&words, described->action);
    buffer_add_string(&words, described->action.size && object.size ? " " : "");
    buffer_add(&words, text_slice(object, 0, draft_judged_size(WHAT_BYTES)));
    json_t *what = draft_quote(WHAT_BYTES, buffer_text(&words));
    buffer_release(&words);
    return what;
}

static const char *corroboration_of(const draft_t *draft, uint32_t event) {
    return timeline_kind(draft->timeline, event) == KIND_TOOL_CALL
               ? standing_names[draft->timeline->attributions[event].standing]
               : NULL;
}

json_t *rows_make(const draft_t *draft, uint32_t event) {
    const timeline_t *timeline = draft->timeline;
    const event_t *shown = draft_event(draft, event);
    const source_t *source = timeline_source(timeline, event);
    uint32_t call = timeline_cause(timeline, event);
    bool caused = call != EVENT_NONE;
    json_t *row = json_pack(
        "{s:o, s:o, s:s, s:o, s:o, s:I, s:o, s:o, s:s}", "id", findings_event_id(timeline, event),
        "time", json_from_time(timeline_start(timeline, event)), "kind",
        event_kind_names[shown->kind], "organisation", json_from_text(source->organisation),
        "source", json_from_text(source->path), "line", (json_int_t)shown->spans.items[0].line,
        "actor", draft_quote(ACTOR_BYTES, shown->actor), "what", rows_describe(draft, event),
        "outcome", outcome_names[shown->outcome]);
    json_object_update_new(
        row, json_pack("{s:o, s:o, s:o, s:s?, s:s?}", "call",
                       json_from_text(caused ? draft_event(draft, call)->native_id : (text_t){0}),
                       "call_id", findings_event_id(timeline, call), "agent",
                       json_from_text(draft_agent(draft, caused ? call : event)), "confidence",
                       caused ? confidence_names[timeline->attributions[event].confidence] : NULL,
                       "corroboration", corroboration_of(draft, event)));
    return row;
}

typedef struct {
    draft_t *draft;
    bool has_calls;
    uint32_t *counts; /* for each event: how many it stands for; 0 when it has no row */
    uint32_t rows;
    map_t firsts; /* by likeness: the count of the first event like that */
} choice_t;

/* Tool calls and the requests that they caused. Other people's requests are no part of the
 * incident, but without a transcript nothing tells them apart. */
static bool is_notable(const choice_t *choice, uint32_t event) {
    event_kind_t kind = timeline_kind(choice->draft->timeline, event);
    bool exchange = timeline_is_exchange(choice->draft->timeline, event);
    bool caused = timeline_cause(choice->draft->timeline, event) != EVENT_NONE;
    return (choice->has_calls ? kind == KIND_TOOL_CALL || (exchange && caused)
                              : kind != KIND_MESSAGE && kind != KIND_OTHER) &&
           audience_concerns(choice->draft, event);
}

static uint64_t likeness(const draft_t *draft, uint32_t event) {
    const event_t *row = draft_event(draft, event);
    uint32_t call = timeline_cause(draft->timeline, event);
    uint64_t parts[] = {
        text_hash(timeline_source(draft->timeline, event)->format),
        text_hash(call == EVENT_NONE ? row->actor : (text_t){0}),
        text_hash(row->action),
        text_hash(row->target),
        text_hash(text_or(row->input, event_trace(row, TRACE_COMMAND))),
        row->outcome,
    };
    return text_hash(MAP_KEY(parts));
}

static void choose_row(choice_t *choice, uint32_t event, bool folding) {
    uint64_t key = folding ? likeness(choice->draft, event) : 0;
    uint32_t *first = folding ? map_get(&choice->firsts, MAP_KEY(key)) : NULL;
    if (first) {
        ++*first;
    } else if (choice->rows < MOST_ROWS) {
        choice->counts[event] = 1;
        choice->rows++;
        map_put(&choice->draft->arena, &choice->firsts, MAP_KEY(key), &choice->counts[event]);
    }
}

/* Events whose words a citation shows always get a row. Gives the number of the others wanting one.
 */
static uint32_t choose_cited(choice_t *choice, bool *wanted) {
    draft_t *draft = choice->draft;
    const json_t *citations = tree_at(draft->value, "citations");
    uint32_t others = 0;
    for (uint32_t event = 0; event < draft->timeline->events.count; event++) {
        if (!is_notable(choice, event)) {
            continue;
        }
        text_t id = event_id_format(&draft->arena, draft_event(draft, event)->id);
        wanted[event] = !json_object_get(json_object_get(citations, id.data), "what");
        choice->counts[event] = !wanted[event];
        choice->rows += !wanted[event];
        others += wanted[event];
    }
    return others;
}

/* With no transcript, the events that are not in memory would have wanted rows too. */
static json_int_t count_unloaded(const choice_t *choice) {
    const timeline_t *timeline = choice->draft->timeline;
    json_int_t count = 0;
    for (uint32_t first = 0, end = 0; !choice->has_calls && first < timeline->events.count;
         first = end) {
        const source_t *source = timeline_source(timeline, first);
        while (end < timeline->events.count && timeline_source(timeline, end) == source) {
            end++;
        }
        if (source->events > end - first && audience_concerns(choice->draft, first)) {
            count += (json_int_t)(source->events - (end - first));
        }
    }
    return count;
}

json_t *timeline_section(draft_t *draft) {
    uint32_t event_count = draft->timeline->events.count;
    choice_t choice = {
        .draft = draft,
        .has_calls = tree_count(draft->input->findings, "agents") > 0,
        .counts = arena_alloc(&draft->arena, event_count, sizeof(uint32_t)),
    };
    bool *wanted = arena_alloc(&draft->arena, event_count, sizeof *wanted);
    uint32_t notable = choose_cited(&choice, wanted);
    notable += choice.rows;
    LIST_EACH (uint32_t, event, draft->order) {
        if (wanted[*event]) {
            choose_row(&choice, *event, notable > MOST_ROWS);
        }
    }
    indexes_t chosen = {0};
    LIST_EACH (uint32_t, event, draft->order) {
        if (choice.counts[*event]) {
            LIST_PUSH(&draft->arena, &chosen, *event);
        }
    }
    causes_sort(&draft->arena, draft->timeline, chosen);
    json_t *rows = json_array();
    json_int_t events = notable + count_unloaded(&choice);
    json_int_t omitted = events;
    LIST_EACH (uint32_t, event, chosen) {
        json_t *row = rows_make(draft, *event);
        json_object_set_new(row, "count", json_integer(choice.counts[*event]));
        json_array_append_new(rows, row);
        omitted -= choice.counts[*event];
    }
    return json_pack("{s:I, s:I, s:o}", "events", events, "omitted", omitted, "rows", rows);
}
