/* Google Cloud audit entries. */
#include "tests/support/reading.h"

static const event_t *sample(const char *id) {
    return sample_event_with_id("gcp-audit/entries.jsonl", id);
}

Test(gcp_audit, fields) {
    const event_t *event = sample("get");
    cr_assert_eq(event->outcome, OUTCOME_SUCCEEDED);
    assert_time(event->start_us, "2026-07-13T09:10:00.123456Z");
    assert_text(event->actor, "web@shop.iam.gserviceaccount.com");
    assert_text(event->action, "storage.objects.get");
    assert_text(event->target, "ledgers/2026/q2.csv");
    assert_trace(event, TRACE_ACCOUNT, "shop");
    assert_trace(event, TRACE_CLIENT, "198.51.100.7");
    assert_trace(event, TRACE_CREDENTIAL, "0a1b2c");
    assert_trace(event, TRACE_EFFECT, "read");
    assert_trace(event, TRACE_HOST, "storage.googleapis.com");
    assert_trace(event, TRACE_RESOURCE,
                 "projects/_/buckets/ledgers/objects/2026/q2.csv|ledgers/2026/q2.csv|b/ledgers/o/"
                 "2026/q2.csv");
    assert_trace(event, TRACE_USER_AGENT, "curl/8.5.0");
    assert_trace(sample("denied"), TRACE_RESOURCE, "projects/shop/secrets/db/versions/1");
}

Test(gcp_audit, outcomes) {
    cr_assert_eq(sample("denied")->outcome, OUTCOME_REFUSED);
    assert_trace(sample("denied"), TRACE_ERROR, "PERMISSION_DENIED");
    assert_trace(sample("denied"), TRACE_EFFECT, "read-secret");
    cr_assert_eq(sample("begun")->outcome, OUTCOME_UNKNOWN);
    assert_trace(sample("begun"), TRACE_REQUEST_ID, "op-1");
    cr_assert_eq(sample("plain")->kind, KIND_OTHER);
}

Test(gcp_audit, keys_are_issued_and_revoked) {
    assert_trace(sample("key"), TRACE_CREDENTIAL_ISSUED, "9f8e7d");
    assert_trace(sample("key"), TRACE_PRINCIPAL_ISSUED, "ci@shop.iam.gserviceaccount.com");
    assert_trace(sample("unkey"), TRACE_CREDENTIAL_REVOKED, "9f8e7d");
    assert_trace(sample("unkey"), TRACE_PRINCIPAL_REVOKED, "");
    assert_trace(sample("disable"), TRACE_PRINCIPAL_REVOKED, "ci@shop.iam.gserviceaccount.com");
}

Test(gcp_audit, gke_reads_as_kubernetes) {
    assert_text(sample("gke")->target, "pods/exec shop/api");
    assert_trace(sample("gke"), TRACE_EFFECT, "execute");
    assert_trace(sample("gke"), TRACE_HOST, "");
}
