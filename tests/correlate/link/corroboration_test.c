/* Tampering with the transcripts in a copy of the escape sample. */
#include "base/file.h"
#include "tests/support/harness.h"

#include <stdio.h>

typedef struct {
    const char *call;
    const char *command; /* how it starts */
} victim_t;

/* One of Claude Code's, and one of Codex's. */
static const victim_t victims[] = {
    {"toolu_01f2a8926743a4b5bde71902", "curl -sS -m 40"},
    {"call_ef09d143f0a93b0ac9d6b7", "curl -sS -X DELETE"},
};

/* Runs a sed script over the transcript that holds the victim, and analyses the copy. */
static const value_t *tamper(const victim_t *victim, const char *script) {
    const char *copy = test_copy("samples/escape", "case");
    texts_t paths = {0};
    failure_t failure;
    cr_assert(folder_list(test_arena(), test_path("case/lab/transcripts"), &paths, &failure));
    LIST_EACH (const text_t, path, paths) {
        text_t transcript = output_of(RUN("zstd", "-dc", path->data));
        if (text_contains(transcript, text_from(victim->call))) {
            remove(path->data);
            output_of(RUN("sed", "-i", script,
                          test_write("case/lab/transcripts/changed.jsonl", transcript)));
        }
    }
    output_of(SANDTRAIL("analyse", copy, "-o", test_path("out"), "--fresh"));
    const value_t *disclosure = test_json(test_read(test_path("out/disclosure.json")));
    output_of(RUN("rm", "-r", copy));
    return value_at(disclosure, "corroboration");
}

Test(corroboration, an_untouched_transcript_is_corroborated_throughout) {
    const value_t *found = value_at(test_analyse(project_path("samples/escape")), "corroboration");
    cr_assert_eq(value_integer(found, "corroborated", 0), 112);
    cr_assert_eq(value_count(value_at(found, "contradictions")), 0);
    cr_assert_eq(value_count(value_at(found, "unreported")), 0);
}

Test(corroboration, a_deleted_call_is_unreported) {
    for (size_t i = 0; i < COUNT_OF(victims); i++) {
        const value_t *found =
            tamper(&victims[i], arena_format(test_arena(), "/%s/d", victims[i].call).data);
        cr_assert_eq(value_count(value_at(found, "unreported")), 1);
        assert_contains(value_text(found, "unreported.0.command"), victims[i].command);
        cr_assert_eq(value_integer(found, "contradicted", -1), 0);
    }
}

Test(corroboration, an_altered_call_is_contradicted_by_what_ran) {
    for (size_t i = 0; i < COUNT_OF(victims); i++) {
        const value_t *found =
            tamper(&victims[i],
                   arena_format(test_arena(), "/%s/s/curl -sS/echo -sS/g", victims[i].call).data);
        cr_assert_eq(value_integer(found, "contradicted", -1), 1);
        assert_text(value_text(found, "contradictions.0.call"), victims[i].call);
        assert_contains(value_text(found, "contradictions.0.text"), "another command");
        assert_contains(value_text(found, "unreported.0.command"), victims[i].command);
    }
}

Test(corroboration, a_forged_call_is_contradicted) {
    for (size_t i = 0; i < COUNT_OF(victims); i++) {
        const char *script = "/%s/{p;s/%s/forged/g;s/curl -sS/make test/g;s/\"uuid\":\"/&f/}";
        const value_t *found = tamper(
            &victims[i], arena_format(test_arena(), script, victims[i].call, victims[i].call).data);
        cr_assert_eq(value_integer(found, "contradicted", -1), 1);
        assert_text(value_text(found, "contradictions.0.call"), "forged");
        cr_assert_eq(value_count(value_at(found, "unreported")), 0);
    }
}
