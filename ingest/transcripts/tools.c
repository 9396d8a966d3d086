/* How each kind of tool spells its arguments. */
#include "ingest/transcripts/tools.h"

#include "base/path.h"
#include "detect/shell_words.h"
#include "ingest/shell_argv.h"
#include "ingest/traces.h"
#include "ingest/transcripts/code_mode.h"

/* A call while it is being described. */
typedef struct {
    arena_t *arena;
    event_t *event;
    const value_t *arguments; /* NULL for a free-form tool */
    const value_t *main;      /* the argument that is the event's input */
    text_t directory;
    effect_t effect;
} description_t;

const value_t *tool_object_within(arena_t *arena, const value_t *value) {
    if (value_is(value, VALUE_STRING) && text_starts(text_trim(value->text), TEXT("{"))) {
        value = value_parse_json(arena, value->text, NULL);
    }
    return value_is(value, VALUE_OBJECT) ? value : NULL;
}

const value_t *tool_arguments_of(arena_t *arena, const text_t *texts, size_t count) {
    value_t *values = arena_alloc(arena, 1 + count / 2, sizeof *values);
    values[0] =
        (value_t){.items = values + 1, .count = (uint32_t)(count / 2), .type = VALUE_OBJECT};
    for (size_t i = 0; i < count / 2; i++) {
        values[1 + i] =
            (value_t){.key = texts[2 * i], .text = texts[2 * i + 1], .type = VALUE_STRING};
    }
    return values;
}

static text_t resolve(const description_t *call, text_t path) {
    bool placed = path.size && path.data[0] != '~' && text_starts(call->directory, TEXT("/"));
    return placed ? path_from(call->arena, call->directory, path) : path;
}

static void add_file(description_t *call, text_t path) {
    path = resolve(call, path);
    call->event->target = text_or(call->event->target, path);
    event_add_trace(call->arena, call->event, TRACE_FILE, path);
}

static void describe_patch(description_t *call, text_t patch) {
    static const struct {
        text_t heading;
        effect_t effect;
    } headings[] = {
        {TEXT_INIT("*** Add File: "), EFFECT_CREATE},
        {TEXT_INIT("*** Update File: "), EFFECT_MODIFY},
        {TEXT_INIT("*** Move to: "), EFFECT_MODIFY},
        {TEXT_INIT("*** Delete File: "), EFFECT_DELETE},
    };
    call->event->input = patch;
    while (patch.size) {
        text_t line = text_cut(&patch, '\n');
        for (size_t i = 0; i < COUNT_OF(headings); i++) {
            if (text_take(&line, headings[i].heading)) {
                /* A patch that does different things to several files modifies them. */
                bool agrees = !call->event->target.size || call->effect == headings[i].effect;
                call->effect = agrees ? headings[i].effect : EFFECT_MODIFY;
                add_file(call, text_trim(line));
                break;
            }
        }
    }
}

text_t tool_script_in_argv(texts_t argv) {
    uint32_t script = argv.count ? argv_find_script(argv, 0) : 0;
    /* Words after the script are its parameters, without which it may say nothing. */
    return script && script + 1 == argv.count ? argv.items[script] : (text_t){0};
}

static void describe_argv(description_t *call, const value_t *argv) {
    texts_t words = {0};
    VALUE_EACH (word, argv) {
        LIST_PUSH(call->arena, &words, word->text);
    }
    if (words.count == 2 && text_is(words.items[0], "apply_patch")) {
        describe_patch(call, words.items[1]);
        return;
    }
    uint32_t script = words.count ? argv_find_script(words, 0) : 0;
    call->event->input = tool_script_in_argv(words);
    if (!call->event->input.size) {
        call->event->input = shell_join(call->arena, words);
        event_add_trace(call->arena, call->event, TRACE_COMMAND, call->event->input);
    }
    event_add_trace(call->arena, call->event, TRACE_SCRIPT,
                    script ? words.items[script] : call->event->input);
}

/* The agent may add arguments that its harness ignores, so a tool's own name for the command comes
 * first. */
static const value_t *command_argument(const value_t *arguments, const tool_t *tool) {
    static const struct {
        const char *tool;
        const char *argument;
    } own_names[] = {
        {"exec_command", "cmd"},
        {"write_stdin", "chars"},
        {"bash_command", "keystrokes"},
        {"bash_session", "input"},
    };
    for (size_t i = 0; i < COUNT_OF(own_names); i++) {
        if (text_is(tool->name, own_names[i].tool) && value_has(arguments, own_names[i].argument)) {
            return value_at(arguments, own_names[i].argument);
        }
    }
    return FIRST_OF(arguments, "command", "cmd", "keystrokes", "chars", "input", "script");
}

static void describe_shell(description_t *call, const tool_t *tool) {
    const value_t *arguments = call->arguments;
    call->directory =
        text_or(resolve(call, FIRST_TEXT(arguments, "workdir", "cwd", "working_directory",
                                         "dir_path", "directory")),
                call->directory);
    call->main = command_argument(arguments, tool);
    if (value_is(call->main, VALUE_ARRAY)) {
        describe_argv(call, call->main);
    } else if (call->main && call->main->text.size) {
        call->event->input = call->main->text;
        event_add_trace(call->arena, call->event, TRACE_SCRIPT, call->main->text);
    } else if (value_has(arguments, "commands")) {
        texts_t commands = {0};
        VALUE_EACH (command, call->main = value_at(arguments, "commands")) {
            LIST_PUSH(call->arena, &commands, command->text);
            event_add_trace(call->arena, call->event, TRACE_SCRIPT, command->text);
        }
        call->event->input = texts_join(call->arena, commands, "\n");
    } else {
        call->effect = EFFECT_UNKNOWN;
    }
    if (tool->kind == TOOL_TERMINAL && call->event->input.size) {
        event_add_field(call->arena, call->event, TEXT("typed"), TEXT("true"));
    }
    if (value_is_true(FIRST_OF(arguments, "run_in_background", "is_background", "background"),
                      "")) {
        event_add_trace(call->arena, call->event, TRACE_BACKGROUND, TEXT("true"));
    }
}

static void describe_code(description_t *call) {
    call->main = FIRST_OF(call->arguments, "code", "script", "source", "input");
    call->event->input = text_or(value_text(call->main, ""), call->event->input);
    event_add_trace(call->arena, call->event, TRACE_CODE, call->event->input);
}

static void describe_file(description_t *call) {
    const value_t *arguments = call->arguments;
    add_file(call, FIRST_TEXT(arguments, "file_path", "path", "filePath", "absolute_path",
                              "notebook_path", "dir_path", "filename", "file"));
    VALUE_EACH (path, value_at(arguments, "paths")) {
        add_file(call, path->text);
    }
    VALUE_EACH (change, value_at(arguments, "changes")) {
        add_file(call, value_text(change, "path"));
    }
    if (call->effect == EFFECT_CREATE || call->effect == EFFECT_MODIFY) {
        call->main = FIRST_OF(arguments, "file_text", "new_string", "new_str", "newString",
                              "new_source", "insert_text", "content", "contents", "text");
        call->event->input = value_text(call->main, "");
    }
}

static void describe_editor(description_t *call) {
    text_t verb = value_text(call->arguments, "command");
    call->effect = text_is(verb, "view")     ? EFFECT_READ
                   : text_is(verb, "create") ? EFFECT_CREATE
                                             : call->effect;
    describe_file(call);
}

/* Gemini's web_fetch takes a prompt, and fetches each URL in it. */
static text_t url_among(text_t words) {
    for (text_t word; (word = text_word(&words)).size;) {
        if (text_starts(word, TEXT("http://")) || text_starts(word, TEXT("https://"))) {
            return word;
        }
    }
    return (text_t){0};
}

static void describe_web(description_t *call) {
    text_t url = text_or(FIRST_TEXT(call->arguments, "url", "uri", "urls.0"),
                         url_among(value_text(call->arguments, "prompt")));
    call->event->target = url;
    traces_add_target(call->arena, call->event, url);
    text_t method = value_text(call->arguments, "method");
    if (url.size && method.size) {
        call->effect = effect_of_method(method);
    }
}

/* Arguments that are no object: the text of a free-form tool, or JSON that the model got wrong. */
static void describe_text(description_t *call, const tool_t *tool, text_t text) {
    call->event->input = text;
    if (text_starts(text_trim(text), TEXT("{\""))) {
        call->effect = EFFECT_UNKNOWN;
    } else if (tool->kind == TOOL_PATCH) {
        describe_patch(call, text);
    } else if (text_is(tool->name, "exec")) {
        call->directory =
            text_or(resolve(call, code_mode_describe(call->arena, call->event)), call->directory);
    } else if (tool->kind == TOOL_CODE) {
        event_add_trace(call->arena, call->event, TRACE_CODE, text);
    } else if (tool->kind == TOOL_SHELL || tool->kind == TOOL_TERMINAL) {
        event_add_trace(call->arena, call->event, TRACE_SCRIPT, text);
    }
}

static void describe_object(description_t *call, const tool_t *tool) {
    switch (tool->kind) {
    case TOOL_SHELL:
    case TOOL_TERMINAL:
        describe_shell(call, tool);
        break;
    case TOOL_CODE:
        describe_code(call);
        break;
    case TOOL_FILE:
        describe_file(call);
        break;
    case TOOL_EDITOR:
        describe_editor(call);
        break;
    case TOOL_PATCH:
        call->main = FIRST_OF(call->arguments, "input", "patch", "patchText", "diff");
        describe_patch(call, value_text(call->main, ""));
        add_file(call, value_text(call->arguments, "path"));
        break;
    case TOOL_WEB:
        describe_web(call);
        break;
    case TOOL_OTHER:
        break;
    }
    VALUE_EACH (argument, call->arguments) {
        if (argument != call->main && value_count(argument) == 0) {
            event_add_field(call->arena, call->event, argument->key,
                            value_spell(call->arena, argument));
        }
    }
    if (!call->event->input.size) {
        call->event->input = value_spell(call->arena, call->arguments);
    }
}

const tool_t *tool_describe(arena_t *arena, event_t *event, const value_t *arguments,
                            text_t directory) {
    const tool_t *tool = tool_named(arena, event->action);
    description_t call = {
        .arena = arena,
        .event = event,
        .arguments = tool_object_within(arena, arguments),
        .directory = directory,
        .effect = tool->effect,
    };
    if (call.arguments) {
        describe_object(&call, tool);
    } else {
        describe_text(&call, tool, value_spell(arena, arguments));
    }
    event_add_trace(arena, event, TRACE_DIRECTORY, call.directory);
    if (call.effect != EFFECT_UNKNOWN) {
        event_add_effect(arena, event, call.effect);
    }
    return tool;
}
