/* sandtrail correlate: the second stage alone. */
#include "cli/cli.h"
#include "cli/evidence.h"
#include "pipeline/inquiry.h"
#include "report/tree.h"

#define KEY_AS_OF 1

static const struct argp_option options[] = {
    OPTION_AS_OF(KEY_AS_OF), OPTION_CASE, OPTION_RULES, OPTION_THREADS, OPTION_JSON, {0},
};

static json_int_t link_count(const inquiry_t *inquiry, const char *confidence) {
    return tree_integer(tree_at(inquiry->findings, "links"), confidence);
}

static unsigned count_calls(const timeline_t *timeline) {
    unsigned calls = 0;
    for (uint32_t event = 0; event < timeline->events.count; event++) {
        calls += timeline_kind(timeline, event) == KIND_TOOL_CALL;
    }
    return calls;
}

static void print_result(const invocation_t *invocation, const inquiry_t *inquiry) {
    unsigned calls = count_calls(&inquiry->timeline);
    json_int_t events = (json_int_t)timeline_count_all(&inquiry->timeline);
    text_t classification = tree_text(inquiry->findings, "classification");
    if (cli_flag(invocation, 'j')) {
        cli_print_json(json_pack(
            "{s:I,s:i,s:I,s:I,s:I,s:o}", "events", events, "calls", (int)calls, "certain",
            link_count(inquiry, "certain"), "probable", link_count(inquiry, "probable"), "possible",
            link_count(inquiry, "possible"), "classification", json_from_text(classification)));
        return;
    }
    cli_print("Events: %lld. Tool calls: %u. Causes found: %lld certain, %lld probable, %lld "
              "possible. Classification: %.*s.",
              events, calls, link_count(inquiry, "certain"), link_count(inquiry, "probable"),
              link_count(inquiry, "possible"), TEXT_ARG(classification));
}

static status_t run(const invocation_t *invocation) {
    knowledge_t knowledge;
    inquiry_t inquiry = {0};
    failure_t failure;
    correlation_job_t job = {&knowledge, cli_time(invocation, KEY_AS_OF),
                             (unsigned)cli_number(invocation, 't', 0), .progress = cli_progress};
    bool done = cli_load_knowledge(invocation, KNOW_RULES | KNOW_SECRETS, &knowledge, &failure) &&
                inquiry_open(&inquiry, cli_operand(invocation, 0), STORE_WRITE,
                             cli_option(invocation, 'c'), &failure) &&
                inquiry_correlate(&inquiry, &job, &failure);
    if (done) {
        evidence_warn_of_idle_paths(&inquiry.case_file, inquiry.timeline.sources);
        print_result(invocation, &inquiry);
    }
    inquiry_release(&inquiry);
    knowledge_release(&knowledge);
    return done ? STATUS_DONE : cli_fail(&failure);
}

const command_t command_correlate = {
    .name = "correlate",
    .summary = "Find the clocks, causes, rule matches and verdicts in a store",
    .operands = "STORE",
    .help = "Link a store's events to the tool calls behind them, run the rules and judge the "
            "layers, replacing any earlier results. A new case file or new rules need no new "
            "ingest.\v"
            "Example:\n"
            "  sandtrail correlate out/case.db --case samples/escape/case.yaml",
    .options = options,
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
