/* An ingest that is killed, interrupted or out of room leaves a store that a second run completes.
 */
#include "base/stamp.h"
#include "tests/support/evidence.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define KILLS 100

/* Enough to tell two stores apart. */
static text_t contents_of_store(void) {
    return sql_rows("case.db", "PRAGMA integrity_check;"
                               "SELECT path, sha256, events, duplicates FROM sources ORDER BY 1;"
                               "SELECT count(*), min(id), max(id), sum(line) FROM events;"
                               "SELECT count(*) FROM stored_block");
}

static int64_t now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND_US + now.tv_nsec / 1000;
}

/* A write past `most_bytes` fails, as it does on a full disk. */
static pid_t start_ingest(rlim_t most_bytes) {
    pid_t child = fork();
    if (child == 0) {
        int log = open("output", O_WRONLY | O_CREAT | O_TRUNC, 0600);
        dup2(log, STDOUT_FILENO);
        dup2(log, STDERR_FILENO);
        signal(SIGXFSZ, SIG_IGN);
        signal(SIGINT, SIG_DFL);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){most_bytes, most_bytes});
        execl(SANDTRAIL_BINARY, "sandtrail", "ingest", "case.db", "logs", NULL);
        _exit(127);
    }
    cr_assert_gt(child, 0);
    return child;
}

static int status_of(pid_t child) {
    int status = 0;
    cr_assert_eq(waitpid(child, &status, 0), child);
    return status;
}

typedef struct {
    text_t store_before;
    text_t expected;
    int64_t duration_us;
} scene_t;

/* A store of one log, which has since grown and gained an overlapping export. */
static scene_t set_scene(void) {
    test_write("logs/a.log", access_lines(1, 300));
    output_of(ingest_here("logs"));
    scene_t scene = {.store_before = test_read("case.db")};
    test_write("logs/a.log", access_lines(1, 2000));
    test_write("logs/b.log.gz", compress_with("gzip", access_lines(1900, 2200)));
    scene.duration_us = -now_us();
    cr_assert_eq(status_of(start_ingest(RLIM_INFINITY)), 0);
    scene.duration_us += now_us();
    scene.expected = contents_of_store();
    assert_contains(scene.expected, "ok logs/a.log");
    assert_contains(scene.expected, "|200|101 2200|");
    return scene;
}

static void start_over(const scene_t *scene, bool from_nothing) {
    unlink("case.db");
    if (!from_nothing) {
        test_write("case.db", scene->store_before);
    }
}

static void assert_recovers(const scene_t *scene) {
    if (access("case.db", F_OK) == 0) {
        output_of(SANDTRAIL("sources", "case.db"));
    }
    output_of(ingest_here("logs"));
    assert_text(contents_of_store(), scene->expected.data);
}

/* Only signals that struck count, so that a quick run cannot make this pass. */
static void strike(int signal_number, unsigned times) {
    scene_t scene = set_scene();
    unsigned seed = 8;
    for (unsigned struck = 0; struck < times;) {
        start_over(&scene, struck % 2);
        pid_t child = start_ingest(RLIM_INFINITY);
        usleep((useconds_t)(rand_r(&seed) % scene.duration_us));
        kill(child, signal_number);
        if (!WIFSIGNALED(status_of(child))) {
            scene.duration_us -= scene.duration_us / 10;
            continue;
        }
        assert_recovers(&scene);
        struck++;
    }
}

Test(faults, a_kill_at_any_moment_loses_nothing) {
    strike(SIGKILL, KILLS);
}

Test(faults, nor_does_an_interrupt) {
    strike(SIGINT, 6);
}

Test(faults, a_full_disk_is_reported_and_loses_nothing) {
    scene_t scene = set_scene();
    size_t needed = test_read("case.db").size - scene.store_before.size;
    for (size_t step = 0; step < 8; step++) {
        start_over(&scene, step % 2);
        int status = status_of(start_ingest(
            step % 2 ? needed * step / 8 : scene.store_before.size + needed * step / 8));
        cr_assert(WIFEXITED(status) && WEXITSTATUS(status) == 1, "step %zu", step);
        assert_contains(test_read("output"), "cannot use the store 'case.db'");
        assert_recovers(&scene);
    }
}
