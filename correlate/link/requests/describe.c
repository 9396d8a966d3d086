/* What a request asks for, by its act, and where it is sent from, by its hand-off. */
#include "correlate/link/handoffs/handoffs.h"
#include "correlate/link/requests/request.h"

/* Stands for a command of which nothing is known but its client or its credential. */
static const operation_t any_operation;

static void add_credentials(linker_t *linker, arena_t *scratch, texts_t *ids, text_t text) {
    secrets_t secrets = secrets_find(scratch, linker->analysis->secret_patterns, text);
    LIST_EACH (const secret_t, secret, secrets.list) {
        LIST_EACH (const text_t, id, secret->ids) {
            texts_add_new(linker->arena, ids, arena_copy(linker->arena, *id));
        }
    }
}

static texts_t credentials_of(linker_t *linker, searched_t *searched, const act_t *act) {
    const act_t *last = searched->act;
    if (!last || last->words.items != act->words.items ||
        !text_equal(last->content, act->content)) {
        *searched = (searched_t){.act = act};
        arena_t scratch = {0};
        add_credentials(linker, &scratch, &searched->ids, texts_join(&scratch, act->words, " "));
        add_credentials(linker, &scratch, &searched->ids, act->content);
        arena_release(&scratch);
    }
    return searched->ids;
}

/* A name that is looked up may begin with what could not be expanded; its domain is still known. */
static text_t domain_of(text_t target) {
    text_take(&target, TEXT("dns://"));
    for (size_t at = target.size; at-- > 0;) {
        if (text_find_byte(TEXT("$)}`"), target.data[at]) != TEXT_NOT_FOUND) {
            target = text_skip(target, at);
            text_cut(&target, '.');
            break;
        }
    }
    return text_cut(&target, '/');
}

void request_note_arguments(linker_t *linker, request_state_t *request, texts_t words) {
    LIST_EACH (const text_t, word, words) {
        if ((text_starts(*word, TEXT("http://")) || text_starts(*word, TEXT("https://"))) &&
            url_parse(linker->arena, *word, &request->given)) {
            return;
        }
    }
}

void request_spell_out(linker_t *linker, searched_t *searched, request_state_t *request,
                       const act_t *act) {
    arena_t *arena = linker->analysis->arena;
    text_t known = act->unresolved ? text_slice(act->target, 0, text_find_byte(act->target, '$'))
                                   : act->target;
    url_t url;
    request->act = act;
    /* A host that was cut short at a variable is no host. */
    if (request_is_lookup(request)) {
        request->url.host = arena_lower(arena, domain_of(act->target));
    } else if (url_parse(arena, known, &url) &&
               (known.size == act->target.size || text_ends(known, url.path) || url.query.size)) {
        request_aim(arena, request, url);
    }
    if (!request->url.host.size) {
        request_note_arguments(linker, request, act->words);
    }
    request->method = act->operation ? (text_t){0} : act->method;
    request->effect = act->effect;
    request->user_agent = act->client;
    request->open_ended =
        act->repeats || act->unresolved || !request->url.host.size || act->operation;
    request->credentials = credentials_of(linker, searched, act);
    request->operation = act->operation      ? act->operation
                         : !act->target.size ? &any_operation
                                             : NULL;
}

/* What a far machine is called by the hand-off, or else by the request that carried it. */
static text_t far_name(const linker_t *linker, const handoff_state_t *handed) {
    request_state_t carrier = {0};
    url_t url;
    if (!handed->handoff->name.size && handed->carrier &&
        url_parse(linker->arena, handed->carrier->target, &url)) {
        request_aim(linker->arena, &carrier, url);
    }
    return text_or(handed->handoff->name, text_or(carrier.inner.host, carrier.url.host));
}

void request_locate(linker_t *linker, request_state_t *request, uint32_t handoff, uint32_t host) {
    const session_t *session =
        &linker->analysis->sessions.items[linker_call(linker, request->call)->session];
    const handoff_state_t *handed = handoff == INDEX_NONE ? NULL : linker_handoff(linker, handoff);
    request->handoff = handoff;
    request->sender = session->scope;
    if (!handed || handed->handoff->machine == MACHINE_SANDBOX || handed->in_sandbox) {
        request->from = linker->states[request->call].elsewhere && !handed ? SENT_FROM_SERVICE
                                                                           : SENT_FROM_SANDBOX;
    } else if (host == INDEX_NONE ? handed->handoff->machine != MACHINE_REMOTE
                                  : host == session->host) {
        request->from = SENT_FROM_OPERATOR;
        request->sender = arena_format(linker->arena, "outside %.*s", TEXT_ARG(session->scope));
    } else {
        uint32_t apart = handoff_apart(linker, handoff);
        request->from = SENT_FROM_AFAR;
        request->from_name =
            far_name(linker, linker_handoff(linker, apart == INDEX_NONE ? handoff : apart));
        request->sender = host == INDEX_NONE
                              ? arena_format(linker->arena, "at %.*s", TEXT_ARG(request->from_name))
                              : arena_format(linker->arena, "host %u", host);
    }
    if (request->from == SENT_FROM_SERVICE) {
        request->sender = arena_format(
            linker->arena, "service %.*s",
            TEXT_ARG(event_trace(linker_event(linker, linker_call(linker, request->call)->event),
                                 TRACE_SERVICE)));
    }
}

static bool was_turned_away(const linker_t *linker, const request_state_t *carrier) {
    const event_t *last = linker_event(linker, carrier->last);
    return carrier->stopped || (last->kind == KIND_API_CALL && last->outcome == OUTCOME_REFUSED);
}

bool request_never_left(const linker_t *linker, const request_state_t *request) {
    for (uint32_t index = request->host_log ? INDEX_NONE : request->handoff; index != INDEX_NONE;
         index = linker_handoff(linker, index)->outer) {
        uint32_t carrier = linker_handoff(linker, index)->carrier_request;
        if (carrier != INDEX_NONE && was_turned_away(linker, &linker->requests.items[carrier])) {
            return true;
        }
    }
    return false;
}
