/* Finding the encoded runs in a text, and decoding them by one level. */
#pragma once

#include "base/list.h"

typedef struct {
    size_t start; /* of the run, in the text */
    size_t end;
    text_t encoding; /* "base64", "hex", "percent" or "gzip" */
    text_t decoded;
} run_of_code_t;

typedef LIST(run_of_code_t) runs_of_code_t;

/* How many more bytes may be decoded. */
typedef struct {
    size_t left;
    bool exhausted;
} allowance_t;

/* The runs that decode to text or to gzip: base64 and hex in order, then percent-encoded words,
 * which may overlap them. A text that is itself gzip is one run. */
runs_of_code_t decode_runs(arena_t *arena, text_t text, allowance_t *allowance);
/* Whether every byte is printable ASCII or white space. */
bool decode_is_text(text_t bytes);
