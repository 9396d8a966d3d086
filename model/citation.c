#include "model/citation.h"

#define LABEL_BYTES 28

typedef struct {
    arena_t *arena;
    source_labels_t labels;
    arena_t scratch;
    map_t folder_sizes;
    map_t uses; /* of each name */
} labeller_t;

run_parts_t citation_find_runs(arena_t *arena, const timeline_t *timeline, const json_t *findings) {
    arena_t scratch = {0};
    map_t agents = {0};
    size_t index;
    json_t *agent;
    json_array_foreach (json_object_get(findings, "agents"), index, agent) {
        map_put(&scratch, &agents, json_member_text(agent, "session"), agent);
    }
    run_parts_t runs = {0};
    map_t last_sources = {0}; /* by scope, plus one */
    for (uint32_t i = 0; i < timeline->events.count; i++) {
        uint32_t source = timeline->events.items[i].source;
        if (timeline->sources.items[source].family != FAMILY_TRANSCRIPT) {
            continue;
        }
        const event_t *event = timeline_event(timeline, i);
        if (!(agent = map_get(&agents, event->scope))) {
            continue;
        }
        uint32_t *last = map_obtain(&scratch, &last_sources, event->scope, sizeof *last);
        if (*last != source + 1) {
            *last = source + 1;
            LIST_PUSH(arena, &runs,
                      (run_part_t){source, event->scope, json_member_text(agent, "label")});
        }
    }
    arena_release(&scratch);
    return runs;
}

text_t citation_spell_agent(arena_t *arena, text_t agent) {
    char *spelled = (char *)arena_lower(arena, agent).data;
    for (size_t i = 0; i < agent.size; i++) {
        spelled[i] = (char)(spelled[i] == ' ' ? '-' : spelled[i]);
    }
    return (text_t){spelled, agent.size};
}

static text_t unpacked_name(text_t path) {
    static const char *const suffixes[] = {".gz", ".zst", ".xz", ".bz2"};
    text_t name = text_basename(path);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (text_ends(name, text_from(suffixes[i]))) {
            name.size -= strlen(suffixes[i]);
        }
    }
    return name;
}

/* A label goes between brackets in running text, so it is short and plain. Parentheses are kept for
 * numbering files of one name. Gives the empty text for a name that will not do. */
static text_t if_suitable(text_t name) {
    for (size_t i = 0; i < name.size; i++) {
        uint8_t byte = (uint8_t)name.data[i];
        if (byte <= ' ' || byte > '~' || strchr("()[]<>&\"'`|\\:*", byte)) {
            return (text_t){0};
        }
    }
    return name.size <= LABEL_BYTES ? name : (text_t){0};
}

static uint32_t *tally(labeller_t *labeller, map_t *counts, text_t key) {
    return map_obtain(&labeller->scratch, counts, key, sizeof(uint32_t));
}

static void assign(labeller_t *labeller, text_t label, uint32_t source) {
    *(uint32_t *)map_obtain(labeller->arena, &labeller->labels.sources, label, sizeof source) =
        source;
}

/* `name`, with a number if it is another source's. */
static text_t claim(labeller_t *labeller, text_t name, uint32_t source) {
    text_t label = name;
    uint32_t *uses = tally(labeller, &labeller->uses, name);
    for (uint32_t holder; (holder = citation_find_source(&labeller->labels, label)) != UINT32_MAX &&
                          holder != source;) {
        label = arena_format(labeller->arena, "%.*s(%u)", TEXT_ARG(name), ++*uses + 1);
    }
    assign(labeller, label, source);
    return label;
}

/* A transcript of one run goes by its agent, a file alone in its folder by the folder, and any
 * other by its name. */
static void name_source(labeller_t *labeller, const source_t *source, uint32_t index,
                        text_t agent) {
    text_t folder = text_folder(source->path);
    bool is_alone = *tally(labeller, &labeller->folder_sizes, folder) == 1;
    folder.size -= folder.size > 0;
    text_t name = text_or(if_suitable(agent),
                          text_or(is_alone ? if_suitable(text_basename(folder)) : (text_t){0},
                                  if_suitable(unpacked_name(source->path))));
    labeller->labels.named[index] = name.size ? claim(labeller, name, index) : name;
}

static void name_by_family(labeller_t *labeller, const source_t *source, uint32_t index) {
    source_labels_t *labels = &labeller->labels;
    text_t name = source->family == FAMILY_NONE ? TEXT("file")
                  : source->family == FAMILY_TRANSCRIPT
                      ? TEXT("transcript")
                      : arena_format(labeller->arena, "%s-log", family_names[source->family]);
    labels->anonymous[index] = claim(labeller, name, index);
    labels->named[index] = text_or(labels->named[index], labels->anonymous[index]);
}

static void label_sources(labeller_t *labeller, sources_t sources, const text_t *sole_agents,
                          bool transcripts) {
    for (uint32_t i = 0; i < sources.count; i++) {
        if ((sources.items[i].family == FAMILY_TRANSCRIPT) == transcripts) {
            name_source(labeller, &sources.items[i], i, sole_agents[i]);
        }
    }
    for (uint32_t i = 0; i < sources.count; i++) {
        if ((sources.items[i].family == FAMILY_TRANSCRIPT) == transcripts) {
            name_by_family(labeller, &sources.items[i], i);
        }
    }
}

static int compare_runs(const void *first, const void *second) {
    const run_part_t *a = first;
    const run_part_t *b = second;
    return a->source != b->source ? COMPARE(a->source, b->source)
                                  : text_compare(a->scope, b->scope);
}

static text_t run_key(arena_t *arena, uint32_t source, text_t scope) {
    return JOINED(arena, "", MAP_KEY(source), scope);
}

source_labels_t citation_label_sources(arena_t *arena, sources_t sources, run_parts_t runs) {
    labeller_t labeller = {.arena = arena};
    source_labels_t *labels = &labeller.labels;
    labels->named = arena_alloc(arena, sources.count, sizeof(text_t));
    labels->anonymous = arena_alloc(arena, sources.count, sizeof(text_t));
    for (uint32_t i = 0; i < sources.count; i++) {
        ++*tally(&labeller, &labeller.folder_sizes, text_folder(sources.items[i].path));
        assign(&labeller, sources.items[i].path, i);
    }
    LIST_SORT(&runs, compare_runs);
    uint32_t *run_counts = arena_alloc(&labeller.scratch, sources.count, sizeof *run_counts);
    text_t *sole_agents = arena_alloc(&labeller.scratch, sources.count, sizeof *sole_agents);
    LIST_EACH (const run_part_t, run, runs) {
        sole_agents[run->source] =
            run_counts[run->source]++ ? (text_t){0} : citation_spell_agent(arena, run->agent);
    }
    label_sources(&labeller, sources, sole_agents, false);
    label_sources(&labeller, sources, sole_agents, true);
    LIST_EACH (const run_part_t, run, runs) {
        text_t agent = if_suitable(citation_spell_agent(arena, run->agent));
        if (run_counts[run->source] > 1 && agent.size) {
            *(text_t *)map_obtain(arena, &labels->of_runs, run_key(arena, run->source, run->scope),
                                  sizeof agent) = claim(&labeller, agent, run->source);
        }
    }
    arena_release(&labeller.scratch);
    return *labels;
}

text_t citation_label_of(const source_labels_t *labels, const event_t *event) {
    arena_t scratch = {0};
    const text_t *own =
        labels->of_runs.entries.count
            ? map_get(&labels->of_runs, run_key(&scratch, event_source(event), event->scope))
            : NULL;
    arena_release(&scratch);
    return own ? *own : labels->named[event_source(event)];
}

uint32_t citation_find_source(const source_labels_t *labels, text_t label) {
    const uint32_t *source = map_get(&labels->sources, label);
    return source ? *source : UINT32_MAX;
}

static bool begins_on_line(const timeline_t *timeline, uint32_t event, span_t span) {
    if (event >= timeline->events.count) {
        return false;
    }
    span_t own = held_span(&timeline->events.items[event]);
    return own.source == span.source && own.line == span.line;
}

/* Events are in file order, so the first of a line is found by bisection. */
uint32_t citation_place(const timeline_t *timeline, uint32_t event) {
    span_t span = held_span(&timeline->events.items[event]);
    if (!begins_on_line(timeline, event - 1, span)) {
        return begins_on_line(timeline, event + 1, span);
    }
    uint32_t low = 0;
    for (uint32_t high = event; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (begins_on_line(timeline, middle, span)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return event - low + 1;
}

text_t citation_format(arena_t *arena, citation_t citation) {
    return arena_format(arena, citation.place ? "%.*s:%u#%u" : "%.*s:%u", TEXT_ARG(citation.label),
                        citation.line, citation.place);
}

static bool parse_count(text_t text, uint32_t *count) {
    int64_t number = 0;
    bool parsed = text_to_integer(text, &number) && number > 0 && number <= UINT32_MAX;
    *count = (uint32_t)number;
    return parsed;
}

bool citation_parse(text_t text, citation_t *citation) {
    if (text_ends(text, TEXT("]")) && text_take(&text, TEXT("["))) {
        text.size--;
    }
    size_t colon = text_find_last_byte(text, ':');
    if (colon == TEXT_NOT_FOUND) {
        return false;
    }
    *citation = (citation_t){.label = text_slice(text, 0, colon)};
    text_t place = text_skip(text, colon + 1);
    return parse_count(text_cut(&place, '#'), &citation->line) &&
           (place.size == 0 || parse_count(place, &citation->place));
}
