/* Checks the evidence: the store's copy against its digests, and the originals against those. */
#include "base/file.h"
#include "base/limits.h"
#include "base/map.h"
#include "ingest/collect.h"
#include "pipeline/verify.h"

void verification_add(verification_t *verification, check_t check, text_t subject, text_t text) {
    arena_t *arena = verification->arena;
    LIST_PUSH(arena, &verification->differences,
              (difference_t){check, arena_copy(arena, subject), arena_copy(arena, text)});
}

static bool digests_equal(digest_t a, digest_t b) {
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

static void check_copy(verification_t *verification, uint32_t index) {
    const source_t *source = &verification->timeline.sources.items[index];
    arena_t arena = {0};
    hasher_t hasher = {0};
    failure_t failure;
    bool readable = true;
    for (uint64_t offset = 0; readable && offset < source->unpacked_size; offset += MIB) {
        uint64_t left = source->unpacked_size - offset;
        span_t span = {.source = index, .offset = offset, .size = left < MIB ? left : MIB};
        text_t bytes = {0};
        readable = store_read_span(verification->store, &arena, span, &bytes, &failure);
        hasher_add(&hasher, bytes);
        arena_reset(&arena);
    }
    arena_release(&arena);
    bool agrees = digests_equal(hasher_finish(&hasher), source->unpacked_digest);
    if (!readable) {
        verification_add(verification, CHECK_STORE, source->path, text_from(failure.message));
    } else if (!agrees && source->unpacked_size) {
        verification_add(verification, CHECK_STORE, source->path,
                         TEXT("the store's copy does not have the SHA-256 recorded for it"));
    }
}

void verify_store(verification_t *verification) {
    failure_t failure;
    verification->ran[CHECK_STORE] = true;
    verification->is_loaded = store_check(verification->store, &failure) &&
                              store_load_timeline(verification->store, verification->arena, true,
                                                  &verification->timeline, &failure);
    if (!verification->is_loaded) {
        verification_add(verification, CHECK_STORE, TEXT("the store"), text_from(failure.message));
        return;
    }
    for (uint32_t i = 0; i < verification->timeline.sources.count; i++) {
        check_copy(verification, i);
        verification->checked[CHECK_STORE]++;
    }
}

typedef struct {
    const source_t *source;
    bool is_held; /* by the store */
} original_t;

typedef struct {
    map_t by_path;
    map_t by_digest;
} originals_t;

/* The members of an archive share its saved digest, so both digests go into the key. */
static text_t digest_key(arena_t *arena, const source_t *source) {
    digest_t both[] = {source->saved_digest, source->unpacked_digest};
    return arena_copy(arena, MAP_KEY(both));
}

/* With no formats to try, reading only unpacks and hashes, and names members as ingest does. */
static bool read_originals(arena_t *arena, text_t path, originals_t *originals,
                           failure_t *failure) {
    file_search_t search = {.root = file_is_folder(path.data) ? path.data : NULL};
    LIST_PUSH(arena, &search.paths, path);
    evidence_files_t files = {0};
    timeline_t timeline = {0};
    if (!files_find(arena, &search, &files, failure) ||
        !collect_files(arena, files, &(plan_options_t){0}, &timeline, failure)) {
        return false;
    }
    LIST_EACH (source_t, source, timeline.sources) {
        text_t full = search.root ? text_from(path_join(arena, search.root, source->path.data))
                                  : source->path;
        original_t *original = map_obtain(arena, &originals->by_path, full, sizeof *original);
        original->source = source;
        map_put(arena, &originals->by_digest, digest_key(arena, source), original);
        if (!map_get(&originals->by_path, source->path)) {
            map_put(arena, &originals->by_path, source->path, original);
        }
    }
    return true;
}

/* A file that has been moved or renamed is still the original. One at the same path comes first, so
 * that a sound copy elsewhere cannot cover for it. */
static original_t *find_original(arena_t *arena, const originals_t *originals,
                                 const source_t *source) {
    original_t *original = map_get(&originals->by_path, source->path);
    original = original ? original : map_get(&originals->by_digest, digest_key(arena, source));
    for (text_t rest = source->path; !original && rest.size; text_cut(&rest, '/')) {
        original = map_get(&originals->by_path, rest);
    }
    return original;
}

static void check_original(verification_t *verification, const source_t *stored,
                           const source_t *found) {
    arena_t *arena = verification->arena;
    if (!found) {
        verification_add(verification, CHECK_ORIGINALS, stored->path,
                         stored->outdated
                             ? TEXT("the file was rewritten after this version was ingested")
                             : TEXT("the file is missing"));
    } else if (!digests_equal(found->saved_digest, stored->saved_digest)) {
        bool repacked =
            stored->unpacked_size && digests_equal(found->unpacked_digest, stored->unpacked_digest);
        verification_add(verification, CHECK_ORIGINALS, stored->path,
                         arena_format(arena, "its SHA-256 is %.16s..., and was %.16s...%s",
                                      digest_format(arena, found->saved_digest).data,
                                      digest_format(arena, stored->saved_digest).data,
                                      repacked ? "; it unpacks to the same bytes" : ""));
    } else if (!digests_equal(found->unpacked_digest, stored->unpacked_digest)) {
        verification_add(verification, CHECK_ORIGINALS, stored->path,
                         TEXT("the store's copy is not what the file unpacks to"));
    }
}

bool verify_originals(verification_t *verification, texts_t paths, failure_t *failure) {
    originals_t originals = {0};
    LIST_EACH (text_t, path, paths) {
        if (!read_originals(verification->arena, *path, &originals, failure)) {
            return false;
        }
    }
    verification->ran[CHECK_ORIGINALS] = true;
    LIST_EACH (source_t, source, verification->timeline.sources) {
        original_t *original = find_original(verification->arena, &originals, source);
        check_original(verification, source, original ? original->source : NULL);
        verification->checked[CHECK_ORIGINALS]++;
        if (original) {
            original->is_held = true;
        }
    }
    LIST_EACH (map_entry_t, entry, originals.by_path.entries) {
        original_t *original = entry->value;
        if (!original->is_held) {
            LIST_PUSH(verification->arena, &verification->strangers, entry->key);
            original->is_held = true; /* it is listed under two paths */
        }
    }
    return true;
}
