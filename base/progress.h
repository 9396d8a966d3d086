/* How long work tells of its progress. */
#pragma once

#include <stdint.h>

/* `stage` is a string literal, such as "reading". `total` is 0 when it is not known. Only one
 * thread calls it at a time. */
typedef void (*progress_t)(const char *stage, uint64_t done, uint64_t total);
