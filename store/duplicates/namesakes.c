/* Events that share a native id. One is a duplicate of another when it says the same, or when it is
 * a part of it: a call or request without its result, or an event that an export's edge has cut.
 * Any others conflict, and all of them count. */
#include "store/duplicates/duplicates.h"

#include "store/duplicates/census.h"

typedef struct {
    uint64_t name;
    uint64_t opening;
    uint64_t content;
    int64_t time_us;
    event_place_t place;
    uint32_t size;
    uint8_t flags;
} namesake_t;

/* Copies come together, and the one that counts comes first: finished, earliest, best ranked. */
static int compare_namesakes(const void *first, const void *second) {
    const namesake_t *a = first;
    const namesake_t *b = second;
    int order = COMPARE(a->name, b->name);
    order = order ? order : COMPARE(a->opening, b->opening);
    order = order ? order : COMPARE(a->flags & MARK_UNFINISHED, b->flags & MARK_UNFINISHED);
    order = order ? order : COMPARE(a->content, b->content);
    order = order ? order : COMPARE((uint64_t)a->time_us, (uint64_t)b->time_us);
    order = order ? order : COMPARE(a->place.rank, b->place.rank);
    return order ? order : COMPARE(a->place.place, b->place.place);
}

static bool repeats(const namesake_t *copy, const namesake_t *kept) {
    bool unanswered = copy->flags & ~kept->flags & MARK_UNFINISHED;
    return copy->opening == kept->opening && (copy->content == kept->content || unanswered);
}

static bool is_cut_from(const comparison_t *comparison, const namesake_t *part,
                        const namesake_t *whole) {
    uint32_t last = comparison->sources.items[part->place.rank].events - 1;
    return part->flags & MARK_RECORDS && (part->place.place == 0 || part->place.place == last) &&
           part->place.rank != whole->place.rank && part->time_us == whole->time_us &&
           part->size < whole->size;
}

static void judge(comparison_t *comparison, const namesake_t *group, size_t count) {
    const namesake_t *largest = group;
    for (const namesake_t *one = group; one < group + count; one++) {
        largest = one->size > largest->size ? one : largest;
    }
    const namesake_t *first_kept = NULL;
    const namesake_t *kept = NULL;
    for (const namesake_t *one = group; one < group + count; one++) {
        bool cut = one->content != largest->content && is_cut_from(comparison, one, largest);
        if (cut || (kept && repeats(one, kept))) {
            comparison_add_duplicate(comparison, one->place, (cut ? largest : kept)->place.rank);
            continue;
        }
        if (kept) {
            comparison_add_conflict(comparison, one->place, kept->place.rank);
        }
        if (kept && kept == first_kept) {
            comparison_add_conflict(comparison, kept->place, one->place.rank);
        }
        first_kept = kept ? first_kept : one;
        kept = one;
    }
}

/* Counts the names of one share when `namesakes` is NULL, and otherwise gathers the events whose
 * names came more than once. Gives whether any event at all has a name. */
static bool survey(const comparison_t *comparison, uint32_t share, census_t *names,
                   buffer_t *namesakes) {
    bool any = false;
    for (uint32_t rank = 0; rank < comparison->sources.count; rank++) {
        mark_reader_t reader = comparison_read(comparison, rank);
        mark_t mark;
        for (uint32_t place = 0; marks_next(&reader, &mark); place++) {
            any |= mark.flags & MARK_NAMED;
            if (!(mark.flags & MARK_NAMED) || (uint32_t)mark.name % comparison->shares != share) {
                continue;
            }
            if (!namesakes) {
                census_add(names, mark.name);
            } else if (census_count(names, mark.name) > 1) {
                namesake_t one = {
                    mark.name, mark.opening, mark.content, mark.time_us, {rank, place, mark.event},
                    mark.size, mark.flags};
                buffer_add(namesakes, MAP_KEY(one));
            }
        }
        marks_release(&reader);
    }
    return any;
}

static void judge_all(comparison_t *comparison, namesake_t *all, size_t count) {
    list_sort(all, count, sizeof *all, compare_namesakes);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && all[end].name == all[start].name) {
            end++;
        }
        judge(comparison, all + start, end - start);
    }
}

void namesakes_compare(comparison_t *comparison) {
    bool any = true;
    for (uint32_t share = 0; any && share < comparison->shares; share++) {
        census_t names = census_create(comparison->events / comparison->shares);
        buffer_t gathered = {0};
        any = survey(comparison, share, &names, NULL);
        if (names.repeated) {
            survey(comparison, share, &names, &gathered);
        }
        census_release(&names);
        judge_all(comparison, (namesake_t *)gathered.data, gathered.size / sizeof(namesake_t));
        buffer_release(&gathered);
    }
}
