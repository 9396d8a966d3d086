/* Finding one end of an event from the other and how long it took. */
#pragma once

#include "base/stamp.h"

/* `time_us` moved on by `amount` units, such as "12.5" of MILLISECOND_US; back, for a negative
 * unit. TIME_NONE when the time is, or when the amount is negative, no number or out of range. */
int64_t elapsed_add(int64_t time_us, text_t amount, int64_t unit_us);
