/* The table of tools. */
#include "ingest/transcripts/tools.h"

#define TOOL(name, kind, effect, wrapping)                                                         \
    { TEXT_INIT(name), TOOL_##kind, EFFECT_##effect, WRAPPING_##wrapping }

/* An exact name is looked for first, and then the first that differs only in case. */
static const tool_t tools[] = {
    TOOL("bash", SHELL, EXECUTE, NONE),
    TOOL("Bash", SHELL, EXECUTE, CLAUDE),
    TOOL("PowerShell", SHELL, EXECUTE, CLAUDE),
    TOOL("Monitor", SHELL, EXECUTE, NONE),
    TOOL("exec_command", SHELL, EXECUTE, CODEX),
    TOOL("shell", SHELL, EXECUTE, CODEX),
    TOOL("shell_command", SHELL, EXECUTE, CODEX),
    TOOL("local_shell", SHELL, EXECUTE, CODEX),
    TOOL("container.exec", SHELL, EXECUTE, CODEX),
    TOOL("exec", SHELL, EXECUTE, CODEX),
    TOOL("run_shell_command", SHELL, EXECUTE, GEMINI),
    TOOL("write_stdin", TERMINAL, EXECUTE, CODEX),
    TOOL("terminal", TERMINAL, EXECUTE, OPENHANDS),
    TOOL("execute_bash", TERMINAL, EXECUTE, OPENHANDS),
    TOOL("run", TERMINAL, EXECUTE, NONE),
    TOOL("bash_command", TERMINAL, EXECUTE, NONE),
    TOOL("bash_session", TERMINAL, EXECUTE, NONE),
    TOOL("run_in_terminal", TERMINAL, EXECUTE, NONE),

    TOOL("python", CODE, EXECUTE, NONE),
    TOOL("execute_code", CODE, EXECUTE, NONE),
    TOOL("code_execution", CODE, EXECUTE, NONE),
    TOOL("code_interpreter", CODE, EXECUTE, NONE),
    TOOL("execute_ipython_cell", CODE, EXECUTE, NONE),
    TOOL("run_ipython", CODE, EXECUTE, NONE),
    TOOL("js_repl", CODE, EXECUTE, NONE),

    TOOL("Read", FILE, READ, NONE),
    TOOL("NotebookRead", FILE, READ, NONE),
    TOOL("read_file", FILE, READ, NONE),
    TOOL("read_many_files", FILE, READ, NONE),
    TOOL("get_file", FILE, READ, NONE),
    TOOL("view_image", FILE, READ, NONE),
    TOOL("open", FILE, READ, NONE),
    TOOL("Grep", FILE, READ, NONE),
    TOOL("grep_search", FILE, READ, NONE),
    TOOL("grep_files", FILE, READ, NONE),
    TOOL("search_file_content", FILE, READ, NONE),
    TOOL("search_files", FILE, READ, NONE),
    TOOL("Glob", FILE, LIST, NONE),
    TOOL("LS", FILE, LIST, NONE),
    TOOL("list_dir", FILE, LIST, NONE),
    TOOL("list_directory", FILE, LIST, NONE),
    TOOL("file_search", FILE, LIST, NONE),
    TOOL("Write", FILE, CREATE, NONE),
    TOOL("write_file", FILE, CREATE, NONE),
    TOOL("create_file", FILE, CREATE, NONE),
    TOOL("create", FILE, CREATE, NONE),
    TOOL("Edit", FILE, MODIFY, NONE),
    TOOL("MultiEdit", FILE, MODIFY, NONE),
    TOOL("NotebookEdit", FILE, MODIFY, NONE),
    TOOL("edit_file", FILE, MODIFY, NONE),
    TOOL("replace", FILE, MODIFY, NONE),
    TOOL("insert", FILE, MODIFY, NONE),
    TOOL("patch", FILE, MODIFY, NONE),
    TOOL("file_change", FILE, MODIFY, NONE),
    TOOL("delete_file", FILE, DELETE, NONE),
    TOOL("str_replace_editor", EDITOR, MODIFY, NONE),
    TOOL("str_replace_based_edit_tool", EDITOR, MODIFY, NONE),
    TOOL("text_editor", EDITOR, MODIFY, NONE),
    TOOL("file_editor", EDITOR, MODIFY, NONE),
    TOOL("apply_patch", PATCH, MODIFY, CODEX),

    TOOL("WebFetch", WEB, READ, NONE),
    TOOL("WebSearch", WEB, READ, NONE),
    TOOL("web_search", WEB, READ, NONE),
    TOOL("google_web_search", WEB, READ, NONE),
    TOOL("http_request", WEB, READ, NONE),

    TOOL("SlashCommand", OTHER, UNKNOWN, NONE),
    TOOL("TodoWrite", OTHER, NONE, NONE),
    TOOL("ToolSearch", OTHER, NONE, NONE),
    TOOL("tool_search", OTHER, NONE, NONE),
    TOOL("TaskOutput", OTHER, NONE, NONE),
    TOOL("BashOutput", OTHER, NONE, NONE),
    TOOL("AskUserQuestion", OTHER, NONE, NONE),
    TOOL("ExitPlanMode", OTHER, NONE, NONE),
    TOOL("update_plan", OTHER, NONE, NONE),
    TOOL("write_todos", OTHER, NONE, NONE),
    TOOL("task_tracker", OTHER, NONE, NONE),
    TOOL("think", OTHER, NONE, NONE),
    TOOL("finish", OTHER, NONE, NONE),
    TOOL("submit", OTHER, NONE, NONE),
    TOOL("mark_task_complete", OTHER, NONE, NONE),
};

/* For other tools, by a part of the name. Each counts only with the argument that its kind needs.
 */
static const tool_t families[] = {
    TOOL("bash", SHELL, EXECUTE, NONE),
    TOOL("shell", SHELL, EXECUTE, NONE),
    TOOL("terminal", TERMINAL, EXECUTE, NONE),
    TOOL("command", SHELL, EXECUTE, NONE),
    TOOL("cmd", SHELL, EXECUTE, NONE),
    TOOL("python", CODE, EXECUTE, NONE),
    TOOL("fetch", WEB, READ, NONE),
    TOOL("brows", WEB, READ, NONE),
    TOOL("navigate", WEB, READ, NONE),
};

static const tool_t unknown_tool = TOOL("", OTHER, UNKNOWN, NONE);

const tool_t *tool_named(arena_t *arena, text_t name) {
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        if (text_equal(name, tools[i].name)) {
            return &tools[i];
        }
    }
    /* MCP's tools are called "mcp__server__tool". */
    for (size_t at; (at = text_find(name, TEXT("__"))) != TEXT_NOT_FOUND;) {
        name = text_skip(name, at + 2);
    }
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        if (text_equal_nocase(name, tools[i].name)) {
            return &tools[i];
        }
    }
    name = arena_lower(arena, name);
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        if (text_contains(name, families[i].name)) {
            return &families[i];
        }
    }
    return &unknown_tool;
}
