/* GitHub's audit log, as JSON and as CSV. */
#include "tests/support/reading.h"

Test(github_audit, fields) {
    collection_t collection = read_sample("github-audit/audit.jsonl");
    const event_t *clone = event_with_id(&collection, "clone");
    cr_assert_eq(clone->outcome, OUTCOME_SUCCEEDED);
    assert_time(clone->start_us, "2026-07-13T09:10:00.250Z");
    assert_text(clone->actor, "web-bot");
    assert_text(clone->target, "shop/site");
    assert_trace(clone, TRACE_ACCOUNT, "shop");
    assert_trace(clone, TRACE_CLIENT, "198.51.100.7");
    assert_trace(clone, TRACE_CREDENTIAL, "aGFzaA==");
    assert_trace(clone, TRACE_EFFECT, "read");

    const event_t *api = event_with_id(&collection, "api");
    cr_assert_eq(api->outcome, OUTCOME_REFUSED);
    cr_assert_eq(event_effect(api), EFFECT_DELETE);
    assert_trace(api, TRACE_PATH, "/repos/shop/site");
    assert_trace(event_with_id(&collection, "hook"), TRACE_EFFECT, "create");
}

Test(github_audit, a_revocation_does_not_guess_whose_token_it_names) {
    collection_t collection = read_sample("github-audit/audit.jsonl");
    const event_t *event = event_with_id(&collection, "revoke");
    assert_trace(event, TRACE_EFFECT, "revoke");
    assert_trace(event, TRACE_CREDENTIAL, "");
    assert_trace(event, TRACE_CREDENTIAL_REVOKED, "");
}

Test(github_audit, csv_columns_nest_as_in_json) {
    collection_t collection = read_sample("github-audit-csv/export.csv");
    const event_t *event = event_at(&collection, 0);
    assert_time(event->start_us, "2026-07-13T09:10:00.250Z");
    assert_trace(event, TRACE_EFFECT, "delete");
    assert_text(value_text(test_json(event->json), "data.team"), "shop/ops");
}
