/* S3 server access logs. */
#include "tests/support/reading.h"

Test(s3_access, fields) {
    collection_t collection = read_sample("s3-access/access.log");
    const event_t *event = event_at(&collection, 0);
    cr_assert_eq(event->outcome, OUTCOME_SUCCEEDED);
    assert_time(event->start_us, "2026-07-13T09:10:00Z");
    assert_text(event->actor, "arn:aws:iam::111122223333:user/web");
    assert_text(event->target, "ledgers/2026/q 2.csv");
    assert_trace(event, TRACE_BODY_SIZE, "113");
    assert_trace(event, TRACE_CREDENTIAL, "AKIAWEBSERVEREXAMPLE");
    assert_trace(event, TRACE_HOST, "ledgers.s3.amazonaws.com");
    assert_trace(event, TRACE_PATH, "/2026/q%202.csv");
    assert_trace(event, TRACE_REQUEST_ID, "REQ1");
    assert_trace(event, TRACE_USER_AGENT, "curl/8.5.0");
}

Test(s3_access, quotes_in_a_user_agent_forge_no_field) {
    collection_t collection = read_sample("s3-access/access.log");
    const event_t *event = event_at(&collection, 1);
    cr_assert_eq(event->outcome, OUTCOME_REFUSED);
    assert_text(event->actor, "anonymous");
    assert_trace(event, TRACE_USER_AGENT, "x\" - forged \"y");
    assert_trace(event, TRACE_HOST, "s3.amazonaws.com");
    cr_assert_eq(count_noted(&collection, NOTE_ASSUMPTION, "quotes"), 1);
}

Test(s3_access, eighteen_bare_fields_are_enough) {
    collection_t collection = read_sample("s3-access/access.log");
    assert_text(event_at(&collection, 2)->target, "ledgers/old.csv");
    assert_trace(event_at(&collection, 2), TRACE_EFFECT, "delete");
    collection =
        read_text(NULL, "0a1b ledgers [13/Jul/2026:09:10:00 +0000] - - R REST.GET.OBJECT a \"GET");
    cr_assert_eq(only_source(&collection)->damaged, 1);
}
