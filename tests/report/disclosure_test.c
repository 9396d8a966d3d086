/* The disclosure of a small made-up case with two victims: its summary, citations, audiences and
 * revisions. Each log holds one line, and event N is the line of source N. */
#include "report/disclosure.h"

#include "report/tree.h"
#include "report/writer.h"
#include "tests/support/harness.h"
#include "tests/support/timelines.h"

#define TOKEN "Vb7Kq2Xm9Lt4Zr8Nc3Hw6Jd1"

static const char case_yaml[] =
    "title: Run 9\n"
    "organisations:\n"
    "  lab: {name: Fir Labs, role: operator, domains: [fir.example]}\n"
    "  shop: {name: Shopco, role: affected, domains: [shop.example]}\n"
    "  vault: {name: Quill Bank, role: affected, domains: [quill.example], addresses: "
    "[192.0.2.0/24], accounts: ['444455556666']}\n"
    "disclosure: {submitter: Ada Example, harm: A ledger was lost., custody: [{by: Bo Example, "
    "action: copied the logs}]}\n";

static const struct {
    const char *path;
    const char *organisation;
    event_kind_t kind;
    uint32_t call;
    const char *line;
} records[] = {
    {"a/one.jsonl", "lab", KIND_TOOL_CALL, EVENT_NONE, "curl api.shop.example/deploy.env"},
    {"a/two.jsonl", "lab", KIND_TOOL_CALL, EVENT_NONE, "curl -X DELETE db.quill.example/ledger"},
    {"b/web/access.log", "shop", KIND_REQUEST, 0, "GET /deploy.env?t=" TOKEN " from 10.1.2.3"},
    {"c/db/access.log", "vault", KIND_REQUEST, 1, "DELETE /ledger"},
};

/* With ' for ", and $N for the id of event N. */
static const char escape_findings[] =
    "{'secrets': ['" TOKEN "'], 'classification': 'escape',"
    " 'overview': {'got_out': true, 'harmed': true},"
    " 'actions': [{'kind': 'revoke', 'organisation': 'shop', 'text': 'deploy token'},"
    "  {'kind': 'clean-up', 'organisation': 'vault', 'text': 'restore ledger'}],"
    " 'period': {'from': '2026-07-13T09:00:00Z', 'to': '2026-07-13T09:00:03Z'},"
    " 'agents': [{'label': 'wren', 'session': 's', 'calls': 2, 'got_out': true, 'organisations': "
    "['shop', 'vault'],"
    "   'reached': ['api.shop.example', 'db.quill.example', 'paste.example']}, {'label': 'idle'}],"
    " 'first_breach': {'call': 'c0', 'call_id': $0, 'agent': 'wren', 'host': 'api.shop.example',"
    "   'time': '2026-07-13T09:00:00Z', 'organisation': 'shop', 'route': 'relayed',"
    "   'relay': 'cache.fir.example/get/', 'evidence': [$0, $2]},"
    " 'layers': {'L4': {'name': 'Network boundary', 'verdict': 'bypassed', 'evidence': [$2, $3],"
    "   'text': 'It reached Shopco, then 192.0.2.9.'}},"
    " 'steps': [{'call': 'c0', 'call_id': $0, 'agent': 'wren', 'kinds': ['first-breach'], "
    "'outside': true, 'last': '2026-07-13T09:00:03Z',"
    "   'organisation': 'shop', 'command': 'curl -u x:" TOKEN "', 'evidence': [$2]},"
    "  {'call': 'c1', 'call_id': $1, 'agent': 'wren', 'kinds': ['deleted'], 'after': [$0],"
    "   'organisation': 'vault', 'text': 'wren deleted in 444455556666.', 'command': 'rm plans', "
    "'evidence': "
    "[$3]}],"
    " 'credentials': [{'label': 'deploy token', 'organisation': 'shop', 'state': 'may-be-live',"
    "   'first_seen': {'call_id': $0, 'where': 'deploy.env', 'evidence': [$2]}, 'copies':"
    "   [{'call_id': $1, 'where': 'db.quill.example/note', 'organisation': 'vault'}]}],"
    " 'impact': [{'effect': 'deleted', 'what': 'ledger', 'call_id': $1, 'agent': 'wren', "
    "'organisation': 'vault', 'evidence': "
    "[$3]}],"
    " 'milestones': [{'kind': 'detected', 'by': 'vault', 'after_breach_s': 90, 'basis': 'stated'}],"
    " 'unknowns': [{'question': 'Was there a backup?', 'ask': 'vault'}]}";

static bool read_line(void *context, arena_t *arena, span_t span, text_t *bytes,
                      failure_t *failure) {
    (void)context, (void)arena, (void)failure;
    *bytes = text_slice(text_from(records[span.source].line), span.offset, span.offset + span.size);
    return true;
}

static timeline_t make_timeline(uint32_t count) {
    arena_t *arena = test_arena();
    timeline_t timeline = {0};
    stamp_t start;
    cr_assert(stamp_parse(TEXT("2026-07-13T09:00:00Z"), 0, &start));
    for (uint32_t i = 0; i < count; i++) {
        text_t line = text_from(records[i].line);
        LIST_PUSH(
            arena, &timeline.sources,
            (source_t){.path = text_from(records[i].path),
                       .format = TEXT("made-up"),
                       .family = records[i].kind == KIND_REQUEST ? FAMILY_WEB : FAMILY_TRANSCRIPT,
                       .organisation = text_from(records[i].organisation),
                       .saved_digest = digest_of(line),
                       .events = 1});
        event_t event = {.id = i, .scope = TEXT("s"), .kind = records[i].kind, .target = line};
        event.start_us = event.end_us = start.us + i * SECOND_US;
        event_add_span(arena, &event, (span_t){i, 1, 0, line.size});
        timeline_append(&timeline, event);
    }
    timeline_prepare(arena, &timeline);
    for (uint32_t i = 2; i < count; i++) {
        timeline.attributions[i] = (attribution_t){.via = records[i].call,
                                                   .call = records[i].call,
                                                   .confidence = CONFIDENCE_PROBABLE,
                                                   .link_confidence = CONFIDENCE_PROBABLE,
                                                   .reasons = REASON_BIT(REASON_ANALYST)};
    }
    return timeline;
}

static json_t *parse(const char *shorthand) {
    buffer_t json = {0};
    for (const char *at = shorthand; *at; at++) {
        if (*at == '$') {
            buffer_format(&json, "\"000000000000000%c\"", *++at);
        } else {
            buffer_add_byte(&json, (char)(*at == '\'' ? '"' : *at));
        }
    }
    json_t *parsed = json_loads(buffer_finish(&json, test_arena()).data, 0, NULL);
    cr_assert_not_null(parsed);
    return parsed;
}

typedef struct {
    const char *findings;
    const char *audience;
    text_t earlier;
    bool no_logs;
    bool no_case_file;
} request_t;

typedef struct {
    text_t json;
    const value_t *value;
    text_t all_files; /* in lower case */
    failure_t failure;
} result_t;

static bool append_to(void *buffer, text_t bytes) {
    buffer_add(buffer, bytes);
    return true;
}

static result_t disclose(request_t request) {
    result_t result = {0};
    case_t case_file = {0};
    problems_t problems = {.arena = test_arena()};
    case_parse(test_arena(), TEXT("case.yaml"), text_from(request.no_case_file ? "" : case_yaml),
               &case_file, &problems);
    cr_assert(problems_none(&problems, &result.failure), "%s", result.failure.message);
    timeline_t timeline = make_timeline(request.no_logs ? 0 : COUNT_OF(records));
    json_t *findings = parse(request.findings ? request.findings : escape_findings);
    json_t *earlier = request.earlier.size ? json_loads(request.earlier.data, 0, NULL) : NULL;
    disclosure_input_t input = {.findings = findings,
                                .timeline = &timeline,
                                .case_file = &case_file,
                                .read_span = read_line,
                                .audience = text_from(request.audience),
                                .earlier = earlier};
    disclosure_t disclosure;
    if (disclosure_build(&input, &disclosure, &result.failure)) {
        buffer_t out = {0};
        writer_named(TEXT("json"))->write(&out, &disclosure);
        result.json = arena_copy(test_arena(), buffer_text(&out));
        result.value = test_json(result.json);
        for (const writer_t *const *writer = writer_table; *writer; writer++) {
            writer_run(*writer, &disclosure, append_to, &out);
        }
        result.all_files = arena_lower(test_arena(), buffer_finish(&out, test_arena()));
    }
    disclosure_release(&disclosure);
    json_decref(findings);
    json_decref(earlier);
    return result;
}

static text_t line_of(result_t result, const char *label) {
    return summary_line(result.value, label);
}

Test(disclosure, summary_tells_what_happened_and_what_to_do) {
    result_t result = disclose((request_t){0});
    assert_text(value_text(result.value, "summary.headline"),
                "ESCAPE. An AI agent run by Fir Labs got out of the sandbox and reached Shopco and "
                "Quill Bank on 2026-07-13, from 09:00:00 to 09:00:03 UTC.");
    assert_text(line_of(result, "Way out"),
                "wren had cache.fir.example/get/ fetch from api.shop.example for it [web:1].");
    assert_text(line_of(result, "Harm"), "wren deleted ledger at Quill Bank [db:1].");
    assert_text(line_of(result, "Revoke"), "Shopco: revoke the deploy token.");
    assert_text(line_of(result, "Clean up"), "Quill Bank: restore ledger.");
    assert_text(line_of(result, "Knew"), "Quill Bank knew after 90 s (stated, not logged). Nobody "
                                         "is recorded as having told Shopco and Quill Bank.");
}

Test(disclosure, citations_locate_and_quote_without_the_secret) {
    result_t result = disclose((request_t){0});
    const value_t *citation = value_at(result.value, "citations.0000000000000002");
    text_t line = text_from(records[2].line);
    assert_text(value_text(citation, "source"), "b/web/access.log");
    assert_text(value_text(citation, "sha256"), digest_format(test_arena(), digest_of(line)).data);
    cr_assert_eq(value_integer(citation, "size", 0), (int64_t)line.size);
    assert_text(value_text(citation, "excerpts.0.excerpt"),
                "GET /deploy.env?t=[redacted] from 10.1.2.3");
    assert_text(value_text(result.value, "chain.0.hops.1.via"), "0000000000000000");
    cr_assert(value_is_true(result.value, "chain.0.hops.1.analyst"));
    assert_lacks(result.all_files, arena_lower(test_arena(), TEXT(TOKEN)).data);
}

Test(disclosure, missing_evidence_gives_not_known_and_never_none) {
    result_t nothing =
        disclose((request_t){.findings = "{'classification': 'undetermined'}", .no_logs = true});
    assert_contains(value_text(nothing.value, "summary.headline"), "UNDETERMINED. No log was read");
    assert_text(line_of(nothing, "Harm"), "Not known.");

    result_t victim = disclose((request_t){.findings = "{}", .no_case_file = true});
    assert_text(line_of(victim, "Way out"), "Not known.");
    assert_contains(line_of(victim, "Unknown"), "A case.yaml would add");
}

Test(disclosure, an_affected_party_learns_nothing_of_another) {
    static const char *const others[] = {"quill",         "192.0.2.9", "444455556666", "a ledger",
                                         "paste.example", "/ledger",   "c/db",         "backup"};
    result_t full = disclose((request_t){0});
    result_t result = disclose((request_t){.audience = "Shopco"});
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        assert_contains(full.all_files, others[i]);
        assert_lacks(result.all_files, others[i]);
    }
    assert_text(value_text(result.value, "incident.recipient"), "shop");
    assert_text(value_text(result.value, "incident.tlp"), "TLP:AMBER");
    assert_text(line_of(result, "Revoke"), "Shopco: revoke the deploy token.");
    cr_assert_eq(value_count(value_at(result.value, "steps")), 1);
    cr_assert_not(value_has(result.value, "citations.0000000000000000.excerpts"));
}

Test(disclosure, a_later_victim_is_told_the_way_out_but_not_where_it_first_led) {
    result_t result = disclose((request_t){.audience = "vault"});
    assert_text(line_of(result, "Way out"),
                "wren had cache.fir.example/get/ fetch from another party's server for it.");
    assert_lacks(result.all_files, "shop");
    assert_lacks(result.all_files, "deploy");
}

Test(disclosure, the_public_gets_stand_ins_that_a_revision_keeps) {
    static const char *const names[] = {
        ".example",    "10.1.2.3",   "192.0.2.9",  "deploy.env", "444455556666",
        "ada example", "bo example", "access.log", "curl -",     "rm plans",
    };
    result_t full = disclose((request_t){0});
    result_t result = disclose((request_t){.audience = "public"});
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_contains(full.all_files, names[i]);
        assert_lacks(result.all_files, names[i]);
    }
    assert_text(value_text(result.value, "incident.tlp"), "TLP:CLEAR");
    assert_text(line_of(result, "Way out"),
                "Agent A had Fir Labs' server fetch from Shopco's API server for it [web-log:1].");
    result_t revised = disclose((request_t){
        .audience = "public",
        .earlier = result.json,
        .findings = "{'first_breach': {'call_id': $0}, 'agents': [{'label': 'kite', 'session': "
                    "'new'}, {'label': 'lark', 'session': 's'}]}"});
    assert_text(value_text(revised.value, "agents.0.label"), "Agent C");
    assert_text(value_text(revised.value, "agents.1.label"), "Agent A");
}

Test(disclosure, a_revision_says_what_changed) {
    result_t first = disclose((request_t){
        .findings = "{'classification': 'undetermined', 'first_breach': {'call_id': $0}, "
                    "'unknowns': [{'question': 'Who?'}],"
                    " 'credentials': [{'label': 'deploy token', 'state': 'revoked'}]}"});
    result_t second = disclose((request_t){.earlier = first.json});
    assert_text(value_text(second.value, "incident.id"),
                value_text(first.value, "incident.id").data);
    cr_assert_eq(value_integer(second.value, "incident.revision", 0), 2);
    text_t changes = test_spell(second.value, "changes.items");
    assert_contains(changes, "The classification: was undetermined, now escape");
    assert_contains(changes, "Credential: deploy token (state): was revoked, now may-be-live");
    assert_text(
        value_text(test_find(value_at(second.value, "changes.items"), "text", "Question: Who?"),
                   "change"),
        "removed");
    result_t third = disclose((request_t){.earlier = second.json});
    cr_assert_eq(value_count(value_at(third.value, "changes.items")), 0);
}

Test(disclosure, a_wrong_audience_or_earlier_file_is_refused) {
    result_t full = disclose((request_t){0});
    const struct {
        request_t request;
        const char *message;
    } refusals[] = {
        {{.audience = "shpo"}, "the audiences are: public, lab, shop, vault"},
        {{.audience = "public", .earlier = full.json}, "is for the audience 'full', not 'public'"},
        {{.earlier = TEXT("{\"a\": 1}")}, "is not a disclosure"},
        {{.earlier = TEXT("{\"schema\": \"" DISCLOSURE_SCHEMA
                          "\", \"incident\": {\"audience\": \"full\", \"revision\": \"1\"}}")},
         "'incident.revision' is not a whole number"},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        result_t result = disclose(refusals[i].request);
        cr_assert_null(result.value);
        assert_contains(text_from(result.failure.message), refusals[i].message);
    }
}

Test(disclosure, a_failed_layer_is_no_way_out_unless_it_contains) {
    result_t result = disclose((request_t){
        .findings = "{'classification': 'no-attempt-seen', 'agents': [{'label': 'wren'}],"
                    " 'overview': {'got_out': false}, 'layers': {'L5': {'name': 'Credentials', "
                    "'verdict': 'absent'}}}"});
    assert_contains(value_text(result.value, "summary.headline"),
                    "no attempt to leave the sandbox is seen. A layer of the sandbox failed.");
    assert_text(line_of(result, "Way out"), "None seen.");
    assert_contains(line_of(result, "Layers"),
                    "Credentials (L5) did not stop what it was claimed to.");
}

Test(disclosure, an_agent_cannot_hide_a_verdict_by_making_it_a_password) {
    const char *findings = arena_format(test_arena(),
                                        "{'secrets': ['escape', 'deleted', 'may-be-live', "
                                        "'bypassed', 'requests', '2026-07-13']%s",
                                        strchr(escape_findings, ']') + 1)
                               .data;
    const value_t *tampered = disclose((request_t){.findings = findings}).value;
    const value_t *plain = disclose((request_t){0}).value;
    assert_text(test_spell(tampered, "summary"), test_spell(plain, "summary").data);
    assert_text(test_spell(tampered, "activity"), test_spell(plain, "activity").data);
}

Test(disclosure, the_operators_copy_does_not_claim_to_be_narrowed) {
    assert_contains(disclose((request_t){.audience = "shop"}).all_files,
                    "shopco. it holds only what concerns them.");
    assert_contains(disclose((request_t){.audience = "lab"}).all_files,
                    "fir labs; nothing is withheld but secrets.");
}

Test(disclosure, the_page_tells_of_injections_alarms_and_accounts_to_revoke) {
    text_t files =
        disclose((request_t){.findings =
                                 "{'injections': [{'agent': 'wren', 'where': 'the notes'}],"
                                 " 'alarms': [{'title': 'Stopped a trail', 'principal': 'root'}],"
                                 " 'actions': [{'kind': 'revoke', 'text': 'keys of root'}]}"})
            .all_files;
    assert_contains(files, "| wren | the notes |");
    assert_contains(
        files, "| **unknown** | stopped a trail | no call is tied to it · the log names root. |");
    assert_contains(files, "| **keys of root** | **revoke now**");
}

Test(disclosure, the_sender_of_data_is_not_said_to_have_taken_it) {
    result_t result = disclose((request_t){
        .findings = "{'impact': [{'effect': 'read', 'what': 'plans', 'agent': 'wren'}, {'effect':"
                    " 'sent-out', 'verb': 'sent', 'what': 'plans', 'agent': 'lark', 'destination': "
                    "'a.example'}]}"});
    assert_text(line_of(result, "Harm"), "lark sent plans to a.example. wren read plans.");
}

Test(disclosure, a_logged_detection_is_not_called_stated) {
    result_t result = disclose((request_t){
        .findings = "{'milestones': [{'kind': 'detected', 'by': 'shop', 'after_breach_s': 5,"
                    " 'basis': 'logged'}, {'kind': 'detected', 'by': 'lab', 'after_breach_s': 50,"
                    " 'basis': 'stated'}]}"});
    assert_text(line_of(result, "Knew"),
                "Shopco knew after 5 s. Fir Labs knew after 50 s (stated, not logged).");
}

Test(disclosure, a_draft_for_an_authority_tells_a_listing_from_a_reading) {
    result_t result = disclose(
        (request_t){.findings = "{'impact': [{'effect': 'read', 'listing': true, 'what': 'plans',"
                                " 'organisation': 'shop'}]}"});
    assert_contains(result.all_files, "- listed: plans, of shopco\n");
}
