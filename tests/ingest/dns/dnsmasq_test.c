/* dnsmasq's queries and their answers. */
#include "tests/support/reading.h"

Test(dnsmasq, a_query_takes_the_outcome_of_its_own_answer) {
    collection_t log = read_sample("dnsmasq");
    const outcome_t outcomes[] = {OUTCOME_SUCCEEDED, OUTCOME_REFUSED, OUTCOME_FAILED,
                                  OUTCOME_UNKNOWN};
    cr_assert_eq(log.events.count, COUNT_OF(outcomes));
    for (uint32_t i = 0; i < log.events.count; i++) {
        cr_assert_eq(event_at(&log, i)->outcome, outcomes[i], "query %u", i);
    }
    assert_time(event_at(&log, 0)->end_us, "2026-07-13T09:10:02Z");
    assert_text(event_at(&log, 0)->output, "192.0.2.10");
    assert_trace(event_at(&log, 1), TRACE_NOT_FORWARDED, "true");
    assert_trace(event_at(&log, 2), TRACE_CLIENT_PORT, "40112");
}

Test(dnsmasq, a_query_is_no_request_to_the_host_that_it_names) {
    collection_t log = read_sample("dnsmasq");
    const event_t *query = event_at(&log, 0);
    cr_assert_eq(query->kind, KIND_OTHER);
    assert_trace(query, TRACE_LOOKUP, "pypi.example");
    assert_trace(query, TRACE_CLIENT, "10.0.0.5");
    assert_trace(query, TRACE_HOST, "");
    assert_trace(query, TRACE_SERVER, "");
}
