/* Finding a column's values in an event: derived fields, traces, facts and native fields. */
#include "detect/sigma/view.h"

#include "base/settings.h"
#include "detect/sigma/derived.h"

const char *const fact_names[FACT_COUNT] = {
    [FACT_CAUSE] = "cause",
    [FACT_AGENT] = "agent",
    [FACT_CONFIDENCE] = "confidence",
    [FACT_STANDING] = "standing",
    [FACT_ORGANISATION] = "organisation",
    [FACT_ROLE] = "role",
    [FACT_NETWORK] = "network",
    [FACT_WORKSPACE] = "workspace",
    [FACT_SECRET_SEEN] = "secret_seen",
    [FACT_SECRET_SENT] = "secret_sent",
    [FACT_CANARY_SEEN] = "canary_seen",
    [FACT_CANARY_USED] = "canary_used",
    [FACT_ROUTE] = "route",
    [FACT_RELAY] = "relay",
    [FACT_DESTINATION] = "destination",
    [FACT_OWNER] = "owner",
    [FACT_OUTSIDE] = "outside",
    [FACT_PERMISSION] = "permission",
    [FACT_ARRIVAL] = "arrival",
    [FACT_ANSWER] = "answer",
};

static int act_kind_of_file_event(const event_t *event) {
    switch (event_effect(event)) {
    case EFFECT_LIST:
        return ACT_LIST;
    case EFFECT_READ:
    case EFFECT_READ_SECRET:
        return ACT_READ;
    case EFFECT_CREATE:
    case EFFECT_MODIFY:
        return ACT_WRITE;
    case EFFECT_DELETE:
        return ACT_DELETE;
    default:
        return ACT_NONE;
    }
}

static int act_kind_of_event(const event_t *event) {
    if (event_is_exchange(event)) {
        return event->kind == KIND_REQUEST ? ACT_REQUEST : ACT_NONE;
    }
    bool accepts = text_is(event->action, "bind") || text_is(event->action, "listen") ||
                   text_starts(event->action, TEXT("accept"));
    if (event->kind == KIND_CONNECTION && !accepts) {
        return ACT_REQUEST;
    }
    return event->kind == KIND_FILE ? act_kind_of_file_event(event) : ACT_NONE;
}

static bool is_on_a_host(const event_t *event) {
    return event->kind == KIND_PROCESS || event->kind == KIND_FILE ||
           event->kind == KIND_CONNECTION;
}

/* All that another organisation's host logs is on another machine. */
static int machine_of(const view_t *view, machine_t by_text) {
    const subject_t *subject = view->subject;
    if (!is_on_a_host(subject->event)) {
        return subject->event->kind == KIND_TOOL_CALL ? (int)by_text : MACHINE_NONE;
    }
    text_t role = subject->facts.of[FACT_ROLE];
    if (role.size && !text_listed(role, "operator supplier")) {
        return MACHINE_REMOTE;
    }
    return subject->handoff || by_text != MACHINE_SANDBOX ? (int)by_text : MACHINE_NONE;
}

static machine_t machine_of_event(view_t *view) {
    const event_t *event = view->subject->event;
    if (event->kind == KIND_FILE) {
        view->location = handoff_locate(view->arena, view->subject->handoff, event->target);
        return view->location.machine;
    }
    return event->kind == KIND_TOOL_CALL && event_trace(event, TRACE_MACHINE).size
               ? MACHINE_REMOTE
               : handoff_machine(view->subject->handoff);
}

/* Forgets the values that last no longer than `ending`. */
static void turn(view_t *view, lasts_t ending) {
    view->serial++;
    for (lasts_t lasts = LASTS_VIEW; lasts <= ending; lasts++) {
        view->serials[lasts] = view->serial;
    }
    view->act = NULL;
    view->act_kind = ACT_NONE;
    view->facts = &view->subject->facts;
    view->one_record = false;
    view->url_parsed = false;
}

void view_open(view_t *view, const subject_t *subject) {
    view->subject = subject;
    view->acts = subject->acts ? *subject->acts : (acts_t){0};
    view->json_parsed = false;
    view->fields_unpacked = false;
    turn(view, LASTS_EVENT);
    view->act_kind = act_kind_of_event(subject->event);
    view->machine = machine_of(view, machine_of_event(view));
}

void view_turn_to_act(view_t *view, const act_t *act) {
    bool same_command = view->act && view->act->words.items == act->words.items &&
                        view->act->words.count == act->words.count &&
                        text_equal(view->act->program, act->program);
    turn(view, same_command ? LASTS_VIEW : LASTS_COMMAND);
    view->act = act;
    view->act_kind = (int)act->kind;
    view->machine = machine_of(view, act->machine);
    if (view->subject->act_facts) {
        view->facts = &view->subject->act_facts[act - view->acts.list.items];
    }
}

void view_turn_to_record(view_t *view, fields_t record) {
    turn(view, LASTS_COMMAND);
    view->record = record;
    view->one_record = true;
}

fields_t view_fields(view_t *view) {
    if (view->one_record) {
        return view->record;
    }
    if (!view->fields_unpacked) {
        view->fields = event_fields(view->arena, view->subject->event);
        view->fields_unpacked = true;
    }
    return view->fields;
}

bool origin_parse(text_t name, origin_t *origin) {
    if (text_take(&name, TEXT("native."))) {
        *origin = (origin_t){.kind = ORIGIN_NATIVE, .path = name};
        return true;
    }
    for (size_t i = 0; i < derived_field_count; i++) {
        if (text_is(name, derived_fields[i].name)) {
            *origin = (origin_t){.kind = ORIGIN_DERIVED,
                                 .index = (int)i,
                                 .lasts = derived_fields[i].lasts,
                                 .poor_filter = derived_fields[i].poor_filter};
            return true;
        }
    }
    *origin = (origin_t){.kind = ORIGIN_TRACE,
                         .index = text_index(name, NAMES(trace_type_names)),
                         .lasts = LASTS_EVENT};
    if (origin->index < 0) {
        *origin = (origin_t){
            .kind = ORIGIN_FACT, .index = text_index(name, NAMES(fact_names)), .poor_filter = true};
    }
    return origin->index >= 0;
}

const char *origin_nearest(text_t name) {
    arena_t arena = {0};
    LIST(const char *) names = {0};
    for (size_t i = 0; i < derived_field_count; i++) {
        LIST_PUSH(&arena, &names, derived_fields[i].name);
    }
    for (size_t i = 0; i < TRACE_TYPE_COUNT; i++) {
        LIST_PUSH(&arena, &names, trace_type_names[i]);
    }
    for (size_t i = 0; i < FACT_COUNT; i++) {
        LIST_PUSH(&arena, &names, fact_names[i]);
    }
    const char *nearest = nearest_name(arena_lower(&arena, name), names.items, names.count);
    arena_release(&arena);
    return nearest;
}

static void add_cell(view_t *view, cells_t *cells, text_t text) {
    char *folded = arena_reserve(view->arena, text.size + 2);
    folded[0] = '\0';
    text_put_lower(folded + 1, text);
    folded[text.size + 1] = '\0';
    LIST_PUSH(view->arena, cells, (cell_t){text, {folded + 1, text.size}});
}

static void add_unless_empty(view_t *view, cells_t *cells, text_t text) {
    if (text.size) {
        add_cell(view, cells, text);
    }
}

static void add_traces(view_t *view, cells_t *cells, trace_type_t type) {
    LIST_EACH (const trace_t, trace, view->subject->event->traces) {
        if (trace->type == type) {
            add_cell(view, cells, trace->value);
        }
    }
}

static void add_derived(view_t *view, cells_t *cells, const derived_t *field) {
    if (field->is_trace && !view->act) {
        add_traces(view, cells, field->trace);
    } else if (field->one) {
        add_unless_empty(view, cells, field->one(view));
    } else {
        texts_t texts = field->many(view);
        LIST_EACH (const text_t, text, texts) {
            add_unless_empty(view, cells, *text);
        }
    }
}

/* Arrays on the way are searched item by item, and a key may itself hold dots. */
static void add_json(view_t *view, cells_t *cells, const value_t *value, text_t path) {
    if (value_is(value, VALUE_ARRAY)) {
        VALUE_EACH (item, value) {
            add_json(view, cells, item, path);
        }
        return;
    }
    if (!path.size && value && value->type != VALUE_NULL) {
        add_cell(view, cells, value_spell(view->arena, value));
        return;
    }
    VALUE_EACH (member, value) {
        text_t rest = text_skip(path, member->key.size);
        if (text_equal_nocase(text_slice(path, 0, member->key.size), member->key) &&
            (!rest.size || text_take(&rest, TEXT(".")))) {
            add_json(view, cells, member, rest);
        }
    }
}

static void add_native(view_t *view, cells_t *cells, text_t path) {
    uint32_t before = cells->count;
    fields_t fields = view_fields(view);
    LIST_EACH (const field_t, field, fields) {
        if (text_equal(field->name, path)) {
            add_cell(view, cells, field->value);
        }
    }
    text_t json = view->subject->event->json;
    if (cells->count > before || view->one_record || !json.size) {
        return;
    }
    if (!view->json_parsed) {
        view->json = value_parse_json(view->arena, json, NULL);
        view->json_parsed = true;
    }
    add_json(view, cells, view->json, path);
}

static void add_origin(view_t *view, cells_t *cells, origin_t origin) {
    switch (origin.kind) {
    case ORIGIN_DERIVED:
        add_derived(view, cells, &derived_fields[origin.index]);
        break;
    case ORIGIN_TRACE:
        add_traces(view, cells, (trace_type_t)origin.index);
        break;
    case ORIGIN_FACT:
        add_unless_empty(view, cells, view->facts->of[origin.index]);
        break;
    case ORIGIN_NATIVE:
        add_native(view, cells, origin.path);
        break;
    }
}

void view_work_out(view_t *view, const column_t *column) {
    cached_t *cached = &view->cache[column->number];
    *cached = (cached_t){.serial = view->serials[column->lasts]};
    LIST_EACH (const origin_t, origin, column->origins) {
        add_origin(view, &cached->cells, *origin);
    }
}
