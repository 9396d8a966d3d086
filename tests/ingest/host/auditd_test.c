/* Linux audit records, in each way that they are saved. */
#include "tests/support/reading.h"

#define CALL(stamp, rest) "type=SYSCALL msg=audit(1783933800." stamp "): arch=c000003e " rest "\n"
#define MORE(type, stamp, rest) "type=" type " msg=audit(1783933800." stamp "): " rest "\n"

static event_t only_event(const char *log) {
    collection_t collection = read_text(NULL, log);
    cr_assert_eq(collection.events.count, 1);
    return *event_at(&collection, 0);
}

static event_t sample_event(const char *stamp) {
    collection_t collection = read_sample("auditd/audit.log");
    return *event_with_id(&collection, stamp);
}

Test(auditd, joins_interleaved_records_and_split_arguments) {
    event_t exec = sample_event("1783933801.120:10");
    cr_assert(exec.kind == KIND_PROCESS && exec.outcome == OUTCOME_SUCCEEDED);
    cr_assert_eq(exec.spans.count, 3);
    cr_assert_eq(exec.spans.items[0].line, 2);
    assert_time(exec.start_us, "2026-07-13T09:10:01.120Z");
    assert_text(exec.action, "exec");
    assert_text(exec.actor, "agent");
    assert_trace(&exec, TRACE_SCRIPT, "curl -s 'http://pypi.example/a b'");
    assert_trace(&exec, TRACE_DIRECTORY, "/home/agent/my task");
    assert_trace(&exec, TRACE_PID, "701");
    assert_trace(&exec, TRACE_PARENT_PID, "700");
    assert_trace(&exec, TRACE_USER_ID, "1101");
    assert_trace(&exec, TRACE_HARNESS, "");
    assert_field(&exec, "type", "SYSCALL|EXECVE|CWD|PATH|PROCTITLE");
    assert_field(&exec, "SYSCALL", "execve");
    assert_field(&exec, "a1", "7ffd00|-c");
}

Test(auditd, a_connect_in_progress_has_no_known_outcome) {
    event_t connect = sample_event("1783933801.124:11");
    cr_assert(connect.kind == KIND_CONNECTION && connect.outcome == OUTCOME_UNKNOWN);
    assert_trace(&connect, TRACE_SERVER, "192.0.2.10");
    assert_trace(&connect, TRACE_PORT, "3128");
    assert_trace(&connect, TRACE_ERROR, "EINPROGRESS");
}

Test(auditd, files_have_their_path_and_effect) {
    event_t refused = sample_event("1783933802.000:12");
    cr_assert(refused.kind == KIND_FILE && refused.outcome == OUTCOME_REFUSED);
    assert_trace(&refused, TRACE_FILE, "/etc/shadow");
    assert_trace(&refused, TRACE_EFFECT, "read");
    event_t created = sample_event("1783933802.100:13");
    assert_trace(&created, TRACE_FILE, "/cache/note.txt");
    assert_trace(&created, TRACE_EFFECT, "create");
}

Test(auditd, a_path_from_a_descriptor_stays_relative) {
    event_t event = only_event(CALL("000:1", "syscall=263 success=yes a0=4") MORE(
        "CWD", "000:1", "cwd=\"/\"") MORE("PATH", "000:1", "name=\"etc\" nametype=DELETE"));
    assert_trace(&event, TRACE_FILE, "etc");
    assert_trace(&event, TRACE_EFFECT, "delete");
}

Test(auditd, forks_failed_execs_and_controls) {
    event_t fork = sample_event("1783933802.200:14");
    assert_text(fork.action, "fork");
    assert_trace(&fork, TRACE_PID, "701");
    event_t failed = sample_event("1783933802.300:15");
    cr_assert_eq(failed.outcome, OUTCOME_FAILED);
    assert_text(failed.target, "/usr/sbin/nmap");
    assert_trace(&failed, TRACE_PROGRAM, "/usr/bin/env");
    event_t service = sample_event("1783933803.000:16");
    assert_text(service.action, "service_stop");
    assert_field(&service, "unit", "firewalld");
    assert_field(&service, "res", "success");
    assert_text(sample_event("1783933800.000:7261").action, "logging-started");
    assert_text(sample_event("1783933804.000:17").action, "logging-stopped");
}

Test(auditd, reads_each_family_of_address) {
    static const char *const rows[][3] = {
        {"0A0001BB0000000020010DB800000000000000000000000100000000", "[2001:db8::1]:443",
         "2001:db8::1"},
        {"0A0000500000000000000000000000000000FFFFC000020A00000000", "192.0.2.10:80", "192.0.2.10"},
        {"00020050C000020A", "192.0.2.10:80", "192.0.2.10"},
        {"01002F72756E2F7800FFFF", "/run/x", ""},
        {"0100006162", "@ab", ""},
        {"02000050C0", "", ""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        event_t event = only_event(arena_format(test_arena(),
                                                CALL("000:1", "syscall=42")
                                                    MORE("SOCKADDR", "000:1", "saddr=%s"),
                                                rows[i][0])
                                       .data);
        assert_text(event.target, rows[i][1]);
        assert_trace(&event, TRACE_SERVER, rows[i][2]);
    }
}

Test(auditd, only_an_enforced_denial_is_a_refusal) {
    static const struct {
        const char *log;
        outcome_t outcome;
    } rows[] = {
        {MORE("AVC", "000:1", "avc:  denied  { read } for  pid=1 permissive=0"), OUTCOME_REFUSED},
        {MORE("AVC", "000:1", "avc:  denied  { read } for  pid=1 permissive=1"), OUTCOME_UNKNOWN},
        {MORE("AVC", "000:1", "apparmor=\"ALLOWED\" operation=\"open\""), OUTCOME_UNKNOWN},
        {MORE("AVC", "000:1", "apparmor=\"DENIED\"") CALL("000:1", "syscall=59 success=yes"),
         OUTCOME_SUCCEEDED},
        {MORE("SECCOMP", "000:1", "arch=c000003e syscall=101 code=0x80000000"), OUTCOME_REFUSED},
        {MORE("SECCOMP", "000:1", "arch=c000003e syscall=101 code=0x7ffc0000"), OUTCOME_UNKNOWN},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        cr_assert_eq(only_event(rows[i].log).outcome, rows[i].outcome, "%s", rows[i].log);
    }
}

Test(auditd, reads_the_kernel_log_and_notes_losses) {
    collection_t collection = read_text(
        NULL,
        "Jan  1 00:00:00 web1 kernel: [ 12.3] eth0: link up\n"
        "Jan  1 00:00:01 web1 kernel: [ 13.3] audit: type=1400 audit(1783933800.120:5): "
        "apparmor=\"DENIED\" operation=\"open\" name=\"/etc/x\" requested_mask=\"w\" fsuid=0\n"
        "Jan  1 00:00:02 web1 kernel: [ 14.3] audit: audit_lost=4 audit_rate_limit=0\n");
    const event_t *event = event_at(&collection, 0);
    cr_assert(event->kind == KIND_FILE && event->outcome == OUTCOME_REFUSED);
    assert_time(event->start_us, "2026-07-13T09:10:00.120Z");
    assert_text(event->scope, "web1");
    assert_trace(event, TRACE_EFFECT, "modify");
    cr_assert_eq(count_noted(&collection, NOTE_GAP, "dropped"), 1);
    cr_assert_eq(only_source(&collection)->damaged, 0);
}

Test(auditd, reads_interpreted_output) {
    event_t event = only_event(
        "----\n"
        "type=EXECVE msg=audit(13/07/26 09:10:00.120:5) :  a2[1]=y=1 /etc \n"
        "type=EXECVE msg=audit(13/07/26 09:10:00.120:5) : argc=3 a0=sh a1=-c a2_len=30 a2[0]=grep "
        "x \n"
        "type=SYSCALL msg=audit(13/07/26 09:10:00.120:5) : arch=x86_64 syscall=execve success=yes "
        "pid=7 uid=unknown(48) exe=/opt/my tools/sh key=(null) \n");
    assert_time(event.start_us, "2026-07-13T09:10:00.120Z");
    assert_trace(&event, TRACE_SCRIPT, "grep xy=1 /etc");
    assert_trace(&event, TRACE_PROGRAM, "/opt/my tools/sh");
    assert_trace(&event, TRACE_USER_ID, "48");
}

Test(auditd, keeps_hosts_apart) {
    collection_t collection = read_text(
        NULL,
        "node=a " CALL("000:1", "syscall=57 pid=1") "node=b " CALL("000:1", "syscall=57 pid=2"));
    assert_text(event_at(&collection, 1)->scope, "b");
    assert_trace(event_at(&collection, 1), TRACE_PID, "2");
}

Test(auditd, reads_two_records_on_one_line_and_an_escaped_separator) {
    event_t event = only_event("type=CWD msg=audit(1783933800.000:1): cwd=\"/a\" " CALL(
        "000:1", "syscall=57 uid=5 key=(null)#035UID=\"ada\""));
    assert_trace(&event, TRACE_DIRECTORY, "/a");
    assert_text(event.actor, "ada");
}

Test(auditd, an_event_may_cross_a_rotation) {
    test_write("logs/audit.log.1", TEXT(CALL("000:1", "syscall=59 success=yes")
                                            MORE("EXECVE", "000:1", "argc=1 a0[0]=\"l\"")));
    test_write("logs/audit.log", TEXT(MORE("EXECVE", "000:1", " a0[1]=\"s\"")));
    collection_t collection = read_sample(test_path("logs"));
    cr_assert_eq(collection.events.count, 1);
    assert_trace(event_at(&collection, 0), TRACE_COMMAND, "ls");
}

Test(auditd, notes_gaps_but_not_disorder) {
    collection_t disorder = read_text(NULL, CALL("000:1", "") CALL("000:3", "") CALL("000:2", ""));
    cr_assert_eq(count_noted(&disorder, NOTE_GAP, ""), 0);
    collection_t collection = read_text(
        NULL,
        CALL("000:70", "") CALL("000:75", "")
            MORE("DAEMON_END", "100:9",
                 "op=terminate") "type=DAEMON_START msg=audit(1783933900.000:4000): op=start\n"
                                 "type=SYSCALL msg=audit(1783933900.000:2): syscall=1\n");
    cr_assert_eq(count_noted(&collection, NOTE_GAP, "jump"), 1);
    cr_assert_eq(count_noted(&collection, NOTE_GAP, "stopped"), 1);
    cr_assert_eq(count_noted(&collection, NOTE_GAP, "rebooted"), 1);
}

Test(auditd, damage_hides_nothing_else) {
    collection_t collection = read_text(
        NULL,
        CALL("000:1", "syscall=57") "type=X msg=audit(): a\nnoise\n" CALL("000:2", "comm=\"cut"));
    cr_assert_eq(collection.events.count, 2);
    cr_assert_eq(only_source(&collection)->damaged, 2);
}

Test(auditd, holds_more_events_than_fit_its_window) {
    buffer_t log = {0};
    for (int serial = 1; serial <= 3000; serial++) {
        buffer_format(&log,
                      CALL("000:%d", "syscall=57 pid=%d") MORE("CWD", "000:%d", "cwd=\"/%d\""),
                      serial, serial, serial, serial);
    }
    collection_t collection = read_bytes(NULL, buffer_finish(&log, test_arena()));
    cr_assert_eq(collection.events.count, 3000);
    assert_trace(event_at(&collection, 1999), TRACE_DIRECTORY, "/2000");
}

Test(auditd_journal, rebuilds_the_stamp_and_ignores_what_a_user_logged) {
    collection_t collection = read_sample("auditd/journal.json");
    cr_assert_eq(collection.events.count, 1);
    const event_t *event = event_with_id(&collection, "1783933801.120:10");
    assert_text(event->scope, "web1");
    assert_trace(event, TRACE_COMMAND, "id -u");
    assert_field(event, "SYSCALL", "execve");
}

Test(laurel, decodes_strings_and_addresses) {
    collection_t collection = read_sample("laurel");
    const event_t *exec = event_with_id(&collection, "1783933801.120:10");
    assert_text(exec->scope, "web1");
    assert_trace(exec, TRACE_SCRIPT, "date +%s\nid");
    assert_trace(exec, TRACE_DIRECTORY, "/tmp");
    assert_text(event_at(&collection, 1)->target, "192.0.2.10:80");
}

Test(auditd, fields_read_alike_wherever_they_stand_in_a_record) {
    for (int width = 1; width <= 130; width++) {
        event_t event = only_event(
            arena_format(
                test_arena(),
                CALL("000:1", "pad=%0*d comm=\"a b\" exe=\"/x\" name=2F79 subj=u=r key=\"k\""),
                width, 0)
                .data);
        assert_field(&event, "comm", "a b");
        assert_field(&event, "exe", "/x");
        assert_field(&event, "name", "/y");
        assert_field(&event, "subj", "u=r");
        assert_field(&event, "key", "k");
    }
}

Test(auditd, a_header_is_shared_only_by_records_of_one_node_and_stamp) {
    collection_t
        collection =
            read_text(NULL,
                      "node=a " CALL("000:1", "pid=1") "node=a " MORE("CWD", "000:1", "cwd=\"/a\"") "node=b " MORE(
                          "CWD", "000:1",
                          "cwd=\"/b\"") "node=b " MORE("1302", "000:1",
                                                       "name=\"x\"") "node=b " MORE("CWD", "000:12",
                                                                                    "cwd=\"/c\""));
    cr_assert_eq(collection.events.count, 3);
    assert_field(event_at(&collection, 0), "cwd", "/a");
    assert_field(event_at(&collection, 1), "type", "CWD|PATH");
    assert_field(event_at(&collection, 2), "cwd", "/c");
}

Test(auditd, an_abstract_socket_keeps_its_whole_name) {
    event_t event = only_event(CALL("000:1", "syscall=42 success=yes")
                                   MORE("SOCKADDR", "000:1", "saddr=0100006100620000"));
    cr_assert(text_equal(event.target, TEXT("@a\0b")));
}

Test(auditd, laurel_gives_every_permission_that_was_denied) {
    event_t event =
        only_event("{\"ID\":\"1783933800.000:1\",\"AVC\":[{\"denied\":[\"read\",\"write\"],"
                   "\"name\":\"notes\",\"tclass\":\"file\"}]}");
    assert_text(event.action, "read write");
    assert_trace(&event, TRACE_EFFECT, "modify");
}

#define NAMED(type) MORE("PATH", "000:1", "item=0 name=\"/var/log/a\" mode=0100644 nametype=" type)

Test(auditd, a_file_event_says_how_the_file_changed) {
    static const char *const rows[][3] = {
        {CALL("000:1", "syscall=257 a2=241") NAMED("NORMAL"), "modify", "emptied"},
        {CALL("000:1", "syscall=257 a2=241") NAMED("CREATE"), "create", ""},
        {CALL("000:1", "syscall=257 a2=441") NAMED("NORMAL"), "modify", "appended"},
        {CALL("000:1", "syscall=257 a2=2") NAMED("NORMAL"), "modify", "written"},
        {CALL("000:1", "syscall=257 a2=80000") NAMED("NORMAL"), "read", ""},
        {CALL("000:1", "syscall=257 a2=410002") NAMED("NORMAL"), "none", ""},
        {CALL("000:1", "syscall=85") NAMED("NORMAL"), "modify", "emptied"},
        {CALL("000:1", "syscall=76 a1=0") NAMED("NORMAL"), "modify", "emptied"},
        {CALL("000:1", "syscall=76 a1=400") NAMED("NORMAL"), "modify", "resized"},
        {CALL("000:1", "syscall=82") NAMED("CREATE"), "modify", "renamed"},
        {CALL("000:1", "syscall=452") NAMED("NORMAL"), "modify", "attributes"},
        {CALL("000:1", "syscall=999") NAMED("DELETE"), "delete", ""},
        {MORE("URINGOP", "000:1", "uring_op=36 success=yes") NAMED("DELETE"), "delete", ""},
        {MORE("URINGOP", "000:1", "uring_op=18 success=yes") NAMED("NORMAL"), "", ""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        event_t event = only_event(rows[i][0]);
        cr_assert_eq(event.kind, KIND_FILE, "%s", rows[i][0]);
        assert_text(event.target, "/var/log/a");
        assert_trace(&event, TRACE_EFFECT, rows[i][1]);
        assert_trace(&event, TRACE_CHANGE, rows[i][2]);
    }
}

Test(auditd, a_socket_that_is_already_connected_got_through) {
    event_t event = only_event(CALL("000:1", "syscall=42 success=no exit=-106")
                                   MORE("SOCKADDR", "000:1", "saddr=020001BBC0000209"));
    cr_assert_eq(event.outcome, OUTCOME_SUCCEEDED);
    assert_trace(&event, TRACE_ERROR, "");
}

Test(auditd, an_argument_that_the_kernel_left_out_is_empty) {
    event_t event = only_event(CALL("000:1", "syscall=59 success=yes")
                                   MORE("EXECVE", "000:1", "argc=4 a0=\"grep\" a2=\"f\""));
    assert_trace(&event, TRACE_COMMAND, "grep '' f ''");
}
