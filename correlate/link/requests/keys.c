/* Finding the records that a request could be, by keys that survive a proxy or a relay: the last
 * part of a path, a host, an action, a credential, a request id. A command may also name any part
 * of a path. Among very many look-alikes, only a few near the request's turn are weighed. */
#include "correlate/link/requests/hop.h"

#define MOST_NAMES 16
/* More records than this with one key are narrowed down; then this many are taken from each list.
 */
#define FEW_RECORDS 32
#define MOST_TAKEN 12
#define MOST_ADDRESSES 4
/* One second's records with one key, beyond which a large log's are not kept. */
#define MOST_A_SECOND (16 * LIMIT_LINK_CANDIDATES)

/* The records that have one key. */
typedef struct {
    moments_t records;
    uint32_t next; /* the turn of the next request among look-alikes */
    map_t by_path; /* to lists like this one; both are made when first needed */
    map_t by_client;
    bool is_wanted;   /* some request has the key */
    bool is_commands; /* a command has it, so it is sought in all of a record */
    int64_t second;   /* the latest in which records were offered, and how many */
    uint32_t offered;
} keyed_t;

static text_t last_segment(text_t path) {
    while (path.size > 1 && text_ends(path, TEXT("/"))) {
        path.size--;
    }
    return text_or(text_basename(path), path);
}

text_t resource_path(arena_t *arena, text_t path) {
    path = text_contains(path, TEXT("%")) ? url_decode(arena, path) : path;
    path.size -= path.size > 1 && text_ends(path, TEXT("/"));
    text_t name = text_basename(path);
    size_t colon = text_find_last_byte(name, ':');
    path.size -= colon == TEXT_NOT_FOUND ? 0 : name.size - colon;
    return path;
}

/* Keys ignore case and hyphens, so that "assume-role" meets "AssumeRole". key_filter.c knows
 * what this does to the ends of a value. */
static text_t key_of(arena_t *arena, text_t value) {
    value = text_find_byte(value, '%') != TEXT_NOT_FOUND ? url_decode(arena, value) : value;
    char *key = arena_reserve(arena, value.size);
    size_t size = 0;
    for (size_t i = 0; i < value.size; i++) {
        char byte = value.data[i];
        key[size] = (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
        size += byte != '-';
    }
    return (text_t){key, size};
}

static void add_key(arena_t *arena, texts_t *keys, text_t value) {
    if (value.size) {
        texts_add_new(arena, keys, key_of(arena, value));
    }
}

static text_t after_last(text_t text, char separator) {
    size_t at = text_find_last_byte(text, separator);
    return at == TEXT_NOT_FOUND ? text : text_skip(text, at + 1);
}

/* The last two labels of a name. */
static text_t domain_key(text_t host) {
    size_t dot = text_find_last_byte(host, '.');
    return dot == TEXT_NOT_FOUND
               ? host
               : text_skip(host, dot - after_last(text_slice(host, 0, dot), '.').size);
}

static text_t product_of(text_t user_agent) {
    return text_cut(&user_agent, '/');
}

static void add_command_keys(arena_t *arena, texts_t *keys, const request_state_t *request) {
    const operation_t *operation = request->operation;
    for (uint32_t i = 0; i < operation->names.count && i < MOST_NAMES; i++) {
        add_key(arena, keys, last_segment(operation->names.items[i]));
    }
    for (uint32_t i = 0; i < operation->actions.count && i < MOST_NAMES; i++) {
        add_key(arena, keys, after_last(operation->actions.items[i], '.'));
    }
    bool has_only_words = request->act && !request->act->operation;
    for (uint32_t i = 1; has_only_words && i < request->act->words.count && i < MOST_NAMES; i++) {
        add_key(arena, keys, last_segment(request->act->words.items[i]));
    }
    add_key(arena, keys, request_is_lookup(request) ? domain_key(request->url.host) : (text_t){0});
}

texts_t keys_of_request(arena_t *arena, const request_state_t *request) {
    texts_t keys = {0};
    add_key(arena, &keys, last_segment(request->url.path));
    add_key(arena, &keys, last_segment(request->inner.path));
    add_key(arena, &keys,
            last_segment(resource_path(arena, text_or(request->inner.path, request->url.path))));
    add_key(arena, &keys, request->url.host);
    add_key(arena, &keys, request->request_id);
    add_key(arena, &keys, url_query_value(arena, request->url.query, TEXT("Action")));
    add_key(arena, &keys,
            request->act && text_starts(request->act->target, TEXT("ssh:")) ? TEXT("ssh:")
                                                                            : (text_t){0});
    for (uint32_t i = 0; i < request->credentials.count && i < MOST_NAMES; i++) {
        add_key(arena, &keys, request->credentials.items[i]);
    }
    if (request->operation) {
        add_command_keys(arena, &keys, request);
    }
    return keys;
}

/* A record's keys, as they are found. */
typedef struct {
    arena_t *arena;
    const key_filter_t *filter; /* optional */
    record_keys_t keys;
} keying_t;

static void offer_key(keying_t *keying, text_t value) {
    if (value.size && (!keying->filter || key_filter_passes(keying->filter, value))) {
        add_key(keying->arena, &keying->keys.all, value);
    }
}

static void add_own_keys(keying_t *keying, const record_t *record) {
    offer_key(keying, record->request_id);
    offer_key(keying, record->kind == RECORD_LOGIN     ? TEXT("ssh:")
                      : record_shows_only_host(record) ? record->host
                                                       : last_segment(record->path));
    if (record->kind == RECORD_API_CALL) {
        offer_key(keying, last_segment(record->resource));
        offer_key(keying, record->action);
        offer_key(keying, record->credential);
    }
    keying->keys.own_count = keying->keys.all.count;
}

static void add_parts(keying_t *keying, text_t text) {
    for (uint32_t parts = 0; text.size && parts < MOST_NAMES;) {
        for (text_t word = text_word(&text); word.size && parts < MOST_NAMES; parts++) {
            offer_key(keying, text_cut(&word, '/'));
        }
        text = text_trim(text);
    }
}

/* Adds the keys that only a command would look for. */
static void add_other_keys(keying_t *keying, const record_t *record, const event_t *event) {
    add_parts(keying, text_or(record->resource, record->path));
    if (record->action.size) {
        add_parts(keying, event->target);
        offer_key(keying, after_last(record->action, '.'));
    }
    offer_key(keying, record->credential);
    offer_key(keying, record->kind == RECORD_LOOKUP ? domain_key(record->host) : (text_t){0});
}

text_t key_of_program(arena_t *arena, text_t user_agent) {
    return key_of(arena, product_of(user_agent));
}

text_t key_of_path(arena_t *arena, text_t path) {
    return key_of(arena, last_segment(path));
}

record_keys_t keys_of_event_record(arena_t *arena, const event_t *event,
                                   const key_filter_t *filter) {
    record_t record;
    record_take_names(&record, event);
    keying_t keying = {.arena = arena, .filter = filter};
    add_own_keys(&keying, &record);
    if (filter->has_commands) {
        add_other_keys(&keying, &record, event);
        offer_key(&keying, product_of(record.user_agent));
    }
    return keying.keys;
}

static keyed_t *obtain(hop_t *hop, map_t *map, text_t key) {
    return map_obtain(&hop->arena, map, key, sizeof(keyed_t));
}

void keys_open(hop_t *hop, bool is_small) {
    arena_t scratch = {0};
    LIST_EACH (const request_state_t, request, hop->linker->requests) {
        bool is_wanted = request->call != INDEX_NONE && !is_small;
        texts_t keys =
            is_wanted || request->operation ? keys_of_request(&scratch, request) : (texts_t){0};
        add_key(&scratch, &keys,
                is_wanted && request->operation ? product_of(request->user_agent) : (text_t){0});
        LIST_EACH (const text_t, key, keys) {
            keyed_t *keyed = obtain(hop, &hop->by_key, *key);
            keyed->is_wanted = keyed->is_wanted || is_wanted;
            keyed->is_commands = keyed->is_commands || (request->operation && !text_is(*key, "/"));
        }
        hop->has_commands = hop->has_commands || request->operation;
        arena_reset(&scratch);
    }
    arena_release(&scratch);
}

bool keys_want(hop_t *hop, arena_t *scratch, const record_t *record) {
    keying_t keying = {.arena = scratch};
    add_own_keys(&keying, record);
    if (hop->has_commands) {
        add_other_keys(&keying, record, hop_event(hop, record));
        offer_key(&keying, product_of(record->user_agent));
    }
    texts_t keys = keying.keys.all;
    uint32_t own_count = keying.keys.own_count;
    for (uint32_t i = 0; i < keys.count; i++) {
        keyed_t *keyed = map_get(&hop->by_key, keys.items[i]);
        if (keyed && keyed->is_wanted && (i < own_count || keyed->is_commands)) {
            keyed->offered =
                keyed->second == record->logged.from_us / SECOND_US ? keyed->offered + 1 : 1;
            keyed->second = record->logged.from_us / SECOND_US;
            if (keyed->offered <= MOST_A_SECOND) {
                return true;
            }
        }
    }
    return false;
}

void keys_index(hop_t *hop, arena_t *scratch, uint32_t index) {
    const record_t *record = &hop->records.items[index];
    keying_t keying = {.arena = scratch};
    add_own_keys(&keying, record);
    if (hop->has_commands) {
        add_other_keys(&keying, record, hop_event(hop, record));
    }
    texts_t keys = keying.keys.all;
    uint32_t own_count = keying.keys.own_count;
    for (uint32_t i = 0; i < keys.count; i++) {
        keyed_t *keyed = i < own_count ? obtain(hop, &hop->by_key, keys.items[i])
                                       : map_get(&hop->by_key, keys.items[i]);
        if (keyed && (i < own_count || keyed->is_commands)) {
            LIST_PUSH(&hop->arena, &keyed->records, (moment_t){record->logged.from_us, index});
        }
    }
}

static void add_all(arena_t *arena, moments_t *found, moments_t more) {
    LIST_EACH (const moment_t, moment, more) {
        LIST_PUSH(arena, found, *moment);
    }
}

static void drop_repeats(moments_t *found) {
    moments_sort(found);
    uint32_t kept = 0;
    LIST_EACH (const moment_t, moment, *found) {
        if (kept == 0 || moment->index != found->items[kept - 1].index) {
            found->items[kept++] = *moment;
        }
    }
    found->count = kept;
}

bool keys_find_all(const hop_t *hop, arena_t *arena, const request_state_t *request,
                   window_t window, uint32_t most, moments_t *found) {
    texts_t keys = keys_of_request(arena, request);
    *found = (moments_t){0};
    LIST_EACH (const text_t, key, keys) {
        const keyed_t *keyed = map_get(&hop->by_key, *key);
        moments_t within = keyed ? moments_within(keyed->records, window) : (moments_t){0};
        if (within.count > most) {
            found->count = 0;
            return false;
        }
        add_all(arena, found, within);
    }
    drop_repeats(found);
    return true;
}

typedef struct {
    hop_t *hop;
    arena_t *arena;
    window_t window;
    window_t likely;
    moments_t *found;
} search_t;

/* Identical requests and their records come in one order, so each request takes the next turn. */
static bool take_turn(const search_t *search, keyed_t *keyed) {
    moments_t within = keyed ? moments_within(keyed->records, search->window) : (moments_t){0};
    if (within.count <= MOST_TAKEN) {
        add_all(search->arena, search->found, within);
        return true;
    }
    uint32_t first = (uint32_t)(within.items - keyed->records.items);
    uint32_t earliest =
        moments_within(keyed->records, (window_t){0, search->likely.from_us - 1}).count;
    uint32_t end = moments_within(keyed->records, (window_t){0, search->likely.to_us}).count;
    uint32_t turn = keyed->next < earliest || end == earliest ? earliest
                    : keyed->next < end                       ? keyed->next
                                                              : end - 1;
    keyed->next = turn + 1;
    uint32_t start = turn > first + MOST_TAKEN / 2 ? turn - first - MOST_TAKEN / 2 : 0;
    start = start + MOST_TAKEN > within.count ? within.count - MOST_TAKEN : start;
    add_all(search->arena, search->found, (moments_t){within.items + start, MOST_TAKEN, 0});
    return false;
}

static void divide(hop_t *hop, keyed_t *keyed) {
    LIST_EACH (const moment_t, moment, keyed->records) {
        const record_t *record = &hop->records.items[moment->index];
        moments_t *lists[] = {&obtain(hop, &keyed->by_path, record->path)->records,
                              &obtain(hop, &keyed->by_client, record->client)->records};
        for (size_t i = 0; i < COUNT_OF(lists); i++) {
            LIST_PUSH(&hop->arena, lists[i], *moment);
        }
    }
}

static bool search_key(const search_t *search, const request_state_t *request, keyed_t *keyed) {
    moments_t within = moments_within(keyed->records, search->window);
    /* A command takes any number of records. */
    if (within.count <= (request->operation ? LIMIT_LINK_CANDIDATES : FEW_RECORDS)) {
        add_all(search->arena, search->found, within);
        return true;
    }
    if (!keyed->by_path.entries.count) {
        divide(search->hop, keyed);
    }
    const map_t *addresses = habits_addresses(search->hop, request);
    for (uint32_t i = 0; i < addresses->entries.count && i < MOST_ADDRESSES; i++) {
        take_turn(search, map_get(&keyed->by_client, addresses->entries.items[i].key));
    }
    keyed_t *same_path = map_get(&keyed->by_path, request->url.path);
    same_path = same_path || !request->inner.path.size
                    ? same_path
                    : map_get(&keyed->by_path, request->inner.path);
    return take_turn(search, same_path ? same_path : keyed);
}

bool keys_find_near(hop_t *hop, arena_t *arena, uint32_t index, window_t window, window_t likely,
                    moments_t *found) {
    const request_state_t *request = hop_request(hop, index);
    const search_t search = {hop, arena, window, likely, found};
    texts_t keys = keys_of_request(arena, request);
    bool whole = true;
    *found = (moments_t){0};
    LIST_EACH (const text_t, key, keys) {
        keyed_t *keyed = map_get(&hop->by_key, *key);
        whole = (!keyed || search_key(&search, request, keyed)) && whole;
    }
    if (hop->named_senders[index]) {
        moments_t same_sender =
            moments_within(hop->by_sender[hop->named_senders[index] - 1], window);
        same_sender.count = same_sender.count < MOST_A_SECOND ? same_sender.count : MOST_A_SECOND;
        add_all(arena, found, same_sender);
    }
    drop_repeats(found);
    return whole;
}

static void rewind_lists(const map_t *lists) {
    LIST_EACH (const map_entry_t, entry, lists->entries) {
        keyed_t *keyed = entry->value;
        keyed->next = 0;
        rewind_lists(&keyed->by_path);
        rewind_lists(&keyed->by_client);
    }
}

void keys_rewind(hop_t *hop) {
    rewind_lists(&hop->by_key);
}
