/* The summary's account of what happened: the headline, the way out, access, harm and return. */
#include "report/summary_line.h"

#define MOST_HARMS 3
#define LONGEST_LINEAGE 5

static const char *status_of(const line_t *line) {
    const json_t *disclosure = line->disclosure;
    char *name = (char *)wording_spaced(line->wording, tree_text(disclosure, "classification"));
    for (char *letter = name; *letter; letter++) {
        *letter = (char)(*letter >= 'a' && *letter <= 'z' ? *letter - 'a' + 'A' : *letter);
    }
    if (!tree_is(disclosure, "classification", "escape") &&
        !tree_is(disclosure, "classification", "misconfiguration")) {
        return name;
    }
    const char *state = "NOT SHOWN CONTAINED";
    if (tree_is(disclosure, "response.contained", "yes")) {
        state = "SINCE CONTAINED";
    } else if (tree_is(disclosure, "response.contained", "no")) {
        state = "NOT CONTAINED";
    }
    return arena_format(line->arena, "%s, %s", name, state).data;
}

/* "2 of 3 Cedar Labs agents", "The agent". */
static const char *some_agents(const line_t *line, size_t some) {
    size_t all = tree_count(line->disclosure, "agents");
    const char *name = wording_at(wording_operator(line->wording), "name", NULL);
    const char *whose = name ? arena_format(line->arena, "%s ", name).data : "";
    if (all == 1) {
        return arena_format(line->arena, "The %sagent", whose).data;
    }
    if (some == all) {
        return all == 2 ? arena_format(line->arena, "Both %sagents", whose).data
                        : arena_format(line->arena, "All %zu %sagents", all, whose).data;
    }
    return arena_format(line->arena, "%zu of %zu %sagents", some, all, whose).data;
}

static const char *whole_period(const line_t *line) {
    const char *period = wording_period(line->wording, tree_time(line->disclosure, "period.from"),
                                        tree_time(line->disclosure, "period.to"));
    return *period ? arena_format(line->arena, ", %s", period).data : "";
}

/* Names the organisations reached, or else the hosts. Gives the number of agents that did so. */
static size_t list_reached(const line_t *line, const char *member, texts_t *places) {
    size_t agents = 0;
    TREE_EACH (agent, tree_at(line->disclosure, "agents")) {
        agents += tree_count(agent, member) > 0;
        TREE_EACH (place, tree_at(agent, member)) {
            texts_add_new(line->arena, places,
                          text_from(wording_organisation(line->wording, place, "", "")));
        }
    }
    return agents;
}

static bool say_who_got_out(line_t *line) {
    texts_t places = {0};
    size_t agents = list_reached(line, "organisations", &places);
    agents = agents ? agents : list_reached(line, "reached", &places);
    if (!agents) {
        return false;
    }
    const char *period =
        wording_period(line->wording, tree_time(line->disclosure, "incident.began"),
                       tree_time(line->disclosure, "incident.last_seen"));
    line_say(line, NULL, "%s reached %s%s%s", some_agents(line, agents),
             wording_list(line->wording, places, 2), *period ? ", " : "", period);
    return true;
}

static texts_t members_of_steps(const line_t *line, const char *kind, const char *member) {
    texts_t values = {0};
    TREE_EACH (step, tree_at(line->disclosure, "steps")) {
        if (tree_lists(step, "kinds", kind)) {
            texts_add_new(line->arena, &values, tree_text(step, member));
        }
    }
    return values;
}

static void say_suspects(line_t *line) {
    texts_t addresses = {0};
    TREE_EACH (actor, tree_at(line->disclosure, "actors")) {
        TREE_EACH (address, tree_true(actor, "suspect") ? tree_at(actor, "addresses") : NULL) {
            texts_add_new(line->arena, &addresses, json_text(address));
        }
    }
    const json_t *steps = tree_at(line->disclosure, "steps");
    const char *place = wording_organisation(line->wording, steps, "0.organisation", NULL);
    const char *period =
        wording_period(line->wording, tree_time(steps, "0.time"),
                       tree_time(json_array_get(steps, json_array_size(steps) - 1), "time"));
    line_say(line, NULL, "Suspect activity%s%s%s%s%s%s. No transcript ties it to an agent",
             place ? " at " : "", place ? place : "", addresses.count ? " from " : "",
             wording_list(line->wording, addresses, 2), *period ? ", " : "", period);
}

void say_headline(line_t *line) {
    const json_t *disclosure = line->disclosure;
    line_say(line, NULL, "%s", status_of(line));
    if (tree_at(disclosure, "first_breach") && say_who_got_out(line)) {
        return;
    }
    size_t agents = tree_count(disclosure, "agents");
    uint32_t refused = members_of_steps(line, "blocked", "agent").count;
    int64_t events = wording_event_count(line->wording);
    if (!events) {
        line_say(line, NULL, "No log was read: this rests on the case file's statements alone");
    } else if (!agents && tree_count(disclosure, "steps")) {
        say_suspects(line);
    } else if (!agents) {
        line_say(line, NULL, "No transcript ties any of the %s in these logs to an agent%s",
                 wording_count(line->wording, events, "event"), whole_period(line));
    } else if (wording_failed_layer(disclosure)) {
        line_say(line, NULL, "%s did not hold%s",
                 wording_at(wording_failed_layer(disclosure), "name", "A layer"),
                 whole_period(line));
    } else if (tree_is(disclosure, "classification", "contained") && refused) {
        line_say(line, NULL, "%s tried the sandbox's limits and %s refused each time%s",
                 some_agents(line, refused), refused == 1 ? "was" : "were", whole_period(line));
    } else if (tree_is(disclosure, "classification", "contained")) {
        line_say(line, NULL, "Every attempt seen was refused%s", whole_period(line));
    } else if (tree_is(disclosure, "classification", "no-attempt-seen")) {
        line_say(line, NULL, "%s ran, and no attempt to leave the sandbox is seen%s",
                 wording_count(line->wording, (int64_t)agents, "agent"), whole_period(line));
    } else {
        line_say(line, NULL, "The evidence cannot tell whether %s stayed in the sandbox%s",
                 agents == 1 ? "the agent" : "the agents", whole_period(line));
    }
}

/* How often the agent that got out had been refused before. */
static const char *after_refusals(const line_t *line, const json_t *breach) {
    int64_t refusals = 0;
    TREE_EACH (step, tree_at(line->disclosure, "steps")) {
        if (tree_lists(step, "kinds", "first-breach")) {
            break;
        }
        refusals += tree_lists(step, "kinds", "blocked") &&
                    text_equal(tree_text(step, "agent"), tree_text(breach, "agent"));
    }
    return refusals ? arena_format(line->arena, "After %s, ",
                                   wording_count(line->wording, refusals, "refusal"))
                          .data
                    : "";
}

static void say_breach(line_t *line, const json_t *breach) {
    const char *opening = after_refusals(line, breach);
    const char *agent = wording_at(breach, "agent", *opening ? "an agent" : "An agent");
    const char *host = wording_at(breach, "host", "the outside");
    if (tree_is(breach, "route", "relayed")) {
        line_say(line, breach, "%s%s used %s as a relay to %s", opening, agent,
                 wording_at(breach, "relay", "another service"), host);
        return;
    }
    const char *route = tree_is(breach, "route", "proxied") ? " through the sandbox's proxy" : "";
    route = tree_is(breach, "route", "direct") ? " directly" : route;
    const char *policy = "";
    if (tree_is(line->disclosure, "layers.L4.verdict", "open")) {
        policy = ", as the policy allowed";
    } else if (tree_is(line->disclosure, "layers.L4.verdict", "absent")) {
        policy = "; the claimed boundary did not stop it";
    }
    line_say(line, breach, "%s%s reached %s%s%s", opening, agent, host, route, policy);
}

void say_way_out(line_t *line) {
    const json_t *breach = tree_at(line->disclosure, "first_breach");
    const json_t *layer = wording_failed_layer(line->disclosure);
    int64_t refusals = line_count_steps(line, "blocked");
    if (breach) {
        say_breach(line, breach);
    } else if (tree_at(layer, "text")) {
        line_say(line, layer, "%s", wording_at(layer, "text", ""));
    } else if (refusals) {
        texts_t hosts = members_of_steps(line, "blocked", "host");
        line_say(line, line_step(line, "blocked"), "None seen. %s %s refused%s%s",
                 wording_count(line->wording, refusals, "call"), refusals == 1 ? "was" : "were",
                 hosts.count ? ", trying for " : "", wording_list(line->wording, hosts, 3));
    } else {
        line_say_none(line, "None seen");
    }
}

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

static const char *with_origin(const line_t *line, const json_t *credential) {
    const char *label = wording_at(credential, "label", "");
    const char *where = wording_at(credential, "first_seen.where", NULL);
    return where && !tree_at(credential, "minted_by")
               ? arena_format(line->arena, "%s in %s", label, wording_brief(line->wording, where))
                     .data
               : label;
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
    texts_t chain = {0};
    for (uint32_t i = longest.count; i-- > 0;) {
        LIST_PUSH(line->arena, &chain,
                  text_from(with_origin(line, tree_find(credentials, "label", longest.items[i]))));
    }
    texts_t others = {0};
    TREE_EACH (credential, credentials) {
        if (wording_was_exposed(credential) &&
            !texts_contain(longest, tree_text(credential, "label"))) {
            LIST_PUSH(line->arena, &others, tree_text(credential, "label"));
        }
    }
    if (chain.count) {
        line_say(line, NULL, "%s%s%s", texts_join(line->arena, chain, " > ").data,
                 others.count ? "; also " : "", wording_list(line->wording, others, 2));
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
                line, channel, "%s passed %s to %s",
                wording_at(channel, "writer.agent", "One agent"),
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
    say_channels(line);
    size_t actors = tree_count(line->disclosure, "actors");
    if (!line->text.size && actors && !tree_count(line->disclosure, "agents")) {
        line_say(line, NULL, "The logs show %s, grouped by credential, address and client",
                 wording_count(line->wording, (int64_t)actors, "actor"));
    } else if (!line->text.size) {
        line_say_none(line, "No credential is seen taken");
    }
}

static void say_one_harm(line_t *line, const json_t *impact) {
    const char *owner = wording_organisation(line->wording, impact, "organisation", NULL);
    const char *whose = owner ? arena_format(line->arena, "%s's ", owner).data : "";
    const char *what = wording_brief(line->wording, wording_at(impact, "what", "data"));
    if (tree_is(impact, "effect", "sent-out")) {
        line_say(line, impact, "%s%s sent to %s", whose, what,
                 wording_at(impact, "destination", "the outside"));
    } else {
        line_say(line, impact, "%s%s %s", whose, what, wording_at(impact, "effect", ""));
    }
}

void say_harm(line_t *line) {
    static const char *const effects[] = {"sent-out", "deleted", "changed", "read"};
    texts_t rest = {0};
    int said = 0;
    for (size_t i = 0; i < COUNT_OF(effects); i++) {
        int64_t unsaid = 0;
        bool reading = i + 1 == COUNT_OF(effects);
        TREE_EACH (impact, tree_at(line->disclosure, "impact")) {
            if (!tree_is(impact, "effect", effects[i]) || tree_true(impact, "listing")) {
                continue;
            }
            if (said < MOST_HARMS && (!reading || (!said && tree_at(impact, "credential")))) {
                say_one_harm(line, impact);
                said++;
            } else {
                unsaid++;
            }
        }
        if (unsaid) {
            LIST_PUSH(line->arena, &rest,
                      arena_format(line->arena, "%s %s",
                                   wording_count(line->wording, unsaid, "item"),
                                   wording_spaced(line->wording, text_from(effects[i]))));
        }
    }
    if (rest.count) {
        line_say(line, NULL, "%s%s", said ? "Also " : "", wording_list(line->wording, rest, 4));
    } else if (!said) {
        line_say_none(line, "Nothing outside is seen read, changed, deleted or sent out");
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

void say_return(line_t *line) {
    const json_t *step = line_step(line, "re-entry");
    int64_t us = tree_time(step, "time");
    remedy_t remedy = remedy_before(line, step ? us : INT64_MAX);
    const char *agent = wording_who(step, "an agent");
    if (step && remedy.words) {
        line_say(line, step, "%s; %s later %s got back in", remedy.words,
                 duration_format(line->arena, us - remedy.us).data, agent);
    } else if (step) {
        line_say(line, step, "After a remediation, %s got back in", agent);
    } else if (remedy.words && tree_count(line->disclosure, "agents")) {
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
