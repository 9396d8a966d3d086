/* Opening and closing a store, and its documents.
 *
 * Every change is one transaction under a rollback journal, so a store that was cut off at any
 * moment is as it was before. A write-ahead log would write each page twice, and could not be
 * queried from a read-only folder. */
#include "store/database.h"

#include "base/file.h"
#include "base/memory.h"
#include "store/catalog.h"
#include "store/checksums.h"
#include "store/events.h"
#include "store/evidence.h"
#include "store/schema.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define BUSY_WAIT_MS 5000

/* Another sandtrail may have put a new file at the path since this one was opened. */
static bool is_at_path(const store_t *store, const struct stat *opened) {
    struct stat now;
    return stat(store->path, &now) == 0 && now.st_ino == opened->st_ino &&
           now.st_dev == opened->st_dev;
}

/* SQLite's own locks last for one transaction; a writer needs the store for several. */
static void claim_file(store_t *store, store_mode_t mode) {
    bool writes = store_is_for_writing(store);
    int flags = !writes ? O_RDONLY : mode == STORE_WRITE ? O_RDWR : O_RDWR | O_CREAT;
    store->lock = open(store->path, flags | O_CLOEXEC | O_NONBLOCK, S_IRUSR | S_IWUSR);
    struct stat status;
    if (store->lock < 0 || fstat(store->lock, &status) != 0) {
        database_fail(store, "cannot open the store '%s': %s", store->path, strerror(errno));
    } else if (!S_ISREG(status.st_mode)) {
        database_fail(store, "'%s' is not a sandtrail store: it is not a regular file",
                      store->path);
    } else if (writes && ((flock(store->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
                          !is_at_path(store, &status))) {
        database_fail(store, "another sandtrail is writing to the store '%s'; wait until it ends",
                      store->path);
    } else if (mode == STORE_REPLACE && ftruncate(store->lock, 0) != 0) {
        /* It holds what a killed run left. SQLite discards the journal of an empty file. */
        database_fail(store, "cannot empty '%s': %s", store->path, strerror(errno));
    }
}

/* To count its memory, SQLite would take one lock for every allocation on every thread. */
__attribute__((constructor)) static void stop_counting_memory(void) {
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

/* The empty name is a temporary file. */
static sqlite3 *connect_to(store_t *store, const char *name) {
    sqlite3 *connection = NULL;
    /* A reader asks to write too, so that it can roll back what a killed writer left. */
    if (sqlite3_open_v2(name, &connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) !=
        SQLITE_OK) {
        database_fail(store, "cannot open the store '%s': %s", store->path,
                      sqlite3_errmsg(connection));
        return connection;
    }
    sqlite3_busy_timeout(connection, BUSY_WAIT_MS);
    /* A store may come from someone else. */
    sqlite3_db_config(connection, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_exec(connection, "PRAGMA secure_delete = OFF; PRAGMA cache_size = -4096", NULL, NULL,
                 NULL);
    return connection;
}

static void disconnect(store_t *store) {
    LIST_EACH (const map_entry_t, entry, store->statements.entries) {
        sqlite3_finalize(entry->value);
    }
    store->statements = (map_t){0};
    sqlite3_close(store->connection);
}

static void move_to_copy(store_t *store) {
    sqlite3 *copy = connect_to(store, "");
    sqlite3_backup *backup = sqlite3_backup_init(copy, "main", store->connection, "main");
    int status = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(copy);
    if (status != SQLITE_DONE) {
        database_fail(store,
                      "cannot make a temporary copy of the store '%s', which is of an "
                      "earlier version: %s",
                      store->path, sqlite3_errstr(status));
    }
    sqlite3_backup_finish(backup);
    disconnect(store);
    store->connection = copy;
    store->is_copy = true;
}

static void prepare_to_write(store_t *store) {
    schema_prepare(store);
    store->stays_in_transaction = true;
    database_run(store, "BEGIN");
}

static void prepare_to_inspect(store_t *store) {
    if (schema_is_older(store)) {
        move_to_copy(store);
    }
    prepare_to_write(store);
}

/* SQLite needs to write the file, and its journal beside it. */
bool store_may_be_written(store_t *store) {
    return !store->is_copy && sqlite3_db_readonly(store->connection, "main") == 0 &&
           access(path_folder(&store->arena, store->path), W_OK) == 0;
}

static void prepare_to_read(store_t *store) {
    (store_may_be_written(store) ? prepare_to_write : prepare_to_inspect)(store);
}

static void prepare_to_replace(store_t *store) {
    schema_is_older(store); /* it refuses a newer store, and a file that is none */
}

store_t *database_open(const char *path, store_mode_t mode, void (*prepare)(store_t *store),
                       failure_t *failure) {
    store_t *store = memory_alloc(1, sizeof *store);
    store->mode = mode;
    store->lock = -1;
    store->mutex = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    store->path = arena_copy(&store->arena, text_from(path)).data;
    bool is_temporary = mode == STORE_TEMPORARY;
    if (!is_temporary) {
        claim_file(store, mode);
    }
    bool is_claimed = !store->failed;
    if (is_claimed) {
        /* Debian's SQLite would take a name that begins "file:" for a URI. */
        const char *name = path[0] == '/' ? path : arena_format(&store->arena, "./%s", path).data;
        store->connection = connect_to(store, is_temporary ? "" : name);
        database_run(store, is_temporary ? "PRAGMA cache_size = -65536" : "");
        prepare(store);
    }
    if (!database_check(store, failure)) {
        if (is_claimed && mode == STORE_REPLACE) {
            unlink(path);
        }
        store_close(store);
        return NULL;
    }
    return store;
}

static store_t *open_replacement(const char *path, failure_t *failure) {
    store_t *replaced = NULL;
    if (file_exists(path) &&
        !(replaced = database_open(path, STORE_WRITE, prepare_to_replace, failure))) {
        return NULL;
    }
    arena_t arena = {0};
    const char *draft = arena_format(&arena, "%s.partial.db", path).data;
    store_t *store = database_open(draft, STORE_REPLACE, prepare_to_write, failure);
    arena_release(&arena);
    if (!store) {
        store_close(replaced);
        return NULL;
    }
    store->replaced = replaced;
    store->destination = arena_copy(&store->arena, text_from(path)).data;
    return store;
}

store_t *store_open(const char *path, store_mode_t mode, failure_t *failure) {
    switch (mode) {
    case STORE_REPLACE:
        return open_replacement(path, failure);
    case STORE_INSPECT:
        return database_open(path, mode, prepare_to_inspect, failure);
    case STORE_READ:
        return database_open(path, mode, prepare_to_read, failure);
    default:
        return database_open(path, mode, prepare_to_write, failure);
    }
}

bool store_publish(store_t *store, failure_t *failure) {
    if (!store->destination) {
        return true;
    }
    if (rename(store->path, store->destination) != 0) {
        return FAIL(failure, "cannot replace '%s': %s", store->destination, strerror(errno));
    }
    store->path = store->destination;
    store->destination = NULL;
    return true;
}

void store_close(store_t *store) {
    if (!store) {
        return;
    }
    catalog_forget(store);
    disconnect(store);
    if (store->destination) {
        unlink(store->path);
    }
    store_close(store->replaced);
    /* Only now: closing any descriptor of a file drops the process's SQLite locks on it. */
    if (store->lock >= 0) {
        close(store->lock);
    }
    evidence_reader_release(&store->evidence);
    arena_release(&store->arena);
    free(store);
}

bool store_is_for_writing(const store_t *store) {
    return store->mode != STORE_READ && store->mode != STORE_INSPECT;
}

const char *store_path(const store_t *store) {
    return store->path;
}

bool store_done(store_t *store, failure_t *failure) {
    return database_check(store, failure);
}

bool store_put_document(store_t *store, const char *name, text_t contents, failure_t *failure) {
    checksum_open(store, PART_DOCUMENTS);
    query_t query = query_start(store, "REPLACE INTO stored_document VALUES (?, ?)");
    query_text(&query, text_from(name));
    query_blob(&query, contents);
    query_row(&query);
    return database_commit(store, failure);
}

bool store_get_document(store_t *store, arena_t *arena, const char *name, text_t *contents,
                        failure_t *failure) {
    query_t query = query_start(store, "SELECT contents FROM stored_document WHERE name = ?");
    query_text(&query, text_from(name));
    *contents = query_row(&query) ? arena_copy(arena, row_bytes(&query)) : (text_t){0};
    query_stop(&query);
    return database_check(store, failure);
}
