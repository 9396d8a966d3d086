/* Keys, marks, and reading and writing the file of indicators. */
#include "pipeline/share/indicators.h"

#include "base/file.h"
#include "base/json_out.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/stamp.h"
#include "base/url.h"
#include "pipeline/documents.h"

#include <openssl/evp.h>

/* These are part of the file's format. */
#define KEY_ROUNDS 200000
#define MARK_BYTES 12
static const char *const mark_names[MARK_KIND_COUNT] = {"request", "issue",      "use",
                                                        "path",    "credential", "origin"};

#define LEAST_ID_BYTES 16
#define LEAST_ID_SYMBOLS 8
#define LEAST_PATH_BYTES 20
#define LONGEST_SPAN_US DAY_US

/* What scanners ask every server for. */
static const char *const well_known_paths[] = {"/.well-known/", "/wp-",       "/.git/",
                                               "/cgi-bin/",     "/actuator/", "/vendor/"};

bool id_is_distinctive(text_t id) {
    bool seen[256] = {0};
    size_t symbols = 0;
    for (size_t i = 0; i < id.size; i++) {
        symbols += !seen[(unsigned char)id.data[i]];
        seen[(unsigned char)id.data[i]] = true;
    }
    return id.size >= LEAST_ID_BYTES && symbols >= LEAST_ID_SYMBOLS;
}

bool path_is_distinctive(text_t path) {
    for (size_t i = 0; i < COUNT_OF(well_known_paths); i++) {
        if (text_starts(path, text_from(well_known_paths[i]))) {
            return false;
        }
    }
    return path.size >= LEAST_PATH_BYTES && text_contains(text_skip(path, 1), TEXT("/"));
}

text_t subject_spell(arena_t *arena, text_t text) {
    text_t lower = arena_lower(arena, url_decode(arena, text));
    text_take(&lower, TEXT("/"));
    lower.size -= text_ends(lower, TEXT("/"));
    char *bytes = arena_reserve(arena, lower.size + 1);
    size_t size = 0;
    for (size_t i = 0; i < lower.size; i++) {
        if (lower.data[i] != '-' && lower.data[i] != '_') {
            bytes[size++] = lower.data[i];
        }
    }
    return (text_t){bytes, size};
}

static text_t keyed_hash(arena_t *arena, const digest_t *key, text_t message) {
    digest_t digest = digest_keyed(MAP_KEY(key->bytes), message);
    return hex_encode(arena, (text_t){(const char *)digest.bytes, MARK_BYTES});
}

text_t mark_make(arena_t *arena, const digest_t *key, mark_kind_t kind, text_t value,
                 text_t detail) {
    return keyed_hash(
        arena, key,
        arena_format(arena, "%s\n%.*s\n%.*s", mark_names[kind], TEXT_ARG(value), TEXT_ARG(detail)));
}

static text_t key_check(arena_t *arena, const digest_t *key) {
    return keyed_hash(arena, key, TEXT("key check"));
}

bool indicators_read_key(const char *path, digest_t *key, failure_t *failure) {
    arena_t arena = {0};
    text_t text = {0};
    bool ok = document_read(&arena, path, LIMIT_SETTINGS_BYTES, &text, failure);
    /* The two sides type the key into different editors. */
    buffer_t plain = {0};
    for (text_t word = text_word(&text); word.size; word = text_word(&text)) {
        buffer_add_string(&plain, plain.size ? " " : "");
        buffer_add(&plain, word);
    }
    ok = ok && (plain.size || FAIL(failure, "the key file '%s' is empty", path));
    ok = ok &&
         (PKCS5_PBKDF2_HMAC(plain.data, (int)plain.size, (const unsigned char *)INDICATORS_SCHEMA,
                            (int)strlen(INDICATORS_SCHEMA), KEY_ROUNDS, EVP_sha256(),
                            sizeof key->bytes, key->bytes) ||
          FAIL(failure, "cannot derive a key from '%s'", path));
    buffer_release(&plain);
    arena_release(&arena);
    return ok;
}

bool indicators_may_replace(const char *path, failure_t *failure) {
    arena_t arena = {0};
    text_t old = {0};
    bool may = !file_exists(path) ||
               (file_read(&arena, path, LIMIT_SETTINGS_BYTES, &old, failure) &&
                (!old.size || text_starts(old, TEXT("{\"schema\":\"" INDICATORS_SCHEMA))));
    arena_release(&arena);
    return may ||
           FAIL(failure, "'%s' exists and is not a file of indicators: choose another name", path);
}

static json_t *json_from_sighting(const sighting_t *sighting) {
    json_t *json =
        json_pack("{s:I, s:o, s:I, s:b}", "clock", (json_int_t)sighting->clock, "time",
                  json_from_time(sighting->time_us), "span_ms",
                  (json_int_t)((sighting->span_us + MILLISECOND_US - 1) / MILLISECOND_US),
                  "refused", sighting->refused);
    for (size_t kind = 0; kind < MARK_KIND_COUNT; kind++) {
        if (sighting->marks[kind].count) {
            json_object_set_new(json, mark_names[kind], json_from_texts(sighting->marks[kind]));
        }
    }
    return json;
}

bool indicators_write(const char *path, const digest_t *key, const indicators_t *indicators,
                      failure_t *failure) {
    arena_t arena = {0};
    buffer_t out = {0};
    buffer_format(&out, "{\"schema\":\"%s\",\"key_check\":\"%s\",\"omitted\":%lld,\"sightings\":[",
                  INDICATORS_SCHEMA, key_check(&arena, key).data, (long long)indicators->omitted);
    /* One to a line, so that a person can look the file over before sending it. */
    LIST_EACH (sighting_t, sighting, indicators->sightings) {
        json_t *json = json_from_sighting(sighting);
        buffer_add_string(&out, sighting == indicators->sightings.items ? "\n" : ",\n");
        json_write(&out, json, 0);
        json_decref(json);
    }
    buffer_add_string(&out, "\n]}\n");
    bool ok = out.size <= LIMIT_SETTINGS_BYTES
                  ? file_write(path, buffer_text(&out), failure)
                  : FAIL(failure,
                         "the indicators would take over %zu MiB: narrow them with --from "
                         "and --to",
                         LIMIT_SETTINGS_BYTES / MIB);
    buffer_release(&out);
    arena_release(&arena);
    return ok;
}

static bool read_sighting(arena_t *arena, const value_t *value, sighting_t *sighting) {
    stamp_t stamp = {0};
    int64_t span_ms = value_integer(value, "span_ms", 0);
    if (!stamp_parse(value_text(value, "time"), 0, &stamp) || span_ms < 0) {
        return false;
    }
    *sighting = (sighting_t){
        .clock = value_integer(value, "clock", 0),
        .time_us = stamp.us,
        .span_us =
            span_ms < LONGEST_SPAN_US / MILLISECOND_US ? span_ms * MILLISECOND_US : LONGEST_SPAN_US,
        .refused = value_is_true(value, "refused"),
    };
    for (size_t kind = 0; kind < MARK_KIND_COUNT; kind++) {
        VALUE_EACH (mark, value_at(value, mark_names[kind])) {
            if (mark->text.size != 2 * (size_t)MARK_BYTES) {
                return false;
            }
            LIST_PUSH(arena, &sighting->marks[kind], mark->text);
        }
    }
    return true;
}

bool indicators_read(arena_t *arena, const char *path, const digest_t *key,
                     indicators_t *indicators, failure_t *failure) {
    text_t text = {0};
    if (!document_read(arena, path, LIMIT_SETTINGS_BYTES, &text, failure)) {
        return false;
    }
    const char *why = "it does not begin as " INDICATORS_SCHEMA " does";
    const value_t *json = value_parse_json(arena, text, &why);
    if (!text_is(value_text(json, "schema"), INDICATORS_SCHEMA) ||
        !value_is(value_at(json, "sightings"), VALUE_ARRAY)) {
        return FAIL(failure, "'%s' is not a file that `sandtrail share` wrote: %s", path, why);
    }
    if (!text_equal(value_text(json, "key_check"), key_check(arena, key))) {
        return FAIL(failure, "'%s' was made with a different key", path);
    }
    *indicators = (indicators_t){.omitted = value_integer(json, "omitted", 0)};
    VALUE_EACH (item, value_at(json, "sightings")) {
        sighting_t sighting;
        if (!read_sighting(arena, item, &sighting)) {
            return FAIL(failure, "sighting %u of '%s' has a damaged time or mark",
                        indicators->sightings.count + 1, path);
        }
        LIST_PUSH(arena, &indicators->sightings, sighting);
    }
    return true;
}
