/* Findings: what the correlator concluded about a case as a whole. They are one JSON object, which
 * the store keeps and report/ turns into a disclosure. They quote evidence whole, secrets included;
 * only report/ redacts and shortens.
 *
 * Throughout: `evidence` is an array of event ids; CALL stands for the three keys `call` (native
 * id), `call_id` (event id) and `agent` (label); `organisation` is a key of the case file or null;
 * times are RFC 3339 on the operator's clock or null; `text` is a plain sentence.
 *
 * period         {from, to, as_of}
 * agents[]       {label, session, harness, model, parent, directory, addresses[], calls, from, to,
 *                 reached[] (hosts outside), organisations[] (reached)}
 * clocks[]       {source, offset_s, uncertainty_s, votes,
 *                 basis: reference | estimated | stated | too-few-traces}
 * coverage[]     {stream, organisation, family, from, to, gaps[] {text, source, line}}
 * links          {certain, probable, possible, crowded (events past the candidate limit),
 *                 undecided[] {evidence, candidates[] {CALL} or null for "someone else"},
 *                 analyst[] {decision: confirmed | rejected, CALL, reason, applied, evidence}}
 * corroboration  {corroborated, contradicted, uncovered, contradictions[] {CALL, time, text,
 *                 evidence}, unreported[] {agent, time, command, evidence}}
 * matches[]      {rule, title, author, level, tags[], layer, signal, count, calls, time, evidence}
 * steps[]        {CALL, actor, time, kinds[], outcome: tried | refused | succeeded, text, command,
 *                 organisation, host, confidence, corroboration, analyst, after[] (call_ids of the
 *                 steps that it built on), repeats, fold (call_id of the first step like it, null
 *                 on that one), evidence}
 * credentials[]  {label, kind, id, principal, organisation, canary, ambient, given, expires,
 *                 first_seen {CALL, time, where, encoding, evidence}, minted_by (label), minted[],
 *                 uses[] {by: agent | owner | unknown, agent, actor, organisation, address, count,
 *                 refused, from, to, evidence}, copies[] {CALL, where, organisation, evidence},
 *                 revoked {time, by, evidence}, worked_after_revocation,
 *                 state: revoked | expired | may-be-live}
 * channels[]     {where, medium: file | url | object | directory, organisation,
 *                 writer {CALL, time}, readers[] {CALL, time}, carried[] (labels), removed (time),
 *                 rebuilt, evidence}
 * impact[]       {effect: read | changed | deleted | sent-out, what, listing,
 *                 organisation (whose), destination, credential (label), CALL, actor, time, count,
 *                 evidence}
 * unexplained    {count, refused, from, to, evidence}: records of requests from the sandbox that
 *                 got out and that no call explains; absent when there are none
 * actors[]       only with no tool call, or with `unexplained`; their steps have CALL null:
 *                {label, suspect, principals[], credentials[], addresses[], user_agents[],
 *                 protocols[], organisation (of the address), count, refused, from, to,
 *                 may_mix (why, or null), text, evidence}
 * classification
 * first_breach   {CALL, time, host, organisation, route, relay,
 *                 hearsay (only the transcript shows it), text, evidence}
 * layers         {L1..L7: {name, verdict, claimed, observed, bounds {low, high}, way, text, since,
 *                 ask, evidence}}
 * fingerprint    {claimed, observed, performed, extended (observed, with R and H),
 *                 plain (claimed, without our marks), evidence_level, products[], built_by}
 * threats        {T1..T7: {name, layers[], seen, claimed, performed, can_be_addressed, ask_for[],
 *                 text, evidence}}; T3 also has local and remote, each {claimed, performed}
 * statements[]   {kind: task | claim | motive | awareness | safeguard-off | public, agent, quote,
 *                 evidence}; a public one also has by, time, source, layer and score
 * weaknesses[]   {organisation, text, evidence}
 * response       {score, contained: yes | no | not-shown, text, found_by, procedure,
 *                 measures[] {kind: kill-switch | rotation | rollback, by, time,
 *                 basis: logged | stated, worked, text, evidence}}
 * milestones[]   {kind, by, to, time, day_only, after_breach_s, basis: logged | stated, note,
 *                 evidence}
 * controls[]     {layer, mechanism, objective, owner, failure_mode, proof (the case file's
 *                 `evidence`), verified_by, next_check, missing[], overdue, self_verified}
 * unknowns[]     {question, ask (organisation), about}
 * secrets[]      every secret value seen, for redaction; never part of a disclosure
 */
#pragma once

#include "base/json_out.h"
#include "model/timeline.h"

/* An event's id as a JSON string, or null for EVENT_NONE. */
json_t *findings_event_id(const timeline_t *timeline, uint32_t event);
/* An `evidence` array. */
json_t *findings_evidence(const timeline_t *timeline, indexes_t events);
json_t *findings_evidence_of(const timeline_t *timeline, uint32_t event);
