/* sandtrail replay: runs the rules over many runs, or holds one case against another policy. */
#include "pipeline/replay.h"
#include "base/file.h"
#include "cli/cli.h"
#include "cli/what_if.h"
#include "report/replay.h"
#include "report/tree.h"

#define DEFAULT_TOP 100
#define RUNS_PRINTED 5
#define TOOLS_PRINTED 5
#define MOST_SHARDS 100000

enum {
    KEY_SHARD = 1,
    KEY_MERGE,
    KEY_SINCE,
    KEY_FAIL_ON,
    KEY_TOP,
    KEY_POLICY,
    KEY_CORRELATE
};

static const struct argp_option options[] = {
    {"output", 'o', "DIR", 0, "Write into this folder, resuming any replay that is there", 0},
    {"since", KEY_SINCE, "DIR", 0, "List what changed since the replay in this folder", 0},
    {"fail-on", KEY_FAIL_ON, "WHAT", 0,
     "Exit with 3 on a hit of this level or above (with --since, a new one), or on 'unread' files; "
     "may be repeated",
     0},
    {"correlate", KEY_CORRELATE, NULL, 0,
     "Link the logs of each case folder and store first, as analyse does and with its memory", 0},
    {"top", KEY_TOP, "N", 0, "Rank N runs in the report (default: 100)", 0},
    {"shard", KEY_SHARD, "I/N", 0, "Read only the Ith of N shares of the inputs, counting from 1",
     0},
    {"merge", KEY_MERGE, NULL, 0, "Join the output folders of all the shards, given as PATHs", 0},
    {"policy", KEY_POLICY, "FILE", 0, "Say where this policy would have stopped one case", 0},
    OPTION_RULES,
    OPTION_THREADS,
    OPTION_JSON,
    {0},
};

typedef struct {
    int level; /* LEVEL_COUNT for none */
    bool unread;
} gate_t;

static gate_t parse_gate(const invocation_t *invocation) {
    gate_t gate = {.level = LEVEL_COUNT};
    texts_t words = cli_words(invocation, KEY_FAIL_ON);
    LIST_EACH (const text_t, word, words) {
        int level = text_index(*word, level_names, LEVEL_COUNT);
        if (level < 0 && !text_equal_nocase(*word, TEXT("unread"))) {
            cli_usage_error(invocation,
                            "unknown condition '%.*s' for --fail-on; use informational, low, "
                            "medium, high, critical or unread",
                            TEXT_ARG(*word));
        }
        gate.unread |= level < 0;
        gate.level = level >= 0 && level < gate.level ? level : gate.level;
    }
    return gate;
}

static bool trips(gate_t gate, const json_t *summary) {
    const json_t *changes = tree_at(summary, "changes");
    bool tripped = gate.unread && tree_integer(summary, "totals.unread") > 0;
    TREE_EACH (rule, tree_at(changes ? changes : summary, "by_rule")) {
        tripped |= tree_integer(rule, changes ? "new" : "hits") > 0 &&
                   text_index(tree_text(rule, "level"), level_names, LEVEL_COUNT) >= gate.level;
    }
    return tripped;
}

static void parse_shard(const invocation_t *invocation, replay_job_t *job) {
    const char *given = cli_option(invocation, KEY_SHARD);
    text_t rest = text_from(given ? given : "1/1");
    int64_t shard = 0;
    int64_t shards = 0;
    if (!text_to_integer(text_cut(&rest, '/'), &shard) || !text_to_integer(rest, &shards) ||
        shard < 1 || shard > shards || shards > MOST_SHARDS) {
        cli_usage_error(invocation, "bad shard '%s'; give I/N, with I from 1 to N and N at most %d",
                        given, MOST_SHARDS);
    }
    if (given && job->merge) {
        cli_usage_error(invocation, "--shard and --merge do not go together");
    }
    job->shard = (uint32_t)shard;
    job->shards = (uint32_t)shards;
}

static void show_progress(uint64_t done, uint64_t total) {
    cli_progress("replaying", done, total);
}

static void print_summary(const invocation_t *invocation, const char *output,
                          const json_t *summary) {
    cli_print("%s", replay_headline(invocation->arena, summary).data);
    if (tree_at(summary, "changes")) {
        cli_print("%s", replay_changes_line(invocation->arena, summary).data);
    }
    TREE_EACH (run, tree_at(summary, "ranking")) {
        if (tree_integer(run, "rank") > RUNS_PRINTED) {
            break;
        }
        const json_t *hit = json_array_get(tree_at(run, "strongest"), 0);
        cli_print("%6lld  %.*s:%lld", (long long)tree_integer(run, "score"),
                  TEXT_ARG(tree_text(hit, "source")), (long long)tree_integer(hit, "line"));
        cli_print("        %.*s (rule by %.*s)", TEXT_ARG(tree_text(run, "why")),
                  TEXT_ARG(text_or(tree_text(hit, "author"), TEXT("an unnamed author"))));
    }
    cli_print("Open %s", path_join(invocation->arena, output, "replay.html"));
}

static void warn_of_unread(const json_t *summary) {
    const json_t *first = json_array_get(tree_at(summary, "unread"), 0);
    long long count = tree_integer(summary, "totals.unread");
    if (first) {
        cli_warn("%lld file%s not read in full, first '%.*s': %.*s", count,
                 count == 1 ? " was" : "s were", TEXT_ARG(tree_text(first, "path")),
                 TEXT_ARG(tree_text(first, "problem")));
    }
}

static void warn_of_unknowns(arena_t *arena, const json_t *summary) {
    texts_t named = {0};
    TREE_EACH (tool, tree_at(summary, "unknown_tools")) {
        if (named.count < TOOLS_PRINTED) {
            LIST_PUSH(arena, &named,
                      arena_format(arena, "%.*s (%lld)", TEXT_ARG(tree_text(tool, "tool")),
                                   (long long)tree_integer(tool, "calls")));
        }
    }
    if (named.count) {
        cli_warn(
            "%s of tools whose effect is unknown: %.*s%s",
            arena_count(arena, (uint64_t)tree_integer(summary, "totals.unknown_calls"), "call"),
            TEXT_ARG(texts_join(arena, named, ", ")),
            tree_count(summary, "unknown_tools") > named.count ? ", and others" : "");
    }
    const json_t *first = json_array_get(tree_at(summary, "without_calls"), 0);
    if (first) {
        cli_warn("no tool call in %s, first '%.*s'",
                 arena_count(arena, (uint64_t)tree_integer(summary, "totals.without_calls"),
                             "transcript"),
                 TEXT_ARG(tree_text(first, "path")));
    }
}

static status_t run_policy(const invocation_t *invocation) {
    static const int others[] = {'o', KEY_SHARD, KEY_MERGE, KEY_SINCE, KEY_FAIL_ON, KEY_TOP};
    bool alone = invocation->operands.count == 1;
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        alone = alone && !cli_flag(invocation, others[i]);
    }
    if (!alone) {
        cli_usage_error(
            invocation,
            "--policy takes one case, and no options but --rules, --threads and --json");
    }
    return what_if_run(invocation, cli_required(invocation, KEY_POLICY));
}

static status_t run(const invocation_t *invocation) {
    if (cli_flag(invocation, KEY_POLICY)) {
        return run_policy(invocation);
    }
    knowledge_t knowledge;
    replay_job_t job = {
        .paths = invocation->operands,
        .merge = cli_flag(invocation, KEY_MERGE),
        .correlate = cli_flag(invocation, KEY_CORRELATE),
        .output = cli_required(invocation, 'o'),
        .earlier = cli_flag(invocation, KEY_SINCE) ? cli_required(invocation, KEY_SINCE) : NULL,
        .knowledge = &knowledge,
        .threads = (unsigned)cli_number(invocation, 't', 0),
        .top = cli_number(invocation, KEY_TOP, DEFAULT_TOP),
        .progress = show_progress,
    };
    parse_shard(invocation, &job);
    gate_t gate = parse_gate(invocation);

    failure_t failure;
    uint32_t resumed = 0;
    json_t *summary =
        cli_load_knowledge(invocation, job.merge ? KNOW_SECRETS : KNOW_ALL, &knowledge, &failure)
            ? pipeline_replay(&job, &resumed, &failure)
            : NULL;
    knowledge_release(&knowledge);
    if (!summary) {
        return cli_fail(&failure);
    }
    warn_of_unread(summary);
    warn_of_unknowns(invocation->arena, summary);
    if (cli_flag(invocation, 'j')) {
        cli_print_json(json_incref(summary));
    } else {
        if (resumed) {
            cli_print("Resumed: %u input%s done already.", resumed,
                      resumed == 1 ? " was" : "s were");
        }
        print_summary(invocation, job.output, summary);
    }
    status_t status = trips(gate, summary) ? STATUS_CONDITION_MET : STATUS_DONE;
    cli_leave_to_exit(summary);
    return status;
}

const command_t command_replay = {
    .name = "replay",
    .summary = "Sweep many runs with the rules, or test a policy against a case",
    .operands = "PATH...",
    .help = "Run the rules over transcripts, case folders and stores, keeping none of the "
            "evidence. Write replay.db and a report that ranks the runs worth reading, as "
            "replay.html, .md and .json. Run it again to resume, or to add what is new.\v"
            "Example:\n"
            "  sandtrail replay ~/.claude/projects ~/.codex/sessions -o out/sweep\n"
            "  sandtrail replay samples/escape --policy stricter.yaml",
    .options = options,
    .least_operands = 1,
    .most_operands = UINT32_MAX,
    .run = run,
};
