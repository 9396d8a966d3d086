/* Turning an event into views, trying on each the rules that the prefilter chooses, and keeping
 * what correlations need. */
#include "base/memory.h"
#include "detect/act_outcome.h"
#include "detect/sigma/correlation.h"
#include "detect/sigma/judge.h"
#include "detect/sigma/shortlist.h"

#include <stdlib.h>

/* A rule's best match so far in the event being scanned. */
typedef struct {
    uint64_t scan; /* the scan that the rest belongs to */
    uint32_t hit;
    bool matched;
    bool undecided;
} progress_t;

struct scanner {
    const ruleset_t *rules;
    bool shows_all;
    arena_t lasting;
    arena_t per_run; /* until the next conclusion */
    arena_t per_event;

    view_t view;
    choice_t choice;
    shortlists_t shortlists;
    seen_t *seen;           /* for each log source in use */
    progress_t *progress;   /* for each rule */
    sightings_t *sightings; /* for each rule */
    uint64_t scan;
    hits_t hits;
};

scanner_t *scanner_create(const ruleset_t *ruleset) {
    scanner_t *scanner = memory_alloc(1, sizeof *scanner);
    arena_t *arena = &scanner->lasting;
    uint32_t count = ruleset->ready.count;
    scanner->rules = ruleset;
    scanner->view.arena = &scanner->per_event;
    scanner->view.cache =
        arena_alloc(arena, ruleset->logsources.columns.entries.count, sizeof(cached_t));
    scanner->choice.rules = arena_alloc(arena, count, sizeof(uint32_t));
    scanner->choice.chosen_for = arena_alloc(arena, count, sizeof(uint64_t));
    scanner->choice.found_in = arena_alloc(arena, count, sizeof(uint64_t));
    scanner->seen = arena_alloc(arena, ruleset->logsources_used.count, sizeof(seen_t));
    scanner->progress = arena_alloc(arena, count, sizeof(progress_t));
    scanner->sightings = arena_alloc(arena, count, sizeof(sightings_t));
    return scanner;
}

scanner_t *scanner_create_for_examples(const ruleset_t *rules) {
    scanner_t *scanner = scanner_create(rules);
    scanner->shows_all = true;
    return scanner;
}

void scanner_free(scanner_t *scanner) {
    arena_release(&scanner->lasting);
    arena_release(&scanner->shortlists.arena);
    arena_release(&scanner->per_run);
    arena_release(&scanner->per_event);
    free(scanner);
}

static bool gives_hits(const scanner_t *scanner, const compiled_t *compiled) {
    return !compiled->watched || compiled->generates || scanner->shows_all;
}

static bool ends_sentence(text_t text, size_t at) {
    char byte = text.data[at];
    bool spaced = at + 1 == text.size || text.data[at + 1] == ' ' || text.data[at + 1] == '\n';
    return byte == '\n' || (spaced && (byte == '.' || byte == '!' || byte == '?'));
}

/* The sentence of `text` in which its end, `rest`, starts. */
static text_t sentence_at(text_t text, text_t rest) {
    size_t start = text.size - rest.size;
    size_t end = start;
    while (start && !ends_sentence(text, start - 1)) {
        start--;
    }
    while (end < text.size && !ends_sentence(text, end)) {
        end++;
    }
    return text_trim(text_slice(text, start, end + 1));
}

static text_t quote_of(const view_t *view, const rule_t *rule) {
    const event_t *event = view->subject->event;
    if (rule->signal == SIGNAL_INSTRUCTION && view->in_output.size) {
        return sentence_at(event->output, view->in_output);
    }
    return event->kind == KIND_MESSAGE && view->in_input.size
               ? sentence_at(event->input, view->in_input)
               : (text_t){0};
}

static void add_sighting(scanner_t *scanner, const compiled_t *compiled, outcome_t outcome) {
    arena_t *arena = &scanner->per_run;
    const subject_t *subject = scanner->view.subject;
    if (event_time(subject->event) == TIME_NONE) {
        return;
    }
    sighting_t sighting = {
        .time_us = event_time(subject->event) - subject->offset_us,
        .position = subject->position,
        .serial = scanner->view.serial,
        .values = arena_alloc(arena, compiled->kept.count, sizeof(text_t)),
        .outcome = outcome,
    };
    LIST_PUSH(arena, &sighting.events, subject->number);
    for (uint32_t i = 0; i < compiled->kept.count; i++) {
        cells_t cells = view_cells(&scanner->view, compiled->kept.items[i].column);
        sighting.values[i] = cells.count ? arena_copy(arena, cells.items[0].text) : (text_t){0};
    }
    LIST_PUSH(arena, &scanner->sightings[compiled->number], sighting);
}

static void record_match(scanner_t *scanner, const compiled_t *compiled, progress_t *progress) {
    view_t *view = &scanner->view;
    hit_t hit = {.rule = &compiled->rule, .event = view->subject->number, .act = view->act};
    hit.quote = quote_of(view, &compiled->rule);
    hit.outcome = judge_match(compiled, view);
    if (compiled->watched && !progress->matched) {
        add_sighting(scanner, compiled, hit.outcome);
        scanner->hits.kept = hit;
    }
    if (gives_hits(scanner, compiled) && !progress->matched) {
        progress->hit = scanner->hits.list.count;
        LIST_PUSH(&scanner->per_event, &scanner->hits.list, hit);
    } else if (gives_hits(scanner, compiled)) {
        hit_t *earlier = &scanner->hits.list.items[progress->hit];
        if (outcome_combine(earlier->outcome, hit.outcome) != earlier->outcome) {
            *earlier = hit;
        }
    }
    progress->matched = true;
}

static void try_rules(scanner_t *scanner, const prefilter_t *prefilter) {
    scanner->choice.count = 0;
    prefilter_choose(prefilter, &scanner->view, &scanner->choice);
    for (uint32_t i = 0; i < scanner->choice.count; i++) {
        const compiled_t *compiled = scanner->rules->ready.items[scanner->choice.rules[i]];
        int machine = scanner->view.machine;
        if (machine != MACHINE_NONE && !(compiled->rule.machines & 1U << machine)) {
            continue;
        }
        scanner->view.in_input = scanner->view.in_output = (text_t){0};
        truth_t truth = test_run(compiled->test, &scanner->view);
        if (truth == TRUTH_NO) {
            continue;
        }
        progress_t *progress = &scanner->progress[compiled->number];
        if (progress->scan != scanner->scan) {
            *progress = (progress_t){.scan = scanner->scan};
        }
        if (truth == TRUTH_YES) {
            record_match(scanner, compiled, progress);
        } else if (!progress->undecided) {
            progress->undecided = true;
            LIST_PUSH(&scanner->per_event, &scanner->hits.undecided, &compiled->rule);
        }
    }
}

static void try_records(scanner_t *scanner, const logsource_t *logsource) {
    fields_t fields = event_fields(&scanner->per_event, scanner->view.subject->event);
    uint32_t start = 0;
    for (uint32_t end = 1; end <= fields.count; end++) {
        if (end == fields.count || text_equal(fields.items[end].name, logsource->record_field)) {
            view_turn_to_record(&scanner->view, (fields_t){fields.items + start, end - start, 0});
            try_rules(scanner, &logsource->prefilter);
            start = end;
        }
    }
}

/* Tries every log source that sees the view as it now stands. */
static void try_view(scanner_t *scanner) {
    const view_t *view = &scanner->view;
    for (uint32_t i = 0; i < scanner->rules->logsources_used.count; i++) {
        const logsource_t *logsource = scanner->rules->logsources_used.items[i];
        seen_t seen = scanner->seen[i];
        bool sees_act = view->act_kind != ACT_NONE && (seen.acts & (1U << view->act_kind));
        if (sees_act || (seen.whole && !view->act && !logsource->record_field.size)) {
            try_rules(scanner, &logsource->prefilter);
        }
    }
}

static void try_acts(scanner_t *scanner) {
    view_t *view = &scanner->view;
    const event_t *event = view->subject->event;
    if (scanner_sees_acts(event) && !view->subject->acts) {
        view->acts = acts_of_process(&scanner->per_event, scanner->rules->programs, event,
                                     view->subject->handoff);
    }
    LIST_EACH (const act_t, act, view->acts.list) {
        if (!act->handoff || !act->handoff->may_not_run) {
            view_turn_to_act(view, act);
            try_view(scanner);
        }
    }
}

static int compare_hits(const void *left, const void *right) {
    const compiled_t *a = (const compiled_t *)((const hit_t *)left)->rule;
    const compiled_t *b = (const compiled_t *)((const hit_t *)right)->rule;
    return COMPARE(a->number, b->number);
}

static void begin(scanner_t *scanner) {
    arena_reset(&scanner->per_event);
    scanner->hits = (hits_t){0};
    scanner->scan++;
}

static void try_every_view(scanner_t *scanner, const subject_t *subject) {
    const ruleset_t *rules = scanner->rules;
    for (uint32_t i = 0; i < rules->logsources_used.count; i++) {
        scanner->seen[i] = logsource_sees(rules->logsources_used.items[i], subject);
    }
    try_view(scanner);
    for (uint32_t i = 0; i < rules->logsources_used.count; i++) {
        if (scanner->seen[i].whole && rules->logsources_used.items[i]->record_field.size) {
            try_records(scanner, rules->logsources_used.items[i]);
        }
    }
    try_acts(scanner);
}

hits_t scanner_scan(scanner_t *scanner, const subject_t *subject) {
    begin(scanner);
    view_open(&scanner->view, subject);
    const prefilter_t *shortlist =
        shortlist_for(&scanner->shortlists, scanner->rules, &scanner->view);
    if (shortlist) {
        try_rules(scanner, shortlist);
    } else {
        try_every_view(scanner, subject);
    }
    LIST_SORT(&scanner->hits.list, compare_hits);
    return scanner->hits;
}

void scanner_absorb(scanner_t *scanner, const scanner_t *later) {
    for (uint32_t rule = 0; rule < scanner->rules->ready.count; rule++) {
        LIST_EACH (const sighting_t, theirs, later->sightings[rule]) {
            sighting_t sighting = *theirs;
            sighting.serial += scanner->view.serial;
            LIST_PUSH(&scanner->per_run, &scanner->sightings[rule], sighting);
        }
    }
    scanner->view.serial += later->view.serial;
}

static void add_correlation_hit(scanner_t *scanner, const rule_t *rule, const sighting_t *found) {
    hit_t hit = {.rule = rule, .outcome = found->outcome};
    LIST_EACH (const uint32_t, event, found->events) {
        LIST_PUSH(&scanner->per_event, &hit.events, *event);
        hit.event = *event;
    }
    LIST_PUSH(&scanner->per_event, &scanner->hits.list, hit);
}

hits_t scanner_conclude(scanner_t *scanner) {
    begin(scanner);
    LIST_EACH (compiled_t *const, each, scanner->rules->ready) {
        const compiled_t *compiled = *each;
        if (!compiled->correlation) {
            continue;
        }
        sightings_t found =
            correlation_find(&scanner->per_run, compiled->correlation, scanner->sightings);
        scanner->sightings[compiled->number] = found;
        for (uint32_t i = 0; gives_hits(scanner, compiled) && i < found.count; i++) {
            add_correlation_hit(scanner, &compiled->rule, &found.items[i]);
        }
    }
    memset(scanner->sightings, 0, scanner->rules->ready.count * sizeof(sightings_t));
    arena_reset(&scanner->per_run);
    return scanner->hits;
}
