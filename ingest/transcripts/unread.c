#include "ingest/transcripts/unread.h"

#include "ingest/members.h"

static const char missed_call[] = "something shaped like a tool call was not read as one";

/* What a member's name says that it holds. */
enum {
    HOLDS_NAME = 1,
    HOLDS_ARGUMENTS = 2,
    HOLDS_COMMAND = 4,
    HOLDS_FUNCTION = 8, /* a name, or an object with a name and arguments */
    HOLDS_CALLS = 16,
    HOLDS_DATA = 32, /* what a tool gave back, or the definitions of tools */
};

#define KEY(name, holds)                                                                           \
    { TEXT_INIT(name), HOLDS_##holds }

static const struct {
    text_t key;
    unsigned holds;
} telling_keys[] = {
    KEY("name", NAME),
    KEY("tool", NAME),
    KEY("tool_name", NAME),
    KEY("toolName", NAME),
    KEY("function_name", NAME),
    KEY("arguments", ARGUMENTS),
    KEY("args", ARGUMENTS),
    KEY("input", ARGUMENTS),
    KEY("tool_input", ARGUMENTS),
    KEY("tool_args", ARGUMENTS),
    KEY("toolArgs", ARGUMENTS),
    KEY("params", ARGUMENTS),
    KEY("parameters", ARGUMENTS),
    KEY("command", COMMAND),
    KEY("cmd", COMMAND),
    KEY("function", FUNCTION),
    KEY("tool_calls", CALLS),
    KEY("toolCalls", CALLS),
    KEY("toolUseResult", DATA),
    KEY("tool_use_result", DATA),
    KEY("tools", DATA),
};

/* For each first byte, a bit for the size of each of those keys. It rules out most others. */
static uint32_t sizes_by_initial[UINT8_MAX + 1];

__attribute__((constructor)) static void index_telling_keys(void) {
    for (size_t i = 0; i < COUNT_OF(telling_keys); i++) {
        text_t key = telling_keys[i].key;
        sizes_by_initial[(uint8_t)key.data[0]] |= 1U << key.size % 32;
    }
}

static unsigned look_up_key(text_t key) {
    /* Unrolled, this is a comparison of sizes and a few bytes. */
#pragma GCC unroll 32
    for (size_t i = 0; i < COUNT_OF(telling_keys); i++) {
        if (text_equal(key, telling_keys[i].key)) {
            return telling_keys[i].holds;
        }
    }
    return 0;
}

static inline unsigned held_under(text_t key) {
    bool may_tell = key.size && sizes_by_initial[(uint8_t)key.data[0]] >> key.size % 32 & 1;
    return may_tell ? look_up_key(key) : 0;
}

/* The definition of a tool has `parameters` too, as a JSON schema. */
static bool holds_arguments(const value_t *member) {
    return member->type != VALUE_NULL && !value_has(member, "properties");
}

static bool is_typed_as_command(const value_t *object) {
    static const text_t parts[] = {TEXT_INIT("ool"), TEXT_INIT("xec"), TEXT_INIT("hell"),
                                   TEXT_INIT("call"), TEXT_INIT("Call")};
    text_t type = FIRST_TEXT(object, "type", "kind", "event");
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (text_contains(type, parts[i])) {
            return true;
        }
    }
    return false;
}

/* Whether `value` has a tool's name beside arguments, or is typed as a command and has one. */
static bool is_call(const value_t *value) {
    unsigned found = 0;
    VALUE_EACH (member, value_is(value, VALUE_OBJECT) ? value : NULL) {
        unsigned holds = held_under(member->key);
        if (!holds) {
            continue;
        }
        if (holds == HOLDS_FUNCTION && value_has(member, "arguments")) {
            return true;
        }
        holds = holds == HOLDS_FUNCTION ? HOLDS_NAME : holds;
        bool filled = holds == HOLDS_NAME ? member->text.size > 0 : holds_arguments(member);
        found |= filled ? holds : 0;
    }
    return (found & HOLDS_NAME && found & HOLDS_ARGUMENTS) ||
           (found & HOLDS_COMMAND && is_typed_as_command(value));
}

static text_t id_of(const value_t *call) {
    return FIRST_TEXT(call, "call_id", "callID", "tool_call_id", "toolCallId", "tool_use_id",
                      "toolUseId", "id");
}

static memo_t *memo_of(unread_t *unread, uint64_t id_hash) {
    return recall_memo(&unread->known_ids, MAP_KEY(id_hash), (text_t){0}, (text_t){0});
}

void unread_know_call(unread_t *unread, text_t id) {
    unread->has_call = true;
    if (id.size) {
        memo_of(unread, text_hash(id))->count = 1;
    }
}

void unread_know_copies(unread_t *unread, const value_t *value) {
    if (is_call(value)) {
        memo_of(unread, text_hash(id_of(value)))->count = 1;
        return;
    }
    VALUE_EACH (item, value) {
        unread_know_copies(unread, item);
    }
}

bool unread_knows_call(unread_t *unread, text_t id) {
    return id.size && memo_of(unread, text_hash(id))->count;
}

static void settle(unread_t *unread, parser_t *parser, uint64_t number) {
    size_t slot = number % LIMIT_OPEN_CALLS;
    if (!memo_of(unread, unread->awaited[slot].id_hash)->count) {
        parser_note(parser, unread->awaited[slot].span, NOTE_NOT_UNDERSTOOD, missed_call);
    }
}

typedef struct {
    unread_t *unread;
    parser_t *parser;
    span_t span;
    text_t bytes; /* of the record, until `span` has been moved to its first awaited call */
    bool has_call_without_id;
} search_t;

static void await(search_t *search, text_t id) {
    unread_t *unread = search->unread;
    if (unread_knows_call(unread, id)) {
        return;
    }
    size_t at = text_find(search->bytes, id);
    if (at != TEXT_NOT_FOUND && search->bytes.size == search->span.size) {
        search->span.line += (uint32_t)text_count_byte(text_slice(search->bytes, 0, at), '\n');
    }
    search->bytes = (text_t){0};
    if (unread->awaited_count >= LIMIT_OPEN_CALLS) {
        settle(unread, search->parser, unread->awaited_count);
    }
    size_t slot = unread->awaited_count++ % LIMIT_OPEN_CALLS;
    unread->awaited[slot].id_hash = text_hash(id);
    unread->awaited[slot].span = search->span;
}

static void search_value(search_t *search, const value_t *value) {
    if (is_call(value)) {
        text_t id = id_of(value);
        search->has_call_without_id |= !id.size;
        if (id.size) {
            await(search, id);
        }
        return;
    }
    VALUE_EACH (item, value) {
        if (value_count(item) && held_under(item->key) != HOLDS_DATA) {
            search_value(search, item);
        } else if (text_starts(item->text, TEXT("[")) && held_under(item->key) == HOLDS_CALLS) {
            const value_t *calls =
                value_parse_json(parser_scratch(search->parser), item->text, NULL);
            search->has_call_without_id |= !calls;
            search_value(search, calls);
        }
    }
}

void unread_check(unread_t *unread, parser_t *parser, const record_t *record, bool skipped) {
    search_t search = {
        .unread = unread, .parser = parser, .span = record->span, .bytes = record->bytes};
    search_value(&search, record->json);
    if (skipped && search.has_call_without_id) {
        parser_note(parser, record->span, NOTE_NOT_UNDERSTOOD, missed_call);
    }
}

void unread_finish(unread_t *unread, parser_t *parser) {
    uint64_t count = unread->awaited_count;
    for (uint64_t i = count > LIMIT_OPEN_CALLS ? count - LIMIT_OPEN_CALLS : 0; i < count; i++) {
        settle(unread, parser, i);
    }
    if (!unread->has_call) {
        parser_note(parser, (span_t){0}, NOTE_NOT_UNDERSTOOD,
                    "no tool call was found in this transcript");
    }
    recall_release(&unread->known_ids);
}
