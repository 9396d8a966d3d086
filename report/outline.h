/* An outline: a document as a tree, so that each sentence is written once and then rendered as
 * HTML and as Markdown. All text in it is plain, and is escaped when rendered. */
#pragma once

#include "base/buffer.h"
#include "base/list.h"

typedef enum {
    /* Blocks */
    NODE_DOCUMENT,   /* text: its title; name: a label for the top and foot of every page */
    NODE_TITLE,      /* holds inline nodes */
    NODE_SECTION,    /* text: its heading; name: its anchor */
    NODE_SUBHEADING, /* text */
    NODE_PARAGRAPH,  /* holds inline nodes; name: a style, such as "note" */
    NODE_LIST,       /* holds items */
    NODE_ITEM,       /* holds inline nodes */
    NODE_FACTS,      /* holds facts; name: a style */
    NODE_FACT,       /* text: its label; holds inline nodes */
    NODE_TABLE,      /* text: the columns' names, parted by '|'; name: a style; holds rows */
    NODE_ROW,        /* holds cells; name: words that a filter can select it by */
    NODE_CELL,       /* holds inline nodes */
    NODE_DETAILS,    /* holds a summary, then the blocks that it opens to; name: its anchor */
    NODE_SUMMARY,    /* holds inline nodes */
    NODE_VERBATIM,   /* text: lines of evidence */
    NODE_GROUP,      /* holds blocks; name: a style */
    NODE_EXTRA,      /* holds blocks; Markdown leaves it out, for length */
    NODE_FIGURE,     /* text: finished HTML, already escaped; Markdown leaves it out */
    /* Inline */
    NODE_TEXT,
    NODE_STRONG,
    NODE_MUTED,
    NODE_CODE,
    NODE_TIME,
    NODE_BADGE, /* name: its tone, "bad", "warn", "good" or "plain" */
    NODE_LINK,  /* name: the anchor that it leads to */
    NODE_BREAK,
    NODE_KIND_COUNT,
} node_kind_t;

typedef struct node {
    node_kind_t kind;
    text_t text;
    text_t name;
    arena_t *arena;
    struct node *first;
    struct node *last;
    struct node *next;
} node_t;

/* Texts are not copied. */
node_t *outline_start(arena_t *arena, text_t title, text_t label);
/* Each appends a child and gives it. `text` and `name` may be NULL. */
node_t *outline_add(node_t *parent, node_kind_t kind, const char *text, const char *name);
node_t *outline_add_text(node_t *parent, node_kind_t kind, text_t text);
__attribute__((format(printf, 3, 4))) node_t *outline_format(node_t *parent, node_kind_t kind,
                                                             const char *format, ...);
/* Appends a child that holds inline nodes, such as a paragraph or cell, starting it with text. */
__attribute__((format(printf, 3, 4))) node_t *outline_say(node_t *parent, node_kind_t kind,
                                                          const char *format, ...);

/* One page that loads nothing, under a content security policy. */
void outline_write_html(buffer_t *out, const node_t *document);
void outline_write_markdown(buffer_t *out, const node_t *document);
