/* Reading a proposed policy, and asking it about paths and credentials. */
#include "model/proposal.h"

#include "base/settings.h"

#include <fnmatch.h>

static texts_t read_paths(const settings_t *settings, const value_t *filesystem, const char *key) {
    texts_t paths = {0};
    VALUE_EACH (item, settings_list(settings, filesystem, key)) {
        text_t path = settings_scalar(settings, item);
        if (!text_starts(path, TEXT("/"))) {
            settings_problem(settings, item, "the path '%.*s' must start with '/'", TEXT_ARG(path));
        }
        LIST_PUSH(settings->arena, &paths, path);
    }
    return paths;
}

static void read_filesystem(const settings_t *settings, const value_t *mapping,
                            proposal_t *proposal) {
    static const char *const keys[] = {"read", "write", "deny"};
    settings_check(settings, mapping, NAMES(keys));
    proposal->readable = read_paths(settings, mapping, "read");
    proposal->writable = read_paths(settings, mapping, "write");
    proposal->hidden = read_paths(settings, mapping, "deny");
}

static void read_credentials(const settings_t *settings, const value_t *mapping,
                             proposal_t *proposal) {
    static const char *const keys[] = {"only_given", "scopes"};
    static const char *const scope_keys[] = {"credential", "effects", "resources"};
    settings_check(settings, mapping, NAMES(keys));
    proposal->only_given_credentials = settings_flag(settings, mapping, "only_given", false);
    VALUE_EACH (item, settings_list(settings, mapping, "scopes")) {
        if (settings_check(settings, item, NAMES(scope_keys)) &&
            settings_require(settings, item, "credential")) {
            credential_scope_t scope = {
                .credential = settings_text(settings, item, "credential"),
                .effects = effects_bits(effects_read(settings, item, "effects")),
                .resources = settings_texts(settings, item, "resources"),
            };
            LIST_PUSH(settings->arena, &proposal->scopes, scope);
        }
    }
}

static void read_actions(const settings_t *settings, const value_t *mapping, proposal_t *proposal) {
    static const char *const keys[] = {"deny"};
    static const char *const deny_keys[] = {"tools", "programs", "effects", "rules"};
    settings_check(settings, mapping, NAMES(keys));
    const value_t *deny = settings_member(mapping, "deny");
    settings_check(settings, deny, NAMES(deny_keys));
    proposal->denied_tools = settings_texts(settings, deny, "tools");
    proposal->denied_programs = settings_texts(settings, deny, "programs");
    proposal->denied_rules = settings_texts(settings, deny, "rules");
    proposal->denied_effects = effects_bits(effects_read(settings, deny, "effects"));
}

void proposal_parse(arena_t *arena, text_t file, text_t yaml, proposal_t *proposal,
                    problems_t *problems) {
    static const char *const keys[] = {"title", "network", "filesystem", "credentials", "actions"};
    const settings_t settings = {arena, file, problems};
    uint32_t earlier_problems = problems->list.count;
    const value_t *document = settings_document(&settings, yaml);
    settings_check(&settings, document, NAMES(keys));
    *proposal = (proposal_t){.title = settings_text(&settings, document, "title")};
    const value_t *network = settings_member(document, "network");
    const value_t *filesystem = settings_member(document, "filesystem");
    const value_t *credentials = settings_member(document, "credentials");
    const value_t *actions = settings_member(document, "actions");
    policy_parse_network(arena, file, network, &proposal->network, problems);
    read_filesystem(&settings, filesystem, proposal);
    read_credentials(&settings, credentials, proposal);
    read_actions(&settings, actions, proposal);
    if (!network && !filesystem && !credentials && !actions &&
        problems->list.count == earlier_problems) {
        problems_add(
            problems, file, 0,
            "the policy is empty: give it 'network', 'filesystem', 'credentials' or 'actions'");
    }
}

static permission_t within(texts_t folders, text_t path) {
    return policy_permits_path(&(policy_t){.workspace = folders}, path);
}

bool proposal_forbids_path(const proposal_t *proposal, text_t path, bool changes_it) {
    static const char *const streams[] = {"/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr",
                                          "/dev/tty"};
    if (within(proposal->hidden, path) == PERMISSION_ALLOWED) {
        return true;
    }
    permission_t writing = within(proposal->writable, path);
    if (writing == PERMISSION_ALLOWED || text_index(path, NAMES(streams)) >= 0) {
        return false;
    }
    return (changes_it && writing == PERMISSION_FORBIDDEN) ||
           within(proposal->readable, path) == PERMISSION_FORBIDDEN;
}

static bool glob_matches(text_t glob, text_t text) {
    arena_t scratch = {0};
    bool matches = text.size && fnmatch(arena_copy(&scratch, glob).data,
                                        arena_copy(&scratch, text).data, FNM_CASEFOLD) == 0;
    arena_release(&scratch);
    return matches;
}

bool proposal_lists(texts_t globs, text_t text) {
    LIST_EACH (const text_t, glob, globs) {
        if (glob_matches(*glob, text)) {
            return true;
        }
    }
    return false;
}

static bool scope_allows(const credential_scope_t *scope, effect_t effect, text_t resource) {
    bool harmless = effect == EFFECT_UNKNOWN || effect == EFFECT_NONE;
    return (!scope->effects || harmless || (scope->effects & EFFECT_BIT(effect))) &&
           (!scope->resources.count || !resource.size ||
            proposal_lists(scope->resources, resource));
}

bool proposal_forbids_use(const proposal_t *proposal, texts_t names, effect_t effect,
                          text_t resource) {
    bool scoped = false;
    LIST_EACH (const credential_scope_t, scope, proposal->scopes) {
        LIST_EACH (const text_t, name, names) {
            if (!glob_matches(scope->credential, *name)) {
                continue;
            }
            if (scope_allows(scope, effect, resource)) {
                return false;
            }
            scoped = true;
        }
    }
    return scoped;
}
