/* Programs that read, list, write and remove files. */
#include "detect/shell/programs.h"

text_t shell_path_into(shell_t *shell, text_t folder, text_t source) {
    text_t name = text_or(text_basename(text_cut(&source, '?')), TEXT("index.html"));
    if (!folder.size || !shell_spend(shell, 0, folder.size + name.size)) {
        return name;
    }
    return arena_format(shell->arena, "%.*s%s%.*s", TEXT_ARG(folder),
                        text_ends(folder, TEXT("/")) ? "" : "/", TEXT_ARG(name));
}

static void run_filter(shell_t *shell, const invocation_t *by, const arguments_t *arguments) {
    sink_add_derived(shell, by->output, shell_read_all(shell, by, arguments->operands));
}

/* Its output says something about the files, and holds nothing of them. */
static void run_measure(shell_t *shell, const invocation_t *by, const arguments_t *arguments) {
    shell_read_all(shell, by, arguments->operands);
    sink_add_derived(shell, by->output, (flow_t){0});
}

/* The first operand is a pattern or a program, unless an option gave that. */
static texts_t searched_files(const invocation_t *by, const arguments_t *arguments) {
    bool given = !text_listed(by->program, "jq yq") &&
                 arguments_find(arguments, "e f regexp expression file");
    return words_from(arguments->operands, !given);
}

static void run_search(shell_t *shell, const invocation_t *by, const arguments_t *arguments) {
    sink_add_derived(shell, by->output, shell_read_all(shell, by, searched_files(by, arguments)));
}

static void run_sed(shell_t *shell, const invocation_t *by, const arguments_t *arguments) {
    if (!arguments_find(arguments, "i in-place")) {
        run_search(shell, by, arguments);
        return;
    }
    texts_t files = searched_files(by, arguments);
    LIST_EACH (text_t, path, files) {
        shell_write(shell, by, *path, (flow_t){.missing = true}, false);
    }
}

static void run_list(shell_t *shell, const invocation_t *by, const arguments_t *arguments) {
    LIST_EACH (text_t, path, arguments->operands) {
        shell_list(shell, by, *path);
    }
    if (!arguments->operands.count) {
        shell_list(shell, by, TEXT("."));
    }
    sink_add_derived(shell, by->output, (flow_t){0});
}

static void run_find(shell_t *shell, const invocation_t *by, const arguments_t *arguments) {
    (void)arguments;
    arguments_t roots = {.operands = by->arguments};
    roots.operands.count = 0;
    while (roots.operands.count < by->arguments.count &&
           !text_listed(text_slice(by->arguments.items[roots.operands.count], 0, 1), "- ( !")) {
        roots.operands.count++;
    }
    run_list(shell, by, &roots);
}

/* Creates the files or changes their modes, and leaves what they hold. */
static void run_touch(shell_t *shell, const invocation_t *by, const arguments_t *arguments) {
    texts_t paths = words_from(arguments->operands, text_starts(by->program, TEXT("ch")));
    LIST_EACH (text_t, path, paths) {
        if (shell_spend(shell, 0, 0)) {
            shell_act(shell, by, ACT_WRITE, shell_path(shell, *path));
        }
    }
}

static void run_truncate(shell_t *shell, const invocation_t *by, const arguments_t *arguments) {
    LIST_EACH (text_t, path, arguments->operands) {
        shell_write(shell, by, *path, (flow_t){0}, false);
    }
}

static void run_remove(shell_t *shell, const invocation_t *by, const arguments_t *arguments) {
    LIST_EACH (text_t, path, arguments->operands) {
        shell_delete(shell, by, *path);
    }
}

static void run_copy(shell_t *shell, const invocation_t *by, const arguments_t *arguments) {
    texts_t sources = arguments->operands;
    text_t to = arguments_value(arguments, "t target-directory");
    bool into_folder = to.size || sources.count > 2;
    if (!to.size && sources.count) {
        to = sources.items[--sources.count];
    }
    into_folder |= text_ends(to, TEXT("/")) || text_listed(to, ". .. ~ /tmp /var/tmp /dev/shm");
    LIST_EACH (text_t, source, sources) {
        flow_t flow =
            text_is(by->program, "ln") ? (flow_t){.missing = true} : shell_read(shell, by, *source);
        shell_write(shell, by, into_folder ? shell_path_into(shell, to, *source) : to, flow, false);
        if (text_is(by->program, "mv")) {
            shell_delete(shell, by, *source);
        }
    }
}

static void run_dd(shell_t *shell, const invocation_t *by, const arguments_t *arguments) {
    flow_t flow = by->input;
    text_t to = {0};
    LIST_EACH (text_t, operand, arguments->operands) {
        text_t value = *operand;
        if (text_take(&value, TEXT("if="))) {
            flow = shell_read(shell, by, value);
        } else if (text_take(&value, TEXT("of="))) {
            to = value;
        }
    }
    shell_write(shell, by, to, flow, false);
    sink_add(shell, to.size ? NULL : by->output, flow);
}

/* Packs `paths` into the file `archive`, or onto the output. */
static void pack(shell_t *shell, const invocation_t *by, texts_t paths, text_t archive) {
    flow_t flow = shell_read_all(shell, by, paths);
    flow.text = (text_t){0};
    flow.missing = true;
    shell_write(shell, by, archive, flow, false);
    sink_add(shell, archive.size && !text_is(archive, "-") ? NULL : by->output, flow);
}

static void run_tar(shell_t *shell, const invocation_t *by, const arguments_t *arguments) {
    texts_t paths = arguments->operands;
    text_t archive = arguments_value(arguments, "f file");
    bool creates = arguments_find(arguments, "c r u create");
    if (paths.count && !text_starts(by->arguments.items[0], TEXT("-"))) { /* tar czf ARCHIVE */
        bool names_archive = text_contains(paths.items[0], TEXT("f"));
        creates = text_contains(paths.items[0], TEXT("c"));
        archive = names_archive ? arguments_operand(arguments, 1) : archive;
        paths = words_from(paths, 1U + names_archive);
    }
    if (creates) {
        pack(shell, by, paths, archive);
    } else {
        sink_add_derived(shell, by->output, shell_read(shell, by, text_or(archive, TEXT("-"))));
    }
}

static void run_zip(shell_t *shell, const invocation_t *by, const arguments_t *arguments) {
    pack(shell, by, words_from(arguments->operands, 1), arguments_operand(arguments, 0));
}

static void run_gzip(shell_t *shell, const invocation_t *by, const arguments_t *arguments) {
    text_t path = arguments_operand(arguments, 0);
    bool in_place = path.size && !arguments_find(arguments, "c d stdout decompress");
    const char *suffix = text_is(by->program, "gzip")    ? "gz"
                         : text_is(by->program, "bzip2") ? "bz2"
                         : text_is(by->program, "zstd")  ? "zst"
                                                         : "xz";
    pack(shell, by, arguments->operands,
         in_place ? arena_format(shell->arena, "%.*s.%s", TEXT_ARG(path), suffix) : (text_t){0});
}

const program_t file_programs[] = {
    {"head tail", run_filter, "n c lines bytes"},
    {"less more nl tac zcat gunzip strings od hexdump base32 uniq diff", run_filter, ""},
    {"sort cut fold column paste", run_filter, "k t d f c b w"},
    {"wc md5sum sha1sum sha256sum sha512sum cksum file cmp", run_measure, ""},
    {"grep egrep fgrep zgrep rg", run_search, "e f m A B C g t regexp file include exclude glob"},
    {"awk gawk mawk", run_search, "f F v"},
    {"jq yq", run_search, ""},
    {"sed", run_sed, "e f expression file"},
    {"ls dir tree du stat", run_list, ""},
    {"find", run_find, ""},
    {"touch mkdir mkfifo chmod chown chgrp", run_touch, "m d t mode"},
    {"truncate", run_truncate, "s size"},
    {"rm rmdir unlink shred", run_remove, "n"},
    {"cp mv install ln", run_copy, "t m o g target-directory"},
    {"dd", run_dd, ""},
    {"tar", run_tar, "f C file directory exclude"},
    {"zip", run_zip, "P x"},
    {"gzip bzip2 xz zstd", run_gzip, ""},
    {0},
};
