/* Building an outline. */
#include "report/outline.h"

#include "report/wording.h"

node_t *outline_start(arena_t *arena, text_t title, text_t label) {
    node_t *document = ARENA_NEW(arena, node_t);
    *document = (node_t){.kind = NODE_DOCUMENT, .text = title, .name = label, .arena = arena};
    return document;
}

node_t *outline_add_text(node_t *parent, node_kind_t kind, text_t text) {
    node_t *node = ARENA_NEW(parent->arena, node_t);
    *node = (node_t){.kind = kind, .text = text, .arena = parent->arena};
    *(parent->last ? &parent->last->next : &parent->first) = node;
    parent->last = node;
    return node;
}

node_t *outline_add(node_t *parent, node_kind_t kind, const char *text, const char *name) {
    node_t *node = outline_add_text(parent, kind, text_from(text));
    node->name = text_from(name);
    return node;
}

node_t *outline_format(node_t *parent, node_kind_t kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_t text = arena_vformat(parent->arena, format, arguments);
    va_end(arguments);
    return outline_add_text(parent, kind, text);
}

node_t *outline_say(node_t *parent, node_kind_t kind, const char *format, ...) {
    node_t *node = outline_add(parent, kind, NULL, NULL);
    va_list arguments;
    va_start(arguments, format);
    outline_add_text(node, NODE_TEXT, arena_vformat(parent->arena, format, arguments));
    va_end(arguments);
    return node;
}
