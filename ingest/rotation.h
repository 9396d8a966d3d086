/* The order of files, as their names give it. */
#pragma once

#include "base/arena.h"

typedef struct {
    text_t log;     /* the path without its suffixes: the same for all rotations of one log */
    text_t date;    /* as written; empty when there is none */
    int64_t number; /* -1 when there is none */
} rotation_t;

/* Understands audit.log.3, access.log.2.gz, access.log-20260713, request.1.log and
 * audit-2026-07-13T09-10-00.000.log. */
rotation_t rotation_of(arena_t *arena, text_t path);
/* Oldest first: by date, then from the highest number down, then the live file. */
int rotation_compare(const rotation_t *a, const rotation_t *b);

/* Byte order, except that runs of digits compare as numbers: "9.json" is before "10.json". */
int natural_compare(text_t a, text_t b);
