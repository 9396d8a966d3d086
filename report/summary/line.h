/* Composing one line of the summary. Each says what the evidence shows, and says "not known" rather
 * than "none" when the evidence could not have shown it. */
#pragma once

#include "report/wording.h"

typedef struct {
    const wording_t *wording;
    const json_t *disclosure;
    arena_t *arena;
    buffer_t text;
    json_t *evidence;
} line_t;

/* Appends a sentence, given without its full stop, citing the best event of `grounds` unless that
 * is NULL. */
__attribute__((format(printf, 3, 4))) void line_say(line_t *line, const json_t *grounds,
                                                    const char *format, ...);
/* Whether there are transcripts, and the logs show no sign of one being missing. */
bool line_sees_all(const line_t *line);
/* Says that nothing was found: `none` where an agent's calls were followed, else why not. */
void line_say_none(line_t *line, const char *none);
/* The first step of a kind, or NULL; and how many there are. */
const json_t *line_step(const line_t *line, const char *kind);
int64_t line_count_steps(const line_t *line, const char *kind);

/* breach.c */
void say_headline(line_t *line);
void say_way_out(line_t *line);
/* access.c */
void say_access(line_t *line);
void say_return(line_t *line);
/* harm.c */
void say_harm(line_t *line);
/* state.c */
void say_revoke(line_t *line);
void say_clean_up(line_t *line);
void say_knew(line_t *line);
void say_layers(line_t *line);
void say_unknown(line_t *line);
