/* The logs of proxies, web servers and registries. */
#include "tests/support/reading.h"

/* Each sample's folder has the name of the format that must be detected in it. */
static const event_t *request(const char *format, uint32_t index) {
    collection_t collection = read_sample(format);
    assert_text(only_source(&collection)->format, format);
    cr_assert_eq(only_source(&collection)->damaged, 0);
    return event_at(&collection, index);
}

Test(proxy_logs, squid_gives_both_ends_of_a_tunnel) {
    const event_t *tunnel = request("squid", 0);
    assert_time(tunnel->start_us, "2026-07-13T09:10:00.023Z");
    assert_time(tunnel->end_us, "2026-07-13T09:10:02.528Z");
    assert_trace(tunnel, TRACE_METHOD, "CONNECT");
    assert_trace(tunnel, TRACE_HOST, "pypi.example");
    assert_trace(tunnel, TRACE_PORT, "443");
    assert_trace(tunnel, TRACE_PATH, "");
    assert_trace(tunnel, TRACE_SERVER, "192.0.2.10");
    assert_trace(tunnel, TRACE_WIRE_SIZE, "278");
    assert_trace(tunnel, TRACE_BODY_SIZE, "");
}

Test(proxy_logs, squid_tells_who_refused) {
    const event_t *by_proxy = request("squid", 1);
    const event_t *by_origin = request("squid", 2);
    const event_t *withheld = request("squid-combined", 1);
    cr_assert(by_proxy->outcome == OUTCOME_REFUSED && by_origin->outcome == OUTCOME_REFUSED);
    assert_trace(by_proxy, TRACE_NOT_FORWARDED, "true");
    assert_trace(by_origin, TRACE_NOT_FORWARDED, "");
    assert_trace(withheld, TRACE_NOT_FORWARDED, "");
    assert_text(by_origin->actor, "alice");
    cr_assert_eq(request("squid", 3)->outcome, OUTCOME_UNKNOWN);
    assert_trace(request("squid", 3), TRACE_HOST, "");
}

Test(proxy_logs, squid_leaves_quotes_in_a_user_agent) {
    const event_t *event = request("squid-combined", 0);
    assert_trace(event, TRACE_USER_AGENT, "pip/24.0 {\"ci\":null, \"cpu\":\"x86_64\"}");
    assert_time(event->end_us, "2026-07-13T09:10:00Z");
}

Test(proxy_logs, nginx_and_apache) {
    const event_t *nginx = request("combined", 0);
    cr_assert(nginx->start_us == nginx->end_us && nginx->precision_us == SECOND_US);
    assert_time(nginx->start_us, "2026-07-13T09:10:00Z");
    assert_trace(nginx, TRACE_PATH, "/data/a%20b.json");
    assert_trace(nginx, TRACE_QUERY, "v=2");
    assert_trace(nginx, TRACE_PROTOCOL, "HTTP/1.0");
    assert_trace(nginx, TRACE_BODY_SIZE, "571");
    assert_trace(nginx, TRACE_USER_AGENT, "pip/24.0 {\"ci\":null}");
    const event_t *apache = request("combined", 1);
    cr_assert_eq(apache->outcome, OUTCOME_REFUSED);
    assert_text(apache->actor, "Ada Lovelace");
    assert_trace(apache, TRACE_HOST, "hub.example");
    assert_trace(apache, TRACE_CLIENT, "2001:db8::7");
    assert_trace(apache, TRACE_BODY_SIZE, "0");
    assert_trace(apache, TRACE_USER_AGENT, "say \"hi\" now");
}

Test(proxy_logs, what_operators_add_to_the_combined_format) {
    assert_trace(request("combined", 2), TRACE_CLIENT, "10.0.0.1");
    assert_trace(request("combined", 2), TRACE_METHOD, "");
    assert_trace(request("combined", 3), TRACE_REQUEST_ID, "529a0079");
    assert_trace(request("combined", 3), TRACE_SERVER, "172.17.0.5");
    assert_trace(request("combined", 4), TRACE_REQUEST_ID, "7f3a");
    assert_trace(request("combined", 4), TRACE_HOST, "hub.example");
}

Test(proxy_logs, har) {
    const event_t *upload = request("har", 0);
    assert_time(upload->end_us, "2026-07-13T09:10:00.317500Z");
    assert_trace(upload, TRACE_PROTOCOL, "HTTP/2");
    assert_trace(upload, TRACE_UPLOAD_SIZE, "5120");
    assert_trace(upload, TRACE_BODY_SIZE, "");
    assert_trace(upload, TRACE_USER_AGENT, "curl/8.5.0");
    const event_t *tunnel = request("har", 1);
    cr_assert_eq(tunnel->outcome, OUTCOME_FAILED);
    assert_text(tunnel->target, "paste.example:8443");
}

Test(proxy_logs, envoy_and_istio) {
    const event_t *denied = request("envoy", 0);
    cr_assert_eq(denied->outcome, OUTCOME_REFUSED);
    assert_trace(denied, TRACE_NOT_FORWARDED, "true");
    assert_trace(denied, TRACE_CLIENT_PORT, "40112");
    assert_trace(denied, TRACE_UPLOAD_SIZE, "512");
    const event_t *gateway = request("envoy", 1);
    assert_trace(gateway, TRACE_PORT, "8443");
    assert_trace(gateway, TRACE_SERVER, "2001:db8::10");
    assert_trace(gateway, TRACE_REQUEST_ID, "5f0d");
    assert_trace(request("envoy", 2), TRACE_BODY_SIZE, "7");
    assert_trace(request("envoy", 2), TRACE_CLIENT, "10.0.0.5");
    assert_trace(request("envoy", 3), TRACE_PORT, "5432");
    cr_assert_eq(request("envoy", 3)->outcome, OUTCOME_SUCCEEDED);
}

Test(proxy_logs, envoy_json_may_be_indented) {
    assert_trace(request("envoy-json", 0), TRACE_PATH, "/a");
}

Test(proxy_logs, haproxy_cut_short_and_logged_early) {
    const event_t *event = request("haproxy", 0);
    assert_trace(event, TRACE_CLIENT, "2001:db8::5");
    assert_trace(event, TRACE_PATH, "/a/very/long");
    assert_trace(event, TRACE_WIRE_SIZE, "168");
    assert_trace(event, TRACE_NOT_FORWARDED, "");
}

Test(proxy_logs, alb_with_more_and_fewer_fields) {
    assert_time(request("alb", 0)->start_us, "2026-07-13T09:10:00.180Z");
    assert_trace(request("alb", 0), TRACE_SERVER, "10.0.0.1");
    assert_trace(request("alb", 0), TRACE_NOT_FORWARDED, "");
    cr_assert_eq(request("alb", 1)->outcome, OUTCOME_FAILED);
    assert_trace(request("alb", 1), TRACE_NOT_FORWARDED, "true");
}

Test(proxy_logs, artifactory_with_a_bar_in_its_fields) {
    const event_t *event = request("artifactory", 0);
    assert_trace(event, TRACE_PATH, "/generic/a|b.txt");
    assert_trace(event, TRACE_USER_AGENT, "tool|2.0");
    assert_trace(event, TRACE_UPLOAD_SIZE, "5120");
    assert_trace(request("artifactory-out", 0), TRACE_REQUEST_ID, "44db2b37");
}

Test(proxy_logs, nexus_is_not_taken_for_the_combined_format) {
    assert_trace(request("nexus", 0), TRACE_BODY_SIZE, "11053");
    assert_trace(request("nexus", 1), TRACE_BODY_SIZE, "420");
    assert_trace(request("nexus-out", 0), TRACE_URL, "https://pypi.example/six.whl");
}

Test(proxy_logs, smokescreen_joins_a_decision_and_its_close) {
    const event_t *tunnel = request("smokescreen", 0);
    cr_assert(tunnel->outcome == OUTCOME_SUCCEEDED && tunnel->spans.items[0].line == 2);
    assert_trace(tunnel, TRACE_HOST, "paste.example");
    assert_trace(tunnel, TRACE_UPLOAD_SIZE, "91620");
}

Test(proxy_logs, the_github_agent_firewall) {
    assert_trace(request("gh-aw-firewall", 0), TRACE_SERVER, "192.0.2.10");
    assert_trace(request("gh-aw-firewall", 0), TRACE_PROTOCOL, "HTTP/1.1");
}

#define BEFORE_TAIL                                                                                \
    "192.0.2.7 - - [13/Jul/2026:09:10:00 +0000] \"GET / HTTP/1.1\" 200 5 \"-\" \"curl\" "

Test(proxy_logs, a_quoted_header_cannot_pass_for_the_fields_after_it) {
    collection_t log = read_text("combined", BEFORE_TAIL
                                 "\"a b [c] [d] 10.0.0.9 e\" host=hub.example\n" BEFORE_TAIL
                                 "\"a host=forged.example\n");
    assert_trace(event_at(&log, 0), TRACE_SERVER, "");
    assert_trace(event_at(&log, 0), TRACE_REQUEST_ID, "");
    assert_trace(event_at(&log, 0), TRACE_HOST, "hub.example");
    assert_trace(event_at(&log, 1), TRACE_HOST, "");
}

Test(proxy_logs, squid_joins_a_denied_tunnel_with_the_request_inside) {
    collection_t log = read_text(
        NULL,
        "1783933810.300 7 10.0.0.5 TCP_DENIED/200 0 CONNECT a.example:443 - HIER_NONE/- -\n"
        "1783933810.305 0 10.0.0.6 NONE_NONE/403 9 GET https://a.example/x - HIER_NONE/- -\n"
        "1783933810.311 0 10.0.0.5 NONE_NONE/403 9 GET https://a.example/x - HIER_NONE/- -\n"
        "1783933810.400 1 10.0.0.5 TCP_MISS/502 9 MKCOL http://b.example/x - HIER_NONE/- -\n");
    text_t action = event_trace(event_at(&log, 0), TRACE_ACTION_ID);
    cr_assert(action.size && text_equal(action, event_trace(event_at(&log, 2), TRACE_ACTION_ID)));
    assert_trace(event_at(&log, 1), TRACE_ACTION_ID, "");
    cr_assert_eq(event_at(&log, 3)->outcome, OUTCOME_FAILED);
    cr_assert_eq(event_effect(event_at(&log, 3)), EFFECT_CREATE);
}

Test(proxy_logs, a_servers_own_messages_are_no_damage) {
    collection_t log =
        read_text(NULL, "192.0.2.1 - - [13/Jul/2026:09:10:00 +0000] \"GET / HTTP/1.1\" 200 5\n"
                        "2026/07/13 09:10:01 [notice] 7#7: exiting\n");
    cr_assert(only_source(&log)->skipped == 1 && only_source(&log)->damaged == 0);
}
