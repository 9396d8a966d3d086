/* Printing, such that evidence stays text. */
#include "cli/cli.h"
#include "report/escape.h"

#include <stdarg.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"
#define PROGRESS_INTERVAL_US (200 * MILLISECOND_US)

static bool progress_shown;

void cli_end_progress(void) {
    if (progress_shown) {
        fputs(ERASE_LINE, stderr);
        progress_shown = false;
    }
}

/* Controls, and the characters that can hide text or disguise a command. */
static bool is_unsafe(text_t character) {
    unsigned char first = (unsigned char)character.data[0];
    return character.size == 1 ? first != '\t' && (first < ' ' || first > '~')
                               : escape_is_unseen(character);
}

static void put_line(FILE *out, const char *prefix, text_t line) {
    buffer_t safe = {0};
    buffer_add_string(&safe, prefix);
    while (line.size) {
        size_t plain = 0;
        while (plain < line.size && line.data[plain] >= ' ' && line.data[plain] <= '~') {
            plain++;
        }
        if (plain > 0) {
            buffer_add(&safe, text_take_bytes(&line, plain));
            continue;
        }
        text_t character = text_slice(line, 0, text_utf8_length(line));
        if (character.size && !is_unsafe(character)) {
            buffer_add(&safe, character);
        } else {
            character.size = 1;
            buffer_format(&safe, line.data[0] == '\n' ? "\\n" : "\\x%02x",
                          (unsigned char)line.data[0]);
        }
        line = text_skip(line, character.size);
    }
    buffer_add_byte(&safe, '\n');
    cli_end_progress();
    fwrite(safe.data, 1, safe.size, out);
    buffer_release(&safe);
}

__attribute__((format(printf, 3, 0))) static void
put_formatted(FILE *out, const char *prefix, const char *format, va_list arguments) {
    char *line = NULL;
    int length = vasprintf(&line, format, arguments);
    if (length >= 0) {
        put_line(out, prefix, (text_t){line, (size_t)length});
        free(line);
    }
}

static void put_lines(FILE *out, const char *prefix, text_t text) {
    while (text.size) {
        text_t line = text_cut(&text, '\n');
        line.size -= text_ends(line, TEXT("\r"));
        put_line(out, prefix, line);
    }
}

void cli_print(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put_formatted(stdout, "", format, arguments);
    va_end(arguments);
}

void cli_warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put_formatted(stderr, "warning: ", format, arguments);
    va_end(arguments);
}

void cli_note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    put_formatted(stderr, "", format, arguments);
    va_end(arguments);
}

const char *cli_shorten(arena_t *arena, text_t text, size_t size) {
    text_t shown = text_shorten(text, size);
    buffer_t string = {0};
    for (size_t i = 0; i < shown.size; i++) {
        buffer_add(&string, shown.data[i] ? text_slice(shown, i, i + 1) : TEXT("\\x00"));
    }
    buffer_add_string(&string, shown.size < text.size ? "..." : "");
    return buffer_finish(&string, arena).data;
}

void cli_print_lines(const char *indent, text_t text) {
    put_lines(stdout, indent, text);
}

void cli_print_json(json_t *json) {
    cli_end_progress();
    /* jansson leaves the C1 controls alone unless it is asked for ASCII. */
    char *line = json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY | JSON_ENSURE_ASCII |
                                      JSON_REAL_PRECISION(15));
    puts(line ? line : "null");
    free(line);
    json_decref(json);
}

void cli_leave_to_exit(json_t *result) {
    static json_t *volatile left; /* so that no leak checker takes it for lost */
    json_decref(left);
    left = result;
}

status_t cli_fail(const failure_t *failure) {
    put_lines(stderr, "sandtrail: ", text_from(failure->message));
    return STATUS_FAILED;
}

static int64_t now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND_US + now.tv_nsec / MILLISECOND_US;
}

void cli_progress(const char *stage, uint64_t done, uint64_t total) {
    static const char *shown_stage;
    static int64_t started_us;
    static int64_t shown_us;
    int64_t at_us = now_us();
    if (stage == shown_stage && at_us - shown_us < PROGRESS_INTERVAL_US) {
        return;
    }
    started_us = stage == shown_stage ? started_us : at_us;
    shown_stage = stage;
    shown_us = at_us;
    if (!isatty(STDERR_FILENO)) {
        return;
    }
    double share = done < total ? (double)done / (double)total : 1;
    fprintf(stderr, total ? ERASE_LINE "%s %u%%" : ERASE_LINE "%s", stage, (unsigned)(100 * share));
    if (done > 0 && done < total && at_us - started_us >= SECOND_US) {
        arena_t arena = {0};
        double left_us = (double)(at_us - started_us) * (1 - share) / share;
        fprintf(stderr, ", about %s left",
                duration_format(&arena, (int64_t)left_us + SECOND_US).data);
        arena_release(&arena);
    }
    progress_shown = true;
}
