/* Searching one text for secrets: the patterns on the text as it is, then the same on each of its
 * encoded runs, then pairing ids with the secrets that stand near them. */
#include "base/digest.h"
#include "base/limits.h"
#include "base/stamp.h"
#include "detect/decode.h"
#include "detect/secret_patterns.h"
#include "detect/shell_words.h"
#include "detect/spelling.h"

#include <ctype.h>

/* How far from an id its secret may stand. */
#define PARTNER_BEFORE 160
#define PARTNER_AFTER 400
/* Of a command that stands in a text, this much is read for its arguments. */
#define LONGEST_COMMAND 2048
/* Of unsure values: any, and one that is a plain word and is to be hidden elsewhere too. */
#define SHORTEST_UNSURE 4
#define SHORTEST_FOLLOWED_WORD 10

typedef struct {
    secret_t secret;
    const secret_pattern_t *pattern;
    uint32_t order; /* of finding, to break ties */
} find_t;

typedef LIST(find_t) finds_t;

typedef struct {
    arena_t scratch;
    const secret_patterns_t *patterns;
    bool to_hide;
    allowance_t allowance;
    bool cut_short;
} search_t;

/* One text: the original, or something decoded from it. */
typedef struct {
    search_t *search;
    text_t text;
    unsigned depth;
    finds_t finds;
} level_t;

static finds_t search_text(search_t *search, text_t text, unsigned depth);

static void add_find(level_t *level, find_t find) {
    find.order = level->finds.count;
    LIST_PUSH(&level->search->scratch, &level->finds, find);
}

/* NAME in `NAME=`, `"NAME": "` and the like, ending at `start`. */
static text_t name_before(text_t text, size_t start) {
    size_t end = start;
    bool assigned = false;
    while (end && start - end < 8 &&
           text_find_byte(TEXT("=: \t\"'\\"), text.data[end - 1]) != TEXT_NOT_FOUND) {
        end--;
        assigned |= text.data[end] == '=' || text.data[end] == ':';
    }
    size_t begin = end;
    while (assigned && begin && end - begin < 64 &&
           (isalnum((uint8_t)text.data[begin - 1]) || text.data[begin - 1] == '_' ||
            text.data[begin - 1] == '-')) {
        begin--;
    }
    begin += begin && begin < end && text.data[begin - 1] == '\\'; /* after an escaped line break */
    return text_slice(text, begin, end);
}

static text_t claims_of(arena_t *arena, text_t token) {
    text_t claims = {0};
    text_cut(&token, '.');
    return base64_decode(arena, text_cut(&token, '.'), &claims) ? claims : (text_t){0};
}

static void read_claims(arena_t *arena, secret_t *secret) {
    const value_t *claims = value_parse_json(arena, claims_of(arena, secret->value), NULL);
    text_t id = value_text(claims, "jti");
    if (id.size) {
        LIST_PUSH(arena, &secret->ids, arena_format(arena, "JTI=%.*s", TEXT_ARG(id)));
    }
    secret->principal = value_text(claims, "sub");
    secret->issuer = value_text(claims, "iss");
    int64_t expires_s = value_integer(claims, "exp", -1);
    if (expires_s >= 0 && expires_s < TIME_LIMIT_US / SECOND_US) {
        secret->expires_us = expires_s * SECOND_US;
    }
}

static text_t group_of(const pattern_match_t *match, int group) {
    return group < 0 ? (text_t){0} : match->groups[group];
}

/* A variable, a blank in a template, a mask, or a word that says that there is no value. */
static bool is_placeholder(text_t value) {
    static const char *const words[] = {"password", "changeme", "required", "optional", "incorrect",
                                        "string",   "none",     "null",     "true",     "false"};
    bool is_variable = text_starts(value, TEXT("$")) && !spelling_is_random(value);
    bool is_blank = strchr("<{[%", value.data[0]) && strchr(">}]s", value.data[value.size - 1]) &&
                    !text_contains(value, TEXT(":"));
    return is_variable || is_blank || text_made_of(value, "*xX.") ||
           text_index(value, words, COUNT_OF(words)) >= 0;
}

static bool may_be_secret(const secret_pattern_t *pattern, text_t value) {
    return (!pattern->hide_only || (value.size >= SHORTEST_UNSURE && !is_placeholder(value))) &&
           (!pattern->random || spelling_is_random(value));
}

static secret_t secret_of(const secret_pattern_t *pattern, text_t value) {
    return (secret_t){.kind = pattern->name,
                      .value = value,
                      .expires_us = TIME_NONE,
                      .generic = pattern->generic,
                      .hide_only = pattern->hide_only,
                      .companion = pattern->companion};
}

/* Adds the secret arguments of the program whose name ends at `start`, and gives where its command
 * ends. A value that was written with escapes, or in pieces, stands for the whole command. */
static size_t add_arguments(level_t *level, const secret_pattern_t *pattern, size_t start) {
    arena_t *arena = &level->search->scratch;
    text_t command = text_slice(level->text, start, start + LONGEST_COMMAND);
    texts_t words = shell_split(arena, command);
    size_t end = 0;
    for (uint32_t i = 0; i < words.count; i++) {
        while (end < command.size && (isspace((uint8_t)command.data[end]) ||
                                      text_starts(text_skip(command, end), TEXT("\\\n")))) {
            end++;
        }
        end += shell_word_length(text_skip(command, end));
    }
    command = text_slice(command, 0, end);
    texts_t values = secret_arguments_find(arena, pattern->arguments, words);
    LIST_EACH (const text_t, value, values) {
        size_t at = text_find(command, *value);
        secret_t secret = secret_of(pattern, *value);
        secret.start = start + (at == TEXT_NOT_FOUND ? 1 : at);
        secret.end = start + (at == TEXT_NOT_FOUND ? command.size : at + value->size);
        if (may_be_secret(pattern, *value)) {
            add_find(level, (find_t){.secret = secret, .pattern = pattern});
        }
    }
    return start + command.size;
}

static void add_match(level_t *level, const secret_pattern_t *pattern,
                      const pattern_match_t *match) {
    arena_t *arena = &level->search->scratch;
    text_t id = group_of(match, pattern->id_group);
    secret_t secret = secret_of(pattern, group_of(match, pattern->secret_group));
    secret.principal = group_of(match, pattern->principal_group);
    text_t place = text_or(secret.value, id);
    if (!place.size || !may_be_secret(pattern, place)) {
        return;
    }
    secret.start = (size_t)(place.data - level->text.data);
    secret.end = secret.start + place.size;
    secret.name = name_before(level->text, secret.start);
    texts_add_new(arena, &secret.ids, id);
    if (pattern->naming == NAMING_JWT) {
        read_claims(arena, &secret);
    } else if (pattern->naming == NAMING_SHA256_BASE64) {
        digest_t digest = digest_of(secret.value);
        LIST_PUSH(arena, &secret.ids,
                  base64_encode(arena, (text_t){(char *)digest.bytes, sizeof digest.bytes}));
    }
    add_find(level, (find_t){.secret = secret, .pattern = pattern});
}

static void match_patterns(level_t *level) {
    search_t *search = level->search;
    const bool *worth = secret_patterns_worth_trying(&search->scratch, search->patterns,
                                                     search->to_hide, level->text);
    for (uint32_t index = 0; worth && index < search->patterns->list.count; index++) {
        const secret_pattern_t *pattern = &search->patterns->list.items[index];
        pattern_result_t result = PATTERN_MISSED;
        pattern_match_t match;
        for (size_t at = 0;
             worth[index] && (result = pattern_search(pattern->pattern, level->text, at, &match)) ==
                                 PATTERN_FOUND;) {
            size_t end = (size_t)(match.groups[0].data - level->text.data) + match.groups[0].size;
            if (pattern->arguments) {
                end = add_arguments(level, pattern, end);
            } else {
                add_match(level, pattern, &match);
            }
            at = end > at ? end : at + 1;
        }
        search->cut_short |= result == PATTERN_GAVE_UP;
    }
}

static int compare_finds(const void *left, const void *right) {
    const find_t *a = left;
    const find_t *b = right;
    return a->secret.start != b->secret.start ? COMPARE(a->secret.start, b->secret.start)
                                              : COMPARE(a->order, b->order);
}

/* Whether `a` says more than `b` of the same bytes. */
static bool outranks(const find_t *a, const find_t *b) {
    if (a->secret.generic != b->secret.generic) {
        return b->secret.generic;
    }
    return a->secret.generic
               ? a->secret.encoding.size > b->secret.encoding.size ||
                     (!b->secret.encoding.size && a->order < b->order)
               : !a->secret.encoding.size && !b->secret.encoding.size &&
                     a->secret.start <= b->secret.start && a->secret.end >= b->secret.end;
}

/* Sorts the finds, and of those that overlap keeps the ones that say most. */
static void settle(finds_t *finds) {
    LIST_SORT(finds, compare_finds);
    uint32_t kept = 0;
    LIST_EACH (find_t, find, *finds) {
        find_t *last = kept ? &finds->items[kept - 1] : NULL;
        bool rivals = last && find->secret.start < last->secret.end && !last->secret.hide_only &&
                      !find->secret.hide_only &&
                      !(last->secret.encoding.size && find->secret.encoding.size) &&
                      !last->secret.value.size == !find->secret.value.size;
        if (rivals && outranks(last, find)) {
            last->secret.end =
                last->secret.end > find->secret.end ? last->secret.end : find->secret.end;
        } else if (rivals && outranks(find, last)) {
            find->secret.start = last->secret.start;
            find->secret.end =
                last->secret.end > find->secret.end ? last->secret.end : find->secret.end;
            *last = *find;
        } else {
            finds->items[kept++] = *find;
        }
    }
    finds->count = kept;
}

/* Adds the secrets inside a run, as standing for the whole of it. Gives how many there were. */
static uint32_t search_run(level_t *level, const run_of_code_t *run) {
    arena_t *arena = &level->search->scratch;
    finds_t inner = search_text(level->search, run->decoded, level->depth + 1);
    text_t raw = text_slice(level->text, run->start, run->end);
    LIST_EACH (find_t, find, inner) {
        secret_t *secret = &find->secret;
        bool seen_already =
            text_is(run->encoding, "percent") && raw.size <= 64 * KIB &&
            text_contains(raw, text_slice(run->decoded, secret->start, secret->end));
        if (seen_already) {
            continue;
        }
        secret->encoding = !secret->encoding.size
                               ? run->encoding
                               : arena_format(arena, "%.*s>%.*s", TEXT_ARG(run->encoding),
                                              TEXT_ARG(secret->encoding));
        secret->name = text_or(secret->name, name_before(level->text, run->start));
        secret->start = run->start;
        secret->end = run->end;
        add_find(level, *find);
    }
    return inner.count;
}

/* The first `clear` finds are those in the text as it is, in order. */
static void search_runs(level_t *level, runs_of_code_t runs, uint32_t clear) {
    uint32_t next = 0;
    LIST_EACH (run_of_code_t, run, runs) {
        while (next < clear && level->finds.items[next].secret.end <= run->start) {
            next++;
        }
        const secret_t *around = next < clear ? &level->finds.items[next].secret : NULL;
        bool inside = around && !text_is(run->encoding, "percent") && around->start <= run->start &&
                      around->end >= run->end;
        if (inside && !around->generic) {
            continue;
        }
        bool is_whole = inside && around->start == run->start && around->end == run->end;
        if (!search_run(level, run) && is_whole && decode_is_text(run->decoded)) {
            level->finds.items[next].secret.value = text_trim(run->decoded);
            level->finds.items[next].secret.encoding = run->encoding;
        }
    }
    for (uint32_t index = 0; index < clear; index++) {
        find_t find = level->finds.items[index];
        if (find.pattern->naming == NAMING_JWT) {
            search_run(level,
                       &(run_of_code_t){find.secret.start, find.secret.end, TEXT("jwt"),
                                        claims_of(&level->search->scratch, find.secret.value)});
        }
    }
}

static text_t partner_in(const find_t *find, text_t text, size_t from) {
    pattern_match_t match;
    bool found = pattern_search(find->pattern->partner, text, from, &match) == PATTERN_FOUND;
    return found ? match.groups[0] : (text_t){0};
}

/* Gives an id the first secret from `from` on that is near it, in the clear or alone in a run. */
static void pair(const level_t *level, runs_of_code_t runs, find_t *find, size_t from) {
    secret_t *secret = &find->secret;
    size_t to = secret->end + PARTNER_AFTER;
    LIST_EACH (run_of_code_t, run, runs) {
        if (run->start >= to) {
            break;
        }
        text_t decoded = text_trim(run->decoded);
        if (run->start >= from && decoded.size && decoded.size < PARTNER_AFTER &&
            partner_in(find, decoded, 0).size == decoded.size) {
            secret->value = decoded;
            secret->encoding = run->encoding;
            secret->start = run->start;
            secret->end = run->end;
            return;
        }
    }
    text_t value = partner_in(find, text_slice(level->text, 0, to + PARTNER_AFTER), from);
    if (value.size && (size_t)(value.data - level->text.data) < to) {
        secret->value = value;
        secret->encoding = (text_t){0};
        secret->start = (size_t)(value.data - level->text.data);
        secret->end = secret->start + value.size;
    }
}

static void pair_ids(level_t *level, runs_of_code_t runs) {
    size_t claimed = 0; /* no secret before this offset is free */
    LIST_EACH (find_t, find, level->finds) {
        if (!find->pattern->partner || find->secret.value.size) {
            continue;
        }
        size_t from = find->secret.start > PARTNER_BEFORE ? find->secret.start - PARTNER_BEFORE : 0;
        from = from > claimed ? from : claimed;
        for (; runs.count && runs.items[0].start < from; runs.count--) {
            runs.items++;
        }
        pair(level, runs, find, from);
        claimed = find->secret.value.size ? find->secret.end : claimed;
    }
}

static finds_t search_text(search_t *search, text_t text, unsigned depth) {
    level_t level = {.search = search, .text = text, .depth = depth};
    match_patterns(&level);
    settle(&level.finds);
    runs_of_code_t runs = decode_runs(&search->scratch, text, &search->allowance);
    if (depth < LIMIT_DECODE_DEPTH) {
        search_runs(&level, runs, level.finds.count);
        settle(&level.finds);
    } else {
        search->cut_short |= runs.count > 0;
    }
    pair_ids(&level, runs);
    settle(&level.finds);
    return level.finds;
}

static secret_t secret_copy(arena_t *arena, secret_t secret) {
    text_t *texts[] = {&secret.value, &secret.principal, &secret.issuer, &secret.name,
                       &secret.encoding};
    for (size_t index = 0; index < COUNT_OF(texts); index++) {
        *texts[index] = texts[index]->size ? arena_copy(arena, *texts[index]) : (text_t){0};
    }
    texts_t ids = secret.ids;
    secret.ids = (texts_t){0};
    LIST_EACH (text_t, id, ids) {
        LIST_PUSH(arena, &secret.ids, arena_copy(arena, *id));
    }
    return secret;
}

static secrets_t find_secrets(arena_t *arena, const secret_patterns_t *patterns, bool to_hide,
                              text_t text) {
    search_t search = {
        .patterns = patterns, .to_hide = to_hide, .allowance.left = LIMIT_DECODE_BYTES};
    finds_t finds = search_text(&search, text, 0);
    secrets_t secrets = {.cut_short = search.cut_short || search.allowance.exhausted};
    if (finds.count) {
        secrets.list.items = arena_reserve(arena, finds.count * sizeof(secret_t));
        secrets.list.capacity = finds.count;
    }
    LIST_EACH (find_t, find, finds) {
        LIST_PUSH(arena, &secrets.list, secret_copy(arena, find->secret));
    }
    arena_release(&search.scratch);
    return secrets;
}

secrets_t secrets_find(arena_t *arena, const secret_patterns_t *patterns, text_t text) {
    return find_secrets(arena, patterns, false, text);
}

secrets_t secrets_find_to_hide(arena_t *arena, const secret_patterns_t *patterns, text_t text) {
    return find_secrets(arena, patterns, true, text);
}

secrets_t secrets_find_in_words(arena_t *arena, const secret_patterns_t *patterns, text_t program,
                                texts_t words) {
    secrets_t secrets = {0};
    const indexes_t *entries = map_get(&patterns->by_program, program);
    for (bool named = false; entries && words.count && !named; words.count--) {
        named = text_equal(text_basename(*words.items++), program);
    }
    for (uint32_t i = 0; entries && i < entries->count; i++) {
        const secret_pattern_t *pattern = &patterns->list.items[entries->items[i]];
        texts_t values = secret_arguments_find(arena, pattern->arguments, words);
        LIST_EACH (const text_t, value, values) {
            if (may_be_secret(pattern, *value)) {
                LIST_PUSH(arena, &secrets.list, secret_of(pattern, *value));
            }
        }
    }
    return secrets;
}

/* Small letters, of which the first may be a capital. */
static bool is_one_word(text_t text) {
    text_t rest = text_skip(text, text_leading(text, isupper).size == 1);
    return text_leading(rest, islower).size == rest.size;
}

texts_t secret_values_to_follow(arena_t *arena, const secret_t *secret) {
    texts_t values = {0};
    text_t rest = secret->value;
    bool is_block = text_contains(rest, TEXT("\n")) || text_contains(rest, TEXT("\\n")) ||
                    text_contains(rest, TEXT("\""));
    bool is_common = rest.size < SHORTEST_FOLLOWED_WORD && is_one_word(rest);
    if (!secret->hide_only || (!is_block && !is_common)) {
        texts_add_new(arena, &values, rest);
        return values;
    }
    for (text_t word; (word = spelling_next_word(&rest)).size;) {
        if (spelling_is_random(word)) {
            LIST_PUSH(arena, &values, word);
        }
    }
    return values;
}
