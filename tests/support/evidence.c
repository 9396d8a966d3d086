/* Making evidence for tests of reading and storing. */
#include "tests/support/evidence.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <sqlite3.h>
#include <unistd.h>

text_t access_lines(unsigned first, unsigned last) {
    buffer_t log = {0};
    for (unsigned n = first; n <= last; n++) {
        buffer_format(&log,
                      "192.0.2.1 - - [13/Jul/2026:%02u:%02u:%02u +0000] \"GET /%u HTTP/1.1\" 200 5 "
                      "\"-\" \"curl/8.5.0\"\n",
                      n / 3600 % 24, n / 60 % 60, n % 60, n);
    }
    return buffer_finish(&log, test_arena());
}

text_t join_texts(text_t first, text_t second) {
    buffer_t joined = {0};
    buffer_add(&joined, first);
    buffer_add(&joined, second);
    return buffer_finish(&joined, test_arena());
}

text_t repeat_text(text_t text, size_t times) {
    buffer_t repeated = {0};
    while (times-- > 0) {
        buffer_add(&repeated, text);
    }
    return buffer_finish(&repeated, test_arena());
}

static la_ssize_t collect(struct archive *archive, void *out, const void *bytes, size_t size) {
    (void)archive;
    buffer_add(out, (text_t){bytes, size});
    return (la_ssize_t)size;
}

static text_t pack(const char *format, const char *filter, const test_member_t *members) {
    const char *locale = setlocale(LC_CTYPE, "C.UTF-8");
    buffer_t out = {0};
    struct archive *archive = archive_write_new();
    cr_assert_eq(archive_write_set_format_by_name(archive, format), ARCHIVE_OK);
    cr_assert(!filter || archive_write_add_filter_by_name(archive, filter) == ARCHIVE_OK);
    archive_write_set_bytes_in_last_block(archive, 1);
    cr_assert_eq(archive_write_open(archive, &out, NULL, collect, NULL), ARCHIVE_OK);
    for (const test_member_t *member = members; member->name; member++) {
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, member->name);
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, (la_int64_t)member->contents.size);
        cr_assert_eq(archive_write_header(archive, entry), ARCHIVE_OK);
        archive_write_data(archive, member->contents.data, member->contents.size);
        archive_entry_free(entry);
    }
    archive_write_free(archive);
    cr_assert(locale && setlocale(LC_CTYPE, "C"));
    return buffer_finish(&out, test_arena());
}

text_t compress_with(const char *filter, text_t bytes) {
    return pack("raw", filter, (const test_member_t[]){{"data", bytes}, {0}});
}

text_t archive_of(const char *format, const test_member_t *members) {
    return pack(format, NULL, members);
}

run_t ingest_here(const char *name) {
    cr_assert_eq(chdir(test_path(".")), 0);
    return SANDTRAIL("ingest", "case.db", name);
}

const value_t *stored_events(void) {
    return test_json_lines(output_of(SANDTRAIL("events", test_path("case.db"), "--json")));
}

const value_t *stored_source(const char *path) {
    text_t lines = output_of(SANDTRAIL("sources", test_path("case.db"), "--json"));
    const value_t *source = test_find(test_json_lines(lines), "path", path);
    cr_assert(source, "there is no source '%s' in %.*s", path, TEXT_ARG(lines));
    return source;
}

text_t each_text(const value_t *array, const char *path) {
    texts_t texts = {0};
    VALUE_EACH (item, array) {
        LIST_PUSH(test_arena(), &texts, test_spell(item, path));
    }
    return texts_join(test_arena(), texts, " ");
}

static int add_row(void *rows, int count, char **columns, char **names) {
    (void)names;
    for (int i = 0; i < count; i++) {
        buffer_add_string(rows, i > 0 ? "|" : ((buffer_t *)rows)->size > 0 ? " " : "");
        buffer_add_string(rows, columns[i] ? columns[i] : "null");
    }
    return 0;
}

text_t sql_rows(const char *store, const char *sql) {
    sqlite3 *connection = NULL;
    buffer_t rows = {0};
    cr_assert(sqlite3_open(store, &connection) == SQLITE_OK &&
                  sqlite3_exec(connection, sql, add_row, &rows, NULL) == SQLITE_OK,
              "%s", sqlite3_errmsg(connection));
    sqlite3_close(connection);
    return buffer_finish(&rows, test_arena());
}
