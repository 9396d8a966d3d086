/* Writing hostile text into a report so that it stays text. Invalid UTF-8, control
 * characters and the marks that hide or reorder text are shown as escapes such as \x1b and \u202e.
 */
#pragma once

#include "base/buffer.h"

/* Writes the printable ASCII byte, line break or tab at `at`. */
typedef void byte_writer_t(buffer_t *out, text_t text, size_t at);
/* For a destination with escapes of its own, which `write_byte` knows. */
void escape_visibly(buffer_t *out, text_t text, byte_writer_t *write_byte);

/* For an element's content or a quoted attribute. Line breaks and tabs are kept. */
void escape_html(buffer_t *out, text_t text);

/* For running text, a heading or a table's cell. Line breaks become spaces, and no link is made. */
void escape_markdown(buffer_t *out, text_t text);
/* The same, as a code span where one can hold it safely. */
void escape_markdown_code(buffer_t *out, text_t text);
/* A fenced block, with its closing line break. It must start a line, outside any list or table. */
void escape_markdown_block(buffer_t *out, text_t text);

/* Whether a valid UTF-8 sequence shows nothing, or changes the order of its neighbours. */
bool escape_is_unseen(text_t character);
