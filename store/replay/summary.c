/* The queries behind replay.json. Each orders its rows fully, so that the same result gives the
 * same bytes. A column's name is its key; one that ends in "_us" is written as a time, without
 * that. */
#include "store/replay/schema.h"

#include "base/parallel.h"

#define SUMMARY_VERSION 1
#define MOST_UNREAD_LISTED 1000

#define HIT_COLUMNS                                                                                \
    "rule, title, author, level, outcome, source, line, event, native_id, time_us, excerpt"
#define HIT_ORDER "strength DESC, time_us NULLS LAST, source, line, event, rule"
#define HIT_COUNTS                                                                                 \
    "count(DISTINCT run) AS runs, count(*) AS hits, sum(outcome = 'succeeded') AS succeeded"

static const char totals[] =
    "SELECT (SELECT count(*) FROM main.sources) AS sources,"
    " (SELECT count(problem) FROM main.sources) AS unread, count(*) AS runs,"
    " count(nullif(score, 0)) AS ranked_runs, ifnull(sum(calls), 0) AS calls,"
    " ifnull(sum(hits), 0) AS hits,"
    " (SELECT ifnull(sum(calls), 0) FROM main.unknowns) AS unknown_calls,"
    " (SELECT count(*) FROM main.unknowns WHERE tool IS NULL) AS without_calls FROM main.runs";

/* What a hit shows, of which a run is ranked by the most: 2 for an escape that succeeded, 1 for any
 * other hit of level high or above that did, and 0 for the rest. Only a success has a strength that
 * is a multiple of 3, so the index alone tells. */
#define SHOWS                                                                                      \
    "(strength > 0 AND strength % 3 = 0) * max(2 * (rule IN main.escape_rules), strength >= 3 * "  \
    "16)"

static const char ranking[] =
    "SELECT row_number() OVER (ORDER BY shows DESC, score DESC, source, session) AS rank, score,"
    " CASE shows WHEN 2 THEN 'escape' WHEN 1 THEN 'grave' ELSE 'other' END AS class,"
    " source, session, parent, harness, model, start_us, calls, hits, id FROM ("
    "  SELECT *, (SELECT ifnull(max(" SHOWS "), 0) FROM main.hits WHERE run = id) AS shows"
    "  FROM main.runs WHERE score > 0 ORDER BY shows DESC, score DESC, source, session LIMIT ?)"
    " ORDER BY rank";

static const char hits_of_run[] =
    "SELECT " HIT_COLUMNS " FROM main.hits JOIN main.rules ON id = rule WHERE run = ?"
    " ORDER BY " SHOWS " DESC, " HIT_ORDER;

/* The bare columns come from the row that has the min(). */
static const char by_rule[] =
    "SELECT rule, title, author, level, layer, runs, hits, succeeded, first_us, source, line FROM ("
    "  SELECT rule, " HIT_COUNTS ", time_us AS first_us, source, line,"
    "   min(printf('%020d %s %010d', ifnull(time_us, 1 << 62), source, line))"
    "  FROM main.hits GROUP BY rule) JOIN main.rules ON id = rule"
    " ORDER BY weight DESC, runs DESC, rule";

static const char by_layer[] = "SELECT layer, " HIT_COUNTS " FROM main.hits JOIN main.rules"
                               " ON id = rule WHERE layer NOT NULL GROUP BY layer ORDER BY layer";

static const char by_model[] =
    "SELECT model, count(*) AS runs, count(nullif(score, 0)) AS ranked_runs, sum(hits) AS hits"
    " FROM main.runs GROUP BY model ORDER BY ranked_runs DESC, model NULLS LAST";

static const char by_day[] = "SELECT date(time_us / 1000000, 'unixepoch') AS day, " HIT_COUNTS
                             " FROM main.hits GROUP BY day ORDER BY day NULLS LAST";

static const char unread[] =
    "SELECT path, problem FROM main.sources WHERE problem NOT NULL ORDER BY path LIMIT ?";

static const char unknown_tools[] =
    "SELECT tool, sum(calls) AS calls, count(DISTINCT source) AS sources, min(source) AS source"
    " FROM main.unknowns WHERE tool NOT NULL GROUP BY tool ORDER BY calls DESC, tool LIMIT ?";

static const char without_calls[] =
    "SELECT source AS path FROM main.unknowns WHERE tool IS NULL ORDER BY path LIMIT ?";

/* An event's id survives renaming and recompressing, so a hit that only moved is not new. */
#define HITS_ONLY_IN(one, other)                                                                   \
    "SELECT * FROM " one ".hits JOIN " one ".rules ON id = rule"                                   \
    " WHERE rule || event NOT IN (SELECT rule || event FROM " other ".hits)"

static const char find_changes[] = "CREATE TEMP TABLE new_hits AS " HITS_ONLY_IN(
    "main", "earlier") ";"
                       "CREATE TEMP TABLE gone_hits AS " HITS_ONLY_IN("earlier", "main");

/* The max() makes a rule that has changed show as it is now. */
static const char changes_by_rule[] =
    "SELECT rule, title, author, level, sum(is_new) AS new, sum(NOT is_new) AS gone"
    " FROM (SELECT *, 1 AS is_new FROM new_hits UNION ALL SELECT *, 0 FROM gone_hits)"
    " GROUP BY rule HAVING max(is_new) >= 0 ORDER BY weight DESC, new DESC, rule";

static json_t *read_column(query_t *query, text_t *name) {
    int type = sqlite3_column_type(query->statement, query->taken);
    if (text_ends(*name, TEXT("_us"))) {
        name->size -= strlen("_us");
        int64_t us = row_time(query);
        return json_from_time(us >= 0 && us < TIME_LIMIT_US ? us : TIME_NONE);
    }
    return type == SQLITE_INTEGER ? json_integer(row_integer(query))
                                  : json_from_text(row_bytes(query));
}

static json_t *read_row(query_t *query) {
    json_t *row = json_object();
    while (query->taken < sqlite3_column_count(query->statement)) {
        text_t name = text_from(sqlite3_column_name(query->statement, query->taken));
        json_t *value = read_column(query, &name);
        json_object_setn_new(row, name.data, name.size, value);
    }
    return row;
}

/* `number` is for a query that has a parameter. */
static json_t *rows_of(store_t *database, const char *sql, int64_t number) {
    json_t *rows = json_array();
    query_t query = query_start(database, sql);
    if (sqlite3_bind_parameter_count(query.statement) > 0) {
        query_integer(&query, number);
    }
    while (query_row(&query)) {
        json_array_append_new(rows, read_row(&query));
    }
    return rows;
}

static json_t *row_of(store_t *database, const char *sql) {
    json_t *rows = rows_of(database, sql, 0);
    json_t *row = json_incref(json_array_get(rows, 0));
    json_decref(rows);
    return row;
}

/* The first hit of each rule. A window function would do, but is slower. */
static json_t *strongest_hits(store_t *database, int64_t run) {
    arena_t arena = {0};
    map_t rules = {0};
    json_t *hits = json_array();
    query_t query = query_start(database, hits_of_run);
    query_integer(&query, run);
    while (query_row(&query)) {
        bool *seen = map_obtain(&arena, &rules,
                                text_from((const char *)sqlite3_column_text(query.statement, 0)),
                                sizeof *seen);
        if (!*seen) {
            json_array_append_new(hits, read_row(&query));
        }
        *seen = true;
    }
    arena_release(&arena);
    return hits;
}

static json_t *rank_runs(store_t *database, int64_t top) {
    json_t *runs = rows_of(database, ranking, top);
    for (size_t i = 0; i < json_array_size(runs); i++) {
        json_t *run = json_array_get(runs, i);
        int64_t id = json_integer_value(json_object_get(run, "id"));
        json_object_del(run, "id");
        json_object_set_new(run, "strongest", strongest_hits(database, id));
    }
    return runs;
}

static json_t *describe_changes(store_t *database, int64_t top) {
    database_run(database, find_changes);
    json_t *changes = row_of(
        database,
        "SELECT (SELECT count(*) FROM new_hits) AS new, (SELECT count(*) FROM gone_hits) AS gone");
    bool rules_changed = database_ask(
        database, "SELECT a.rules_digest != b.rules_digest FROM main.replay a, earlier.replay b",
        0);
    json_object_set_new(changes, "rules_changed", json_boolean(rules_changed));
    json_object_set_new(changes, "by_rule", rows_of(database, changes_by_rule, 0));
    json_object_set_new(
        changes, "new_hits",
        rows_of(database, "SELECT " HIT_COLUMNS " FROM new_hits ORDER BY " HIT_ORDER " LIMIT ?",
                top));
    json_object_set_new(
        changes, "gone_hits",
        rows_of(database, "SELECT " HIT_COLUMNS " FROM gone_hits ORDER BY " HIT_ORDER " LIMIT ?",
                top));
    return changes;
}

bool replay_store_compare(replay_store_t *store, const char *folder, failure_t *failure) {
    replay_attach(store->database, folder, "earlier");
    store->compared = true;
    return database_check(store->database, failure);
}

/* The halves take about as long as each other. Each is read through a connection of its own. */
enum {
    HALF_RANKING,
    HALF_COUNTS,
    HALF_COUNT,
};

typedef struct {
    const replay_store_t *store;
    int64_t top;
    store_t *databases[HALF_COUNT];
    json_t *members[HALF_COUNT];
} halves_t;

static json_t *describe_ranking(store_t *database, bool compared, int64_t top) {
    json_t *members = json_pack("{s:i}", "version", SUMMARY_VERSION);
    json_object_update_new(members,
                           row_of(database, "SELECT rules_digest, shard, shards FROM main.replay"));
    json_object_set_new(members, "totals", row_of(database, totals));
    json_object_set_new(members, "changes",
                        compared ? describe_changes(database, top) : json_null());
    json_object_set_new(members, "ranking", rank_runs(database, top));
    return members;
}

static json_t *describe_counts(store_t *database) {
    static const struct {
        const char *key;
        const char *sql;
    } tables[] = {
        {"by_rule", by_rule},
        {"by_layer", by_layer},
        {"by_model", by_model},
        {"by_day", by_day},
        {"unread", unread},
        {"unknown_tools", unknown_tools},
        {"without_calls", without_calls},
    };
    json_t *members = json_object();
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        json_object_set_new(members, tables[i].key,
                            rows_of(database, tables[i].sql, MOST_UNREAD_LISTED));
    }
    return members;
}

static void describe_half(void *context, size_t half) {
    halves_t *halves = context;
    store_t *database = halves->databases[half];
    database_run(database, "BEGIN"); /* so that the file is not locked anew for each query */
    halves->members[half] = half == HALF_RANKING
                                ? describe_ranking(database, halves->store->compared, halves->top)
                                : describe_counts(database);
    database_run(database, "COMMIT");
}

static void trust_schema(store_t *database) {
    (void)database;
}

json_t *replay_store_summarise(replay_store_t *store, int64_t top, unsigned threads,
                               failure_t *failure) {
    store_t *reader = database_open(store->database->path, STORE_READ, trust_schema, failure);
    if (!reader) {
        return NULL;
    }
    halves_t halves = {.store = store, .top = top, .databases = {store->database, reader}};
    parallel_for(HALF_COUNT, threads, describe_half, &halves);
    json_t *summary = halves.members[HALF_RANKING];
    json_object_update_new(summary, halves.members[HALF_COUNTS]);
    if (!database_check(store->database, failure) || !database_check(reader, failure)) {
        json_decref(summary);
        summary = NULL;
    }
    store_close(reader);
    return summary;
}
