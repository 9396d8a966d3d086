/* Vault's audit log. */
#include "tests/support/reading.h"

static const event_t *sample(const char *id) {
    return sample_event_with_id("vault-audit/audit.log", id);
}

Test(vault_audit, a_request_and_its_response_are_one_event) {
    const event_t *event = sample("read");
    cr_assert_eq(event->outcome, OUTCOME_SUCCEEDED);
    assert_time(event->start_us, "2026-07-13T09:10:00.100Z");
    assert_time(event->end_us, "2026-07-13T09:10:00.400Z");
    assert_text(event->actor, "web");
    assert_text(event->target, "kv/data/db");
    assert_trace(event, TRACE_CLIENT, "198.51.100.7");
    assert_trace(event, TRACE_CREDENTIAL, "hmac-sha256:aa");
    assert_trace(event, TRACE_EFFECT, "read-secret");
}

Test(vault_audit, lineage_has_no_loop) {
    assert_trace(sample("child"), TRACE_CREDENTIAL, "hmac-sha256:aa");
    assert_trace(sample("child"), TRACE_CREDENTIAL_ISSUED, "hmac-sha256:bb");
    assert_trace(sample("login"), TRACE_CREDENTIAL, "");
    assert_trace(sample("login"), TRACE_CREDENTIAL_ISSUED, "hmac-sha256:bb");
    assert_trace(sample("revoke"), TRACE_CREDENTIAL_REVOKED, "hmac-sha256:bb");
    assert_trace(sample("lease"), TRACE_CREDENTIAL_ISSUED, "aws/creds/deploy/x1");
}

Test(vault_audit, a_raw_token_is_never_an_id) {
    cr_assert_eq(sample("raw")->outcome, OUTCOME_REFUSED);
    assert_trace(sample("raw"), TRACE_EFFECT, "stop-logging");
    assert_trace(sample("raw"), TRACE_CREDENTIAL, "");
}

Test(vault_audit, a_prefix_may_precede_the_record) {
    collection_t collection = read_text(
        NULL,
        "vault: {\"type\":\"request\",\"request\":{\"operation\":\"help\",\"path\":\"kv/\"}}\n");
    assert_text(event_at(&collection, 0)->action, "help");
}

Test(vault_audit, a_nul_hides_nothing_of_a_path) {
    collection_t log =
        read_text(NULL, "{\"type\":\"request\",\"request\":{\"operation\":\"read\","
                        "\"namespace\":{\"path\":\"team/\"},\"path\":\"a\\u0000b\"}}");
    cr_assert(text_equal(event_at(&log, 0)->target, TEXT("team/a\0b")));
}
