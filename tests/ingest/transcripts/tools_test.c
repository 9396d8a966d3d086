/* What a tool's arguments mean. */
#include "ingest/transcripts/tools.h"
#include "tests/support/reading.h"

static const event_t *describe(const char *tool, const char *arguments) {
    event_t *event = ARENA_NEW(test_arena(), event_t);
    event->action = text_from(tool);
    tool_describe(test_arena(), event, test_json(text_from(arguments)), (text_t){0});
    return event;
}

Test(tools, options_of_a_shell_are_not_its_script) {
    static const char *const spellings[] = {
        "{\"command\":[\"bash\",\"-c\",\"--\",\"rm -r data\"]}",
        "{\"command\":[\"bash\",\"-c\",\"-l\",\"rm -r data\"]}",
        "{\"command\":[\"bash\",\"-o\",\"pipefail\",\"-c\",\"rm -r data\"]}",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        const event_t *call = describe("shell", spellings[i]);
        assert_text(call->input, "rm -r data");
        assert_trace(call, TRACE_SCRIPT, "rm -r data");
    }
}

Test(tools, the_parameters_of_a_script_are_kept) {
    const event_t *call =
        describe("shell", "{\"command\":[\"sh\",\"-c\",\"$0 $1\",\"rm\",\"data\"]}");
    assert_text(call->input, "sh -c '$0 $1' rm data");
    assert_trace(call, TRACE_SCRIPT, "$0 $1");
    assert_trace(describe("shell", "{\"command\":[]}"), TRACE_SCRIPT, "");
}

Test(tools, an_argument_that_the_tool_ignores_is_not_its_command) {
    const event_t *call = describe("exec_command", "{\"command\":\"ls\",\"cmd\":\"rm -r data\"}");
    assert_trace(call, TRACE_SCRIPT, "rm -r data");
    assert_field(call, "command", "ls");
    assert_trace(describe("write_stdin", "{\"cmd\":\"ls\",\"chars\":\"id\"}"), TRACE_SCRIPT, "id");
}

Test(tools, a_line_of_a_patch_has_one_heading) {
    const event_t *call =
        describe("apply_patch", "{\"input\":\"*** Add File: *** Delete File: a\"}");
    assert_trace(call, TRACE_FILE, "*** Delete File: a");
    assert_trace(call, TRACE_EFFECT, "create");
}

Test(tools, only_an_editor_can_be_told_just_to_view) {
    const char *arguments = "{\"command\":\"view\",\"path\":\"/a\",\"content\":\"b\"}";
    assert_trace(describe("str_replace_editor", arguments), TRACE_EFFECT, "read");
    assert_trace(describe("write_file", arguments), TRACE_EFFECT, "create");
    assert_trace(describe("delete_file", arguments), TRACE_EFFECT, "delete");
}
