/* Where a file that unpacks too far is cut off. */
#include "base/limits.h"
#include "ingest/bytes/expansion.h"
#include "tests/support/evidence.h"

static text_t admitted(expansion_t expansion, uint64_t so_far, text_t unpacked) {
    size_t size = unpacked.size;
    expansion.packed_so_far = &so_far;
    bool cut = expansion_admit(&expansion, &unpacked) != NULL;
    cr_assert_eq(cut, unpacked.size < size);
    return unpacked;
}

Test(expansion, a_small_file_may_unpack_to_the_floor) {
    expansion_t small = {.packed_size = 10, .bytes = LIMIT_EXPANSION_FLOOR_BYTES - 3};
    assert_text(admitted(small, 10, TEXT("abc")), "abc");
    assert_text(admitted(small, 10, TEXT("abcd")), "abc");
}

Test(expansion, a_large_file_is_judged_on_the_part_read_only_past_a_higher_floor) {
    expansion_t large = {.packed_size = 100 * MIB, .bytes = LIMIT_EXPANSION_FLOOR_BYTES};
    assert_text(admitted(large, KIB, TEXT("abc")), "abc");
    large.bytes = LIMIT_EXPANSION_PART_FLOOR_BYTES;
    assert_text(admitted(large, MIB, TEXT("abc")), "");
    assert_text(admitted(large, 2 * MIB, TEXT("abc")), "abc");
}

Test(expansion, lines_are_cut_off_whole) {
    expansion_t many = {.packed_size = 100 * MIB, .lines = LIMIT_EXPANSION_FLOOR_LINES - 2};
    assert_text(admitted(many, KIB, TEXT("a\nb\nc\nd")), "a\nb\n");
    assert_text(admitted(many, MIB, TEXT("a\nb\nc\nd")), "a\nb\nc\nd");
}
