#include "base/list.h"
#include "tests/support/harness.h"

Test(arena, a_long_list_keeps_its_items_and_leaves_its_neighbours_alone) {
    indexes_t lists[2] = {0};
    texts_t between = {0};
    for (uint32_t i = 0; i < 600000; i++) {
        LIST_PUSH_LONG(test_arena(), &lists[i % 2], i);
        if (i % 1000 == 0) {
            LIST_PUSH(test_arena(), &between, arena_integer(test_arena(), i));
        }
    }
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < 600000; i++) {
        int64_t number = -1;
        wrong += lists[i % 2].items[i / 2] != i;
        wrong +=
            i % 1000 == 0 && !(text_to_integer(between.items[i / 1000], &number) && number == i);
    }
    cr_assert_eq(wrong, 0);
}

Test(arena, the_end_of_a_block_that_is_given_back_is_used_again) {
    arena_t arena = {0};
    char *block = arena_reserve(&arena, 100);
    arena_shrink(&arena, block, 100, 16);
    cr_assert_eq(arena_reserve(&arena, 8), block + 16);
    arena_release(&arena);
}

Test(arena, what_another_handed_out_lasts_once_it_is_absorbed) {
    for (int own_texts = 0; own_texts < 2; own_texts++) {
        arena_t arena = {0};
        arena_t other = {0};
        text_t own = own_texts ? arena_copy(&arena, TEXT("own")) : TEXT("own");
        text_t first = arena_copy(&other, TEXT("first"));
        arena_alloc(&other, 1 << 20, 1);
        arena_absorb(&arena, &other);
        cr_assert_null(other.pages);
        arena_alloc(&arena, 1 << 12, 1);
        assert_text(own, "own");
        assert_text(first, "first");
        arena_release(&arena);
    }
}
