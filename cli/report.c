/* sandtrail report: writes the disclosure of a store that has been correlated. */
#include "pipeline/report.h"
#include "base/file.h"
#include "cli/cli.h"
#include "pipeline/case_file.h"
#include "pipeline/inquiry.h"
#include "report/tree.h"
#include "report/writer.h"

static const struct argp_option options[] = {
    {"output", 'o', "DIR", 0, "Write the files into this folder", 0},
    {"for", 'f', "AUDIENCE", 0, "Write for one organisation of the case file, or for 'public'", 0},
    {"since", 's', "FILE", 0, "Say what changed since this earlier disclosure.json", 0},
    {"export", 'e', "NAMES", 0, "Also write these exports, parted by commas, or 'all'", 0},
    OPTION_CASE,
    OPTION_RULES,
    OPTION_JSON,
    {0},
};

static _Noreturn void refuse_export(const invocation_t *invocation, text_t name) {
    texts_t names = {0};
    LIST_PUSH(invocation->arena, &names, TEXT("all"));
    for (const writer_t *const *writer = writer_table; *writer; writer++) {
        if ((*writer)->is_export) {
            LIST_PUSH(invocation->arena, &names, text_from((*writer)->name));
        }
    }
    cli_usage_error(invocation, "unknown export '%.*s'; the exports are: %s", TEXT_ARG(name),
                    texts_join(invocation->arena, names, ", ").data);
}

static texts_t wanted_exports(const invocation_t *invocation) {
    texts_t names = cli_words(invocation, 'e');
    LIST_EACH (const text_t, name, names) {
        if (name->size && !writer_named(*name) && !text_equal_nocase(*name, TEXT("all"))) {
            refuse_export(invocation, *name);
        }
    }
    return names;
}

static void print_result(const invocation_t *invocation, const report_job_t *job,
                         const json_t *disclosure) {
    json_t *files = json_array();
    bool as_json = cli_flag(invocation, 'j');
    if (!as_json) {
        cli_print("%.*s", TEXT_ARG(tree_text(disclosure, "summary.headline")));
        cli_print("%.*s, revision %lld, %.*s:", TEXT_ARG(tree_text(disclosure, "incident.id")),
                  (long long)tree_integer(disclosure, "incident.revision"),
                  TEXT_ARG(tree_text(disclosure, "incident.tlp")));
    }
    for (const writer_t *const *writer = writer_table; *writer; writer++) {
        const char *path = path_join(invocation->arena, job->output, (*writer)->file);
        if (writer_is_wanted(*writer, job->exports)) {
            json_array_append_new(files, json_from_text(text_from(path)));
            if (!as_json) {
                cli_print("  %s  (%s)", path, (*writer)->summary);
            }
        }
    }
    if (as_json) {
        cli_print_json(json_pack("{s:O, s:O, s:O, s:O}", "incident",
                                 tree_at(disclosure, "incident"), "classification",
                                 tree_at(disclosure, "classification"), "summary",
                                 tree_at(disclosure, "summary"), "files", files));
    }
    json_decref(files);
}

/* An earlier release's findings are made again, and kept if the store can be written. */
static store_t *open_store(const invocation_t *invocation, bool *is_earlier, failure_t *failure) {
    const char *path = cli_operand(invocation, 0);
    store_t *store =
        store_open(path, cli_flag(invocation, 'c') ? STORE_WRITE : STORE_READ, failure);
    json_t *findings = store ? store_load_findings(store, failure) : NULL;
    *is_earlier = findings && findings_are_earlier(findings);
    json_decref(findings);
    if (*is_earlier) {
        cli_note("An earlier release made the findings in '%s'; correlating it again.", path);
    }
    if (*is_earlier && !store_is_for_writing(store) && store_may_be_written(store)) {
        store_close(store);
        store = store_open(path, STORE_WRITE, failure);
    }
    return store;
}

static status_t run(const invocation_t *invocation) {
    knowledge_t knowledge = {0};
    case_t case_file;
    failure_t failure;
    const char *case_path = cli_option(invocation, 'c');
    report_job_t job = {
        .output = cli_required(invocation, 'o'),
        .case_file = &case_file,
        .knowledge = &knowledge,
        /* An empty --for, as from an unset variable, must not give the full disclosure. */
        .audience = text_from(cli_flag(invocation, 'f') ? cli_required(invocation, 'f') : NULL),
        .earlier = cli_option(invocation, 's'),
        .exports = wanted_exports(invocation),
        .progress = cli_progress,
    };
    json_t *disclosure = NULL;
    bool is_earlier = false;
    store_t *store = open_store(invocation, &is_earlier, &failure);
    unsigned wanted = is_earlier || job.audience.size ? KNOW_RULES | KNOW_SECRETS : KNOW_SECRETS;
    if (store && cli_load_knowledge(invocation, wanted, &knowledge, &failure) &&
        case_file_load(invocation->arena, store, case_path, &case_file, &failure)) {
        disclosure = pipeline_report(store, &job, &failure);
    }
    if (disclosure) {
        print_result(invocation, &job, disclosure);
    }
    status_t status = disclosure ? STATUS_DONE : cli_fail(&failure);
    cli_leave_to_exit(disclosure);
    store_close(store);
    knowledge_release(&knowledge);
    return status;
}

const command_t command_report = {
    .name = "report",
    .summary = "Write the disclosure, for you, an affected party or the public",
    .operands = "STORE",
    .help = "Write disclosure.html, .md and .json from a store that has been correlated, with "
            "SHA256SUMS over them. A case file given here sets the title, names and the "
            "'disclosure:' section; run 'sandtrail correlate' for it to change the findings.\v"
            "Example:\n"
            "  sandtrail report out/case.db -o out/public --for public",
    .options = options,
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
