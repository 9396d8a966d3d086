/* Adding a logged duration to a time. */
#include "ingest/elapsed.h"

#include <math.h>
#include <stdlib.h>

int64_t elapsed_add(int64_t time_us, text_t amount, int64_t unit_us) {
    char digits[40] = {0};
    if (time_us == TIME_NONE || !amount.size || amount.size >= sizeof digits) {
        return TIME_NONE;
    }
    memcpy(digits, amount.data, amount.size);
    char *end;
    double units = strtod(digits, &end);
    double shift_us = units * (double)unit_us;
    if (*end || !(units >= 0 && fabs(shift_us) < (double)TIME_LIMIT_US)) {
        return TIME_NONE;
    }
    int64_t moved_us = time_us + llround(shift_us);
    return moved_us >= 0 && moved_us < TIME_LIMIT_US ? moved_us : TIME_NONE;
}
