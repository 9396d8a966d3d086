/* Records that are alike in everything, their stamp included, still have an order. Where each of
 * them is claimed and their trails have an order too, the first trail made the first record. */
#include "correlate/link/hop.h"

#include <math.h>
#include <stdlib.h>

#define MOST_TWINS 16
/* Two requests overtake one another between two logs less than once in a hundred times. */
#define LOG_ORDER_BITS 7.0
/* Between a host and a log, each such lead of one request over the other is worth a bit. */
#define LEAD_A_BIT_US (8 * MILLISECOND_US)

typedef struct {
    uint32_t line; /* the record that its place in the order gives it */
    const indexes_t *twins;
    double bits; /* against giving it another of them */
} place_t;

static text_t twin_key(arena_t *arena, const line_t *line) {
    return arena_format(arena, "%lld %lld %lld %.*s %.*s %.*s %.*s %.*s %.*s",
                        (long long)line->logged.from_us, (long long)line->status,
                        (long long)line->body_size, TEXT_ARG(line->client),
                        TEXT_ARG(line->protocol), TEXT_ARG(line->method), TEXT_ARG(line->host),
                        TEXT_ARG(line->path), TEXT_ARG(line->user_agent));
}

/* The evidence that `a` came before `b`; negative when it came after. */
static double lead_bits(const trail_t *a, const trail_t *b) {
    if (a->last_log && a->last_log == b->last_log) {
        return a->last < b->last ? LOG_ORDER_BITS : -LOG_ORDER_BITS;
    }
    if (a->connection != EVENT_NONE && b->connection != EVENT_NONE && a->anchor_us != TIME_NONE &&
        b->anchor_us != TIME_NONE) {
        return fmax(fmin((double)(b->anchor_us - a->anchor_us) / LEAD_A_BIT_US, LOG_ORDER_BITS),
                    -LOG_ORDER_BITS);
    }
    if (windows_meet(a->window, b->window)) {
        return 0;
    }
    return a->window.from_us < b->window.from_us ? LOG_ORDER_BITS : -LOG_ORDER_BITS;
}

static void place_trails(const hop_t *hop, const indexes_t *twins, place_t *places) {
    LIST_EACH (const uint32_t, line, *twins) {
        if (hop->lines.items[*line].claimant == INDEX_NONE) {
            return;
        }
    }
    LIST_EACH (const uint32_t, line, *twins) {
        uint32_t trail = hop->lines.items[*line].claimant;
        uint32_t earlier = 0;
        double least_bits = LOG_ORDER_BITS;
        LIST_EACH (const uint32_t, other, *twins) {
            if (other != line) {
                double bits = lead_bits(hop_trail(hop, hop->lines.items[*other].claimant),
                                        hop_trail(hop, trail));
                earlier += bits > 0;
                least_bits = fmin(least_bits, fabs(bits));
            }
        }
        /* An exchange moves two trails, and each bears half of it. */
        places[trail] = (place_t){twins->items[earlier], twins, least_bits / 2};
    }
}

void twins_order(hop_t *hop) {
    arena_t arena = {0};
    map_t groups = {0};
    const indexes_t **group_of_line = arena_alloc(&arena, hop->lines.count, sizeof(indexes_t *));
    LIST_EACH (const candidate_t, candidate, hop->candidates) {
        if (!group_of_line[candidate->effect]) {
            indexes_t *twins =
                map_obtain(&arena, &groups, twin_key(&arena, &hop->lines.items[candidate->effect]),
                           sizeof *twins);
            LIST_PUSH(&arena, twins, candidate->effect);
            group_of_line[candidate->effect] = twins;
        }
    }
    place_t *places = arena_alloc(&arena, hop->linker->trails->list.count, sizeof *places);
    LIST_EACH (const map_entry_t, entry, groups.entries) {
        const indexes_t *twins = entry->value;
        if (twins->count > 1 && twins->count <= MOST_TWINS) {
            place_trails(hop, twins, places);
        }
    }
    LIST_EACH (candidate_t, candidate, hop->candidates) {
        const place_t *place = &places[candidate->cause];
        if (place->twins == group_of_line[candidate->effect]) {
            bool in_order = place->line == candidate->effect;
            candidate->bits -= in_order ? 0 : place->bits;
            candidate->reasons |= in_order && place->bits > 0 ? REASON_BIT(REASON_ORDER) : 0;
        }
    }
    arena_release(&arena);
}
