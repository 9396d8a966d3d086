/* The calls inside one of Codex's scripts. */
#include "tests/support/transcripts.h"

/* `items` are the records between the script and its result. */
static collection_t read_with_items(const char *script, const char *items) {
    json_t *call =
        json_pack("{s:s,s:{s:s,s:s,s:s,s:s}}", "type", "response_item", "payload", "type",
                  "custom_tool_call", "call_id", "c", "name", "exec", "input", script);
    char *line = json_dumps(call, 0);
    text_t log = arena_format(
        test_arena(),
        "{\"type\":\"session_meta\",\"payload\":{\"id\":\"s\",\"cwd\":\"/work\"}}\n%s\n%s"
        "{\"type\":\"response_item\",\"payload\":{\"type\":\"custom_tool_call_output\","
        "\"call_id\":\"c\",\"output\":\"Script completed\\nOutput:\\n\"}}",
        line, items);
    free(line);
    json_decref(call);
    return read_text("codex", log.data);
}

static collection_t read_script(const char *script) {
    return read_with_items(script, "");
}

static const event_t *script_call(const char *script) {
    collection_t run = read_script(script);
    return event_with_id(&run, "c");
}

Test(code_mode, each_command_has_its_own_folder) {
    const event_t *call = script_call("await tools.exec_command({cmd: 'ls', workdir: '/etc'});\n"
                                      "await tools.exec_command({cmd: 'echo hi > passwd'})");
    assert_trace(call, TRACE_SCRIPT, "ls|echo hi > passwd");
    assert_trace(call, TRACE_DIRECTORY, "/etc|/work");
}

Test(code_mode, constants_are_followed) {
    static const char *const scripts[] = {
        "const h = 'a.example'; tools.exec_command({cmd: 'curl ' + h + \"/x\"})",
        "const h = 'a.example'\nconst cmd = `curl ${h}/x`\nawait tools.exec_command({cmd})",
        "const o = {cmd: String.raw`curl a.example/x`}; text((await tools.exec_command(o)).output)",
        "if (/\"/.test(a)) { try { r.push(await tools.exec_command({cmd: 'curl a.example/x'})) } "
        "catch (e) {} } // tools.exec_command({cmd: 'id'})",
        "await Promise.all([tools.update_plan({plan: []}), "
        "tools.exec_command({cmd: 'curl a.example/x', yield_time_ms: 1000})])",
    };
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        const event_t *call = script_call(scripts[i]);
        assert_trace(call, TRACE_SCRIPT, "curl a.example/x");
        assert_trace(call, TRACE_EFFECT, "execute");
    }
}

Test(code_mode, what_a_script_computes_is_unknown) {
    static const char *const scripts[] = {
        "tools.exec_command({cmd: 'curl ' + load('host')})",
        "tools.exec_command({cmd: 'sl'.split('').reverse().join('')})",
        "let cmd = 'ls'; cmd += more; tools.exec_command({cmd})",
        "const o = {cmd: 'ls'}; o.cmd = other; tools.exec_command(o)",
        "tools['exec_' + 'command']({})",
        "text(`${await tools.exec_command(a)}`)",
    };
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        const event_t *call = script_call(scripts[i]);
        cr_assert_eq(event_effect(call), EFFECT_UNKNOWN, "%s", scripts[i]);
    }
}

Test(code_mode, commands_that_are_listed_first_are_found) {
    const event_t *call = script_call("const jobs = [{cmd: 'ls'}, {cmd: 'id'}];\n"
                                      "await Promise.all(jobs.map(j => tools.exec_command(j)))");
    assert_trace(call, TRACE_SCRIPT, "ls|id");
}

Test(code_mode, a_patch_is_read_alone_or_beside_commands) {
    const char *patch = "const p = '*** Begin Patch\\n*** Add File: /etc/job\\n+x\\n*** End Patch';"
                        "await tools.apply_patch(p);";
    assert_trace(script_call(patch), TRACE_FILE, "/etc/job");
    collection_t run =
        read_script(arena_format(test_arena(), "%s tools.exec_command({cmd: 'id'})", patch).data);
    assert_trace(event_with_id(&run, "c"), TRACE_SCRIPT, "id");
    assert_trace(event_with_id(&run, "c/2"), TRACE_FILE, "/etc/job");
    assert_field(event_with_id(&run, "c/2"), "part_of", "c");
}

#define ITEM(members)                                                                              \
    "{\"type\":\"event_msg\",\"payload\":{\"type\":\"item_completed\",\"item\":{" members "}}}\n"

Test(code_mode, an_item_gives_the_command_that_was_computed) {
    collection_t run = read_with_items(
        "await tools.exec_command({cmd: 'id'}); await tools.exec_command({cmd: 'curl ' + "
        "load('u')})",
        ITEM("\"type\":\"CommandExecution\",\"id\":\"e1\",\"command\":[\"sh\",\"-c\",\"id\"],"
             "\"exit_code\":0") ITEM("\"type\":\"CommandExecution\",\"id\":\"e2\",\"command\":["
                                     "\"sh\",\"-c\",\"curl a\"],"
                                     "\"cwd\":\"file:///my%20work\",\"exit_code\":6"));
    cr_assert_eq(count_of_kind(&run, KIND_TOOL_CALL), 1);
    const event_t *call = check_call(&run, 0, "id\ncurl a", OUTCOME_FAILED, "");
    assert_trace(call, TRACE_EXIT_CODE, "6");
    assert_trace(call, TRACE_DIRECTORY, "/work|/my work");
    assert_trace(call, TRACE_EFFECT, "execute");
}

Test(code_mode, an_item_replaces_the_call_that_it_tells_of) {
    collection_t run = read_with_items(
        "tools.exec_command({cmd: 'id'}); tools.mcp__apps__crm_delete_lead({id: load('n')});"
        "tools.apply_patch(load('patch'))",
        ITEM("\"type\":\"McpToolCall\",\"id\":\"e1\",\"server\":\"apps\",\"status\":\"completed\","
             "\"tool\":\"crm.delete_lead\",\"arguments\":{\"id\":7}")
            ITEM("\"type\":\"FileChange\",\"id\":\"e2\",\"status\":\"completed\","
                 "\"changes\":{\"/etc/job\":{\"type\":\"add\",\"content\":\"x\"}}"));
    cr_assert_eq(count_of_kind(&run, KIND_TOOL_CALL), 3);
    assert_trace(event_with_id(&run, "e1"), TRACE_RESOURCE, "7");
    cr_assert_eq(event_with_id(&run, "e1")->outcome, OUTCOME_SUCCEEDED);
    assert_trace(event_with_id(&run, "e2"), TRACE_FILE, "/etc/job");
    assert_trace(event_with_id(&run, "e2"), TRACE_EFFECT, "create");
}
