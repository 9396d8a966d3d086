/* Falco's alerts and Tetragon's events. */
#include "tests/support/reading.h"

Test(falco, an_alert_is_the_call_that_it_tells_of) {
    collection_t log = read_sample("falco");
    const event_t *exec = event_at(&log, 0);
    cr_assert(exec->kind == KIND_PROCESS && exec->outcome == OUTCOME_SUCCEEDED);
    assert_text(exec->scope, "n1");
    assert_trace(exec, TRACE_SCRIPT, "cat /etc/shadow | wc -l");
    assert_trace(exec, TRACE_PARENT_PID, "70");
    assert_trace(exec, TRACE_DIRECTORY, "/work");
    assert_trace(exec, TRACE_CONTAINER, "evals/run-1|main|4ac3bba8abd6");

    const event_t *open = event_of_kind(&log, KIND_FILE, 0);
    assert_text(open->target, "/var/log/app.log");
    assert_trace(open, TRACE_CHANGE, "emptied");
    assert_trace(open, TRACE_CONTAINER, "");
    assert_text(open->actor, "");

    const event_t *connect = event_of_kind(&log, KIND_CONNECTION, 0);
    assert_text(connect->target, "192.0.2.10:443");
    cr_assert_eq(connect->outcome, OUTCOME_UNKNOWN);
}

Test(falco, alerts_never_pass_for_all_that_ran) {
    collection_t log = read_sample("falco");
    cr_assert_eq(only_source(&log)->family, FAMILY_SYSTEM);
    cr_assert_eq(count_noted(&log, NOTE_GAP, "missed system calls"), 1);
}

Test(tetragon, arguments_are_split_as_it_quotes_them) {
    collection_t log = read_sample("tetragon");
    assert_trace(event_at(&log, 0), TRACE_SCRIPT, "echo \"a b\" > /tmp/x");
    assert_trace(event_at(&log, 0), TRACE_PARENT_PID, "70");
    assert_time(event_at(&log, 0)->start_us, "2026-07-13T09:10:00.120Z");
    assert_trace(event_at(&log, 1), TRACE_COMMAND,
                 "/usr/bin/curl -H 'Accept: */*' https://pypi.example/");
    assert_trace(event_at(&log, 1), TRACE_PARENT_PID, "");
}

Test(tetragon, probes_are_connections_and_files) {
    collection_t log = read_sample("tetragon");
    const event_t *connect = event_of_kind(&log, KIND_CONNECTION, 0);
    assert_text(connect->action, "connect");
    assert_trace(connect, TRACE_SERVER, "192.0.2.10");
    assert_trace(connect, TRACE_PORT, "443");
    const event_t *write = event_of_kind(&log, KIND_FILE, 0);
    assert_trace(write, TRACE_EFFECT, "modify");
    cr_assert_eq(write->outcome, OUTCOME_REFUSED);
}

Test(falco, an_alert_that_names_no_call_goes_by_its_object) {
    collection_t log =
        read_text(NULL, "{\"rule\":\"r\",\"priority\":\"Notice\",\"time\":\"2026-07-13T09:10:00Z\","
                        "\"output_fields\":{\"fd.name\":\"10.0.0.5:40112->192.0.2.10:443\"}}");
    assert_text(event_of_kind(&log, KIND_CONNECTION, 0)->target, "192.0.2.10:443");
}
