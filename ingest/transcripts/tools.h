/* What a tool's name and arguments mean, whichever format recorded the call. */
#pragma once

#include "base/value.h"
#include "ingest/members.h"
#include "model/event.h"

typedef enum {
    TOOL_OTHER,
    TOOL_SHELL,    /* starts a shell for each command */
    TOOL_TERMINAL, /* types into a shell that is already open */
    TOOL_CODE,     /* runs text in another interpreter */
    TOOL_FILE,
    TOOL_EDITOR, /* a file tool whose `command` says what it does */
    TOOL_PATCH,
    TOOL_WEB,
} tool_kind_t;

/* What a harness wraps the tool's output in. */
typedef enum {
    WRAPPING_NONE,
    WRAPPING_CLAUDE,
    WRAPPING_CODEX,
    WRAPPING_GEMINI,
    WRAPPING_OPENHANDS,
} wrapping_t;

typedef struct {
    text_t name;
    tool_kind_t kind;
    effect_t effect;
    wrapping_t wrapping;
} tool_t;

/* Never NULL: a tool that is not known is of the kind TOOL_OTHER. */
const tool_t *tool_named(arena_t *arena, text_t name);

/* Gives a call, whose action is the tool's name, its target, input, traces and fields. `arguments`
 * is an object, an object as JSON text, or a free-form tool's text. `directory` is the session's.
 * The event may refer to both. */
const tool_t *tool_describe(arena_t *arena, event_t *event, const value_t *arguments,
                            text_t directory);

/* Arguments that a format spells in its own way, as an object. Keys and texts alternate. */
const value_t *tool_arguments_of(arena_t *arena, const text_t *texts, size_t count);
#define ARGUMENTS(arena, ...)                                                                      \
    tool_arguments_of(arena, (const text_t[]){__VA_ARGS__},                                        \
                      COUNT_OF(((const text_t[]){__VA_ARGS__})))

/* The X of `bash -lc X`; empty for any other command, or when more words follow. */
text_t tool_script_in_argv(texts_t argv);

/* An object, or the object that a string holds as JSON; otherwise NULL. */
const value_t *tool_object_within(arena_t *arena, const value_t *value);
