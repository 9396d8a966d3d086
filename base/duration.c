/* Lengths of time as people write them. */
#include "base/duration.h"

#include <ctype.h>

static const struct {
    int64_t us;
    const char *names[5];
} units[] = {
    {MILLISECOND_US, {"ms"}},
    {SECOND_US, {"s", "sec", "secs", "second", "seconds"}},
    {MINUTE_US, {"m", "min", "mins", "minute", "minutes"}},
    {HOUR_US, {"h", "hr", "hrs", "hour", "hours"}},
    {DAY_US, {"d", "day", "days"}},
};

static text_t take_run(text_t *rest, int (*belongs)(int)) {
    text_t run = text_leading(*rest, belongs);
    *rest = text_skip(*rest, run.size);
    return run;
}

/* 0 for a name that is no unit. */
static int64_t unit_us(text_t name) {
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (text_index(name, units[i].names, COUNT_OF(units[i].names)) >= 0) {
            return units[i].us;
        }
    }
    return 0;
}

/* Adds whole.fraction units to `*total`, unless that is no number or passes TIME_LIMIT_US. */
static bool add_term(text_t whole, text_t fraction, int64_t unit, int64_t *total) {
    int64_t count = 0;
    if (!unit || !text_to_integer(whole, &count) || count >= (TIME_LIMIT_US - *total) / unit) {
        return false;
    }
    *total += count * unit;
    for (size_t i = 0; i < fraction.size; i++) {
        unit /= 10;
        *total += (fraction.data[i] - '0') * unit;
    }
    return true;
}

/* Only the whole form: "01:30" could be hours or minutes. */
static bool read_clock_form(text_t rest, int64_t *total) {
    return add_term(take_run(&rest, isdigit), TEXT(""), HOUR_US, total) &&
           text_take(&rest, TEXT(":")) &&
           add_term(take_run(&rest, isdigit), TEXT(""), MINUTE_US, total) &&
           text_take(&rest, TEXT(":")) &&
           add_term(take_run(&rest, isdigit), TEXT(""), SECOND_US, total) && !rest.size;
}

static bool read_terms(text_t rest, int64_t *total) {
    bool first = true;
    do {
        text_t whole = take_run(&rest, isdigit);
        text_t fraction = text_take(&rest, TEXT(".")) ? take_run(&rest, isdigit) : TEXT("");
        rest = text_trim(rest);
        int64_t unit = first && !rest.size ? SECOND_US : unit_us(take_run(&rest, isalpha));
        if (!add_term(whole, fraction, unit, total)) {
            return false;
        }
        rest = text_trim(rest);
        first = false;
    } while (rest.size);
    return true;
}

bool duration_parse(text_t text, int64_t *us) {
    text_t rest = text_trim(text);
    bool negative = text_take(&rest, TEXT("-"));
    if (!negative) {
        text_take(&rest, TEXT("+"));
    }
    int64_t total = 0;
    if (!(text_contains(rest, TEXT(":")) ? read_clock_form : read_terms)(rest, &total)) {
        return false;
    }
    *us = negative ? -total : total;
    return true;
}
