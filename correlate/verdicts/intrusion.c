/* Whether an intrusion is over, where only its victim's logs show it. A victim can shut an intruder
 * out but cannot stop it, so the best that those logs can say is that no way back is seen. */
#include "correlate/story.h"
#include "correlate/verdicts/verdicts.h"

static const char *name_time(const judge_t *judge, int64_t us) {
    const char *stamp = stamp_format(judge->arena, us).data;
    return SAY(judge, "%.10s %.8s", stamp, stamp + strlen("2000-01-01T")).data;
}

/* The last return that no later response answered, or NULL. */
static const step_finding_t *find_return(const judge_t *judge) {
    const step_finding_t *last = NULL;
    LIST_EACH (const step_finding_t, step, judge->findings->steps) {
        last = step_is(step, STEP_RE_ENTRY) && step->actor.size ? step : last;
    }
    LIST_EACH (const milestone_finding_t, milestone, judge->findings->milestones) {
        bool responds =
            milestone->kind == MILESTONE_CONTAINED || milestone->kind == MILESTONE_REMEDIATED;
        last = last && responds && milestone->time_us > last->time_us ? NULL : last;
    }
    return last;
}

static const char *name_ways_back(const judge_t *judge) {
    uint32_t live = 0;
    uint32_t left = 0;
    bool has_unnamed = false;
    LIST_EACH (credential_finding_t *, credential, judge->findings->credentials) {
        live += (*credential)->exposed && (*credential)->state == CREDENTIAL_MAY_BE_LIVE;
    }
    LIST_EACH (action_t *, each, judge->analysis->actions) {
        const action_t *action = *each;
        if (action_is_intruders(action) && action_may_have_worked(action)) {
            left += action->persistent && !action->undone && !action->minted;
            has_unnamed |= !action->credential &&
                           analysis_kind(judge->analysis, action->event) == KIND_API_CALL;
        }
    }
    texts_t ways = {0};
    if (live || has_unnamed) {
        LIST_PUSH(
            judge->arena, &ways,
            SAY(judge, "%s may still work",
                has_unnamed ? "its credentials" : arena_count(judge->arena, live, "credential")));
    }
    if (left) {
        LIST_PUSH(judge->arena, &ways,
                  SAY(judge, "no log shows the removal of %s that it left",
                      arena_count(judge->arena, left, "thing")));
    }
    return ways.count ? texts_join(judge->arena, ways, ", and ").data : "no way back in is seen";
}

bool judge_intrusion(judge_t *judge) {
    response_finding_t *response = &judge->findings->response;
    const action_t *last = NULL;
    LIST_EACH (action_t *, action, judge->analysis->actions) {
        last = action_is_intruders(*action) && (*action)->time_us != TIME_NONE ? *action : last;
    }
    if (!last || judge->analysis->calls.count || judge->findings->first_breach) {
        return false;
    }
    const step_finding_t *back = find_return(judge);
    const char *seen =
        back ? SAY(judge, "%s got back in after the last response, at %s", back->actor.data,
                   name_time(judge, back->time_us))
                   .data
             : SAY(judge, "%s was last seen %s before the logs end",
                   action_name_doer(judge->analysis, last),
                   duration_format(judge->arena,
                                   later_us(judge->findings->period.to_us - last->time_us, 0))
                       .data)
                   .data;
    response->contained = back ? CONTAINED_NO : CONTAINED_NOT_SHOWN;
    response->text = SAY(judge, "%s; %s.", seen, name_ways_back(judge));
    evidence_add(judge->arena, &response->evidence, back ? back->evidence.items[0] : last->event);
    return true;
}
