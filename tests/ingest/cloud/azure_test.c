/* Azure's Activity Log in its three shapes. */
#include "tests/support/reading.h"

Test(azure_activity, only_the_end_record_has_an_outcome) {
    collection_t collection = read_sample("azure-activity/export.json");
    cr_assert_eq(event_at(&collection, 0)->outcome, OUTCOME_UNKNOWN);
    const event_t *event = event_at(&collection, 1);
    cr_assert_eq(event->outcome, OUTCOME_REFUSED);
    assert_time(event->start_us, "2026-07-13T09:10:00.123456Z");
    assert_text(event->actor, "web@shop.example");
    assert_contains(event->target, "/storageaccounts/ledgers");
    assert_trace(event, TRACE_ACCOUNT, "s1");
    assert_trace(event, TRACE_CREDENTIAL, "token-1");
    assert_trace(event, TRACE_EFFECT, "read-secret");
    assert_trace(event, TRACE_ERROR, "Forbidden");
    assert_trace(event, TRACE_REQUEST_ID, "wider-1");
}

Test(azure_activity, the_rest_and_sdk_shapes_agree) {
    const char *const files[] = {"azure-activity/rest.json", "azure-activity/sdk.jsonl"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        collection_t collection = read_sample(files[i]);
        const event_t *event = event_with_id(&collection, "rest");
        cr_assert_eq(event->outcome, OUTCOME_SUCCEEDED);
        assert_time(event->start_us, "2026-07-13T09:10:00Z");
        assert_text(event->action, "Microsoft.Insights/diagnosticSettings/delete");
        assert_trace(event, TRACE_CLIENT, "198.51.100.7");
        assert_trace(event, TRACE_EFFECT, "stop-logging");
    }
}

Test(azure_activity, a_date_with_slashes_has_its_month_first) {
    collection_t collection = read_text(
        NULL,
        "{\"time\":\"7/01/2026 09:10:00\",\"resourceId\":\"/x\",\"operationName\":\"a/write\"}");
    assert_time(event_at(&collection, 0)->start_us, "2026-07-01T09:10:00Z");
}
