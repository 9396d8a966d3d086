/* sandtrail fingerprint, through the real program. */
#include "tests/support/harness.h"

#define PRODUCTS project_path("samples/synthetic/scores/products.yaml")
#define PROBE project_path("samples/synthetic/scores/probe.json")
#define FINGERPRINT(...) test_json(output_of(SANDTRAIL("fingerprint", "--json", __VA_ARGS__)))

Test(fingerprint_command, shows_the_worked_example) {
    const value_t *shown = FINGERPRINT("?/?/?/2!/0-1/0-1/1-2");
    assert_text(value_text(shown, "long"), "L1:?/L2:?/L3:?/L4:2!/L5:0-1/L6:0-1/L7:1-2");
    assert_text(value_text(shown, "threats.T1"), "partial");
    assert_text(value_text(shown, "threats.T4"), "undetermined");
    assert_text(value_text(shown, "matrix.T1.performed"), "undetermined");
    assert_text(test_spell(shown, "matrix.T1.ask_for"), "[\"L3\"]");
    assert_text(test_spell(shown, "ask_for"), "[\"L1\",\"L2\",\"L3\",\"L7\"]");
    assert_contains(output_of(SANDTRAIL("fingerprint", "?/?/?/2!/0-1/0-1/1-2")),
                    "T1 is partial, so it cannot be marked addressed");
}

Test(fingerprint_command, takes_a_fingerprint_that_starts_with_a_dash) {
    assert_text(value_text(FINGERPRINT("-/-/-/2/3/-/2"), "fingerprint"), "-/-/-/2/3/-/2");
}

Test(fingerprint_command, composes_named_products) {
    const value_t *stack = FINGERPRINT("compose", "-p", PRODUCTS, "example vm", "Example Gateway");
    assert_text(value_text(stack, "fingerprint"), "4.1/4.2/4.1/2.2/3.3/-/2.2");
    assert_text(value_text(stack, "evidence_level"), "docs");
    assert_text(test_spell(stack, "portability"), "[\"linux\"]");
    assert_text(value_text(stack, "matrix.T3.local.claimed"), "addressed");
    assert_text(value_text(stack, "threats.T3"), "partial");
}

Test(fingerprint_command, compares_a_probe_with_a_claim) {
    const value_t *both = FINGERPRINT("compare", "2/-/?/2/2/-/2", PROBE);
    assert_text(value_text(both, "second.fingerprint"), "2/3/2/0/1/-/-");
    assert_text(value_text(both, "second.evidence_level"), "inferred");
    assert_text(value_text(both, "layers.L1.second_is"), "same");
    assert_text(value_text(both, "layers.L2.second_is"), "stronger");
    assert_text(value_text(both, "layers.L3.second_is"), "undetermined");
    assert_text(value_text(both, "threats.T4.second_is"), "weaker");
}

Test(fingerprint_command, names_what_is_wrong) {
    run_t bad = SANDTRAIL("fingerprint", "2/2/9/2/2/2/2");
    cr_assert_eq(bad.status, 1);
    assert_contains(bad.err, "bad score '9'");
    assert_contains(SANDTRAIL("fingerprint", "-p", PRODUCTS, "Exampel VM").err,
                    "did you mean 'Example VM'?");
    assert_contains(SANDTRAIL("fingerprint", test_write("x.yaml", TEXT("a: b"))).err,
                    "no scores found");
    cr_assert_eq(SANDTRAIL("fingerprint", "compare", PROBE).status, 2);
}

Test(fingerprint_command, a_store_keeps_the_scores_that_its_case_names) {
    const char *folder = test_copy("samples/synthetic/l1-held", "case");
    test_copy("samples/synthetic/scores/products.yaml", "products.yaml");
    test_write("case/case.yaml", TEXT("sandbox:\n  claimed:\n    file: ../products.yaml\n"
                                      "    products: [Example VM, Example Gateway]\n"));
    assert_text(value_text(test_analyse(folder), "fingerprint.evidence_level"), "docs");

    output_of(RUN("rm", "-r", folder, test_path("products.yaml")));
    output_of(SANDTRAIL("correlate", test_path("out/case.db")));
    output_of(SANDTRAIL("report", test_path("out/case.db"), "-o", test_path("again")));
    const value_t *again = test_json(test_read(test_path("again/disclosure.json")));
    assert_text(value_text(again, "fingerprint.claimed"), "4.1/4.2/4.1/2.2/3.3/-/2.2");
}
