/* What reaches a terminal stays text. */
#include "tests/support/harness.h"

Test(terminal, shows_what_is_unseen_and_leaves_letters_alone) {
    run_t run = SANDTRAIL("caf\xc3\xa9\t\x1b[2J\x7f \xe2\x80\x8b \xf3\xa0\x81\x81 \xc2\x9b \xff");
    assert_contains(run.err, "caf\xc3\xa9\t\\x1b[2J\\x7f \\xe2\\x80\\x8b \\xf3\\xa0\\x81\\x81 "
                             "\\xc2\\x9b \\xff");
}
