/* Dividing files into a replay's inputs. It goes by their names alone, so that no shard has to open
 * the files of another. */
#pragma once

#include "base/digest.h"
#include "ingest/files.h"

typedef struct {
    text_t name;
    const char *case_path; /* its case file, when it is a case folder */
    text_t prefix;         /* the case folder and a slash, which its files' names then lack */
    evidence_files_t files;
} input_files_t;

typedef LIST(input_files_t) inputs_t;

/* Appends the inputs at or below `paths`, in the order of their first files. */
MUST_CHECK bool replay_inputs_find(arena_t *arena, texts_t paths, const char *output,
                                   inputs_t *inputs, failure_t *failure);
/* From 1. An input keeps its shard when others come and go. */
uint32_t replay_input_shard(const input_files_t *input, uint32_t shards);
/* A number that changes when a file is added, removed, resized or touched. */
uint64_t replay_input_stamp(const input_files_t *input);
