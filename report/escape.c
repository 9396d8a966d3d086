/* Escaping for HTML and Markdown. */
#include "report/escape.h"

#include <ctype.h>

static const struct {
    uint32_t first;
    uint32_t last;
} unseen_ranges[] = {
    {0x80, 0x9f},     {0x61c, 0x61c},   {0x200b, 0x200f},   {0x2028, 0x202e},
    {0x2060, 0x2069}, {0xfeff, 0xfeff}, {0xe0000, 0xe007f},
};

bool escape_is_unseen(text_t character) {
    uint32_t point = text_code_point(character);
    for (size_t i = 0; i < COUNT_OF(unseen_ranges); i++) {
        if (point >= unseen_ranges[i].first && point <= unseen_ranges[i].last) {
            return true;
        }
    }
    return false;
}

void escape_visibly(buffer_t *out, text_t text, byte_writer_t *write_byte) {
    for (size_t at = 0; at < text.size;) {
        uint8_t byte = (uint8_t)text.data[at];
        size_t length = byte < 0x80 ? 1 : text_utf8_length(text_skip(text, at));
        text_t character = text_slice(text, at, at + length);
        if ((byte >= ' ' && byte < 0x7f) || byte == '\n' || byte == '\t') {
            write_byte(out, text, at);
        } else if (length <= 1) {
            buffer_format(out, "\\x%02x", byte);
        } else if (escape_is_unseen(character)) {
            buffer_format(out, "\\u%04x", text_code_point(character));
        } else {
            buffer_add(out, character);
        }
        at += length ? length : 1;
    }
}

static void write_plain_byte(buffer_t *out, text_t text, size_t at) {
    buffer_add_byte(out, text.data[at]);
}

static void write_html_byte(buffer_t *out, text_t text, size_t at) {
    static const char *const entities[128] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;",
    };
    const char *entity = entities[(uint8_t)text.data[at]];
    if (entity) {
        buffer_add_string(out, entity);
    } else {
        buffer_add_byte(out, text.data[at]);
    }
}

void escape_html(buffer_t *out, text_t text) {
    escape_visibly(out, text, write_html_byte);
}

/* Only what could be taken for markup is escaped, so that the file also reads well unrendered. */
static bool means_markup(text_t text, size_t at) {
    text_t before = text_slice(text, 0, at);
    text_t after = text_skip(text, at + 1);
    bool opens_item = (after.size == 0 || isspace((uint8_t)after.data[0])) && before.size &&
                      text_made_of(before, "0123456789");
    switch (text.data[at]) {
    case '_':
        return !before.size || !after.size || !isalnum((uint8_t)text.data[at - 1]) ||
               !isalnum((uint8_t)after.data[0]);
    case ':':
        return text_starts(after, TEXT("//"));
    case '.':
        return opens_item || (at >= 3 && text_equal_nocase(text_skip(before, at - 3), TEXT("www")));
    case ')':
        return opens_item;
    case '-':
    case '+':
    case '=':
        return at == 0;
    default:
        return strchr("\\`*[]|~#$@", text.data[at]) != NULL;
    }
}

static void write_markdown_byte(buffer_t *out, text_t text, size_t at) {
    char byte = text.data[at];
    if (byte == '\n' || byte == '\t') {
        buffer_add_byte(out, ' ');
    } else if (byte == '<' || byte == '>' || byte == '&') {
        write_html_byte(out, text, at);
    } else {
        if (means_markup(text, at)) {
            buffer_add_byte(out, '\\');
        }
        buffer_add_byte(out, byte);
    }
}

void escape_markdown(buffer_t *out, text_t text) {
    escape_visibly(out, text, write_markdown_byte);
}

void escape_markdown_code(buffer_t *out, text_t text) {
    bool fits = text.size > 0;
    for (const char *unsafe = "`|<\n"; *unsafe; unsafe++) {
        fits = fits && text_find_byte(text, *unsafe) == TEXT_NOT_FOUND;
    }
    if (!fits) {
        escape_markdown(out, text);
        return;
    }
    buffer_add_byte(out, '`');
    escape_visibly(out, text, write_plain_byte);
    buffer_add_byte(out, '`');
}

static void write_fence(buffer_t *out, size_t length) {
    memset(buffer_reserve(out, length), '`', length);
    out->size += length;
}

void escape_markdown_block(buffer_t *out, text_t text) {
    size_t fence = 3;
    for (size_t i = 0, run = 0; i < text.size; i++) {
        run = text.data[i] == '`' ? run + 1 : 0;
        fence = run >= fence ? run + 1 : fence;
    }
    write_fence(out, fence);
    buffer_add_string(out, "text\n");
    escape_visibly(out, text, write_plain_byte);
    buffer_add_byte(out, '\n');
    write_fence(out, fence);
    buffer_add_byte(out, '\n');
}
