/* Following the requests through each log in turn, nearest the sandbox first. */
#include "correlate/link/requests/hop.h"

#include <math.h>

/* The first round has no habits to go by, and the second only those of the first's clearest links.
 */
#define ROUNDS 3
#define ANALYST_BITS 100.0
/* Against a request whose like was seen to come from another session's address. */
#define CONTESTED_BITS (-14.0)
/* Against a command that stands behind a test, when nothing shows that it ran. */
#define CONDITIONAL_BITS (-1.0)
/* Against a command's reading the same thing again, as `kubectl describe` and a waiter do. */
#define AGAIN_BITS (-2.0)
/* Weaker candidates than this cannot come within the margin that matters. */
#define HOPELESS_BITS (-CERTAIN_BITS)

typedef struct {
    hop_t *hop;
    arena_t scratch;
    moments_t order; /* the requests that this log could hold, by time */
    bool *crowded;   /* for each request */
    bool *contested;
    map_t causes; /* of the request at hand: from what it may have one of, to its number */
} weigher_t;

/* One request makes one record in a log, and perhaps a tunnel or a look-up of each type besides. A
 * command makes one for each thing that it asks for, and a job one each time that it runs. */
static uint32_t cause_of(weigher_t *weigher, uint32_t index, const record_t *record) {
    hop_t *hop = weigher->hop;
    const request_state_t *request = hop_request(hop, index);
    const event_t *event = hop_event(hop, record);
    bool takes_all = request->when == SENT_AGAIN_AND_AGAIN;
    uint64_t key[] = {record->kind, takes_all ? record->event : 0,
                      request->operation ? record->likeness : 0,
                      request->operation ? event->outcome : 0};
    text_t detail = record->kind == RECORD_LOOKUP ? event_field(event, TEXT("type"))
                    : request->operation          ? record->query
                                                  : (text_t){0};
    uint32_t *number =
        map_obtain(&weigher->scratch, &weigher->causes,
                   JOINED(&weigher->scratch, "", MAP_KEY(key), detail), sizeof *number);
    if (*number == 0) {
        LIST_PUSH(&hop->arena, &hop->causes, index);
        *number = hop->causes.count;
    }
    return *number - 1;
}

static void add_candidate(weigher_t *weigher, uint32_t index, uint32_t record_index) {
    hop_t *hop = weigher->hop;
    const request_state_t *request = hop_request(hop, index);
    const record_t *record = &hop->records.items[record_index];
    fit_t fit = fit_of(hop, request, record);
    if (!fit.possible || !ruling_allows(hop->linker, record->event, request->call)) {
        return;
    }
    bool is_confirmed = ruling_confirmed(hop->linker, record->event) != INDEX_NONE;
    double time_bits = timing_bits(hop, request, record, &fit);
    if (!isfinite(time_bits) && !is_confirmed) {
        return;
    }
    habits_weigh(hop, request, record, &fit);
    double address_bits = addresses_bits(hop, request, record);
    weigher->contested[index] |= addresses_rule_out(address_bits) && time_bits > 0;
    fit.bits += fmax(time_bits, 2 * HOPELESS_BITS) + (is_confirmed ? ANALYST_BITS : 0);
    fit.bits += address_bits + (request->contested ? CONTESTED_BITS : 0);
    bool may_not_run =
        request->act && request->act->conditional && !request->host_log && !request->last_log;
    fit.bits += may_not_run ? CONDITIONAL_BITS : 0;
    fit.reasons |= REASON_BIT(REASON_TIME) |
                   (request->when != SENT_IN_WINDOW || request->from == SENT_FROM_AFAR) *
                       (request->last_log || request->host_log ? 0 : REASON_BIT(REASON_HANDOFF));
    if (fit.bits > HOPELESS_BITS) {
        LIST_PUSH(&hop->arena, &hop->candidates,
                  (candidate_t){record_index, cause_of(weigher, index, record), request->call,
                                request->last, fit.reasons, fit.bits});
    }
    bool may_repeat = request->operation && request->connection != EVENT_NONE &&
                      record->action.size &&
                      event_effect(hop_event(hop, record)) <= EFFECT_READ_SECRET;
    if (may_repeat && fit.bits + AGAIN_BITS > 0) {
        LIST_PUSH(&hop->arena, &hop->candidates,
                  (candidate_t){record_index, hop->causes.count, request->call, request->last,
                                fit.reasons, fit.bits + AGAIN_BITS});
        LIST_PUSH(&hop->arena, &hop->causes, index);
    }
}

static void find_candidates(weigher_t *weigher) {
    hop_t *hop = weigher->hop;
    hop->candidates.count = hop->causes.count = 0;
    keys_rewind(hop);
    LIST_EACH (const moment_t, turn, weigher->order) {
        const request_state_t *request = hop_request(hop, turn->index);
        moments_t found;
        weigher->causes = (map_t){0};
        weigher->contested[turn->index] = false;
        weigher->crowded[turn->index] =
            !keys_find_near(hop, &weigher->scratch, turn->index, timing_search(hop, request),
                            timing_likely(hop, request), &found);
        LIST_EACH (const moment_t, moment, found) {
            add_candidate(weigher, turn->index, moment->index);
        }
        arena_reset(&weigher->scratch);
    }
}

static const decision_t *solve(hop_t *hop) {
    const decision_t *decisions =
        assignment_solve(&hop->arena, &hop->candidates, hop->records.count, hop->causes.count);
    for (uint32_t i = 0; i < hop->records.count; i++) {
        record_t *record = &hop->records.items[i];
        const candidate_t *chosen = decisions[i].chosen == CANDIDATE_NONE
                                        ? NULL
                                        : &hop->candidates.items[decisions[i].chosen];
        record->claimant = chosen ? hop->causes.items[chosen->cause] : INDEX_NONE;
        fit_t fit = chosen ? fit_of(hop, hop_request(hop, record->claimant), record) : (fit_t){0};
        record->claim_relayed = fit.relayed;
        record->claim_named = chosen && !fit.unnamed;
        record->taught = record->claim_named && decisions[i].margin_bits >= LESSON_BITS &&
                         chosen->bits >= LESSON_BITS;
    }
    return decisions;
}

static moments_t order_requests(hop_t *hop) {
    moments_t order = {0};
    for (uint32_t index = 0; index < hop->linker->requests.count; index++) {
        const request_state_t *request = hop_request(hop, index);
        if (!request->stopped && window_length(request->window) >= 0 &&
            !request_never_left(hop->linker, request) &&
            windows_meet(timing_search(hop, request), log_period_as_logged(hop->log))) {
            LIST_PUSH(&hop->arena, &order, (moment_t){timing_likely(hop, request).from_us, index});
        }
    }
    moments_sort(&order);
    return order;
}

static void link_records(hop_t *hop) {
    uint32_t count = hop->linker->requests.count;
    weigher_t weigher = {.hop = hop,
                         .order = order_requests(hop),
                         .crowded = arena_alloc(&hop->arena, count, sizeof(bool)),
                         .contested = arena_alloc(&hop->arena, count, sizeof(bool))};
    for (; hop->rounds < ROUNDS; hop->rounds++) {
        background_measure(hop);
        find_candidates(&weigher);
        addresses_compare(hop);
        solve(hop);
        habits_learn(hop);
        addresses_learn(hop);
    }
    order_weigh(hop);
    hop_settle(hop, solve(hop));
    for (uint32_t index = 0; index < count; index++) {
        request_state_t *request = hop_request(hop, index);
        bool is_unlinked = request->last_log != hop->log && request->call != INDEX_NONE;
        hop->linker->crowded +=
            is_unlinked && weigher.crowded[index] && request->tied && !request->unproven;
        request->contested |= is_unlinked && weigher.contested[index] && !request->tied;
    }
    arena_release(&weigher.scratch);
}

static void follow(linker_t *linker, log_t *log, bool is_last_log) {
    hop_t hop = {.linker = linker, .log = log};
    hop.named_senders = arena_alloc(&hop.arena, linker->requests.count, sizeof *hop.named_senders);
    hop_read_records(&hop);
    if (hop.records.count) {
        hop_set_clock(&hop);
    }
    if (hop.thinned) {
        hop_want_records(&hop);
    }
    if (hop.records.count) {
        hop_vote_on_hosts(&hop);
        link_records(&hop);
        unclaimed_link(&hop);
        mints_link(&hop);
        hop_begin_at_unclaimed(&hop, is_last_log);
    }
    if (hop.thinned) {
        hop_want_around_links(&hop);
    }
    arena_release(&hop.arena);
}

/* A resolver's log comes first. Then logs whose clients are private come before those reached over
 * the internet, and at each of the two, a proxy before a server before an API's audit trail. */
static int64_t distance_of(const linker_t *linker, const log_t *log) {
    if (log->family == FAMILY_DNS) {
        return 0;
    }
    uint32_t private_clients = 0;
    uint32_t sampled = 0;
    for (; sampled < log->events.count && sampled < LIMIT_LINK_CANDIDATES; sampled++) {
        address_t client;
        text_t address =
            event_trace(linker_event(linker, log->events.items[sampled].index), TRACE_CLIENT);
        private_clients += !address_parse(address, &client) || address_is_private(client);
    }
    bool is_far = log->owner && log->owner->role != ROLE_UNSTATED
                      ? log->owner->role == ROLE_AFFECTED
                      : 2 * private_clients < sampled;
    family_t family = family_is_of_host(log->family) ? FAMILY_WEB : log->family;
    return (is_far || family == FAMILY_CLOUD ? FAMILY_COUNT : 0) + (int64_t)family;
}

static bool holds_requests(const linker_t *linker, const log_t *log) {
    if (!family_is_of_host(log->family)) {
        return log->events.count && log->family != FAMILY_TRANSCRIPT && log->family != FAMILY_FLOW;
    }
    LIST_EACH (const moment_t, moment, log->events) {
        if (host_event_is_record(linker_event(linker, moment->index))) {
            return true;
        }
    }
    return false;
}

void hops_follow(linker_t *linker) {
    moments_t order = {0};
    uint64_t total = 0;
    for (uint32_t i = 0; i < linker->analysis->logs.count; i++) {
        const log_t *log = &linker->analysis->logs.items[i];
        if (holds_requests(linker, log)) {
            LIST_PUSH(linker->arena, &order, (moment_t){distance_of(linker, log), i});
            total += log->events.count;
        }
    }
    moments_sort(&order);
    uint64_t done = 0;
    for (uint32_t i = 0; i < order.count; i++) {
        log_t *log = &linker->analysis->logs.items[order.items[i].index];
        analysis_show_progress(linker->analysis, "following requests", done, total);
        follow(linker, log, i + 1 == order.count);
        done += log->events.count;
    }
}
