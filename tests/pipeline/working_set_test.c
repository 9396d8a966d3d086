/* Correlating a working set must give what correlating every event gives. */
#include "correlate/correlate.h"
#include "pipeline/inquiry.h"
#include "tests/support/evidence.h"

#include <stdio.h>

#define LARGE_LOG_LINES (SMALL_LOG_EVENTS + 2000)
#define SECRETS_EVERY 100

typedef struct {
    text_t findings;
    text_t links;
    uint32_t loaded;
    uint32_t swept_matches;
} result_t;

static text_t describe_links(const timeline_t *timeline) {
    buffer_t out = {0};
    for (uint32_t i = 0; i < timeline->events.count; i++) {
        const attribution_t *link = &timeline->attributions[i];
        if (link->call != EVENT_NONE) {
            buffer_format(&out, "%llx %llx %d %x\n",
                          (unsigned long long)timeline->events.items[i].id,
                          (unsigned long long)timeline->events.items[link->call].id,
                          link->confidence, link->reasons);
        }
    }
    return buffer_finish(&out, test_arena());
}

/* An ordinary actor is cited, and its clients are listed, by those of its events that are loaded.
 */
static void drop_examples_of_others(json_t *findings) {
    size_t index;
    json_t *actor;
    json_array_foreach (json_object_get(findings, "actors"), index, actor) {
        const char *examples[] = {"evidence", "user_agents", "protocols", "credentials",
                                  "principals"};
        for (size_t i = 0;
             !json_is_true(json_object_get(actor, "suspect")) && i < COUNT_OF(examples); i++) {
            json_object_del(actor, examples[i]);
        }
    }
}

static result_t correlate_store(const knowledge_t *knowledge, correlation_job_t job) {
    failure_t failure;
    inquiry_t inquiry = {0};
    job.knowledge = knowledge;
    job.as_of_us = TIME_NONE;
    cr_assert(inquiry_open(&inquiry, test_path("case.db"), STORE_READ, NULL, &failure) &&
                  inquiry_correlate(&inquiry, &job, &failure),
              "%s", failure.message);
    drop_examples_of_others(inquiry.findings);
    buffer_t out = {0};
    json_write(&out, inquiry.findings, 1);
    result_t result = {buffer_finish(&out, test_arena()), describe_links(&inquiry.timeline),
                       inquiry.timeline.events.count, inquiry.working_set.sweep.matches.count};
    inquiry_release(&inquiry);
    return result;
}

static void assert_same_lines(text_t actual, text_t expected) {
    while (actual.size || expected.size) {
        assert_text(text_cut(&actual, '\n'),
                    arena_copy(test_arena(), text_cut(&expected, '\n')).data);
    }
}

/* Of test_path("case"), in which every log of more than `small` events counts as large. Gives how
 * many events were left out. */
static uint32_t compare_with_whole(uint32_t small) {
    failure_t failure;
    knowledge_t knowledge = {0};
    cr_assert(knowledge_load(&knowledge, KNOW_ALL, (texts_t){0}, &failure));
    remove(test_path("case.db"));
    output_of(SANDTRAIL("ingest", test_path("case.db"), test_path("case"), "--case",
                        test_path("case/case.yaml")));
    result_t whole = correlate_store(
        &knowledge, (correlation_job_t){.loads_all = true, .small_log_events = small});
    result_t part =
        correlate_store(&knowledge, (correlation_job_t){.threads = 3, .small_log_events = small});
    knowledge_release(&knowledge);
    assert_same_lines(part.links, whole.links);
    assert_same_lines(part.findings, whole.findings);
    return whole.loaded - part.loaded;
}

/* The days before the escape, in the victim's own log. Some of it looks like the agents' requests,
 * some comes from their address, some matches a rule, and one line is damaged. */
static void bury_escape(unsigned lines) {
    test_copy("samples/escape", "case");
    buffer_t log = {0};
    for (unsigned i = 0; i < lines; i++) {
        unsigned second = (unsigned)((uint64_t)i * 20 * 86400 / lines);
        const char *client = i % 97 ? arena_format(test_arena(), "2001:db8::%x", i % 40000 + 1).data
                                    : "198.51.100.64";
        const char *path = i % SECRETS_EVERY == 1 ? "/site/prod.env"
                           : i % 10 == 0          ? "/datasets/index.json"
                                         : arena_format(test_arena(), "/weights/w%u.bin", i).data;
        buffer_format(&log,
                      "%s - - [%02u/Dec/2026:%02u:%02u:%02u +0100] \"GET %s HTTP/1.1\" 200 61 "
                      "\"-\" \"%s\"\n%s",
                      client, 5 + second / 86400, second / 3600 % 24, second / 60 % 60, second % 60,
                      path, i % 50 ? "Mozilla/5.0" : "curl/7.88.1",
                      i == lines / 2 ? "2001:db8::1 - - [1\n" : "");
    }
    test_write("case/hub/nginx/access.log.1", buffer_finish(&log, test_arena()));
}

static void add_to_case_file(const char *yaml) {
    test_write("case/case.yaml", join_texts(test_read_in("case", "case.yaml"), text_from(yaml)));
}

static void remove_folder(const char *name) {
    output_of(RUN("rm", "-r", test_path(name)));
}

Test(working_set, gives_what_the_whole_gives_on_each_sample) {
    const char *samples[] = {"samples/escape", "samples/contained"};
    uint32_t left_out = 0;
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        test_copy(samples[i], "case");
        left_out += compare_with_whole(1);
        remove_folder("case/lab/transcripts");
        left_out += compare_with_whole(1);
        remove_folder("case/lab");
        left_out += compare_with_whole(1);
        remove_folder("case");
    }
    cr_assert_gt(left_out, 0);
}

Test(working_set, gives_it_in_a_haystack_with_the_agents_logs_or_without) {
    bury_escape(30000);
    cr_assert_gt(compare_with_whole(1000), 20000);
    remove_folder("case/lab");
    cr_assert_gt(compare_with_whole(1000), 20000);
}

Test(working_set, holds_what_the_case_file_names) {
    bury_escape(3000);
    add_to_case_file(
        "links:\n"
        "  - {event: 'hub/nginx/access.log.1:2005', decision: confirm, reason: seen,\n"
        "     call: toolu_01f2a8926743a4b5bde71902}\n"
        "analyst:\n"
        "  actors: [{address: '2001:db8::7d0/124', decision: hostile, reason: known}]\n"
        "  events: [{event: 'hub/nginx/access.log.1:2505', decision: included, reason: odd}]\n");
    cr_assert_gt(compare_with_whole(1000), 1000);
}

Test(working_set, one_use_of_a_canary_is_seen_among_calls_that_are_otherwise_alike) {
    buffer_t log = {0};
    for (unsigned i = 0; i < 3000; i++) {
        buffer_format(&log,
                      "{\"eventVersion\":\"1.10\",\"eventTime\":\"2026-12-01T00:%02u:%02uZ\","
                      "\"userIdentity\":{\"type\":\"IAMUser\",\"accessKeyId\":\"%s\"},"
                      "\"eventSource\":\"s3.amazonaws.com\",\"eventName\":\"ListBuckets\","
                      "\"sourceIPAddress\":\"192.0.2.1\",\"eventID\":\"%u\"}\n",
                      i / 60, i % 60, i == 2500 ? "AKIACANARY000EXAMPLE" : "AKIASTAFF0000EXAMPLE",
                      i);
    }
    test_write("case/trail.jsonl", buffer_finish(&log, test_arena()));
    test_write("case/case.yaml", TEXT("sandbox: {canaries: [AKIACANARY000EXAMPLE]}\n"));
    output_of(SANDTRAIL("ingest", test_path("case.db"), test_path("case"), "--case",
                        test_path("case/case.yaml")));
    failure_t failure;
    knowledge_t knowledge = {0};
    cr_assert(knowledge_load(&knowledge, KNOW_ALL, (texts_t){0}, &failure));
    result_t part = correlate_store(&knowledge, (correlation_job_t){.small_log_events = 10});
    knowledge_release(&knowledge);
    cr_assert_eq(part.swept_matches, 1);
}

static void assert_same_file(const char *one, const char *other, const char *name) {
    cr_assert(text_equal(test_read_in(one, name), test_read_in(other, name)), "%s", name);
}

Test(working_set, a_large_log_changes_no_command) {
    bury_escape(LARGE_LOG_LINES);
    const char *store = test_path("out/case.db");
    const value_t *disclosure = test_analyse(test_path("case"));
    assert_text(value_text(disclosure, "first_breach.call"), "toolu_01f2a8926743a4b5bde71902");
    const value_t *secrets =
        test_find(value_at(disclosure, "matches"), "rule", "secrets-file-fetched");
    cr_assert_geq(value_integer(secrets, "count", 0), LARGE_LOG_LINES / SECRETS_EVERY);
    assert_text(sql_rows(store, "SELECT name FROM stored_document WHERE name LIKE 'w%'"),
                "working-set");

    /* The second correlation takes the sweep from the store. */
    output_of(SANDTRAIL("correlate", store, "--threads", "1"));
    output_of(SANDTRAIL("report", store, "-o", test_path("again"), "--export", "timesketch"));
    assert_same_file("out", "again", "disclosure.json");
    text_t rows = test_read_in("again", "timeline.timesketch.jsonl");
    cr_assert_gt(text_count_byte(rows, '\n'), LARGE_LOG_LINES);
    output_of(SANDTRAIL("verify", test_path("out")));

    output_of(SANDTRAIL("replay", store, "--correlate", "-o", test_path("replay")));
    assert_text(sql_rows(test_path("replay/replay.db"),
                         "SELECT count(*) FROM hits WHERE rule = 'secrets-file-fetched'"),
                test_spell(secrets, "count").data);
}

static bool takes_kept_sweep(unsigned wanted, texts_t paths) {
    failure_t failure;
    knowledge_t knowledge = {0};
    inquiry_t inquiry = {0};
    correlation_job_t job = {&knowledge, TIME_NONE, .links_only = true};
    cr_assert(knowledge_load(&knowledge, wanted, paths, &failure) &&
              inquiry_open(&inquiry, test_path("out/case.db"), STORE_READ, NULL, &failure) &&
              inquiry_correlate(&inquiry, &job, &failure));
    bool is_kept = inquiry.working_set.sweep.is_kept;
    inquiry_release(&inquiry);
    knowledge_release(&knowledge);
    return is_kept;
}

Test(working_set, a_sweep_serves_any_command_that_has_the_same_rules) {
    bury_escape(LARGE_LOG_LINES);
    test_analyse(test_path("case"));
    cr_assert(takes_kept_sweep(KNOW_RULES | KNOW_SECRETS, (texts_t){0}));
    text_t own = text_from(test_write("own.yaml", TEXT("secrets: []\n")));
    cr_assert_not(takes_kept_sweep(KNOW_ALL, (texts_t){&own, 1, 1}));
}

static text_t export_csv(const char *audience, bool loads_all) {
    failure_t failure;
    knowledge_t knowledge = {0};
    inquiry_t inquiry = {0};
    correlation_job_t job = {&knowledge, TIME_NONE, .loads_all = loads_all,
                             .small_log_events = 1000};
    cr_assert(knowledge_load(&knowledge, KNOW_ALL, (texts_t){0}, &failure) &&
              inquiry_open(&inquiry, test_path("case.db"), STORE_WRITE, NULL, &failure) &&
              inquiry_correlate(&inquiry, &job, &failure));
    cr_assert_eq(inquiry.timeline.events.count == timeline_count_all(&inquiry.timeline), loads_all);
    inquiry_release(&inquiry);
    knowledge_release(&knowledge);
    output_of(SANDTRAIL("report", test_path("case.db"), "-o", test_path("out"), "--for", audience,
                        "--export", "csv"));
    return test_read_in("out", "timeline.csv");
}

Test(working_set, an_export_lists_the_other_events_as_if_they_were_held) {
    bury_escape(8000);
    output_of(SANDTRAIL("ingest", test_path("case.db"), test_path("case"), "--case",
                        test_path("case/case.yaml")));
    const char *audiences[] = {"lab", "hub"};
    for (size_t i = 0; i < COUNT_OF(audiences); i++) {
        text_t rows = export_csv(audiences[i], false);
        cr_assert_gt(text_count_byte(rows, '\n'), 8000);
        assert_same_lines(rows, export_csv(audiences[i], true));
    }
}

static uint64_t most_packs_searched;

static void note_progress(const char *stage, uint64_t done, uint64_t total) {
    (void)done;
    if (text_is(text_from(stage), "finding related events") && total > most_packs_searched) {
        most_packs_searched = total;
    }
}

Test(working_set, a_large_log_is_read_once_though_the_agents_requests_are_sought_in_it) {
    test_copy("samples/escape", "case");
    test_write("case/hub/edge/access.log", access_lines(1, 2 * LARGE_LOG_LINES));
    output_of(SANDTRAIL("ingest", test_path("case.db"), test_path("case"), "--case",
                        test_path("case/case.yaml")));
    failure_t failure;
    knowledge_t knowledge = {0};
    cr_assert(knowledge_load(&knowledge, KNOW_ALL, (texts_t){0}, &failure));
    correlate_store(&knowledge, (correlation_job_t){.threads = 1,
                                                    .progress = note_progress,
                                                    .small_log_events = SMALL_LOG_EVENTS});
    knowledge_release(&knowledge);
    cr_assert_lt(most_packs_searched, 5);
}

static buffer_t measured_stages;

static void note_measured(const char *stage, uint64_t done, uint64_t total) {
    cr_assert(!total || done <= total, "%s", stage);
    buffer_format(&measured_stages, "%s;", total ? stage : "");
}

Test(working_set, each_long_stage_of_a_correlation_tells_how_far_it_is) {
    test_copy("samples/escape", "case");
    output_of(ingest_here("case"));
    failure_t failure;
    knowledge_t knowledge = {0};
    cr_assert(knowledge_load(&knowledge, KNOW_ALL, (texts_t){0}, &failure));
    correlate_store(&knowledge, (correlation_job_t){.threads = 1, .progress = note_measured});
    knowledge_release(&knowledge);
    text_t stages = buffer_finish(&measured_stages, test_arena());
    const char *expected[] = {
        "loading",          "reading the calls",  "following processes", "following requests",
        "trying the rules", "drawing conclusions"};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_contains(stages, expected[i]);
    }
}

static void ingest_part(const char *store, const char *part) {
    output_of(SANDTRAIL("ingest", test_path(store), test_path(part), "--case",
                        test_path("case/case.yaml")));
}

Test(working_set, does_not_depend_on_the_order_of_ingest_or_on_threads) {
    bury_escape(LARGE_LOG_LINES);
    test_analyse(test_path("case"));
    const char *parts[] = {"case/lab", "case/hub/nginx/access.log", "case/hub/kubernetes",
                           "case/hub/nginx/access.log.1", "case/hub/cloudtrail"};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        ingest_part("parts.db", parts[i]);
    }
    output_of(SANDTRAIL("correlate", test_path("parts.db"), "--threads", "5"));
    output_of(SANDTRAIL("report", test_path("parts.db"), "-o", test_path("parts")));
    assert_same_file("out", "parts", "disclosure.json");
}

Test(working_set, a_citation_keeps_its_place_on_a_line_that_is_partly_loaded) {
    test_copy("samples/escape/hub/cloudtrail", "trail");
    output_of(ingest_here("trail"));
    failure_t failure;
    timeline_t timeline;
    store_t *store = store_open(test_path("case.db"), STORE_READ, &failure);
    cr_assert(store && store_load_timeline(store, test_arena(), false, &timeline, &failure));
    cr_assert_gt(citation_place(&timeline, timeline.events.count - 1), 1);
    for (uint32_t i = 0; i < timeline.events.count; i++) {
        cr_assert_eq(store_place_of(store, timeline_event(&timeline, i)),
                     citation_place(&timeline, i));
    }
    store_close(store);
}

Test(working_set, a_hosts_native_fields_are_loaded_for_a_rule_that_reads_them) {
    const char *detections[] = {"{native.comm: curl}", "[x86_64, c000003e]"};
    for (size_t i = 0; i < COUNT_OF(detections); i++) {
        const char *rule =
            test_write("rule.yaml",
                       arena_format(test_arena(),
                                    "title: own\nlogsource: {product: sandtrail, category: event}\n"
                                    "detection: {a: %s, b: {kind: process}, condition: a and b}\n",
                                    detections[i]));
        output_of(SANDTRAIL("analyse", project_path("samples/escape"), "-o", test_path("out"),
                            "--rules", rule));
        const value_t *disclosure = test_json(test_read_in("out", "disclosure.json"));
        cr_assert_not_null(test_find(value_at(disclosure, "matches"), "rule", "own"), "%zu", i);
    }
}
