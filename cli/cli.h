/* What the commands share: their table's row, exit statuses, option parsing and safe printing. */
#pragma once

#include "base/json_out.h"
#include "pipeline/knowledge.h"

#include <argp.h>
#include <stdio.h>

typedef enum {
    STATUS_DONE = 0,
    STATUS_FAILED = 1,
    STATUS_USAGE = 2,
    STATUS_CONDITION_MET = 3, /* --fail-on */
} status_t;

/* A command line, parsed. It lives until the command returns. */
typedef struct {
    arena_t *arena;
    const struct command *command;
    texts_t operands; /* each is also a C string */
    struct {
        texts_t values;
    } options[128]; /* by key: see cli_option */
} invocation_t;

typedef struct command {
    const char *name;
    const char *summary;  /* one line, for `sandtrail --help` */
    const char *operands; /* for the usage line: "STORE PATH..." */
    /* For --help: what it does, then '\v', then "Example:" and one. */
    const char *help;
    /* Closed by a zero row. A key is a letter, or a number from 1 to 31 for a long-only option. */
    const struct argp_option *options; /* NULL for none */
    uint32_t least_operands;
    uint32_t most_operands;
    status_t (*run)(const invocation_t *invocation);
} command_t;

/* Options that mean the same wherever they appear. */
#define OPTION_JSON                                                                                \
    { "json", 'j', NULL, 0, "Print the result as JSON", 0 }
#define OPTION_CASE                                                                                \
    { "case", 'c', "FILE", 0, "Use this case file, and keep it in the store", 0 }
#define OPTION_RULES                                                                               \
    { "rules", 'r', "DIR", 0, "Add rules, secret patterns and formats; may be repeated", 0 }
#define OPTION_THREADS                                                                             \
    { "threads", 't', "N", 0, "Use N worker threads (default: one per processor)", 0 }
#define OPTION_FORMAT                                                                              \
    { "format", 'f', "NAME", 0, "Read every file as this format, instead of detecting it", 0 }
#define OPTION_KEY_FILE                                                                            \
    { "key-file", 'k', "KEY", 0, "A file with the text that both sides agreed as the key", 0 }
#define OPTION_AS_OF(key)                                                                          \
    {                                                                                              \
        "as-of", key, "TIME", 0,                                                                   \
            "Judge expiry and deadlines at this time (default: the last event or milestone)", 0    \
    }

/* Fills in the operands and options of `invocation`. Exits after --help and on wrong usage. */
void cli_parse(invocation_t *invocation, int count, char **arguments);

/* Whether an option was given; its last value or NULL; all its values. */
bool cli_flag(const invocation_t *invocation, int key);
const char *cli_option(const invocation_t *invocation, int key);
texts_t cli_options(const invocation_t *invocation, int key);
/* The same, with each value parted at its commas and trimmed. An empty value gives an empty word.
 */
texts_t cli_words(const invocation_t *invocation, int key);
const char *cli_operand(const invocation_t *invocation, uint32_t index);
/* These exit with STATUS_USAGE on a bad or missing value. */
const char *cli_required(const invocation_t *invocation, int key);
int64_t cli_number(const invocation_t *invocation, int key, int64_t fallback);
int64_t cli_time(const invocation_t *invocation, int key); /* TIME_NONE when not given */
/* Reads --from and --to, under these keys. Either may be TIME_NONE. */
void cli_period(const invocation_t *invocation, int from_key, int to_key, int64_t *from_us,
                int64_t *to_us);
__attribute__((format(printf, 2, 3))) _Noreturn void cli_usage_error(const invocation_t *invocation,
                                                                     const char *format, ...);

/* Loads the knowledge with the paths of OPTION_RULES, and warns of each rule left out. */
MUST_CHECK bool cli_load_knowledge(const invocation_t *invocation, unsigned wanted,
                                   knowledge_t *knowledge, failure_t *failure);

/* Prints one line to standard output. Control characters, line breaks among them, are shown as
 * escapes, so that evidence can neither drive the terminal nor forge a line. */
__attribute__((format(printf, 1, 2))) void cli_print(const char *format, ...);
/* The same to standard error, after "warning: ". */
__attribute__((format(printf, 1, 2))) void cli_warn(const char *format, ...);
/* The same with no prefix, for what is neither a result nor a warning. */
__attribute__((format(printf, 1, 2))) void cli_note(const char *format, ...);
/* At most `size` bytes of a text, and "..." if that is not all, as a C string. */
const char *cli_shorten(arena_t *arena, text_t text, size_t size);
/* Prints each line of `text`, which may hold NULs, after `indent`, with the same escapes. */
void cli_print_lines(const char *indent, text_t text);
/* Prints a value on one line, and releases it. */
void cli_print_json(json_t *json);
/* Takes a command's large result without freeing it, which would only delay the exit. */
void cli_leave_to_exit(json_t *result);
/* Prints the failure to standard error, and gives STATUS_FAILED. */
status_t cli_fail(const failure_t *failure);

/* A progress_t. It rewrites one line of standard error, if that is a terminal, and adds the time
 * left once a stage has run for a second. Other output clears it. */
void cli_progress(const char *stage, uint64_t done, uint64_t total);
void cli_end_progress(void);
