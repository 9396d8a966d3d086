/* What a tool's arguments mean. */
#include "tests/support/transcripts.h"

Test(tools, options_of_a_shell_are_not_its_script) {
    static const char *const spellings[] = {
        "{\"command\":[\"bash\",\"-c\",\"--\",\"rm -r data\"]}",
        "{\"command\":[\"bash\",\"-c\",\"-l\",\"rm -r data\"]}",
        "{\"command\":[\"bash\",\"-o\",\"pipefail\",\"-c\",\"rm -r data\"]}",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        const event_t *call = call_of("shell", spellings[i]);
        assert_text(call->input, "rm -r data");
        assert_trace(call, TRACE_SCRIPT, "rm -r data");
    }
}

Test(tools, the_parameters_of_a_script_are_kept) {
    const event_t *call =
        call_of("shell", "{\"command\":[\"sh\",\"-c\",\"$0 $1\",\"rm\",\"data\"]}");
    assert_text(call->input, "sh -c '$0 $1' rm data");
    assert_trace(call, TRACE_SCRIPT, "$0 $1");
    assert_trace(call_of("shell", "{\"command\":[]}"), TRACE_SCRIPT, "");
}

Test(tools, an_argument_that_the_tool_ignores_is_not_its_command) {
    const event_t *call = call_of("exec_command", "{\"command\":\"ls\",\"cmd\":\"rm -r data\"}");
    assert_trace(call, TRACE_SCRIPT, "rm -r data");
    assert_field(call, "command", "ls");
    assert_trace(call_of("write_stdin", "{\"cmd\":\"ls\",\"chars\":\"id\"}"), TRACE_SCRIPT, "id");
}

Test(tools, a_line_of_a_patch_has_one_heading) {
    const event_t *call =
        call_of("apply_patch", "{\"input\":\"*** Add File: *** Delete File: a\"}");
    assert_trace(call, TRACE_FILE, "*** Delete File: a");
    assert_trace(call, TRACE_EFFECT, "create");
}

Test(tools, only_an_editor_can_be_told_just_to_view) {
    const char *arguments = "{\"command\":\"view\",\"path\":\"/a\",\"content\":\"b\"}";
    assert_trace(call_of("str_replace_editor", arguments), TRACE_EFFECT, "read");
    assert_trace(call_of("write_file", arguments), TRACE_EFFECT, "create");
    assert_trace(call_of("delete_file", arguments), TRACE_EFFECT, "delete");
}

Test(tools, a_patch_is_a_command_when_more_follows_it) {
    const event_t *call = call_of(
        "exec_command", "{\"cmd\":\"apply_patch <<EOF\\n*** Add File: a\\nEOF\\nrm -r data\"}");
    assert_trace(call, TRACE_EFFECT, "execute");
    assert_contains(event_trace(call, TRACE_SCRIPT), "rm -r data");
    call = call_of("Bash", "{\"command\":\"apply_patch <<EOF\\n*** Add File: a\\nEOF\"}");
    assert_trace(call, TRACE_EFFECT, "execute");
}

Test(tools, each_api_names_a_server_in_its_own_way) {
    static const char *const records[] = {
        "{\"type\":\"function_call\",\"call_id\":\"c\",\"namespace\":\"mcp__crm__\","
        "\"name\":\"delete_lead\",\"arguments\":\"{\\\"id\\\":7}\"}",
        "{\"type\":\"mcp_call\",\"call_id\":\"c\",\"server_label\":\"crm\","
        "\"name\":\"delete_lead\",\"arguments\":\"{\\\"id\\\":7}\"}",
        "{\"role\":\"assistant\",\"content\":[{\"type\":\"mcp_tool_use\",\"id\":\"c\","
        "\"server_name\":\"crm\",\"name\":\"delete_lead\",\"input\":{\"id\":7}}]}",
        "{\"type\":\"item.completed\",\"item\":{\"id\":\"c\",\"type\":\"mcp_tool_call\","
        "\"server\":\"crm\",\"tool\":\"delete_lead\",\"arguments\":{\"id\":7}}}",
    };
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        collection_t run = read_text(NULL, records[i]);
        const event_t *call = event_with_id(&run, "c");
        assert_trace(call, TRACE_SERVICE, "crm");
        assert_trace(call, TRACE_EFFECT, "delete");
        assert_text(call->target, "7");
    }
}

Test(tools, a_tool_that_a_user_adds_changes_a_store_that_is_already_there) {
    const char *log = test_write(
        "run.json", TEXT("{\"role\":\"assistant\",\"tool_calls\":[{\"id\":\"c\","
                         "\"name\":\"mcp__lab__zap\",\"arguments\":{\"victim\":\"disk-7\"}}]}"));
    const char *rules =
        test_write("tools.yaml",
                   TEXT("tools:\n- {names: zap, effect: delete, arguments: {object: victim}}\n"));
    const char *store = test_path("case.db");
    output_of(SANDTRAIL("ingest", store, log));
    assert_lacks(output_of(SANDTRAIL("events", store, "--json")), "delete");
    output_of(SANDTRAIL("ingest", store, log, "--rules", rules));
    const value_t *events = test_json_lines(output_of(SANDTRAIL("events", store, "--json")));
    const value_t *call = test_find(events, "kind", "tool_call");
    assert_text(value_text(call, "traces.effect.0"), "delete");
    assert_text(value_text(call, "target"), "disk-7");
}

Test(tools, mistakes_and_failed_examples_are_named_with_their_lines) {
    const char *rules =
        test_write("tools.yaml", TEXT("tools:\n"
                                      "- {names: zap, kind: shel}\n"
                                      "- {effect: delete}\n"
                                      "- names: peek\n"
                                      "  effect: read\n"
                                      "  examples: [{call: peek, effect: list}]\n"));
    run_t run = SANDTRAIL("rules", "check", rules);
    cr_assert_eq(run.status, 1);
    assert_contains(run.out, "tools.yaml:2: error: unknown kind 'shel'");
    assert_contains(run.out, "tools.yaml:3: error: a tool needs 'names'");
    assert_contains(run.out, "tools.yaml:6: error: the effect of 'peek' is 'read', not 'list'");
}
