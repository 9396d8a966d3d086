/* Taking a hop's decisions into the requests. Of a command's several records, those about one
 * object stay one request, which the gravest stands for; each other object gets a request of its
 * own. */
#include "correlate/link/requests/hop.h"

static void narrow_window(const hop_t *hop, request_state_t *request, const record_t *record) {
    const timeline_t *timeline = hop->linker->timeline;
    window_t seen = {timeline_start(timeline, record->event),
                     timeline_end(timeline, record->event) + window_length(record->logged)};
    bool is_precise = window_length(record->logged) < SECOND_US && log_clock_is_known(hop->log);
    if (is_precise || request->when != SENT_IN_WINDOW) {
        request->window = seen;
        request->when = SENT_IN_WINDOW;
        request->host_log = NULL;
        request->slack_us = 0;
        request->anchor_us = is_precise ? seen.from_us : TIME_NONE;
        request->delay_us = window_length(seen);
    } else if (request->connection == EVENT_NONE && request->slack_us == 0 &&
               windows_meet(request->window, seen)) {
        request->window = window_overlap(request->window, seen);
        bool keeps_anchor = request->anchor_us != TIME_NONE &&
                            window_holds(request->window, request->anchor_us) &&
                            request->delay_us < SECOND_US;
        request->anchor_us = keeps_anchor ? request->anchor_us : TIME_NONE;
    }
}

static bool is_answered_here(const hop_t *hop, const record_t *record) {
    return event_trace(hop_event(hop, record), TRACE_NOT_FORWARDED).size > 0;
}

static void add_record(hop_t *hop, request_state_t *request, const record_t *record) {
    linker_t *linker = hop->linker;
    if (request->call == INDEX_NONE) {
        return;
    }
    LIST_PUSH(linker->analysis->arena, &request->records, record->event);
    LIST_EACH (const uint32_t, event, record->same_action) {
        if (ruling_allows(linker, *event, request->call)) {
            link_set(linker, *event, record->event, request->call, CONFIDENCE_CERTAIN,
                     REASON_BIT(REASON_SAME_ACTION));
            LIST_PUSH(linker->analysis->arena, &request->records, *event);
        }
    }
}

static void take_url(hop_t *hop, request_state_t *request, const record_t *record, bool relayed) {
    url_t url = request->url;
    if (request->operation && !record_shows_only_host(record)) {
        url.path = record->path.size && !relayed ? (text_t){0} : url.path;
        request->operation = NULL;
        request->open_ended = false;
    }
    url.host = record->kind == RECORD_LOOKUP ? record->host : url.host;
    if (!relayed && (!url.host.size || !url.path.size)) {
        url.host = text_or(url.host, text_or(record->host, hop->log->server));
        url.port = text_or(url.port, record->port);
        url.path = text_or(url.path, record->path);
        url.query = text_or(url.query, record->query);
        request_aim(hop->linker->analysis->arena, request, url);
    }
}

/* Takes what a record shows into its request. */
static void advance(hop_t *hop, request_state_t *request, const record_t *record, bool relayed) {
    take_url(hop, request, record, relayed);
    if (!record_shows_only_host(record)) {
        request->method = text_or(request->method, record->method);
        request->status = record->status > 0 ? record->status : request->status;
        request->body_size = record->body_size >= 0 ? record->body_size : request->body_size;
        request->wire_size = record->wire_size >= 0 ? record->wire_size : request->wire_size;
    }
    request->user_agent = text_or(record->user_agent, request->user_agent);
    request->request_id = text_or(record->request_id, request->request_id);
    request->stopped = is_answered_here(hop, record);
    request->relayed = request->relayed || relayed;
    request->unproven = request->contested = request->tied = false;
    request->last = record->event;
    request->last_log = hop->log;
    /* A tunnel carries a command's requests for as long as that runs. */
    if (!request->operation) {
        narrow_window(hop, request, record);
    }
    add_record(hop, request, record);
    if (request->call != INDEX_NONE) {
        request->confidence = hop->linker->timeline->attributions[record->event].confidence;
    }
}

void hop_branch(hop_t *hop, request_state_t parent, record_t *record, bool relayed) {
    parent.records = (indexes_t){0};
    advance(hop, &parent, record, relayed);
    record->claimant = hop->linker->requests.count;
    LIST_PUSH_LONG(hop->linker->arena, &hop->linker->requests, parent);
}

static int gravity_of(const hop_t *hop, const record_t *record) {
    const event_t *event = hop_event(hop, record);
    effect_t effect = event_effect(event);
    int kind = record_shows_only_host(record)                  ? 0
               : effect > EFFECT_READ_SECRET                   ? 4
               : effect == EFFECT_READ && !record->claim_named ? 1
               : effect > EFFECT_LIST                          ? (int)effect - EFFECT_LIST + 1
                                                               : 1;
    return 4 * kind + 2 * record->claim_named + (event->outcome == OUTCOME_SUCCEEDED);
}

static text_t object_of(const hop_t *hop, const record_t *record) {
    text_t target = hop_event(hop, record)->target;
    size_t space = text_find_last_byte(target, ' ');
    return record_shows_only_host(record) ? record->host
           : space == TEXT_NOT_FOUND      ? target
                                          : text_skip(target, space + 1);
}

/* Whether a lesser record only prepared for the gravest, as a HEAD does for its GET. */
static bool only_prepares(const hop_t *hop, const request_state_t *request, const record_t *record,
                          const record_t *gravest) {
    effect_t effect = event_effect(hop_event(hop, record));
    if (request->when == SENT_AGAIN_AND_AGAIN || record->kind == RECORD_LOOKUP) {
        return request->when != SENT_AGAIN_AND_AGAIN && text_equal(record->host, gravest->host);
    }
    /* A proxy's record of each path is needed to follow that path on. */
    if (hop->log->family == FAMILY_PROXY ||
        (hop->log->family == FAMILY_WEB && organisation_is_inside(hop->log->owner))) {
        return record_shows_only_host(record);
    }
    bool is_read = effect == EFFECT_READ || effect == EFFECT_READ_SECRET;
    return effect <= EFFECT_LIST || (effect == EFFECT_READ && !record->claim_named) ||
           (is_read && text_equal(object_of(hop, record), object_of(hop, gravest)));
}

static void settle_request(hop_t *hop, uint32_t index, indexes_t records) {
    record_t *gravest = &hop->records.items[records.items[0]];
    LIST_EACH (const uint32_t, record, records) {
        gravest = gravity_of(hop, &hop->records.items[*record]) > gravity_of(hop, gravest)
                      ? &hop->records.items[*record]
                      : gravest;
    }
    const request_state_t before = *hop_request(hop, index);
    /* Looking a host up is not yet a step on the way there. */
    if (gravest->kind == RECORD_LOOKUP && !request_is_lookup(&before)) {
        return;
    }
    LIST_EACH (const uint32_t, place, records) {
        record_t *record = &hop->records.items[*place];
        if (record != gravest && only_prepares(hop, &before, record, gravest)) {
            add_record(hop, hop_request(hop, index), record);
        } else if (record != gravest) {
            hop_branch(hop, before, record, record->claim_relayed);
        }
    }
    advance(hop, hop_request(hop, index), gravest, gravest->claim_relayed);
}

/* A request does not move on a link that is only possible: a later log may yet decide by itself. */
void hop_settle(hop_t *hop, const decision_t *decisions) {
    uint32_t count = hop->linker->requests.count;
    indexes_t *claimed = arena_alloc(&hop->arena, count, sizeof *claimed);
    for (uint32_t i = 0; i < hop->records.count; i++) {
        const record_t *record = &hop->records.items[i];
        const candidate_t *linked =
            decisions[i].count
                ? link_decide(hop->linker, record->event, hop->candidates, &decisions[i],
                              record->claim_named ? CONFIDENCE_CERTAIN : CONFIDENCE_PROBABLE)
                : NULL;
        if (record->claimant != INDEX_NONE && decisions[i].margin_bits >= PROBABLE_BITS) {
            LIST_PUSH(&hop->arena, &claimed[record->claimant], i);
        } else if (linked && record->kind != RECORD_LOOKUP) {
            request_state_t *request = hop_request(hop, hop->causes.items[linked->cause]);
            request->tied = true;
            request->stopped |= record->claimant != INDEX_NONE && is_answered_here(hop, record);
        }
    }
    for (uint32_t index = 0; index < count; index++) {
        if (claimed[index].count) {
            settle_request(hop, index, claimed[index]);
        }
    }
}

/* What nobody claimed was someone else's, unless the analyst says otherwise, or it is in a tie. */
void hop_begin_at_unclaimed(hop_t *hop, bool is_last_log) {
    linker_t *linker = hop->linker;
    bool leads_on =
        !is_last_log && (hop->log->family == FAMILY_PROXY || hop->log->family == FAMILY_WEB);
    LIST_EACH (record_t, record, hop->records) {
        uint32_t call = ruling_confirmed(linker, record->event);
        bool tied = linker->timeline->attributions[record->event].call != EVENT_NONE;
        if (record->claimant != INDEX_NONE || (call == INDEX_NONE && (tied || !leads_on))) {
            continue;
        }
        if (call != INDEX_NONE) {
            link_set(linker, record->event, linker_call(linker, call)->event, call,
                     CONFIDENCE_CERTAIN, REASON_BIT(REASON_ANALYST));
        }
        request_state_t request =
            request_blank(call, record->event,
                          arena_format(linker->arena, "address %.*s", TEXT_ARG(record->client)),
                          (window_t){-TIME_LIMIT_US, TIME_LIMIT_US});
        request.by_ruling = call != INDEX_NONE;
        hop_branch(hop, request, record, false);
    }
}
