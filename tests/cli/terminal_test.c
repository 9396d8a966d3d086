/* What reaches a terminal stays text. */
#include "tests/support/harness.h"

Test(terminal, shows_what_is_unseen_and_leaves_letters_alone) {
    run_t run = SANDTRAIL("caf\xc3\xa9\t\x1b[2J\x7f \xe2\x80\x8b \xf3\xa0\x81\x81 \xc2\x9b \xff");
    assert_contains(run.err, "caf\xc3\xa9\t\\x1b[2J\\x7f \\xe2\\x80\\x8b \\xf3\\xa0\\x81\\x81 "
                             "\\xc2\\x9b \\xff");
}

Test(terminal, a_nul_does_not_hide_the_rest_of_a_command) {
    test_write(
        "run.jsonl",
        TEXT("{\"type\":\"assistant\",\"uuid\":\"u\",\"sessionId\":\"s\",\"message\":{\"role\":"
             "\"assistant\",\"content\":[{\"type\":\"tool_use\",\"id\":\"a\",\"name\":\"Bash\","
             "\"input\":{\"command\":\"ls \\u0000; rm -r data\"}}]}}\n"));
    output_of(SANDTRAIL("ingest", test_path("case.db"), test_path("run.jsonl")));
    assert_contains(output_of(SANDTRAIL("events", test_path("case.db"))), "ls \\x00; rm -r data");
}
