#include "base/file.h"
#include "tests/fuzz/targets.h"
#include "tests/support/harness.h"

/* Each of these once crashed, hung or leaked; most show that only under the sanitizers. */
Test(fuzz_findings, no_longer_fail, .timeout = 120) {
    uint32_t replayed = 0;
    for (const fuzz_target_t *target = fuzz_targets; target->name; target++) {
        const char *folder =
            path_join(test_arena(), project_path("tests/fuzz/findings"), target->name);
        texts_t files = {0};
        failure_t failure;
        cr_assert(!file_exists(folder) || folder_list(test_arena(), folder, &files, &failure));
        LIST_EACH (const text_t, file, files) {
            target->run(test_arena(), test_read(file->data));
            replayed++;
        }
    }
    cr_assert_gt(replayed, 0);
}
