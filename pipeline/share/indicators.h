/* The file that `share` writes and `match` reads: when one side saw each of its distinctive values,
 * with every value replaced by a keyed hash, its mark. docs/was-it-us.md specifies it. */
#pragma once

#include "base/digest.h"
#include "base/failure.h"

#define INDICATORS_SCHEMA "sandtrail-indicators/1"

/* A value that could be guessed is only ever hashed together with one that could not. */
typedef enum {
    MARK_REQUEST,    /* a request id */
    MARK_ISSUE,      /* the id of a credential that was issued, and a subject of the request */
    MARK_USE,        /* the id of the credential that was used, and a subject of the request */
    MARK_PATH,       /* a rare path, asked for with no credential */
    MARK_CREDENTIAL, /* the id of a credential, used or issued */
    MARK_ORIGIN,     /* the credential used or the rare path, and the client's address */
    MARK_KIND_COUNT,
} mark_kind_t;

/* One request, as the sharing side logged it. */
typedef struct {
    int64_t clock; /* sightings with one number were timed by one clock */
    int64_t time_us;
    int64_t span_us; /* it happened no later than this after `time_us` */
    bool refused;
    texts_t marks[MARK_KIND_COUNT];
} sighting_t;

typedef struct {
    LIST(sighting_t) sightings;
    int64_t omitted; /* repeats that were left out */
} indicators_t;

/* Reads the text that both sides agreed, and stretches it so that guessing it is slow. */
MUST_CHECK bool indicators_read_key(const char *path, digest_t *key, failure_t *failure);
/* Fails when `path` holds anything but indicators, so that a slip cannot cost a store or a key. */
MUST_CHECK bool indicators_may_replace(const char *path, failure_t *failure);
MUST_CHECK bool indicators_write(const char *path, const digest_t *key,
                                 const indicators_t *indicators, failure_t *failure);
/* Fails when the file was made with another key. */
MUST_CHECK bool indicators_read(arena_t *arena, const char *path, const digest_t *key,
                                indicators_t *indicators, failure_t *failure);

/* `detail` is the subject or the address, for the kinds that have one. */
text_t mark_make(arena_t *arena, const digest_t *key, mark_kind_t kind, text_t value,
                 text_t detail);
/* What a request was about (a path, an object or an action), spelled so that "GetObject" in a log
 * and "get-object" in a command are equal. */
text_t subject_spell(arena_t *arena, text_t text);

/* Whether an id, or a path, is too long and varied to be guessed in bulk. */
bool id_is_distinctive(text_t id);
bool path_is_distinctive(text_t path);
