/* The summary's account of the harm: who took, sent, deleted or changed what. */
#include "report/summary/line.h"

#define MOST_HARMS 3

typedef struct {
    line_t *line;
    const json_t *impact;
    int64_t room;
    int64_t unsaid;
    texts_t told;      /* what has been said to be taken */
    const char *owner; /* the last that was named */
} account_t;

static bool is_harm(const json_t *impact, const char *effect) {
    return tree_is(impact, "effect", effect) && !tree_true(impact, "listing");
}

static bool agree(const json_t *one, const json_t *other, const char *member) {
    return !one || text_equal(tree_text(one, member), tree_text(other, member));
}

static bool have_one_doer(const json_t *one, const json_t *other) {
    return agree(one, other, "agent") && agree(one, other, "actor");
}

static bool sender_read_it(const account_t *account, const json_t *sending) {
    TREE_EACH (other, account->impact) {
        if (is_harm(other, "read") && agree(other, sending, "what") &&
            have_one_doer(other, sending)) {
            return true;
        }
    }
    return false;
}

/* " at Shopco", unless the sentence before said so. */
static const char *name_owner(account_t *account, const json_t *impact, const char *preposition) {
    const char *owner = wording_organisation(account->line->wording, impact, "organisation", "");
    bool is_new = *owner && strcmp(owner, account->owner) != 0;
    account->owner = owner;
    return is_new ? arena_format(account->line->arena, " %s %s", preposition, owner).data : "";
}

static void say_damage(account_t *account, const json_t *impact) {
    line_t *line = account->line;
    const char *who = wording_who(impact, "An agent");
    const char *what = wording_brief(line->wording, wording_at(impact, "what", "data"));
    const char *destination = wording_at(impact, "destination", "the outside");
    if (!tree_is(impact, "effect", "sent-out")) {
        line_say(line, impact, "%s %s %s%s", who, wording_at(impact, "effect", ""), what,
                 name_owner(account, impact, "at"));
    } else if (sender_read_it(account, impact)) {
        LIST_PUSH(line->arena, &account->told, tree_text(impact, "what"));
        line_say(line, impact, "%s took %s%s and sent it to %s", who, what,
                 name_owner(account, impact, "from"), destination);
    } else {
        line_say(line, impact, "%s sent %s to %s", who, what, destination);
    }
}

static bool take_room(account_t *account) {
    account->unsaid += !account->room;
    return account->room && account->room--;
}

/* Acts that name no object, such as destroying a cluster or publishing a package. */
static void say_acts(account_t *account) {
    TREE_EACH (step, tree_at(account->line->disclosure, "steps")) {
        bool harmful = tree_lists(step, "kinds", "destructive") ||
                       tree_lists(step, "kinds", "supply-chain") ||
                       (tree_lists(step, "kinds", "uploaded") && !json_array_size(account->impact));
        if (harmful && tree_is(step, "outcome", "succeeded") && !tree_at(step, "fold") &&
            tree_at(step, "text") && take_room(account)) {
            line_say(account->line, step, "%s", wording_at(step, "text", ""));
        }
    }
}

static void say_readings(account_t *account) {
    line_t *line = account->line;
    texts_t objects = {0};
    const json_t *last = NULL;
    bool one_owner = true;
    bool one_reader = true;
    TREE_EACH (impact, account->impact) {
        if (is_harm(impact, "read") && !texts_contain(account->told, tree_text(impact, "what"))) {
            LIST_PUSH(line->arena, &objects,
                      text_from(wording_brief(line->wording, wording_at(impact, "what", "data"))));
            one_owner = one_owner && agree(last, impact, "organisation");
            one_reader = one_reader && have_one_doer(last, impact);
            last = impact;
        }
    }
    if (last) {
        line_say(line, objects.count <= MOST_HARMS ? last : NULL, "%s read%s %s%s",
                 one_reader ? wording_who(last, "An agent") : "Items", one_reader ? "" : ":",
                 wording_list(line->wording, objects, MOST_HARMS - 1),
                 one_owner ? name_owner(account, last, "at") : "");
    }
}

static void say_no_harm(line_t *line) {
    if (tree_count(line->disclosure, "impact")) {
        line_say(line, tree_at(line->disclosure, "impact.0"), "Only listings are seen fetched");
    } else if (tree_at(line->disclosure, "first_breach")) {
        line_say_none(line,
                      "Nothing is seen changed, deleted, sent out, or read with a credential");
    } else {
        line_say_none(line, "Nothing outside is seen taken, changed, deleted or sent out");
    }
}

/* Where no harm is shown, what may have done some is worth spelling out. */
static void say_unclear(line_t *line, bool in_full) {
    int64_t count = 0;
    const json_t *first = NULL;
    TREE_EACH (step, tree_at(line->disclosure, "steps")) {
        if (tree_lists(step, "kinds", "attempted") && !tree_is(step, "outcome", "refused")) {
            first = count++ ? first : step;
        }
    }
    bool spelt_out = in_full && tree_at(first, "text");
    if (spelt_out) {
        line_say(line, first, "%s", wording_brief(line->wording, wording_at(first, "text", "")));
    }
    if (count > spelt_out) {
        line_say(line, spelt_out ? NULL : first, "%s failed or had no known result",
                 wording_count(line->wording, count - spelt_out,
                               spelt_out ? "more attempt" : "attempt"));
    }
}

/* The worst few by name, then what was read. */
void say_harm(line_t *line) {
    static const char *const worst_first[] = {"sent-out", "deleted", "changed"};
    account_t account = {line, tree_at(line->disclosure, "impact"), MOST_HARMS, 0, {0}, ""};
    for (size_t i = 0; i < COUNT_OF(worst_first); i++) {
        TREE_EACH (impact, account.impact) {
            if (is_harm(impact, worst_first[i]) && take_room(&account)) {
                say_damage(&account, impact);
            }
        }
    }
    say_acts(&account);
    if (account.unsaid) {
        line_say(line, NULL, "And %s",
                 wording_count(line->wording, account.unsaid, "more such act"));
    }
    say_readings(&account);
    bool harmless = !line->text.size;
    if (harmless) {
        say_no_harm(line);
    }
    say_unclear(line, harmless && tree_at(line->disclosure, "first_breach"));
}
