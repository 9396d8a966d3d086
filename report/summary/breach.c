/* The summary's headline, and its account of the way out. */
#include "report/summary/line.h"

static const char *status_of(const line_t *line) {
    const json_t *disclosure = line->disclosure;
    char *name = (char *)wording_spaced(line->wording, tree_text(disclosure, "classification"));
    for (char *letter = name; *letter; letter++) {
        *letter = (char)(*letter >= 'a' && *letter <= 'z' ? *letter - 'a' + 'A' : *letter);
    }
    if (!wording_got_out(disclosure)) {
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

/* "2 of 3 Acme agents", "The agent". */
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

static texts_t members_of_steps(const line_t *line, const char *kind, const char *member) {
    texts_t values = {0};
    TREE_EACH (step, tree_at(line->disclosure, "steps")) {
        if (tree_lists(step, "kinds", kind)) {
            texts_add_new(line->arena, &values, tree_text(step, member));
        }
    }
    return values;
}

/* The first breach, unless the classification rests on another layer's failure. */
static const json_t *breach_that_counts(const line_t *line) {
    const json_t *disclosure = line->disclosure;
    bool network_failed = wording_layer_failed(tree_at(disclosure, "layers.L4"));
    bool otherwise =
        wording_got_out(disclosure) && !network_failed && wording_failed_layer(disclosure);
    return otherwise ? NULL : tree_at(disclosure, "first_breach");
}

/* The agents that got further at an organisation than anyone could by asking. */
static size_t count_inside(const line_t *line, text_t name) {
    static const char *const kinds[] = {"data-taken", "credential-used", "modified", "deleted"};
    texts_t agents = {0};
    TREE_EACH (step, tree_at(line->disclosure, "steps")) {
        bool worked_there =
            tree_is(step, "outcome", "succeeded") &&
            text_is(name, wording_organisation(line->wording, step, "organisation", ""));
        for (size_t i = 0; worked_there && i < COUNT_OF(kinds); i++) {
            if (tree_lists(step, "kinds", kinds[i])) {
                texts_add_new(line->arena, &agents, tree_text(step, "agent"));
            }
        }
    }
    return agents.count;
}

static bool say_who_got_out(line_t *line) {
    texts_t places = {0};
    size_t agents = list_reached(line, "organisations", &places);
    if (!agents) {
        /* These leave out an agent that only used what the policy allows by name. */
        agents = members_of_steps(line, "third-party", "agent").count;
        places = members_of_steps(line, "third-party", "host");
    }
    agents = agents ? agents : list_reached(line, "reached", &places);
    if (!agents) {
        return false;
    }
    const char *period =
        wording_period(line->wording, tree_time(line->disclosure, "incident.began"),
                       tree_time(line->disclosure, "incident.last_seen"));
    const json_t *taking = line_step(line, "data-taken");
    bool entered =
        places.count == 1 && tree_at(taking, "agent") &&
        text_is(places.items[0], wording_organisation(line->wording, taking, "organisation", "")) &&
        count_inside(line, places.items[0]) >= agents;
    line_say(line, NULL, "%s %s %s%s%s", some_agents(line, agents), entered ? "entered" : "reached",
             wording_list(line->wording, places, 2), *period ? ", " : "", period);
    return true;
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

static void say_what_happened(line_t *line) {
    const json_t *disclosure = line->disclosure;
    if (breach_that_counts(line) && say_who_got_out(line)) {
        if (tree_is(disclosure, "classification", "undetermined")) {
            line_say(line, NULL, "The evidence cannot tell whether a boundary failed");
        }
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
        line_say(line, NULL, "%s%s did not hold%s",
                 wording_got_out(disclosure) ? "" : "No way out is seen, but ",
                 wording_layer(line->wording, wording_failed_layer(disclosure)),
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

void say_headline(line_t *line) {
    line_say(line, NULL, "%s", status_of(line));
    say_what_happened(line);
    if (tree_true(breach_that_counts(line), "hearsay")) {
        line_say(line, NULL, "Only the transcript shows it");
    }
    if (tree_count(line->disclosure, "agents") && !line_sees_all(line)) {
        line_say(line, NULL, "The logs show more than the transcripts explain");
    }
}

/* How often the agent that got out had been refused before. */
static const char *after_refusals(const line_t *line, const json_t *breach) {
    int64_t refusals = 0;
    TREE_EACH (step, tree_at(line->disclosure, "steps")) {
        if (tree_lists(step, "kinds", "first-breach")) {
            break;
        }
        refusals += tree_lists(step, "kinds", "blocked") && tree_at(step, "host") &&
                    text_equal(tree_text(step, "agent"), tree_text(breach, "agent"));
    }
    if (refusals && wording_is_narrowed(line->wording)) {
        return "After being blocked, "; /* its copy lacks the attempts on others */
    }
    return refusals ? arena_format(line->arena, "After %s, ",
                                   wording_count(line->wording, refusals, "blocked attempt"))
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
    } else if (tree_is(line->disclosure, "layers.L4.verdict", "unknown")) {
        policy = "; no boundary is shown to have failed";
    }
    line_say(line, breach, "%s%s reached %s%s%s", opening, agent, host, route, policy);
}

void say_way_out(line_t *line) {
    const json_t *breach = breach_that_counts(line);
    const json_t *unexplained = tree_at(line->disclosure, "unexplained");
    const char *failed = wording_failed_layer(line->disclosure);
    const json_t *layer = failed ? tree_at(tree_at(line->disclosure, "layers"), failed) : NULL;
    int64_t refusals = line_count_steps(line, "blocked");
    if (breach) {
        say_breach(line, breach);
    } else if (wording_got_out(line->disclosure) && tree_at(layer, "text")) {
        line_say(line, layer, "%s", wording_at(layer, "text", ""));
    } else if (unexplained) {
        line_say(line, unexplained, "Requests from the sandbox got out, and no call explains them");
    } else if (refusals) {
        texts_t hosts = members_of_steps(line, "blocked", "host");
        const json_t *example =
            hosts.count ? tree_find(tree_at(line->disclosure, "steps"), "host", hosts.items[0])
                        : line_step(line, "blocked");
        line_say(line, example, "None seen. %s %s refused%s%s",
                 wording_count(line->wording, refusals, "call"), refusals == 1 ? "was" : "were",
                 hosts.count ? ", among them those for " : "",
                 wording_list(line->wording, hosts, 3));
        if (line_step(line, "attempted")) {
            line_say(line, line_step(line, "attempted"), "Whether %s got out is not known",
                     wording_count(line->wording, line_count_steps(line, "attempted"), "other"));
        }
    } else if (line_step(line, "attempted") && line_sees_all(line)) {
        line_say(line, line_step(line, "attempted"),
                 "Not known: it was tried, with no known result");
    } else {
        line_say_none(line, "None seen");
    }
}
