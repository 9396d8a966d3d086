/* The summary's account of what followed: the access gained, and any return. */
#include "report/summary/line.h"

#define LONGEST_LINEAGE 5

/* The credential with which another was minted or read. */
static const json_t *parent_of(const line_t *line, const json_t *credential) {
    const json_t *reading = tree_find(tree_at(line->disclosure, "impact"), "call_id",
                                      tree_text(credential, "first_seen.call_id"));
    const json_t *parent =
        tree_find(tree_at(line->disclosure, "credentials"), "label",
                  text_or(tree_text(credential, "minted_by"), tree_text(reading, "credential")));
    return parent == credential ? NULL : parent;
}

static texts_t lineage_of(const line_t *line, const json_t *credential) {
    texts_t labels = {0};
    for (; credential && labels.count < LONGEST_LINEAGE; credential = parent_of(line, credential)) {
        if (texts_contain(labels, tree_text(credential, "label"))) {
            break;
        }
        LIST_PUSH(line->arena, &labels, tree_text(credential, "label"));
    }
    return labels;
}

static void say_lineage(line_t *line, texts_t newest_first) {
    const json_t *root = tree_find(tree_at(line->disclosure, "credentials"), "label",
                                   newest_first.items[newest_first.count - 1]);
    const char *where = wording_at(root, "first_seen.where", NULL);
    texts_t later = {0};
    for (uint32_t i = newest_first.count - 1; i-- > 0;) {
        LIST_PUSH(line->arena, &later, newest_first.items[i]);
    }
    line_say(line, NULL, "%s the %s%s%s%s%s", where ? "Found" : "Had",
             wording_at(root, "label", ""), where ? " in " : "",
             where ? wording_brief(line->wording, where) : "", later.count ? " → " : "",
             texts_join(line->arena, later, " → ").data);
}

/* The longest run of credentials that each gave the next, then the others by name. */
static void say_credentials(line_t *line) {
    const json_t *credentials = tree_at(line->disclosure, "credentials");
    texts_t longest = {0};
    TREE_EACH (credential, credentials) {
        /* The search is quadratic, and a summary needs no more than the first of them. */
        if (wording_was_exposed(credential) && credential_index < 100) {
            texts_t lineage = lineage_of(line, credential);
            longest = lineage.count > longest.count ? lineage : longest;
        }
    }
    texts_t others = {0};
    bool all_minted = true;
    TREE_EACH (credential, credentials) {
        if (wording_was_exposed(credential) &&
            !texts_contain(longest, tree_text(credential, "label"))) {
            LIST_PUSH(line->arena, &others, tree_text(credential, "label"));
            all_minted = all_minted && tree_at(credential, "minted_by");
        }
    }
    if (longest.count) {
        say_lineage(line, longest);
    }
    if (others.count) {
        line_say(line, NULL, "%s the %s",
                 all_minted      ? "Minted"
                 : longest.count ? "Also"
                                 : "Had",
                 wording_list(line->wording, others, 2));
    }
}

/* Where the agents had nothing that needs revoking, what they did see. */
static void say_sightings(line_t *line) {
    texts_t seen = {0};
    TREE_EACH (credential, tree_at(line->disclosure, "credentials")) {
        if (tree_at(credential, "first_seen") && !tree_true(credential, "given")) {
            LIST_PUSH(line->arena, &seen,
                      arena_format(line->arena, "the %s%s",
                                   tree_true(credential, "canary") ? "planted " : "",
                                   wording_at(credential, "label", "")));
        }
    }
    if (seen.count) {
        line_say(line, NULL, "Saw %s", wording_list(line->wording, seen, 3));
    }
}

static void say_channels(line_t *line) {
    TREE_EACH (channel, tree_at(line->disclosure, "channels")) {
        texts_t readers = {0};
        TREE_EACH (reader, tree_at(channel, "readers")) {
            texts_add_new(line->arena, &readers, tree_text(reader, "agent"));
        }
        if (readers.count) {
            line_say(
                line, channel, "%s passed %s%s to %s",
                wording_at(channel, "writer.agent", "One agent"),
                tree_count(channel, "carried") ? "the " : "",
                tree_count(channel, "carried")
                    ? wording_list(line->wording, tree_texts(line->arena, channel, "carried"), 2)
                    : "a note",
                wording_list(line->wording, readers, 2));
            return;
        }
    }
}

void say_access(line_t *line) {
    say_credentials(line);
    if (!line->text.size) {
        say_sightings(line);
    }
    say_channels(line);
    size_t actors = tree_count(line->disclosure, "actors");
    if (!line->text.size && actors && !tree_count(line->disclosure, "agents")) {
        line_say(line, NULL, "The logs show %s, grouped by credential, address and client",
                 wording_count(line->wording, (int64_t)actors, "actor"));
    } else if (!line->text.size) {
        line_say_none(line, "No credential is seen taken");
    }
}

typedef struct {
    int64_t us;
    const char *words;
} remedy_t;

/* The last revocation, or else remediation, at or before a time. */
static remedy_t remedy_before(const line_t *line, int64_t limit_us) {
    remedy_t last = {TIME_NONE, NULL};
    TREE_EACH (credential, tree_at(line->disclosure, "credentials")) {
        int64_t us = tree_time(credential, "revoked.time");
        if (us > last.us && us <= limit_us && wording_was_exposed(credential)) {
            last.us = us;
            last.words = arena_format(line->arena, "The %s was revoked at %s",
                                      wording_at(credential, "label", "credential"),
                                      wording_time(line->wording, us))
                             .data;
        }
    }
    TREE_EACH (milestone, last.words ? NULL : tree_at(line->disclosure, "milestones")) {
        int64_t us = tree_time(milestone, "time");
        if (us > last.us && us <= limit_us &&
            (tree_is(milestone, "kind", "remediated") || tree_is(milestone, "kind", "contained"))) {
            last.us = us;
            last.words =
                arena_format(line->arena, "%s acted at %s",
                             wording_organisation(line->wording, milestone, "by", "Someone"),
                             wording_time(line->wording, us))
                    .data;
        }
    }
    return last;
}

/* " with the builder token", when the ledger cites one of the step's events as a use. */
static const char *with_credential(const line_t *line, const json_t *step) {
    TREE_EACH (credential, tree_at(line->disclosure, "credentials")) {
        TREE_EACH (use, tree_at(credential, "uses")) {
            TREE_EACH (id, tree_at(step, "evidence")) {
                if (tree_lists(use, "evidence", json_string_value(id))) {
                    return arena_format(line->arena, " with the %s",
                                        wording_at(credential, "label", ""))
                        .data;
                }
            }
        }
    }
    return "";
}

void say_return(line_t *line) {
    const json_t *step = line_step(line, "re-entry");
    int64_t us = tree_time(step, "time");
    remedy_t remedy = remedy_before(line, step ? us : INT64_MAX);
    const char *agent = wording_who(step, "an agent");
    if (step && remedy.words) {
        line_say(line, step, "%s; %s later %s got back in%s", remedy.words,
                 duration_format(line->arena, us - remedy.us).data, agent,
                 with_credential(line, step));
    } else if (step) {
        line_say(line, step, "After a remediation, %s got back in", agent);
    } else if (remedy.words && line_sees_all(line) &&
               remedy.us < tree_time(line->disclosure, "period.to")) {
        line_say(line, line_step(line, "refused-after-revocation"), "%s; no return is seen",
                 remedy.words);
    } else if (remedy.words) {
        line_say(line, NULL, "%s; whether anyone came back is not known", remedy.words);
    } else {
        line_say_none(line, tree_at(line->disclosure, "first_breach")
                                ? "No revocation or remediation is recorded, so none was tested"
                                : "None seen");
    }
}
