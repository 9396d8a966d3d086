#include "correlate/correlate.h"

/* When the evidence begins and ends, and so the time as of which the findings hold. */
static void find_period(analysis_t *analysis) {
    int64_t from_us = analysis->order.count
                          ? timeline_start(analysis->timeline, analysis->order.items[0])
                          : TIME_NONE;
    int64_t to_us = TIME_NONE;
    LIST_EACH (const uint32_t, event, analysis->order) {
        int64_t end_us = timeline_end(analysis->timeline, *event);
        to_us = end_us > to_us ? end_us : to_us;
    }
    if (analysis->as_of_us == TIME_NONE) {
        analysis->as_of_us = to_us;
        LIST_EACH (const milestone_t, milestone, analysis->case_file->milestones) {
            analysis->as_of_us =
                milestone->at_us > analysis->as_of_us ? milestone->at_us : analysis->as_of_us;
        }
    }
    json_object_set_new(analysis->findings, "period",
                        json_pack("{s:o,s:o,s:o}", "from", json_from_time(from_us), "to",
                                  json_from_time(to_us), "as_of",
                                  json_from_time(analysis->as_of_us)));
}

void correlate(analysis_t *analysis) {
    static void (*const passes[])(analysis_t *) = {
        attribution_find, find_period, matches_find, story_tell, verdicts_judge,
    };
    analysis->findings = json_pack("{s:[]}", "unknowns");
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        passes[i](analysis);
    }
}
