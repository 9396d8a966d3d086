/* Compiling conditions, by recursive descent:
 *
 *   any    = all {"or" all}
 *   all    = factor {"and" factor}
 *   factor = "not" factor | "(" any ")" | ("1" | "all") "of" (pattern | "them") | name */
#include "detect/sigma/compiler.h"

#include "base/limits.h"

#include <ctype.h>

typedef struct {
    compiler_t *compiler;
    arena_t *arena;
    const value_t *condition;
    text_t token; /* empty at the end */
    text_t rest;
    unsigned depth;
} reader_t;

static bool is_bracket(char byte) {
    return byte == '(' || byte == ')';
}

/* Moves on, and gives the token that was current. */
static text_t advance(reader_t *reader) {
    text_t passed = reader->token;
    text_t rest = text_trim(reader->rest);
    size_t size = 0;
    while (size < rest.size && !is_bracket(rest.data[size]) &&
           !isspace((unsigned char)rest.data[size])) {
        size++;
    }
    reader->token = text_slice(rest, 0, size ? size : 1);
    reader->rest = text_skip(rest, reader->token.size);
    return passed;
}

static bool accept(reader_t *reader, const char *word) {
    bool present = text_equal_nocase(reader->token, text_from(word));
    if (present) {
        advance(reader);
    }
    return present;
}

static const test_t *mistake(const reader_t *reader, const char *problem, text_t token) {
    settings_problem(&reader->compiler->mistakes, reader->condition,
                     "%s %s%.*s%s in the condition '%.*s'", problem, token.size ? "'" : "the end",
                     TEXT_ARG(token), token.size ? "'" : "",
                     TEXT_ARG(text_shorten(text_trim(reader->condition->text), 200)));
    return NULL;
}

static const test_t *read_group(reader_t *reader, text_t quantity) {
    bool all = text_equal_nocase(quantity, TEXT("all"));
    if (!all && !text_is(quantity, "1") && !text_equal_nocase(quantity, TEXT("any"))) {
        return mistake(reader, "expected '1 of' or 'all of', not", quantity);
    }
    text_t pattern = advance(reader);
    bool them = text_equal_nocase(pattern, TEXT("them"));
    wildcard_t wildcard =
        wildcard_compile(reader->arena, symbols_parse(reader->arena, pattern), false, false, false);
    test_t *group = test_create(reader->arena, all ? TEST_ALL : TEST_ANY);
    LIST_EACH (const map_entry_t, selection, reader->compiler->selections.entries) {
        if (them ? !text_starts(selection->key, TEXT("_"))
                 : wildcard_match(&wildcard, selection->key) != TEXT_NOT_FOUND) {
            test_add_part(reader->arena, group, selection->value);
        }
    }
    return group->parts.count ? group : mistake(reader, "no selection fits", pattern);
}

static const test_t *read_any(reader_t *reader);
static const test_t *read_factor(reader_t *reader);

static const test_t *read_bracketed(reader_t *reader) {
    const test_t *test = read_any(reader);
    return !test || accept(reader, ")") ? test
                                        : mistake(reader, "expected ')' before", reader->token);
}

static const test_t *read_nested(reader_t *reader, const test_t *(*read)(reader_t *)) {
    if (reader->depth == LIMIT_YAML_DEPTH) {
        return mistake(reader, "too many levels at", reader->token);
    }
    reader->depth++;
    const test_t *test = read(reader);
    reader->depth--;
    return test;
}

static const test_t *read_factor(reader_t *reader) {
    if (accept(reader, "not")) {
        return test_negate(reader->arena, read_nested(reader, read_factor));
    }
    if (accept(reader, "(")) {
        return read_nested(reader, read_bracketed);
    }
    text_t name = advance(reader);
    if (!name.size || is_bracket(name.data[0])) {
        return mistake(reader, "expected a selection before", name);
    }
    if (accept(reader, "of")) {
        return read_group(reader, name);
    }
    const test_t *selection = map_get(&reader->compiler->selections, name);
    return selection ? selection : mistake(reader, "unknown selection", name);
}

static const test_t *read_series(reader_t *reader, test_kind_t kind, const char *joint,
                                 const test_t *(*read_part)(reader_t *)) {
    test_t *series = test_create(reader->arena, kind);
    do {
        const test_t *part = read_part(reader);
        if (!part) {
            return NULL;
        }
        test_add_part(reader->arena, series, part);
    } while (accept(reader, joint));
    return series->parts.count == 1 ? series->parts.items[0] : series;
}

static const test_t *read_all(reader_t *reader) {
    return read_series(reader, TEST_ALL, "and", read_factor);
}

static const test_t *read_any(reader_t *reader) {
    return read_series(reader, TEST_ANY, "or", read_all);
}

const test_t *compile_condition(compiler_t *compiler, const value_t *condition) {
    arena_t *arena = compiler->mistakes.arena;
    if (condition->type == VALUE_ARRAY && condition->count) {
        test_t *any = test_create(arena, TEST_ANY);
        VALUE_EACH (item, condition) {
            test_add_part(arena, any, compile_condition(compiler, item));
        }
        return any;
    }
    if (text_contains(condition->text, TEXT("|"))) {
        settings_problem(&compiler->unsupported, condition,
                         "the aggregation in '%.*s' is obsolete; write a correlation rule",
                         TEXT_ARG(condition->text));
        return NULL;
    }
    reader_t reader = {
        .compiler = compiler, .arena = arena, .condition = condition, .rest = condition->text};
    advance(&reader);
    const test_t *test = read_any(&reader);
    return !test || !reader.token.size
               ? test
               : mistake(&reader, "expected 'and' or 'or' before", reader.token);
}

const test_t *compile_detection(compiler_t *compiler, const value_t *detection, bool is_filter) {
    arena_t *arena = compiler->mistakes.arena;
    compiler->selections = (map_t){0};
    if (!settings_check(&compiler->mistakes, detection, NULL, 0)) {
        return NULL;
    }
    const value_t *condition = settings_require(&compiler->mistakes, detection, "condition");
    VALUE_EACH (member, detection) {
        if (member == condition || text_is(member->key, "condition") ||
            text_is(member->key, is_filter ? "rules" : "timeframe")) {
            continue;
        }
        /* One that is in error still gets its name, so that the condition adds no second error. */
        const test_t *test = compile_selection(compiler, member);
        map_put(arena, &compiler->selections, member->key,
                (void *)(test ? test : test_create(arena, TEST_ANY)));
    }
    return condition ? compile_condition(compiler, condition) : NULL;
}
