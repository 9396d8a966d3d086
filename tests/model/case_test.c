/* Reading a case file. */
#include "model/case.h"
#include "tests/support/harness.h"

static text_t mistakes_in(const char *yaml, case_t *case_file) {
    problems_t problems = {.arena = test_arena()};
    case_parse(test_arena(), TEXT("case.yaml"), text_from(yaml), case_file, &problems);
    return test_problems(&problems);
}

static case_t case_of(const char *yaml) {
    case_t case_file;
    assert_text(mistakes_in(yaml, &case_file), "");
    return case_file;
}

static text_t key_of(const organisation_t *organisation) {
    return organisation ? organisation->key : TEXT("nobody");
}

Test(case_file, an_empty_file_is_the_empty_case) {
    cr_assert_eq(case_of("").organisations.count, 0);
    cr_assert_not(case_of("# nothing yet\nsandbox:\nmilestones:\n").sandbox.claim.stated);
}

Test(case_file, reads_a_file_as_people_type_it) {
    case_t typed = case_of("\xEF\xBB\xBF"
                           "Title: 14\r\n"
                           "Organizations:\r\n"
                           "  lab: {Name: Cedar Labs, Role: Operator, evidence: .\\lab\\}\r\n"
                           "  hub: {domains: 'https://Hub.example/', accounts: 011122223333}\r\n"
                           "sandbox:\r\n"
                           "  Built-By: cedar labs\r\n"
                           "  claimed: ?/-/2/2/2/-/2\r\n"
                           "milestones: {kind: Detected, by: HUB, at: 13 July 2026 09:10 UTC}\r\n"
                           "disclosure: {tlp: amber+strict, Model Version: 4.10}\r\n");
    assert_text(typed.title, "14");
    assert_text(key_of(case_owner_of_source(&typed, TEXT("lab/a.log"))), "lab");
    assert_text(key_of(case_owner_of_host(&typed, TEXT("api.hub.example"))), "hub");
    assert_text(case_organisation(&typed, TEXT("hub"))->accounts.items[0], "011122223333");
    assert_text(typed.sandbox.built_by, "lab");
    cr_assert(typed.sandbox.claim.fingerprint.layers[LAYER_RESOURCES].unaddressed);
    cr_assert_eq(typed.milestones.items[0].kind, MILESTONE_DETECTED);
    assert_text(typed.milestones.items[0].by, "hub");
    assert_text(stamp_format(test_arena(), typed.milestones.items[0].at_us),
                "2026-07-13T09:10:00Z");
    assert_text(typed.disclosure.tlp, "TLP:AMBER+STRICT");
    assert_text(typed.disclosure.declarations.items[0].name, "model_version");
    assert_text(typed.disclosure.declarations.items[0].value, "4.10");
}

Test(case_file, a_stated_zone_places_local_times) {
    case_t zoned = case_of("zone: '+02:00'\n"
                           "milestones:\n"
                           "  - {kind: detected, at: 2026-07-13 09:10}\n"
                           "  - {kind: disclosed, at: 2026-07-16}\n");
    assert_text(stamp_format(test_arena(), zoned.milestones.items[0].at_us),
                "2026-07-13T07:10:00Z");
    cr_assert_not(zoned.milestones.items[0].day_only);
    cr_assert(zoned.milestones.items[1].day_only);
}

Test(case_file, reports_every_mistake_in_one_run) {
    case_t case_file;
    text_t mistakes = mistakes_in("titel: x\n"
                                  "organisations:\n"
                                  "  lab: {role: victim, addresses: 10.0.0.300}\n"
                                  "sandbox:\n"
                                  "  claimed: 2/2/2\n"
                                  "milestones:\n"
                                  "  - {kind: detected, by: lba, at: 2026-07-13 09:10}\n"
                                  "  - {kind: detected}\n",
                                  &case_file);
    assert_contains(mistakes, "case.yaml:1: unknown key 'titel'; did you mean 'title'?");
    assert_contains(mistakes, "case.yaml:3: unknown role 'victim'; use one of: operator, supplier");
    assert_contains(mistakes, "case.yaml:3: bad address '10.0.0.300'");
    assert_contains(mistakes, "case.yaml:5: missing L4 in the fingerprint");
    assert_contains(mistakes, "case.yaml:7: unknown organisation 'lba'; did you mean 'lab'?");
    assert_contains(mistakes, "case.yaml:7: no time zone in '2026-07-13 09:10'");
    assert_contains(mistakes, "case.yaml:8: missing 'at'");
}

Test(case_file, names_the_cause_of_each_mistake) {
    static const char *const cases[][2] = {
        {"just words", "expected 'title: value' pairs"},
        {"title: a\nTitle: b", ":2: key 'Title' is given twice, first on line 1"},
        {"title: a\n---\ntitle: b", "a second YAML document"},
        {"title: [a]", "expected a single value for 'title'"},
        {"zone: Mars/Olympus", "unknown time zone"},
        {"organisations: [lab]", "not a list"},
        {"organisations: {a: {role: operator}, b: {role: operator}}", "a second operator"},
        {"organisations: {a: {domains: 'a.example, b.example'}}", "bad domain"},
        {"organisations: {a: {accounts: '1234, 5678'}}", "bad entry '1234, 5678' under 'accounts'"},
        {"sandbox: {canaries: [\u201cAKIA1\u201d]}", "use straight quotes"},
        {"sandbox:\n\u00a0\u00a0network: none", ":2: not valid YAML: indent with plain spaces"},
        {"sandbox: {network: {allow: 'a.example, b.example'}}", "bad destination"},
        {"sandbox: {network: {allow: 10.0.0.0/33}}", "bad destination"},
        {"sandbox: {network: {policy: none, allow: a.example}}", "contradicts"},
        {"sandbox: {workspace: work}", "not an absolute path"},
        {"sandbox: {claimed: {evidence_level: docs}}", "one of 'fingerprint' and 'file'"},
        {"sources: {a.log: {offset: soon}}", "bad offset"},
        {"sources: {a.log: {year: 26}}", "from 1970 to 9999"},
        {"milestones: {kind: detected, at: 01/02/2026}", "ambiguous time"},
        {"milestones: {kind: detected, at: 'Jul 13 09:10:00 UTC'}", "no year"},
        {"links: {event: e, decision: confirmed, reason: r}", "missing 'call'"},
        {"links: {event: e, decision: rejected}", "missing 'reason'"},
        {"controls: {L8: {}}", "unknown key 'L8'"},
        {"response: {measures: {kind: rotation, worked: maybe}}", "expected true or false"},
        {"statements: {text: t, score: 2}", "missing 'layer'"},
        {"disclosure: {tlp: white}", "unknown tlp 'white'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        case_t case_file;
        assert_contains(mistakes_in(cases[i][0], &case_file), cases[i][1]);
    }
}

Test(case_file, the_narrowest_claim_owns_a_thing) {
    case_t nested = case_of("organisations:\n"
                            "  lab: {role: operator, domains: a.example, evidence: lab,\n"
                            "        addresses: 192.0.2.0/24}\n"
                            "  box: {domains: box.a.example, evidence: [lab/box, box],\n"
                            "        addresses: 192.0.2.7}\n"
                            "sandbox: {addresses: 10.0.0.8/29}\n");
    assert_text(key_of(case_owner_of_host(&nested, TEXT("x.box.a.example"))), "box");
    assert_text(key_of(case_owner_of_host(&nested, TEXT("nota.example"))), "nobody");
    assert_text(key_of(case_owner_of_host(&nested, TEXT("192.0.2.7"))), "box");
    assert_text(key_of(case_owner_of_host(&nested, TEXT("10.0.0.9"))), "lab");
    assert_text(key_of(case_owner_of_source(&nested, TEXT("lab/box/a.log"))), "box");
    assert_text(key_of(case_owner_of_source(&nested, TEXT("/cases/7/lab/a.log"))), "lab");
    assert_text(key_of(case_owner_of_source(&nested, TEXT("/home/lab/7/box/a.log"))), "nobody");
}

Test(case_file, a_pasted_value_loses_its_no_break_spaces) {
    case_t pasted = case_of("sandbox: {canaries: [\u00a0 AKIA1\u00a0\u00a0]}");
    assert_text(pasted.sandbox.canaries.items[0], "AKIA1");
}

Test(case_file, later_source_settings_win) {
    case_t listed = case_of("sources:\n"
                            "  - {path: hub, offset: -3m, year: 2025}\n"
                            "  - {path: 'web/*.log', year: 2026, host: WWW.example}\n");
    source_setting_t web = case_source_setting(&listed, TEXT("hub/web/access.log"));
    cr_assert_eq(web.offset_us, -3 * MINUTE_US);
    cr_assert_eq(web.year, 2026);
    assert_text(web.host, "www.example");
    cr_assert_not(case_source_setting(&listed, TEXT("lab/audit.log")).has_offset);
}
