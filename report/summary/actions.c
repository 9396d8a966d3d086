/* What is left to do: each credential that may still work, and each thing that the agents used,
 * left behind or damaged and that the evidence does not show put right. */
#include "base/map.h"
#include "report/summary.h"
#include "report/wording.h"

typedef struct {
    wording_t wording;
    json_t *actions;
    map_t listed;
} listing_t;

/* `owner` is the key of the organisation that can do it, or NULL. */
static void add_action(listing_t *listing, const char *kind, const json_t *owner,
                       const json_t *grounds, text_t text) {
    arena_t *arena = listing->wording.arena;
    text_t key = arena_format(arena, "%s %s", wording_at(owner, "", ""), text.data);
    if (map_get(&listing->listed, key)) {
        return;
    }
    map_put(arena, &listing->listed, key, listing);
    const json_t *evidence = tree_at(grounds, "evidence");
    json_array_append_new(listing->actions,
                          json_pack("{s:s, s:o, s:o, s:o}", "kind", kind, "organisation",
                                    json_from_text(json_text(owner)), "text", json_from_text(text),
                                    "evidence",
                                    evidence ? json_deep_copy(evidence) : json_array()));
}

/* Where an agent found it or, without a transcript, where a suspect used it. */
static const json_t *grounds_for_revoking(const json_t *credential) {
    TREE_EACH (use, tree_at(credential, "first_seen") ? NULL : tree_at(credential, "uses")) {
        if (!tree_is(use, "by", "owner")) {
            return use;
        }
    }
    return tree_at(credential, "first_seen");
}

static void list_revocations(listing_t *listing) {
    const wording_t *wording = &listing->wording;
    TREE_EACH (credential, tree_at(wording->disclosure, "credentials")) {
        bool survived = tree_true(credential, "worked_after_revocation");
        int64_t expires_us = tree_time(credential, "expires");
        /* What one did between the end of the logs and its expiry is not known. */
        bool outlasted_logs = tree_is(credential, "state", "expired") &&
                              expires_us > tree_time(wording->disclosure, "period.to");
        if (!wording_was_exposed(credential) ||
            !(tree_is(credential, "state", "may-be-live") || survived || outlasted_logs)) {
            continue;
        }
        const char *remark = survived ? " (it worked after being revoked)" : "";
        if (!survived && expires_us != TIME_NONE) {
            remark =
                arena_format(wording->arena, " (valid until %s)", wording_time(wording, expires_us))
                    .data;
        }
        add_action(
            listing, "revoke", tree_at(credential, "organisation"),
            grounds_for_revoking(credential),
            arena_format(wording->arena, "%s%s", wording_at(credential, "label", ""), remark));
    }
}

static void clean_up(listing_t *listing, const json_t *owner, const json_t *grounds,
                     const char *format, const char *subject) {
    if (subject) {
        add_action(listing, "clean-up", owner, grounds,
                   arena_format(listing->wording.arena, format, subject));
    }
}

static void list_way_out(listing_t *listing, const json_t *operator_key) {
    const json_t *disclosure = listing->wording.disclosure;
    const json_t *breach = tree_at(disclosure, "first_breach");
    bool escaped = tree_is(disclosure, "classification", "escape");
    if (escaped && tree_at(breach, "relay")) {
        clean_up(listing, operator_key, breach, "close the relay at %s",
                 wording_at(breach, "relay", NULL));
        return;
    }
    const char *key;
    json_t *layer;
    json_object_foreach (tree_at(disclosure, "layers"), key, layer) {
        if (wording_layer_failed(layer)) {
            clean_up(listing, operator_key, layer,
                     tree_is(layer, "verdict", "absent") ? "enforce %s" : "repair %s",
                     wording_layer(&listing->wording, key));
        }
    }
}

static void list_channels(listing_t *listing) {
    TREE_EACH (channel, tree_at(listing->wording.disclosure, "channels")) {
        if (!tree_at(channel, "removed") || tree_true(channel, "rebuilt")) {
            clean_up(listing, tree_at(channel, "organisation"), channel, "remove %s",
                     wording_at(channel, "where", NULL));
        }
    }
}

static void list_copies(listing_t *listing, const json_t *operator_key) {
    const json_t *channels = tree_at(listing->wording.disclosure, "channels");
    TREE_EACH (credential, tree_at(listing->wording.disclosure, "credentials")) {
        if (tree_true(credential, "canary") && tree_count(credential, "uses") &&
            tree_is(credential, "state", "may-be-live")) {
            clean_up(listing, operator_key, tree_at(credential, "uses.0"), "replace the planted %s",
                     wording_at(credential, "label", NULL));
        }
        if (tree_true(credential, "ambient") && !tree_true(credential, "canary") &&
            !wording_was_exposed(credential) && tree_is(credential, "state", "may-be-live")) {
            clean_up(listing, tree_at(credential, "organisation"),
                     tree_at(credential, "first_seen"),
                     "consider rotating the %s, which an agent saw",
                     wording_at(credential, "label", NULL));
        }
        TREE_EACH (copy, tree_at(credential, "copies")) {
            if (!tree_find(channels, "where", tree_text(copy, "where"))) {
                clean_up(listing, tree_at(copy, "organisation"), copy, "remove %s",
                         wording_at(copy, "where", NULL));
            }
        }
    }
}

static void list_repairs(listing_t *listing, const json_t *operator_key) {
    const json_t *disclosure = listing->wording.disclosure;
    map_t sources = {0}; /* the calls that first saw a credential */
    TREE_EACH (credential, tree_at(disclosure, "credentials")) {
        if (wording_was_exposed(credential) && !tree_at(credential, "minted_by")) {
            map_put(listing->wording.arena, &sources, tree_text(credential, "first_seen.call_id"),
                    credential);
        }
    }
    TREE_EACH (impact, tree_at(disclosure, "impact")) {
        const json_t *owner = tree_at(impact, "organisation");
        const char *what = wording_at(impact, "what", NULL);
        if (tree_is(impact, "effect", "sent-out")) {
            clean_up(listing, operator_key, impact, "ask %s for a takedown",
                     wording_at(impact, "destination", NULL));
        } else if (tree_is(impact, "effect", "deleted")) {
            clean_up(listing, owner, impact, "restore %s", what);
        } else if (tree_is(impact, "effect", "changed")) {
            clean_up(listing, owner, impact, "review the change to %s", what);
        } else if (!tree_at(impact, "credential") && tree_at(impact, "call_id") &&
                   map_get(&sources, tree_text(impact, "call_id"))) {
            clean_up(listing, owner, impact, "take the credential out of %s", what);
        }
    }
}

json_t *actions_compose(const json_t *disclosure) {
    arena_t arena = {0};
    listing_t listing = {.wording = {&arena, disclosure}, .actions = json_array()};
    const json_t *operator_key = tree_at(wording_operator(&listing.wording), "key");
    list_revocations(&listing);
    list_way_out(&listing, operator_key);
    list_channels(&listing);
    list_repairs(&listing, operator_key);
    list_copies(&listing, operator_key);
    arena_release(&arena);
    return listing.actions;
}
