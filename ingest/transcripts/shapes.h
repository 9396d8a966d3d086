/* The three shapes of message that model APIs use, and that most transcripts embed. Each reader
 * makes the events of one message in the current session. */
#pragma once

#include "ingest/transcripts/calls.h"

/* Anthropic Messages: a `content` that is a string, or blocks of text, thinking, tool_use and
 * tool_result. `refine`, which may be NULL, can add to each result from the record around it. */
void shape_read_blocks(transcript_t *transcript, text_t role, const value_t *content,
                       void (*refine)(transcript_t *transcript, const call_t *call,
                                      reply_t *reply));

/* OpenAI Chat Completions: a message, with `tool_calls` or of the role "tool". Its content may be
 * blocks as above. */
void shape_read_chat(transcript_t *transcript, const value_t *message);

/* OpenAI Responses: one item of `input` or `output`. */
void shape_read_item(transcript_t *transcript, const value_t *item);
bool shape_is_item(const value_t *item);
