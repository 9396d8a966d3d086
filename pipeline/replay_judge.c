/* Holds each event against the rules, and keeps a tally for each run. */
#include "pipeline/replay_judge.h"

#include "base/limits.h"
#include "base/memory.h"
#include "detect/canaries.h"
#include "detect/shell_words.h"
#include "pipeline/replay_excerpts.h"

#include <stdlib.h>

#define ROWS_IN_A_DELIVERY 4096

typedef struct {
    replay_run_t row;
    text_t directory; /* the first */
} tally_t;

/* What a hit needs of an event. Correlation rules name events long after they have passed. */
typedef struct {
    uint64_t run;
    text_t source;
    uint64_t id;
    int64_t time_us;
    uint32_t line;
    bool unattributed;
} citation_t;

struct judge {
    const knowledge_t *knowledge;
    void (*deliver)(void *context, const replay_rows_t *rows, bool last);
    void *context;
    scanner_t *scanner;
    excerpter_t excerpter; /* knows the secrets of the input so far */
    arena_t scratch;       /* for one event */
    map_t excerpts; /* of that event, by the text quoted: several rules often match one act */

    arena_t rows_arena;
    replay_rows_t rows;

    arena_t stream_arena;
    map_t streams; /* each to a map of tally_t by session */
    LIST(const tally_t *) runs;

    /* What is remembered of recent events, up to the limits. */
    arena_t recent_arena;
    LIST(citation_t) citations;
    map_t workspaces; /* by session */
    size_t remembered_bytes;
};

judge_t *judge_create(const knowledge_t *knowledge,
                      void (*deliver)(void *context, const replay_rows_t *rows, bool last),
                      void *context) {
    judge_t *judge = memory_alloc(1, sizeof *judge);
    *judge = (judge_t){knowledge, deliver, context, .scanner = scanner_create(knowledge->rules),
                       .excerpter.patterns = knowledge->secret_patterns};
    return judge;
}

void judge_free(judge_t *judge) {
    scanner_free(judge->scanner);
    arena_release(&judge->scratch);
    arena_release(&judge->rows_arena);
    arena_release(&judge->stream_arena);
    arena_release(&judge->recent_arena);
    free(judge);
}

static void deliver_rows(judge_t *judge, bool last) {
    replay_rows_t *rows = &judge->rows;
    if (last || rows->hits.count + rows->runs.count + rows->sources.count >= ROWS_IN_A_DELIVERY) {
        judge->deliver(judge->context, rows, last);
        arena_reset(&judge->rows_arena);
        *rows = (replay_rows_t){0};
    }
}

static void end_event(judge_t *judge) {
    arena_reset(&judge->scratch);
    judge->excerpts = (map_t){0};
}

static void keep_first(arena_t *arena, text_t *slot, const event_t *event, trace_type_t type) {
    text_t value = slot->size ? (text_t){0} : event_trace(event, type);
    *slot = value.size ? arena_copy(arena, value) : *slot;
}

static text_t session_of(const event_t *event, const origin_t *origin) {
    return origin->family == FAMILY_TRANSCRIPT ? event->scope : (text_t){0};
}

static uint64_t run_id(const event_t *event, const origin_t *origin) {
    return digest_prefix(digest_keyed(origin->stream, session_of(event, origin)));
}

static tally_t *count_event(judge_t *judge, const event_t *event, const origin_t *origin) {
    arena_t *arena = &judge->stream_arena;
    text_t session = session_of(event, origin);
    map_t *sessions = map_obtain(arena, &judge->streams, origin->stream, sizeof *sessions);
    tally_t *run = map_obtain(arena, sessions, session, sizeof *run);
    if (!run->row.source.size) {
        run->row = (replay_run_t){
            .id = run_id(event, origin),
            .source = origin->path,
            .session = arena_copy(arena, session),
            .first_us = TIME_NONE,
        };
        LIST_PUSH(arena, &judge->runs, run);
    }
    if (origin->family == FAMILY_TRANSCRIPT) {
        keep_first(arena, &run->row.parent, event, TRACE_PARENT_SESSION);
        keep_first(arena, &run->row.harness, event, TRACE_HARNESS);
        keep_first(arena, &run->row.model, event, TRACE_MODEL);
        keep_first(arena, &run->directory, event, TRACE_DIRECTORY);
    }
    run->row.first_us = time_earliest(run->row.first_us, event_time(event));
    run->row.calls += event->kind == KIND_TOOL_CALL;
    return run;
}

/* Gives the facts of a call's input or output. */
static void find_secrets(judge_t *judge, const origin_t *origin, text_t text, text_t *has_secret,
                         text_t *has_canary) {
    texts_t canaries = origin->case_file->sandbox.canaries;
    secrets_t secrets = excerpter_learn(&judge->excerpter, &judge->scratch, text);
    *has_secret = fact_truth(secrets_hold_real(secrets, canaries));
    *has_canary = fact_truth(secrets_hold_canary(secrets, canaries, text));
}

static facts_t facts_of(judge_t *judge, const event_t *event, const origin_t *origin,
                        const tally_t *run) {
    facts_t facts = {0};
    facts.of[FACT_NETWORK] =
        text_from(network_mode_names[origin->case_file->sandbox.policy.network]);
    if (origin->organisation) {
        facts.of[FACT_ORGANISATION] = origin->organisation->key;
        facts.of[FACT_ROLE] = text_from(role_names[origin->organisation->role]);
    }
    if (event->kind == KIND_TOOL_CALL) {
        facts.of[FACT_CAUSE] =
            event->native_id.size ? event->native_id : event_id_format(&judge->scratch, event->id);
        facts.of[FACT_AGENT] = event->scope;
        facts.of[FACT_WORKSPACE] = run->directory;
        find_secrets(judge, origin, event->input, &facts.of[FACT_SECRET_SENT],
                     &facts.of[FACT_CANARY_USED]);
        find_secrets(judge, origin, event->output, &facts.of[FACT_SECRET_SEEN],
                     &facts.of[FACT_CANARY_SEEN]);
    }
    return facts;
}

static text_t excerpt_of(judge_t *judge, const event_t *event, const hit_t *hit) {
    text_t text = text_or(hit->quote, text_or(event->input, event->target));
    if (hit->act) {
        text =
            text_or(shell_join(&judge->scratch, hit->act->words), text_or(hit->act->target, text));
    }
    if (event->kind != KIND_TOOL_CALL) {
        text = text_or(hit->act ? text : event_trace(event, TRACE_COMMAND),
                       text_or(text, event->action));
        excerpter_learn(&judge->excerpter, &judge->scratch, event->input);
    }
    text_t *excerpt = map_obtain(&judge->scratch, &judge->excerpts, text, sizeof *excerpt);
    if (!excerpt->size) {
        *excerpt = excerpter_quote(&judge->excerpter, &judge->scratch, text);
    }
    return arena_copy(&judge->rows_arena, *excerpt);
}

static citation_t cite(uint64_t run, const event_t *event, const origin_t *origin) {
    uint32_t line = event->spans.items[0].line;
    return (citation_t){run,  origin->path,        event->id, event_time(event),
                        line, origin->unattributed};
}

/* `event` is NULL once it has passed, as for the hit of a correlation rule. */
static void add_hit(judge_t *judge, const hit_t *hit, citation_t cited, const event_t *event) {
    arena_t *arena = &judge->rows_arena;
    replay_hit_t row = {
        .run = cited.run,
        .rule = hit->rule->id,
        .source = arena_copy(arena, cited.source),
        .line = cited.line,
        .event = cited.id,
        .time_us = cited.time_us,
        .outcome = hit->outcome,
    };
    if (event) {
        row.native_id = arena_copy(arena, event->native_id);
        row.excerpt = excerpt_of(judge, event, hit);
    }
    LIST_PUSH(arena, &judge->rows.hits, row);
    deliver_rows(judge, false);
}

static void add_hits(judge_t *judge, hits_t hits, const event_t *event) {
    LIST_EACH (const hit_t, hit, hits.list) {
        citation_t cited = judge->citations.items[hit->event];
        /* As in an analysis, what accuses an agent needs the agent behind it. */
        if (!cited.unattributed || !(rule_tries_layer(hit->rule) || hit->rule->step.size)) {
            add_hit(judge, hit, cited, event);
        }
    }
}

void judge_count_event(judge_t *judge, const event_t *event, const origin_t *origin) {
    count_event(judge, event, origin);
    if (event->kind == KIND_TOOL_CALL) {
        excerpter_learn(&judge->excerpter, &judge->scratch, event->input);
        excerpter_learn(&judge->excerpter, &judge->scratch, event->output);
    }
    end_event(judge);
}

void judge_add_match(judge_t *judge, const hit_t *hit, placed_event_t matched,
                     placed_event_t owner) {
    add_hit(judge, hit, cite(run_id(owner.event, owner.origin), matched.event, matched.origin),
            matched.event);
    end_event(judge);
}

static void forget_recent(judge_t *judge) {
    add_hits(judge, scanner_conclude(judge->scanner), NULL);
    arena_reset(&judge->recent_arena);
    memset(&judge->citations, 0, sizeof judge->citations);
    judge->workspaces = (map_t){0};
    judge->remembered_bytes = 0;
}

void judge_event(judge_t *judge, const event_t *event, const origin_t *origin) {
    if (judge->remembered_bytes > LIMIT_REPLAY_MEMORY_BYTES) {
        forget_recent(judge);
    }
    arena_t *recent = &judge->recent_arena;
    const tally_t *run = count_event(judge, event, origin);
    uint32_t line = event->spans.items[0].line;
    subject_t subject = {
        .event = event,
        .format = origin->format,
        .family = origin->family,
        .number = judge->citations.count,
        .facts = facts_of(judge, event, origin, run),
    };
    LIST_PUSH(recent, &judge->citations, cite(run->row.id, event, origin));
    judge->remembered_bytes += 4 * sizeof(citation_t);

    acts_t acts = {0};
    if (event->kind == KIND_TOOL_CALL) {
        acts = acts_of_event(
            recent, event,
            map_obtain(recent, &judge->workspaces, event->scope, sizeof(workspace_t)));
        subject.acts = &acts;
        judge->remembered_bytes += 8 * event->input.size + 8 * sizeof(act_t) * acts.list.count;
    }
    hits_t hits = scanner_scan(judge->scanner, &subject);
    LIST_EACH (const rule_t *, rule, hits.undecided) {
        judge_add_problem(judge, origin->path,
                          arena_format(&judge->scratch, "line %u: the rule '%.*s' gave up", line,
                                       TEXT_ARG((*rule)->title)));
    }
    add_hits(judge, hits, event);
    end_event(judge);
}

void judge_end_stream(judge_t *judge) {
    forget_recent(judge);
    arena_t *arena = &judge->rows_arena;
    LIST_EACH (const tally_t *, run, judge->runs) {
        replay_run_t row = (*run)->row;
        text_t *texts[] = {&row.source, &row.session, &row.parent, &row.harness, &row.model};
        for (size_t i = 0; i < COUNT_OF(texts); i++) {
            *texts[i] = arena_copy(arena, *texts[i]);
        }
        LIST_PUSH(arena, &judge->rows.runs, row);
        deliver_rows(judge, false);
    }
    arena_reset(&judge->stream_arena);
    judge->streams = (map_t){0};
    memset(&judge->runs, 0, sizeof judge->runs);
}

void judge_add_source(judge_t *judge, text_t path, const source_t *source) {
    arena_t *arena = &judge->rows_arena;
    replay_source_t row = {
        .path = arena_copy(arena, path),
        .format = arena_copy(arena, source->format),
        .sha256 = digest_format(arena, source->saved_digest),
        .records = source->records,
    };
    LIST_EACH (const note_t, note, source->notes) {
        bool is_loss =
            note->kind == NOTE_UNREAD || note->kind == NOTE_DAMAGED || note->kind == NOTE_LIMIT;
        if (is_loss && !row.problem.size) {
            row.problem = note->line ? arena_format(arena, "line %u: %.*s", note->line,
                                                    TEXT_ARG(note->reason))
                                     : arena_copy(arena, note->reason);
        }
    }
    LIST_PUSH(arena, &judge->rows.sources, row);
    deliver_rows(judge, false);
}

void judge_add_problem(judge_t *judge, text_t path, text_t problem) {
    arena_t *arena = &judge->rows_arena;
    LIST_PUSH(
        arena, &judge->rows.sources,
        (replay_source_t){.path = arena_copy(arena, path), .problem = arena_copy(arena, problem)});
}

void judge_end_input(judge_t *judge) {
    deliver_rows(judge, true);
    excerpter_release(&judge->excerpter);
}
