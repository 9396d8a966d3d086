/* A compiled set of Sigma rules. */
#pragma once

typedef struct ruleset ruleset_t;
