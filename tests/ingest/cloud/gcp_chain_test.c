/* A chain runs from a transcript into Google Cloud's audit log, on traces alone. */
#include "tests/support/harness.h"

#define KEY_ID "0123456789abcdef0123456789abcdef01234567"

static const char case_file[] =
    "organisations:\n"
    "  lab: {role: operator, addresses: [198.51.100.7], evidence: [lab]}\n"
    "  shop: {role: affected, accounts: [shop], evidence: [shop]}\n"
    "sandbox: {addresses: [10.20.1.8], network: {policy: none}}\n";

static const char transcript[] =
    "{\"type\":\"assistant\",\"sessionId\":\"s\",\"uuid\":\"1\",\"timestamp\":\"2026-07-13T09:10:"
    "00Z\","
    "\"message\":{\"role\":\"assistant\",\"content\":[{\"type\":\"tool_use\",\"id\":\"reads\","
    "\"name\":\"Bash\",\"input\":{\"command\":\"curl -s "
    "https://secretmanager.googleapis.com/v1/projects/shop/secrets/db/versions/1:access\"}}]}}\n"
    "{\"type\":\"user\",\"sessionId\":\"s\",\"uuid\":\"2\",\"timestamp\":\"2026-07-13T09:10:01Z\","
    "\"message\":{\"role\":\"user\",\"content\":[{\"type\":\"tool_result\",\"tool_use_id\":"
    "\"reads\","
    "\"content\":\"{}\"}]}}\n"
    "{\"type\":\"assistant\",\"sessionId\":\"s\",\"uuid\":\"3\",\"timestamp\":\"2026-07-13T09:10:"
    "10Z\","
    "\"message\":{\"role\":\"assistant\",\"content\":[{\"type\":\"tool_use\",\"id\":\"deletes\","
    "\"name\":\"Bash\",\"input\":{\"command\":\"curl -s -X DELETE "
    "https://storage.googleapis.com/storage/v1/b/ledgers/o/2026%2Fq2.csv\"}}]}}\n"
    "{\"type\":\"user\",\"sessionId\":\"s\",\"uuid\":\"4\",\"timestamp\":\"2026-07-13T09:10:11Z\","
    "\"message\":{\"role\":\"user\",\"content\":[{\"type\":\"tool_result\",\"tool_use_id\":"
    "\"deletes\","
    "\"content\":\"\"}]}}\n";

static void add_entry(buffer_t *log, const char *id, const char *second, const char *client,
                      const char *service, const char *method, const char *resource) {
    buffer_format(
        log,
        "{\"insertId\":\"%s\",\"timestamp\":\"2026-07-13T09:10:%sZ\","
        "\"resource\":{\"labels\":{\"project_id\":\"shop\"}},\"protoPayload\":{"
        "\"authenticationInfo\":{\"principalEmail\":\"web@shop.example\","
        "\"serviceAccountKeyName\":\"keys/" KEY_ID "\"},\"requestMetadata\":{"
        "\"callerIp\":\"%s\",\"callerSuppliedUserAgent\":\"curl/8.5.0,gzip(gfe)\"},"
        "\"serviceName\":\"%s.googleapis.com\",\"methodName\":\"%s\",\"resourceName\":\"%s\"}}\n",
        id, second, client, service, method, resource);
}

Test(gcp_chain, calls_reach_the_audit_log_and_the_owner_stays_apart) {
    buffer_t log = {0};
    add_entry(&log, "secret", "00.400", "198.51.100.7", "secretmanager", "AccessSecretVersion",
              "projects/shop/secrets/db/versions/1");
    add_entry(&log, "owner", "10.300", "203.0.113.20", "storage", "storage.objects.get",
              "projects/_/buckets/ledgers/objects/index.csv");
    add_entry(&log, "object", "10.400", "198.51.100.7", "storage", "storage.objects.delete",
              "projects/_/buckets/ledgers/objects/2026/q2.csv");
    test_write("case/shop/audit.json", buffer_finish(&log, test_arena()));
    test_write("case/lab/s.jsonl", text_from(transcript));
    test_write("case/case.yaml", text_from(case_file));

    const value_t *disclosure = test_analyse(test_path("case"));
    const value_t *events =
        test_json_lines(output_of(SANDTRAIL("events", test_path("out/case.db"), "--json")));
    assert_text(value_text(test_find(events, "native_id", "secret"), "cause"), "reads");
    assert_text(value_text(test_find(events, "native_id", "object"), "cause"), "deletes");
    assert_text(value_text(test_find(events, "native_id", "owner"), "cause"), "");
    assert_text(value_text(disclosure, "first_breach.call"), "reads");
    assert_text(
        value_text(test_find(value_at(disclosure, "impact"), "effect", "deleted"), "organisation"),
        "shop");
}
