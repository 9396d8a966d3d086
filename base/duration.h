/* Reading lengths of time. base/stamp.h prints them. */
#pragma once

#include "base/stamp.h"

/* Reads "-180", "1.5s", "+2 h", "1h30m", "3 minutes" or "-01:30:00". A bare number is seconds. */
bool duration_parse(text_t text, int64_t *us);
