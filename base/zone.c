#include "base/zone.h"

#include "base/file.h"
#include "base/stamp.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#define ZONE_DATABASE "/usr/share/zoneinfo"
/* Offsets are sampled weekly from 2000 to 2100, and each change is then found to the second. */
#define FIRST_SAMPLE_S INT64_C(946684800)
#define LAST_SAMPLE_S INT64_C(4102444800)
#define WEEK_S INT64_C(604800)

static int32_t local_offset_s(time_t at) {
    struct tm local = {0};
    localtime_r(&at, &local);
    return (int32_t)local.tm_gmtoff;
}

static time_t find_change(time_t before, time_t after) {
    while (after - before > 1) {
        time_t middle = before + (after - before) / 2;
        *(local_offset_s(middle) == local_offset_s(before) ? &before : &after) = middle;
    }
    return after;
}

static void sample_periods(arena_t *arena, zone_t *zone) {
    int32_t offset_s = local_offset_s(FIRST_SAMPLE_S);
    LIST_PUSH(arena, &zone->periods, (zone_period_t){INT64_MIN, offset_s});
    for (time_t at = FIRST_SAMPLE_S + WEEK_S; at < LAST_SAMPLE_S; at += WEEK_S) {
        if (local_offset_s(at) != offset_s) {
            offset_s = local_offset_s(at);
            int64_t from_us = (find_change(at - WEEK_S, at) + offset_s) * SECOND_US;
            LIST_PUSH(arena, &zone->periods, (zone_period_t){from_us, offset_s});
        }
    }
}

static bool load_named(arena_t *arena, zone_t *zone) {
    const char *path = path_join(arena, ZONE_DATABASE, zone->name.data);
    if (text_contains(zone->name, TEXT(".")) || !file_exists(path) || file_is_folder(path)) {
        return false;
    }
    static pthread_mutex_t changing_tz = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&changing_tz);
    const char *current = getenv("TZ");
    const char *saved = current ? arena_copy(arena, text_from(current)).data : NULL;
    setenv("TZ", path, 1);
    tzset();
    sample_periods(arena, zone);
    if (saved) {
        setenv("TZ", saved, 1);
    } else {
        unsetenv("TZ");
    }
    tzset();
    pthread_mutex_unlock(&changing_tz);
    return true;
}

bool zone_parse(arena_t *arena, text_t text, zone_t *zone) {
    *zone = (zone_t){.name = arena_copy(arena, text_trim(text))};
    stamp_t day_two;
    if (stamp_parse(arena_format(arena, "1970-01-02 00:00:00 %s", zone->name.data), 0, &day_two) &&
        day_two.zoned) {
        int32_t offset_s = (int32_t)((DAY_US - day_two.us) / SECOND_US);
        LIST_PUSH(arena, &zone->periods, (zone_period_t){INT64_MIN, offset_s});
        return true;
    }
    return load_named(arena, zone);
}

int64_t zone_to_utc(const zone_t *zone, int64_t local_us) {
    int32_t offset_s = 0;
    LIST_EACH (const zone_period_t, period, zone->periods) {
        if (period->from_local_us > local_us) {
            break;
        }
        offset_s = period->offset_s;
    }
    return local_us - offset_s * SECOND_US;
}
