/* Which row of the census an event falls in. */
#include "base/packing.h"
#include "correlate/actors/census_rows.h"

/* A client chooses most of these texts, so only so much of each is kept. */
#define LONGEST_PART 200
#define NESTED_SEGMENTS 4
#define STATUS_UNAUTHORIZED 401

enum {
    FLAG_REFUSED = 1,
    FLAG_PERSISTENT = 2,
    FLAG_API = 4,
};

bool census_counts(const event_t *event, family_t family) {
    return event->kind == KIND_API_CALL || (event->kind == KIND_REQUEST && family == FAMILY_WEB);
}

bool actor_is_unnamed(const event_t *event) {
    return !event->actor.size || text_equal(event->actor, event_trace(event, TRACE_CLIENT));
}

/* The name that a failed sign-in gave is only a claim. */
bool actor_is_anonymous(const event_t *event) {
    return (actor_is_unnamed(event) && !event_trace(event, TRACE_CREDENTIAL).size) ||
           (event->kind == KIND_REQUEST &&
            event_number(event, TRACE_STATUS) == STATUS_UNAUTHORIZED) ||
           text_listed(event->actor, "- anonymous system:anonymous ANONYMOUS_PRINCIPAL "
                                     "HIDDEN_DUE_TO_SECURITY_REASONS");
}

/* What follows the role in the name of an AWS session; else empty. */
static text_t session_of(text_t actor) {
    if (!text_starts(actor, TEXT("arn:"))) {
        return (text_t){0};
    }
    text_t rest = text_skip(actor, text_find(actor, TEXT(":assumed-role/")));
    text_cut(&rest, '/');
    text_cut(&rest, '/');
    return rest;
}

text_t principal_of_event(arena_t *arena, const event_t *event) {
    if (!event_is_exchange(event)) {
        return event->scope.size ? JOINED(arena, "@", event->actor, event->scope) : event->actor;
    }
    if (actor_is_anonymous(event)) {
        return (text_t){0};
    }
    text_t session = session_of(event->actor);
    return session.size ? text_slice(event->actor, 0, event->actor.size - session.size - 1)
           : actor_is_unnamed(event) ? event_trace(event, TRACE_CREDENTIAL)
                                     : event->actor;
}

text_t principal_short_name(text_t name) {
    name = text_basename(name);
    return text_skip(name, text_find_last_byte(name, ':') + 1);
}

bool event_is_workloads(const event_t *event) {
    return text_starts(event->actor, TEXT("system:serviceaccount:")) ||
           text_starts(event->actor, TEXT("system:node:")) ||
           text_ends(event->actor, TEXT(".gserviceaccount.com")) ||
           text_starts(session_of(event->actor), TEXT("i-"));
}

text_t program_of_event(const event_t *event) {
    text_t agent = event_trace(event, TRACE_USER_AGENT);
    text_t word = text_word(&agent);
    return text_cut(&word, '/');
}

/* A cloud's console makes some requests for the browser, under names of its own. */
bool program_is_browser(text_t program) {
    return text_listed(program, "Mozilla AWS") || text_contains(program, TEXT("console")) ||
           text_contains(program, TEXT("Console"));
}

static text_t first_segments(text_t path, unsigned count) {
    text_t rest = path;
    for (unsigned i = 0; i < count; i++) {
        text_cut(&rest, '/');
    }
    path.size -= rest.size;
    path.size -= text_ends(path, TEXT("/"));
    return path;
}

/* Every name in Google Cloud and Azure begins alike. Its bucket, zone or resource group comes after
 * the project or subscription: projects/_/buckets/payroll. */
static bool is_nested_name(const event_t *event, text_t resource) {
    return event->kind == KIND_API_CALL &&
           text_listed(text_cut(&resource, '/'), "projects subscriptions");
}

/* "secrets prod" for the secret prod/db, and its bucket or first folder for any other object. */
static text_t scope_of(const event_t *event) {
    size_t space = event->kind == KIND_API_CALL ? text_find_byte(event->target, ' ') : 0;
    size_t slash = text_find_byte(text_skip(event->target, space), '/');
    text_t resource = event_trace(event, TRACE_RESOURCE);
    if (space && space != TEXT_NOT_FOUND && !text_equal(resource, event->target)) {
        return text_slice(event->target, 0, space + (slash == TEXT_NOT_FOUND ? 0 : slash));
    }
    resource = text_or(resource, event_trace(event, TRACE_PATH));
    text_take(&resource, TEXT("/"));
    return first_segments(resource, is_nested_name(event, resource) ? NESTED_SEGMENTS : 1);
}

/* Anonymous clients are many, so of what they did only this is kept: that it changed something. A
 * POST is no such thing, since every form and search is one. */
traits_t traits_of_event(const event_t *event, text_t principal, const rule_t *rule) {
    traits_t traits = {.address = event_trace(event, TRACE_CLIENT),
                       .program = program_of_event(event),
                       .refused = event->outcome == OUTCOME_REFUSED,
                       .is_api = event->kind == KIND_API_CALL};
    if (principal.size || rule) {
        traits.action = event->action;
        traits.effect = event_effect(event);
        traits.scope = scope_of(event);
    } else if (event->outcome == OUTCOME_SUCCEEDED && event_effect(event) >= EFFECT_MODIFY) {
        traits.effect = event_effect(event);
    }
    if (rule) {
        traits.rule = rule->title;
        traits.level = rule->level;
        traits.refused |= event->outcome == OUTCOME_FAILED;
        traits.persistent = text_is(rule->step, "persistence");
        traits.scope = traits.persistent ? event->target : traits.scope;
    }
    return traits;
}

static bool may_be_sign(const traits_t *traits) {
    return traits->rule.size || (traits->refused && traits->action.size);
}

/* Rows that may be a sign against someone keep their address longest. */
bool traits_keep_address(traits_t traits, uint32_t coarseness) {
    return coarseness < (may_be_sign(&traits) ? 3 : 1);
}

static traits_t coarsen(traits_t traits, uint32_t coarseness) {
    if (!traits_keep_address(traits, coarseness)) {
        traits.address = (text_t){0};
    }
    if (coarseness >= (may_be_sign(&traits) ? 4 : 2)) {
        traits.program = traits.scope = (text_t){0};
    }
    traits.action = coarseness >= COARSEST ? (text_t){0} : traits.action;
    return traits;
}

text_t traits_key(arena_t *arena, traits_t traits, uint32_t coarseness) {
    traits = coarsen(traits, coarseness);
    const text_t parts[] = {traits.address, traits.program, traits.action, traits.scope,
                            traits.rule};
    char *key = arena_reserve(arena, COUNT_OF(parts) * (PACKED_NUMBER_BYTES + LONGEST_PART));
    char *end = pack_number(key, traits.level);
    end = pack_number(end, traits.effect);
    end = pack_number(end, (traits.refused ? FLAG_REFUSED : 0U) |
                               (traits.persistent ? FLAG_PERSISTENT : 0U) |
                               (traits.is_api ? FLAG_API : 0U));
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        end = pack_text(end, text_shorten(parts[i], LONGEST_PART));
    }
    return (text_t){key, (size_t)(end - key)};
}

bool traits_parse(text_t key, traits_t *traits) {
    packed_t in = {.rest = key};
    traits->level = packed_below(&in, LEVEL_COUNT);
    traits->effect = packed_below(&in, EFFECT_COUNT);
    uint64_t flags = packed_number(&in);
    traits->refused = flags & FLAG_REFUSED;
    traits->persistent = flags & FLAG_PERSISTENT;
    traits->is_api = flags & FLAG_API;
    text_t *const parts[] = {&traits->address, &traits->program, &traits->action, &traits->scope,
                             &traits->rule};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        *parts[i] = packed_text(&in);
    }
    return !in.broken && !in.rest.size;
}

static const census_row_t *find_row(const census_t *census, arena_t *scratch, text_t name,
                                    traits_t traits) {
    const principal_t *principal = map_get(&census->principals, name);
    return principal ? map_get(&principal->rows, traits_key(scratch, traits, principal->coarseness))
                     : NULL;
}

const census_row_t *census_find_row(const census_t *census, arena_t *scratch, const event_t *event,
                                    const rule_t *rule) {
    text_t name = principal_of_event(scratch, event);
    return find_row(census, scratch, name, traits_of_event(event, name, rule));
}

const census_row_t *census_find_issue(const census_t *census, arena_t *scratch,
                                      const census_credential_t *credential) {
    traits_t traits;
    return traits_parse(credential->issue, &traits)
               ? find_row(census, scratch, credential->issuer, traits)
               : NULL;
}
