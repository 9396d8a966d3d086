#include "base/stamp.h"

#include "base/lanes.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
    int year, month, day, hour, minute, second;
    int fraction_us;
    int offset_s;
} civil_t;

static const char *const month_names[] = {"january",   "february", "march",    "april",
                                          "may",       "june",     "july",     "august",
                                          "september", "october",  "november", "december"};
static const char *const weekday_names[] = {"monday", "tuesday",  "wednesday", "thursday",
                                            "friday", "saturday", "sunday"};

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static size_t count_digits(text_t text) {
    size_t count = 0;
    while (count < text.size && is_digit(text.data[count])) {
        count++;
    }
    return count;
}

/* Takes between `least` and `most` digits. */
static bool take_number(text_t *rest, size_t least, size_t most, int *number) {
    size_t count = 0;
    for (*number = 0; count < most && count < rest->size && is_digit(rest->data[count]); count++) {
        *number = *number * 10 + (rest->data[count] - '0');
    }
    *rest = text_skip(*rest, count);
    return count >= least;
}

/* Takes one byte, if it is among `bytes`, and gives it; else 0. */
static char take_one_of(text_t *rest, const char *bytes) {
    for (; rest->size && *bytes; bytes++) {
        if (*bytes == rest->data[0]) {
            *rest = text_skip(*rest, 1);
            return *bytes;
        }
    }
    return 0;
}

static void skip_all_of(text_t *rest, const char *bytes) {
    while (take_one_of(rest, bytes)) {
    }
}

/* Takes one of `names` or its first three or more letters; gives its number from 1, or 0. */
static int take_name(text_t *rest, const char *const *names, size_t count) {
    text_t word = text_leading(*rest, isalpha);
    for (size_t i = 0; word.size >= 3 && i < count; i++) {
        if ((word.data[0] | 0x20) == names[i][0] &&
            text_equal_nocase(word, text_slice(text_from(names[i]), 0, word.size))) {
            *rest = text_skip(*rest, word.size);
            return (int)i + 1;
        }
    }
    return 0;
}

static bool take_keyword(text_t *rest, text_t keyword) {
    if (!text_equal_nocase(text_leading(*rest, isalpha), keyword)) {
        return false;
    }
    *rest = text_skip(*rest, keyword.size);
    return true;
}

/* Takes ".123", as a part of `unit_us`. */
static int take_fraction(text_t *rest, int32_t unit_us, int32_t *precision_us) {
    int fraction_us = 0;
    *precision_us = unit_us;
    if (count_digits(text_skip(*rest, 1)) == 0 || !take_one_of(rest, ".,")) {
        return 0;
    }
    for (int digit = 0; take_number(rest, 1, 1, &digit);) {
        if (*precision_us > 1) {
            *precision_us /= 10;
            fraction_us += digit * *precision_us;
        }
    }
    return fraction_us;
}

/* "Jul 13, 2026", or "Jul 13" with the year later or never. */
static bool take_month_first(text_t *rest, civil_t *civil) {
    skip_all_of(rest, " .");
    if (!take_number(rest, 1, 2, &civil->day)) {
        return false;
    }
    skip_all_of(rest, ", ");
    return count_digits(*rest) != 4 || take_number(rest, 4, 4, &civil->year);
}

/* "13/Jul/2026", or all in numbers where only one order makes a date. */
static bool take_year_last(text_t *rest, civil_t *civil) {
    if (!take_number(rest, 1, 2, &civil->day) || !take_one_of(rest, "/-. ")) {
        return false;
    }
    civil->month = take_name(rest, month_names, COUNT_OF(month_names));
    if (!civil->month) {
        int first = civil->day;
        int second = 0;
        if (!take_number(rest, 1, 2, &second) || (first <= 12 && second <= 12 && first != second)) {
            return false;
        }
        civil->day = first > second ? first : second;
        civil->month = first > second ? second : first;
    }
    skip_all_of(rest, "/-., ");
    return take_number(rest, 4, 4, &civil->year);
}

static bool take_date(text_t *rest, civil_t *civil) {
    if (take_name(rest, weekday_names, COUNT_OF(weekday_names))) {
        skip_all_of(rest, ", ");
    }
    civil->month = take_name(rest, month_names, COUNT_OF(month_names));
    if (civil->month) {
        return take_month_first(rest, civil);
    }
    if (count_digits(*rest) < 4) {
        return take_year_last(rest, civil);
    }
    take_number(rest, 4, 4, &civil->year);
    size_t least = take_one_of(rest, "-/.") ? 1 : 2;
    bool has_month = take_number(rest, least, 2, &civil->month);
    take_one_of(rest, "-/.");
    return has_month && take_number(rest, least, 2, &civil->day);
}

static bool take_clock(text_t *rest, civil_t *civil, int32_t *precision_us) {
    skip_all_of(rest, "Tt:,_ ");
    *precision_us = SECOND_US;
    if (count_digits(*rest) == 0) {
        return true;
    }
    take_number(rest, 1, 2, &civil->hour);
    take_one_of(rest, ":");
    if (!take_number(rest, 2, 2, &civil->minute)) {
        return false;
    }
    if (take_one_of(rest, ":") || count_digits(*rest)) {
        if (!take_number(rest, 2, 2, &civil->second)) {
            return false;
        }
        civil->fraction_us = take_fraction(rest, SECOND_US, precision_us);
    }
    skip_all_of(rest, " ");
    if (take_keyword(rest, TEXT("pm"))) {
        civil->hour = civil->hour % 12 + 12;
    } else if (take_keyword(rest, TEXT("am"))) {
        civil->hour %= 12;
    }
    return true;
}

static bool take_zone(text_t *rest, civil_t *civil) {
    static const char *const utc_names[] = {"Z", "UTC", "GMT"};
    skip_all_of(rest, " ");
    text_t word = text_leading(*rest, isalpha);
    bool named = word.size && text_index(word, utc_names, COUNT_OF(utc_names)) >= 0;
    text_t offset = text_skip(*rest, named ? word.size : 0);
    *rest = offset;

    char sign = take_one_of(&offset, "+-");
    int hours = 0;
    int minutes = 0;
    if (!sign || !take_number(&offset, 1, 2, &hours) || hours > 23) {
        return named;
    }
    take_one_of(&offset, ":");
    take_number(&offset, 0, 2, &minutes);
    civil->offset_s = (sign == '-' ? -60 : 60) * (hours * 60 + minutes);
    *rest = text_trim(offset);
    take_keyword(rest, TEXT("UTC"));
    return true;
}

static bool is_valid(const civil_t *civil) {
    static const int month_days[] = {31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool leap = civil->year % 4 == 0 && (civil->year % 100 != 0 || civil->year % 400 == 0);
    return civil->year >= 1969 && civil->year <= 9999 && civil->month >= 1 && civil->month <= 12 &&
           civil->day >= 1 && civil->day <= month_days[civil->month - 1] &&
           (civil->month != 2 || civil->day < 29 || leap) && civil->hour < 24 &&
           civil->minute < 60 && civil->second <= 60;
}

/* timegm takes a lock, which workers would queue for. Years here begin in March, so that a leap day
 * comes last; 719468 days lie between March of the year 0 and 1970. */
static int64_t civil_to_us(const civil_t *civil) {
    int64_t year = civil->year - (civil->month <= 2);
    int64_t month = (civil->month + 9) % 12;
    int64_t days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 +
                   civil->day - 1 - 719468;
    return days * DAY_US + civil->hour * HOUR_US + civil->minute * MINUTE_US +
           (civil->second - civil->offset_s) * SECOND_US + civil->fraction_us;
}

static int two_digits(const char *digits) {
    return (digits[0] - '0') * 10 + digits[1] - '0';
}

/* Whether LANES bytes are as `shape` is, in which '9' is any digit. */
static bool lanes_have_shape(const char *bytes, const char *shape) {
    lanes_t found = lanes_load(bytes);
    lanes_t wanted = lanes_load(shape);
    return !lanes_any((found != wanted) & ~((wanted == '9') & lanes_between(found, '0', '9')));
}

/* "2026-07-13T09:10:00Z", with any fraction. Most logs write just that, so it has a short cut. */
static bool parse_usual(text_t text, stamp_t *stamp) {
    static const char shape[] = "9999-99-99T99:99:99";
    size_t last = strlen(shape) - LANES;
    if (text.size < strlen(shape) || !lanes_have_shape(text.data, shape) ||
        !lanes_have_shape(text.data + last, shape + last)) {
        return false;
    }
    civil_t civil = {
        .year = two_digits(text.data) * 100 + two_digits(text.data + 2),
        .month = two_digits(text.data + 5),
        .day = two_digits(text.data + 8),
        .hour = two_digits(text.data + 11),
        .minute = two_digits(text.data + 14),
        .second = two_digits(text.data + 17),
    };
    text_t rest = text_skip(text, strlen(shape));
    civil.fraction_us = take_fraction(&rest, SECOND_US, &stamp->precision_us);
    if (!text_is(rest, "Z") || !is_valid(&civil)) {
        return false;
    }
    stamp->us = civil_to_us(&civil);
    stamp->zoned = true;
    return true;
}

static bool parse_civil(text_t rest, int default_year, stamp_t *stamp) {
    civil_t civil = {0};
    if (!take_date(&rest, &civil) || !take_clock(&rest, &civil, &stamp->precision_us)) {
        return false;
    }
    stamp->zoned = take_zone(&rest, &civil);
    skip_all_of(&rest, " ");
    if (civil.year == 0 && count_digits(rest) == 4) {
        take_number(&rest, 4, 4, &civil.year);
        stamp->zoned = stamp->zoned || take_zone(&rest, &civil);
    }
    stamp->yearless = civil.year == 0 && default_year != 0;
    civil.year = civil.year ? civil.year : default_year;
    if (rest.size || !is_valid(&civil)) {
        return false;
    }
    stamp->us = civil_to_us(&civil);
    return true;
}

static bool parse_count(text_t rest, size_t digits, stamp_t *stamp) {
    /* Seconds have 9 or 10 digits, and each finer unit three more. */
    size_t finer = (digits - 8) / 3;
    int32_t unit_us = (int32_t)(finer == 0 ? SECOND_US : finer == 1 ? MILLISECOND_US : 1);
    int64_t count = 0;
    if (finer > 3 || !text_to_integer(text_slice(rest, 0, digits - (finer == 3 ? 3 : 0)), &count)) {
        return false;
    }
    rest = text_skip(rest, digits);
    stamp->us = count * unit_us + take_fraction(&rest, unit_us, &stamp->precision_us);
    stamp->zoned = true;
    return rest.size == 0;
}

bool stamp_parse(text_t text, int default_year, stamp_t *stamp) {
    *stamp = (stamp_t){0};
    text = text_trim(text);
    size_t digits = count_digits(text);
    bool is_count = digits >= 9 && digits != 14;
    bool parsed = is_count ? parse_count(text, digits, stamp)
                           : parse_usual(text, stamp) || parse_civil(text, default_year, stamp);
    return parsed && stamp->us >= 0 && stamp->us < TIME_LIMIT_US;
}

text_t stamp_format(arena_t *arena, int64_t us) {
    if (us == TIME_NONE) {
        return TEXT("");
    }
    int fraction = (int)((us % SECOND_US + SECOND_US) % SECOND_US);
    time_t seconds = us / SECOND_US - (us % SECOND_US < 0);
    struct tm utc = {0};
    char whole[40];
    gmtime_r(&seconds, &utc);
    strftime(whole, sizeof whole, "%Y-%m-%dT%H:%M:%S", &utc);
    if (fraction == 0) {
        return arena_format(arena, "%sZ", whole);
    }
    return fraction % 1000 ? arena_format(arena, "%s.%06dZ", whole, fraction)
                           : arena_format(arena, "%s.%03dZ", whole, fraction / 1000);
}

text_t duration_format(arena_t *arena, int64_t us) {
    static const struct {
        int64_t from_us, unit_us;
        const char *name;
    } units[] = {
        {2 * DAY_US, DAY_US, "d"},   {2 * HOUR_US, HOUR_US, "h"}, {2 * MINUTE_US, MINUTE_US, "min"},
        {SECOND_US, SECOND_US, "s"}, {1, MILLISECOND_US, "ms"},   {0, SECOND_US, "s"},
    };
    int64_t length = us == TIME_NONE ? 0 : llabs(us);
    size_t unit = 0;
    while (length < units[unit].from_us) {
        unit++;
    }
    int64_t rounded = (length + units[unit].unit_us / 2) / units[unit].unit_us;
    return arena_format(arena, "%" PRId64 " %s", us < 0 ? -rounded : rounded, units[unit].name);
}
