#include "base/digest.h"
#include "tests/support/harness.h"

#include <ctype.h>

Test(hex, decodes_what_was_encoded_at_every_length) {
    char bytes[70];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (char)(i * 37 + 11);
    }
    for (size_t size = 0; size <= sizeof bytes; size++) {
        text_t original = {bytes, size};
        text_t decoded;
        cr_assert(hex_decode(test_arena(), hex_encode(test_arena(), original), &decoded));
        cr_assert(text_equal(decoded, original), "%zu bytes", size);
        cr_assert_eq(decoded.data[size], '\0');
    }
}

Test(hex, takes_either_case_and_no_other_byte_in_any_place) {
    text_t decoded;
    cr_assert(hex_decode(test_arena(), TEXT("4a4B4c4D4e4F3039613A"), &decoded));
    assert_text(decoded, "JKLMNO09a:");
    cr_assert_not(hex_decode(test_arena(), TEXT("414"), &decoded));
    for (int byte = 0; byte < 256; byte++) {
        for (size_t place = 0; place < 20; place++) {
            char digits[] = "00000000000000000000";
            digits[place] = (char)byte;
            cr_assert_eq(hex_decode(test_arena(), (text_t){digits, 20}, &decoded),
                         isxdigit(byte) != 0, "byte %d at %zu", byte, place);
        }
    }
}

Test(base64, takes_either_alphabet_and_line_breaks_but_no_gap_in_any_place) {
    static const text_t digits = TEXT_INIT("ab-_cd+/ef_-gh01ij-_kl+/mn_-op23qr-_st45");
    text_t bytes;
    for (size_t at = 0; at < digits.size; at++) {
        text_t head = text_slice(digits, 0, at);
        text_t tail = text_skip(digits, at);
        cr_assert(base64_decode(test_arena(), JOINED(test_arena(), "\r\n", head, tail), &bytes));
        assert_text(base64_encode(test_arena(), bytes), "ab+/cd+/ef/+gh01ij+/kl+/mn/+op23qr+/st45");
        cr_assert_not(
            base64_decode(test_arena(), JOINED(test_arena(), "    ", head, tail), &bytes));
        cr_assert_not(
            base64_decode(test_arena(), JOINED(test_arena(), "====", head, tail), &bytes));
    }
}
