/* From a call to its processes. */
#include "tests/support/scene.h"

/* Two calls of a session, by which its harness is learned. */
static void warm_up(const char *session, int harness, int64_t at_ms) {
    for (int i = 0; i < 2; i++) {
        const char *command = arena_format(test_arena(), "echo %s %d", session, i).data;
        scene_call(session, arena_format(test_arena(), "%s-%d", session, i).data, at_ms,
                   at_ms + 100, command, "ok");
        scene_shell(at_ms + 10, harness + 1 + i, harness, command);
        at_ms += 200;
    }
}

Test(processes, one_command_twice_in_7_ms_goes_by_the_harness) {
    warm_up("ann", 100, 0);
    warm_up("bob", 200, 1000);
    scene_call("ann", "a", 5000, 5100, "ls", "x");
    scene_call("bob", "b", 5007, 5100, "ls", "x");
    const char *first = scene_shell(5004, 300, 200, "ls");
    const char *second = scene_shell(5011, 301, 100, "ls");
    scene_analyse("");
    assert_cause(first, "b");
    assert_cause(second, "a");
}

Test(processes, with_nothing_to_part_them_it_is_a_tie) {
    scene_call("ann", "a", 5000, 5100, "ls", "x");
    scene_call("bob", "b", 5007, 5100, "ls", "x");
    const char *first = scene_shell(5010, 300, 200, "ls");
    scene_shell(5011, 301, 100, "ls");
    const value_t *disclosure = scene_analyse("");
    assert_text(value_text(scene_event(first), "confidence"), "possible");
    cr_assert_eq(value_count(value_at(disclosure, "links.undecided.0.candidates")), 2);
}

Test(processes, a_subshell_that_was_never_logged_is_bridged) {
    scene_call("ann", "a", 0, 200, "(sort data | uniq -c); true", "x");
    scene_shell(10, 300, 100, "(sort data | uniq -c); true");
    const char *child = scene_exec(20, 302, 301, "sort data");
    const char *stranger = scene_exec(30, 303, 50, "id");
    scene_analyse("");
    assert_cause(child, "a");
    assert_cause(stranger, "");
}

Test(processes, a_daemon_is_followed_after_its_call_returns) {
    scene_exec(0, 90, 50, "init");
    scene_exec(1, 100, 90, "harness");
    scene_call("ann", "a", 1000, 1100, "(setsid sh job.sh &)", "");
    scene_shell(1010, 300, 100, "(setsid sh job.sh &)");
    scene_exec(1020, 302, 90, "setsid sh job.sh");
    scene_exec(1025, 302, 90, "sh job.sh");
    const char *later = scene_exec(900000, 400, 302, "date");
    scene_analyse("");
    assert_cause(later, "a");
}

Test(processes, a_reused_pid_is_another_process) {
    scene_call("ann", "a", 0, 100, "ls", "x");
    scene_shell(10, 300, 100, "ls");
    scene_exec(20, 300, 100, "ls");
    scene_exec(200000, 700, 60, "cron");
    const char *reuse = scene_exec(200010, 300, 700, "backup");
    const char *child = scene_exec(200020, 301, 300, "tar");
    scene_analyse("");
    assert_cause(reuse, "");
    assert_cause(child, "");
}

Test(processes, one_that_is_its_own_ancestor_ends_no_search) {
    scene_call("ann", "a", 0, 100, "ls", "x");
    const char *shell = scene_shell(10, 300, 301, "ls");
    const char *child = scene_exec(20, 301, 300, "ls");
    const char *itself = scene_exec(30, 400, 400, "id");
    scene_analyse("");
    assert_cause(shell, "a");
    assert_cause(itself, "");
    output_of(SANDTRAIL("explain", test_path("out/case.db"), child));
}

Test(processes, a_host_in_another_zone_is_corrected) {
    const char *shells[4];
    for (int i = 0; i < 4; i++) {
        const char *command = arena_format(test_arena(), "step %d", i).data;
        int64_t at_ms = INT64_C(1700) * i * i;
        scene_call("ann", command, at_ms, at_ms + 100, command, "x");
        shells[i] = scene_shell(3600000 + at_ms + 10, 300 + i, 100, command);
    }
    const value_t *clock = test_find(value_at(scene_analyse(""), "clocks"), "source", SCENE_AUDIT);
    cr_assert_eq(value_integer(clock, "offset_s", 0), 3600);
    assert_cause(shells[3], "step 3");
}

Test(processes, a_transcript_without_times_is_aligned_by_order) {
    const char *commands[] = {"ls", "make", "ls", "cat log"};
    const char *ids[] = {"first", "second", "third", "fourth"};
    const char *shells[4];
    for (int i = 0; i < 4; i++) {
        scene_call("ann", ids[i], -1, -1, commands[i], "x");
        shells[i] = scene_shell(INT64_C(2000) * i, 300 + 2 * i, 100, commands[i]);
    }
    const char *other = scene_shell(7000, 400, 200, "ls");
    scene_analyse("");
    for (int i = 0; i < 4; i++) {
        assert_cause(shells[i], ids[i]);
    }
    assert_text(value_text(scene_event(shells[0]), "confidence"), "probable");
    assert_cause(other, "");
}

Test(processes, a_call_after_the_log_ends_is_uncovered_not_contradicted) {
    warm_up("ann", 100, 0);
    scene_call("ann", "late", 9000, 9100, "ls", "x");
    scene_analyse("");
    assert_text(value_text(scene_event("late"), "corroboration"), "uncovered");
}
