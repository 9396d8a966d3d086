#include "base/frequencies.h"
#include "tests/support/harness.h"

Test(frequencies, are_never_too_low_and_little_too_high) {
    frequencies_t *halves = arena_alloc(test_arena(), 2, sizeof *halves);
    for (int i = 0; i < 100000; i++) {
        text_t text = i % 5 ? arena_integer(test_arena(), i) : TEXT("common");
        frequencies_add(&halves[i % 2], frequency_place(0, text));
    }
    frequencies_merge(&halves[0], &halves[1]);
    cr_assert_geq(frequencies_get(halves, 0, TEXT("common")), 20000);
    cr_assert_leq(frequencies_get(halves, 0, TEXT("common")), 20020);
    cr_assert_geq(frequencies_get(halves, 0, TEXT("7")), 1);
    cr_assert_leq(frequencies_get(halves, 0, TEXT("7")), 20);
    cr_assert_leq(frequencies_get(halves, 1, TEXT("common")), 20);
}
