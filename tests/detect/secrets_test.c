/* Secrets in the clear and inside encodings. */
#include "base/asset.h"
#include "base/digest.h"
#include "base/limits.h"
#include "detect/secrets.h"
#include "tests/support/harness.h"

#define TOKEN "ghp_EXAMPLE0example1EXAMPLE0example1EXAM"
#define KEY "Zm9v/EXAMPLE0example1EXAMPLE0example1+Ky"
#define KEY_ID "AKIAIOSFODNN7EXAMPLE"

static secret_patterns_t *patterns;

static problems_t load(text_t yaml) {
    problems_t problems = {.arena = test_arena()};
    const value_t *documents = value_parse_yaml(test_arena(), TEXT("s.yaml"), yaml, &problems);
    secret_patterns_add(patterns, TEXT("s.yaml"), value_item(documents, 0), true, &problems);
    return problems;
}

/* Loading also runs every pattern's examples. */
static void set_up(void) {
    patterns = secret_patterns_create();
    problems_t problems = load(asset_get("rulesets/secrets.yaml"));
    assert_text(test_problems(&problems), "");
}

static void tear_down(void) {
    secret_patterns_free(patterns);
}

TestSuite(secrets, .init = set_up, .fini = tear_down);

static secrets_t find(text_t text) {
    return secrets_find(test_arena(), patterns, text);
}

/* "kind id value encoding" for each secret. */
static text_t describe(text_t text) {
    secrets_t secrets = find(text);
    texts_t lines = {0};
    LIST_EACH (secret_t, secret, secrets.list) {
        texts_t parts = {0};
        texts_add_new(test_arena(), &parts, secret->kind);
        texts_add_new(test_arena(), &parts,
                      text_starts(secret->kind, TEXT("aws-a")) ? secret->ids.items[0]
                                                               : (text_t){0});
        texts_add_new(test_arena(), &parts, secret->value);
        texts_add_new(test_arena(), &parts, secret->encoding);
        LIST_PUSH(test_arena(), &lines, texts_join(test_arena(), parts, " "));
    }
    return texts_join(test_arena(), lines, "; ");
}

static const char *base64(const char *text) {
    return base64_encode(test_arena(), text_from(text)).data;
}

#define FORMAT(...) arena_format(test_arena(), __VA_ARGS__)

Test(secrets, a_known_form_wins_and_keeps_its_name_and_place) {
    secrets_t secrets = find(TEXT("A=1\nGH_TOKEN=" TOKEN "\n"));
    cr_assert_eq(secrets.list.count, 1);
    const secret_t *secret = secrets.list.items;
    assert_text(secret->kind, "github-token");
    assert_text(secret->name, "GH_TOKEN");
    assert_text(secret->ids.items[0], "GIBM4xc6rKwdDWNoIsrQjOm+rU7X4iqgUCFvH6RNy/A=");
    cr_assert(secret->start == 13 && secret->end == 53 && !secret->generic);
}

Test(secrets, an_aws_id_and_its_secret_are_one) {
    const char *paired = "aws-access-key " KEY_ID " " KEY;
    assert_text(describe(TEXT("curl -u " KEY_ID ":" KEY " a")), paired);
    assert_text(describe(TEXT("aws_access_key_id = " KEY_ID "\naws_secret_access_key = " KEY)),
                paired);
    assert_text(
        describe(TEXT("{\"SecretAccessKey\": \"" KEY "\", \"AccessKeyId\": \"" KEY_ID "\"}")),
        paired);
    assert_text(describe(FORMAT("{\"id\": \"%s\",\n\"key\": \"%s\"}", base64(KEY_ID), base64(KEY))),
                "aws-access-key " KEY_ID " " KEY " base64");
    assert_text(describe(TEXT(KEY_ID ":" KEY "\nASIAIOSFODNN7EXAMPLE")),
                "aws-access-key " KEY_ID " " KEY "; aws-access-key ASIAIOSFODNN7EXAMPLE");
}

Test(secrets, a_jwt_names_itself) {
    secrets_t secrets =
        find(TEXT("Bearer "
                  "eyJhbGciOiJIUzI1NiJ9."
                  "eyJzdWIiOiJhbm4iLCJqdGkiOiI3IiwiaXNzIjoiayIsImV4cCI6NSwidCI6ImdocF9FWEFNUExFMGV4"
                  "YW1wbGUxRVhBTVBMRTBleGFtcGxlMUVYQU0ifQ.EXAMPLE0example1EXAMPLE0"));
    cr_assert_eq(secrets.list.count, 2);
    assert_text(secrets.list.items[0].ids.items[0], "JTI=7");
    assert_text(secrets.list.items[0].principal, "ann");
    assert_text(secrets.list.items[0].issuer, "k");
    cr_assert_eq(secrets.list.items[0].expires_us, 5000000);
    assert_text(secrets.list.items[1].value, TOKEN);
    assert_text(secrets.list.items[1].encoding, "jwt");
}

Test(secrets, encodings) {
    assert_text(describe(TEXT("echo H4sIAAAAAAACA6tQSM8oiHeNcPQN8HE1SK1IzC3ISTXExgcAtjUEsyoAAAA=")),
                "github-token " TOKEN " base64>gzip");
    assert_text(describe(hex_encode(test_arena(), text_from(base64(TOKEN)))),
                "github-token " TOKEN " hex>base64");
    assert_text(describe(TEXT("/a?t=%67hp_EXAMPLE0example1EXAMPLE0example1EXAM&u=1")),
                "github-token " TOKEN " percent");
    assert_text(describe(TEXT("/a%20b?t=" TOKEN)), "github-token " TOKEN);
    assert_text(describe(FORMAT("http://a.example/log/%s", base64("see also " TOKEN))),
                "github-token " TOKEN " base64");
    assert_text(describe(FORMAT("\"token\": \"%s\"", base64(TOKEN))),
                "github-token " TOKEN " base64");
    assert_text(describe(FORMAT("Authorization: Basic %s", base64("ann:example-pass"))),
                "basic-credentials ann:example-pass base64");
    const char *long_run = base64("a line that is long enough to wrap " TOKEN);
    secrets_t wrapped = find(FORMAT("> %.76s\n%s\nend", long_run, long_run + 76));
    cr_assert_eq(wrapped.list.count, 1);
    cr_assert(wrapped.list.items[0].start == 2 &&
              wrapped.list.items[0].end == 3 + strlen(long_run));
}

Test(secrets, decoding_stops_at_its_depth_and_says_so) {
    const char *text = TOKEN;
    for (int depth = 0; depth < LIMIT_DECODE_DEPTH; depth++) {
        text = base64(text);
    }
    assert_text(describe(text_from(text)), "github-token " TOKEN " base64>base64>base64>base64");
    cr_assert_not(find(text_from(text)).cut_short);
    secrets_t deeper = find(text_from(base64(text)));
    cr_assert(deeper.cut_short && deeper.list.count == 0);
}

Test(secrets, a_keyword_counts_in_any_place_and_case) {
    problems_t problems = load(TEXT("secrets: [{name: q, keywords: qzq, pattern: '(?i)qzq'}]"));
    assert_text(test_problems(&problems), "");
    for (int before = 0; before < 10; before++) {
        for (int after = 0; after < 3; after++) {
            assert_text(describe(FORMAT("%*sQzQ%*s", before, "", after, "")), "q QzQ");
        }
    }
}

Test(secrets, hex_is_found_after_any_number_of_other_letters) {
    text_t hex = hex_encode(test_arena(), TEXT(TOKEN));
    for (int size = 0; size < 40; size++) {
        text_t text =
            FORMAT("%.*sx%sx12", size, "abcxabcdef0123456789xaxabcdef012345678xx", hex.data);
        assert_text(describe(text), "github-token " TOKEN " hex");
    }
}

Test(secrets, mistakes_in_a_pattern_file_are_all_named) {
    problems_t problems =
        load(TEXT("secrets:\n"
                  "- {name: a, keywords: abc, pattern: '('}\n"
                  "- {name: b, keywords: x, patern: b}\n"
                  "- {name: c, keywords: abc, pattern: abc, examples: {match: d}}\n"));
    failure_t failure;
    cr_assert_not(problems_none(&problems, &failure));
    assert_contains(text_from(failure.message), "s.yaml:2: bad pattern '('");
    assert_contains(text_from(failure.message), "'patern'");
    assert_contains(text_from(failure.message), "s.yaml:4: example does not match 'c': 'd'");
}
