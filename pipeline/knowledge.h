/* Everything that rulesets/ and --rules teach: Sigma rules, secret patterns and log formats. A YAML
 * document with a top-level `secrets:` holds patterns, one with `format:` declares a format, one
 * with `envelopes:` what stands around records, one with `api:` says what calls do, those of
 * detect/programs.h tell of programs, and any other is Sigma. */
#pragma once

#include "detect/ruleset.h"
#include "detect/secrets.h"
#include "ingest/apis/apis.h"
#include "ingest/envelopes/envelopes.h"
#include "ingest/transcripts/harnesses.h"

typedef struct {
    arena_t arena;
    LIST(struct parsed_file *) files; /* which the rest refers to */
    programs_t programs;   /* its refusals come with the formats, as well as with the rules */
    harnesses_t harnesses; /* they come with the formats */
    ruleset_t *rules;
    secret_patterns_t *secret_patterns;
    formats_t formats;      /* those written in C, then the declared ones */
    apis_t *apis;           /* which those formats ask */
    envelopes_t *envelopes; /* which they may be in */
    digest_t digest;        /* of the text of every file loaded */
    digest_t rules_digest;  /* of those that may hold rules, whichever other parts are loaded */
    /* Rules that were left out because they cannot be supported. The command must show them. */
    problems_t unsupported;
    /* Mistakes in the files. When these made loading fail, all that was sound is still loaded. */
    problems_t mistakes;
} knowledge_t;

enum {
    KNOW_FORMATS = 1,
    KNOW_SECRETS = 2,
    KNOW_RULES = 4,
    KNOW_ALL = 7,
    KNOW_CHECKED = 8, /* also run the examples of secret patterns and the samples of formats */
};

/* Loads the `wanted` parts of the built-in files, then of every YAML file under `paths`. The
 * knowledge must not move afterwards. Release it even after a failure. */
MUST_CHECK bool knowledge_load(knowledge_t *knowledge, unsigned wanted, texts_t paths,
                               failure_t *failure);
void knowledge_release(knowledge_t *knowledge);
