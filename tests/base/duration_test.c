/* Lengths of time, as people write them. */
#include "base/duration.h"
#include "tests/support/harness.h"

Test(duration, reads_each_spelling) {
    static const struct {
        const char *text;
        int64_t us;
    } cases[] = {
        {"-180", -180 * SECOND_US},     {"1.5s", 1500 * MILLISECOND_US}, {"+2 H", 2 * HOUR_US},
        {"1h30m", 90 * MINUTE_US},      {"3 minutes", 3 * MINUTE_US},    {"4d", 4 * DAY_US},
        {"-01:30:00", -90 * MINUTE_US},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int64_t us = 0;
        cr_expect(duration_parse(text_from(cases[i].text), &us), "%s", cases[i].text);
        cr_expect_eq(us, cases[i].us, "%s", cases[i].text);
    }
}

Test(duration, refuses_what_is_ambiguous_or_too_long) {
    static const char *const cases[] = {"", "-", "h", "1h30", "01:30", "3 weeks", "9999999999999d"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int64_t us = 0;
        cr_expect_not(duration_parse(text_from(cases[i]), &us), "%s", cases[i]);
    }
}
