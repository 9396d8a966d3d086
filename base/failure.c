#include "base/failure.h"

#include "base/buffer.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

/* Names are short; comparing only their start keeps a hostile word cheap. */
#define COMPARED_BYTES 64

void failure_set(failure_t *failure, const char *format, ...) {
    /* A message may quote the one that it replaces. */
    failure_t fresh;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *failure = fresh;
}

void problems_add(problems_t *problems, text_t file, uint32_t line, const char *format, ...) {
    failure_t cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    problem_t problem = {arena_copy(problems->arena, file), line,
                         arena_copy(problems->arena, text_from(cause.message))};
    LIST_PUSH(problems->arena, &problems->list, problem);
}

text_t problem_format(arena_t *arena, const problem_t *problem) {
    if (problem->line == 0) {
        return arena_format(arena, "%.*s: %.*s", TEXT_ARG(problem->file),
                            TEXT_ARG(problem->message));
    }
    return arena_format(arena, "%.*s:%u: %.*s", TEXT_ARG(problem->file), problem->line,
                        TEXT_ARG(problem->message));
}

bool problems_none(const problems_t *problems, failure_t *failure) {
    const size_t room = sizeof failure->message - sizeof "\nand 4294967295 more";
    buffer_t lines = {0};
    for (uint32_t i = 0; i < problems->list.count; i++) {
        text_t line = problem_format(problems->arena, &problems->list.items[i]);
        if (i > 0 && lines.size + 1 + line.size > room) {
            buffer_format(&lines, "\nand %u more", problems->list.count - i);
            break;
        }
        buffer_add_string(&lines, i ? "\n" : "");
        buffer_add(&lines, line);
    }
    if (problems->list.count) {
        failure_set(failure, "%.*s", TEXT_ARG(buffer_text(&lines)));
    }
    buffer_release(&lines);
    return problems->list.count == 0;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Levenshtein's distance, one row at a time. */
static size_t edit_distance(text_t a, text_t b) {
    size_t row[COMPARED_BYTES + 1];
    size_t width = least(b.size, COMPARED_BYTES);
    for (size_t j = 0; j <= width; j++) {
        row[j] = j;
    }
    for (size_t i = 0; i < least(a.size, COMPARED_BYTES); i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            bool differ =
                tolower((unsigned char)a.data[i]) != tolower((unsigned char)b.data[j - 1]);
            size_t replaced = diagonal + differ;
            diagonal = row[j];
            row[j] = least(replaced, least(row[j], row[j - 1]) + 1);
        }
    }
    return row[width];
}

const char *nearest_name(text_t word, const char *const *names, size_t count) {
    const char *nearest = "";
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        size_t edits = names[i] ? edit_distance(word, text_from(names[i])) : SIZE_MAX;
        if (edits < fewest) {
            fewest = edits;
            nearest = names[i];
        }
    }
    return nearest;
}
