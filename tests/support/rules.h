/* Help for tests of rules. */
#pragma once

#include "detect/scanner.h"
#include "ingest/collect.h"
#include "tests/support/harness.h"

/* The built-in launchers, clients and refusals. */
const programs_t *test_programs(void);

/* A ruleset of the built-in log sources and the documents of `yaml`, with what loading said. */
typedef struct {
    const ruleset_t *rules;
    text_t mistakes; /* "line: message", one a line */
    text_t unsupported;
} loaded_t;

loaded_t load_rules(const char *yaml);
/* The same, for rules that must all load. */
const ruleset_t *sound_rules(const char *yaml);

/* Scans the events in order, then concludes. Gives "title@event" for each hit, and for a
 * correlation "title@first+second", with spaces between. */
text_t hits_in(const ruleset_t *rules, const collection_t *collection);
/* A shell call in /home/ann/job that exited with `exit_code`. */
event_t shell_call(const char *script, int exit_code, const char *output);
