#include "pipeline/desk/names.h"

#include "pipeline/desk/describe.h"

#define CHOICES_SHOWN 8
#define SUBJECT_BYTES 60
#define LEAST_PREFIX_BYTES 4

static bool has_id(void *id, unsigned worker, const stored_event_t *stored) {
    (void)worker;
    return stored->event.id == *(const uint64_t *)id;
}

static bool has_native_id(void *id, unsigned worker, const stored_event_t *stored) {
    (void)worker;
    return text_equal(stored->event.native_id, *(const text_t *)id);
}

static void find_by_ids(store_t *store, text_t name, event_set_t *found) {
    event_set_t likely = {0};
    uint64_t id = 0;
    if (event_id_parse(name, &id)) {
        store_find_id(store, id, &likely);
        store_gather(store, &(selection_t){&likely, .passes = has_id, .context = &id}, found);
    }
    store_find_native_id(store, name, &likely);
    store_gather(store, &(selection_t){&likely, .passes = has_native_id, .context = &name}, found);
    event_set_release(&likely);
}

/* The agents are read only for a label that no other file has. */
static uint32_t find_source(store_t *store, arena_t *arena, text_t label) {
    sources_t sources = store_sources(store)->sources;
    source_labels_t labels = citation_label_sources(arena, sources, (run_parts_t){0});
    uint32_t source = citation_find_source(&labels, label);
    if (source == UINT32_MAX || (sources.items[source].family == FAMILY_TRANSCRIPT &&
                                 !text_equal(sources.items[source].path, label))) {
        labels = citation_label_sources(arena, sources, store_runs(store, arena));
        source = citation_find_source(&labels, label);
    }
    return source;
}

typedef struct {
    span_t line;
    event_set_t beginning; /* the events that begin on it */
    span_t nearest;        /* the last span that begins on it or before it */
    uint32_t nearest_event;
} line_search_t;

static void look_at_spans(void *context, unsigned worker, const stored_event_t *stored) {
    (void)worker;
    line_search_t *search = context;
    LIST_EACH (const span_t, span, stored->event.spans) {
        if (span->source != search->line.source || span->line > search->line.line) {
            continue;
        }
        if (span->line == search->line.line && span == stored->event.spans.items) {
            event_set_add(&search->beginning, stored->number);
        } else if (span->line > search->nearest.line) {
            search->nearest = *span;
            search->nearest_event = stored->number;
        }
    }
}

static bool reaches_line(store_t *store, arena_t *arena, span_t span, uint32_t line) {
    text_t bytes = {0};
    failure_t failure;
    return span.line > 0 && store_read_span(store, arena, span, &bytes, &failure) &&
           span.line + text_count_byte(bytes, '\n') >= line;
}

static void find_by_citation(store_t *store, citation_t citation, event_set_t *found) {
    arena_t arena = {0};
    line_search_t search = {
        .line = {find_source(store, &arena, citation.label), citation.line, 0, 0}};
    event_set_t likely = {0};
    if (search.line.source != UINT32_MAX) {
        store_find_line(store, search.line.source, citation.line, &likely);
    }
    store_scan(store, &(selection_t){&likely, .flags = READ_WHOLE}, look_at_spans, &search);
    uint32_t count = event_set_count(&search.beginning, 0, EVENT_NONE);
    timeline_t line;
    failure_t failure;
    if (count == 0 && !citation.place &&
        reaches_line(store, &arena, search.nearest, citation.line)) {
        event_set_add(found, search.nearest_event);
    } else if (!citation.place) {
        event_set_add_all(found, &search.beginning);
    } else if (citation.place <= count &&
               store_load_events(store, &arena, (loading_t){.chosen = &search.beginning}, &line,
                                 &failure)) {
        event_set_add(found, store_number_of_held(store, &line.events.items[citation.place - 1]));
    }
    event_set_release(&search.beginning);
    event_set_release(&likely);
    arena_release(&arena);
}

void names_find_events(store_t *store, text_t name, event_set_t *found) {
    name = text_trim(name);
    find_by_ids(store, name, found);
    citation_t citation;
    if (citation_parse(name, &citation)) {
        find_by_citation(store, citation, found);
    }
}

static bool refuse_several(store_t *store, text_t name, const event_set_t *found,
                           failure_t *failure) {
    arena_t arena = {0};
    texts_t choices = {0};
    EVENT_SET_EACH (number, found, 0, EVENT_NONE) {
        const stored_event_t *stored =
            choices.count < CHOICES_SHOWN ? store_event(store, &arena, number, READ_BRIEF) : NULL;
        if (!stored) {
            break;
        }
        text_t what = JOINED(&arena, " ", stored->event.action, describe_subject(&stored->event));
        LIST_PUSH(&arena, &choices,
                  arena_format(&arena, "  %s %s %.*s",
                               event_id_format(&arena, stored->event.id).data,
                               event_kind_names[stored->event.kind],
                               TEXT_ARG(text_shorten(text_cut(&what, '\n'), SUBJECT_BYTES))));
    }
    failure_set(failure, "'%.*s' names %u events; give one of their ids:\n%s", TEXT_ARG(name),
                event_set_count(found, 0, EVENT_NONE), texts_join(&arena, choices, "\n").data);
    arena_release(&arena);
    return false;
}

bool names_find_event(store_t *store, text_t name, uint32_t *number, failure_t *failure) {
    event_set_t found = {0};
    names_find_events(store, name, &found);
    *number = event_set_next(&found, 0, EVENT_NONE);
    bool is_one =
        store_done(store, failure) &&
        (*number != EVENT_NONE ||
         FAIL(failure,
              "no event is named '%.*s': give an id, a native id, SOURCE:LINE as 'sandtrail "
              "events' prints it, or a citation from this store's report",
              TEXT_ARG(name))) &&
        (event_set_next(&found, *number + 1, EVENT_NONE) == EVENT_NONE ||
         refuse_several(store, name, &found, failure));
    event_set_release(&found);
    return is_one;
}

static bool has_scope(void *scope, unsigned worker, const stored_event_t *stored) {
    (void)worker;
    return text_equal(stored->event.scope, *(const text_t *)scope);
}

/* Until the store is correlated, the session may be in any transcript. */
void names_find_session(store_t *store, text_t scope, event_set_t *found) {
    arena_t arena = {0};
    sources_t sources = store_sources(store)->sources;
    run_parts_t runs = store_runs(store, &arena);
    bool *chosen = arena_alloc(&arena, sources.count, sizeof *chosen);
    bool is_known = false;
    LIST_EACH (const run_part_t, run, runs) {
        chosen[run->source] |= text_equal(run->scope, scope);
        is_known |= chosen[run->source];
    }
    for (uint32_t i = 0; !is_known && i < sources.count; i++) {
        chosen[i] = sources.items[i].family == FAMILY_TRANSCRIPT;
    }
    store_gather(store, &(selection_t){.sources = chosen, .passes = has_scope, .context = &scope},
                 found);
    arena_release(&arena);
}

static texts_t find_scopes(store_t *store, arena_t *arena, text_t name) {
    run_parts_t runs = store_runs(store, arena);
    text_t spelled = citation_spell_agent(arena, name);
    texts_t begun = {0};
    LIST_EACH (run_part_t, run, runs) {
        if (text_equal(run->scope, name) ||
            text_equal(citation_spell_agent(arena, run->agent), spelled)) {
            return (texts_t){&run->scope, 1, 1};
        }
        if (name.size >= LEAST_PREFIX_BYTES && text_starts(run->scope, name) &&
            begun.count < CHOICES_SHOWN) {
            texts_add_new(arena, &begun, run->scope);
        }
    }
    return begun;
}

bool names_find_run(store_t *store, text_t name, event_set_t *found, failure_t *failure) {
    arena_t arena = {0};
    name = text_trim(name);
    texts_t scopes = find_scopes(store, &arena, name);
    event_set_t own = {0};
    if (scopes.count <= 1) {
        names_find_session(store, scopes.count ? scopes.items[0] : name, &own);
    }
    bool is_found =
        store_done(store, failure) &&
        (scopes.count <= 1 || FAIL(failure, "the ids of several sessions begin with '%.*s': %s",
                                   TEXT_ARG(name), texts_join(&arena, scopes, ", ").data)) &&
        (event_set_next(&own, 0, EVENT_NONE) != EVENT_NONE ||
         FAIL(failure,
              "no agent or session is named '%.*s'; 'sandtrail conversation %s' lists them",
              TEXT_ARG(name), store_path(store)));
    event_set_add_all(found, &own);
    event_set_release(&own);
    arena_release(&arena);
    return is_found;
}
