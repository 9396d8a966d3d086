/* `sandtrail explain`: the way from an event back to its call. */
#include "pipeline/explain.h"

#include "cli/cli.h"

#include <unistd.h>

#define RECORD_BYTES 700
#define SUBJECT_BYTES 110

enum {
    OPTION_FULL = 1,
    OPTION_RAW,
};

static const struct argp_option options[] = {
    {"full", OPTION_FULL, NULL, 0, "Show long records whole", 0},
    {"raw", OPTION_RAW, NULL, 0,
     "Print only the event's original bytes, unchanged unless to a terminal", 0},
    OPTION_JSON,
    {0},
};

static const char *member(const json_t *object, const char *key) {
    const char *string = json_string_value(json_object_get(object, key));
    return string ? string : "";
}

static const char *place_of(arena_t *arena, const json_t *item) {
    return arena_format(arena, "%s:%lld", member(item, "source"),
                        json_integer_value(json_object_get(item, "line")))
        .data;
}

static const char *subject_of(arena_t *arena, const json_t *event) {
    text_t subject = json_member_text(event, "subject");
    text_t shown = text_shorten(subject, SUBJECT_BYTES);
    return arena_format(arena, "%s %.*s%s", member(event, "action"), TEXT_ARG(shown),
                        shown.size < subject.size ? "..." : "")
        .data;
}

static const char *name_of(const json_t *call) {
    return text_or(json_member_text(call, "native_id"), json_member_text(call, "id")).data;
}

static void print_verdict(const json_t *explanation) {
    const json_t *way = json_object_get(explanation, "way");
    text_t standing = json_member_text(explanation, "standing");
    if (json_is_string(json_object_get(explanation, "cause_id"))) {
        bool tied = text_is(json_member_text(explanation, "confidence"), "possible");
        cli_print("%s by the call %s (%s).", tied ? "Undecided: it may have been caused" : "Caused",
                  name_of(json_array_get(way, json_array_size(way) - 1)),
                  member(explanation, "confidence"));
    } else if (text_is(json_member_text(json_array_get(way, 0), "kind"), "tool_call")) {
        cli_print("A tool call, %.*s by the logs.", TEXT_ARG(standing));
    } else if (json_is_true(json_object_get(explanation, "analyst"))) {
        cli_print("No call is named as its cause: the case file rejects the link.");
    } else if (standing.size) {
        cli_print("No call accounts for it: %s.",
                  text_is(standing, "unreported")
                      ? "an agent's harness ran it, and the transcript does not say so"
                      : "it is a harness's own housekeeping");
    } else {
        cli_print("No tool call in the evidence is linked to it.");
    }
}

static void print_rival(arena_t *arena, const json_t *rival) {
    const json_t *call = json_object_get(rival, "call");
    const json_t *event = json_object_get(rival, "event");
    json_int_t bits = json_integer_value(json_object_get(rival, "margin_bits"));
    const char *who = json_is_object(call) ? arena_format(arena, "the call %s", name_of(call)).data
                                           : "someone else";
    const char *via =
        json_is_object(event) ? arena_format(arena, " (%s)", place_of(arena, event)).data : "";
    cli_print("      rival: %s%s, behind by %lld bits of evidence", who, via, bits);
}

static void print_link(arena_t *arena, const json_t *link) {
    size_t index = 0;
    const json_t *item = NULL;
    texts_t reasons = {0};
    json_array_foreach (json_object_get(link, "reasons"), index, item) {
        LIST_PUSH(arena, &reasons, json_member_text(item, "text"));
    }
    cli_print("   <- %s: %s", member(link, "confidence"), texts_join(arena, reasons, "; ").data);
    json_array_foreach (json_object_get(link, "rivals"), index, item) {
        print_rival(arena, item);
    }
}

static void print_event(arena_t *arena, const json_t *event) {
    bool corrected =
        !json_equal(json_object_get(event, "time"), json_object_get(event, "logged_time"));
    cli_print("%s", "");
    cli_print("%s %s, %s: %s", member(event, "id"), member(event, "kind"), member(event, "outcome"),
              subject_of(arena, event));
    cli_print("   %s%s%s", *member(event, "time") ? member(event, "time") : "no time",
              corrected ? ", logged as " : "", corrected ? member(event, "logged_time") : "");
    size_t index = 0;
    const json_t *record = NULL;
    json_array_foreach (json_object_get(event, "records"), index, record) {
        cli_print("   %s, %lld bytes at %lld%s", place_of(arena, record),
                  json_integer_value(json_object_get(record, "size")),
                  json_integer_value(json_object_get(record, "offset")),
                  json_is_true(json_object_get(record, "shortened")) ? " (shortened; see --full)"
                                                                     : "");
        cli_print_lines("   | ", json_member_text(record, "text"));
    }
    if (json_is_object(json_object_get(event, "link"))) {
        print_link(arena, json_object_get(event, "link"));
    }
}

static void print_explanation(arena_t *arena, const json_t *explanation) {
    size_t index = 0;
    const json_t *event = NULL;
    print_verdict(explanation);
    json_array_foreach (json_object_get(explanation, "way"), index, event) {
        print_event(arena, event);
    }
    json_array_foreach (json_object_get(explanation, "effects"), index, event) {
        cli_print_lines("", index ? TEXT("") : TEXT("\nIt caused:"));
        cli_print("   %s %-8s %s  %s", member(event, "id"), member(event, "confidence"),
                  place_of(arena, event), subject_of(arena, event));
    }
}

static bool print_original(store_t *store, text_t name, failure_t *failure) {
    buffer_t bytes = {0};
    bool done = pipeline_original(store, name, &bytes, failure);
    if (done && isatty(STDOUT_FILENO)) {
        cli_print_lines("", buffer_text(&bytes));
    } else if (done) {
        fwrite(bytes.data, 1, bytes.size, stdout);
    }
    buffer_release(&bytes);
    return done;
}

static bool print_way(const invocation_t *invocation, store_t *store, text_t name,
                      failure_t *failure) {
    json_t *explanation = pipeline_explain(
        store, name, cli_flag(invocation, OPTION_FULL) ? SIZE_MAX : RECORD_BYTES, failure);
    if (explanation && cli_flag(invocation, 'j')) {
        cli_print_json(explanation);
    } else if (explanation) {
        print_explanation(invocation->arena, explanation);
        json_decref(explanation);
    }
    return explanation != NULL;
}

static status_t run(const invocation_t *invocation) {
    failure_t failure;
    text_t name = text_trim(invocation->operands.items[1]);
    store_t *store = store_open(cli_operand(invocation, 0), STORE_READ, &failure);
    bool done =
        store && (cli_flag(invocation, OPTION_RAW) ? print_original(store, name, &failure)
                                                   : print_way(invocation, store, name, &failure));
    store_close(store);
    return done ? STATUS_DONE : cli_fail(&failure);
}

const command_t command_explain = {
    .name = "explain",
    .summary = "Show why an event has its cause, with the original lines",
    .operands = "STORE EVENT",
    .help = "Print the way from EVENT back to its tool call: each link's reasons, the rivals that "
            "it beat, and the "
            "original records, secrets included. For a tool call, also list what it caused. EVENT "
            "is an id, a "
            "native id, or SOURCE:LINE.\v"
            "Example:\n  sandtrail explain out/case.db hub/nginx/access.log:10",
    .options = options,
    .least_operands = 2,
    .most_operands = 2,
    .run = run,
};
