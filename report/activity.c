/* Activity over time: the agents' calls, and their requests as each organisation logged them,
 * counted in even periods. */
#include "report/audience.h"
#include "report/draft.h"

#define MOST_BUCKETS 96

typedef struct {
    const char *name;
    text_t organisation;
    json_int_t counts[MOST_BUCKETS + 1];
} series_t;

static indexes_t counted_events(draft_t *draft) {
    bool has_calls = tree_count(draft->input->findings, "agents") > 0;
    indexes_t counted = {0};
    /* A chart of some of the traffic would pass for one of all. */
    if (!has_calls && draft->timeline->events.count < timeline_count_all(draft->timeline)) {
        return counted;
    }
    LIST_EACH (uint32_t, event, draft->order) {
        event_kind_t kind = timeline_kind(draft->timeline, *event);
        if ((kind == KIND_TOOL_CALL || kind_is_exchange(kind)) &&
            timeline_start(draft->timeline, *event) != TIME_NONE &&
            (!has_calls || timeline_cause(draft->timeline, *event) != EVENT_NONE) &&
            audience_concerns(draft, *event)) {
            LIST_PUSH(&draft->arena, &counted, *event);
        }
    }
    return counted;
}

static int64_t bucket_length_us(int64_t span_us) {
    static const int64_t round_seconds[] = {1,   2,   5,    10,   15,   30,    60,    120,  300,
                                            600, 900, 1800, 3600, 7200, 10800, 21600, 43200};
    for (size_t i = 0; i < COUNT_OF(round_seconds); i++) {
        if (span_us / (round_seconds[i] * SECOND_US) < MOST_BUCKETS) {
            return round_seconds[i] * SECOND_US;
        }
    }
    return (span_us / DAY_US / MOST_BUCKETS + 1) * DAY_US;
}

static series_t *series_for(draft_t *draft, map_t *all, const char *name, text_t organisation) {
    char key[256];
    snprintf(key, sizeof key, "%s %.*s", name, TEXT_ARG(organisation));
    series_t *series = map_obtain(&draft->arena, all, text_from(key), sizeof *series);
    series->name = name;
    series->organisation = organisation;
    return series;
}

static void describe_series(json_t *out, const map_t *all, const char *name, int64_t buckets) {
    LIST_EACH (map_entry_t, entry, all->entries) {
        const series_t *series = entry->value;
        if (strcmp(series->name, name) != 0) {
            continue;
        }
        json_t *counts = json_array();
        for (int64_t i = 0; i < buckets; i++) {
            json_array_append_new(counts, json_integer(series->counts[i]));
        }
        json_array_append_new(out,
                              json_pack("{s:s, s:o, s:o}", "name", name, "organisation",
                                        json_from_text(series->organisation), "counts", counts));
    }
}

json_t *activity_section(draft_t *draft) {
    indexes_t counted = counted_events(draft);
    if (!counted.count) {
        return json_null();
    }
    int64_t from_us = timeline_start(draft->timeline, counted.items[0]);
    int64_t to_us = timeline_start(draft->timeline, counted.items[counted.count - 1]);
    int64_t bucket_us = bucket_length_us(to_us - from_us);
    from_us -= from_us % bucket_us;

    map_t all = {0};
    LIST_EACH (uint32_t, event, counted) {
        int64_t bucket = (timeline_start(draft->timeline, *event) - from_us) / bucket_us;
        bucket = bucket < MOST_BUCKETS ? bucket : MOST_BUCKETS;
        if (timeline_kind(draft->timeline, *event) == KIND_TOOL_CALL) {
            series_for(draft, &all, "calls", (text_t){0})->counts[bucket]++;
            continue;
        }
        text_t organisation = timeline_source(draft->timeline, *event)->organisation;
        series_for(draft, &all, "requests", organisation)->counts[bucket]++;
        if (timeline_outcome(draft->timeline, *event) == OUTCOME_REFUSED) {
            series_for(draft, &all, "refused", (text_t){0})->counts[bucket]++;
        }
    }
    static const char *const names[] = {"calls", "requests", "refused"};
    json_t *series = json_array();
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        describe_series(series, &all, names[i], (to_us - from_us) / bucket_us + 1);
    }
    return json_pack("{s:o, s:I, s:o}", "from", json_from_time(from_us), "bucket_s",
                     (json_int_t)(bucket_us / SECOND_US), "series", series);
}
