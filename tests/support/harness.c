#include "tests/support/harness.h"

#include "base/file.h"

#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHOWN_BYTES 3000

static arena_t arena;
static const char *folder;
static pid_t folder_owner;

void check_text(text_t actual, const char *expected, const char *file, int line) {
    cr_assert(text_is(actual, expected), "%s:%d: got '%.*s', expected '%s'", file, line,
              TEXT_ARG(text_shorten(actual, SHOWN_BYTES)), expected);
}

void check_contains(text_t text, const char *part, bool wanted, const char *file, int line) {
    cr_assert(text_contains(text, text_from(part)) == wanted, "%s:%d: '%s' is %s '%.*s'", file,
              line, part, wanted ? "not in" : "in", TEXT_ARG(text_shorten(text, SHOWN_BYTES)));
}

arena_t *test_arena(void) {
    return &arena;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    if (getpid() == folder_owner) {
        nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    }
}

const char *test_path(const char *name) {
    static char pattern[] = P_tmpdir "/sandtrail-test-XXXXXX";
    if (!folder) {
        folder = mkdtemp(pattern);
        cr_assert_not_null(folder);
        folder_owner = getpid();
        atexit(remove_folder);
    }
    return path_join(&arena, folder, name);
}

const char *project_path(const char *name) {
    return path_join(&arena, PROJECT_ROOT, name);
}

static const char *prepare_path(const char *name) {
    const char *path = test_path(name);
    failure_t failure;
    cr_assert(folder_make(path_folder(&arena, path), &failure), "%s", failure.message);
    return path;
}

const char *test_write(const char *name, text_t contents) {
    const char *path = prepare_path(name);
    failure_t failure;
    cr_assert(file_write(path, contents, &failure), "%s", failure.message);
    return path;
}

text_t test_read(const char *path) {
    text_t contents = {0};
    failure_t failure;
    cr_assert(file_read(&arena, path, SIZE_MAX, &contents, &failure), "%s", failure.message);
    return contents;
}

text_t test_read_in(const char *folder, const char *name) {
    return test_read(path_join(test_arena(), test_path(folder), name));
}

const char *test_copy(const char *project_name, const char *name) {
    const char *path = prepare_path(name);
    output_of(RUN("cp", "-RT", project_path(project_name), path));
    return path;
}

const value_t *test_json(text_t json) {
    const char *why = "";
    const value_t *value = value_parse_json(&arena, json, &why);
    cr_assert_not_null(value, "%s: '%.*s'", why, TEXT_ARG(text_shorten(json, SHOWN_BYTES)));
    return value;
}

const value_t *test_json_lines(text_t lines) {
    LIST(value_t) items = {0};
    while (lines.size) {
        LIST_PUSH(&arena, &items, *test_json(text_cut(&lines, '\n')));
    }
    value_t *array = ARENA_NEW(&arena, value_t);
    *array = (value_t){.type = VALUE_ARRAY, .items = items.items, .count = items.count};
    return array;
}

text_t test_spell(const value_t *value, const char *path) {
    return value_spell(test_arena(), value_at(value, path));
}

text_t test_problems(const problems_t *problems) {
    failure_t failure;
    return problems_none(problems, &failure) ? TEXT("")
                                             : arena_copy(test_arena(), text_from(failure.message));
}

const value_t *test_find(const value_t *array, const char *path, const char *text) {
    VALUE_EACH (item, array) {
        if (text_is(value_spell(&arena, value_at(item, path)), text)) {
            return item;
        }
    }
    return NULL;
}

run_t run_program(const char *const *arguments) {
    const char *out = test_path(".stdout");
    const char *err = test_path(".stderr");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out, O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err, O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    pid_t child = 0;
    int error =
        posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    cr_assert_eq(error, 0, "cannot run '%s': %s", arguments[0], strerror(error));

    int status = 0;
    cr_assert_eq(waitpid(child, &status, 0), child);
    run_t run = {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), test_read(out),
                 test_read(err)};
    unlink(out);
    unlink(err);
    return run;
}

text_t output_of(run_t run) {
    cr_assert_eq(run.status, 0, "exit status %d: %.*s", run.status,
                 TEXT_ARG(text_shorten(run.err, SHOWN_BYTES)));
    return run.out;
}

const value_t *test_analyse(const char *case_path) {
    output_of(SANDTRAIL("analyse", case_path, "-o", test_path("out")));
    return test_json(test_read(test_path("out/disclosure.json")));
}

const value_t *step_of_kind(const value_t *disclosure, const char *kind) {
    VALUE_EACH (step, value_at(disclosure, "steps")) {
        if (test_find(value_at(step, "kinds"), "", kind)) {
            return step;
        }
    }
    return NULL;
}

text_t summary_line(const value_t *disclosure, const char *label) {
    return value_text(test_find(value_at(disclosure, "summary.lines"), "label", label), "text");
}
