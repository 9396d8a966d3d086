/* What the fuzzers do with an input. The same functions replay, as tests, the inputs that once
 * crashed them: those in tests/fuzz/findings/<target>/. */
#pragma once

#include "base/arena.h"

typedef struct {
    const char *name;
    void (*run)(arena_t *arena, text_t input);
} fuzz_target_t;

/* Closed by a row of NULLs. */
extern const fuzz_target_t fuzz_targets[];
