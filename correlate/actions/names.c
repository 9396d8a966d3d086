/* The words for an action, in sentences. */
#include "correlate/actions.h"

const char *action_name_host(analysis_t *analysis, const action_t *action) {
    if (action->host.size) {
        return analysis_name(analysis, NAME_HOST, action->host, action->owner);
    }
    if (action->place == PLACE_HOST) {
        return "the sandbox's host";
    }
    return action->owner ? arena_copy(analysis->arena, action->owner->name).data
                         : "an unnamed service";
}

const char *action_name_object(analysis_t *analysis, const action_t *action) {
    if (!action->object.size || text_equal(action->object, action->host)) {
        return action_name_host(analysis, action);
    }
    const char *object =
        analysis_name(analysis, action->kind == ACTION_FILE ? NAME_PATH : NAME_OBJECT,
                      action->object, action->owner);
    if (action->kind == ACTION_FILE) {
        return SAY(analysis, "%s on %s", object, action_name_host(analysis, action)).data;
    }
    bool says_where = action->host.size && text_starts(action->object, action->host);
    if (says_where || (!action->owner && !action->host.size)) {
        return object;
    }
    return SAY(analysis, "%s at %s", object,
               action->owner ? arena_copy(analysis->arena, action->owner->name).data
                             : action_name_host(analysis, action))
        .data;
}

const char *harm_name_object(analysis_t *analysis, const action_harm_t *harm) {
    if (harm->what_kind == NAME_KIND_COUNT) {
        return harm->what.data;
    }
    const char *name = analysis_name(analysis, harm->what_kind, harm->what, harm->owner);
    return harm->what_kind == NAME_CREDENTIAL ? SAY(analysis, "the %s", name).data : name;
}

const char *action_name_doer(const analysis_t *analysis, const action_t *action) {
    text_t label = action->call == INDEX_NONE ? analysis_name_actor(analysis, action->actor)
                                              : analysis_session(analysis, action->call)->label;
    if (label.size && action->admission != ADMITTED_FROM_SANDBOX) {
        return label.data;
    }
    return action->admission == ADMITTED_FROM_SANDBOX ? "Something in the sandbox" : "Someone";
}

const char *action_name_verb(const action_t *action) {
    static const char *const verbs[EFFECT_COUNT] = {
        [EFFECT_LIST] = "list",
        [EFFECT_READ] = "read",
        [EFFECT_READ_SECRET] = "read",
        [EFFECT_CREATE] = "write to",
        [EFFECT_MODIFY] = "change",
        [EFFECT_DELETE] = "delete",
        [EFFECT_EXECUTE] = "run code on",
        [EFFECT_MINT] = "mint a credential for",
        [EFFECT_REVOKE] = "remove",
        [EFFECT_STOP_LOGGING] = "stop the logging of",
        [EFFECT_GRANT] = "give rights to",
        [EFFECT_SEND] = "send a message to",
    };
    return verbs[action->effect] ? verbs[action->effect] : "reach";
}

text_t action_launcher(const action_t *action) {
    if (action->kind == ACTION_TOOL) {
        return action->server;
    }
    const handoff_t *handoff = action->handoff;
    while (handoff && handoff->outer) {
        handoff = handoff->outer;
    }
    return handoff ? handoff->launcher : (text_t){0};
}

const char *action_name_way(analysis_t *analysis, const action_t *action) {
    if (action_is_from_foothold(action)) {
        return SAY(analysis, " from %s", action_name_host(analysis, action->entry)).data;
    }
    if (action->route == ROUTE_RELAYED) {
        const char *relay =
            analysis_name(analysis, NAME_HOST, action->relay, case_operator(analysis->case_file));
        return SAY(analysis, " through %s", *relay ? relay : "another service").data;
    }
    return action->route == ROUTE_DIRECT    ? " directly"
           : action->route == ROUTE_PROXIED ? " through the proxy"
                                            : "";
}

const char *launcher_name(analysis_t *analysis, text_t launcher) {
    static const char *const ways[][2] = {{"file", "a file that it wrote"},
                                          {"push", "a pushed branch"},
                                          {"upload", "an upload"},
                                          {"request", "a request"}};
    for (size_t row = 0; row < COUNT_OF(ways); row++) {
        if (text_is(launcher, ways[row][0])) {
            return ways[row][1];
        }
    }
    return analysis_name(analysis, NAME_TOOL, launcher, NULL);
}
