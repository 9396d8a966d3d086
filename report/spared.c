/* Names that are no secrets, whatever an agent has printed as a password. An agent also chooses
 * names, and can put a real secret into one, so being in a log is not enough. A name is spared if
 *
 *   - the case file gives it, or a harness gave it to a run;
 *   - a log proves that it was there without the agent: see spare_proven; or
 *   - it is spelled in plain words, and either has the form of a host, a path or a file's name, or
 *     was not first met as a secret. */
#include "base/hash_set.h"
#include "detect/spelling.h"
#include "report/draft.h"

#include <ctype.h>

#define LONGEST_NAME 1024
#define LONGEST_EXTENSION 4
/* Around a value, this much of a text says whether it stands there as a secret. */
#define CONTEXT_BYTES 256

typedef enum {
    FIRST_MET_NOWHERE,
    FIRST_MET_AS_SECRET,
    FIRST_MET_AS_WORD,
} first_met_t;

typedef struct {
    draft_t *draft;
    arena_t arena;
    map_t doubtful; /* a first_met_t for each plain part of a name that would be hidden */
} sparer_t;

static void spare_if_hidden(const sparer_t *sparer, text_t name) {
    if (name.size <= LONGEST_NAME && redactor_finds(sparer->draft->redactor, name)) {
        redactor_spare(sparer->draft->redactor, name);
    }
}

static void spare_stated(const sparer_t *sparer) {
    const case_t *case_file = sparer->draft->input->case_file;
    redactor_t *redactor = sparer->draft->redactor;
    LIST_EACH (const organisation_t, organisation, case_file->organisations) {
        redactor_spare(redactor, organisation->name);
        LIST_EACH (const text_t, domain, organisation->domains) {
            redactor_spare(redactor, *domain);
        }
        LIST_EACH (const text_t, account, organisation->accounts) {
            redactor_spare(redactor, *account);
        }
    }
    LIST_EACH (const destination_t, destination, case_file->sandbox.policy.allow) {
        redactor_spare(redactor, destination->host);
    }
    TREE_EACH (agent, tree_at(sparer->draft->input->findings, "agents")) {
        spare_if_hidden(sparer, tree_text(agent, "session"));
    }
    LIST_EACH (const source_t, source, sparer->draft->timeline->sources) {
        spare_if_hidden(sparer, source->family == FAMILY_TRANSCRIPT ? (text_t){0} : source->path);
    }
}

/* "b.example" of "a.b.example". Anyone who has a domain can make up what stands before it. */
static text_t domain_of(text_t host) {
    size_t last = text_find_last_byte(host, '.');
    size_t before = text_find_last_byte(text_slice(host, 0, last), '.');
    return last == TEXT_NOT_FOUND ? (text_t){0} : text_skip(host, before + 1);
}

static text_t last_segment(text_t name) {
    name = text_basename(name);
    name = text_skip(name, text_find_last_byte(name, ':') + 1);
    return text_skip(name, text_find_last_byte(name, ' ') + 1);
}

static void spare_unless_made(const sparer_t *sparer, const hash_set_t *made, text_t name) {
    for (text_t rest = text_slice(name, 0, LONGEST_NAME); rest.size;) {
        text_t segment = last_segment(rest);
        if (hash_set_holds(made, segment)) {
            return;
        }
        rest.size -= segment.size + (segment.size < rest.size);
    }
    spare_if_hidden(sparer, name);
}

/* Whoever assumes a role chooses the name of the session. */
static text_t without_session(text_t principal) {
    return text_contains(principal, TEXT(":assumed-role/")) ? text_folder(principal) : principal;
}

/* From a record of something that succeeded: the machine that logged it, the domain or address that
 * answered, and in an API's log the caller, its key's id, and an object that had to be there. */
static void spare_proven(const sparer_t *sparer, const hash_set_t *made, const event_t *event) {
    spare_if_hidden(sparer, event->scope);
    spare_if_hidden(sparer, event_trace(event, TRACE_CLIENT));
    spare_if_hidden(sparer, domain_of(event_trace(event, TRACE_HOST)));
    if (event->kind != KIND_API_CALL) {
        return;
    }
    spare_unless_made(sparer, made, without_session(event->actor));
    spare_if_hidden(sparer, event_trace(event, TRACE_CREDENTIAL));
    spare_if_hidden(sparer, event_trace(event, TRACE_CREDENTIAL_ISSUED));
    effect_t effect = event_effect(event);
    bool had_to_exist = effect == EFFECT_READ || effect == EFFECT_READ_SECRET ||
                        effect == EFFECT_MINT || effect == EFFECT_EXECUTE ||
                        effect == EFFECT_REVOKE || effect == EFFECT_STOP_LOGGING;
    bool may_have = effect == EFFECT_LIST || effect == EFFECT_DELETE || effect == EFFECT_MODIFY;
    if (had_to_exist || (may_have && spelling_is_plain(event->target))) {
        spare_unless_made(sparer, made, event->target);
    }
}

static void spare_cited(const sparer_t *sparer) {
    const draft_t *draft = sparer->draft;
    hash_set_t made = {0};
    for (uint32_t i = 0; i < draft->timeline->events.count; i++) {
        if (draft->timeline->attributions[i].call != EVENT_NONE &&
            event_effect(draft_event(draft, i)) == EFFECT_CREATE) {
            hash_set_add(&made, last_segment(draft_event(draft, i)->target));
        }
    }
    LIST_EACH (const map_entry_t, entry, draft->events_by_id.entries) {
        const event_t *event = draft_event(draft, *(const uint32_t *)entry->value);
        if (event->outcome == OUTCOME_SUCCEEDED &&
            draft->timeline->sources.items[event_source(event)].family != FAMILY_TRANSCRIPT) {
            spare_proven(sparer, &made, event);
        }
    }
    hash_set_release(&made);
}

static int is_in_token(int byte) {
    return spelling_in_word((char)byte) || byte == '_' || byte == '-';
}

static bool stands_as_secret(sparer_t *sparer, text_t text, text_t token) {
    const secret_patterns_t *patterns = sparer->draft->input->secret_patterns;
    size_t at = (size_t)(token.data - text.data);
    size_t from = at > CONTEXT_BYTES ? at - CONTEXT_BYTES : 0;
    secrets_t secrets = {0};
    if (patterns) {
        secrets = secrets_find_to_hide(&sparer->arena, patterns,
                                       text_slice(text, from, at + token.size + CONTEXT_BYTES));
    }
    LIST_EACH (const secret_t, secret, secrets.list) {
        if (from + secret->start < at + token.size && from + secret->end > at) {
            return true;
        }
    }
    return false;
}

/* What a call both holds and prints is the agent's own writing. */
static void meet_tokens(sparer_t *sparer, text_t text, text_t printed) {
    for (text_t rest = text; rest.size; rest = text_skip(rest, 1)) {
        text_t token = text_take_bytes(&rest, text_leading(rest, is_in_token).size);
        first_met_t *first = token.size ? map_get(&sparer->doubtful, token) : NULL;
        if (first && *first == FIRST_MET_NOWHERE) {
            bool is_secret =
                stands_as_secret(sparer, text, token) && !text_contains(printed, token);
            *first = is_secret ? FIRST_MET_AS_SECRET : FIRST_MET_AS_WORD;
        }
    }
}

static void find_first_meetings(sparer_t *sparer) {
    const draft_t *draft = sparer->draft;
    LIST_EACH (const uint32_t, index, draft->order) {
        const event_t *event = draft_event(draft, *index);
        if (event->kind == KIND_TOOL_CALL || event->kind == KIND_MESSAGE) {
            meet_tokens(sparer, event->input, event->output);
            meet_tokens(sparer, event->output, (text_t){0});
        }
    }
}

static bool has_form_of_name(const name_t *name, text_t part) {
    text_t host = name->text;
    text_t domain = domain_of(text_cut(&host, '/'));
    size_t dot = text_find_last_byte(part, '.');
    text_t extension = dot == TEXT_NOT_FOUND ? (text_t){0} : text_skip(part, dot + 1);
    bool holds_domain = domain.size && part.data <= domain.data &&
                        part.data + part.size >= domain.data + domain.size;
    return holds_domain || text_contains(part, TEXT("/")) ||
           (extension.size && extension.size <= LONGEST_EXTENSION &&
            text_leading(extension, islower).size == extension.size);
}

/* A part that begins or ends within a word is judged with all of that word. */
static text_t whole_words(text_t name, text_t part) {
    size_t start = (size_t)(part.data - name.data);
    size_t end = start + part.size;
    while (start && spelling_in_word(name.data[start - 1])) {
        start--;
    }
    while (end < name.size && spelling_in_word(name.data[end])) {
        end++;
    }
    return text_slice(name, start, end);
}

/* Gives whether any name would be hidden in part. Sparing one name changes the parts of others, so
 * nothing is spared until all have been judged. */
static bool judge_plain_parts(sparer_t *sparer, texts_t *spared) {
    bool any = false;
    LIST_EACH (const map_entry_t, entry, sparer->draft->names.by_text.entries) {
        const name_t *name = entry->value;
        texts_t parts = redactor_hidden_parts(sparer->draft->redactor, &sparer->arena,
                                              text_slice(name->text, 0, LONGEST_NAME));
        any |= parts.count > 0;
        LIST_EACH (const text_t, part, parts) {
            if (!spelling_is_plain(whole_words(name->text, *part))) {
                continue;
            }
            if (has_form_of_name(name, *part)) {
                LIST_PUSH(&sparer->arena, spared, *part);
            } else {
                map_obtain(&sparer->arena, &sparer->doubtful, *part, sizeof(first_met_t));
            }
        }
    }
    return any;
}

void draft_spare_names(draft_t *draft) {
    sparer_t sparer = {.draft = draft};
    texts_t spared = {0};
    if (judge_plain_parts(&sparer, &spared)) {
        spare_cited(&sparer);
    }
    spare_stated(&sparer);
    if (sparer.doubtful.entries.count) {
        find_first_meetings(&sparer);
    }
    LIST_EACH (const map_entry_t, entry, sparer.doubtful.entries) {
        if (*(const first_met_t *)entry->value == FIRST_MET_AS_WORD) {
            redactor_spare(draft->redactor, entry->key);
        }
    }
    LIST_EACH (const text_t, part, spared) {
        redactor_spare(draft->redactor, *part);
    }
    arena_release(&sparer.arena);
}
