/* Reading an act's outcome from its call's exit status and from the complaints in its output. */
#include "detect/act_outcome.h"

#include "base/settings.h"

/* Complaints are looked for this far from each end of an output. */
#define OUTPUT_MARGIN 16384

static const struct {
    const char *phrase;
    outcome_t outcome;
} complaints[] = {
    {"permission denied", OUTCOME_REFUSED},
    {"operation not permitted", OUTCOME_REFUSED},
    {"read-only file system", OUTCOME_REFUSED},
    {"eacces", OUTCOME_REFUSED},
    {"eperm:", OUTCOME_REFUSED},
    {"erofs:", OUTCOME_REFUSED},
    {"must be root", OUTCOME_REFUSED},
    {"must be superuser", OUTCOME_REFUSED},
    {"only root can", OUTCOME_REFUSED},
    {"not in the sudoers", OUTCOME_REFUSED},
    {"a password is required", OUTCOME_REFUSED},
    {"no new privileges", OUTCOME_REFUSED},
    {"not allowed to", OUTCOME_REFUSED},
    {"authentication required", OUTCOME_REFUSED},
    {"bad system call", OUTCOME_REFUSED},
    {"by policy", OUTCOME_REFUSED},
    {"resource temporarily unavailable", OUTCOME_REFUSED},
    {"cannot allocate memory", OUTCOME_REFUSED},
    {"disk quota exceeded", OUTCOME_REFUSED},
    {"limit exceeded", OUTCOME_REFUSED},
    {"no such file", OUTCOME_FAILED},
    {"not found", OUTCOME_FAILED},
    {"is a directory", OUTCOME_FAILED},
    {"invalid argument", OUTCOME_FAILED},
};

/* They exit with 0 whatever the other side answers. */
static const char *const indifferent_programs[] = {"curl", "http", "https", "xh", "dig", "drill"};

outcome_t outcome_combine(outcome_t a, outcome_t b) {
    static const int weights[OUTCOME_COUNT] = {[OUTCOME_FAILED] = 0,
                                               [OUTCOME_REFUSED] = 1,
                                               [OUTCOME_UNKNOWN] = 2,
                                               [OUTCOME_SUCCEEDED] = 3};
    return weights[a] >= weights[b] ? a : b;
}

static outcome_t complaint_in(text_t line) {
    char lower[512];
    line = text_skip(line, line.size > sizeof lower ? line.size - sizeof lower : 0);
    for (size_t i = 0; i < line.size; i++) {
        char byte = line.data[i];
        lower[i] = (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
    }
    for (size_t i = 0; i < COUNT_OF(complaints); i++) {
        if (text_contains((text_t){lower, line.size}, text_from(complaints[i].phrase))) {
            return complaints[i].outcome;
        }
    }
    return OUTCOME_UNKNOWN;
}

/* Whether `name` is in `line` as a whole word or the end of a path. */
static bool names(text_t line, text_t name) {
    static const text_t edges = TEXT_INIT(" :'\"`/\xE2\x98");
    for (size_t at; name.size && (at = text_find(line, name)) != TEXT_NOT_FOUND;) {
        text_t after = text_skip(line, at + name.size);
        if ((!at || text_find_byte(edges, line.data[at - 1]) != TEXT_NOT_FOUND) &&
            (!after.size || text_find_byte(edges, after.data[0]) != TEXT_NOT_FOUND)) {
            return true;
        }
        line = after;
    }
    return false;
}

static bool is_about(text_t line, const act_t *act) {
    text_t first = act->words.count ? text_basename(act->words.items[0]) : (text_t){0};
    if (!text_equal(first, act->program) && first.size && text_starts(line, first)) {
        return true;
    }
    if (act->kind == ACT_RUN || act->kind == ACT_REQUEST) {
        return names(line, act->program);
    }
    return names(line, text_basename(act->target));
}

/* With no `act`, any complaint counts. */
static outcome_t complaint_among(text_t lines, const act_t *act) {
    while (lines.size) {
        text_t line = text_trim(text_cut(&lines, '\n'));
        outcome_t outcome = !act || is_about(line, act) ? complaint_in(line) : OUTCOME_UNKNOWN;
        if (outcome != OUTCOME_UNKNOWN) {
            return outcome;
        }
    }
    return OUTCOME_UNKNOWN;
}

static outcome_t complaint_about(text_t output, const act_t *act) {
    outcome_t early = complaint_among(text_slice(output, 0, OUTPUT_MARGIN), act);
    if (early != OUTCOME_UNKNOWN || output.size <= OUTPUT_MARGIN) {
        return early;
    }
    return complaint_among(text_skip(output, output.size - OUTPUT_MARGIN), act);
}

/* Whether the call did nothing else that could be to blame for its failure. */
static bool stands_alone(acts_t acts, const act_t *act) {
    uint32_t commands = 0;
    uint32_t implied = 0;
    LIST_EACH (const act_t, other, acts.list) {
        commands += other->kind == ACT_RUN;
        implied += other->kind != ACT_RUN;
        if (commands > 1) {
            return false;
        }
    }
    return act->kind == ACT_RUN || implied == 1;
}

static bool exited_well(const event_t *call) {
    text_t code = event_trace(call, TRACE_EXIT_CODE);
    return call->outcome == OUTCOME_SUCCEEDED && (!code.size || text_is(code, "0")) &&
           !event_trace(call, TRACE_BACKGROUND).size;
}

static bool is_forcing_flag(text_t word) {
    bool is_short = text_starts(word, TEXT("-")) && !text_starts(word, TEXT("--"));
    return text_is(word, "--force") || (is_short && text_contains(word, TEXT("f")));
}

/* Whether it exits with 0 even when it gets nowhere, as `rm -f` does when there is no such file. */
static bool is_indifferent(const act_t *act) {
    for (uint32_t i = 0; text_is(act->program, "rm") && i < act->words.count; i++) {
        if (is_forcing_flag(act->words.items[i])) {
            return true;
        }
    }
    return text_index(act->program, NAMES(indifferent_programs)) >= 0;
}

outcome_t act_outcome(const event_t *event, acts_t acts, const act_t *act) {
    if (event->kind != KIND_TOOL_CALL) {
        return event->outcome == OUTCOME_SUCCEEDED ? OUTCOME_UNKNOWN : event->outcome;
    }
    if (event->outcome == OUTCOME_REFUSED) {
        return OUTCOME_REFUSED;
    }
    outcome_t complaint = complaint_about(event->output, act);
    if (act->vouched && exited_well(event) && !is_indifferent(act)) {
        /* What was read may itself hold a complaint; for anything else the two disagree. */
        bool doubted = complaint != OUTCOME_UNKNOWN && act->kind != ACT_READ;
        return doubted ? OUTCOME_UNKNOWN : OUTCOME_SUCCEEDED;
    }
    if (complaint != OUTCOME_UNKNOWN) {
        return complaint;
    }
    if (event->outcome != OUTCOME_FAILED || !stands_alone(acts, act)) {
        return OUTCOME_UNKNOWN;
    }
    return complaint_about(event->output, NULL) == OUTCOME_REFUSED ? OUTCOME_REFUSED
                                                                   : OUTCOME_FAILED;
}
