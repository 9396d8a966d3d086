/* What becomes of an earlier version of a file. When its bytes are all in a file just read (it has
 * grown, or has been rotated), it is dropped. Otherwise it was rewritten: it is kept under another
 * name, since evidence is never lost, and both versions say so. */
#include "store/settle.h"

#include "store/evidence.h"
#include "store/piece.h"

typedef struct {
    uint32_t id;
    uint32_t successor; /* the new source of the same path */
    uint64_t size;
    text_t path;
    text_t digest;
} version_t;

static bool begins_with(store_t *store, uint32_t longer, const version_t *earlier) {
    for (uint64_t number = 0; number * BLOCK_BYTES < earlier->size; number++) {
        text_t block = evidence_block(store, earlier->id, number);
        size_t size = block.size;
        digest_t expected = digest_of(block);
        digest_t found = digest_of(text_slice(evidence_block(store, longer, number), 0, size));
        if (store->failed || !text_equal(MAP_KEY(expected), MAP_KEY(found))) {
            return false;
        }
    }
    return true;
}

static bool has_grown(store_t *store, const version_t *earlier) {
    query_t query = query_start(
        store, "SELECT id FROM stored_source WHERE size >= ?1 AND id <= ?2 AND"
               " id >= (SELECT first_of_stream FROM stored_source WHERE id = ?2) ORDER BY id DESC");
    query_integer(&query, (int64_t)earlier->size);
    query_integer(&query, earlier->successor);
    bool found = false;
    while (!found && query_row(&query)) {
        found = begins_with(store, (uint32_t)row_integer(&query), earlier);
    }
    query_stop(&query);
    return found;
}

/* Whether an event of the same stream that began in an earlier file runs on into this one. */
static bool is_cited(store_t *store, const version_t *earlier) {
    return database_ask(store,
                        "SELECT 1 FROM stored_pack WHERE reach >= ?1 AND source < ?1 AND source >="
                        " (SELECT first_of_stream FROM stored_source WHERE id = ?1)",
                        earlier->id);
}

static void drop(store_t *store, const version_t *earlier) {
    database_ask(
        store,
        "DELETE FROM stored_event WHERE number IN (SELECT e.number FROM stored_pack p"
        " JOIN stored_event e ON e.number >= p.first_event AND e.number < p.first_event + p.count"
        " WHERE p.source = ?)",
        earlier->id);
    database_ask(store, "DELETE FROM stored_pack WHERE source = ?", earlier->id);
    database_ask(store, "DELETE FROM stored_block WHERE source = ?", earlier->id);
    database_ask(store, "DELETE FROM stored_note WHERE source = ?", earlier->id);
    database_ask(store, "DELETE FROM stored_source WHERE id = ?", earlier->id);
}

static bool is_taken(store_t *store, text_t path) {
    query_t query = query_start(store, "SELECT 1 FROM stored_source WHERE path = ?");
    query_text(&query, path);
    bool taken = query_row(&query);
    query_stop(&query);
    return taken;
}

/* Gives its new name. */
static text_t keep(store_t *store, arena_t *arena, const version_t *earlier) {
    text_t name;
    unsigned number = 0;
    do {
        name = arena_format(arena, "%.*s@%u", TEXT_ARG(earlier->path), ++number);
    } while (is_taken(store, name));
    query_t query =
        query_start(store, "UPDATE stored_source SET path = ?, outdated = 1 WHERE id = ?");
    query_text(&query, name);
    query_integer(&query, earlier->id);
    query_row(&query);
    return name;
}

static void note_rewriting(store_t *store, arena_t *arena, const version_t *earlier, text_t name) {
    note_t note = {.kind = NOTE_REWRITTEN, .count = 1};
    note.reason = arena_format(arena,
                               "it differs from what an earlier ingest read, which is kept "
                               "as '%.*s'",
                               TEXT_ARG(name));
    settle_add_note(store, earlier->successor, &note, false);
    note.reason =
        arena_format(arena, "an earlier version of '%.*s', which has since been rewritten",
                     TEXT_ARG(earlier->path));
    settle_add_note(store, earlier->id, &note, false);
}

void versions_settle(store_t *store) {
    arena_t arena = {0};
    LIST(version_t) versions = {0};
    query_t query = query_start(store, "SELECT old.id, new.id, old.size, old.path, old.sha256 "
                                       "FROM stored_source old JOIN stored_source new USING (path) "
                                       "WHERE old.id < ?1 AND new.id >= ?1 ORDER BY old.id");
    query_integer(&query, store->first_new_source);
    while (query_row(&query)) {
        version_t version = {.id = (uint32_t)row_integer(&query)};
        version.successor = (uint32_t)row_integer(&query);
        version.size = (uint64_t)row_integer(&query);
        version.path = arena_copy(&arena, row_bytes(&query));
        version.digest = arena_copy(&arena, row_bytes(&query));
        LIST_PUSH(&arena, &versions, version);
    }

    map_t new_digests = {0};
    query = query_start(store, "SELECT sha256 FROM stored_source WHERE id >= ?");
    query_integer(&query, store->first_new_source);
    while (query_row(&query)) {
        map_obtain(&arena, &new_digests, row_bytes(&query), 1);
    }

    LIST_EACH (const version_t, earlier, versions) {
        if (!map_get(&new_digests, earlier->digest) && !has_grown(store, earlier)) {
            note_rewriting(store, &arena, earlier, keep(store, &arena, earlier));
        } else if (is_cited(store, earlier)) {
            keep(store, &arena, earlier);
        } else {
            drop(store, earlier);
        }
    }
    arena_release(&arena);
}
