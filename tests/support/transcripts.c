/* Help for tests of transcript formats. */
#include "tests/support/transcripts.h"

const event_t *call_of(const char *tool, const char *arguments) {
    collection_t run = read_text(
        "openai-chat",
        arena_format(test_arena(),
                     "{\"role\":\"assistant\",\"tool_calls\":[{\"id\":\"c\",\"name\":\"%s\","
                     "\"arguments\":%s}]}",
                     tool, arguments)
            .data);
    return event_of_kind(&run, KIND_TOOL_CALL, 0);
}

text_t messages_of(const collection_t *collection) {
    buffer_t lines = {0};
    LIST_EACH (const event_t, event, collection->events) {
        if (event->kind == KIND_MESSAGE) {
            buffer_format(&lines, "%.*s %.*s: %.*s\n", TEXT_ARG(event->actor),
                          TEXT_ARG(event->action), TEXT_ARG(event->input));
        }
    }
    return buffer_finish(&lines, test_arena());
}

text_t settings_of(const collection_t *collection) {
    texts_t settings = {0};
    LIST_EACH (const event_t, event, collection->events) {
        if (event->kind == KIND_CONTROL && text_is(event->action, "setting")) {
            LIST_PUSH(test_arena(), &settings, event->target);
        }
    }
    return texts_join(test_arena(), settings, "|");
}

const event_t *check_call(const collection_t *collection, uint32_t index, const char *input,
                          outcome_t outcome, const char *output) {
    const event_t *call = event_of_kind(collection, KIND_TOOL_CALL, index);
    assert_text(call->input, input);
    assert_text(call->output, output);
    cr_assert_eq(call->outcome, outcome, "'%s' has the outcome %s", input,
                 outcome_names[call->outcome]);
    return call;
}
