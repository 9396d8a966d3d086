/* Rules in SigmaHQ's style, held against parsed records of each log source. */
#include "tests/support/reading.h"
#include "tests/support/rules.h"

static const ruleset_t *rule_on(const char *logsource, const char *selection) {
    return sound_rules(arena_format(test_arena(),
                                    "title: r\nlogsource: {%s}\n"
                                    "detection: {selection: {%s}, condition: selection}",
                                    logsource, selection)
                           .data);
}

static text_t hits(const char *sample, const char *logsource, const char *selection) {
    collection_t collection = read_sample(sample);
    return hits_in(rule_on(logsource, selection), &collection);
}

#define AUDITD "product: linux, service: auditd"
#define PROCESS "product: linux, category: process_creation"
#define NETWORK "product: linux, category: network_connection"

Test(logsources, auditd_is_seen_record_by_record) {
    const char *log = "auditd/audit.log";
    assert_text(hits(log, AUDITD, "type: EXECVE, a0: bash, a2|contains: pypi.example"), "r@1");
    assert_text(hits(log, AUDITD, "type: SYSCALL, SYSCALL: connect, exe|endswith: /curl"), "r@2");
    assert_text(hits(log, AUDITD, "type: SYSCALL, a0: bash"), "");
    assert_text(hits("laurel/audit.log", AUDITD, "type: EXECVE, a0: sh, a1: -c"), "r@0");
}

Test(logsources, host_events_serve_the_generic_categories) {
    const char *log = "auditd/audit.log";
    assert_text(hits(log, PROCESS, "Image: /usr/bin/bash, CommandLine|contains: ' -c '"), "r@1");
    assert_text(hits(log, NETWORK,
                     "Initiated: 'true', DestinationIp|cidr: 192.0.2.0/24, DestinationPort: 3128,"
                     " Image|endswith: /curl"),
                "r@2");
}

Test(logsources, a_transcript_serves_them_by_what_its_commands_do) {
    event_t calls[] = {
        shell_call("echo 'wget -O /etc/x https://a.example/' >> NOTES.md", 0, ""),
        shell_call("cd /etc; sudo wget -O x https://a.example/", 0, ""),
    };
    collection_t collection = {.events = {calls, COUNT_OF(calls), 0}};
    const char *const rules[][2] = {
        {PROCESS, "Image|endswith: /wget, CommandLine|contains: ' -O '"},
        {NETWORK, "DestinationHostname|endswith: .example, DestinationPort: 443"},
        {"product: linux, category: file_event", "TargetFilename|startswith: /etc/"},
    };
    for (size_t row = 0; row < COUNT_OF(rules); row++) {
        assert_text(hits_in(rule_on(rules[row][0], rules[row][1]), &collection), "r@1");
    }
}

Test(logsources, proxies_and_web_servers) {
    assert_text(hits("squid/access.log", "category: proxy",
                     "cs-method: PUT, cs-host: hub.example, c-uri|endswith: /b, sc-status: 403"),
                "r@2");
    const char *pip = "c-useragent|startswith: pip/, c-uri-extension: json, cs-uri-query: v=2";
    assert_text(hits("combined/access.log", "category: webserver", pip), "r@0");
    assert_text(hits("combined/access.log", "category: proxy", pip), "");
}

Test(logsources, kubernetes) {
    const char *logsource = "product: kubernetes, category: application, service: audit";
    assert_text(hits("k8s-audit/audit.log", logsource,
                     "verb: list, objectRef.resource: nodes, responseStatus.code: 403"),
                "r@1");
    collection_t pod = read_text(
        "k8s-audit",
        "{\"kind\":\"Event\",\"apiVersion\":\"audit.k8s.io/v1\",\"auditID\":\"a\",\"verb\":"
        "\"create\",\"stage\":\"ResponseComplete\",\"requestURI\":\"/api/v1/namespaces/a/pods\","
        "\"requestReceivedTimestamp\":\"2026-07-13T09:10:00Z\","
        "\"requestObject\":{\"spec\":{\"volumes\":[{\"hostPath\":{\"path\":\"/\"}}]}}}\n");
    assert_text(hits_in(rule_on(logsource, "verb: create, hostPath: '*'"), &pod), "r@0");
    assert_text(hits_in(rule_on(logsource, "verb: create, capabilities: '*'"), &pod), "");
}

Test(logsources, cloudtrail) {
    const char *logsource = "product: aws, service: cloudtrail";
    assert_text(hits("cloudtrail/records.json", logsource,
                     "eventSource: sts.amazonaws.com, userIdentity.type: IAMUser, errorCode: null,"
                     " requestParameters|contains: role/admin"),
                "r@1");
    assert_text(hits("cloudtrail-csv/event-history.csv", logsource,
                     "eventSource: s3.amazonaws.com, eventName: DeleteBucket, errorCode: Access*"),
                "r@0");
}

Test(logsources, gcp) {
    const char *logsource = "product: gcp, service: gcp.audit";
    assert_text(hits("gcp-audit/entries.jsonl", logsource,
                     "gcp.audit.method_name|endswith: .AccessSecretVersion,"
                     " data.protoPayload.serviceName: secretmanager.googleapis.com,"
                     " data.protoPayload.status.code: 7, sandtrail.outcome: refused"),
                "r@1");
}

Test(logsources, azure_in_each_of_its_shapes) {
    const char *logsource = "product: azure, service: activitylogs";
    const char *removal = "operationName: MICROSOFT.INSIGHTS/DIAGNOSTICSETTINGS/DELETE";
    assert_text(hits("azure-activity/rest.json", logsource, removal), "r@0");
    assert_text(hits("azure-activity/sdk.jsonl", logsource, removal), "r@0");
    assert_text(hits("azure-activity/export.json", logsource,
                     "OperationNameValue|endswith: /listKeys/action, CategoryValue: Administrative,"
                     " ResourceId|contains: ledgers, resultType: Failure"),
                "r@1");
}

Test(logsources, github_and_vault) {
    assert_text(hits("github-audit/audit.jsonl", "product: github, service: audit",
                     "action: hook.create, events: push"),
                "r@3");
    assert_text(hits("vault-audit/audit.log", "product: vault, service: audit",
                     "request.path|startswith: kv/, request.operation: read"),
                "r@0");
}

Test(logsources, a_user_may_map_another) {
    collection_t collection = read_sample("squid/access.log");
    const ruleset_t *rules =
        sound_rules("logsources: [{names: {product: acme}, sees: {format: squid},"
                    " fields: {Site: host}}]\n---\ntitle: r\nlogsource: {product: acme}\n"
                    "detection: {s: {Site: paste.example}, condition: s}");
    assert_text(hits_in(rules, &collection), "r@1");
}
