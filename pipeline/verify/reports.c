/* Checks the reports: each file against SHA256SUMS, and a disclosure against the one that the store
 * gives now, which has every citation and excerpt read afresh from the evidence. */
#include "base/file.h"
#include "base/limits.h"
#include "base/map.h"
#include "pipeline/case_file.h"
#include "pipeline/documents.h"
#include "pipeline/report.h"
#include "pipeline/verify.h"
#include "report/tree.h"
#include "report/writer.h"

#define QUOTED_BYTES 80

/* In hex. Empty, and a difference, when the file cannot be read. */
static text_t digest_report(verification_t *verification, const char *folder, text_t name) {
    arena_t scratch = {0};
    const char *path = path_join(&scratch, folder, arena_copy(&scratch, name).data);
    text_t contents = {0};
    text_t digest = {0};
    failure_t failure;
    if (file_read(&scratch, path, SIZE_MAX / 2, &contents, &failure)) {
        digest = digest_format(verification->arena, digest_of(contents));
    } else {
        verification_add(verification, CHECK_REPORTS, name, text_from(failure.message));
    }
    verification->checked[CHECK_REPORTS]++;
    arena_release(&scratch);
    return digest;
}

/* `digests` has each file that has been listed, so that one listed many times is read once. */
static void check_sum(verification_t *verification, const char *folder, text_t line,
                      map_t *digests) {
    arena_t *arena = verification->arena;
    text_t sum = text_word(&line);
    text_t name = text_trim(line);
    text_take(&name, TEXT("*"));
    if (sum.size != 2 * sizeof(digest_t) || !name.size || text_contains(name, TEXT("/")) ||
        text_contains(name, TEXT("\0"))) {
        verification_add(verification, CHECK_REPORTS, TEXT(REPORT_SUMS_FILE),
                         TEXT("a line is not a SHA-256 and the name of a file beside it"));
        return;
    }
    text_t *digest = map_get(digests, name);
    if (!digest) {
        digest = map_obtain(arena, digests, name, sizeof *digest);
        *digest = digest_report(verification, folder, name);
    }
    if (digest->size && !text_equal_nocase(sum, *digest)) {
        verification_add(verification, CHECK_REPORTS, name,
                         TEXT("its SHA-256 is not the one in " REPORT_SUMS_FILE));
    }
}

bool verify_sums(verification_t *verification, const char *folder, failure_t *failure) {
    arena_t *arena = verification->arena;
    text_t sums = {0};
    if (!document_read(arena, path_join(arena, folder, REPORT_SUMS_FILE), MIB, &sums, failure)) {
        return false;
    }
    verification->ran[CHECK_REPORTS] = true;
    map_t listed = {0};
    while (sums.size) {
        text_t line = text_trim(text_cut(&sums, '\n'));
        if (line.size) {
            check_sum(verification, folder, line, &listed);
        }
    }
    for (const writer_t *const *writer = writer_table; *writer; writer++) {
        text_t name = text_from((*writer)->file);
        if (!map_get(&listed, name) && file_exists(path_join(arena, folder, name.data))) {
            verification_add(verification, CHECK_REPORTS, name,
                             TEXT(REPORT_SUMS_FILE " does not list it"));
        }
    }
    return true;
}

typedef struct {
    verification_t *verification;
    buffer_t place; /* the dotted path to what is being compared */
} comparison_t;

/* A value as JSON; of a long one, the part around `offset`. */
static text_t quote(arena_t *arena, text_t json, size_t offset) {
    size_t start = offset > QUOTED_BYTES / 2 ? offset - QUOTED_BYTES / 2 : 0;
    while (start < json.size && !text_utf8_length(text_skip(json, start))) {
        start++;
    }
    text_t part = text_shorten(text_skip(json, start), QUOTED_BYTES);
    return arena_format(arena, "%s%.*s%s", start ? "..." : "", TEXT_ARG(part),
                        start + part.size < json.size ? "..." : "");
}

static text_t spell(arena_t *arena, const json_t *value) {
    if (!value) {
        return TEXT("nothing");
    }
    buffer_t out = {0};
    json_write(&out, value, 0);
    return buffer_finish(&out, arena);
}

static void compare_leaves(comparison_t *comparison, const json_t *given, const json_t *wanted) {
    verification_t *verification = comparison->verification;
    arena_t arena = {0};
    /* As written, since a real number loses digits on its way into the file. */
    text_t says = spell(&arena, given);
    text_t gives = spell(&arena, wanted);
    size_t same = 0;
    while (same < says.size && same < gives.size && says.data[same] == gives.data[same]) {
        same++;
    }
    if (same < says.size || same < gives.size) {
        verification_add(verification, CHECK_CLAIMS, buffer_text(&comparison->place),
                         arena_format(&arena, "it says %s where the store gives %s",
                                      quote(&arena, says, same).data,
                                      quote(&arena, gives, same).data));
    }
    arena_release(&arena);
}

static void compare(comparison_t *comparison, json_t *given, json_t *wanted);

static void compare_at(comparison_t *comparison, const char *key, json_t *given, json_t *wanted) {
    size_t size = comparison->place.size;
    buffer_format(&comparison->place, "%s%s", size ? "." : "", key);
    compare(comparison, given, wanted);
    comparison->place.size = size;
}

static void compare(comparison_t *comparison, json_t *given, json_t *wanted) {
    if (json_is_object(given) && json_is_object(wanted)) {
        const char *key;
        json_t *member;
        json_object_foreach (wanted, key, member) {
            compare_at(comparison, key, json_object_get(given, key), member);
        }
        json_object_foreach (given, key, member) {
            if (!json_object_get(wanted, key)) {
                compare_at(comparison, key, member, NULL);
            }
        }
    } else if (json_is_array(given) && json_is_array(wanted)) {
        for (size_t i = 0; i < json_array_size(given) || i < json_array_size(wanted); i++) {
            char key[sizeof "18446744073709551615"];
            snprintf(key, sizeof key, "%zu", i);
            compare_at(comparison, key, json_array_get(given, i), json_array_get(wanted, i));
        }
    } else {
        comparison->verification->checked[CHECK_CLAIMS]++;
        if (!json_equal(given, wanted)) {
            compare_leaves(comparison, given, wanted);
        }
    }
}

/* What `report --since` took from an earlier disclosure is not in the store. */
static void forget_history(json_t *given, json_t *wanted) {
    if (tree_at(given, "changes")) {
        json_object_set(wanted, "changes", tree_at(given, "changes"));
        json_object_set(tree_at(wanted, "incident"), "revision",
                        tree_at(given, "incident.revision"));
    }
}

/* Another version is no difference in itself. It is named beside any others, which it may explain.
 */
static void compare_disclosures(verification_t *verification, json_t *given, json_t *wanted) {
    text_t version = tree_text(given, "generator.version");
    bool is_other = version.size && !text_is(version, SANDTRAIL_VERSION);
    if (is_other) {
        json_object_set(tree_at(wanted, "generator"), "version",
                        tree_at(given, "generator.version"));
    }
    uint32_t before = verification->differences.count;
    comparison_t comparison = {.verification = verification};
    compare(&comparison, given, wanted);
    buffer_release(&comparison.place);
    if (is_other && verification->differences.count > before) {
        verification_add(verification, CHECK_CLAIMS, TEXT("generator.version"),
                         arena_format(verification->arena,
                                      "it says that sandtrail %.*s wrote it, which may word things "
                                      "differently; verify it with that version",
                                      TEXT_ARG(text_shorten(version, QUOTED_BYTES))));
    }
}

static bool compare_with_store(verification_t *verification, const knowledge_t *knowledge,
                               json_t *given, failure_t *failure) {
    case_t case_file = {0};
    if (!case_file_load(verification->arena, verification->store, NULL, &case_file, failure)) {
        return false;
    }
    report_job_t job = {
        .case_file = &case_file,
        .knowledge = knowledge,
        .timeline = &verification->timeline,
        .audience = tree_is(given, "incident.audience", AUDIENCE_PUBLIC)
                        ? TEXT(AUDIENCE_PUBLIC)
                        : tree_text(given, "incident.recipient"),
    };
    json_t *wanted = pipeline_report(verification->store, &job, failure);
    if (!wanted) {
        return false;
    }
    forget_history(given, wanted);
    compare_disclosures(verification, given, wanted);
    json_decref(wanted);
    return true;
}

bool verify_claims(verification_t *verification, const knowledge_t *knowledge, const char *path,
                   failure_t *failure) {
    text_t text = {0};
    if (!document_read(verification->arena, path, LIMIT_RECORD_BYTES, &text, failure)) {
        return false;
    }
    verification->ran[CHECK_CLAIMS] = true;
    json_error_t error;
    json_t *given =
        json_loadb(text.data, text.size, JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, &error);
    failure_t why;
    if (!given) {
        failure_set(&why, "line %d is not sound JSON: %s", error.line, error.text);
    }
    if (!given || !compare_with_store(verification, knowledge, given, &why)) {
        verification_add(verification, CHECK_CLAIMS, text_from(path), text_from(why.message));
    }
    json_decref(given);
    return true;
}
