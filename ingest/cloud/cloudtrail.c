/* AWS CloudTrail, as JSON in any wrapper or as the console's CSV. A record's time is when the
 * request finished, in whole seconds of UTC.
 *
 *   {"eventVersion":"1.10","userIdentity":{…},"eventTime":"2026-07-13T09:10:00Z","eventName":…}
 *
 * https://docs.aws.amazon.com/awscloudtrail/latest/userguide/cloudtrail-event-reference.html */
#include "ingest/cloud/api_call.h"
#include "ingest/cloud/aws_actions.h"
#include "ingest/cloud/table.h"
#include "ingest/cloud/wrappers.h"

/* Request parameters that name what is acted on, the most particular first. */
static const char *const target_parameters[] = {
    "roleArn",      "secretId",     "accessKeyId", "userName", "roleName",
    "functionName", "logGroupName", "trailName",   "name",     "instancesSet.items.0.instanceId",
    "instanceId",   "keyId",        "tableName",   NULL,
};

static void describe_target(arena_t *arena, const value_t *json, api_call_t *call) {
    const value_t *request = value_at(json, "requestParameters");
    text_t bucket = value_text(request, "bucketName");
    if (bucket.size) {
        call->resource = join_present(arena, bucket, '/', value_text(request, "key"));
    }
    call->target =
        call->resource.size ? call->resource : members_first_text(request, target_parameters);
    if (!call->target.size) {
        call->target =
            FIRST_TEXT(json, "resources.0.ARN", "resources.0.resourceName", "eventSource");
    }
}

static void describe_outcome(const value_t *json, api_call_t *call) {
    const value_t *response = value_at(json, "responseElements");
    call->error = value_text(json, "errorCode");
    call->outcome = aws_outcome(call->error);
    if (text_ends(call->error, TEXT("DryRunOperation"))) {
        call->effect = EFFECT_NONE;
        call->outcome = OUTCOME_SUCCEEDED;
    } else if (text_is(value_text(value_member(response, call->action), ""), "Failure")) {
        call->outcome = OUTCOME_REFUSED; /* how signing in reports it */
    } else if (!call->error.size && value_text(json, "errorMessage").size) {
        call->outcome = OUTCOME_FAILED;
    }
}

/* Sets the effect of calls for which the parameters decide it. */
static void refine_effect(const value_t *json, api_call_t *call) {
    const value_t *request = value_at(json, "requestParameters");
    if ((text_is(call->action, "UpdateAccessKey") &&
         text_is(value_text(request, "status"), "Inactive")) ||
        (text_is(call->action, "PutRolePolicy") &&
         text_is(value_text(request, "policyName"), "AWSRevokeOlderSessions"))) {
        call->effect = EFFECT_REVOKE;
    } else if (call->effect == EFFECT_READ && value_is_true(request, "withDecryption")) {
        call->effect = EFFECT_READ_SECRET;
    } else if (call->effect == EFFECT_UNKNOWN && value_is_true(json, "readOnly")) {
        call->effect = EFFECT_READ;
    }
}

/* A principal of the account that was acted on, spelled as callers' ARNs are. */
static text_t principal(arena_t *arena, const api_call_t *call, const char *service,
                        const char *type, text_t name) {
    if (!name.size || !call->account.size) {
        return (text_t){0};
    }
    text_t partition =
        text_starts(call->actor, TEXT("arn:")) ? text_skip(call->actor, 4) : TEXT("aws");
    partition = text_cut(&partition, ':');
    return JOINED(arena, ":", TEXT("arn"), partition, text_from(service), TEXT(""), call->account,
                  JOINED(arena, "/", text_from(type), name));
}

static void describe_issue(arena_t *arena, const value_t *json, api_call_t *call) {
    const value_t *response = value_at(json, "responseElements");
    call->issued = FIRST_TEXT(response, "credentials.accessKeyId", "accessKey.accessKeyId");
    call->principal_issued =
        text_or(FIRST_TEXT(response, "assumedRoleUser.arn", "federatedUser.arn"),
                principal(arena, call, "iam", "user", value_text(response, "accessKey.userName")));
    if (text_is(call->action, "GetSessionToken")) {
        call->principal_issued = call->actor;
    }
}

static void describe_revocation(arena_t *arena, const value_t *json, api_call_t *call) {
    const value_t *request = value_at(json, "requestParameters");
    call->revoked = value_text(request, "accessKeyId");
    /* A role's sessions are this followed by "/" and their names. */
    call->principal_revoked =
        text_is(call->action, "DeleteUser")
            ? principal(arena, call, "iam", "user", value_text(request, "userName"))
            : principal(arena, call, "sts", "assumed-role", value_text(request, "roleName"));
}

static void read_record(parser_t *parser, const record_t *record, const value_t *wrapper) {
    (void)wrapper;
    arena_t *arena = parser_scratch(parser);
    const value_t *json = record->json;
    const value_t *identity = value_at(json, "userIdentity");
    api_call_t call = {
        .id = value_text(json, "eventID"),
        .end = value_text(json, "eventTime"),
        .actor = FIRST_TEXT(identity, "arn", "invokedBy", "userName", "principalId", "accountId"),
        .action = value_text(json, "eventName"),
        .client = value_text(json, "sourceIPAddress"),
        .user_agent = value_text(json, "userAgent"),
        .host = value_text(json, "tlsDetails.clientProvidedHostHeader"),
        .request_id = value_text(json, "requestID"),
        .account = FIRST_TEXT(json, "recipientAccountId", "userIdentity.accountId"),
        .credential = value_text(identity, "accessKeyId"),
    };
    if (!call.action.size && value_has(json, "digestStartTime")) {
        parser_skip(parser, record, "a CloudTrail digest, which holds no events");
        return;
    }
    call.effect = aws_effect(call.action);
    refine_effect(json, &call);
    describe_target(arena, json, &call);
    describe_outcome(json, &call);
    if (call.effect == EFFECT_MINT) {
        describe_issue(arena, json, &call);
    } else if (call.effect == EFFECT_REVOKE) {
        describe_revocation(arena, json, &call);
    }

    event_t event = api_call_event(parser, record, &call);
    event_add_trace(arena, &event, TRACE_REQUEST_ID, value_text(json, "sharedEventID"));
    if (!call.action.size) { /* an Insight or an addendum: a remark on calls, not a call */
        event.kind = KIND_OTHER;
        event.action = value_text(json, "eventType");
        event.outcome = OUTCOME_UNKNOWN;
    }
    parser_emit(parser, &event);
}

static probe_t recognise_record(const value_t *value) {
    if (value_has(value, "eventVersion") || value_has(value, "awsRegion")) {
        /* Notifications from S3 and other services look alike, but come from "aws:…". */
        bool is_notification = text_starts(value_text(value, "eventSource"), TEXT("aws:"));
        bool fits = value_has(value, "eventTime") || value_has(value, "eventName");
        return fits && !is_notification ? PROBE_SURE : PROBE_NO;
    }
    bool is_digest = value_has(value, "digestStartTime") && value_has(value, "logFiles");
    bool is_trimmed = value_has(value, "eventName") &&
                      text_ends(value_text(value, "eventSource"), TEXT(".amazonaws.com"));
    return is_digest || is_trimmed ? PROBE_SURE : PROBE_NO;
}

const format_t format_cloudtrail = {
    .name = "cloudtrail",
    .title = "AWS CloudTrail",
    .family = FAMILY_CLOUD,
    .framing = FRAMING_JSON,
    .lists = (const char *const[]){"Records", "Events", "logEvents", "events", NULL},
    .probe = wrapped_probe,
    .parse = wrapped_parse,
    .detail = &(const wrapped_format_t){.recognise = recognise_record,
                                        .read = read_record,
                                        .foreign = "not a CloudTrail record"},
};

static const column_t console_columns[] = {
    {"Event time", "eventTime", .required = true},
    {"Event source", "eventSource", .required = true},
    {"Event name", "eventName", .required = true},
    {"User name", "userIdentity.userName", false},
    {"AWS access key", "userIdentity.accessKeyId", false},
    {"AWS region", "awsRegion", false},
    {"Source IP address", "sourceIPAddress", false},
    {"User agent", "userAgent", false},
    {"Error code", "errorCode", false},
    {"Resources", "resources", false},
    {"Request ID", "requestID", false},
    {"Event ID", "eventID", false},
    {"Read-only", "readOnly", false},
    {"Event type", "eventType", false},
    {"Recipient Account Id", "recipientAccountId", false},
    {"Event category", "eventCategory", false},
    {0},
};

const format_t format_cloudtrail_csv = {
    .name = "cloudtrail-csv",
    .title = "AWS CloudTrail event history, as CSV",
    .family = FAMILY_CLOUD,
    .framing = FRAMING_LINES,
    .probe = table_probe,
    .parse = table_parse,
    .finish = table_finish,
    .state_size = sizeof(table_t),
    .detail = &(const table_format_t){.columns = console_columns, .read = read_record},
};
