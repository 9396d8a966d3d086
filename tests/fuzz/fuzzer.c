/* libFuzzer's entry points. FUZZ_TARGET names the target. */
#include "tests/fuzz/targets.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const fuzz_target_t *target;

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count;
    (void)arguments;
    for (target = fuzz_targets; target->name; target++) {
        if (text_is(text_from(getenv("FUZZ_TARGET")), target->name)) {
            return 0;
        }
    }
    fputs("set FUZZ_TARGET to a target of tests/fuzz/targets.c\n", stderr);
    exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    arena_t arena = {0};
    target->run(&arena, (text_t){(const char *)data, size});
    arena_release(&arena);
    return 0;
}
