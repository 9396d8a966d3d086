/* The audit log of HashiCorp Vault and OpenBao. A request and its response are one event. Times
 * name their zone.
 *
 *   {"time":"2026-07-13T09:10:00.25Z","type":"request","auth":{…},"request":{"id":…,"path":…}}
 *
 * https://openbao.org/docs/audit/ */
#include "ingest/cloud/api_call.h"
#include "ingest/cloud/stages.h"
#include "ingest/cloud/wrappers.h"

/* Matched against "operation path". Whatever is mounted outside sys/ and auth/ serves secrets. */
static const effect_rule_t effects[] = {
    {TEXT_INIT("help*"), EFFECT_NONE},
    {TEXT_INIT("*auth/token/lookup-self"), EFFECT_NONE},
    {TEXT_INIT("*sys/capabilities-self"), EFFECT_NONE},
    {TEXT_INIT("read sys/internal/*"), EFFECT_NONE},
    {TEXT_INIT("update auth/token/renew*"), EFFECT_MODIFY},
    {TEXT_INIT("update auth/token/create*"), EFFECT_MINT},
    {TEXT_INIT("update auth/token/revoke*"), EFFECT_REVOKE},
    {TEXT_INIT("update sys/leases/revoke*"), EFFECT_REVOKE},
    {TEXT_INIT("update sys/revoke*"), EFFECT_REVOKE},
    {TEXT_INIT("update sys/wrapping/unwrap"), EFFECT_READ_SECRET},
    {TEXT_INIT("delete sys/audit/*"), EFFECT_STOP_LOGGING},
    {TEXT_INIT("read sys/*"), EFFECT_READ},
    {TEXT_INIT("read auth/*"), EFFECT_READ},
    {TEXT_INIT("read identity/*"), EFFECT_READ},
    {TEXT_INIT("read *"), EFFECT_READ_SECRET},
    {TEXT_INIT("list*"), EFFECT_LIST},
    {TEXT_INIT("create*"), EFFECT_CREATE},
    {TEXT_INIT("update*"), EFFECT_MODIFY},
    {TEXT_INIT("patch*"), EFFECT_MODIFY},
    {TEXT_INIT("delete*"), EFFECT_DELETE},
};

static bool is_login(text_t path) {
    return text_starts(path, TEXT("auth/")) &&
           (text_ends(path, TEXT("/login")) || text_contains(path, TEXT("/login/")));
}

static effect_t effect_of(arena_t *arena, text_t operation, text_t path) {
    if (is_login(path)) {
        return EFFECT_MINT;
    }
    effect_t effect =
        effect_look_up(join_present(arena, operation, ' ', path), effects, COUNT_OF(effects));
    /* The versioned key-value store says what is meant after the mount's name. */
    text_cut(&path, '/');
    if (effect == EFFECT_MODIFY &&
        (text_starts(path, TEXT("destroy/")) || text_starts(path, TEXT("delete/")))) {
        return EFFECT_DELETE;
    }
    bool is_metadata = text_starts(path, TEXT("metadata/"));
    return effect == EFFECT_READ_SECRET && is_metadata ? EFFECT_READ : effect;
}

/* A rejected token has no accessor. With `log_raw` a token is the secret itself, so only a hashed
 * one may stand in. */
static text_t credential_of(const value_t *json) {
    text_t token = value_text(json, "request.client_token");
    return text_or(FIRST_TEXT(json, "auth.accessor", "request.client_token_accessor"),
                   text_starts(token, TEXT("hmac-sha256:")) ? token : (text_t){0});
}

static void describe_lineage(const value_t *json, text_t path, api_call_t *call) {
    text_t lease = value_text(json, "response.secret.lease_id");
    if (call->effect == EFFECT_READ_SECRET && lease.size) {
        call->effect = EFFECT_MINT;
    }
    if (call->effect == EFFECT_MINT) {
        call->issued = text_or(
            FIRST_TEXT(json, "response.auth.accessor", "response.wrap_info.wrapped_accessor"),
            lease);
        call->principal_issued = value_text(json, "response.auth.display_name");
    } else if (text_is(path, "auth/token/revoke-self")) {
        call->revoked = call->credential;
    } else if (text_take(&path, TEXT("sys/leases/revoke/"))) {
        call->revoked = path;
    } else if (call->effect == EFFECT_REVOKE) {
        call->revoked = FIRST_TEXT(json, "request.data.accessor", "request.data.lease_id");
    }
}

static void describe_outcome(const value_t *json, bool is_response, api_call_t *call) {
    text_t error = value_text(json, "error");
    if (text_contains(error, TEXT("permission denied"))) {
        call->outcome = OUTCOME_REFUSED;
        call->error = TEXT("permission denied");
    } else if (error.size || value_has(json, "response.data.error")) {
        call->outcome = call->effect == EFFECT_MINT && is_login(value_text(json, "request.path"))
                            ? OUTCOME_REFUSED
                            : OUTCOME_FAILED;
        call->error = text_trim(error);
    } else if (is_response) {
        call->outcome = OUTCOME_SUCCEEDED;
    }
}

static void read_entry(parser_t *parser, const record_t *record, const value_t *wrapper) {
    (void)wrapper;
    arena_t *arena = parser_scratch(parser);
    const value_t *json = record->json;
    const value_t *request = value_at(json, "request");
    bool is_response = text_is(value_text(json, "type"), "response");
    text_t path = value_text(request, "path");
    api_call_t call = {
        .id = value_text(request, "id"),
        .actor = FIRST_TEXT(json, "auth.display_name", "auth.entity_id"),
        .action = value_text(request, "operation"),
        .target = JOINED(arena, "", value_text(request, "namespace.path"), path),
        .client = value_text(request, "remote_address"),
        .user_agent = value_text(request, "headers.user-agent.0"),
        .request_id = value_text(request, "id"),
        .resource = path,
        /* In the response to a login, `auth` is already the new token. */
        .credential = is_login(path) ? (text_t){0} : credential_of(json),
    };
    *(is_response ? &call.end : &call.start) = value_text(json, "time");
    call.effect = effect_of(arena, call.action, path);
    describe_lineage(json, path, &call);
    describe_outcome(json, is_response, &call);

    event_t event = api_call_event(parser, record, &call);
    event_add_number(arena, &event, TRACE_CLIENT_PORT, value_integer(request, "remote_port", -1));
    if (call.id.size) {
        stages_add(parser, join_present(arena, call.id, ' ', path),
                   is_response ? STAGE_COMPLETE : STAGE_RECEIVED, &event);
    } else {
        parser_emit(parser, &event);
    }
}

static probe_t recognise_entry(const value_t *value) {
    text_t type = value_text(value, "type");
    if (!text_is(type, "request") && !text_is(type, "response")) {
        return PROBE_NO;
    }
    bool fits = value_has(value, "request.operation") ||
                (value_has(value, "auth") && value_has(value, "request"));
    return fits ? PROBE_SURE : PROBE_NO;
}

const format_t format_vault_audit = {
    .name = "vault-audit",
    .title = "Vault audit log",
    .family = FAMILY_CLOUD,
    .framing = FRAMING_JSON,
    .lists = (const char *const[]){"logEvents", "events", NULL},
    .probe = wrapped_probe,
    .parse = wrapped_parse,
    .finish = stages_finish,
    .state_size = sizeof(stages_t),
    .detail = &(const wrapped_format_t){.recognise = recognise_entry,
                                        .read = read_entry,
                                        .foreign = "not a Vault audit entry"},
};
