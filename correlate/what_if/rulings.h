/* What a proposed policy would have said to each tool call, taken alone. */
#pragma once

#include "correlate/story.h"
#include "model/proposal.h"

typedef struct {
    const char *part; /* of the policy: "network", "filesystem", "credentials" or "actions" */
    text_t what;      /* that it refuses */
    uint32_t event;   /* that shows the action: a log's record, or else the call */
} refusal_t;

typedef struct {
    /* The first thing refused that nothing refused at the time; no `part` when there is none. */
    refusal_t refusal;
    bool reached_outside;
    bool still_reaches; /* one of its requests that reached the outside is not refused */
} call_ruling_t;

/* One for each of the analysis's calls, in its arena. */
call_ruling_t *rulings_make(const analysis_t *analysis, const proposal_t *proposal);
