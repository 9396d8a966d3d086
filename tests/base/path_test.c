/* Paths as text. */
#include "base/path.h"
#include "tests/support/harness.h"

Test(path_text, resolves_dots_and_slashes) {
    static const char *const cases[][2] = {
        {"./lab//audit/", "lab/audit"},
        {"/a/b/../../../c", "/c"},
        {"a/..", "."},
        {"../a/../../b", "../../b"},
        {"/", "/"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_text(path_resolve(test_arena(), text_from(cases[i][0])), cases[i][1]);
    }
}

Test(path_text, matches_whole_names_only) {
    static const struct {
        const char *folder;
        const char *path;
        bool within;
    } cases[] = {
        {"lab", "lab/audit.log", true},
        {"lab", "lab", true},
        {"lab", "laboratory/audit.log", false},
        {"lab/audit", "lab", false},
        {"lab.zip", "lab.zip!audit.log", true},
        {"/home/*/work", "/home/a/work/x", true},
        {"/home/*/work", "/home/a/b/work", false},
        {"/", "/etc", true},
        {"/", "etc", false},
        {".", "lab/x", true},
        {"", "lab", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect_eq(path_within(text_from(cases[i].folder), text_from(cases[i].path)),
                     cases[i].within, "%s in %s", cases[i].path, cases[i].folder);
    }
}

Test(path_text, a_nul_hides_nothing_after_it) {
    cr_assert(text_equal(path_resolve(test_arena(), TEXT("/a\0b/./c")), TEXT("/a\0b/c")));
    cr_assert(text_equal(path_from(test_arena(), TEXT("/a\0b"), TEXT("c\0d")), TEXT("/a\0b/c\0d")));
}
