/* A compiled set of Sigma rules. */
#pragma once

#include "base/value.h"

typedef struct ruleset ruleset_t;

ruleset_t *ruleset_create(void);
/* Adds one YAML document, which must live as long as the ruleset. Mistakes go to `problems`; a
 * sound rule that cannot be supported is left out and goes to `unsupported`. */
void ruleset_add(ruleset_t *rules, text_t file, const value_t *document, problems_t *problems,
                 problems_t *unsupported);
/* Call once, after the last document. */
void ruleset_finish(ruleset_t *rules, problems_t *problems, problems_t *unsupported);
void ruleset_free(ruleset_t *rules);
