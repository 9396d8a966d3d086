/* Reading a command's operands and options, with argp. */
#include "cli/cli.h"

#include <stdarg.h>
#include <stdlib.h>

static error_t keep_argument(int key, char *argument, struct argp_state *state) {
    invocation_t *invocation = state->input;
    if (key == ARGP_KEY_ARG) {
        LIST_PUSH(invocation->arena, &invocation->operands, text_from(argument));
    } else if (key > 0 && (size_t)key < COUNT_OF(invocation->options)) {
        LIST_PUSH(invocation->arena, &invocation->options[key].values, text_from(argument));
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

void cli_parse(invocation_t *invocation, int count, char **arguments) {
    const command_t *command = invocation->command;
    const struct argp parser = {.options = command->options,
                                .parser = keep_argument,
                                .args_doc = command->operands,
                                .doc = command->help};
    argp_err_exit_status = STATUS_USAGE;
    arguments[0] = (char *)arena_format(invocation->arena, "sandtrail %s", command->name).data;
    argp_parse(&parser, count, arguments, 0, NULL, invocation);
    if (invocation->operands.count < command->least_operands) {
        cli_usage_error(invocation, "too few arguments: expected %s", command->operands);
    }
    if (invocation->operands.count > command->most_operands) {
        cli_usage_error(invocation, "unexpected argument '%s'",
                        cli_operand(invocation, command->most_operands));
    }
}

void cli_usage_error(const invocation_t *invocation, const char *format, ...) {
    failure_t failure;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure.message, sizeof failure.message, format, arguments);
    va_end(arguments);
    cli_fail(&failure);
    fprintf(stderr, "Try 'sandtrail %s --help'.\n", invocation->command->name);
    exit(STATUS_USAGE);
}

texts_t cli_options(const invocation_t *invocation, int key) {
    return invocation->options[key].values;
}

texts_t cli_words(const invocation_t *invocation, int key) {
    texts_t words = {0};
    LIST_EACH (const text_t, value, invocation->options[key].values) {
        text_t rest = *value;
        do {
            text_t word = text_trim(text_cut(&rest, ','));
            LIST_PUSH(invocation->arena, &words, word);
        } while (rest.size);
    }
    return words;
}

bool cli_flag(const invocation_t *invocation, int key) {
    return cli_options(invocation, key).count > 0;
}

const char *cli_option(const invocation_t *invocation, int key) {
    texts_t values = cli_options(invocation, key);
    return values.count ? values.items[values.count - 1].data : NULL;
}

const char *cli_operand(const invocation_t *invocation, uint32_t index) {
    return index < invocation->operands.count ? invocation->operands.items[index].data : NULL;
}

static const char *option_name(const invocation_t *invocation, int key) {
    const struct argp_option *option = invocation->command->options;
    while (option->key != key) {
        option++;
    }
    return option->name;
}

const char *cli_required(const invocation_t *invocation, int key) {
    const char *value = cli_option(invocation, key);
    if (!value || !*value) {
        cli_usage_error(invocation, "the option '--%s' is required", option_name(invocation, key));
    }
    return value;
}

int64_t cli_number(const invocation_t *invocation, int key, int64_t fallback) {
    const char *value = cli_option(invocation, key);
    int64_t number = fallback;
    if (value &&
        (!text_to_integer(text_from(value), &number) || number < 0 || number > INT32_MAX)) {
        cli_usage_error(invocation, "'--%s' takes a whole number, not '%s'",
                        option_name(invocation, key), value);
    }
    return number;
}

int64_t cli_time(const invocation_t *invocation, int key) {
    const char *value = cli_option(invocation, key);
    stamp_t stamp = {.us = TIME_NONE};
    if (value && !stamp_parse(text_from(value), 0, &stamp)) {
        cli_usage_error(invocation, "'--%s' takes a time such as 2026-07-13T09:10:00Z, not '%s'",
                        option_name(invocation, key), value);
    }
    return stamp.us;
}

void cli_period(const invocation_t *invocation, int from_key, int to_key, int64_t *from_us,
                int64_t *to_us) {
    *from_us = cli_time(invocation, from_key);
    *to_us = cli_time(invocation, to_key);
    if (*to_us != TIME_NONE && *from_us > *to_us) {
        cli_usage_error(invocation, "--from is later than --to");
    }
}

bool cli_load_knowledge(const invocation_t *invocation, unsigned wanted, knowledge_t *knowledge,
                        failure_t *failure) {
    if (!knowledge_load(knowledge, wanted, cli_options(invocation, 'r'), failure)) {
        return false;
    }
    LIST_EACH (const problem_t, problem, knowledge->unsupported.list) {
        cli_warn("%s", problem_format(invocation->arena, problem).data);
    }
    return true;
}
