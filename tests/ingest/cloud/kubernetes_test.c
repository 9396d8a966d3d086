/* Kubernetes audit events: their fields, their stages and their wrappers. */
#include "tests/support/reading.h"

static const event_t *sample(const char *id) {
    return sample_event_with_id("k8s-audit/audit.log", id);
}

static void add_stage(buffer_t *log, int id, const char *user, const char *stage) {
    buffer_format(log,
                  "{\"auditID\":\"%d\",\"stage\":\"%s\",\"verb\":\"get\",\"requestURI\":\"/x\","
                  "\"user\":{\"username\":\"%s\"}%s}\n",
                  id, stage, user,
                  strcmp(stage, "ResponseComplete") == 0 ? ",\"responseStatus\":{\"code\":200}"
                                                         : "");
}

static collection_t read_log(buffer_t *log) {
    return read_bytes("k8s-audit", buffer_finish(log, test_arena()));
}

Test(k8s_audit, stages_make_one_event) {
    const event_t *event = sample("secret");
    cr_assert_eq(event->spans.count, 2);
    cr_assert_eq(event->spans.items[0].line, 1);
    cr_assert_eq(event->outcome, OUTCOME_SUCCEEDED);
    assert_time(event->start_us, "2026-07-13T09:10:00.100Z");
    assert_time(event->end_us, "2026-07-13T09:10:00.300Z");
    assert_text(event->actor, "system:serviceaccount:shop:web");
    assert_text(event->action, "get");
    assert_text(event->target, "secrets shop/db");
    assert_contains(event->json, "ResponseComplete");
    assert_trace(event, TRACE_CLIENT, "198.51.100.7");
    assert_trace(event, TRACE_CREDENTIAL, "JTI=first");
    assert_trace(event, TRACE_EFFECT, "read-secret");
    assert_trace(event, TRACE_METHOD, "GET");
    assert_trace(event, TRACE_PATH, "/api/v1/namespaces/shop/secrets/db");
    assert_trace(event, TRACE_QUERY, "timeout=5s");
    assert_trace(event, TRACE_RESOURCE, "secrets/db");
    assert_trace(event, TRACE_STATUS, "200");
    assert_trace(event, TRACE_USER_AGENT, "kubectl/v1.34.0");
}

Test(k8s_audit, outcomes) {
    cr_assert_eq(sample("denied")->outcome, OUTCOME_REFUSED);
    assert_trace(sample("denied"), TRACE_ERROR, "Forbidden");
    cr_assert_eq(sample("exec")->outcome, OUTCOME_SUCCEEDED);
    cr_assert_eq(sample("unanswered")->outcome, OUTCOME_UNKNOWN);
    assert_text(sample("unanswered")->target, "/version");
}

Test(k8s_audit, tokens_are_issued_and_revoked) {
    assert_trace(sample("mint"), TRACE_METHOD, "POST");
    assert_trace(sample("mint"), TRACE_CREDENTIAL_ISSUED, "JTI=second");
    assert_trace(sample("mint"), TRACE_PRINCIPAL_ISSUED, "system:serviceaccount:shop:ci");
    assert_trace(sample("revoke"), TRACE_PRINCIPAL_REVOKED, "system:serviceaccount:shop:web");
}

Test(k8s_audit, a_dry_run_does_nothing_but_cannot_hide_an_exec) {
    assert_trace(sample("dry"), TRACE_EFFECT, "none");
    assert_trace(sample("dry"), TRACE_PRINCIPAL_REVOKED, "");
    assert_trace(sample("exec"), TRACE_EFFECT, "execute");
}

Test(k8s_audit, wrappers_give_the_innermost_record) {
    const char *const files[] = {"k8s-audit/webhook.json", "k8s-audit/eks.json",
                                 "k8s-audit/aks.json"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        collection_t collection = read_sample(files[i]);
        const event_t *event = event_at(&collection, 0);
        assert_time(event->start_us, "2026-07-13T09:10:00.100Z");
        assert_text(value_text(test_json(event->json), "objectRef.name"), "db");
    }
}

Test(k8s_audit, an_event_that_eks_cut_short_is_kept_and_reported) {
    collection_t collection = read_sample("k8s-audit/eks.json");
    assert_trace(event_with_id(&collection, "eks"), TRACE_CREDENTIAL, "ASIADEPLOYEREXAMPLE0");
    assert_text(event_with_id(&collection, "cut")->target, "pods shop");
    assert_time(event_with_id(&collection, "cut")->end_us, "2026-07-13T09:10:07Z");
    cr_assert_eq(only_source(&collection)->damaged, 1);
    cr_assert_eq(only_source(&collection)->skipped, 1);
}

Test(k8s_audit, a_forced_audit_id_does_not_merge_requests) {
    buffer_t log = {0};
    add_stage(&log, 1, "ann", "RequestReceived");
    add_stage(&log, 1, "bob", "ResponseComplete");
    add_stage(&log, 1, "bob", "ResponseComplete");
    collection_t collection = read_log(&log);
    cr_assert_eq(collection.events.count, 3);
    cr_assert_eq(event_at(&collection, 0)->outcome, OUTCOME_UNKNOWN);
}

Test(k8s_audit, stages_meet_in_either_order_and_far_apart) {
    buffer_t log = {0};
    add_stage(&log, 0, "ann", "RequestReceived");
    for (int id = 1; id <= 3000; id++) {
        add_stage(&log, id, "bob", "ResponseComplete");
        add_stage(&log, id, "bob", "RequestReceived");
    }
    add_stage(&log, 0, "ann", "ResponseComplete");
    collection_t collection = read_log(&log);
    cr_assert_eq(collection.events.count, 3001);
    LIST_EACH (event_t, event, collection.events) {
        cr_assert_eq(event->outcome, OUTCOME_SUCCEEDED);
    }
}

Test(k8s_audit, a_dry_run_counts_only_where_the_server_heeds_it) {
    static const struct {
        const char *verb;
        const char *subresource;
        const char *query;
        const char *body;
        const char *effect;
    } rows[] = {
        {"patch", "", "dryRun=All", "{}", "none"},
        {"patch", "", "", "{\"dryRun\":[\"All\"]}", "modify"},
        {"delete", "", "", "{\"dryRun\":[\"All\"]}", "none"},
        {"delete", "", "dryRun=All", "{}", "delete"},
        {"create", "proxy", "dryRun=All", "null", "create"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        text_t record =
            arena_format(test_arena(),
                         "{\"auditID\":\"a\",\"verb\":\"%s\",\"objectRef\":{\"resource\":\"pods\","
                         "\"subresource\":\"%s\"},\"requestURI\":\"/p?%s\",\"requestObject\":%s}",
                         rows[i].verb, rows[i].subresource, rows[i].query, rows[i].body);
        collection_t log = read_bytes(NULL, record);
        assert_trace(event_at(&log, 0), TRACE_EFFECT, rows[i].effect);
    }
}
