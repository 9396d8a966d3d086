/* Reading JSON and YAML. */
#include "base/limits.h"
#include "tests/support/evidence.h"

static text_t yaml_problem(text_t yaml) {
    problems_t problems = {.arena = test_arena()};
    value_parse_yaml(test_arena(), TEXT("f.yaml"), yaml, &problems);
    cr_assert_eq(problems.list.count, 1);
    return problem_format(test_arena(), &problems.list.items[0]);
}

Test(value, follows_paths_and_takes_the_last_of_equal_keys) {
    const value_t *root = test_json(TEXT("{\"a\":{\"b\":[1,\"22\",3.0]},\"k\":\"x\",\"k\":\"y\"}"));
    cr_assert_eq(value_integer(root, "a.b.1", -1), 22);
    cr_assert_eq(value_integer(root, "a.b.2", -1), 3);
    cr_assert_eq(value_integer(root, "a.b.3", -1), -1);
    assert_text(value_text(root, "k"), "y");
    assert_text(value_spell(test_arena(), value_at(root, "a")), "{\"b\":[1,\"22\",3.0]}");
}

Test(value, mends_what_real_writers_put_in_json) {
    const value_t *root =
        test_json(TEXT("\xef\xbb\xbf{\"s\":\"a\\ud83d \\ud83d\\ude00 \xff\",\"n\":NaN,"
                       "\"big\":123456789012345678901234,\"e\":\"\\\\ud83d\"}"));
    assert_text(value_text(root, "s"), "a\xef\xbf\xbd \xf0\x9f\x98\x80 \xef\xbf\xbd");
    cr_assert(value_is(value_at(root, "n"), VALUE_NULL));
    assert_text(value_text(root, "big"), "123456789012345678901234");
    assert_text(value_text(root, "e"), "\\ud83d");
}

Test(value, refuses_json_past_the_nesting_limit) {
    const char *why = NULL;
    text_t deep = arena_format(test_arena(), "%s%s", repeat_text(TEXT("["), 100000).data,
                               repeat_text(TEXT("]"), 100000).data);
    cr_assert_null(value_parse_json(test_arena(), deep, &why));
    assert_contains(text_from(why), "limit of 512 levels");
}

Test(value, types_yaml_scalars_and_keeps_their_lines) {
    problems_t problems = {.arena = test_arena()};
    text_t yaml =
        TEXT("\xef\xbb\xbfn: 007\r\nq: '7'\r\nlist: &l\r\n  - true\r\n  - ~\r\nagain: *l\r\n");
    const value_t *root = value_item(value_parse_yaml(test_arena(), TEXT("f"), yaml, &problems), 0);
    cr_assert_eq(value_integer(root, "n", 0), 7);
    assert_text(value_text(root, "n"), "007");
    cr_assert(value_is(value_at(root, "q"), VALUE_STRING));
    cr_assert(value_is_true(root, "again.0"));
    cr_assert_not(value_has(root, "list.1"));
    cr_assert_eq(value_at(root, "list")->line, 3);
}

Test(value, names_the_line_of_a_yaml_mistake) {
    assert_text(yaml_problem(TEXT("a: 1\nb: 2\na: 3\n")), "f.yaml:3: key 'a' is given twice");
    assert_contains(yaml_problem(TEXT("a:\n\tb: 2\n")), "f.yaml:2: not valid YAML");
    assert_contains(yaml_problem(TEXT("allow: [*.example.org]\n")), "in quotes");
    assert_contains(yaml_problem(TEXT("a: 1\nb: caf\xe9 x\n")), "f.yaml:2: not valid YAML");
}

Test(value, refuses_yaml_past_its_limits) {
    buffer_t laughs = {0};
    buffer_add_string(&laughs, "a0: &a0 [x, x]\n");
    for (int i = 1; i < 30; i++) {
        buffer_format(&laughs, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    }
    assert_contains(yaml_problem(buffer_finish(&laughs, test_arena())),
                    "aliases stand for more than");
    assert_contains(yaml_problem(repeat_text(TEXT("["), 100000)), "limit of 64 levels");
}
