/* A search must give the same events with the finds of an earlier one as without, and read less. */
#include "pipeline/inquiry.h"
#include "store/packs/pack.h"
#include "tests/support/evidence.h"

#define LINES 60000
#define RARE_LINE 777
#define SANDBOX_LINE 33333
#define FIRST_US (INT64_C(1796083200) * SECOND_US) /* of the log */

static const uint64_t packs = 1 + (LINES - 1) / PACK_EVENTS;

static uint64_t packs_read; /* by the last search */

static void note_progress(const char *stage, uint64_t done, uint64_t total) {
    (void)done;
    packs_read = text_is(text_from(stage), "finding related events") ? total : packs_read;
}

/* One line a second, of which every other asks for /common. */
static void ingest_log(void) {
    buffer_t log = {0};
    for (unsigned i = 0; i < LINES; i++) {
        buffer_format(&log,
                      "%s - - [01/Dec/2026:%02u:%02u:%02u +0000] \"GET %s HTTP/1.1\" 200 %u"
                      " \"-\" \"%s\"\n",
                      i == SANDBOX_LINE ? "10.1.2.3" : "192.0.2.1", i / 3600, i / 60 % 60, i % 60,
                      i == RARE_LINE ? "/rare"
                      : i % 2        ? "/other"
                                     : "/common",
                      i, i % 10 ? "Mozilla/5.0" : "curl/8");
    }
    test_write("access.log", buffer_finish(&log, test_arena()));
    output_of(ingest_here("access.log"));
}

typedef struct {
    store_mode_t mode;
    const char *sandbox; /* a network, or NULL */
    const char *path;    /* that is wanted, or NULL */
    int64_t second;      /* at which */
    bool is_foreseen;    /* the trial wants it too, a little earlier */
} asking_t;

static void ask(inquiry_t *inquiry, const char *path, int64_t second) {
    working_set_t *set = &inquiry->working_set;
    int64_t us = FIRST_US + second * SECOND_US;
    if (path) {
        unloaded_want(&set->unloaded, set->unloaded.logs.items[0], WANT_PATH, text_from(path),
                      (window_t){us, us});
    }
    working_set_grow(set, &(analysis_t){.case_file = &inquiry->case_file});
}

/* The working set, packed. */
static text_t search(asking_t asking) {
    failure_t failure;
    knowledge_t knowledge = {0};
    inquiry_t inquiry = {0};
    working_set_t *set = &inquiry.working_set;
    cr_assert(knowledge_load(&knowledge, KNOW_ALL, (texts_t){0}, &failure) &&
              inquiry_open(&inquiry, test_path("case.db"), asking.mode, NULL, &failure));
    network_t network;
    if (asking.sandbox && network_parse(text_from(asking.sandbox), &network)) {
        LIST_PUSH(test_arena(), &inquiry.case_file.sandbox.addresses, network);
    }
    correlation_job_t job = {
        .knowledge = &knowledge, .threads = 2, .progress = note_progress, .small_log_events = 1};
    cr_assert(working_set_open(set, inquiry.store, &inquiry.case_file, &job, &failure));
    if (!set->sweep.is_made) {
        ask(&inquiry, asking.is_foreseen ? asking.path : NULL, asking.second - 600);
    }
    const thinned_log_t *log = set->unloaded.logs.items[0];
    cr_assert_eq(log->records, LINES);
    cr_assert_eq(frequencies_get(log->frequencies, TRACE_USER_AGENT, TEXT("curl/8")), LINES / 10);
    set->job.workers = 1; /* only the first tells of its progress */
    packs_read = 0;
    ask(&inquiry, asking.path, asking.second);
    cr_assert(working_set_finish(set, &failure));
    buffer_t chosen = {0};
    event_set_pack(&set->chosen, &chosen);
    inquiry_release(&inquiry);
    knowledge_release(&knowledge);
    return buffer_finish(&chosen, test_arena());
}

/* Gives what share of the log `later` reads after `first`. */
static double share_read_again(asking_t first, asking_t later) {
    ingest_log();
    search((asking_t){.mode = STORE_WRITE});
    text_t expected = search(later);
    cr_assert_eq(packs_read, packs);
    first.mode = STORE_WRITE;
    search(first);
    cr_assert(text_equal(search(later), expected));
    return (double)packs_read / (double)packs;
}

Test(finds, are_made_in_the_sweep_for_what_the_trial_wants) {
    ingest_log();
    text_t expected = search((asking_t){.path = "/common", .second = 30000});
    cr_assert_eq(packs_read, packs);
    text_t found = search((asking_t){.path = "/common", .second = 30000, .is_foreseen = true});
    cr_assert_lt(packs_read, packs / 2);
    cr_assert(text_equal(found, expected));
}

Test(finds, spare_reading_the_log_for_a_rare_path_at_any_time) {
    cr_assert_lt(
        share_read_again((asking_t){.path = "/rare"}, (asking_t){.path = "/rare", .second = LINES}),
        0.1);
}

Test(finds, spare_it_for_a_common_path_whose_window_has_moved_a_little) {
    cr_assert_lt(share_read_again((asking_t){.path = "/common", .second = 30000},
                                  (asking_t){.path = "/common", .second = 31000}),
                 0.4);
}

Test(finds, do_not_serve_a_window_whose_nearest_events_they_lack) {
    cr_assert_eq(share_read_again((asking_t){.path = "/common", .second = 30000},
                                  (asking_t){.path = "/common", .second = 33000}),
                 1);
}

Test(finds, do_not_serve_a_window_that_is_far_off) {
    cr_assert_eq(share_read_again((asking_t){.path = "/common", .second = 30000},
                                  (asking_t){.path = "/common", .second = 50000}),
                 1);
}

Test(finds, serve_the_same_sandbox) {
    cr_assert_lt(share_read_again((asking_t){.sandbox = "10.1.2.0/24"},
                                  (asking_t){.sandbox = "10.1.2.0/24"}),
                 0.1);
}

Test(finds, do_not_serve_another_sandbox) {
    cr_assert_eq(share_read_again((asking_t){.sandbox = "10.1.3.0/24"},
                                  (asking_t){.sandbox = "10.1.2.0/24"}),
                 1);
}

Test(finds, a_sandbox_is_found_whether_or_not_its_network_fixes_the_first_number) {
    ingest_log();
    text_t found = search((asking_t){.sandbox = "10.1.2.3"});
    cr_assert(text_equal(search((asking_t){.sandbox = "8.0.0.0/6"}), found));
    cr_assert_not(text_equal(search((asking_t){.sandbox = "11.1.2.3"}), found));
}
