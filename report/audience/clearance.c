/* Which names an outside copy shows. The public sees only those of organisations and of programs
 * that anyone can install. An organisation also sees its own, and the operator's hosts; and since
 * an agent may have chosen even those, only their words that are plain or are in its own records.
 */
#include "detect/spelling.h"
#include "report/audience/outside.h"
#include "report/vocabulary.h"

#define LONGEST_NAME 1024

static bool is_all_logged(const outside_t *outside, const json_t *item) {
    bool all = tree_count(item, "evidence") > 0;
    TREE_EACH (id, tree_at(item, "evidence")) {
        all = all && outside_logged(outside, draft_find_event(outside->draft, id));
    }
    return all;
}

static bool tells_of_a_client(name_kind_t kind) {
    return kind == NAME_ADDRESS || kind == NAME_CLIENT || kind == NAME_ACCOUNT ||
           kind == NAME_CREDENTIAL;
}

/* A name that nobody owns is the recipient's to know if it is where its own data went, or is what
 * its own finding is about. */
static text_t claim_name(void *context, arena_t *arena, const string_site_t *site, text_t text) {
    (void)arena;
    const outside_t *outside = context;
    const json_field_t *field = site->field;
    name_t *name =
        field->sensitivity == SENSITIVITY_NAME ? names_find(&outside->draft->names, text) : NULL;
    if (!name) {
        return text;
    }
    text_t member = text_from(field->name);
    bool is_own = outside_is_recipient(outside, outside_party(outside, site->item, "organisation"));
    bool is_unowned_credential =
        text_is(text_from(site->outer ? site->outer->field->name : ""), "credentials") &&
        !name->owner && text_listed(member, "label id");
    name->is_recipients |=
        is_unowned_credential ||
        (is_own && text_listed(member, "what where principal right grantee operation")) ||
        (is_own && !name->owner && text_listed(member, "host destination"));
    name->is_logged |= tells_of_a_client(field->name_kind) && is_all_logged(outside, site->item);
    return text;
}

static void note_logged_words(outside_t *outside, text_t text) {
    for (text_t word; (word = spelling_next_word(&text)).size;) {
        if (!spelling_is_plain(word)) {
            hash_set_add(&outside->logged_words, word);
        }
    }
}

static void note_record(outside_t *outside, const event_t *record) {
    note_logged_words(outside, record->actor);
    note_logged_words(outside, record->target);
    LIST_EACH (const trace_t, trace, record->traces) {
        note_logged_words(outside, trace->value);
    }
    name_t *client = names_find(&outside->draft->names, event_trace(record, TRACE_CLIENT));
    if (client) {
        client->is_logged = true;
    }
}

void clearance_learn(outside_t *outside) {
    draft_t *draft = outside->draft;
    strings_rewrite(draft->value, &disclosure_shape, claim_name, outside);
    TREE_EACH (credential, tree_at(draft->value, "credentials")) {
        note_logged_words(outside, tree_text(credential, "id"));
    }
    LIST_EACH (const map_entry_t, entry, draft->events_by_id.entries) {
        uint32_t event = *(const uint32_t *)entry->value;
        if (audience_may_read(draft, event)) {
            note_record(outside, draft_event(draft, event));
        }
    }
}

static bool is_everyones(const outside_t *outside, const name_t *name) {
    return name->is_public || (name->kind == NAME_TOOL && vocabulary_knows_program(name->text)) ||
           vocabulary_knows_socket(name->text) ||
           (name->kind == NAME_ORGANISATION && !outside_is_another(outside, name->owner));
}

bool clearance_shows(const outside_t *outside, const name_t *name) {
    if (is_everyones(outside, name) || !outside->recipient) {
        return is_everyones(outside, name);
    }
    bool is_anothers = outside_is_another(outside, name->owner);
    bool is_own = outside_is_recipient(outside, name->owner);
    bool is_inside = organisation_is_inside(name->owner);
    switch (name->kind) {
    case NAME_AGENT:
    case NAME_PERSON:
        return true;
    case NAME_ADDRESS:
        return is_own || is_inside || name->is_logged;
    case NAME_HOST:
        return is_own || is_inside || name->is_recipients;
    case NAME_CLIENT:
        return name->is_logged;
    case NAME_ACCOUNT:
        return is_own || name->is_recipients || (name->is_logged && !is_anothers);
    case NAME_CREDENTIAL:
        return is_own || (!name->owner && (name->is_recipients || name->is_logged));
    case NAME_PATH:
        return is_own || (!name->source && name->is_recipients) ||
               (!name->source && is_inside && outside->recipient->role == ROLE_SUPPLIER);
    case NAME_OBJECT:
    case NAME_TOOL:
        return is_own || name->is_recipients;
    default:
        return false;
    }
}

static text_t withhold_strange_words(const outside_t *outside, arena_t *arena, text_t text) {
    bool *hidden = arena_alloc(arena, text.size, 1);
    for (text_t word, rest = text; (word = spelling_next_word(&rest)).size;) {
        if (!spelling_is_plain(word) && !hash_set_holds(&outside->logged_words, word)) {
            memset(hidden + (word.data - text.data), true, word.size);
        }
    }
    return hidden_replace(arena, text, hidden, WITHHELD);
}

text_t clearance_record(const outside_t *outside, arena_t *arena, text_t text, size_t limit) {
    text = redact_start(outside->draft->redactor, arena, text, limit + REDACTED_SLACK_BYTES);
    return others_withhold(outside, arena, text);
}

static text_t cleared_words(const outside_t *outside, arena_t *arena, const name_t *name) {
    if (is_everyones(outside, name) || name->kind == NAME_AGENT) {
        return name->text;
    }
    text_t text = clearance_record(outside, arena, name->text, LONGEST_NAME);
    bool is_vouched_for = name->is_logged || name->source || name->kind == NAME_PERSON;
    return is_vouched_for ? text : withhold_strange_words(outside, arena, text);
}

text_t clearance_name(outside_t *outside, name_t *name) {
    if (!name->is_settled) {
        arena_t scratch = {0};
        text_t shown = clearance_shows(outside, name)  ? cleared_words(outside, &scratch, name)
                       : outside->stand_ins.are_closed ? stand_ins_any(outside, &scratch, name)
                                                       : stand_ins_give(outside, name);
        name->shown = arena_copy(&outside->draft->arena, shown);
        name->is_settled = true;
        arena_release(&scratch);
    }
    return name->shown;
}

text_t clearance_text(outside_t *outside, arena_t *arena, text_t text, name_kind_t kind,
                      const organisation_t *owner) {
    name_t *listed = names_find(&outside->draft->names, text);
    if (listed || vocabulary_spells(text)) {
        return listed ? clearance_name(outside, listed) : text;
    }
    name_t name = {.text = text, .kind = kind, .owner = owner};
    return clearance_shows(outside, &name) ? cleared_words(outside, arena, &name)
                                           : stand_ins_any(outside, arena, &name);
}

text_t clearance_withhold_word(void *context, arena_t *arena, text_t word) {
    (void)context, (void)arena, (void)word;
    return TEXT(WITHHELD);
}
