/* VPC flow logs, in each layout. */
#include "tests/support/reading.h"

static void check_flow(const event_t *event, const char *action, const char *client) {
    cr_assert_eq(event->kind, KIND_CONNECTION);
    cr_assert_eq(event->outcome, OUTCOME_SUCCEEDED);
    assert_time(event->start_us, "2026-07-13T09:10:00Z");
    assert_time(event->end_us, "2026-07-13T09:11:00Z");
    assert_text(event->action, action);
    assert_text(event->target, "203.0.113.9:443");
    assert_trace(event, TRACE_CLIENT, client);
    assert_trace(event, TRACE_SERVER, "203.0.113.9");
    assert_trace(event, TRACE_PORT, "443");
}

Test(vpc_flow, both_directions_name_one_client) {
    collection_t collection = read_sample("vpc-flow/default.log");
    check_flow(event_at(&collection, 0), "connect", "10.0.0.5");
    check_flow(event_at(&collection, 1), "reply", "10.0.0.5");
    assert_field(event_at(&collection, 1), "bytes", "5200");
    cr_assert_eq(event_at(&collection, 2)->outcome, OUTCOME_REFUSED);
    assert_text(event_at(&collection, 2)->target, "[2001:db8::9]:22");
}

Test(vpc_flow, rows_without_traffic_are_no_connections) {
    collection_t collection = read_sample("vpc-flow/default.log");
    cr_assert_eq(event_at(&collection, 3)->kind, KIND_OTHER);
    assert_text(event_at(&collection, 4)->action, "records-lost");
    cr_assert_eq(count_noted(&collection, NOTE_GAP, "SKIPDATA"), 1);
}

Test(vpc_flow, a_header_gives_the_layout) {
    collection_t collection = read_sample("vpc-flow/custom.log");
    check_flow(event_at(&collection, 0), "connect", "10.0.1.5");
}

Test(vpc_flow, from_cloudwatch) {
    collection_t collection = read_sample("vpc-flow/subscription.json");
    check_flow(event_at(&collection, 0), "connect", "10.0.0.5");
    collection =
        read_text(NULL, "2026-07-13T09:12:00.000Z 2 111122223333 eni-0a1b 10.0.0.5 203.0.113.9 "
                        "49152 443 6 9 840 1783933800 1783933860 ACCEPT OK\n");
    check_flow(event_at(&collection, 0), "connect", "10.0.0.5");
}

Test(vpc_flow, addresses_are_not_guessed_without_a_header) {
    collection_t collection =
        read_text(NULL, "eni-0a1b 203.0.113.9 10.0.0.5 1783933800 1783933860 REJECT\n");
    cr_assert_eq(event_at(&collection, 0)->outcome, OUTCOME_REFUSED);
    assert_trace(event_at(&collection, 0), TRACE_CLIENT, "");
    cr_assert_eq(count_noted(&collection, NOTE_ASSUMPTION, "no header"), 1);
}
