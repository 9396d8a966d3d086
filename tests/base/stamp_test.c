/* Spellings of time, and zones. */
#include "base/stamp.h"
#include "base/zone.h"
#include "tests/support/harness.h"

static text_t respell(const char *text) {
    stamp_t stamp;
    return stamp_parse(text_from(text), 2026, &stamp) ? stamp_format(test_arena(), stamp.us)
                                                      : TEXT("refused");
}

Test(stamp, reads_every_spelling_of_one_moment) {
    const char *spellings[] = {
        "2026-07-13T09:10:00Z",
        "2026-07-13t09:10:00z",
        "2026-07-13 09:10",
        "2026/7/13 9:10:00 UTC",
        "2026-07-13T14:40:00+05:30",
        "2026-07-13T05:10:00-04",
        "13/Jul/2026:10:10:00 +0100",
        "13 JULY 2026 09:10",
        "Jul 13, 2026 9:10:00 AM",
        "Jul 13, 2026, 9:10:00 AM",
        "Mon Jul 13 09:10:00 2026",
        "Mon Jul 13 09:10:00 UTC 2026",
        "Mon, 13 Jul 2026 09:10:00 GMT",
        "Jul 13 09:10:00",
        "20260713091000",
        "20260713T091000Z",
        "13/07/2026 09:10",
        "07/13/2026 09:10",
        "2026-07-13 09:10:00 +0000 UTC",
        "1783933800",
        "1783933800000",
        "1783933800000000000",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        cr_assert(text_is(respell(spellings[i]), "2026-07-13T09:10:00Z"), "%s", spellings[i]);
    }
}

Test(stamp, keeps_fractions_and_their_precision) {
    stamp_t stamp;
    cr_assert(stamp_parse(TEXT("1783933800.25"), 0, &stamp));
    cr_assert_eq(stamp.precision_us, 10000);
    assert_text(stamp_format(test_arena(), stamp.us), "2026-07-13T09:10:00.250Z");
    assert_text(respell("2024-02-29T23:59:59.123456789Z"), "2024-02-29T23:59:59.123456Z");
    assert_text(respell("Jul 13, 2026 12:05 AM"), "2026-07-13T00:05:00Z");
}

Test(stamp, says_what_the_text_left_out) {
    stamp_t stamp;
    cr_assert(stamp_parse(TEXT("Jul  3 09:10:00"), 2020, &stamp));
    cr_assert(stamp.yearless && !stamp.zoned);
    cr_assert_not(stamp_parse(TEXT("Jul  3 09:10:00"), 0, &stamp));
}

Test(stamp, refuses_what_is_ambiguous_or_impossible) {
    const char *texts[] = {"",
                           "01/02/2026",
                           "2026-02-29",
                           "2026-13-01",
                           "2026-07-13T25:00:00Z",
                           "2026-07-13 09:10 CET",
                           "12345",
                           "99999999999999999999999",
                           "soon"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        cr_assert(text_is(respell(texts[i]), "refused"), "%s", texts[i]);
    }
}

Test(stamp, refuses_the_usual_form_with_any_byte_wrong) {
    for (size_t at = 0; at < strlen("2026-07-13T09:10:00Z"); at++) {
        char text[] = "2026-07-13T09:10:00Z";
        text[at] = ';';
        cr_assert(text_is(respell(text), "refused"), "%s", text);
    }
}

Test(stamp, rounds_durations_for_people) {
    assert_text(duration_format(test_arena(), 29400 * MILLISECOND_US), "29 s");
    assert_text(duration_format(test_arena(), 11 * HOUR_US + MINUTE_US), "11 h");
    assert_text(duration_format(test_arena(), -3 * MINUTE_US), "-3 min");
}

static text_t in_zone(const char *name, const char *local) {
    zone_t zone;
    stamp_t stamp;
    cr_assert(zone_parse(test_arena(), text_from(name), &zone));
    cr_assert(stamp_parse(text_from(local), 0, &stamp));
    return stamp_format(test_arena(), zone_to_utc(&zone, stamp.us));
}

Test(zone, follows_offsets_and_summer_time) {
    zone_t zone;
    assert_text(in_zone("+05:30", "2026-07-13 12:00"), "2026-07-13T06:30:00Z");
    assert_text(in_zone("Europe/Berlin", "2026-01-13 12:00"), "2026-01-13T11:00:00Z");
    assert_text(in_zone("Europe/Berlin", "2026-07-13 12:00"), "2026-07-13T10:00:00Z");
    cr_assert_not(zone_parse(test_arena(), TEXT("Mars/Olympus"), &zone));
    cr_assert_not(zone_parse(test_arena(), TEXT("../../../etc/passwd"), &zone));
}
