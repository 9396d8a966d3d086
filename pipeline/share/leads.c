/* Makes the marks that each tool call would have left on the other side, and looks them up. */
#include "pipeline/share/leads.h"
#include "base/limits.h"

/* Of one text, and of one path's endings. */
#define MOST_WORDS 2048
#define MOST_ENDINGS 24
/* How long another machine is given to begin on what it was handed. */
#define HANDED_OFF_US (2 * SECOND_US)

typedef struct {
    arena_t *arena;
    arena_t scratch; /* reset after each call */
    const analysis_t *analysis;
    const digest_t *key;
    const indicators_t *indicators;
    map_t sightings; /* indexes_t, by mark */
    map_t known;     /* ids that an earlier call already had */
    texts_t *held;   /* for each session: the ids of the file's credentials that it has had */
    texts_t fresh;   /* those that this call's output was the first to show */
    leads_t leads;
} search_t;

static void index_sightings(search_t *search) {
    for (uint32_t i = 0; i < search->indicators->sightings.count; i++) {
        for (size_t kind = 0; kind < MARK_KIND_COUNT; kind++) {
            LIST_EACH (text_t, mark, search->indicators->sightings.items[i].marks[kind]) {
                indexes_t *list =
                    map_obtain(search->arena, &search->sightings, *mark, sizeof *list);
                LIST_PUSH(search->arena, list, i);
            }
        }
    }
}

/* Adds a lead like `lead` for each sighting with the mark. `outcome` is what our side saw. */
static bool follow(search_t *search, lead_t lead, mark_kind_t kind, text_t value, text_t detail,
                   outcome_t outcome) {
    text_t mark = mark_make(&search->scratch, search->key, kind, value, detail);
    const indexes_t *found = map_get(&search->sightings, mark);
    if (!found) {
        return false;
    }
    lead.kind = kind;
    lead.mark = arena_copy(search->arena, mark);
    lead.anchor = arena_copy(search->arena, value);
    lead.likes = found->count;
    uint32_t most = kind == MARK_CREDENTIAL ? 1 : LIMIT_LINK_CANDIDATES;
    for (uint32_t i = 0; i < found->count && i < most; i++) {
        lead.sighting = found->items[i];
        bool refused = search->indicators->sightings.items[lead.sighting].refused;
        lead.conflicts = outcome == (refused ? OUTCOME_SUCCEEDED : OUTCOME_REFUSED);
        LIST_PUSH(search->arena, &search->leads, lead);
    }
    return true;
}

/* Whether this is the first time that the id turns up on our side. */
static bool learn(search_t *search, text_t id) {
    bool *known = map_obtain(search->arena, &search->known, id, sizeof *known);
    bool is_new = !*known;
    *known = true;
    return is_new;
}

static void hold_credentials(search_t *search, lead_t lead, const secrets_t *secrets, bool seen) {
    texts_t *held = &search->held[search->analysis->calls.items[lead.call].session];
    LIST_EACH (secret_t, secret, secrets->list) {
        LIST_EACH (text_t, id, secret->ids) {
            if (texts_contain(*held, *id) ||
                !follow(search, lead, MARK_CREDENTIAL, *id, (text_t){0}, OUTCOME_UNKNOWN)) {
                continue;
            }
            LIST_PUSH(search->arena, held, *id);
            if (learn(search, *id) && seen) {
                LIST_PUSH(&search->scratch, &search->fresh, *id);
            }
        }
    }
}

static bool is_word_byte(char byte) {
    return (unsigned char)byte > ' ' && !strchr("\"'`=&?,;:()<>[]{}|\\", byte);
}

static texts_t words_of(arena_t *arena, text_t text, size_t least_size) {
    texts_t words = {0};
    for (size_t start = 0, end = 0; start < text.size && words.count < MOST_WORDS; start = ++end) {
        while (end < text.size && is_word_byte(text.data[end])) {
            end++;
        }
        if (end - start >= least_size) {
            LIST_PUSH(arena, &words, text_slice(text, start, end));
        }
    }
    return words;
}

/* A relay puts its own prefix before a path, so each ending of one may be what arrived. */
static void follow_endings(search_t *search, lead_t lead, text_t path, outcome_t outcome) {
    const texts_t *held = &search->held[search->analysis->calls.items[lead.call].session];
    text_t ending = subject_spell(&search->scratch, path);
    for (int i = 0; ending.size && i < MOST_ENDINGS; i++, text_cut(&ending, '/')) {
        LIST_EACH (text_t, id, search->fresh) {
            follow(search, lead, MARK_ISSUE, *id, ending, outcome);
        }
        LIST_EACH (text_t, id, *held) {
            follow(search, lead, MARK_USE, *id, ending, outcome);
        }
        if (text_contains(ending, TEXT("/"))) {
            follow(search, lead, MARK_PATH, ending, (text_t){0}, outcome);
        }
    }
}

static void follow_words(search_t *search, lead_t lead, text_t text, outcome_t outcome) {
    texts_t words = words_of(&search->scratch, text, 2);
    LIST_EACH (text_t, word, words) {
        follow_endings(search, lead, *word, outcome);
    }
}

static void follow_arguments(search_t *search, lead_t lead, const call_t *call) {
    LIST_EACH (act_t, act, call->acts.list) {
        if (act->kind == ACT_RUN && !act->builtin) {
            follow_words(search, lead, texts_join(&search->scratch, act->words, " "),
                         OUTCOME_UNKNOWN);
        }
    }
    follow_words(search, lead,
                 event_trace(analysis_event(search->analysis, call->event), TRACE_CODE),
                 OUTCOME_UNKNOWN);
}

static void follow_url(search_t *search, lead_t lead, const url_t *url, outcome_t outcome) {
    follow_endings(search, lead, url->path, outcome);
    follow_words(search, lead, url->query, outcome);
    text_t host = url->host;
    text_t bucket = text_cut(&host, '.');
    if (bucket.size && host.size) {
        text_t object =
            arena_format(&search->scratch, "%.*s%.*s", TEXT_ARG(bucket), TEXT_ARG(url->path));
        follow_endings(search, lead, object, outcome);
    }
}

/* Our own logs cannot show that another machine ran what it was sent; theirs may. */
static void follow_handed_off(search_t *search, lead_t lead, const act_t *act) {
    url_t url;
    lead.handed_off = true;
    lead.to_us += lead.to_us == TIME_NONE ? 0 : HANDED_OFF_US;
    if (url_parse(&search->scratch, act->target, &url) && !act->operation) {
        follow_url(search, lead, &url, OUTCOME_UNKNOWN);
    } else {
        follow_words(search, lead, texts_join(&search->scratch, act->words, " "), OUTCOME_UNKNOWN);
    }
}

static void follow_request(search_t *search, lead_t lead, const request_t *request) {
    lead.witnessed = request->arrival == ARRIVAL_REACHED;
    lead.handed_off = request->foothold != INDEX_NONE ||
                      (request->act && request->act->machine == MACHINE_REMOTE);
    if (request->events.count && request->time_us != TIME_NONE) {
        lead.from_us = request->time_us;
        lead.to_us = request->time_us;
        LIST_EACH (uint32_t, event, request->events) {
            int64_t end_us = timeline_end(search->analysis->timeline, *event);
            lead.to_us = end_us > lead.to_us ? end_us : lead.to_us;
        }
    }
    follow_url(search, lead, &request->destination,
               request->logged ? request->outcome : OUTCOME_UNKNOWN);
}

/* Only the first call to show a request id can have been given it; later ones read a copy. */
static void follow_request_ids(search_t *search, lead_t lead, const call_t *call) {
    const event_t *event = analysis_event(search->analysis, call->event);
    texts_t ids = words_of(&search->scratch, event->output, strlen("0123456789abcdef"));
    LIST_EACH (uint32_t, effect, call->effects) {
        const event_t *caused = analysis_event(search->analysis, *effect);
        LIST_EACH (trace_t, trace, caused->traces) {
            if (trace->type == TRACE_REQUEST_ID) {
                LIST_PUSH(&search->scratch, &ids, trace->value);
            }
        }
    }
    LIST_EACH (text_t, id, ids) {
        if (id_is_distinctive(*id) && !map_get(&search->known, *id) &&
            follow(search, lead, MARK_REQUEST, *id, (text_t){0}, OUTCOME_UNKNOWN)) {
            learn(search, *id);
        }
    }
}

static void follow_call(search_t *search, uint32_t index) {
    const analysis_t *analysis = search->analysis;
    const call_t *call = &analysis->calls.items[index];
    lead_t lead = {
        .call = index,
        .from_us = timeline_start(analysis->timeline, call->event),
        .to_us = timeline_end(analysis->timeline, call->event),
        .requests = call->requests.count > 0,
    };
    search->fresh = (texts_t){0};
    hold_credentials(search, lead, &call->secrets_sent, false);
    hold_credentials(search, lead, &call->secrets_seen, true);

    /* Behind a tunnel or a tool such as kubectl, only the call's words say what it asked for. */
    const event_t *event = analysis_event(analysis, call->event);
    bool is_opaque = !call->requests.count &&
                     (event_trace(event, TRACE_SCRIPT).size || event_trace(event, TRACE_CODE).size);
    bool went_out = is_opaque;
    LIST_EACH (uint32_t, number, call->requests) {
        const request_t *request = &analysis->requests.items[*number];
        if (request->arrival != ARRIVAL_STOPPED) {
            follow_request(search, lead, request);
            is_opaque = is_opaque || (request->act && request->act->operation) ||
                        (request->destination.path.size <= 1 && !request->destination.query.size);
            went_out = true;
        }
    }
    if (event->outcome == OUTCOME_REFUSED || !went_out) {
        return;
    }
    LIST_EACH (const act_t *, act, call->unproven) {
        follow_handed_off(search, lead, *act);
    }
    follow_request_ids(search, lead, call);
    if (is_opaque) {
        follow_arguments(search, lead, call);
    }
}

leads_t leads_find(const analysis_t *analysis, const indicators_t *indicators,
                   const digest_t *key) {
    search_t search = {
        .arena = analysis->arena,
        .analysis = analysis,
        .key = key,
        .indicators = indicators,
        .held = arena_alloc(analysis->arena, analysis->sessions.count, sizeof(texts_t)),
    };
    index_sightings(&search);
    for (uint32_t i = 0; i < analysis->calls.count; i++) {
        follow_call(&search, i);
        arena_reset(&search.scratch);
    }
    arena_release(&search.scratch);
    return search.leads;
}
