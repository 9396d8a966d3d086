/* Reads a case folder once, keeping only tallies, and sorts its top-level entries into parties. */
#include "pipeline/survey.h"

#include "base/address.h"
#include "ingest/read.h"

/* A draft shows only the commonest few, so rarer values need not all be counted. */
#define MOST_TALLIED 4096

/* One file or folder at the top of the case folder. */
typedef struct {
    party_t party;
    bool is_folder;
    bool near_sandbox; /* it has a transcript, a host's log or a proxy's */
    bool is_cloud;
} area_t;

typedef struct {
    arena_t *arena;
    survey_t *survey;
    map_t areas;
    area_t *area; /* of the bundle being read */
} surveying_t;

static void tally(arena_t *arena, map_t *counts, text_t value, uint64_t count) {
    if (value.size && (counts->entries.count < MOST_TALLIED || map_get(counts, value))) {
        *(uint64_t *)map_obtain(arena, counts, value, sizeof(uint64_t)) += count;
    }
}

static void take_event(void *context, const event_t *event) {
    surveying_t *surveying = context;
    arena_t *arena = surveying->arena;
    map_t *tallies = surveying->area->party.tallies;
    if (!event_is_exchange(event)) {
        return;
    }
    text_t client = event_trace(event, TRACE_CLIENT);
    text_t host = event_trace(event, TRACE_HOST);
    address_t address;
    bool is_public = address_parse(client, &address) && !address_is_private(address);
    tally(arena, &tallies[TALLY_ACCOUNTS], event_trace(event, TRACE_ACCOUNT), 1);
    tally(arena, &tallies[TALLY_VISITORS], is_public ? client : (text_t){0}, 1);
    /* A proxy is asked for a whole URL or a tunnel, and a server for a path. */
    if (event->kind == KIND_REQUEST && !is_public &&
        (event_trace(event, TRACE_URL).size || text_is(event->action, "CONNECT"))) {
        tally(arena, &tallies[TALLY_PROXY_CLIENTS], client, 1);
        tally(arena, &tallies[TALLY_ALLOWED],
              event->outcome == OUTCOME_SUCCEEDED ? host : (text_t){0}, 1);
    } else if (event->kind == KIND_REQUEST) {
        tally(arena, &tallies[TALLY_OWN_HOSTS], host, 1);
    }
}

static bool assumes_time(const source_t *source) {
    LIST_EACH (note_t, note, source->notes) {
        if (note->kind == NOTE_ASSUMPTION && (text_contains(note->reason, TEXT("zone")) ||
                                              text_contains(note->reason, TEXT("year")))) {
            return true;
        }
    }
    return false;
}

static void take_account(void *context, const stream_t *stream, sources_t sources) {
    (void)stream;
    surveying_t *surveying = context;
    arena_t *arena = surveying->arena;
    area_t *area = surveying->area;
    LIST_EACH (source_t, source, sources) {
        family_t family = source->family;
        area->near_sandbox |=
            family == FAMILY_TRANSCRIPT || family == FAMILY_HOST || family == FAMILY_PROXY;
        area->is_cloud |= family == FAMILY_CLOUD || family == FAMILY_FLOW;
        texts_add_new(arena, &area->party.formats, arena_copy(arena, source->format));
        if (family == FAMILY_NONE && source->unpacked_size) {
            LIST_PUSH(arena, &surveying->survey->unread, arena_copy(arena, source->path));
        } else if (assumes_time(source)) {
            LIST_PUSH(arena, &surveying->survey->assumed, arena_copy(arena, source->path));
        }
    }
}

static void read_into_area(surveying_t *surveying, const bundle_t *bundle) {
    if (!bundle->archive && !bundle->streams.count) {
        return;
    }
    const evidence_file_t *file =
        bundle->archive ? bundle->archive : bundle->streams.items[0].entries.items[0].file;
    text_t rest = file->name;
    text_t top = text_cut(&rest, '/');
    area_t *area = map_obtain(surveying->arena, &surveying->areas, top, sizeof *area);
    area->is_folder = rest.size > 0;
    if (area->is_folder || bundle->archive) {
        texts_add_new(surveying->arena, &area->party.evidence, top);
    } else {
        LIST_EACH (entry_t, entry, bundle->streams.items[0].entries) {
            LIST_PUSH(surveying->arena, &area->party.evidence, entry->file->name);
        }
    }
    surveying->area = area;
    sink_t sink = {.context = surveying, .event = take_event, .account = take_account};
    read_bundle(bundle, NULL, &sink);
}

static void absorb(arena_t *arena, party_t *party, const area_t *area) {
    party->folder =
        text_or(party->folder, area->is_folder ? area->party.evidence.items[0] : (text_t){0});
    LIST_EACH (text_t, path, area->party.evidence) {
        LIST_PUSH(arena, &party->evidence, *path);
    }
    LIST_EACH (text_t, format, area->party.formats) {
        texts_add_new(arena, &party->formats, *format);
    }
    for (size_t i = 0; i < TALLY_COUNT; i++) {
        LIST_EACH (map_entry_t, entry, area->party.tallies[i].entries) {
            tally(arena, &party->tallies[i], entry->key, *(uint64_t *)entry->value);
        }
    }
}

/* A server that only private addresses visit, such as a package mirror, is the operator's too. */
static void sort_areas(arena_t *arena, const map_t *areas, survey_t *survey) {
    party_t loose = {0};
    LIST_EACH (map_entry_t, entry, areas->entries) {
        const area_t *area = entry->value;
        if (!area->party.formats.count) {
            continue;
        }
        if (area->near_sandbox ||
            (!area->is_cloud && !area->party.tallies[TALLY_VISITORS].entries.count)) {
            absorb(arena, &survey->operator_side, area);
        } else if (area->is_folder) {
            LIST_PUSH(arena, &survey->others, (party_t){0});
            absorb(arena, &survey->others.items[survey->others.count - 1], area);
        } else {
            absorb(arena, &loose, area);
        }
    }
    if (loose.evidence.count) {
        LIST_PUSH(arena, &survey->others, loose);
    }
}

bool survey_make(arena_t *arena, const char *folder, formats_t formats, survey_t *survey,
                 failure_t *failure) {
    file_search_t search = {.root = folder};
    LIST_PUSH(arena, &search.paths, text_from(folder));
    evidence_files_t files = {0};
    bundles_t bundles = {0};
    if (!files_find(arena, &search, &files, failure) ||
        !plan_make(arena, files, &(plan_options_t){.formats = formats}, &bundles, failure)) {
        return false;
    }
    *survey = (survey_t){.files = files.count};
    surveying_t surveying = {.arena = arena, .survey = survey};
    LIST_EACH (bundle_t, bundle, bundles) {
        read_into_area(&surveying, bundle);
    }
    sort_areas(arena, &surveying.areas, survey);
    return true;
}
