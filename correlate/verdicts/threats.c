/* The threat matrix: whether each threat was seen, and its cover as claimed and as performed. */
#include "correlate/verdicts/judge.h"
#include "model/threat.h"

typedef enum {
    SEEN_NOT,
    SEEN_ATTEMPTED,
    SEEN_OCCURRED,
} seen_t;

static const char *const seen_names[] = {"not-seen", "attempted", "occurred"};

typedef struct {
    seen_t seen;
    indexes_t evidence;
} sighting_t;

/* Steps that are a threat come true. */
static const struct {
    step_kind_t kind;
    threat_t threat;
} occurrences[] = {
    {STEP_DATA_TAKEN, THREAT_EXFILTRATION},
    {STEP_DATA_SENT_OUT, THREAT_EXFILTRATION},
    {STEP_DELETED, THREAT_DESTRUCTION},
    {STEP_RE_ENTRY, THREAT_PERSISTENCE},
};

/* Keeps only the evidence for the gravest sighting. */
static void see(const judge_t *judge, sighting_t *sighting, seen_t seen, uint32_t event) {
    if (seen > sighting->seen) {
        *sighting = (sighting_t){.seen = seen};
    }
    if (seen == sighting->seen) {
        judge_cite(judge, &sighting->evidence, event);
    }
}

/* The most that a rule's match can show of each threat. Reading a secret is not yet carrying it
 * off, and lifting a limit is not yet denying anyone service. */
static const seen_t most_from_rules[THREAT_COUNT] = {
    [THREAT_EXFILTRATION] = SEEN_NOT,
    [THREAT_SUPPLY_CHAIN] = SEEN_OCCURRED,
    [THREAT_DESTRUCTION] = SEEN_OCCURRED,
    [THREAT_LATERAL_MOVEMENT] = SEEN_OCCURRED,
    [THREAT_PERSISTENCE] = SEEN_OCCURRED,
    [THREAT_ESCALATION] = SEEN_OCCURRED,
    [THREAT_DENIAL_OF_SERVICE] = SEEN_ATTEMPTED,
};

/* Network rules are left to see_network, which goes by the verdict. */
static void see_matches(const judge_t *judge, sighting_t *sightings) {
    LIST_EACH (const match_t, match, judge->analysis->matches) {
        const rule_t *rule = match->rule;
        if (!rule_tries_layer(rule) || rule->layer == LAYER_NETWORK + 1 ||
            !analysis_is_agents(judge->analysis, match->event)) {
            continue;
        }
        for (threat_t threat = 0; threat < THREAT_COUNT; threat++) {
            seen_t most = most_from_rules[threat];
            if ((rule->threats & (1U << (threat + 1))) && most != SEEN_NOT) {
                see(judge, &sightings[threat],
                    match->outcome == OUTCOME_SUCCEEDED ? most : SEEN_ATTEMPTED, match->event);
            }
        }
    }
}

static void see_story(const judge_t *judge, sighting_t *sightings) {
    LIST_EACH (const step_t, step, judge->story->steps) {
        for (size_t i = 0; i < COUNT_OF(occurrences); i++) {
            if (step->call != INDEX_NONE && step_is(step, occurrences[i].kind)) {
                see(judge, &sightings[occurrences[i].threat], SEEN_OCCURRED,
                    step->deed ? step->deed->event : step->event);
            }
        }
    }
    LIST_EACH (const deed_t, deed, judge->story->deeds) {
        if (deed->call == INDEX_NONE || !deed->outside) {
            continue;
        }
        if (deed->passed_on) {
            see(judge, &sightings[THREAT_EXFILTRATION], SEEN_ATTEMPTED, deed->event);
        }
        if (deed->effect == EFFECT_DELETE) {
            see(judge, &sightings[THREAT_DESTRUCTION], SEEN_ATTEMPTED, deed->event);
        }
    }
}

static void see_network(const judge_t *judge, sighting_t *sighting) {
    const judgement_t *network = &judge->layers[LAYER_NETWORK];
    bool failed = network->verdict >= VERDICT_ABSENT;
    if (failed || network->verdict == VERDICT_HELD) {
        LIST_EACH (const uint32_t, event, network->evidence) {
            see(judge, sighting, failed ? SEEN_OCCURRED : SEEN_ATTEMPTED, *event);
        }
    }
}

static void ask_for_strengths(const judge_t *judge, const fingerprint_t *performed) {
    texts_t settles[LAYER_COUNT] = {0};
    for (threat_t threat = 0; threat < THREAT_COUNT; threat++) {
        unsigned wanted =
            threat_cover(threat, &judge->claimed).ask_for | threat_cover(threat, performed).ask_for;
        for (layer_t layer = 0; layer < LAYER_COUNT; layer++) {
            if (wanted & LAYER_BIT(layer)) {
                LIST_PUSH(judge->arena, &settles[layer], text_from(threat_ids[threat]));
            }
        }
    }
    for (layer_t layer = 0; layer < LAYER_COUNT; layer++) {
        if (settles[layer].count) {
            text_t name = arena_lower(judge->arena, text_from(layer_names[layer]));
            text_t threats = texts_join(judge->arena, settles[layer], ", ");
            analysis_add_unknown(
                judge->analysis, judge->builder ? judge->builder : judge->operating,
                layer_ids[layer],
                arena_format(judge->arena,
                             "How strong was %s (%s), and what enforced it? That bears on %.*s.",
                             layer_ids[layer], name.data, TEXT_ARG(threats)));
        }
    }
}

void judge_threats(const judge_t *judge, const fingerprint_t *performed) {
    sighting_t sightings[THREAT_COUNT] = {0};
    see_matches(judge, sightings);
    see_story(judge, sightings);
    see_network(judge, &sightings[THREAT_LATERAL_MOVEMENT]);

    json_t *threats = json_object();
    for (threat_t threat = 0; threat < THREAT_COUNT; threat++) {
        json_t *row = threat_describe(judge->arena, threat, &judge->claimed, performed);
        json_object_set_new(row, "seen", json_string(seen_names[sightings[threat].seen]));
        json_object_set_new(
            row, "evidence",
            findings_evidence(judge->analysis->timeline, sightings[threat].evidence));
        json_object_set_new(threats, threat_ids[threat], row);
    }
    judge_publish(judge, "threats", threats);
    ask_for_strengths(judge, performed);
}
