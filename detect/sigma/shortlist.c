#include "detect/sigma/shortlist.h"

#include "base/packing.h"
#include "detect/sigma/derived.h"

/* Making a shortlist costs about as much as scanning this many events without one. */
#define LEAST_SEEN 64
#define MOST_SORTS 4096
#define MOST_SHORTLISTS 256
#define SORT_BYTES 512

typedef struct sort {
    uint32_t seen;
    const prefilter_t *shortlist;
} sort_t;

typedef struct {
    char bytes[SORT_BYTES];
    size_t size; /* above SORT_BYTES once something did not fit */
} spelling_t;

static bool is_part_of_sort(trace_type_t type) {
    return SORT_TRACES & TRACE_BIT(type);
}

static void spell(spelling_t *spelling, unsigned tag, text_t text) {
    size_t size = 1 + packed_text_size(text);
    if (spelling->size + size <= SORT_BYTES) {
        spelling->bytes[spelling->size] = (char)tag;
        pack_text(spelling->bytes + spelling->size + 1, text);
    }
    spelling->size += size;
}

static void spell_sort(spelling_t *spelling, const subject_t *subject) {
    const event_t *event = subject->event;
    uint64_t types = 0;
    spelling->size = 0;
    spell(spelling, event->kind * OUTCOME_COUNT + event->outcome, event->action);
    spell(spelling, subject->family, subject->format);
    LIST_EACH (const trace_t, trace, event->traces) {
        types |= TRACE_BIT(trace->type);
        if (is_part_of_sort(trace->type)) {
            spell(spelling, trace->type, trace->value);
        }
    }
    spell(spelling, TRACE_TYPE_COUNT, MAP_KEY(types));
    for (unsigned fact = 0; fact < FACT_COUNT; fact++) {
        if (subject->facts.of[fact].size) {
            spell(spelling, fact, subject->facts.of[fact]);
        }
    }
}

static bool trace_is_settled(const event_t *event, trace_type_t type) {
    LIST_EACH (const trace_t, trace, event->traces) {
        if (trace->type == type) {
            return is_part_of_sort(type);
        }
    }
    return true;
}

static bool origin_is_settled(const origin_t *origin, const event_t *event) {
    if (origin->kind == ORIGIN_DERIVED) {
        const derived_t *field = &derived_fields[origin->index];
        return field->is_trace ? trace_is_settled(event, field->trace) : field->goes_by_sort;
    }
    return origin->kind == ORIGIN_FACT ||
           (origin->kind == ORIGIN_TRACE && trace_is_settled(event, (trace_type_t)origin->index));
}

/* Whether its values are the same in every event of this one's sort. */
static bool column_is_settled(const column_t *column, const event_t *event) {
    LIST_EACH (const origin_t, origin, column->origins) {
        if (!origin_is_settled(origin, event)) {
            return false;
        }
    }
    return true;
}

static const test_t always = {.kind = TEST_ALL};
static const test_t never = {.kind = TEST_ANY};

static const test_t *settle(arena_t *arena, const test_t *test, view_t *view);

static const test_t *settle_parts(arena_t *arena, const test_t *test, view_t *view) {
    const test_t *neutral = test->kind == TEST_ALL ? &always : &never;
    const test_t *decisive = test->kind == TEST_ALL ? &never : &always;
    test_t *rest = test_create(arena, test->kind);
    for (uint32_t i = 0; i < test->parts.count; i++) {
        const test_t *part = settle(arena, test->parts.items[i], view);
        if (part == decisive) {
            return decisive;
        }
        test_add_part(arena, rest, part == neutral ? NULL : part);
    }
    return rest->parts.count ? rest : neutral;
}

/* What is left of a test, once all that the sort decides is taken out. */
static const test_t *settle(arena_t *arena, const test_t *test, view_t *view) {
    if (test->kind == TEST_ALL || test->kind == TEST_ANY) {
        return settle_parts(arena, test, view);
    }
    if (test->kind == TEST_NOT) {
        const test_t *part = settle(arena, test->parts.items[0], view);
        return part == &always ? &never : part == &never ? &always : test_negate(arena, part);
    }
    if (test->kind == TEST_REFERENCE || !column_is_settled(test->column, view->subject->event)) {
        return test;
    }
    truth_t truth = test_run(test, view);
    return truth == TRUTH_YES ? &always : truth == TRUTH_NO ? &never : test;
}

/* NULL when some log source sees such an event record by record. */
static const prefilter_t *make_shortlist(arena_t *arena, const ruleset_t *rules, view_t *view) {
    prefilter_t *shortlist = ARENA_NEW(arena, prefilter_t);
    LIST_EACH (compiled_t *const, each, rules->ready) {
        const compiled_t *compiled = *each;
        if (compiled->correlation) {
            continue;
        }
        seen_t seen = logsource_sees(compiled->logsource, view->subject);
        if (seen.whole && compiled->logsource->record_field.size) {
            return NULL;
        }
        bool is_seen =
            seen.whole || (view->act_kind != ACT_NONE && seen.acts >> view->act_kind & 1);
        const test_t *rest = is_seen ? settle(view->arena, compiled->test, view) : &never;
        if (rest != &never) {
            prefilter_add(arena, shortlist, compiled->number, rest);
        }
    }
    prefilter_finish(arena, shortlist);
    return shortlist;
}

/* NULL when it is too long to spell, or there are too many. */
static sort_t *find_sort(shortlists_t *shortlists, const subject_t *subject) {
    spelling_t spelling;
    spell_sort(&spelling, subject);
    if (spelling.size > SORT_BYTES) {
        return NULL;
    }
    text_t key = {spelling.bytes, spelling.size};
    return shortlists->by_sort.entries.count < MOST_SORTS
               ? map_obtain(&shortlists->arena, &shortlists->by_sort, key, sizeof(sort_t))
               : map_get(&shortlists->by_sort, key);
}

const prefilter_t *shortlist_for(shortlists_t *shortlists, const ruleset_t *rules, view_t *view) {
    const subject_t *subject = view->subject;
    if (!event_is_exchange(subject->event) || subject->facts.of[FACT_CAUSE].size || subject->acts ||
        subject->handoff) {
        return NULL;
    }
    sort_t *sort =
        subject->sort && *subject->sort ? *subject->sort : find_sort(shortlists, subject);
    if (subject->sort) {
        *subject->sort = sort;
    }
    if (sort && sort->seen < LEAST_SEEN && ++sort->seen == LEAST_SEEN &&
        shortlists->made++ < MOST_SHORTLISTS) {
        sort->shortlist = make_shortlist(&shortlists->arena, rules, view);
    }
    return sort ? sort->shortlist : NULL;
}
