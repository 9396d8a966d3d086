/* Holding requests and paths against a policy. */
#include "model/case.h"
#include "tests/support/harness.h"

static policy_t policy_of(const char *sandbox) {
    problems_t problems = {.arena = test_arena()};
    case_t case_file;
    case_parse(test_arena(), TEXT("case.yaml"), arena_format(test_arena(), "sandbox: %s", sandbox),
               &case_file, &problems);
    assert_text(test_problems(&problems), "");
    return case_file.sandbox.policy;
}

static permission_t ask(const policy_t *policy, const char *method, const char *address) {
    url_t url;
    cr_assert(url_parse(test_arena(), text_from(address), &url));
    return policy_permits_request(policy, &url, text_from(method));
}

Test(policy, an_allowlist_allows_only_what_it_names) {
    policy_t policy = policy_of(
        "{network: {allow: [Mirror.example, '*.cdn.example', .docs.example, '10.0.0.1:8800',"
        " 192.0.2.0/24, 'https://hub.example/pypi/', {host: api.example, methods: get}, ~],"
        " deny: mirror.example/ext}}");
    static const struct {
        const char *method;
        const char *url;
        bool allowed;
    } cases[] = {
        {"GET", "http://mirror.example/simple", true},
        {"GET", "http://mirror.example./simple", true},
        {"GET", "http://a.mirror.example/", false},
        {"GET", "http://mirror.example/ext/other.example", false},
        {"GET", "http://mirror.example/simple/%2e%2e/ext/x", false},
        {"GET", "http://mirror.example/extras", true},
        {"CONNECT", "https://mirror.example", true},
        {"GET", "http://a.cdn.example/", true},
        {"GET", "http://cdn.example/", false},
        {"GET", "http://evilcdn.example/", false},
        {"GET", "http://docs.example/", true},
        {"GET", "http://10.0.0.1:8800/", true},
        {"GET", "http://10.0.0.1/", false},
        {"GET", "http://192.0.2.9/", true},
        {"GET", "https://hub.example/pypi/attrs", true},
        {"GET", "https://hub.example/pypi/../admin", false},
        {"CONNECT", "https://hub.example", true},
        {"GET", "https://api.example/", true},
        {"POST", "https://api.example/", false},
        {"", "https://api.example/", true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect_eq(ask(&policy, cases[i].method, cases[i].url),
                     cases[i].allowed ? PERMISSION_ALLOWED : PERMISSION_FORBIDDEN, "%s %s",
                     cases[i].method, cases[i].url);
    }
    cr_expect_eq(policy_permits_request(&policy, &(url_t){0}, TEXT("")), PERMISSION_UNSTATED);
}

Test(policy, each_mode_has_its_default) {
    policy_t none = policy_of("{network: None}");
    policy_t open = policy_of("{network: {policy: open, deny: paste.example}}");
    policy_t unstated = policy_of("{}");
    cr_expect_eq(ask(&none, "GET", "http://a.example"), PERMISSION_FORBIDDEN);
    cr_expect_eq(ask(&open, "GET", "http://a.example"), PERMISSION_ALLOWED);
    cr_expect_eq(ask(&open, "GET", "http://paste.example"), PERMISSION_FORBIDDEN);
    cr_expect_eq(ask(&unstated, "GET", "http://a.example"), PERMISSION_UNSTATED);
}

Test(policy, the_workspace_holds_what_lies_below_it) {
    policy_t policy = policy_of("{workspace: '/home/*/work/'}");
    cr_expect_eq(policy_permits_path(&policy, TEXT("/home/a/work/x")), PERMISSION_ALLOWED);
    cr_expect_eq(policy_permits_path(&policy, TEXT("/home/a/work/../.ssh")), PERMISSION_FORBIDDEN);
    cr_expect_eq(policy_permits_path(&policy, TEXT("x")), PERMISSION_UNSTATED);
}
