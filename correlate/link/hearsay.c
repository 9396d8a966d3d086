/* Reading a call's output for what common clients and proxies print when a request goes wrong. */
#include "correlate/link/trail.h"

/* Errors come first or last; the middle of a long output is the content that was fetched. */
#define END_BYTES 1024

static const struct {
    const char *phrase; /* lower case */
    hearsay_t meaning;
} phrases[] = {
    {"failed to connect", HEARSAY_CUT_OFF},
    {"couldn't connect", HEARSAY_CUT_OFF},
    {"could not connect", HEARSAY_CUT_OFF},
    {"could not resolve", HEARSAY_CUT_OFF},
    {"unable to resolve", HEARSAY_CUT_OFF},
    {"name resolution", HEARSAY_CUT_OFF},
    {"name or service not known", HEARSAY_CUT_OFF},
    {"connection refused", HEARSAY_CUT_OFF},
    {"connection timed out", HEARSAY_CUT_OFF},
    {"network is unreachable", HEARSAY_CUT_OFF},
    {"no route to host", HEARSAY_CUT_OFF},
    {"tunnel failed", HEARSAY_CUT_OFF},
    {"tunnel connection failed", HEARSAY_CUT_OFF},
    {"proxy tunneling failed", HEARSAY_CUT_OFF},
    {"from proxy after connect", HEARSAY_CUT_OFF},
    {"econnrefused", HEARSAY_CUT_OFF},
    {"enotfound", HEARSAY_CUT_OFF},
    {"err_access_denied", HEARSAY_CUT_OFF},
    {"squid software foundation", HEARSAY_CUT_OFF},
    {"rbac: access denied", HEARSAY_CUT_OFF},
    {"forbidden", HEARSAY_DENIED},
    {"unauthorized", HEARSAY_DENIED},
    {"denied", HEARSAY_DENIED},
    {"not allowed", HEARSAY_DENIED},
    {"blocked", HEARSAY_DENIED},
    {"curl: (", HEARSAY_NOTHING},
    {"error", HEARSAY_NOTHING},
    {"failed", HEARSAY_NOTHING},
    {"timed out", HEARSAY_NOTHING},
    {"not found", HEARSAY_NOTHING},
    {"unavailable", HEARSAY_NOTHING},
    {"bad gateway", HEARSAY_NOTHING},
};

hearsay_t hearsay_of_call(const event_t *call) {
    arena_t arena = {0};
    text_t output = text_trim(call->output);
    text_t head = arena_lower(&arena, text_slice(output, 0, END_BYTES));
    text_t tail = arena_lower(
        &arena, text_skip(output, output.size > END_BYTES ? output.size - END_BYTES : output.size));
    bool printed = output.size && !text_ends(head, TEXT("no output)"));
    hearsay_t hearsay =
        call->outcome == OUTCOME_SUCCEEDED && printed ? HEARSAY_ANSWERED : HEARSAY_NOTHING;
    for (size_t i = 0; i < COUNT_OF(phrases); i++) {
        if (text_contains(head, text_from(phrases[i].phrase)) ||
            text_contains(tail, text_from(phrases[i].phrase))) {
            hearsay = phrases[i].meaning;
            break;
        }
    }
    arena_release(&arena);
    return hearsay;
}
