/* What envelopes give to events, and what they must not. */
#include "tests/support/evidence.h"
#include "tests/support/reading.h"

#define REQUEST(path)                                                                              \
    "192.0.2.1 - - [13/Jul/2026:09:10:00 +0000] \\\"GET " path " HTTP/1.1\\\" 200 5"
#define EXEC(host, name)                                                                           \
    "Jul 13 09:10:00 " host                                                                        \
    " audisp: type=SYSCALL msg=audit(1783933800.000:7): arch=c000003e syscall=59 exe=\"" name      \
    "\"\n"

static text_t cited(const char *log, const event_t *event) {
    span_t span = event->spans.items[0];
    return text_slice(text_from(log), span.offset, span.offset + span.size);
}

Test(envelopes, an_entry_inside_a_stream_is_cited_by_itself) {
    const char *log = "{\"data\":{\"result\":[{\"stream\":{},\"values\":[\n"
                      "[\"1783933801000000000\",\"" REQUEST(
                          "/b") "\"],\n"
                                "[\"1783933800000000000\",\"" REQUEST("/a") "\"]]}]}}";
    collection_t collection = read_text(NULL, log);
    cr_assert_eq(event_at(&collection, 1)->spans.items[0].line, 3);
    assert_text(cited(log, event_at(&collection, 1)),
                "[\"1783933800000000000\",\"" REQUEST("/a") "\"]");
}

Test(envelopes, a_row_that_spans_lines_is_cited_whole) {
    const char *log = "Search "
                      "results\n\nhost;_raw\nh1;\"{\"\"eventVersion\"\":\"\"1\"\","
                      "\n\"\"eventName\"\":\"\"A\"\"}\"\n;\nh1\n";
    collection_t collection = read_text(NULL, log);
    cr_assert_eq(event_at(&collection, 0)->spans.items[0].line, 4);
    assert_contains(cited(log, event_at(&collection, 0)), "h1;\"{");
    assert_contains(cited(log, event_at(&collection, 0)), "A\"\"}\"");
    cr_assert_eq(count_noted(&collection, NOTE_DAMAGED, "fewer cells"), 1);
}

Test(envelopes, two_hosts_audit_records_stay_apart_in_a_store) {
    test_write("logs/all.log", TEXT(EXEC("a", "/bin/id") EXEC("b", "/bin/ls")));
    test_write("logs/more.log", TEXT(EXEC("c", "/bin/id")));
    ingest_here("logs");
    assert_text(each_text(stored_events(), "scope"), "a b c");
    assert_text(each_text(stored_events(), "target"), "/bin/id /bin/ls /bin/id");
}

Test(envelopes, a_record_with_no_time_takes_its_envelopes) {
    collection_t collection = read_sample("coredns");
    assert_time(event_at(&collection, 0)->start_us, "2026-07-13T09:10:01.250Z");
    collection_t jobs = read_sample("syslog");
    cr_assert_neq(event_at(&jobs, 4)->id, event_at(&jobs, 5)->id);
}

Test(envelopes, one_system_log_holds_several_programs_logs) {
    collection_t collection = read_text(
        NULL, "Jul 13 09:10:00 a CRON[9]: (root) CMD (true)\n"
              "Jul 13 09:10:00 a dnsmasq[3]: query[A] x.example from 10.0.0.5\n"
              "Jul 13 09:10:00 a dnsmasq[3]: config x.example is NXDOMAIN\n"
              "Jul 13 09:10:00 a app[4]: {\n" EXEC("a", "/bin/id") EXEC("b", "/bin/id")
                  EXEC("c", "/bin/id") "Jul 13 09:10:00 a nginx: 192.0.2.1 - - "
                                       "[13/Jul/2026:09:10:00 +0000] \"GET / HTTP/1.1\" 200 5\n");
    assert_text(only_source(&collection)->format, "auditd");
    cr_assert_eq(count_of_kind(&collection, KIND_PROCESS), 4);
    cr_assert_eq(event_of_kind(&collection, KIND_OTHER, 0)->outcome, OUTCOME_REFUSED);
    cr_assert_eq(count_noted(&collection, NOTE_DAMAGED, "format 'combined'"), 1);
}

Test(envelopes, what_a_client_sent_is_not_taken_for_a_record) {
    collection_t collection = read_text(
        NULL,
        EXEC("a", "/bin/id") "Jul 13 09:10:00 a sshd[5]: Invalid user x: type=SYSCALL "
                             "msg=audit(1783933800.000:8): syscall=59 from 192.0.2.7 port 5\n");
    cr_assert_eq(count_of_kind(&collection, KIND_PROCESS), 1);
    assert_trace(event_of_kind(&collection, KIND_CONNECTION, 0), TRACE_CLIENT, "192.0.2.7");
}

Test(envelopes, a_file_may_mix_bare_records_with_enveloped_ones) {
    text_t bare = repeat_text(TEXT("{\"eventVersion\":\"1\",\"eventName\":\"A\"}\n"), 5);
    collection_t collection = read_bytes(
        NULL,
        join_texts(bare, TEXT("{\"detail\":{\"eventVersion\":\"1\",\"eventName\":\"B\"}}\n")));
    assert_text(event_at(&collection, 5)->action, "B");
    cr_assert_eq(only_source(&collection)->records, 6);
}

Test(envelopes, streams_are_put_in_order_before_records_are_joined) {
    collection_t collection =
        read_text(NULL, "{\"_source\":{\"@timestamp\":\"2026-07-13T09:10:02Z\","
                        "\"message\":\"config x.example is NXDOMAIN\"}}\n"
                        "{\"_source\":{\"@timestamp\":\"2026-07-13T09:10:03Z\","
                        "\"message\":\"query[A] y.example from 10.0.0.5\"}}\n"
                        "{\"_source\":{\"@timestamp\":\"2026-07-13T09:10:01Z\","
                        "\"message\":\"query[A] x.example from 10.0.0.5\"}}\n");
    cr_assert_eq(event_at(&collection, 1)->outcome, OUTCOME_REFUSED);
}

Test(envelopes, the_names_of_formats_that_became_envelopes_are_accepted) {
    assert_text(text_from(formats_find(test_formats(), TEXT("auditd-journal"))->name), "auditd");
    assert_text(text_from(formats_find(test_formats(), TEXT("vpc-flow-cloudwatch"))->name),
                "vpc-flow");
}

Test(envelopes, a_line_that_half_fits_is_damaged) {
    static const char *const lines[][2] = {
        {"combined",
         "took 5 ms: 192.0.2.1 - - [13/Jul/2026:09:10:00 +0000] \"GET / HTTP/1.1\" 200 5"},
        {"s3-access", "o b [13/Jul/2026:09:10:00 +0000] 192.0.2.3 - R REST.GET.OBJECT k \"GET /k\" "
                      "x\" 200 - 1 1 1 1 \"-\" \"a\" -"},
        {"cloudtrail", "{\"eventVersion\":\"1\",\"eventTime\":\"2026-07-13T09:10:00Z\"}"},
        {"syslog", "2026-07-13T09:10:00Z\xc2\xa0web1 sshd[5]: Accepted none for ana"},
        {"dnsmasq", "Jul 13 09:10:00 dnsmasq[3]: query[A] x.example from 10.0."},
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        collection_t collection = read_text(lines[i][0], lines[i][1]);
        cr_expect(collection.events.count == 0 && only_source(&collection)->damaged == 1, "%s",
                  lines[i][1]);
    }
}

Test(envelopes, a_login_that_is_cut_short_is_not_passed_over_as_chatter) {
    collection_t collection =
        read_text(NULL, "Jul 13 09:10:00 a CRON[9]: (root) CMD (true)\n"
                        "Jul 13 09:10:00 a sshd[5]: Accepted publickey for ana fro");
    cr_assert(collection.events.count == 1 && only_source(&collection)->damaged == 1);
}
