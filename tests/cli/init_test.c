/* `sandtrail init`: the draft parses, is right about the sample, and holds evidence only as text.
 */
#include "model/case.h"
#include "tests/support/harness.h"

#include <stdio.h>

static case_t parse(text_t yaml) {
    case_t case_file = {0};
    problems_t problems = {.arena = test_arena()};
    case_parse(test_arena(), TEXT("case.yaml"), yaml, &case_file, &problems);
    assert_text(test_problems(&problems), "");
    return case_file;
}

static text_t draft(void) {
    output_of(SANDTRAIL("init", test_path("case")));
    return test_read(test_path("case/case.yaml"));
}

Test(init, tells_the_operator_from_the_affected) {
    test_copy("samples/escape", "case");
    cr_assert_eq(remove(test_path("case/case.yaml")), 0);
    text_t yaml = draft();
    case_t case_file = parse(yaml);
    assert_text(case_operator(&case_file)->key, "lab");
    cr_assert_eq(case_owner_of_source(&case_file, TEXT("hub/nginx/access.log"))->role,
                 ROLE_AFFECTED);
    assert_contains(yaml, "# accounts: [\"111122223333\"]  # guess");
    assert_contains(yaml, "allow: [\"mirror.cedar.example\"]  # guess");
    cr_assert_eq(case_file.sandbox.addresses.count, 0, "a guess must not decide a verdict");
}

Test(init, never_overwrites) {
    test_write("case/case.yaml", TEXT("title: mine\n"));
    run_t run = SANDTRAIL("init", test_path("case"));
    cr_assert_eq(run.status, 1);
    assert_contains(run.err, "never overwritten");
    assert_text(test_read(test_path("case/case.yaml")), "title: mine\n");
    assert_text(parse(output_of(SANDTRAIL("init", test_path("case"), "--print"))).title, "case");
}

Test(init, never_hides_a_case_file_of_another_spelling) {
    test_write("case/Case.yml", TEXT("title: mine\n"));
    run_t run = SANDTRAIL("init", test_path("case"));
    cr_assert_eq(run.status, 1);
    assert_contains(run.err, "Case.yml' exists");
}

Test(init, hostile_names_and_values_stay_text) {
    test_write("case/a\"]\nsandbox: {b\xe2\x80\xa8/trail.json",
               TEXT("{\"eventVersion\":\"1.10\",\"eventName\":\"X\","
                    "\"recipientAccountId\":\"1\\nsandbox: {canaries: [planted]}\\u0085x: y\"}"));
    test_write("case/notes\ntitle: planted", TEXT("no log"));
    case_t case_file = parse(draft());
    assert_text(case_file.title, "case");
    cr_assert_eq(case_file.sandbox.canaries.count, 0);
    assert_text(case_organisation(&case_file, TEXT("other"))->evidence.items[0],
                "a\"]\nsandbox: {b\xe2\x80\xa8");
}
