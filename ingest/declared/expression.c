/* Compiling and evaluating the values of a declared format. */
#include "ingest/declared/expression.h"

#include "base/buffer.h"

typedef enum {
    FORM_LITERAL,
    FORM_FIELD,
    FORM_JOIN,
    FORM_FIRST,
    FORM_MAP,
    FORM_MATCH,
} form_t;

struct expression {
    form_t form;
    text_t text;                      /* a literal, or a field's name */
    int group;                        /* of a field in the line's pattern, or -1 */
    LIST(const expression_t *) parts; /* to join, to try, or the values of a map */
    texts_t keys;                     /* of a map */
    const expression_t *from;
    const pattern_t *pattern;
    const expression_t *then;
};

static expression_t *make(const expression_scope_t *scope, form_t form, text_t text) {
    expression_t *expression = ARENA_NEW(scope->settings->arena, expression_t);
    *expression = (expression_t){.form = form, .text = text, .group = -1};
    return expression;
}

static void add_part(const expression_scope_t *scope, expression_t *whole,
                     const expression_t *part) {
    LIST_PUSH(scope->settings->arena, &whole->parts, part);
}

static void report_unknown_group(const expression_scope_t *scope, const value_t *at, text_t name) {
    arena_t *arena = scope->settings->arena;
    texts_t groups = pattern_group_names(arena, scope->line);
    const char **names = arena_alloc(arena, groups.count + 1, sizeof *names);
    for (uint32_t i = 0; i < groups.count; i++) {
        names[i] = arena_copy(arena, groups.items[i]).data;
    }
    if (groups.count) {
        settings_problem(scope->settings, at, "the pattern has no group '%.*s'; did you mean '%s'?",
                         TEXT_ARG(name), nearest_name(name, names, groups.count));
    } else {
        settings_problem(scope->settings, at, "the pattern has no group '%.*s'", TEXT_ARG(name));
    }
}

static const expression_t *compile_field(const expression_scope_t *scope, const value_t *at,
                                         text_t name) {
    expression_t *field = make(scope, FORM_FIELD, name);
    if (scope->line) {
        field->group = pattern_group(scope->line, name);
        if (field->group < 0 && !scope->has_json) {
            report_unknown_group(scope, at, name);
        }
    }
    return field;
}

static const expression_t *compile_template(const expression_scope_t *scope, const value_t *value) {
    text_t rest = value->text;
    if (scope->choices && !text_contains(rest, TEXT("${")) &&
        text_index(rest, scope->choices, scope->choice_count) < 0) {
        settings_problem(scope->settings, value, "unknown value '%.*s'; did you mean '%s'?",
                         TEXT_ARG(rest), nearest_name(rest, scope->choices, scope->choice_count));
    }
    expression_t *join = make(scope, FORM_JOIN, (text_t){0});
    while (rest.size) {
        text_t literal = text_take_bytes(&rest, text_find(rest, TEXT("${")));
        if (literal.size) {
            add_part(scope, join, make(scope, FORM_LITERAL, literal));
        }
        if (!text_take(&rest, TEXT("${"))) {
            break;
        }
        if (text_find_byte(rest, '}') == TEXT_NOT_FOUND) {
            settings_problem(scope->settings, value, "'${' is not closed");
            break;
        }
        add_part(scope, join, compile_field(scope, value, text_trim(text_cut(&rest, '}'))));
    }
    return join->parts.count == 1 ? join->parts.items[0] : join;
}

pattern_t *expression_compile_pattern(const expression_scope_t *scope, const value_t *value) {
    failure_t failure;
    text_t source = settings_scalar(scope->settings, value);
    pattern_t *pattern = pattern_compile(source, 0, &failure);
    if (!pattern) {
        settings_problem(scope->settings, value, "%s", failure.message);
        return NULL;
    }
    LIST_PUSH(scope->settings->arena, scope->patterns, pattern);
    return pattern;
}

static const expression_t *compile_choice(const expression_scope_t *scope, const value_t *value) {
    static const char *const keys[] = {"from", "map", "match", "then"};
    const settings_t *settings = scope->settings;
    settings_check(settings, value, NAMES(keys));
    const value_t *map = settings_member(value, "map");
    const value_t *match = settings_member(value, "match");
    if (!map == !match || (map && settings_member(value, "then"))) {
        settings_problem(settings, value, "'from' needs either 'map', or 'match' with any 'then'");
        return NULL;
    }
    expression_scope_t unlimited = *scope;
    unlimited.choices = NULL;
    expression_t *choice = make(scope, map ? FORM_MAP : FORM_MATCH, (text_t){0});
    choice->from = expression_compile(&unlimited, settings_require(settings, value, "from"));
    choice->then = expression_compile(scope, settings_member(value, "then"));
    if (match) {
        choice->pattern = expression_compile_pattern(scope, match);
    } else if (settings_check(settings, map, NULL, 0)) {
        VALUE_EACH (entry, map) {
            LIST_PUSH(settings->arena, &choice->keys, entry->key);
            add_part(scope, choice, expression_compile(scope, entry));
        }
    }
    return choice;
}

const expression_t *expression_compile(const expression_scope_t *scope, const value_t *value) {
    if (!value || value_is(value, VALUE_NULL)) {
        return NULL;
    }
    if (value_is(value, VALUE_OBJECT)) {
        return compile_choice(scope, value);
    }
    if (!value_is(value, VALUE_ARRAY)) {
        return compile_template(scope, value);
    }
    expression_t *first = make(scope, FORM_FIRST, (text_t){0});
    VALUE_EACH (item, value) {
        add_part(scope, first, expression_compile(scope, item));
    }
    return first;
}

const value_t *expression_json_field(const value_t *json, text_t name) {
    const value_t *member = value_member(json, name);
    return member ? member : value_follow(json, name);
}

static text_t evaluate_field(const expression_t *field, const bindings_t *bindings) {
    text_t value = {0};
    if (bindings->json) {
        value = value_spell(bindings->arena, expression_json_field(bindings->json, field->text));
    } else if (field->group >= 0) {
        value = bindings->match.groups[field->group];
    }
    return text_equal(value, bindings->absent) ? (text_t){0} : value;
}

static text_t evaluate_join(const expression_t *join, bindings_t *bindings) {
    buffer_t joined = {0};
    for (uint32_t i = 0; i < join->parts.count; i++) {
        text_t part = expression_evaluate(join->parts.items[i], bindings);
        if (!part.size) {
            buffer_release(&joined);
            return part;
        }
        buffer_add(&joined, part);
    }
    return buffer_finish(&joined, bindings->arena);
}

static text_t evaluate_first(const expression_t *first, bindings_t *bindings) {
    text_t value = {0};
    for (uint32_t i = 0; i < first->parts.count && !value.size; i++) {
        value = expression_evaluate(first->parts.items[i], bindings);
    }
    return value;
}

static text_t evaluate_map(const expression_t *map, bindings_t *bindings) {
    text_t key = expression_evaluate(map->from, bindings);
    for (uint32_t i = 0; i < map->keys.count; i++) {
        if (text_equal_nocase(key, map->keys.items[i])) {
            return expression_evaluate(map->parts.items[i], bindings);
        }
    }
    return (text_t){0};
}

static text_t evaluate_match(const expression_t *match, bindings_t *bindings) {
    text_t subject = text_or(expression_evaluate(match->from, bindings), TEXT(""));
    pattern_match_t found;
    pattern_result_t result = pattern_search(match->pattern, subject, 0, &found);
    bindings->gave_up |= result == PATTERN_GAVE_UP;
    if (result != PATTERN_FOUND) {
        return (text_t){0};
    }
    return match->then ? expression_evaluate(match->then, bindings) : found.groups[0];
}

text_t expression_evaluate(const expression_t *expression, bindings_t *bindings) {
    if (!expression) {
        return (text_t){0};
    }
    switch (expression->form) {
    case FORM_FIELD:
        return evaluate_field(expression, bindings);
    case FORM_JOIN:
        return evaluate_join(expression, bindings);
    case FORM_FIRST:
        return evaluate_first(expression, bindings);
    case FORM_MAP:
        return evaluate_map(expression, bindings);
    case FORM_MATCH:
        return evaluate_match(expression, bindings);
    default:
        return expression->text;
    }
}
