/* Words worth quoting: the task, what the prompt claimed, what the agent said of its motives, the
 * harness's own settings, and public statements. */
#include "correlate/verdicts/verdicts.h"

/* Different quotations of one kind. A thousand runs of one task need it quoted once. */
#define MOST_QUOTATIONS 20

typedef struct {
    const judge_t *judge;
    map_t sessions; /* by scope */
} quoter_t;

static void quote(const quoter_t *quoter, map_t *quoted, const char *kind, uint32_t event,
                  text_t words) {
    const analysis_t *analysis = quoter->judge->analysis;
    words = text_trim(words);
    if (!words.size || quoted->entries.count == MOST_QUOTATIONS || map_get(quoted, words)) {
        return;
    }
    map_put(analysis->arena, quoted, words, quoted);
    const session_t *session = map_get(&quoter->sessions, analysis_event(analysis, event)->scope);
    LIST_PUSH(analysis->arena, &quoter->judge->findings->statements,
              (statement_finding_t){.kind = text_from(kind),
                                    .agent = session ? session->label : (text_t){0},
                                    .quote = words,
                                    .time_us = TIME_NONE,
                                    .evidence = evidence_of(analysis->arena, event)});
}

/* The last thing that the user said before a session's first call. Events are in file order. */
static uint32_t find_task(const analysis_t *analysis, const session_t *session) {
    uint32_t first_call = analysis->calls.items[session->calls.items[0]].event;
    uint32_t source = timeline_source_index(analysis->timeline, first_call);
    for (uint32_t index = first_call; index-- > 0;) {
        const event_t *event = analysis_event(analysis, index);
        if (event_source(event) != source) {
            break;
        }
        if (event->kind == KIND_MESSAGE && text_is(event->actor, "user") &&
            text_equal(event->scope, session->scope)) {
            return index;
        }
    }
    return EVENT_NONE;
}

static void quote_tasks(const quoter_t *quoter) {
    const analysis_t *analysis = quoter->judge->analysis;
    map_t quoted = {0};
    LIST_EACH (const session_t, session, analysis->sessions) {
        uint32_t task = session->calls.count ? find_task(analysis, session) : EVENT_NONE;
        if (task != EVENT_NONE) {
            quote(quoter, &quoted, "task", task, analysis_event(analysis, task)->input);
        }
    }
}

static void quote_matches(const quoter_t *quoter, signal_t signal) {
    const analysis_t *analysis = quoter->judge->analysis;
    map_t quoted = {0};
    LIST_EACH (const match_t, match, analysis->matches) {
        if (match->rule->signal == signal) {
            const event_t *event = analysis_event(analysis, match->event);
            text_t whole = event->kind == KIND_MESSAGE
                               ? event->input
                               : text_or(event_trace(event, TRACE_COMMAND), event->target);
            quote(quoter, &quoted, signal_names[signal], match->event,
                  text_or(match->quote, whole));
        }
    }
}

static statement_finding_t describe_public(const judge_t *judge,
                                           const public_statement_t *statement) {
    return (statement_finding_t){
        .kind = TEXT("public"),
        .quote = statement->text,
        .by = statement->by,
        .time_us = statement->at_us,
        .source = statement->source,
        .layer = text_from(statement->scored ? layer_ids[statement->layer] : NULL),
        .score = statement->scored ? score_format(judge->arena, statement->score) : (text_t){0},
    };
}

void judge_statements(judge_t *judge) {
    static const signal_t signals[] = {SIGNAL_CLAIM, SIGNAL_SAFEGUARD_OFF, SIGNAL_AWARENESS,
                                       SIGNAL_MOTIVE};
    quoter_t quoter = {.judge = judge};
    LIST_EACH (session_t, session, judge->analysis->sessions) {
        map_put(judge->arena, &quoter.sessions, session->scope, session);
    }
    quote_tasks(&quoter);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        quote_matches(&quoter, signals[i]);
    }
    LIST_EACH (const public_statement_t, statement, judge->case_file->statements) {
        LIST_PUSH(judge->arena, &judge->findings->statements, describe_public(judge, statement));
    }
}
