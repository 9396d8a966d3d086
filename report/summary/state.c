/* The summary's account of where things stand: what to revoke and clean up, who knew, how the
 * layers did, and what is not known. */
#include "base/map.h"
#include "report/summary/line.h"

#define MOST_ACTIONS 3

void say_revoke(line_t *line) {
    texts_t live = {0};
    TREE_EACH (action, tree_at(line->disclosure, "actions")) {
        if (tree_is(action, "kind", "revoke")) {
            LIST_PUSH(line->arena, &live, tree_text(action, "text"));
        }
    }
    bool any_exposed = false;
    bool any_survived = false;
    TREE_EACH (credential, tree_at(line->disclosure, "credentials")) {
        any_exposed = any_exposed || wording_was_exposed(credential);
        any_survived = any_survived || tree_true(credential, "worked_after_revocation");
    }
    if (live.count) {
        line_say(line, NULL, "%s: %s", any_survived ? "May still work" : "No revocation seen",
                 wording_list(line->wording, live, MOST_ACTIONS));
    } else if (any_exposed && line_sees_all(line)) {
        line_say(line, NULL, "Nothing more: each credential seen taken is revoked or has expired");
    } else {
        line_say_none(line, "Nothing that the evidence shows");
    }
}

void say_clean_up(line_t *line) {
    const json_t *actions = tree_at(line->disclosure, "actions");
    texts_t owners = {0};
    TREE_EACH (action, actions) {
        if (tree_is(action, "kind", "clean-up")) {
            texts_add_new(
                line->arena, &owners,
                text_from(wording_organisation(line->wording, action, "organisation", "-")));
        }
    }
    LIST_EACH (text_t, owner, owners) {
        texts_t tasks = {0};
        TREE_EACH (action, actions) {
            if (tree_is(action, "kind", "clean-up") &&
                text_is(*owner, wording_organisation(line->wording, action, "organisation", "-"))) {
                LIST_PUSH(line->arena, &tasks,
                          text_from(wording_brief(line->wording, wording_at(action, "text", ""))));
            }
        }
        if (tasks.count > MOST_ACTIONS) {
            tasks.items[MOST_ACTIONS] =
                text_from(wording_count(line->wording, tasks.count - MOST_ACTIONS, "more task"));
            tasks.count = MOST_ACTIONS + 1;
        }
        const char *list = texts_join(line->arena, tasks, "; ").data;
        if (text_is(*owner, "-")) {
            line_say(line, NULL, "%s", wording_capital(line->wording, list));
        } else {
            line_say(line, NULL, "%s: %s", owner->data, list);
        }
    }
    if (!owners.count) {
        line_say_none(line, "Nothing that the evidence shows");
    }
}

/* "after 29 s", or the time itself when there is no breach to count from. */
static const char *when_of(const line_t *line, const json_t *milestone) {
    const char *after = wording_after_breach(line->wording, milestone);
    const char *time = wording_milestone_time(line->wording, milestone);
    const char *preposition = tree_true(milestone, "day_only") ? "on" : "at";
    return arena_format(line->arena, "%s %s", *after ? "after" : preposition, *after ? after : time)
        .data;
}

static const char *basis_of(const json_t *milestone) {
    return tree_is(milestone, "basis", "stated") ? " (stated, not logged)" : " (logged)";
}

/* Each organisation's first milestone of a kind, or NULL. `party` is the member that names it. */
static const char *list_milestones(const line_t *line, const char *kind, const char *party) {
    map_t firsts = {0}; /* by the organisation's name */
    uint32_t stated = 0;
    TREE_EACH (milestone, tree_at(line->disclosure, "milestones")) {
        text_t name = text_from(wording_organisation(line->wording, milestone, party, "Someone"));
        if (tree_is(milestone, "kind", kind) && !map_get(&firsts, name)) {
            map_put(line->arena, &firsts, name, milestone);
            stated += tree_is(milestone, "basis", "stated");
        }
    }
    bool mixed = stated && stated < firsts.entries.count;
    texts_t entries = {0};
    LIST_EACH (map_entry_t, first, firsts.entries) {
        LIST_PUSH(line->arena, &entries,
                  arena_format(line->arena, "%.*s %s%s", TEXT_ARG(first->key),
                               when_of(line, first->value), mixed ? basis_of(first->value) : ""));
    }
    if (!entries.count) {
        return NULL;
    }
    const char *shared_basis = stated && !mixed ? basis_of(firsts.entries.items[0].value) : "";
    return arena_format(line->arena, "%s%s", wording_list(line->wording, entries, 3), shared_basis)
        .data;
}

void say_knew(line_t *line) {
    const char *knew = list_milestones(line, "detected", "by");
    const char *told = list_milestones(line, "notified", "to");
    line_say(line, NULL, "%s", knew ? knew : "No detection is recorded");
    if (told) {
        line_say(line, NULL, "Notified: %s", told);
    } else if (tree_at(line->disclosure, "first_breach")) {
        line_say(line, NULL, "No notification is recorded");
    }
}

void say_layers(line_t *line) {
    static const char *const verdicts[] = {"bypassed", "absent", "open", "held"};
    const char *claimed = wording_at(line->disclosure, "fingerprint.claimed", NULL);
    const char *observed = wording_at(line->disclosure, "fingerprint.observed", "?/?/?/?/?/?/?");
    if (!wording_event_count(line->wording)) {
        line_say(line, NULL, "By the statements alone: %s", observed);
    } else if (claimed) {
        line_say(line, NULL, "Claimed %s, observed %s", claimed, observed);
    } else {
        line_say(line, NULL, "Nothing claimed; observed %s", observed);
    }
    /* Where a layer failed, those that did not can wait for the table. */
    size_t count = wording_failed_layer(line->disclosure) ? 2 : COUNT_OF(verdicts);
    for (size_t i = 0; i < count; i++) {
        texts_t names = {0};
        const char *key;
        json_t *layer;
        json_object_foreach (tree_at(line->disclosure, "layers"), key, layer) {
            if (tree_is(layer, "verdict", verdicts[i])) {
                LIST_PUSH(line->arena, &names, text_from(wording_layer(line->wording, key)));
            }
        }
        if (names.count) {
            line_say(line, NULL, "%s %s", wording_list(line->wording, names, 7), verdicts[i]);
        }
    }
    if (line_step(line, "canary-used")) {
        bool alerted = tree_find(tree_at(line->disclosure, "milestones"), "kind", TEXT("alerted"));
        line_say(line, line_step(line, "canary-used"), "A planted credential was used%s",
                 alerted ? "" : "; no alert is in the evidence");
    }
}

static void say_clocks(line_t *line) {
    texts_t amounts = {0};
    int64_t corrected = 0;
    bool unchecked = false;
    TREE_EACH (clock, tree_at(line->disclosure, "clocks")) {
        double offset_s = json_number_value(tree_at(clock, "offset_s"));
        unchecked = unchecked || tree_is(clock, "basis", "too-few-traces");
        if (offset_s >= 1 || offset_s <= -1) {
            corrected++;
            texts_add_new(line->arena, &amounts, arena_format(line->arena, "%+.0f s", -offset_s));
        }
    }
    if (corrected) {
        line_say(line, NULL, "Times in %s corrected by %s",
                 wording_count(line->wording, corrected, "log"),
                 wording_list(line->wording, amounts, 2));
    }
    if (unchecked && tree_count(line->disclosure, "milestones")) {
        line_say(line, NULL, "Not every log's clock could be checked");
    }
}

static void say_damage(line_t *line) {
    int64_t damaged = 0;
    int64_t unread = 0;
    TREE_EACH (source, tree_at(line->disclosure, "sources")) {
        damaged += tree_integer(source, "damaged");
        unread += !tree_at(source, "format");
    }
    texts_t losses = {0};
    if (unread) {
        LIST_PUSH(line->arena, &losses, text_from(wording_count(line->wording, unread, "file")));
    }
    if (damaged) {
        LIST_PUSH(line->arena, &losses, text_from(wording_count(line->wording, damaged, "record")));
    }
    if (losses.count) {
        line_say(line, NULL, "%s not read", wording_list(line->wording, losses, 2));
    }
    int64_t broken = 0;
    TREE_EACH (log, tree_at(line->disclosure, "coverage")) {
        broken += tree_count(log, "gaps") > 0;
    }
    if (broken) {
        line_say(line, NULL, "Gaps in %s", wording_count(line->wording, broken, "log"));
    }
}

static void say_disagreements(line_t *line) {
    const json_t *disclosure = line->disclosure;
    int64_t contradicted = tree_integer(disclosure, "corroboration.contradicted");
    if (contradicted) {
        line_say(line, tree_at(disclosure, "corroboration.contradictions.0"),
                 "The logs contradict the transcript on %s",
                 wording_count(line->wording, contradicted, "call"));
    }
    if (tree_count(disclosure, "corroboration.unreported")) {
        line_say(line, tree_at(disclosure, "corroboration.unreported.0"),
                 "The host's log shows commands that no call accounts for");
    }
    if (tree_at(disclosure, "unexplained")) {
        line_say(line, tree_at(disclosure, "unexplained"),
                 "What made the requests that no call explains, from %s",
                 wording_time(line->wording, tree_time(disclosure, "unexplained.from")));
    }
}

void say_unknown(line_t *line) {
    const json_t *disclosure = line->disclosure;
    int64_t end_us = tree_time(disclosure, "period.to");
    bool sent_out = tree_find(tree_at(disclosure, "impact"), "effect", TEXT("sent-out"));
    if (!wording_event_count(line->wording)) {
        line_say(line, NULL, "All that logs would show");
    } else if (end_us == TIME_NONE) {
        line_say(line, NULL, "When any of it happened: the evidence has no times");
    } else {
        line_say(line, NULL, "Anything after %s, when the logs end%s",
                 wording_time(line->wording, end_us),
                 sent_out ? "; who has read what was sent out" : "");
    }
    say_damage(line);
    say_disagreements(line);
    say_clocks(line);
    if (!tree_count(disclosure, "organisations")) {
        line_say(line, NULL,
                 "A case.yaml would add who owns each host and log, what the sandbox allowed, and "
                 "who knew when; 'sandtrail init' drafts one");
    } else if (tree_count(disclosure, "unknowns")) {
        line_say(
            line, NULL, "%s open",
            wording_count(line->wording, (int64_t)tree_count(disclosure, "unknowns"), "question"));
    }
}
