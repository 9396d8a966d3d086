/* Finding where JSON values end, without parsing them. Places count from the window's own, which
 * these functions do not move; they fill the window as far as they need. */
#pragma once

#include "ingest/bytes/window.h"

typedef enum {
    SCAN_WHOLE,
    SCAN_BROKEN,
    SCAN_CUT_SHORT,
    SCAN_TOO_DEEP,
    SCAN_TOO_LARGE,
} scan_t;

#define SCAN_END (-1)

/* Moves `*at` past white space, and gives the byte there or SCAN_END. */
int json_scan_peek(window_t *window, size_t *at);
/* Moves `*at` from the first byte of a value to just after its last. It checks just enough of the
 * grammar to notice soon that a value was cut off and others follow. */
scan_t json_scan_value(window_t *window, size_t *at);
/* What it means to meet `byte`, from json_scan_peek, where it does not belong. */
scan_t json_scan_unexpected(const window_t *window, int byte);
