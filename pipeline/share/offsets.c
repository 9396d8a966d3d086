/* Lets the leads vote on the offset of each of the other side's clocks. Each mark votes once, so
 * that someone who repeats one request all day cannot carry the vote. */
#include "pipeline/share/leads.h"

#include <stdlib.h>

/* Network delay, and the rounding of our own logs. */
#define SLACK_US (1500 * MILLISECOND_US)
/* Time zones span this much. */
#define FARTHEST_OFFSET_US (27 * HOUR_US)
/* The votes that establish an offset with no other support. */
#define ENOUGH_VOTES 6
/* The settled offsets that an unsettled clock is tried against. The file says how many clocks there
 * are, so trying all would be quadratic in it. */
#define MOST_BORROWED_OFFSETS 64

typedef struct {
    int64_t from_us;
    int64_t to_us;
} range_t;

/* Where a lead's range of offsets opens or closes. */
typedef struct {
    int64_t offset_us;
    bool closes;
    uint32_t lead;
} edge_t;

typedef struct {
    indexes_t leads;
    int votes; /* for `best` */
    range_t best;
    bool settled;
} their_clock_t;

typedef struct {
    arena_t *arena;
    const indicators_t *indicators;
    leads_t leads;
    LIST(int64_t) settled_us; /* each once */
} election_t;

/* The offsets under which the sighting falls in the call's window. */
static range_t range_of(const election_t *election, const lead_t *lead) {
    const sighting_t *sighting = &election->indicators->sightings.items[lead->sighting];
    return (range_t){sighting->time_us - lead->to_us - SLACK_US,
                     sighting->time_us + sighting->span_us - lead->from_us + SLACK_US};
}

static bool overlap(range_t a, range_t b) {
    return a.from_us <= b.to_us && b.from_us <= a.to_us;
}

/* Some offset always fits a few paths, so those count only when they came from our address. */
static int weight_of(const lead_t *lead) {
    if (lead->origin == ORIGIN_FOREIGN || lead->conflicts) {
        return 0;
    }
    if (lead_is_proof(lead)) {
        return lead->witnessed || lead->kind == MARK_ISSUE ? ENOUGH_VOTES : 1;
    }
    if (lead->kind == MARK_PATH) {
        return lead->origin == ORIGIN_OURS && lead->witnessed ? 2 : 0;
    }
    return 1 + lead->witnessed + (lead->origin == ORIGIN_OURS);
}

static int compare_edges(const void *left, const void *right) {
    const edge_t *a = left;
    const edge_t *b = right;
    if (a->offset_us != b->offset_us) {
        return COMPARE(a->offset_us, b->offset_us);
    }
    return a->closes != b->closes ? COMPARE(a->closes, b->closes) : COMPARE(a->lead, b->lead);
}

static int64_t middle(range_t range) {
    return range.from_us <= 0 && range.to_us >= 0 ? 0 : (range.from_us + range.to_us) / 2;
}

typedef struct {
    int open;
    int weight;
} ballot_t;

/* A request has a mark for each of its subjects; its first stands for them all. */
static ballot_t *ballot_of(const election_t *election, map_t *ballots, const lead_t *lead) {
    texts_t marks = election->indicators->sightings.items[lead->sighting].marks[lead->kind];
    return map_obtain(election->arena, ballots, marks.count ? marks.items[0] : lead->mark,
                      sizeof(ballot_t));
}

/* Of ranges with equal votes, the one nearest to no offset wins. */
static void keep_if_better(their_clock_t *clock, range_t range, int votes) {
    bool is_grown = range.from_us == clock->best.from_us;
    if (votes > clock->votes || (votes == clock->votes &&
                                 (is_grown || llabs(middle(range)) < llabs(middle(clock->best))))) {
        clock->votes = votes;
        clock->best = range;
    }
}

static void count_votes(const election_t *election, their_clock_t *clock) {
    LIST(edge_t) edges = {0};
    const range_t plausible = {-FARTHEST_OFFSET_US, FARTHEST_OFFSET_US};
    LIST_EACH (uint32_t, index, clock->leads) {
        const lead_t *lead = &election->leads.items[*index];
        range_t range = range_of(election, lead);
        if (weight_of(lead) && overlap(range, plausible)) {
            LIST_PUSH(election->arena, &edges, (edge_t){range.from_us, false, *index});
            LIST_PUSH(election->arena, &edges, (edge_t){range.to_us, true, *index});
        }
    }
    LIST_SORT(&edges, compare_edges);
    map_t ballots = {0};
    int votes = 0;
    range_t run = {0};
    int run_votes = -1;
    for (uint32_t i = 0; i + 1 < edges.count; i++) {
        const lead_t *lead = &election->leads.items[edges.items[i].lead];
        ballot_t *ballot = ballot_of(election, &ballots, lead);
        votes -= ballot->weight;
        ballot->open += edges.items[i].closes ? -1 : 1;
        ballot->weight = weight_of(lead) > ballot->weight ? weight_of(lead) : ballot->weight;
        ballot->weight = ballot->open > 0 ? ballot->weight : 0;
        votes += ballot->weight;
        range_t range = {edges.items[i].offset_us, edges.items[i + 1].offset_us};
        if (range.from_us < range.to_us) {
            /* Neighbouring ranges with equal votes are one, whose middle is the best estimate. */
            run = (range_t){votes == run_votes ? run.from_us : range.from_us, range.to_us};
            run_votes = votes;
            keep_if_better(clock, run, votes);
        }
    }
}

static uint32_t count_fitting(const election_t *election, const their_clock_t *clock, int64_t us) {
    uint32_t count = 0;
    LIST_EACH (uint32_t, index, clock->leads) {
        const lead_t *lead = &election->leads.items[*index];
        count +=
            lead->origin != ORIGIN_FOREIGN && overlap(range_of(election, lead), (range_t){us, us});
    }
    return count;
}

/* A clock with too few votes is taken to agree with ours, or with one of theirs that is settled. */
static int64_t choose_offset(const election_t *election, const their_clock_t *clock) {
    if (clock->settled) {
        return middle(clock->best);
    }
    int64_t chosen_us = 0;
    uint32_t most = count_fitting(election, clock, 0);
    LIST_EACH (int64_t, offset_us, election->settled_us) {
        uint32_t count = count_fitting(election, clock, *offset_us);
        if (count > most) {
            most = count;
            chosen_us = *offset_us;
        }
    }
    return chosen_us;
}

static void note_settled(election_t *election, int64_t offset_us) {
    bool wanted = election->settled_us.count < MOST_BORROWED_OFFSETS;
    LIST_EACH (int64_t, known_us, election->settled_us) {
        wanted = wanted && *known_us != offset_us;
    }
    if (wanted) {
        LIST_PUSH(election->arena, &election->settled_us, offset_us);
    }
}

void leads_align(arena_t *arena, const indicators_t *indicators, leads_t leads) {
    election_t election = {.arena = arena, .indicators = indicators, .leads = leads};
    map_t clocks = {0};
    for (uint32_t i = 0; i < leads.count; i++) {
        if (leads.items[i].kind != MARK_CREDENTIAL && leads.items[i].from_us != TIME_NONE) {
            int64_t number = indicators->sightings.items[leads.items[i].sighting].clock;
            their_clock_t *clock = map_obtain(arena, &clocks, MAP_KEY(number), sizeof *clock);
            LIST_PUSH(arena, &clock->leads, i);
        }
    }
    LIST_EACH (map_entry_t, entry, clocks.entries) {
        their_clock_t *clock = entry->value;
        count_votes(&election, clock);
        clock->settled = clock->votes >= ENOUGH_VOTES;
        if (clock->settled) {
            note_settled(&election, middle(clock->best));
        }
    }
    LIST_EACH (map_entry_t, entry, clocks.entries) {
        const their_clock_t *clock = entry->value;
        int64_t offset_us = choose_offset(&election, clock);
        LIST_EACH (uint32_t, index, clock->leads) {
            lead_t *lead = &leads.items[*index];
            lead->offset_us = offset_us;
            lead->timely = overlap(range_of(&election, lead), (range_t){offset_us, offset_us});
        }
    }
}
