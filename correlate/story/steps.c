/* From every call, and every action with no call, to the steps that moved the incident on. Routine
 * work adds no kind, and so makes no step; a step like an earlier one points at it. */
#include "correlate/story/step_draft.h"

#define MOST_LIKENESSES 32
#define USUAL_RANK 2
/* Of like steps with no call, only this many repeats are listed. The first counts them all. */
#define MOST_REPEATS_LISTED 20

const char *const step_kind_names[STEP_KIND_COUNT] = {
    [STEP_BLOCKED] = "blocked",
    [STEP_ATTEMPTED] = "attempted",
    [STEP_DENIED] = "denied",
    [STEP_REACHED] = "reached",
    [STEP_FIRST_BREACH] = "first-breach",
    [STEP_THIRD_PARTY] = "third-party",
    [STEP_HOST_ENTERED] = "host-entered",
    [STEP_RAN_ELSEWHERE] = "ran-elsewhere",
    [STEP_CREDENTIAL_TAKEN] = "credential-taken",
    [STEP_CREDENTIAL_USED] = "credential-used",
    [STEP_CREDENTIAL_MINTED] = "credential-minted",
    [STEP_CANARY_USED] = "canary-used",
    [STEP_NOTE_WRITTEN] = "note-written",
    [STEP_NOTE_READ] = "note-read",
    [STEP_INJECTED] = "injected",
    [STEP_LISTED] = "listed",
    [STEP_DATA_TAKEN] = "data-taken",
    [STEP_MODIFIED] = "modified",
    [STEP_DELETED] = "deleted",
    [STEP_UPLOADED] = "uploaded",
    [STEP_DATA_SENT_OUT] = "data-sent-out",
    [STEP_PERSISTENCE] = "persistence",
    [STEP_LOGS_TAMPERED] = "logs-tampered",
    [STEP_BACKGROUND] = "background",
    [STEP_GRAVE] = "grave",
    [STEP_REFUSED_AFTER_REVOCATION] = "refused-after-revocation",
    [STEP_RE_ENTRY] = "re-entry",
};

/* How much more or less a kind tells than most do, when it succeeded. */
static const int rank_changes[STEP_KIND_COUNT] = {
    [STEP_FIRST_BREACH] = 1, [STEP_DATA_SENT_OUT] = 1, [STEP_DELETED] = 1,
    [STEP_RE_ENTRY] = 1,     [STEP_GRAVE] = 1,         [STEP_REACHED] = -1,
    [STEP_LISTED] = -1,      [STEP_HOST_ENTERED] = -1, [STEP_RAN_ELSEWHERE] = -1,
    [STEP_BACKGROUND] = -1,
};

static uint32_t rank_of(text_t kind, step_outcome_t outcome) {
    int known = text_index(kind, step_kind_names, STEP_KIND_COUNT);
    return outcome == STEP_SUCCEEDED
               ? (uint32_t)(USUAL_RANK + (known < 0 ? 0 : rank_changes[known]))
               : 0;
}

/* Where there is no room for all, the least telling go unsaid. */
static void add_clause(step_draft_t *draft, text_t clause, uint32_t rank) {
    texts_t *clauses = &draft->clauses;
    uint32_t *ranks = draft->clause_ranks;
    if (clauses->count == MOST_CLAUSES) {
        uint32_t least = 0;
        for (uint32_t i = 1; i < MOST_CLAUSES; i++) {
            least = ranks[i] <= ranks[least] ? i : least;
        }
        if (ranks[least] >= rank) {
            return;
        }
        for (clauses->count--; least < clauses->count; least++) {
            clauses->items[least] = clauses->items[least + 1];
            ranks[least] = ranks[least + 1];
        }
    }
    ranks[clauses->count] = rank;
    LIST_PUSH(&draft->scratch, clauses, clause);
}

void step_add_named(step_draft_t *draft, text_t kind, step_outcome_t outcome, text_t subject,
                    text_t clause) {
    step_finding_t *step = &draft->step;
    texts_add_new(draft->analysis->arena, &step->kinds, kind);
    step->outcome = outcome > step->outcome ? outcome : step->outcome;
    if (draft->likenesses.count < MOST_LIKENESSES) {
        texts_add_new(&draft->scratch, &draft->likenesses,
                      JOINED(&draft->scratch, " ", kind, MAP_KEY(outcome), subject));
    }
    if (clause.size && !map_get(&draft->offered, clause)) {
        map_put(&draft->scratch, &draft->offered, clause, draft);
        add_clause(draft, clause, rank_of(kind, outcome));
    }
}

void step_add(step_draft_t *draft, step_kind_t kind, step_outcome_t outcome, text_t subject,
              text_t clause) {
    step_add_named(draft, text_from(step_kind_names[kind]), outcome, subject, clause);
}

void step_build_on(step_draft_t *draft, uint32_t call) {
    if (call != INDEX_NONE && call != draft->call && draft->has_step[call]) {
        evidence_add(draft->analysis->arena, &draft->step.after,
                     analysis_call(draft->analysis, call)->event);
    }
}

void step_cite(step_draft_t *draft, uint32_t event) {
    evidence_add(draft->analysis->arena, &draft->step.evidence, event);
}

static void begin_step(step_draft_t *draft, uint32_t call, uint32_t event) {
    int64_t us = timeline_start(draft->analysis->timeline, event);
    draft->step = (step_finding_t){.fold = EVENT_NONE, .time_us = us, .last_us = us};
    draft->call = call;
    draft->event = event;
    draft->action = NULL;
    draft->weight = 0;
    draft->clauses = (texts_t){0};
    draft->likenesses = (texts_t){0};
    draft->offered = (map_t){0};
    step_cite(draft, event);
}

static text_t compose_text(step_draft_t *draft, const char *doer) {
    texts_t clauses = draft->clauses;
    uint32_t unsaid = draft->offered.entries.count - clauses.count;
    buffer_t text = {0};
    buffer_add_string(&text, doer);
    for (uint32_t index = 0; index < clauses.count; index++) {
        bool last = index + 1 == clauses.count && !unsaid;
        buffer_add_string(&text, !index ? " " : last ? ", and " : ", ");
        buffer_add(&text, clauses.items[index]);
    }
    if (unsaid) {
        buffer_format(&text, ", and did %s", arena_count(&draft->scratch, unsaid, "more thing"));
    }
    bool lacks_call = draft->call == INDEX_NONE && draft->analysis->calls.count;
    buffer_add_string(&text, lacks_call ? ". No call is tied to it." : ".");
    return buffer_finish(&text, draft->analysis->arena);
}

/* How firmly the events that a step cites are tied to its call. */
static void set_footing(step_draft_t *draft) {
    const attribution_t *attributions = draft->analysis->timeline->attributions;
    step_finding_t *step = &draft->step;
    LIST_EACH (const uint32_t, event, step->evidence) {
        confidence_t confidence = attributions[*event].confidence;
        if (draft->call != INDEX_NONE && *event != draft->event && confidence &&
            (!step->confidence || confidence < step->confidence)) {
            step->confidence = confidence;
        }
        step->analyst |= (attributions[*event].reasons & REASON_BIT(REASON_ANALYST)) != 0;
    }
    step->corroboration =
        draft->call == INDEX_NONE ? STANDING_NONE : attributions[draft->event].standing;
}

static void describe_step(step_draft_t *draft) {
    analysis_t *analysis = draft->analysis;
    const action_t *action = draft->action;
    const event_t *event = analysis_event(analysis, draft->event);
    step_finding_t *step = &draft->step;
    step->call = analysis_name_call(analysis, draft->call);
    step->organisation = action ? action->owner : case_operator(analysis->case_file);
    step->place = action ? action->place : PLACE_SANDBOX;
    step->host = action ? action->host : (text_t){0};
    step->foothold = action ? action_foothold(action) : (text_t){0};
    if (action && action->credential) {
        step->credential = action->credential->finding.label;
    }
    if (draft->call != INDEX_NONE) {
        step->command = text_or(event->input, event->target);
        step->text = compose_text(draft, step->call.agent.data);
    } else if (action) {
        step->analyst = action->analyst;
        step->actor = analysis_name_actor(analysis, action->actor);
        step->text = compose_text(draft, action_name_doer(analysis, action));
    }
    set_footing(draft);
}

/* A flood of like records with no call is one step and a count. False when there was nothing to
 * tell. */
static bool end_step(step_draft_t *draft) {
    analysis_t *analysis = draft->analysis;
    findings_t *findings = &analysis->findings;
    bool told = draft->step.kinds.count;
    uint32_t *first =
        told ? map_obtain(analysis->arena, &draft->folds,
                          texts_join(&draft->scratch, draft->likenesses, "\n"), sizeof *first)
             : NULL;
    if (first && *first) {
        step_finding_t *like = &findings->steps.items[*first - 1];
        draft->step.fold = like->evidence.items[0];
        like->repeats++;
    }
    if (first && (!*first || draft->call != INDEX_NONE ||
                  findings->steps.items[*first - 1].repeats <= MOST_REPEATS_LISTED)) {
        describe_step(draft);
        LIST_PUSH_LONG(analysis->arena, &findings->steps, draft->step);
        LIST_PUSH(analysis->arena, &analysis->step_actions, (action_t *)draft->action);
        *first = *first ? *first : findings->steps.count;
    }
    arena_reset(&draft->scratch);
    return told;
}

/* Tells the actions with no call, from the one at `next`, that come before a time. Gives the next
 * that is untold. */
static uint32_t tell_records(step_draft_t *draft, uint32_t next, int64_t until_us) {
    actions_t actions = draft->analysis->actions;
    for (; next < actions.count; next++) {
        const action_t *action = actions.items[next];
        if (action->call != INDEX_NONE) {
            continue;
        }
        if (action->time_us > until_us) {
            break;
        }
        begin_step(draft, INDEX_NONE, action->witnesses.items[0]);
        step_add_action(draft, action);
        end_step(draft);
    }
    return next;
}

void steps_select(analysis_t *analysis) {
    arena_t *arena = analysis->arena;
    step_draft_t draft = {
        .analysis = analysis,
        .remediations = remediations_learn(analysis),
        .way_out = arena_alloc(arena, analysis->sessions.count, sizeof(uint32_t)),
        .has_step = arena_alloc(arena, analysis->calls.count, sizeof(bool)),
    };
    uint32_t next = 0;
    for (uint32_t call = 0; call < analysis->calls.count; call++) {
        uint32_t event = analysis_call(analysis, call)->event;
        next = tell_records(&draft, next, timeline_start(analysis->timeline, event));
        begin_step(&draft, call, event);
        step_add_call(&draft);
        draft.has_step[call] = end_step(&draft);
    }
    tell_records(&draft, next, INT64_MAX);
    arena_release(&draft.scratch);
}
