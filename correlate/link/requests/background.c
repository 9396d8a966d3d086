/* How often others do what a record shows. Every weight that depends on the rest of a log's traffic
 * takes it from here. The rates need only the records that share a key with some request. */
#include "correlate/link/requests/hop.h"

#include <math.h>

#define RATE_SPAN_US MINUTE_US
/* Before any record is claimed, a burst of look-alikes may all be one call's own. */
#define MOST_FIRST_HZ 0.5
/* What a log holds only once is taken to happen this many times in as long again. */
#define NEVER_SEEN 0.05
#define SHORTEST_LOG_US HOUR_US
/* The share of a burst of records that others may be expected to have made. */
#define MOST_STRANGERS_SHARE 0.06

static void count_value(arena_t *arena, shares_t *shares, trace_type_t type, text_t value) {
    ++*(uint64_t *)map_obtain(arena, &shares->values[type], value, sizeof(uint64_t));
}

void shares_add(arena_t *arena, shares_t *shares, const record_t *record) {
    shares->records++;
    count_value(arena, shares, TRACE_CLIENT, record->client);
    count_value(arena, shares, TRACE_PROTOCOL, record->protocol);
    count_value(arena, shares, TRACE_USER_AGENT, record->user_agent);
}

double shares_of(const shares_t *shares, trace_type_t type, text_t value) {
    const thinned_log_t *thinned = shares->thinned;
    if (thinned && thinned->frequencies) {
        uint32_t seen = frequencies_get(thinned->frequencies, type, value);
        return seen < thinned->records ? (seen ? seen : 1.0) / (double)thinned->records : 1;
    }
    const uint64_t *count = map_get(&shares->values[type], value);
    return (count ? (double)*count : 1.0) / (double)shares->records;
}

/* Gives how many of a group's records are unclaimed. */
static uint32_t measure_group(hop_t *hop, arena_t *scratch, moments_t group, bool is_sender) {
    moments_t unclaimed = {0};
    LIST_EACH (const moment_t, moment, group) {
        if (hop->records.items[moment->index].claimant == INDEX_NONE) {
            LIST_PUSH(scratch, &unclaimed, *moment);
        }
    }
    window_t period = log_period_as_logged(hop->log);
    LIST_EACH (const moment_t, moment, group) {
        record_t *record = &hop->records.items[moment->index];
        window_t span = window_overlap(window_widen(record->logged, RATE_SPAN_US), period);
        /* One more than was seen, so that no request is one that nobody else could make. */
        double count = moments_within(unclaimed, span).count + 1;
        double hz = count * SECOND_US / (double)later_us(window_length(span), RATE_SPAN_US);
        *(is_sender ? &record->sender_rate_hz : &record->rate_hz) =
            hop->rounds ? hz : fmin(hz, MOST_FIRST_HZ);
    }
    arena_reset(scratch);
    return unclaimed.count;
}

void background_measure(hop_t *hop) {
    arena_t scratch = {0};
    for (uint32_t i = 0; i < hop->likeness_count; i++) {
        hop->unclaimed_alike[i] = measure_group(hop, &scratch, hop->by_likeness[i], false);
    }
    for (uint32_t i = 0; hop->has_commands && i < hop->sender_count; i++) {
        measure_group(hop, &scratch, hop->by_sender[i], true);
    }
    arena_release(&scratch);
}

double background_lasting_hz(const hop_t *hop, const record_t *record) {
    bool has_others = hop->unclaimed_alike[record->likeness] > (record->claimant == INDEX_NONE);
    int64_t length_us = later_us(window_length(log_period_as_logged(hop->log)), SHORTEST_LOG_US);
    return has_others ? record->rate_hz : NEVER_SEEN * SECOND_US / (double)length_us;
}

bool background_has_before(const hop_t *hop, const record_t *record, int64_t logged_us) {
    moments_t before = moments_within(hop->by_likeness[record->likeness], (window_t){0, logged_us});
    for (uint32_t i = 0; i < before.count && i < LIMIT_LINK_CANDIDATES; i++) {
        if (hop->records.items[before.items[before.count - 1 - i].index].sender == record->sender) {
            return true;
        }
    }
    return false;
}

static text_t first_folder(text_t path) {
    text_take(&path, TEXT("/"));
    return text_cut(&path, '/');
}

bool background_goes_on(const hop_t *hop, const record_t *record, window_t during) {
    moments_t sides[] = {moments_within(hop->by_sender[record->sender],
                                        (window_t){during.from_us - RATE_SPAN_US, during.from_us}),
                         moments_within(hop->by_sender[record->sender],
                                        (window_t){during.to_us, during.to_us + RATE_SPAN_US})};
    double expected = 0;
    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        for (uint32_t i = 0; i < sides[side].count && i < LIMIT_LINK_CANDIDATES; i++) {
            const record_t *other = &hop->records.items[sides[side].items[i].index];
            bool is_alike = other->claimant == INDEX_NONE &&
                            text_equal(first_folder(other->path), first_folder(record->path));
            expected += is_alike * (double)window_length(during) / (2.0 * RATE_SPAN_US);
        }
    }
    return expected >
           MOST_STRANGERS_SHARE * moments_within(hop->by_sender[record->sender], during).count;
}
