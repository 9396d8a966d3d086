/* The exports, as `sandtrail report --export` writes them. */
#include "base/file.h"
#include "base/map.h"
#include "tests/support/harness.h"

static void export_case(const char *folder) {
    test_analyse(folder);
    output_of(
        SANDTRAIL("report", test_path("out/case.db"), "-o", test_path("out"), "--export", "all"));
}

/* One request by `actor`, under a case file with `settings`. */
static void export_small_case(const char *actor, const char *settings) {
    test_write("case/trail.json",
               arena_format(test_arena(),
                            "{\"eventVersion\":\"1.10\",\"eventTime\":\"2026-07-13T09:10:00Z\","
                            "\"eventName\":\"ListBuckets\",\"userIdentity\":{\"arn\":\"%s\"}}",
                            actor));
    test_write("case/case.yaml", text_from(settings));
    export_case(test_path("case"));
}

static void check_references(const value_t *objects) {
    map_t ids = {0};
    VALUE_EACH (object, objects) {
        cr_assert_null(map_get(&ids, value_text(object, "id")));
        map_put(test_arena(), &ids, value_text(object, "id"), &ids);
    }
    VALUE_EACH (object, objects) {
        VALUE_EACH (member, object) {
            cr_assert(!text_ends(member->key, TEXT("_ref")) || map_get(&ids, member->text));
            VALUE_EACH (item, text_ends(member->key, TEXT("_refs")) ? member : NULL) {
                cr_assert_not_null(map_get(&ids, item->text));
            }
        }
    }
}

Test(exports, an_escape_in_every_format) {
    export_case(project_path("samples/escape"));
    const value_t *objects =
        value_at(test_json(test_read_in("out", "disclosure.stix.json")), "objects");
    check_references(objects);
    assert_text(value_text(test_find(objects, "type", "incident"), "labels.1"), "escape");
    assert_text(value_text(test_find(objects, "name", "Modelyard"), "roles.0"), "affected");
    assert_text(value_text(test_find(objects, "type", "attack-flow"), "scope"), "incident");
    const value_t *deletion = test_find(objects, "technique_id", "T1485");
    assert_contains(value_text(deletion, "name"), "(succeeded)");
    assert_contains(
        value_text(test_find(objects, "id",
                             arena_copy(test_arena(), value_text(deletion, "command_ref")).data),
                   "command_line"),
        "configmaps/limits");

    const value_t *row =
        test_find(test_json_lines(test_read_in("out", "timeline.timesketch.jsonl")), "what",
                  "delete configmaps prod/limits");
    assert_text(value_text(row, "tag.0"), "agent");
    assert_text(value_text(row, "organisation"), "hub");

    text_t draft = test_read_in("out", "draft-eu-ai-act.md");
    assert_contains(draft, "First seen outside the sandbox: 2026");
    assert_contains(draft, "| Serious cybersecurity breach | 5 days | 2026-12-31T00:39:34Z |");
}

Test(exports, steps_without_calls_have_ids_of_their_own) {
    export_case(project_path("samples/escape/hub"));
    const value_t *objects =
        value_at(test_json(test_read_in("out", "disclosure.stix.json")), "objects");
    check_references(objects);
    cr_assert_not_null(test_find(objects, "type", "attack-action"));
}

Test(exports, timesketch_gets_its_required_fields) {
    export_small_case("ann", "");
    const value_t *row = test_json(test_read_in("out", "timeline.timesketch.jsonl"));
    assert_text(value_text(row, "message"), "ann: ListBuckets [succeeded]");
    assert_text(value_text(row, "datetime"), "2026-07-13T09:10:00+00:00");
    assert_contains(value_text(row, "timestamp_desc"), "Event time");
    cr_assert_eq(value_integer(row, "timestamp", 0), INT64_C(1783933800000000));
}

Test(exports, a_formula_stays_text_in_csv) {
    export_small_case("=1+2;@SUM(\\\"x\\\")\\n-3", "");
    assert_contains(test_read_in("out", "timeline.csv"), ",\"'=1+2;'@SUM(\"\"x\"\")\\n-3\",");
}

Test(exports, csv_shows_what_would_hide_or_reorder_text) {
    export_small_case("a\\u202eb\\u0085c\\td;＝1", "");
    assert_contains(test_read_in("out", "timeline.csv"), ",\"a\\u202eb\\u0085c\\x09d;'＝1\",");
}

Test(exports, deadlines_count_from_the_operators_milestones) {
    export_small_case("ann", "organisations: {lab: {role: operator}, hub: {role: affected}}\n"
                             "milestones:\n"
                             "- {kind: detected, by: hub, at: 2026-07-14T00:00:00Z}\n"
                             "- {kind: attributed, by: lab, at: 2026-07-20T12:00:00Z}\n"
                             "- {kind: remediated, by: lab, at: 2026-08-01T00:00:00Z}\n"
                             "disclosure: {harm: \"<script>none</script>\", tlp: red}\n");
    text_t eu = test_read_in("out", "draft-eu-ai-act.md");
    assert_contains(eu, "| A death | 10 days | 2026-07-30T12:00:00Z |");
    assert_contains(eu, "| Final report | 60 days | 2026-09-30T00:00:00Z |");
    assert_lacks(eu, "it detected the incident");
    assert_contains(eu, "[Stated in the case file]");
    assert_lacks(eu, "<script>");
    assert_contains(test_read_in("out", "draft-sb53.md"), "| 24 hours | 2026-07-21T12:00:00Z |");
    assert_contains(test_read_in("out", "disclosure.stix.json"), "\"tlp_2_0\": \"red\"");
}

Test(exports, without_a_milestone_no_deadline_is_invented) {
    export_small_case("ann", "");
    text_t draft = test_read_in("out", "draft-sb53.md");
    assert_contains(draft, "| 15 days | not known |");
    assert_contains(draft,
                    "**[To be filled in by a person]** Not yet known. State it as `why_critical`");
}
