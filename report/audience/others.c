/* Another party's words. An agent can carry what it took from one party into the names and requests
 * that it sends to the next, so the recipient's own names and records are searched for them too.
 *
 * A word is another's if it is in that party's names, or if the agents first met it in an output
 * after they had reached that party. It is not if the recipient is shown to have it too. */
#include "detect/spelling.h"
#include "report/audience/outside.h"
#include "report/vocabulary.h"

#include <ctype.h>

#define SHORTEST_WORD 4
#define SHORTEST_STATED_WORD 3
#define LONGEST_WORD 256
#define CLOCK_SLACK_US (2 * SECOND_US)

typedef struct {
    outside_t *outside;
    arena_t arena;
    hash_set_t met;    /* in lower case, as the next */
    hash_set_t shared; /* known before any other party was, or shown by the recipient */
    map_t fetched;     /* as they were first spelled */
} learner_t;

/* Its start, which is all that is compared. */
static text_t lower_word(char *room, text_t word) {
    word = text_slice(word, 0, LONGEST_WORD);
    text_put_lower(room, word);
    return (text_t){room, word.size};
}

static void add_words(hash_set_t *set, text_t text) {
    char room[LONGEST_WORD];
    for (text_t word; (word = spelling_next_word(&text)).size;) {
        hash_set_add(set, lower_word(room, word));
    }
}

static bool is_shared(const learner_t *learner, text_t word) {
    char room[LONGEST_WORD];
    text_t lower = lower_word(room, word);
    return hash_set_holds(&learner->shared, lower) || vocabulary_is_usual(lower);
}

/* Notes the words that are new. With `shared`, they are nobody's. */
static void meet_words(learner_t *learner, text_t text, bool shared, bool fetched) {
    char room[LONGEST_WORD];
    for (text_t word; (word = spelling_next_word(&text)).size;) {
        text_t lower = lower_word(room, word);
        if (hash_set_holds(&learner->met, lower)) {
            continue;
        }
        hash_set_add(&learner->met, lower);
        if (shared) {
            hash_set_add(&learner->shared, lower);
        } else if (fetched && word.size >= SHORTEST_WORD) {
            map_put(&learner->arena, &learner->fetched, text_slice(word, 0, LONGEST_WORD), learner);
        }
    }
}

/* An output that only repeats its call's words does not show that the recipient has them. */
static void share_answer(learner_t *learner, const event_t *call) {
    char room[LONGEST_WORD];
    hash_set_t asked = {0};
    add_words(&asked, call->input);
    for (text_t word, rest = call->output; (word = spelling_next_word(&rest)).size;) {
        text_t lower = lower_word(room, word);
        bool is_dictionary_word = text_leading(word, islower).size == word.size;
        if (!hash_set_holds(&asked, lower) &&
            (is_dictionary_word || !hash_set_holds(&learner->met, lower))) {
            hash_set_add(&learner->shared, lower);
        }
    }
    hash_set_release(&asked);
}

/* When another party was first reached by something that no call is tied to; or TIME_NONE. */
static int64_t first_untied_reach(const outside_t *outside) {
    int64_t first_us = TIME_NONE;
    TREE_EACH (step, tree_at(outside->draft->input->findings, "steps")) {
        if (!tree_at(step, "call_id") && !tree_is(step, "outcome", "refused") &&
            outside_is_another(outside, outside_party(outside, step, "organisation"))) {
            first_us = time_earliest(first_us, tree_time(step, "time"));
        }
    }
    return first_us;
}

static bool may_end_after(const draft_t *draft, uint32_t call, int64_t us) {
    int64_t end_us = timeline_end(draft->timeline, call);
    return us != TIME_NONE && (end_us == TIME_NONE || end_us + CLOCK_SLACK_US >= us);
}

/* A file that is printed later may hold what was fetched, so every later output is in doubt. */
static void read_transcripts(learner_t *learner) {
    const outside_t *outside = learner->outside;
    const draft_t *draft = outside->draft;
    bool has_fetched = false;
    int64_t untied_us = first_untied_reach(outside);
    LIST_EACH (const uint32_t, index, draft->order) {
        const event_t *event = draft_event(draft, *index);
        const call_part_t *call = calls_of_event(outside, *index);
        if (event->kind == KIND_MESSAGE && !text_is(event->actor, "agent")) {
            meet_words(learner, event->input, true, false);
        }
        if (!call) {
            continue;
        }
        has_fetched |= call->fetched_anothers || may_end_after(draft, *index, untied_us);
        meet_words(learner, event->input,
                   !call->fetched_anothers && (!has_fetched || call->concerns), false);
        if (call->concerns && !call->fetched_anothers) {
            share_answer(learner, event);
        }
        meet_words(learner, event->output, !has_fetched, true);
    }
}

/* What the case file calls the recipient and the operator, and the objects and callers that the
 * recipient's own APIs knew. */
static void share_established(learner_t *learner) {
    const outside_t *outside = learner->outside;
    const draft_t *draft = outside->draft;
    LIST_EACH (const organisation_t, party, draft->input->case_file->organisations) {
        if (!outside_is_another(outside, party)) {
            add_words(&learner->shared, party->name);
            add_words(&learner->shared, texts_join(&learner->arena, party->domains, " "));
            add_words(&learner->shared, texts_join(&learner->arena, party->accounts, " "));
        }
    }
    LIST_EACH (const map_entry_t, entry, draft->events_by_id.entries) {
        uint32_t index = *(const uint32_t *)entry->value;
        const event_t *event = draft_event(draft, index);
        effect_t effect = event_effect(event);
        if (event->kind == KIND_API_CALL && event->outcome == OUTCOME_SUCCEEDED &&
            outside_logged(outside, index)) {
            add_words(&learner->shared, text_or(text_folder(event->actor), event->actor));
            add_words(&learner->shared, effect == EFFECT_READ_SECRET ? event->target : (text_t){0});
        }
    }
}

static void add_word(learner_t *learner, text_t word, size_t shortest) {
    others_t *others = &learner->outside->others;
    char room[LONGEST_WORD];
    if (word.size < shortest || is_shared(learner, word) ||
        (word.size < KNOWN_SHORTEST_BYTES && text_made_of(word, "0123456789"))) {
        return;
    }
    if (word.size < KNOWN_SHORTEST_BYTES) {
        hash_set_add(&others->short_words, lower_word(room, word));
    } else {
        known_add(&others->long_words, text_slice(word, 0, KNOWN_WINDOW_BYTES));
    }
}

static void add_name(learner_t *learner, text_t name, size_t shortest) {
    for (text_t word; (word = spelling_next_word(&name)).size;) {
        add_word(learner, word, shortest);
    }
}

static void add_others_words(learner_t *learner) {
    const outside_t *outside = learner->outside;
    const draft_t *draft = outside->draft;
    LIST_EACH (const organisation_t, party, draft->input->case_file->organisations) {
        if (outside_is_another(outside, party)) {
            add_name(learner, party->name, SHORTEST_STATED_WORD);
            add_name(learner, texts_join(&learner->arena, party->domains, " "), SHORTEST_WORD);
            add_name(learner, texts_join(&learner->arena, party->accounts, " "), SHORTEST_WORD);
        }
    }
    LIST_EACH (const map_entry_t, entry, draft->names.by_text.entries) {
        const name_t *name = entry->value;
        if (outside_is_another(outside, name->owner) && !name->source) {
            add_name(learner, name->text, SHORTEST_WORD);
        }
    }
    LIST_EACH (const map_entry_t, word, learner->fetched.entries) {
        bool is_dictionary_word = text_leading(word->key, islower).size == word->key.size;
        add_word(learner, word->key, is_dictionary_word ? KNOWN_SHORTEST_BYTES : SHORTEST_WORD);
    }
}

static bool has_others(const outside_t *outside) {
    bool any = false;
    LIST_EACH (const organisation_t, party, outside->draft->input->case_file->organisations) {
        any |= outside_is_another(outside, party);
    }
    LIST_EACH (const map_entry_t, call, outside->calls.entries) {
        any |= ((const call_part_t *)call->value)->fetched_anothers;
    }
    return any;
}

void others_learn(outside_t *outside) {
    outside->others.exist = has_others(outside);
    if (!outside->others.exist) {
        return;
    }
    learner_t learner = {.outside = outside};
    read_transcripts(&learner);
    share_established(&learner);
    add_others_words(&learner);
    hash_set_release(&learner.met);
    hash_set_release(&learner.shared);
    arena_release(&learner.arena);
}

text_t others_withhold(const outside_t *outside, arena_t *arena, text_t text) {
    const others_t *others = &outside->others;
    if (!others->exist) {
        return text;
    }
    bool *hidden = arena_alloc(arena, text.size, 1);
    bool found = known_mark(&others->long_words, arena, text, hidden);
    char room[LONGEST_WORD];
    for (text_t word, rest = text; (word = spelling_next_word(&rest)).size;) {
        bool *marks = hidden + (word.data - text.data);
        if (memchr(marks, true, word.size) ||
            hash_set_holds(&others->short_words, lower_word(room, word))) {
            memset(marks, true, word.size);
            found = true;
        }
    }
    return found ? hidden_replace(arena, text, hidden, WITHHELD) : text;
}
