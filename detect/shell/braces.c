/* Brace expansion: {a,b} and {1..3}. */
#include "base/limits.h"
#include "detect/shell/shell.h"

#include <inttypes.h>
#include <stdlib.h>

void shell_count(shell_t *shell, int64_t first, int64_t step, int64_t last, int width,
                 texts_t *numbers) {
    for (int64_t number = first; step && (step > 0 ? number <= last : number >= last);) {
        if (numbers->count >= LIMIT_SHELL_COMMANDS || !shell_spend(shell, 0, 2 * sizeof(text_t))) {
            shell->acts.cut_short = true;
            return;
        }
        LIST_PUSH(shell->arena, numbers, arena_format(shell->arena, "%0*" PRId64, width, number));
        if (__builtin_add_overflow(number, step, &number)) {
            return;
        }
    }
}

static void add_sequence(shell_t *shell, text_t inside, texts_t *choices) {
    text_t from = text_cut(&inside, '.');
    text_t to = text_take(&inside, TEXT(".")) ? text_cut(&inside, '.') : (text_t){0};
    int64_t first = 0;
    int64_t last = 0;
    int64_t step = 1;
    if (!text_to_integer(from, &first) || !text_to_integer(to, &last) ||
        (inside.size && !text_to_integer(text_skip(inside, 1), &step)) || step == INT64_MIN) {
        return;
    }
    int width = from.data[0] == '0' && from.size < 20 ? (int)from.size : 0;
    shell_count(shell, first, first <= last ? llabs(step) : -llabs(step), last, width, choices);
}

/* `text` starts with '{'. Gives the length up to the matching '}', or 0 if it offers no choices. */
static size_t read_choices(shell_t *shell, text_t text, texts_t *choices) {
    size_t start = 1;
    size_t open = 0;
    size_t at = 1;
    for (; at < text.size && (open || text.data[at] != '}');
         at += shell_piece_length(text_skip(text, at))) {
        open += text.data[at] == '{';
        open -= text.data[at] == '}';
        if (!open && text.data[at] == ',') {
            LIST_PUSH(shell->arena, choices, text_slice(text, start, at));
            start = at + 1;
        }
    }
    if (!shell_spend(shell, 0, at + choices->count * sizeof(text_t)) || at == text.size) {
        return 0;
    }
    if (choices->count) {
        LIST_PUSH(shell->arena, choices, text_slice(text, start, at));
    } else {
        add_sequence(shell, text_slice(text, 1, at), choices);
    }
    return choices->count ? at + 1 : 0;
}

static void expand(shell_t *shell, text_t word, unsigned depth, texts_t *words) {
    for (size_t at = 0; at < word.size && depth < LIMIT_SHELL_DEPTH && shell_spend(shell, 0, 1);
         at += shell_piece_length(text_skip(word, at))) {
        texts_t choices = {0};
        size_t length =
            word.data[at] == '{' ? read_choices(shell, text_skip(word, at), &choices) : 0;
        if (!length) {
            continue;
        }
        LIST_EACH (text_t, choice, choices) {
            if (shell_spend(shell, 0, word.size + sizeof word)) {
                text_t chosen =
                    arena_format(shell->arena, "%.*s%.*s%.*s", (int)at, word.data,
                                 TEXT_ARG(*choice), TEXT_ARG(text_skip(word, at + length)));
                expand(shell, chosen, depth + 1, words);
            }
        }
        return;
    }
    LIST_PUSH(shell->arena, words, word);
}

void shell_expand_braces(shell_t *shell, text_t word, texts_t *words) {
    expand(shell, word, 0, words);
}
