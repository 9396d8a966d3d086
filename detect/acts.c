/* The acts of an event: its script or code goes to the shell reader, and any other tool is taken at
 * the word of its traces. */
#include "detect/acts.h"

#include "detect/shell/shell.h"

/* /home/NAME, /Users/NAME or /root, when the directory lies there. */
static text_t home_of(text_t directory) {
    text_t rest = directory;
    if (text_take(&rest, TEXT("/home/")) || text_take(&rest, TEXT("/Users/"))) {
        size_t start = directory.size - rest.size;
        return text_slice(directory, 0, start + text_cut(&rest, '/').size);
    }
    bool in_root = text_is(directory, "/root") || text_starts(directory, TEXT("/root/"));
    return in_root ? TEXT("/root") : (text_t){0};
}

static void note_file_tool(shell_t *shell, const invocation_t *by, const event_t *event,
                           text_t path) {
    effect_t effect = event_effect(event);
    if (effect == EFFECT_READ || effect == EFFECT_READ_SECRET) {
        shell_read(shell, by, path);
    } else if (effect == EFFECT_LIST) {
        shell_list(shell, by, path);
    } else if (effect == EFFECT_DELETE) {
        shell_delete(shell, by, path);
    } else if ((effect == EFFECT_CREATE || effect == EFFECT_MODIFY) &&
               shell_spend(shell, 0, event->input.size)) {
        flow_t content = {.text = arena_copy(shell->arena, event->input)};
        shell_write(shell, by, path, content, false);
    }
}

static void note_tool(shell_t *shell, const invocation_t *by, const event_t *event) {
    LIST_EACH (trace_t, trace, event->traces) {
        if (trace->type == TRACE_FILE) {
            note_file_tool(shell, by, event, trace->value);
        } else if (trace->type == TRACE_URL) {
            text_t method = text_or(event_trace(event, TRACE_METHOD), TEXT("GET"));
            shell_request(shell, by, method, trace->value, (text_t){0}, (flow_t){0});
        }
    }
}

acts_t acts_of_event(arena_t *arena, const event_t *event, workspace_t *workspace) {
    workspace_t passing = {0};
    text_t directory = event_trace(event, TRACE_DIRECTORY);
    text_t script = event_trace(event, TRACE_SCRIPT);
    text_t code = event_trace(event, TRACE_CODE);
    if (event->kind != KIND_TOOL_CALL) {
        script = text_or(event_trace(event, TRACE_COMMAND), script);
    }
    if (workspace) { /* it keeps views, and may outlive the event */
        directory = arena_copy(arena, directory);
        script = arena_copy(arena, script);
        code = arena_copy(arena, code);
    }
    shell_t shell = {.arena = arena,
                     .workspace = workspace ? workspace : &passing,
                     .refused = event->outcome == OUTCOME_REFUSED,
                     .home = home_of(directory),
                     .context.directory = directory,
                     .context.vouched = true,
                     .context.background = event_trace(event, TRACE_BACKGROUND).size > 0};
    scope_t scope = shell_enter(&shell);
    invocation_t tool = {.program = event->action, .builtin = true};
    if (script.size) {
        shell_run(&shell, script, (flow_t){.missing = true}, NULL);
    } else if (code.size) {
        shell_read_code(&shell, &tool, code);
    } else if (event->kind == KIND_TOOL_CALL) {
        note_tool(&shell, &tool, event);
    }
    if (shell.refused) {
        shell_leave(&shell, scope);
    }
    LIST_EACH (change_t, change, shell.changes) {
        change->variable->flow.request = 0; /* it would mean another act in the next call */
    }
    return shell.acts;
}
