/* Writing links into the timeline. */
#include "correlate/link/linker.h"

#include <math.h>

#define MOST_RIVALS 8

static confidence_t confidence_of_margin(double bits) {
    if (bits >= CERTAIN_BITS) {
        return CONFIDENCE_CERTAIN;
    }
    return bits >= PROBABLE_BITS ? CONFIDENCE_PROBABLE : CONFIDENCE_POSSIBLE;
}

static uint32_t event_of_call(const linker_t *linker, uint32_t call) {
    return call == INDEX_NONE ? EVENT_NONE : linker_call(linker, call)->event;
}

void link_set(linker_t *linker, uint32_t event, uint32_t via, uint32_t call,
              confidence_t confidence, uint32_t reasons) {
    attribution_t *link = &linker->timeline->attributions[event];
    *link = (attribution_t){.via = via,
                            .call = event_of_call(linker, call),
                            .link_confidence = confidence,
                            .reasons = reasons,
                            .standing = link->standing};
    if (call != INDEX_NONE) {
        confidence_t so_far =
            via == link->call ? confidence : linker->timeline->attributions[via].confidence;
        link->confidence = (uint8_t)(so_far < confidence ? so_far : confidence);
    }
}

static void add_rival(linker_t *linker, attribution_t *link, const candidate_t *candidate,
                      double margin_bits) {
    rival_t rival = {candidate ? candidate->via : EVENT_NONE,
                     event_of_call(linker, candidate ? candidate->party : INDEX_NONE),
                     (int32_t)floor(fmin(margin_bits, MARGIN_MOST_BITS))};
    bool known = rival.call == link->call || link->rivals.count >= MOST_RIVALS;
    LIST_EACH (const rival_t, other, link->rivals) {
        known = known || other->call == rival.call;
    }
    if (!known) {
        LIST_PUSH(linker->analysis->arena, &link->rivals, rival);
    }
}

static const candidate_t *candidate_at(candidates_t candidates, uint32_t index) {
    return index == CANDIDATE_NONE ? NULL : &candidates.items[index];
}

const candidate_t *link_decide(linker_t *linker, uint32_t event, candidates_t candidates,
                               const decision_t *decision, confidence_t at_most) {
    const candidate_t *winner = candidate_at(candidates, decision->chosen);
    const candidate_t *runner_up = candidate_at(candidates, decision->runner_up);
    double margin_bits = decision->margin_bits;
    if ((!winner || winner->party == PARTY_NOBODY) && runner_up && margin_bits < PROBABLE_BITS) {
        const candidate_t *nobody = winner;
        winner = runner_up;
        runner_up = nobody;
        margin_bits = 0;
    }
    if (!winner) {
        return NULL;
    }
    confidence_t confidence = confidence_of_margin(margin_bits);
    if (winner->party == PARTY_NOBODY && confidence > CONFIDENCE_PROBABLE) {
        /* The margin only shows that it was no agent, not which of the others it was. */
        confidence = CONFIDENCE_PROBABLE;
    }
    link_set(linker, event, winner->via, winner->party, confidence < at_most ? confidence : at_most,
             winner->reasons);

    attribution_t *link = &linker->timeline->attributions[event];
    add_rival(linker, link, runner_up, margin_bits);
    for (uint32_t i = decision->first; i < decision->first + decision->count; i++) {
        add_rival(linker, link, &candidates.items[i],
                  fmax(margin_bits, winner->bits - candidates.items[i].bits));
    }
    add_rival(linker, link, NULL, fmax(margin_bits, winner->bits));
    return winner;
}

void effects_gather(linker_t *linker) {
    analysis_t *analysis = linker->analysis;
    analysis->order = timeline_order(analysis->arena, linker->timeline);
    LIST_EACH (const uint32_t, event, analysis->order) {
        uint32_t cause = timeline_cause(linker->timeline, *event);
        if (cause != EVENT_NONE && cause != *event) {
            uint32_t call = analysis->call_of_event[cause];
            analysis->call_of_event[*event] = call;
            LIST_PUSH(analysis->arena, &analysis->calls.items[call].effects, *event);
        }
    }
}

static const call_name_t *describe_candidate(const linker_t *linker, uint32_t call_event) {
    if (call_event == EVENT_NONE) {
        return NULL;
    }
    call_name_t *name = ARENA_NEW(linker->analysis->arena, call_name_t);
    *name = analysis_name_call(linker->analysis, linker->analysis->call_of_event[call_event]);
    return name;
}

static tie_finding_t describe_tie(const linker_t *linker, uint32_t event) {
    arena_t *arena = linker->analysis->arena;
    const attribution_t *link = &linker->timeline->attributions[event];
    tie_finding_t tie = {.evidence = evidence_of(arena, event)};
    LIST_PUSH(arena, &tie.candidates, describe_candidate(linker, link->call));
    LIST_EACH (const rival_t, rival, link->rivals) {
        if (rival->margin < PROBABLE_BITS) {
            LIST_PUSH(arena, &tie.candidates, describe_candidate(linker, rival->call));
        }
    }
    return tie;
}

void links_describe(linker_t *linker) {
    links_finding_t *links = &linker->analysis->findings.links;
    LIST_EACH (const uint32_t, event, linker->analysis->order) {
        const attribution_t *link = &linker->timeline->attributions[*event];
        links->certain += link->confidence == CONFIDENCE_CERTAIN;
        links->probable += link->confidence == CONFIDENCE_PROBABLE;
        links->possible += link->confidence == CONFIDENCE_POSSIBLE;
        if (link->call != EVENT_NONE && link->link_confidence == CONFIDENCE_POSSIBLE) {
            LIST_PUSH(linker->analysis->arena, &links->undecided, describe_tie(linker, *event));
        }
    }
    links->crowded = linker->crowded;
    rulings_describe(linker);
}
