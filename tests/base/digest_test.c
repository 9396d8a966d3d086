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
