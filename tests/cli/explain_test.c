/* `sandtrail explain` claims no more than the links do. */
#include "tests/support/scene.h"

static text_t explain(const char *event) {
    return output_of(SANDTRAIL("explain", test_path("out/case.db"), event));
}

Test(explain_command, a_call_with_no_other_log_is_not_said_to_be_in_one) {
    scene_call("ann", "a", 1000, 1200, "ls", "");
    scene_analyse("");
    assert_contains(explain("a"), "A tool call, which no independent log covers.\n");
}

Test(explain_command, a_call_is_not_said_to_have_caused_what_another_may_have) {
    scene_call("ann", "a", 1000, 1200, "curl http://hub.example/plans/q3.txt", "");
    scene_call("bob", "b", 1000, 1200, "curl http://hub.example/plans/q3.txt", "");
    const char *request =
        scene_proxy(1100, "10.0.0.9", "TCP_MISS/200", "http://hub.example/plans/q3.txt");
    scene_analyse("");
    const value_t *event = scene_event(request);
    assert_text(value_text(event, "confidence"), "possible");
    text_t account = explain(arena_copy(test_arena(), value_text(event, "cause_id")).data);
    assert_contains(account, "It may have caused:");
    assert_lacks(account, "It caused:");
}
