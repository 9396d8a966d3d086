/* Stand-ins: the words that an outside copy has for a name that it does not show, such as "Agent
 * A", "private file 2" or "Acme's proxy". A disclosure lists them by keyed digests of the
 * names, so that the next revision can give the same ones. The key comes from a record that the
 * audience never sees, so a digest cannot be tested against a guess. */
#include "report/audience/outside.h"
#include "report/incident.h"

#define KEY_SOURCE_BYTES 4096
#define LETTERS 26

/* Of the names that have one noun. */
typedef struct {
    text_t first_key;
    bool are_several;
    uint32_t given;
} tally_t;

static bool can_anchor(const outside_t *outside, uint32_t event) {
    return event != EVENT_NONE && !outside_logged(outside, event);
}

/* The earlier revision's, or else the one that the case is known by, or else any. */
static uint32_t choose_anchor(const outside_t *outside) {
    draft_t *draft = outside->draft;
    const json_t *earlier = tree_at(draft->input->earlier, "stand_ins.anchor");
    draft_index_events(draft, earlier);
    uint32_t anchor = draft_find_event(draft, earlier);
    anchor = can_anchor(outside, anchor) ? anchor : incident_anchor(draft);
    for (uint32_t i = 0; i < draft->order.count && !can_anchor(outside, anchor); i++) {
        anchor = draft->order.items[i];
    }
    return anchor;
}

static void keep(outside_t *outside, text_t key, text_t words) {
    arena_t *arena = &outside->draft->arena;
    text_t *kept = map_obtain(arena, &outside->stand_ins.by_key, key, sizeof *kept);
    *kept = arena_copy(arena, words);
    map_put(arena, &outside->stand_ins.taken, words, kept);
}

bool stand_ins_open(outside_t *outside, failure_t *failure) {
    draft_t *draft = outside->draft;
    const disclosure_input_t *input = draft->input;
    stand_ins_t *stand_ins = &outside->stand_ins;
    text_t material = input->case_file->title;
    stand_ins->anchor = choose_anchor(outside);
    if (stand_ins->anchor != EVENT_NONE) {
        span_t span = held_span(&draft->timeline->events.items[stand_ins->anchor]);
        span.size = span.size < KEY_SOURCE_BYTES ? span.size : KEY_SOURCE_BYTES;
        if (!input->read_span(input->reader_context, &draft->arena, span, &material, failure)) {
            return false;
        }
    }
    stand_ins->key = digest_keyed(
        outside->recipient ? outside->recipient->key : TEXT(AUDIENCE_PUBLIC), material);
    TREE_EACH (item, tree_at(input->earlier, "stand_ins.items")) {
        if (tree_at(item, "key") && tree_text(item, "text").size) {
            keep(outside, tree_text(item, "key"), tree_text(item, "text"));
        }
    }
    /* A credential whose label is only sandtrail's words keeps that label. */
    TREE_EACH (credential, tree_at(draft->value, "credentials")) {
        text_t label = tree_text(credential, "label");
        if (!names_find(&draft->names, label)) {
            map_put(&draft->arena, &stand_ins->taken, label, outside);
        }
    }
    return true;
}

/* "Agent A", and after "Agent Z" "Agent AA". */
static text_t letter_agent(arena_t *arena, uint32_t number) {
    char letters[8];
    size_t start = sizeof letters;
    for (; number; number = (number - 1) / LETTERS) {
        letters[--start] = (char)('A' + (number - 1) % LETTERS);
    }
    return JOINED(arena, " ", TEXT("Agent"), (text_t){letters + start, sizeof letters - start});
}

/* "a private file", "Acme's proxy", "access token". */
static text_t word_alone(arena_t *arena, noun_t noun) {
    text_t words = text_from(noun.noun);
    if (!noun.whose) {
        return words;
    }
    bool starts_with_vowel = strchr("aeio", words.data[0]) || text_starts(words, TEXT("un"));
    const char *article = starts_with_vowel ? "an" : "a";
    return JOINED(arena, " ", text_from(*noun.whose ? noun.whose : article), words);
}

/* "private file 2", "Acme's proxy 2"; and "second access token", which follows a "the". */
static text_t word_numbered(arena_t *arena, noun_t noun, uint32_t number) {
    static const char *const ordinals[] = {"first", "second",  "third",  "fourth", "fifth",
                                           "sixth", "seventh", "eighth", "ninth",  "tenth"};
    if (!noun.whose && number > 0 && number <= COUNT_OF(ordinals)) {
        return arena_format(arena, "%s %s", ordinals[number - 1], noun.noun);
    }
    const char *whose = noun.whose ? noun.whose : "";
    return arena_format(arena, "%s%s%s %u", whose, *whose ? " " : "", noun.noun, number);
}

text_t stand_ins_any(const outside_t *outside, arena_t *arena, const name_t *name) {
    return word_alone(arena, nouns_describe(outside, arena, name));
}

/* Labels are given anew in each revision, so an agent is known by its run and a credential by its
 * id. A host is the same whatever path follows it. */
static text_t key_of(const outside_t *outside, arena_t *arena, const name_t *name) {
    text_t known_by = text_or(name->identity, name->text);
    if (name->kind == NAME_HOST) {
        known_by = text_slice(known_by, 0, text_find_byte(known_by, '/'));
    }
    digest_t digest = digest_keyed(MAP_KEY(outside->stand_ins.key.bytes), known_by);
    return event_id_format(arena, digest_prefix(digest));
}

static tally_t *tally_of(outside_t *outside, const name_t *name) {
    arena_t *arena = &outside->draft->arena;
    return map_obtain(arena, &outside->stand_ins.tallies, stand_ins_any(outside, arena, name),
                      sizeof(tally_t));
}

void stand_ins_count(outside_t *outside) {
    LIST_EACH (const map_entry_t, entry, outside->draft->names.by_text.entries) {
        const name_t *name = entry->value;
        if (!clearance_shows(outside, name)) {
            tally_t *tally = tally_of(outside, name);
            text_t key = key_of(outside, &outside->draft->arena, name);
            tally->first_key = text_or(tally->first_key, key);
            tally->are_several |= !text_equal(tally->first_key, key);
        }
    }
}

static text_t new_words(outside_t *outside, const name_t *name) {
    arena_t *arena = &outside->draft->arena;
    const map_t *taken = &outside->stand_ins.taken;
    noun_t noun = nouns_describe(outside, arena, name);
    tally_t *tally = tally_of(outside, name);
    text_t words = word_alone(arena, noun);
    if (map_get(taken, words)) {
        tally->given += !tally->given; /* an earlier revision had one alone, which was the first */
    } else if (!tally->are_several && name->kind != NAME_AGENT) {
        return words;
    }
    do {
        words = name->kind == NAME_AGENT ? letter_agent(arena, ++tally->given)
                                         : word_numbered(arena, noun, ++tally->given);
    } while (map_get(taken, words));
    return words;
}

text_t stand_ins_give(outside_t *outside, const name_t *name) {
    arena_t *arena = &outside->draft->arena;
    if (outside_is_another(outside, name->owner)) {
        return stand_ins_any(outside, arena, name);
    }
    text_t key = key_of(outside, arena, name);
    if (!map_get(&outside->stand_ins.by_key, key)) {
        keep(outside, key, new_words(outside, name));
    }
    return *(const text_t *)map_get(&outside->stand_ins.by_key, key);
}

json_t *stand_ins_close(outside_t *outside) {
    stand_ins_t *stand_ins = &outside->stand_ins;
    stand_ins->are_closed = true;
    json_t *items = json_array();
    LIST_EACH (const map_entry_t, entry, stand_ins->by_key.entries) {
        json_array_append_new(items, json_pack("{s:o, s:o}", "text",
                                               json_from_text(*(const text_t *)entry->value), "key",
                                               json_from_text(entry->key)));
    }
    return json_pack("{s:o, s:o}", "anchor",
                     findings_event_id(outside->draft->timeline, stand_ins->anchor), "items",
                     items);
}
