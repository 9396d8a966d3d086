/* Reading usages from a table, and holding commands against them. */
#include "detect/shell/usage.h"

#include <ctype.h>

/* The members of `own`, and then those of `shared`, which a search by key finds second. */
static const value_t *merged(arena_t *arena, const value_t *own, const value_t *shared) {
    value_t *items = arena_alloc(arena, own->count + shared->count + 1, sizeof *items);
    value_t *both = items++;
    *both = (value_t){.items = items, .line = own->line, .type = VALUE_OBJECT};
    VALUE_EACH (member, own) {
        items[both->count++] = *member;
    }
    VALUE_EACH (member, shared) {
        items[both->count++] = *member;
    }
    return both;
}

entries_t usage_entries(const settings_t *settings, const value_t *table, const char *const *keys,
                        size_t count) {
    entries_t entries = {0};
    VALUE_EACH (entry, table) {
        if (!settings_check(settings, entry, keys, count)) {
            continue;
        }
        const value_t *commands = settings_list(settings, entry, "commands");
        if (!commands) {
            LIST_PUSH(settings->arena, &entries, entry);
        }
        VALUE_EACH (command, commands) {
            if (settings_check(settings, command, keys, count)) {
                LIST_PUSH(settings->arena, &entries, merged(settings->arena, command, entry));
            }
        }
    }
    return entries;
}

static texts_t split_words(arena_t *arena, text_t text, texts_t words) {
    for (text_t word; (word = text_word(&text)).size;) {
        LIST_PUSH(arena, &words, word);
    }
    return words;
}

texts_t usage_words(const settings_t *settings, const value_t *entry, const char *key) {
    texts_t words = {0};
    VALUE_EACH (item, settings_list(settings, entry, key)) {
        words = split_words(settings->arena, settings_scalar(settings, item), words);
    }
    return words;
}

static text_t without_dashes(text_t option) {
    while (text_take(&option, TEXT("-"))) {
    }
    return option;
}

static option_syntax_t read_option_syntax(const settings_t *settings, const value_t *entry) {
    bool lists_flags = settings_member(entry, "flags");
    texts_t names = usage_words(settings, entry, lists_flags ? "flags" : "valued");
    LIST_EACH (text_t, name, names) {
        *name = without_dashes(*name);
    }
    return (option_syntax_t){
        .names = arena_copy(settings->arena, texts_join(settings->arena, names, " ")).data,
        .lists_flags = lists_flags,
        .options_end = (uint32_t)settings_integer(settings, entry, "options_end", 0, 16, 0),
    };
}

usage_t usage_read(const settings_t *settings, const value_t *entry) {
    usage_t usage = {
        .programs = usage_words(settings, entry, "programs"),
        .options = read_option_syntax(settings, entry),
        .when = settings_texts(settings, entry, "when"),
        .unless = settings_texts(settings, entry, "unless"),
    };
    texts_t subcommands = settings_texts(settings, entry, "subcommands");
    LIST_EACH (const text_t, each, subcommands) {
        LIST_PUSH(settings->arena, &usage.subcommands,
                  split_words(settings->arena, *each, (texts_t){0}));
    }
    if (!usage.subcommands.count) {
        LIST_PUSH(settings->arena, &usage.subcommands, (texts_t){0});
    }
    return usage;
}

bool glob_fits(text_t glob, text_t text) {
    if (glob.size && glob.data[0] != '*' && (!text.size || text.data[0] != glob.data[0])) {
        return false;
    }
    size_t star = text_find_byte(glob, '*');
    if (star == TEXT_NOT_FOUND) {
        return text_equal(glob, text);
    }
    if (!text_take(&text, text_slice(glob, 0, star))) {
        return false;
    }
    for (glob = text_skip(glob, star + 1); (star = text_find_byte(glob, '*')) != TEXT_NOT_FOUND;
         glob = text_skip(glob, star + 1)) {
        size_t at = text_find(text, text_slice(glob, 0, star));
        if (at == TEXT_NOT_FOUND) {
            return false;
        }
        text = text_skip(text, at + star);
    }
    return text_ends(text, glob);
}

/* A quick test that spares parsing the arguments for most usages of a program. */
static bool has_words(texts_t arguments, texts_t subcommand) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < arguments.count && found < subcommand.count; i++) {
        found += glob_fits(subcommand.items[found], arguments.items[i]);
    }
    return found == subcommand.count;
}

static bool take_subcommand(command_line_t *line, texts_t subcommand) {
    texts_t operands = line->arguments.operands;
    if (operands.count < subcommand.count) {
        return false;
    }
    line->subcommand = (texts_t){operands.items, subcommand.count, subcommand.count};
    line->arguments.operands = words_from(operands, subcommand.count);
    return has_words(line->subcommand, subcommand);
}

bool usage_fits(const usage_t *usage, shell_t *shell, const invocation_t *by,
                command_line_t *line) {
    LIST_EACH (const texts_t, subcommand, usage->subcommands) {
        if (!has_words(by->arguments, *subcommand) || !shell_spend(shell, 0, by->size)) {
            continue;
        }
        option_syntax_t syntax = usage->options;
        syntax.options_end += syntax.options_end ? subcommand->count : 0;
        *line =
            (command_line_t){.shell = shell,
                             .program = by->program,
                             .arguments = arguments_parse_as(shell->arena, by->arguments, syntax)};
        shell_spend(shell, 0, line->arguments.options.count * sizeof(argument_t));
        if (take_subcommand(line, *subcommand)) {
            return !arguments_ask_for_help(&line->arguments, by->arguments) &&
                   (!usage->when.count || usage_holds(line, usage->when)) &&
                   !usage_holds(line, usage->unless);
        }
    }
    return false;
}

static void add_values(const command_line_t *line, text_t selector, texts_t *values) {
    arena_t *arena = line->shell->arena;
    text_t digits = text_leading(selector, isdigit);
    text_t after = text_skip(selector, digits.size);
    int64_t position = 0;
    if (selector.size > 1 && selector.data[0] == '-') {
        LIST_EACH (const argument_t, option, line->arguments.options) {
            if (glob_fits(without_dashes(selector), option->name)) {
                LIST_PUSH(arena, values, option->value);
            }
        }
    } else if (text_is(selector, "0")) {
        LIST_PUSH(arena, values, line->program);
        LIST_EACH (const text_t, word, line->subcommand) {
            LIST_PUSH(arena, values, *word);
        }
    } else if (digits.size == 1 && (!after.size || text_is(after, "..")) &&
               text_to_integer(digits, &position)) {
        texts_t operands = words_from(line->arguments.operands, (uint32_t)position - 1);
        for (uint32_t i = 0; i < operands.count && (!i || after.size); i++) {
            LIST_PUSH(arena, values, operands.items[i]);
        }
    } else if (text_take(&selector, TEXT("$"))) {
        const flow_t *variable = shell_variable(line->shell, selector);
        texts_add_new(arena, values, variable ? variable->text : (text_t){0});
    } else {
        LIST_PUSH(arena, values, selector);
    }
}

texts_t usage_values(const command_line_t *line, texts_t selectors) {
    texts_t values = {0};
    LIST_EACH (const text_t, selector, selectors) {
        add_values(line, *selector, &values);
    }
    return values;
}

text_t usage_value(const command_line_t *line, texts_t selectors) {
    texts_t values = usage_values(line, selectors);
    LIST_EACH (const text_t, value, values) {
        if (value->size) {
            return *value;
        }
    }
    return (text_t){0};
}

static bool test_holds(const command_line_t *line, text_t test) {
    bool has_glob = text_find_byte(test, '=') != TEXT_NOT_FOUND;
    texts_t values = {0};
    add_values(line, text_cut(&test, '='), &values);
    LIST_EACH (const text_t, value, values) {
        if (has_glob ? glob_fits(test, *value) : !text_is(*value, "false")) {
            return true;
        }
    }
    return false;
}

bool usage_holds(const command_line_t *line, texts_t conditions) {
    LIST_EACH (const text_t, condition, conditions) {
        text_t rest = *condition;
        text_t test = text_word(&rest);
        while (test.size && test_holds(line, test)) {
            test = text_word(&rest);
        }
        if (!test.size) {
            return true;
        }
    }
    return false;
}
