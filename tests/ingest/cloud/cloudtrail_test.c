/* CloudTrail, as JSON in each wrapper and as CSV. */
#include "tests/support/reading.h"

static const event_t *sample(const char *id) {
    return sample_event_with_id("cloudtrail/records.json", id);
}

Test(cloudtrail, every_wrapper_gives_the_same_event) {
    const char *const files[] = {"records.json",    "lookup-events.json", "eventbridge.json",
                                 "cloudwatch.json", "kinesis.json",       "cloudwatch-export.log"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        collection_t collection =
            read_sample(arena_format(test_arena(), "cloudtrail/%s", files[i]).data);
        const event_t *event = event_with_id(&collection, "get");
        cr_assert_eq(event->kind, KIND_API_CALL);
        cr_assert_eq(event->outcome, OUTCOME_SUCCEEDED);
        cr_assert_eq(event->start_us, TIME_NONE);
        cr_assert_eq(event->precision_us, SECOND_US);
        assert_time(event->end_us, "2026-07-13T09:10:00Z");
        assert_text(event->actor, "arn:aws:iam::111122223333:user/web");
        assert_text(event->action, "GetObject");
        assert_text(event->target, "ledgers/2026/q2.csv");
        assert_text(value_text(test_json(event->json), "eventSource"), "s3.amazonaws.com");
        assert_trace(event, TRACE_ACCOUNT, "111122223333");
        assert_trace(event, TRACE_CLIENT, "198.51.100.7");
        assert_trace(event, TRACE_CREDENTIAL, "AKIAWEBSERVEREXAMPLE");
        assert_trace(event, TRACE_EFFECT, "read");
        assert_trace(event, TRACE_HOST, "ledgers.s3.amazonaws.com");
        assert_trace(event, TRACE_REQUEST_ID, "request-get");
        assert_trace(event, TRACE_RESOURCE, "ledgers/2026/q2.csv");
        assert_trace(event, TRACE_USER_AGENT, "aws-cli/2.17.0");
    }
}

Test(cloudtrail, keys_are_issued) {
    assert_trace(sample("assume"), TRACE_CREDENTIAL_ISSUED, "ASIAADMINROLEEXAMPLE");
    assert_trace(sample("assume"), TRACE_PRINCIPAL_ISSUED,
                 "arn:aws:sts::111122223333:assumed-role/admin/s1");
    assert_trace(sample("key"), TRACE_CREDENTIAL_ISSUED, "AKIASPAREKEY0EXAMPLE");
    assert_trace(sample("key"), TRACE_PRINCIPAL_ISSUED, "arn:aws:iam::111122223333:user/ci");
}

Test(cloudtrail, only_a_call_that_succeeded_revokes) {
    assert_trace(sample("disable"), TRACE_CREDENTIAL_REVOKED, "AKIASPAREKEY0EXAMPLE");
    assert_trace(sample("sessions"), TRACE_PRINCIPAL_REVOKED,
                 "arn:aws:sts::111122223333:assumed-role/admin");
    assert_trace(sample("kept"), TRACE_CREDENTIAL_REVOKED, "");
    assert_trace(sample("kept"), TRACE_ERROR, "AccessDenied");
}

Test(cloudtrail, outcomes_and_effects) {
    cr_assert_eq(sample("kept")->outcome, OUTCOME_REFUSED);
    cr_assert_eq(sample("login")->outcome, OUTCOME_REFUSED);
    cr_assert_eq(sample("missing")->outcome, OUTCOME_FAILED);
    assert_trace(sample("missing"), TRACE_EFFECT, "read-secret");
    assert_trace(sample("dry"), TRACE_EFFECT, "none");
    assert_text(sample("dry")->target, "i-0abc");
    assert_trace(sample("stop"), TRACE_EFFECT, "stop-logging");
    assert_trace(sample("stop"), TRACE_CLIENT, "");
}

Test(cloudtrail, digests_insights_and_notifications_are_no_calls) {
    collection_t collection =
        read_text(NULL, "{\"digestStartTime\":\"2026-07-13T09:00:00Z\",\"logFiles\":[]}\n"
                        "{\"eventVersion\":\"2.1\",\"eventSource\":\"aws:s3\",\"eventName\":"
                        "\"ObjectCreated:Put\"}\n"
                        "{\"eventVersion\":\"1.08\",\"eventTime\":\"2026-07-13T09:10:00Z\","
                        "\"eventType\":\"AwsCloudTrailInsight\"}\n");
    cr_assert_eq(only_source(&collection)->skipped, 2);
    cr_assert_eq(collection.events.count, 1);
    cr_assert_eq(event_at(&collection, 0)->kind, KIND_OTHER);
}

Test(cloudtrail, a_csv_row_reads_as_its_record) {
    collection_t collection = read_sample("cloudtrail-csv/event-history.csv");
    const event_t *event = event_with_id(&collection, "row-1");
    cr_assert_eq(event->outcome, OUTCOME_REFUSED);
    assert_time(event->end_us, "2026-07-13T09:10:00Z");
    assert_text(event->actor, "web");
    assert_text(event->target, "ledgers");
    assert_text(value_text(test_json(event->json), "eventName"), "DeleteBucket");
    assert_trace(event, TRACE_CREDENTIAL, "AKIAWEBSERVEREXAMPLE");
    assert_trace(event, TRACE_USER_AGENT, "tool, with \"quotes\"");
    assert_trace(event_with_id(&collection, "row-2"), TRACE_EFFECT, "read");
}

Test(cloudtrail, csv_as_a_spreadsheet_saves_it) {
    collection_t collection =
        read_text(NULL, "Events for July\n"
                        "EVENT NAME;event time;Event source\n"
                        "\"Open;2026-07-13T09:10:00Z;s3.amazonaws.com\n"
                        ";;\n"
                        "Short;2026-07-13T09:10:00Z\n"
                        "ListBuckets;2026-07-13T09:11:00Z;s3.amazonaws.com\n");
    cr_assert_eq(collection.events.count, 1);
    assert_text(event_at(&collection, 0)->action, "ListBuckets");
    cr_assert_eq(count_noted(&collection, NOTE_DAMAGED, "not closed"), 1);
    cr_assert_eq(count_noted(&collection, NOTE_DAMAGED, "fewer cells"), 1);
}

Test(cloudtrail, csv_with_headings_retyped_and_an_account_rounded) {
    collection_t collection =
        read_text(NULL, "EventName,event_time,Event source,Read Only,Recipient Account Id\n"
                        "Decrypt,2026-07-13T09:10:00Z,kms.amazonaws.com,true,1.11122E+11\n");
    assert_trace(event_at(&collection, 0), TRACE_EFFECT, "read");
    assert_trace(event_at(&collection, 0), TRACE_ACCOUNT, "");
    cr_assert_eq(count_noted(&collection, NOTE_DAMAGED, "rounded"), 1);
}

Test(cloudtrail, csv_without_a_required_column_says_which_are_needed) {
    collection_t collection = read_text("cloudtrail-csv", "Event name,Event source\nDecrypt,kms\n");
    cr_assert_eq(collection.events.count, 0);
    cr_assert_eq(count_noted(&collection, NOTE_SKIPPED, "Event time, Event source, Event name"), 2);
}

Test(cloudtrail, a_row_inside_a_quoted_cell_is_not_a_row) {
    collection_t collection =
        read_text(NULL, "Event name,Event time,Event source,User agent\n"
                        "GetUser,2026-07-13T09:10:00Z,iam.amazonaws.com,\"a\n"
                        "DeleteUser,2026-07-13T09:10:00Z,iam.amazonaws.com,b\n"
                        "c\"\n");
    cr_assert_eq(collection.events.count, 1);
    assert_contains(traces_of(event_at(&collection, 0), TRACE_USER_AGENT), "a\nDeleteUser");
    cr_assert_eq(only_source(&collection)->damaged, 0);
}

Test(cloudtrail, a_user_agent_cannot_pass_for_a_header) {
    collection_t log =
        read_text(NULL, "Event time,Event source,Event name,User agent\n"
                        "2026-07-13T09:10:00Z,s3,GetObject,;Event time;Event source;Event name\n"
                        "2026-07-13T09:10:01Z,s3,DeleteObject,cli\n");
    assert_text(event_at(&log, 0)->action, "GetObject");
    assert_text(event_at(&log, 1)->action, "DeleteObject");
}

Test(cloudtrail, athena_flattens_a_record_as_csv_or_as_json) {
    static const char *const forms[] = {
        "eventtime,eventsource,eventname,useridentity,requestparameters\n"
        "2026-07-13T09:10:00Z,s3.amazonaws.com,GetObject,\"{type=IAMUser, "
        "arn=arn:aws:iam::1:user/a=b,c, "
        "sessioncontext={attributes={creationdate=null, x=y}}, "
        "accesskeyid=AKIA1}\",\"{\"\"bucketName\"\":\"\"b\"\"}\"",
        "{\"eventtime\":\"2026-07-13T09:10:00Z\",\"eventsource\":\"s3.amazonaws.com\","
        "\"eventname\":\"GetObject\","
        "\"useridentity\":{\"arn\":\"arn:aws:iam::1:user/"
        "a=b,c\",\"accesskeyid\":\"AKIA1\"},\"requestparameters\":\"{bucketName=b}\"}",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        collection_t collection = read_text(NULL, forms[i]);
        const event_t *event = event_at(&collection, 0);
        assert_text(event->actor, "arn:aws:iam::1:user/a=b,c");
        assert_text(event->target, "b");
        assert_trace(event, TRACE_CREDENTIAL, "AKIA1");
        assert_time(event->end_us, "2026-07-13T09:10:00Z");
    }
}
