#include "model/findings.h"

json_t *findings_event_id(const timeline_t *timeline, uint32_t event) {
    if (event == EVENT_NONE) {
        return json_null();
    }
    arena_t arena = {0};
    json_t *id = json_from_text(event_id_format(&arena, timeline->events.items[event].id));
    arena_release(&arena);
    return id;
}

json_t *findings_evidence(const timeline_t *timeline, indexes_t events) {
    json_t *ids = json_array();
    LIST_EACH (const uint32_t, event, events) {
        if (*event != EVENT_NONE) {
            json_array_append_new(ids, findings_event_id(timeline, *event));
        }
    }
    return ids;
}

json_t *findings_evidence_of(const timeline_t *timeline, uint32_t event) {
    return findings_evidence(timeline, (indexes_t){&event, 1, 1});
}
