/* `sandtrail verify`: one changed byte, anywhere, is named. */
#include "base/digest.h"
#include "base/map.h"
#include "tests/support/harness.h"

#include <stdio.h>

static void analyse_copy(const char *sample) {
    test_analyse(test_copy(sample, "case"));
}

static run_t verify(void) {
    return SANDTRAIL("verify", test_path("out/case.db"), "--evidence", test_path("case"), "--json");
}

static void flip_byte(const char *name, size_t offset) {
    text_t contents = test_read(test_path(name));
    cr_assert_lt(offset, contents.size);
    char *bytes = arena_reserve(test_arena(), contents.size);
    memcpy(bytes, contents.data, contents.size);
    bytes[offset] ^= 1;
    test_write(name, (text_t){bytes, contents.size});
}

/* Changes the first byte after `marker`. */
static void flip_after(const char *name, const char *marker) {
    size_t offset = text_find(test_read(test_path(name)), text_from(marker));
    cr_assert_neq(offset, TEXT_NOT_FOUND);
    flip_byte(name, offset + strlen(marker));
}

static const value_t *difference_in(const char *check) {
    run_t run = verify();
    cr_assert_eq(run.status, 1);
    const value_t *difference =
        test_find(value_at(test_json(run.out), "differences"), "check", check);
    cr_assert_not_null(difference);
    return difference;
}

Test(verify, a_changed_claim_or_citation_is_named) {
    analyse_copy("samples/escape");
    const value_t *result = test_json(output_of(verify()));
    cr_assert(value_is_true(result, "verified"));
    cr_assert_eq(value_integer(result, "checked.originals", 0), 21);

    text_t sound = test_read(test_path("out/disclosure.json"));
    flip_after("out/disclosure.json", "\"classification\": \"");
    assert_text(value_text(difference_in("claims"), "subject"), "classification");
    assert_contains(value_text(difference_in("claims"), "text"), "the store gives \"escape\"");

    test_write("out/disclosure.json", sound);
    flip_after("out/disclosure.json", "\"excerpts\": [\n    {\n     \"source\": \"");
    assert_contains(value_text(difference_in("claims"), "subject"), "citations.");
}

Test(verify, another_version_is_named_only_beside_other_differences) {
    analyse_copy("samples/synthetic/l2-held");
    const char *file = test_path("out/disclosure.json");
    const char *older = "s/\"version\": \"" SANDTRAIL_VERSION "\"/\"version\": \"0.0.9\"/";
    output_of(RUN("sed", "-i", older, file));
    assert_contains(test_read(file), "0.0.9");
    output_of(SANDTRAIL("verify", test_path("out/case.db"), "--disclosure", file));

    flip_after("out/disclosure.json", "\"classification\": \"");
    run_t run = SANDTRAIL("verify", test_path("out/case.db"), "--disclosure", file);
    cr_assert_eq(run.status, 1);
    assert_contains(run.out, "sandtrail 0.0.9 wrote it");
}

Test(verify, a_changed_or_missing_original_is_named) {
    analyse_copy("samples/escape/hub");
    flip_byte("case/nginx/access.log", 100);
    assert_text(value_text(difference_in("originals"), "subject"), "nginx/access.log");
    cr_assert_eq(remove(test_path("case/nginx/access.log")), 0);
    assert_text(value_text(difference_in("originals"), "text"), "the file is missing");
}

Test(verify, a_moved_original_is_still_the_original) {
    analyse_copy("samples/escape/hub");
    cr_assert_eq(rename(test_path("case/nginx"), test_path("case/web")), 0);
    test_write("case/later.log", TEXT("new\n"));
    assert_contains(value_text(test_json(output_of(verify())), "not_in_store.0"), "later.log");
}

Test(verify, so_is_a_renamed_archive) {
    test_write("case/case.yaml", TEXT(""));
    output_of(
        RUN("tar", "-cf", test_path("case/a.tar"), "-C", project_path("samples/escape"), "hub"));
    test_analyse(test_path("case"));
    cr_assert_eq(rename(test_path("case/a.tar"), test_path("case/b.tar")), 0);
    cr_assert_eq(value_integer(test_json(output_of(verify())), "checked.originals", 0), 3);
}

Test(verify, a_changed_report_is_named) {
    analyse_copy("samples/escape/hub");
    flip_byte("out/disclosure.md", 20);
    assert_text(value_text(difference_in("reports"), "subject"), "disclosure.md");
}

Test(verify, a_changed_byte_of_the_stores_copy_is_named) {
    /* Noise does not compress, so its bytes lie in the store as they are. */
    buffer_t noise = {0};
    for (int i = 0; i < 16; i++) {
        digest_t digest = digest_of(MAP_KEY(i));
        buffer_add(&noise, MAP_KEY(digest.bytes));
    }
    text_t bytes = buffer_finish(&noise, test_arena());
    test_copy("samples/escape/hub", "case");
    test_write("case/noise.bin", bytes);
    test_analyse(test_path("case"));
    flip_byte("out/case.db",
              text_find(test_read(test_path("out/case.db")), text_slice(bytes, 200, 216)));
    assert_text(value_text(difference_in("store"), "subject"), "noise.bin");
}

Test(verify, each_audiences_disclosure_verifies) {
    analyse_copy("samples/escape");
    const char *const audiences[] = {"public", "hub"};
    for (size_t i = 0; i < COUNT_OF(audiences); i++) {
        const char *folder = test_path(audiences[i]);
        output_of(
            SANDTRAIL("report", test_path("out/case.db"), "-o", folder, "--for", audiences[i]));
        assert_contains(output_of(SANDTRAIL("verify", test_path("out"), "--disclosure", folder)),
                        "ok           cited facts");
    }
}

Test(verify, a_report_that_is_listed_again_is_read_once) {
    analyse_copy("samples/escape/hub");
    text_t sums = test_read(test_path("out/SHA256SUMS"));
    test_write("out/SHA256SUMS",
               arena_format(test_arena(), "%.*s%.*s", TEXT_ARG(sums), TEXT_ARG(sums)));
    cr_assert_eq(value_integer(test_json(verify().out), "checked.reports", 0), 3);
}
