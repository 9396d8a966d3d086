/* Inputs that decode another: gzip, zstd and UTF-16. */
#pragma once

#include "ingest/bytes/input.h"

/* Whether the first bytes of `encoded` call for a decoder. */
bool decoder_fits(input_t *encoded);
/* For an input that one fits. */
input_t *decoder_open(input_t *encoded);
void decoder_close(input_t *decoder);
