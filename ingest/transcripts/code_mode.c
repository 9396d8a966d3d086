/* Finds the commands in a script such as
 *   const r = await tools.exec_command({cmd: 'ls -l', "workdir": "/srv"});
 * The script is only split into words and strings: a command that it computes is not found. */
#include "ingest/transcripts/code_mode.h"

#include "base/buffer.h"
#include "base/value.h"

#include <ctype.h>

static bool is_quote(char byte) {
    return byte == '"' || byte == '\'' || byte == '`';
}

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$';
}

static size_t comment_size(text_t code) {
    text_t closer = text_starts(code, TEXT("//"))   ? TEXT("\n")
                    : text_starts(code, TEXT("/*")) ? TEXT("*/")
                                                    : (text_t){0};
    if (!closer.size) {
        return 0;
    }
    size_t end = text_find(text_skip(code, 2), closer);
    return end == TEXT_NOT_FOUND ? code.size : 2 + end + closer.size;
}

/* A word, a string with its quotes, or one other byte. Empty at the end. */
static text_t next_token(text_t *code) {
    *code = text_trim(*code);
    for (size_t comment; (comment = comment_size(*code));) {
        *code = text_trim(text_skip(*code, comment));
    }
    size_t size = 1;
    if (code->size && is_quote(code->data[0])) {
        while (size < code->size && code->data[size] != code->data[0]) {
            size += code->data[size] == '\\' ? 2 : 1;
        }
        size++;
    } else if (code->size && is_word_byte(code->data[0])) {
        while (size < code->size && is_word_byte(code->data[size])) {
            size++;
        }
    }
    return text_take_bytes(code, size);
}

static text_t unquoted(text_t token) {
    return token.size >= 2 && is_quote(token.data[0]) ? text_slice(token, 1, token.size - 1)
                                                      : token;
}

/* Respells a string literal as JSON, whose reader knows the escapes that the two share. */
static text_t string_value(arena_t *arena, text_t token) {
    text_t body = unquoted(token);
    buffer_t json = {0};
    buffer_add_byte(&json, '"');
    for (size_t i = 0; i < body.size; i++) {
        bool escaped = body.data[i] == '\\' && i + 1 < body.size;
        char byte = body.data[escaped ? ++i : i];
        if (escaped && byte == 'x') {
            buffer_add_string(&json, "\\u00");
        } else if (escaped && byte && strchr("bfnrtu", byte)) {
            buffer_format(&json, "\\%c", byte);
        } else if (escaped && byte == '\n') {
            continue;
        } else if (byte == '"' || byte == '\\' || (unsigned char)byte < ' ') {
            buffer_format(&json, "\\u%04x", (unsigned char)byte);
        } else {
            buffer_add_byte(&json, byte);
        }
    }
    buffer_add_byte(&json, '"');
    const value_t *value = value_parse_json(arena, buffer_text(&json), NULL);
    buffer_release(&json);
    return value ? value->text : body;
}

text_t code_mode_describe(arena_t *arena, event_t *event) {
    text_t code = event->input;
    event_add_trace(arena, event, TRACE_CODE, code);
    texts_t commands = {0};
    text_t directory = {0};
    text_t key = {0};
    text_t previous = {0};
    for (text_t token; (token = next_token(&code)).size; key = previous, previous = token) {
        if (!text_is(previous, ":") || !is_quote(token.data[0])) {
            continue;
        }
        key = unquoted(key);
        if (text_is(key, "cmd") || text_is(key, "command") || text_is(key, "chars")) {
            text_t command = string_value(arena, token);
            LIST_PUSH(arena, &commands, command);
            event_add_trace(arena, event, TRACE_SCRIPT, command);
        } else if (text_is(key, "workdir")) {
            directory = text_or(directory, string_value(arena, token));
        } else if (text_is(key, "sandbox_permissions") || text_is(key, "justification")) {
            event_add_field(arena, event, key, string_value(arena, token));
        }
    }
    event->input = text_or(texts_join(arena, commands, "\n"), event->input);
    return directory;
}
