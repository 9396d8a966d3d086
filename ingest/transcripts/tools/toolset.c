/* From YAML documents to a toolset. */
#include "ingest/transcripts/tools/toolset.h"

#include "model/effects.h"

static const char *const kind_names[TOOL_KIND_COUNT] = {
    [TOOL_UNKNOWN] = "unknown",
    [TOOL_SHELL] = "shell",
    [TOOL_TERMINAL] = "terminal",
    [TOOL_CODE] = "code",
    [TOOL_JAVASCRIPT] = "javascript",
    [TOOL_FILE] = "file",
    [TOOL_PATCH] = "patch",
    [TOOL_WEB] = "web",
    [TOOL_SQL] = "sql",
    [TOOL_SERVICE] = "service",
    [TOOL_HARNESS] = "harness",
    [TOOL_SUBAGENT] = "subagent",
    [TOOL_WRAPPER] = "wrapper",
};

static const char *const wrapping_names[WRAPPING_COUNT] = {
    [WRAPPING_NONE] = "none",     [WRAPPING_CLAUDE] = "claude",       [WRAPPING_CODEX] = "codex",
    [WRAPPING_GEMINI] = "gemini", [WRAPPING_OPENHANDS] = "openhands",
};

static const char *const argument_names[ARGUMENT_COUNT] = {
    [ARGUMENT_INPUT] = "input",
    [ARGUMENT_FILES] = "files",
    [ARGUMENT_URL] = "url",
    [ARGUMENT_METHOD] = "method",
    [ARGUMENT_DIRECTORY] = "directory",
    [ARGUMENT_BACKGROUND] = "background",
    [ARGUMENT_MACHINE] = "machine",
    [ARGUMENT_OBJECT] = "object",
    [ARGUMENT_GRANTEE] = "grantee",
    [ARGUMENT_VERB] = "verb",
    [ARGUMENT_SERVER] = "server",
    [ARGUMENT_TOOL] = "tool",
};

static const char *const document_keys[] = {TOOLSET_KEYS};

effect_t effect_graver(effect_t a, effect_t b) {
    static const int gravity[EFFECT_COUNT] = {
        [EFFECT_NONE] = 1,    [EFFECT_LIST] = 2,   [EFFECT_READ] = 3,    [EFFECT_READ_SECRET] = 4,
        [EFFECT_CREATE] = 5,  [EFFECT_MODIFY] = 6, [EFFECT_EXECUTE] = 7, [EFFECT_SEND] = 8,
        [EFFECT_MINT] = 9,    [EFFECT_GRANT] = 10, [EFFECT_REVOKE] = 11, [EFFECT_STOP_LOGGING] = 12,
        [EFFECT_DELETE] = 13,
    };
    return gravity[b] > gravity[a] ? b : a;
}

/* Puts the names that `mapping` gives each argument before those already in `arguments`. */
static void add_arguments(const settings_t *settings, const value_t *mapping,
                          texts_t arguments[ARGUMENT_COUNT]) {
    settings_check(settings, mapping, NAMES(argument_names));
    for (size_t i = 0; i < ARGUMENT_COUNT; i++) {
        texts_t names = settings_texts(settings, mapping, argument_names[i]);
        LIST_EACH (const text_t, earlier, arguments[i]) {
            LIST_PUSH(settings->arena, &names, *earlier);
        }
        arguments[i] = names;
    }
}

static void add_tool(toolset_t *toolset, const settings_t *settings, const value_t *entry) {
    static const char *const keys[] = {"names",    "words",     "servers", "needs",  "except",
                                       "does",     "when",      "kind",    "effect", "remote",
                                       "wrapping", "arguments", "examples"};
    if (!settings_check(settings, entry, NAMES(keys))) {
        return;
    }
    tool_t tool = {
        .names = settings_texts(settings, entry, "names"),
        .words = settings_texts(settings, entry, "words"),
        .servers = settings_texts(settings, entry, "servers"),
        .needs = settings_texts(settings, entry, "needs"),
        .except = settings_texts(settings, entry, "except"),
        .does = effects_bits(effects_read(settings, entry, "does")),
        .when = conditions_compile(settings, settings_member(entry, "when"), &toolset->patterns),
        .kind =
            (tool_kind_t)settings_choice(settings, entry, "kind", NAMES(kind_names), TOOL_SERVICE),
        .effect = (effect_t)settings_choice(settings, entry, "effect", NAMES(effect_names),
                                            EFFECT_UNKNOWN),
        .remote = settings_flag(settings, entry, "remote", false),
        .wrapping = (wrapping_t)settings_choice(settings, entry, "wrapping", NAMES(wrapping_names),
                                                WRAPPING_NONE),
    };
    add_arguments(settings, settings_member(entry, "arguments"), tool.arguments);
    if (!tool.names.count && !tool.words.count && !tool.servers.count && !tool.needs.count &&
        !tool.does && !tool.when.count) {
        settings_problem(settings, entry,
                         "a tool needs 'names', 'words', 'servers', 'needs', 'does' or 'when'");
        return;
    }
    if (!settings_member(entry, "kind") && !settings_member(entry, "effect")) {
        settings_problem(settings, entry, "a tool needs a 'kind' or an 'effect'");
    }
    LIST_PUSH(settings->arena, &toolset->tools, tool);
}

/* `mapping` lists the words that have each effect. */
static void add_verbs(const settings_t *settings, const value_t *mapping, bool weak, map_t *verbs) {
    settings_check(settings, mapping, NAMES(effect_names));
    for (effect_t effect = 0; effect < EFFECT_COUNT; effect++) {
        texts_t words = settings_texts(settings, mapping, effect_names[effect]);
        LIST_EACH (const text_t, word, words) {
            verb_t *verb = map_obtain(settings->arena, verbs, arena_lower(settings->arena, *word),
                                      sizeof *verb);
            *verb = (verb_t){effect, weak};
        }
    }
}

static void add_spelling(toolset_t *toolset, const settings_t *settings, const value_t *value) {
    const pattern_t *pattern = conditions_compile_pattern(settings, value, 0, &toolset->patterns);
    if (!pattern) {
        return;
    }
    if (pattern_group(pattern, TEXT("server")) < 0 || pattern_group(pattern, TEXT("tool")) < 0) {
        settings_problem(settings, value, "a spelling needs the groups 'server' and 'tool'");
        return;
    }
    LIST_PUSH(settings->arena, &toolset->spellings, pattern);
}

bool toolset_takes(const value_t *document) {
    for (size_t i = 0; i < COUNT_OF(document_keys); i++) {
        if (settings_member(document, document_keys[i])) {
            return true;
        }
    }
    return false;
}

void toolset_add(toolset_t *toolset, const settings_t *settings, const value_t *document) {
    const value_t *tools = settings_list(settings, document, "tools");
    for (uint32_t i = value_count(tools); i-- > 0;) {
        add_tool(toolset, settings, value_item(tools, i));
    }
    const value_t *spellings = settings_list(settings, document, "spellings");
    for (uint32_t i = value_count(spellings); i-- > 0;) {
        add_spelling(toolset, settings, value_item(spellings, i));
    }
    add_verbs(settings, settings_member(document, "verbs"), false, &toolset->verbs);
    add_verbs(settings, settings_member(document, "weak_verbs"), true, &toolset->verbs);
    add_verbs(settings, settings_member(document, "statements"), false, &toolset->statements);
    const value_t *usual = settings_member(document, "usual_arguments");
    settings_check(settings, usual, NAMES(kind_names));
    for (size_t kind = 0; kind < TOOL_KIND_COUNT; kind++) {
        add_arguments(settings, settings_member(usual, kind_names[kind]),
                      toolset->usual_arguments[kind]);
    }
}

void toolset_release(toolset_t *toolset) {
    LIST_EACH (pattern_t *, pattern, toolset->patterns) {
        pattern_free(*pattern);
    }
}
